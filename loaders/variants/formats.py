"""The layouts of mutation tables, and reading one with a column for each role."""

from dataclasses import replace

from drivergraph.loaders.names import GENE_COLUMNS, GENE_ID_COLUMNS
from drivergraph.loaders.reading import Reading
from drivergraph.loaders.samples.identifiers import PATIENT_NAMES, SAMPLE_NAMES
from drivergraph.loaders.tables.cells import as_text, each_distinct, is_text, key
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.table import Header, Layout, Table
from drivergraph.loaders.variants.annovar import choose_listed_transcript, prepare_annovar
from drivergraph.loaders.variants.frequencies import frequency_columns, read_plain_af, take_highest_frequency
from drivergraph.loaders.variants.gdc import apply_gdc_rules
from drivergraph.loaders.variants.origins import origin_columns, read_origins
from drivergraph.loaders.variants.support import read_support, support_columns
from drivergraph.loaders.variants.vep import read_locations, vep_columns
from drivergraph.model.protein_change import parse_changes

_VARIED = (
    *("protein_change", "residue", "position", "ref_count", "alt_count", "depth", "vaf", "population_af"),
    *("normal_ref_count", "normal_alt_count", "normal_depth", "normal_vaf", "transcript", "exon"),
    # These repeat, but in a folder of small files it is quicker to leave them as text until all are joined.
    *("build", "normal_allele", "other_normal_allele", "validation", "gdc_validation", "gdc_filter"),
    *("gdc_valid_somatic", "mc3_overlap", "mane", "canonical", "filter", "status"),
    *("chromosome", "ref", "alt", "other_allele"),
)
_SAMPLE = (*SAMPLE_NAMES, *PATIENT_NAMES)
_CLASS = (
    *("Variant_Classification", "effect", "consequence", "consequence_type", "VariantInfo"),
    *("MolecularConsequence", "variant_class", "mutation_type", "class"),
)
_CHANGE = (
    *("HGVSp_Short", "Protein_Change", "Amino_Acid_Change", "aa_mutation", "HGVSp", "AAChange"),
    *("Mutation_AA", "protein_variant", "HGVS_protein", "protein_HGVS", "Amino acid change (protein)"),
    *("protein_alteration", "protein_effect"),
)
_NAMES_RESIDUE = r"(?:^\s*|p\.\(?)[A-Za-z*?-]*\d+(?:[^\d.:]|$)"
_DETAILS = {
    "patient": ("patient", "patient_id"),
    "kind": ("sample_type", "tissue_type"),
    "gene_id": GENE_ID_COLUMNS,
    "protein_change": _CHANGE,
    "residue": ("Protein_position", "residue"),
    "transcript": (
        *("Transcript_ID", "Annotation_Transcript", "transcript", "transcript_affected", "transcript_name"),
        *("i_transcript_name", "EnsemblFeatureID", "Feature"),
    ),
    "exon": ("Exon_Number", "exon", "Transcript_Exon"),
    "build": ("NCBI_Build", "assembly_version", "build", "genome_build", "reference_genome", "assembly"),
    "chromosome": ("Chromosome", "chrom", "chr"),
    "position": ("Start_Position", "chromosome_start", "start", "pos", "position"),
    "ref": ("Reference_Allele", "reference_genome_allele", "ref", "reference"),
    "alt": ("Tumor_Seq_Allele2", "mutated_to_allele", "alt", "Tumor_Allele", "Variant_Allele", "mut"),
    "other_allele": ("Tumor_Seq_Allele1",),
    "ref_count": ("t_ref_count", "ref_count", "tumor_ref_count", "ref_reads", "tumor_reads1"),
    "alt_count": (
        *("t_alt_count", "alt_count", "mutant_allele_read_count", "tumor_alt_count", "alt_reads"),
        *("var_count", "var_reads", "tumor_reads2"),
    ),
    "depth": ("t_depth", "depth", "total_read_count", "DP"),
    "vaf": ("vaf", "dna_vaf", "tumor_vaf", "t_vaf", "tumor_f", "i_TumorVAF_WU", "Allelic_fraction"),
    "normal_allele": ("Match_Norm_Seq_Allele2",),
    "other_normal_allele": ("Match_Norm_Seq_Allele1",),
    "normal_ref_count": ("n_ref_count", "normal_ref_count", "normal_reads1"),
    "normal_alt_count": ("n_alt_count", "normal_alt_count", "normal_reads2"),
    "normal_depth": ("n_depth", "normal_depth"),
    "normal_vaf": (),
    "filter": ("FILTER", "judgement", "filters", "filter_status"),
    "status": ("Mutation_Status", "somatic_status", "Mutation_somatic_status", "variant_status", "status"),
    "validation": ("Validation_Status",),
    "gdc_validation": ("GDC_Validation_Status",),
    "gdc_filter": ("GDC_FILTER",),
    "gdc_valid_somatic": ("GDC_Valid_Somatic",),
    "mc3_overlap": ("MC3_Overlap",),
    "default": ("IsDefaultEntryForModel",),
    "mutated": ("mutated", "is_mutated", "mutation", "value", "variant", "alteration", "result"),
    "population_af": (),  # all of frequency_columns
    "mane": ("MANE_SELECT", "MANE", "VepManeSelect"),
    "canonical": ("CANONICAL",),
    "fusion": ("Fusion",),
    "frame": ("Frame",),
}


def _annovar(name: str) -> tuple[str, ...]:
    databases = ("refGene", "refGeneWithVer", "ensGene", "knownGene")
    return tuple(f"{name}.{database}" for database in databases)


_ANNOVAR = Layout(
    "ANNOVAR",
    {"gene": _annovar("Gene"), "region": _annovar("Func"), "class": _annovar("ExonicFunc")},
    {
        **_DETAILS,
        "sample": _SAMPLE,
        "protein_change": _annovar("AAChange"),
        # Run on a VCF, ANNOVAR repeats the record's fields from Otherinfo4 on.
        "vcf_position": ("Otherinfo5",),
        "vcf_ref": ("Otherinfo7",),
        "vcf_alt": ("Otherinfo8",),
        "vcf_filter": ("Otherinfo10",),
        "vcf_info": ("Otherinfo11",),
        "vcf_format": ("Otherinfo12",),
        "vcf_sample": ("Otherinfo13",),
        "vcf_second_sample": ("Otherinfo14",),
    },
    (*_VARIED, "vcf_position", "vcf_info", "vcf_sample", "vcf_second_sample"),
)
_ICGC = Layout(
    "ICGC",
    {"sample": ("icgc_sample_id",), "gene": ("gene_affected",), "class": ("consequence_type",)},
    {**_DETAILS, "patient": ("icgc_donor_id",)},
    _VARIED,
)
_MAF = Layout(
    "MAF",
    {"gene": ("Hugo_Symbol",), "class": ("Variant_Classification",)},
    {**_DETAILS, "sample": _SAMPLE},
    _VARIED,
)
_TABLE = Layout(
    "mutation table", {"gene": GENE_COLUMNS, "sample": _SAMPLE, "class": _CLASS}, _DETAILS, _VARIED
)
PAIRS = Layout("patient-gene pairs", {"gene": GENE_COLUMNS, "sample": _SAMPLE}, _DETAILS, _VARIED)
LAYOUTS = (_ANNOVAR, _ICGC, _MAF, _TABLE, PAIRS)


def guess_pairs(grid: Grid) -> Header | None:
    """Two columns of text without a header. The reader decides which of them holds the genes."""
    rows = grid.body
    if rows and all(row.filled <= 2 == len(row.cells) for row in rows) and is_text(rows[-1].cells[1]):
        return Header(PAIRS, rows[0].line - 1, ["", ""], {"sample": 0, "gene": 1})
    return None


def read_calls(grid: Grid, header: Header, reading: Reading) -> Table:
    """One file's rows, with one column for each role even where the file has several."""
    free = header.unread
    changes: dict[str, int] = {}
    frequencies: dict[str, int] = {}
    if "protein_change" not in reading.columns:
        for name in map(key, _CHANGE):
            changes |= {f"protein_change {at}": at for at, written in free.items() if key(written) == name}
    if "population_af" not in header.places:
        frequencies = frequency_columns(free)
    support = support_columns(free, header.places)
    origins = origin_columns(free)
    layout = replace(header.layout, varied=[*header.layout.varied, *changes, *frequencies, *support])
    places = header.places | changes | frequencies | support | origins | vep_columns(header)
    table = reading.read(grid, replace(header, layout=layout, places=places))
    read_locations(table)
    read_origins(table, list(origins))
    take_highest_frequency(table, list(frequencies))
    if header.layout is _ANNOVAR:
        prepare_annovar(table)
    else:
        choose_listed_transcript(table)
    _fill_changes(table, list(changes))
    read_plain_af(table, header.names, reading.columns)
    read_support(table)
    apply_gdc_rules(table)
    return table


def _fill_changes(table: Table, roles: list[str]) -> None:
    """A missing protein change is taken from the next column that has one."""
    candidates = [table[role] for role in roles]
    if "mutated" in table:
        candidates.append(
            each_distinct(table["mutated"], lambda text: text.where(parse_changes(text)["kind"].notna()))
        )
    if not candidates:
        return
    changes = as_text(table["protein_change"]).copy()
    for other in candidates:
        # A change names a position. Other words stay if nothing is better: they may say "wild type".
        better = (
            as_text(other).str.contains(_NAMES_RESIDUE) & ~changes.str.contains(_NAMES_RESIDUE)
        ).to_numpy()
        if better.any():
            changes[better] = as_text(other[better]).array
    table.rows = table.rows.drop(columns=roles).assign(protein_change=changes.array)

"""What VEP, SnpEff, Funcotator and ANNOVAR say that an allele of a VCF does, for each gene."""

import contextlib
import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from drivergraph.loaders.variants.annovar import annovar_change, annovar_class, annovar_genes
from drivergraph.loaders.variants.consequences import consequence_of
from drivergraph.loaders.variants.populations import (
    flagged_frequency,
    is_frequency,
    names_database,
    stated_frequency,
)
from drivergraph.loaders.variants.transcripts import UNRANKED, accession_rank
from drivergraph.loaders.variants.vcf_genotypes import item, parse_info
from drivergraph.model.mutations import CONSEQUENCES

EFFECT_ROLES = (
    *("gene", "gene_id", "class", "protein_change", "transcript", "exon", "mane", "canonical"),
    "population_af",
)
_SNPEFF_FIELDS = "Allele|Consequence|IMPACT|SYMBOL|Gene|Feature_type|Feature|BIOTYPE|Rank|HGVSc|HGVSp"
# Other annotators' names for VEP's fields.
_AS_VEP = {
    **dict.fromkeys(("Annotation", "variantClassification"), "Consequence"),
    **dict.fromkeys(("Gene_Name", "hugoSymbol"), "SYMBOL"),
    **dict.fromkeys(("HGVS.p", "proteinChange"), "HGVSp"),
    **dict.fromkeys(("Feature_ID", "annotationTranscript"), "Feature"),
    **{"Gene_ID": "Gene", "transcriptExon": "EXON", "MANE": "MANE_SELECT"},
}
_READ = {
    *_AS_VEP.values(),
    *("Allele", "ALLELE_NUM", "CANONICAL", "Rank", "Protein_position", "Amino_acids"),
}
_DESCRIPTION = r"##INFO=<ID=(CSQ|ANN|vep|FUNCOTATION),.*(?:Format|annotations|fields are): *'?([^\"']+)"

Entry = Mapping[str, str]


class Annotations:
    def __init__(self) -> None:
        self._fields: dict[str, dict[str, int]] = {}
        self._frequencies: dict[str, list[str]] = {}
        self._info_af_is_population = False
        self._describe("ANN", _SNPEFF_FIELDS)

    def take(self, line: str) -> None:
        if found := re.match(_DESCRIPTION, line):
            self._describe(found[1], found[2])
        elif line.startswith("##INFO=<ID=AF,"):
            self._info_af_is_population = names_database(line)

    def _describe(self, source: str, fields: str) -> None:
        names = [re.sub(r"^Gencode_\w+?_", "", name.strip()) for name in fields.split("|")]
        # VEP's own AF is that of the 1000 Genomes.
        self._frequencies[source] = _frequency_fields(names, with_af=True)
        self._fields[source] = {
            _AS_VEP.get(name, name): place
            for place, name in enumerate(names)
            if _AS_VEP.get(name, name) in _READ or name in self._frequencies[source]
        }

    def effects(
        self, info_text: str, info: Entry, ref: str, alleles: list[str]
    ) -> list[list[tuple[object, ...]]]:
        """For each allele, a row of EFFECT_ROLES for each gene."""
        source = next((name for name in ("CSQ", "vep", "ANN", "FUNCOTATION") if name in info), "")
        if source not in self._fields:
            # ANNOVAR repeats its fields for each allele.
            blocks = [parse_info(block) for block in info_text.split(";ALLELE_END")]
            per_allele = [_annovar_entries(block) for block in blocks]
        elif source == "FUNCOTATION":
            per_allele = [self._entries(source, one.split("]#[")) for one in info[source][1:-1].split("],[")]
        else:
            per_allele = _by_allele(self._entries(source, info[source].split(",")), ref, alleles)
        effects = []
        for place, (alt, entries) in enumerate(zip(alleles, per_allele + [[]] * len(alleles), strict=False)):
            # ANNOVAR's entries hold the fields of their own allele.
            own = self._info_frequency(*((entries[0], 0) if entries and not source else (info, place)), alt)
            effects.append([self._effect(entry, source, alt, own) for entry in _per_gene(entries, source)])
        return effects

    def _entries(self, source: str, texts: list[str]) -> list[Entry]:
        places = self._fields[source].items()
        return [
            {name: values[place] for name, place in places if place < len(values) and values[place]}
            for values in (text.split("|") for text in texts)
        ]

    def _effect(self, entry: Entry, source: str, alt: str, frequency: float) -> tuple[object, ...]:
        change = unquote(entry.get("HGVSp", ""))
        if not change and (residue := re.match(r"\d+", entry.get("Protein_position", ""))):
            before, _, after = entry.get("Amino_acids", "").partition("/")
            is_shift = "frameshift" in entry.get("Consequence", "")
            change = f"{before}{residue[0]}{'fs' if is_shift else after or before}"
        for name in entry.keys() & self._frequencies.get(source, ()):
            frequency = max(frequency, stated_frequency(name, entry[name], alt))
        # SnpEff's rank is that of the exon or of the intron.
        exon = entry.get("EXON") or (change and entry.get("Rank"))
        values = (
            *(entry.get("SYMBOL"), entry.get("Gene"), entry.get("Consequence"), change, entry.get("Feature")),
            *(exon, entry.get("MANE_SELECT"), entry.get("CANONICAL"), frequency),
        )
        return tuple(value or None for value in values)

    def _info_frequency(self, info: Entry, place: int, alt: str) -> float:
        """The record's AF is the sample's, unless the header names a database for it."""
        stated = [0.0]
        for name in _frequency_fields(info, with_af=self._info_af_is_population):
            is_shared = flagged_frequency(name) and "," not in info[name]
            if (text := info[name] if is_shared else item(info[name], place)) is not None:
                stated.append(stated_frequency(name, text, alt))
        if "POPAF" in info:  # Mutect2's, as -log10
            with contextlib.suppress(ValueError):
                stated.append(10 ** -abs(float(item(info["POPAF"], place) or "")))
        return max(stated)


def _frequency_fields(names: Iterable[str], *, with_af: bool) -> list[str]:
    return [
        name for name in names if is_frequency(name) or flagged_frequency(name) or (with_af and name == "AF")
    ]


def _by_allele(entries: list[Entry], ref: str, alleles: list[str]) -> list[list[Entry]]:
    if len(alleles) == 1:
        return [entries]
    name, labels = "Allele", alleles
    if entries[0].get("ALLELE_NUM"):
        name, labels = "ALLELE_NUM", [str(index + 1) for index in range(len(alleles))]
    # SnpEff writes alleles as the record does; VEP drops a first base that all of an indel's alleles share.
    elif len({allele[:1] for allele in [ref, *alleles] if allele != "*"}) == 1 and any(
        entry.get("Allele") not in alleles for entry in entries
    ):
        labels = [allele[1:] or "-" for allele in alleles]
    return [[entry for entry in entries if entry.get(name) == label] for label in labels]


def _annovar_entries(info: Entry) -> list[Entry]:
    database = next((name.removeprefix("Func") for name in info if name.startswith("Func.")), None)
    if database is None:
        return []
    region, exonic, genes, listed = (
        info.get(name + database, "").replace(r"\x3b", ";").strip(".")
        for name in ("Func", "ExonicFunc", "Gene", "AAChange")
    )
    entries: list[Entry] = []
    for gene in annovar_genes(genes):
        found = zip(("Feature", "EXON", "HGVSp"), annovar_change(gene, listed), strict=True)
        named = {name: value for name, value in found if value}
        entries.append({**info, **named, "SYMBOL": gene, "Consequence": annovar_class(region, exonic)})
    return [entry for entry in entries if "HGVSp" in entry] or entries


def _per_gene(entries: list[Entry], source: str) -> list[Entry]:
    """Each gene's MANE transcript, or else its canonical one, or else the oldest with the worst hit."""

    def preference(entry: Entry) -> tuple[bool, bool, int, int]:
        severity = CONSEQUENCES.index(consequence_of(entry.get("Consequence", "")))
        transcript = entry.get("Feature", "")
        # SnpEff and Funcotator list Ensembl's main transcript first; VEP does not.
        is_sorted = source in ("ANN", "FUNCOTATION") and transcript.startswith("ENST")
        accession = UNRANKED if is_sorted else accession_rank(transcript)
        return not entry.get("MANE_SELECT"), entry.get("CANONICAL") != "YES", severity, accession

    best: dict[str, Entry] = {}
    for entry in sorted(entries, key=preference):
        best.setdefault(entry.get("SYMBOL") or entry.get("Gene", ""), entry)
    return list(best.values())

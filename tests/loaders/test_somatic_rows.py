"""A row is a somatic small mutation only if nothing in it says otherwise."""

import pytest
from input_files import cohort, maf, reasons, rows, write

from drivergraph.loaders.variants.populations import is_frequency
from drivergraph.model.errors import InputError


def kept(path, columns, cells, comments=(), **options):
    """Which of `cells`, each the end of a row of its own, leave a mutation."""
    lines = [f"GENEA S1 Intron 1 {100 * n} C T _ {tail}" for n, tail in enumerate(cells, 1)]
    found = cohort(mutations=maf(path / "m.maf", *lines, extra=columns, comments=comments), **options)
    return [cells[position // 100 - 1] for position in found.data.mutations["position"]]


@pytest.mark.parametrize(
    ("columns", "somatic", "others"),
    [
        ("t_ref_count t_alt_count", ["60 1", "_ _"], ["100 0", "0 0"]),
        ("t_ref_count t_alt_count", ["0 0"], []),
        ("Variant", ["-", "T"], ["WT"]),
        ("gnomAD_AF", ["0,0001", "1.5e-05"], ["0,62"]),
        ("vaf", ["0.2", "_"], ["0"]),
        ("i_TumorVAF_WU", ["20", "0"], []),
        (
            "Mutation_Status",
            ["Somatic", "Unknown", "LikelySomatic", "_"],
            ["GERMLINE", "UNCALLED", "None", "wild-type", "Reference", "StrongLOH", "Likely~germline"],
        ),
        ("Mutation_Status", ["None"], []),
        ("Validation_Status", ["Valid", "Untested", "Inconclusive", "None"], ["Invalid", "Wildtype"]),
        ("Match_Norm_Seq_Allele1 Match_Norm_Seq_Allele2", ["C C", "_ _", "- -"], ["C T", "T C"]),
        (
            "Match_Norm_Seq_Allele2 n_ref_count n_alt_count",
            ["T 98 2", "C 80 20", "_ 2 2"],
            ["T 8 2", "C 20 20"],
        ),
        ("gnomADe_AF gnomADg_AF gnomAD_AN", ["_ _ 9000", "0.001 0.01 9000"], ["_ 0.6 9", "0.6 0 9"]),
        (
            "ExAC_AF ExAC_AF_AFR GMAF",
            ["_ _ G:0.3", "0&0.001 _ _"],
            ["0.004 0.05 _", "_ _ T:0.3", "0&0.2 _ _"],
        ),
        ("FILTER", ["Tier1", "Tier4"], ["Tier5", "panel_of_normals"]),
        (
            "FILTER GDC_FILTER MC3_Overlap GDC_Valid_Somatic",
            ["panel_of_normals _ _ _", "PASS gdc_pon True _", "oxog ndp _ True", "PASS wga_pair _ _"],
            ["PASS gdc_pon False _", "PASS NonExonic _ _", "PASS ContEst True True", "oxog _ True _"],
        ),
        ("FILTER GDC_FILTER n_alt_count", ["panel_of_normals _ _", "PASS gdc_pon _"], []),
    ],
)
def test_what_a_column_says_against_a_call(tmp_path, columns, somatic, others):
    assert kept(tmp_path, columns, somatic + others) == somatic


def test_a_masked_gdc_maf_keeps_what_gdc_kept(tmp_path):
    cells = ["panel_of_normals _", "PASS gdc_pon"]
    assert kept(tmp_path, "FILTER GDC_FILTER", cells, ["#annotation.spec~gdc-1.0.1-public"]) == cells
    assert kept(tmp_path, "FILTER GDC_FILTER", cells) == cells[:1]
    assert kept(tmp_path, "FILTER GDC_FILTER", cells, keep_filters="gdc_pon") == cells


def test_germline_calls_can_be_kept(tmp_path):
    cells = ["Germline C", "_ T", "LOH C"]
    assert (
        kept(tmp_path, "Mutation_Status Match_Norm_Seq_Allele2", cells, keep_filters="germline") == cells[:2]
    )


def test_names_of_population_frequencies():
    yes = """gnomAD_AF gnomADg_NFE_AF gnomAD_exome_ALL gnomad41_genome_AF gnomAD_genome_AFR GnomadeAF ExAC_AF_Adj
        1000g2015aug_all X1000g2015aug_all esp6500siv2_all MAX_AF AF_popmax AFR_MAF GMAF population_af"""
    no = "AF VAF tumor_af gnomAD_AN ExAC_AC_AN_AFR MAX_AF_POPS ExAC_FILTER gnomAD_pLI gnomAD_nhomalt_afr ESP_MAF"
    assert list(filter(is_frequency, f"{yes} {no}".split())) == yes.split()


def test_structural_variants_and_reference_alleles_are_set_aside(tmp_path):
    lines = [
        "Translocation 1 5 _ _ _",
        "Frame_Shift_Del 1 50 C <DEL> _",
        "Intron 1 70 C C[2:9[ _",
        "Silent 1 90 C C _",
    ]
    loaded = cohort(mutations=maf(tmp_path / "m.maf", "GENEA S1", *(f"GENEB S1 {line}" for line in lines)))
    assert reasons(loaded) == {
        "structural or copy-number variants": [3, 4, 5],
        "without a variant allele": [6],
    }


@pytest.mark.parametrize("column", ["Mutation", "protein_change", "effect"])
def test_genes_that_were_tested_and_found_wild_type(tmp_path, column):
    first = "missense" if column == "effect" else "R273H"
    lines = [f"S1 GENEA {first}", "S1 GENEB wild-type", "S2 GENEA WT", "S3 GENEA not~detected"]
    lines += ["S3 GENEB _", "S3 GENEC none"] if column == "Mutation" else []
    data = cohort(mutations=write(tmp_path / "m.tsv", f"Sample Gene {column}", *lines)).data
    assert rows(data.mutations, "sample", "consequence") == [("S1", "missense")]
    assert list(data.profiles().sequenced) == ["S1", "S2", "S3"]


@pytest.mark.parametrize(
    "lines",
    [
        ["sample gene CN", "S1 GENEA 2", "S1 GENEB 0", "S2 GENEA 0"],
        ["sample gene value", "S1 GENEA 2", "S1 GENEB 1", "S2 GENEA 2", "S2 GENEB 0"],
        ["sample gene CNA", "S1 GENEA 2", "S1 GENEB 2", "S2 GENEA 2", "S2 GENEB 0"],
        ["gene S1 S2", "GENEA 2 2", "GENEB 1 0"],
    ],
)
def test_absolute_copy_numbers_are_never_read_as_calls(tmp_path, lines):
    with pytest.raises(InputError, match="absolute copy numbers"):
        cohort(copy_number=write(tmp_path / "cn.tsv", *lines))


@pytest.mark.parametrize(
    "lines",
    [
        ["Tumor_Sample_Barcode Hugo_Symbol Copy_Number_Alteration", "S1 GENEA 2", "S2 GENEB -2"],
        ["sample_name genes event", "S1 GENEA High-level~amplification", "S2 GENEB Homozygous~Deletion"],
        ["sample gene CN", "S1 GENEA 2", "S2 GENEB -2"],
    ],
)
def test_rows_of_copy_number_calls_under_any_name(tmp_path, lines):
    changes = cohort(copy_number=write(tmp_path / "cn.tsv", *lines)).data.copy_changes
    assert rows(changes, "sample", "call") == [("S1", "amplification"), ("S2", "deep_deletion")]


def test_rows_whose_call_is_unclear_are_not_taken_for_a_matrix(tmp_path):
    with pytest.raises(InputError, match="--column call=NAME"):
        cohort(copy_number=write(tmp_path / "cn.tsv", "gene sample a b", "GENEA S1 2 0"))


def test_annovar_keeps_the_filter_of_the_vcf_that_it_annotated(tmp_path):
    header = "Start Func.refGene Gene.refGene ExonicFunc.refGene Otherinfo5 Otherinfo10"
    lines = ["5 exonic GENEA stopgain 5 PASS", "50 exonic GENEB stopgain 50 germline"]
    loaded = cohort(mutations=write(tmp_path / "P1.hg19_multianno.txt", header, *lines))
    assert rows(loaded.data.mutations, "gene", "build") == [("GENEA", "GRCh37")]


@pytest.mark.parametrize(
    ("columns", "somatic", "common"),
    [
        ("AF AFR_AF", ["_ _", "0.0002 _"], ["0.3 _"]),
        ("AF Existing_variation", ["_ _", "_ COSV1", "0.001 rs1"], ["0.3 rs2"]),
        ("AF Existing_variation t_ref_count t_alt_count", [], ["0.3 rs1 5 5", "0.1 rs2 6 4"]),
        ("AF t_ref_count t_alt_count", ["_ 30 10", "0 30 10"], ["0.2 20 20"]),
        ("MAF vaf", ["_ 0.2", "0.004 0.3"], ["0.12 0.5"]),
        # The tumour's own fraction, in some rows only or at the level of plasma.
        ("AF t_ref_count t_alt_count", ["_ 30 10", "0.26 30 10", "0.5 20 20"], []),
        ("AF t_ref_count t_alt_count", ["0.004 996 4", "0.005 995 5", "0.1 900 100"], []),
        ("AF Existing_variation", ["0.3 COSV1", "0.2 COSV2"], []),
        ("AF t_ref_count t_alt_count", ["0.5 30 10", "0.5 35 5"], []),
        ("COMMON", ["0", "_"], ["1"]),
        ("Db~Snp~Common dbSNP_G5", ["_ false"], ["1 false", "_ true"]),
        ("common", ["yes", "no"], []),
    ],
)
def test_frequencies_called_just_af_and_dbsnps_flags(tmp_path, columns, somatic, common):
    assert kept(tmp_path, columns, somatic + common) == somatic
    assert kept(tmp_path, columns, somatic + common, max_population_af=1) == somatic + common


def test_an_af_that_may_be_either_is_asked_about(tmp_path):
    cells = ["_", "0.001", "0.3"]
    with pytest.raises(InputError, match="--column vaf=AF or --column population_af=AF"):
        kept(tmp_path, "AF", cells)
    path = tmp_path / "m.maf"
    assert rows(cohort(mutations=path, columns={"vaf": "AF"}).data.mutations, "vaf") == [
        (None,),
        (0.001,),
        (0.3,),
    ]
    assert list(cohort(mutations=path, columns={"population_af": "AF"}).data.mutations["position"]) == [
        100,
        200,
    ]


VEP = "#Uploaded_variation Location Allele Gene Feature Consequence"


@pytest.mark.parametrize(
    "lines",
    [
        [f"{VEP} Extra", "1_5_C/T 1:5 T ENSG00000001001 ENST01 missense_variant SYMBOL=GENEA"],
        [f"{VEP} SYMBOL DISTANCE", "1_5_C/T 1:5 T ENSG00000001001 ENST01 missense_variant GENEA 12"],
        [f"{VEP} Extra sample", "1_5_C/T 1:5 T ENSG00000001001 ENST01 missense_variant AF=0.3 S1"],
    ],
)
def test_veps_own_table_is_refused_with_the_way_to_a_vcf(tmp_path, lines):
    comments = [f"##~Column~{n}~:~its~description" for n in range(60)]
    with pytest.raises(InputError, match=r"VEP's tab-separated output.*--vcf"):
        cohort(mutations=write(tmp_path / "S1.vep.txt", *comments, *lines))


def test_veps_tables_joined_for_a_cohort_give_one_row_a_variant(tmp_path):
    path = write(
        tmp_path / "all.tsv",
        f"sample {VEP} SYMBOL CANONICAL HGVSp Existing_variation AF",
        "S1 . chr1:500 T 1001 ENST01 missense_variant GENEA - P1:p.Gly5Asp - -",
        "S1 . chr1:500 T 1001 ENST02 missense_variant GENEA YES P2:p.Gly12Asp - -",
        "S1 rs1 chr1:900 G 1001 ENST02 missense_variant GENEA YES P2:p.Pro72Arg rs1 0.54",
        "S2 . chr2:70-72 - 1002 ENST03 inframe_deletion GENEB YES P3:p.Glu7del - -",
    )
    assert rows(
        cohort(mutations=path).data.mutations, "sample", "chromosome", "position", "protein_change"
    ) == [
        ("S1", "1", 500, "G12D"),
        ("S2", "2", 70, "E7del"),
    ]

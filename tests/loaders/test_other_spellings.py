"""What speaks against a call counts under whatever name a pipeline or a person gave it."""

import pytest
from input_files import cohort, rows, write

CSQ = '##INFO=<ID=CSQ,Number=.,Type=String,Description="Format:~Allele|Consequence|SYMBOL">'


def genes(path):
    return sorted(cohort(mutations=path).data.mutations["gene"])


def pair(tmp_path, columns, first, second):
    lines = [f"sample gene effect {columns}", f"S1 ONE missense {first}", f"S1 TWO missense {second}"]
    return write(tmp_path / "calls.tsv", *lines)


@pytest.mark.parametrize(
    ("columns", "somatic", "other"),
    [
        ("Variant~allele~frequency", "0.3", "0"),
        ("AF", "0.3", "0"),
        ("tumour_alt_reads tumour_ref_reads", "10 20", "0 30"),
        ("t_AD", "20,10", "30,0"),
        ("normal_AD", "30,0", "15,15"),
        ("t_vaf n_vaf", "30 0.5", "50 49"),
        ("normal_GT", "0/0", "0/1"),
        ("GT", "0/1", "0/0"),
        ("Origin", "germline;somatic", "Likely~germline"),
        ("is_somatic", "TRUE", "FALSE"),
        ("Somatic", "0", "no"),
        ("Germline", "no", "yes"),
        ("SS", "2", "3"),
        ("somatic_status", "2", "1"),
        ("Mutation_Status", "Somatic", "Inherited"),
        ("gnomAD", "0.001", "0.4"),
        ("gnomAD~AF~(%)", "0.5", "40"),
    ],
)
def test_a_column_speaks_against_a_call(tmp_path, columns, somatic, other):
    assert genes(pair(tmp_path, columns, somatic, other)) == ["ONE"]


@pytest.mark.parametrize(
    ("columns", "first", "second"),
    [
        ("AF", "0.0001", "0"),
        ("AF AF_popmax", "0.3 _", "0 _"),
        ("gnomAD", "0", "1"),
        ("ExAC", "0", "3"),
        ("somatic_status", "1", "1"),
        ("genotype", "mutant", "WT"),
        ("allele_status", "het", "LOH"),
    ],
)
def test_a_column_that_only_looks_so(tmp_path, columns, first, second):
    assert genes(pair(tmp_path, columns, first, second)) == ["ONE", "TWO"]


def test_words_of_a_table_of_test_results(tmp_path):
    words = ["wild~type~(WT)", "None~detected", "no~pathogenic~variant", "n.d.", "failed", "QNS"]
    words += ["not~sequenced", "amplification", "EML4-ALK~fusion"]
    lines = [f"S2 OTHER{n} {word}" for n, word in enumerate(words)]
    assert genes(write(tmp_path / "a.tsv", "Sample Gene Mutation", "S1 ONE G12D", *lines)) == ["ONE"]
    lines = ["Sample Gene Status", "S1 ONE positive", "S1 TWO negative"]
    assert genes(write(tmp_path / "b.tsv", *lines)) == ["ONE"]


def test_the_table_of_calls_gives_each_samples_kind(tmp_path):
    lines = ["A P1 Metastasis ONE missense", "B P1 Primary TWO missense", "C P1 Normal THREE missense"]
    loaded = cohort(
        mutations=write(tmp_path / "a.tsv", "sample patient sample_type gene effect", *lines)
    ).data
    assert sorted(loaded.mutations["gene"]) == ["ONE", "TWO"]
    assert rows(loaded.profiles().mutations, "sample") == [("B",)]


@pytest.mark.parametrize(
    ("samples", "meta", "somatic", "other"),
    [
        ("", [], "DP4=9,9,5,5", "DP4=9,9,0,0"),
        ("", [], "COMMON=0;AF=0.4", "COMMON=1"),
        ("", [], "RS=5", "RS=6;COMMON"),
        ("", [], "RS=5", "RS=6;G5"),
        ("", ['##INFO=<ID=AF,Number=A,Description="Frequency~in~1000~Genomes">'], "AF=0.001", "AF=0.4"),
        ("TUMOR", [], "SS=Somatic GT 0/1", "SS=Germline GT 0/1"),
        ("TUMOR", [], "DP=9 GT 0/1", "GERMLINE GT 0/1"),
        ("TUMOR", [], "DP=9 GT:NR:NV 0/1:30:10", "DP=9 GT:NR:NV 0/1:30:0"),
        ("NORMAL TUMOR", [], "DP=9 AF 0 0.3", "DP=9 AF 0.5 0.5"),
        ("P1_blood P1_tumor", [], "DP=9 GT 0/0 0/1", "DP=9 GT 0/1 0/1"),
        ("A B", ["##tumor_sample=B"], "DP=9 GT 0/0 0/1", "DP=9 GT 0/1 0/1"),
    ],
)
def test_a_record_speaks_against_a_call(tmp_path, samples, meta, somatic, other):
    columns = "#CHROM POS ID REF ALT QUAL FILTER INFO" + (f" FORMAT {samples}" if samples else "")
    records = [
        f"1 {position} . C T . PASS CSQ=T|missense_variant|{gene};{rest}"
        for position, gene, rest in ((5, "ONE", somatic), (50, "TWO", other))
    ]
    assert genes(write(tmp_path / "a.vcf", "##fileformat=VCFv4.2", CSQ, *meta, columns, *records)) == ["ONE"]


def test_annovar_keeps_the_status_and_reads_of_the_vcf(tmp_path):
    header = "Func.refGene Gene.refGene ExonicFunc.refGene " + " ".join(f"Otherinfo{n}" for n in range(4, 14))
    calls = [("ONE", 2, "30,10"), ("TWO", 1, "30,10"), ("THREE", 2, "30,0")]
    lines = [f"exonic {gene} stopgain 1 5 . C T . PASS SS={code} GT:AD 0/1:{ad}" for gene, code, ad in calls]
    loaded = cohort(mutations=write(tmp_path / "a.hg19_multianno.txt", header, *lines))
    assert rows(loaded.data.mutations, "gene", "vaf") == [("ONE", 0.25)]


def test_a_count_beside_a_matrix_of_mutations_is_no_patient(tmp_path):
    path = write(tmp_path / "a.tsv", "gene S1 S2 n_mutated Frequency", "ONE 1 0 1 0.5", "TWO 0 1 1 0.5")
    assert list(cohort(mutations=path).data.patients) == ["S1", "S2"]


@pytest.mark.parametrize(
    "written",
    ["NM_000546:p.R273H;NM_001126115:p.R141H", "NM_001126115.2:p.R141H,~NM_000546.6:p.R273H", "TP53~R273H"],
)
def test_a_change_among_other_words(tmp_path, written):
    lines = ["sample gene effect protein_change", f"S1 TP53 missense {written}", "S2 KRAS missense p.G12D"]
    found = cohort(mutations=write(tmp_path / "a.tsv", *lines)).data.mutations
    assert sorted(found["protein_change"]) == ["G12D", "R273H"]

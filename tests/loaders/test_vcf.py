import pytest
from input_files import cohort, reasons, rows, write

from drivergraph.model.errors import InputError

CSQ = (
    '##INFO=<ID=CSQ,Number=.,Type=String,Description="From~VEP.~Format:~'
    'Allele|Consequence|SYMBOL|HGVSp|MANE_SELECT|CANONICAL|gnomADe_AF">'
)
MISSENSE = "CSQ=T|missense_variant|GENEA|P1:p.Gly12Asp|||"


def vcf(path, samples, *records, meta=()):
    columns = "#CHROM POS ID REF ALT QUAL FILTER INFO" + (f" FORMAT {samples}" if samples else "")
    return write(path, "##fileformat=VCFv4.2", CSQ, *meta, columns, *records)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "case7.vcf"


@pytest.mark.parametrize(
    ("samples", "meta", "options", "name"),
    [
        ("N1 T1", ["##tumor_sample=T1"], {}, "T1"),
        ("N1 T1", ["##normal_sample=N1"], {}, "T1"),
        ("N1 T1", ["##PEDIGREE=<Derived=T1,Original=N1>"], {}, "T1"),
        ("N1 T1", [], {"columns": {"tumour": "T1"}}, "T1"),
        ("NORMAL TUMOR", [], {}, "case7"),
        ("TCGA-ZZ-0001-10A TCGA-ZZ-0001-01A", [], {}, "TCGA-ZZ-0001-01"),
    ],
)
def test_the_tumour_column_is_found_and_its_reference_calls_are_no_mutations(
    path, samples, meta, options, name
):
    records = [
        f"chr1 5 . C T . PASS {MISSENSE} GT:AD 0/0:9,0 0/1:30,10",
        f"chr1 50 . C T . . {MISSENSE} GT 0/1 0/0",
    ]
    loaded = cohort(mutations=vcf(path, samples, *records, meta=meta), **options)
    assert rows(loaded.data.mutations, "sample", "protein_change", "position", "vaf", "depth") == [
        (name, "G12D", 5, 0.25, 40)
    ]
    assert list(reasons(loaded)) == ["not called in the tumour"]


def test_an_unidentified_tumour_is_asked_for(path, tmp_path):
    vcf(path, "A B", f"1 5 . C T . PASS {MISSENSE} GT 0/0 0/1")
    with pytest.raises(InputError, match=r"sample columns A, B.*--column tumour=NAME"):
        cohort(mutations=path)
    sheet = write(tmp_path / "sheet.tsv", "sample patient kind", "A P1 normal", "B P1 tumour")
    assert rows(cohort(mutations=path, samples=sheet).data.mutations, "patient", "sample") == [("P1", "B")]


def test_a_folder_with_a_sheet_joins_files_of_one_sample_and_counts_empty_ones(tmp_path):
    strelka = f"1 5 . C T . PASS {MISSENSE} DP:CU:TU 9:9,9:0,0 8:6,7:2,2"
    vcf(tmp_path / "in/a/snvs.vcf", "NORMAL TUMOR", strelka)
    vcf(
        tmp_path / "in/a/indels.vcf",
        "NORMAL TUMOR",
        "1 90 . CA C . PASS CSQ=-|frameshift_variant|GENEB|||| TAR:TIR 9,9:0,0 5,5:5,5",
    )
    vcf(tmp_path / "in/b/snvs.vcf", "NORMAL TUMOR")
    sheet = write(
        tmp_path / "sheet.tsv",
        "file sample patient",
        "a/snvs.vcf S1 P1",
        "a/indels.vcf S1 P1",
        "b/snvs.vcf S2 P2",
    )
    data = cohort(mutations=tmp_path / "in", samples=sheet).data
    assert rows(data.mutations, "patient", "gene", "vaf") == [("P1", "GENEA", 0.25), ("P1", "GENEB", 0.5)]
    assert list(data.profiles().sequenced) == ["P1", "P2"]


def test_each_allele_gets_its_own_annotation(path):
    info = "CSQ=-|frameshift_variant|GENEA||||,AAAA|inframe_insertion|GENEA||||"
    vcf(path, "T1", f"1 5 . CA C,CAAAA . PASS {info} GT:AD 0/2:6,0,2")
    assert rows(cohort(mutations=path).data.mutations, "alt", "consequence", "vaf") == [
        ("CAAAA", "inframe", 0.25)
    ]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["stop_gained|GENEA|||YES|", "synonymous_variant|GENEA||NM_1||"], [("GENEA", "silent")]),
        (["stop_gained|GENEA||||", "missense_variant|GENEA|||YES|"], [("GENEA", "missense")]),
        (["missense_variant|GENEA||||", "stop_gained|GENEA||||"], [("GENEA", "nonsense")]),
        (["upstream_gene_variant|GENEB||NM_1|YES|", "missense_variant|GENEA||||"], [("GENEA", "missense")]),
        (
            ["missense_variant|GENEA||||", "stop_gained|GENEB||||"],
            [("GENEB", "nonsense"), ("GENEA", "missense")],
        ),
    ],
)
def test_the_transcript_is_mane_then_canonical_then_worst(path, entries, expected):
    vcf(path, "", f"1 5 . C T . PASS CSQ={','.join('T|' + entry for entry in entries)}")
    assert rows(cohort(mutations=path).data.mutations, "gene", "consequence") == expected


def test_failed_and_common_calls_are_set_aside_by_line(path):
    records = [
        f"1 5 . C T . weak_evidence {MISSENSE}",
        f"1 50 . C T . PASS {MISSENSE}0.3",
        f"1 90 . C T . . AF=0.5;{MISSENSE}",
    ]
    loaded = cohort(mutations=vcf(path, "", *records))
    assert reasons(loaded) == {
        "with the FILTER weak_evidence": [4],
        "with a population frequency above 0.01": [5],
    }
    assert list(loaded.data.mutations["position"]) == [90]


def test_snpeff_needs_no_header(path):
    write(
        path,
        "1 5 . C T . . ANN=T|stop_gained|HIGH|OLDA|ENSG1|transcript|T1|protein_coding|1/2|c.4C>T|p.Gln2*",
    )
    assert rows(cohort(mutations=path).data.mutations, "gene", "protein_change") == [("GENEA", "Q2*")]


@pytest.mark.parametrize(
    ("record", "message"),
    [("1 5 . C T . PASS DP=3 GT 0/1", "Annotate it first"), ("1 5 . C", "line 4: .* cut off")],
)
def test_refusals(path, record, message):
    with pytest.raises(InputError, match=message):
        cohort(mutations=vcf(path, "T1", record))

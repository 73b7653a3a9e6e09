"""Expression and copy number."""

import numpy as np
import pandas as pd
import pytest
from input_files import cohort, reasons, rows, write

from drivergraph.model.errors import InputError

EXPECTED = {"S1": {"GENEA": 1.5, "GENEB": 300.0}, "S2": {"GENEA": 2.0, "GENEB": 40.0}}
BODY = ["GENEA 1.5 2", "GENEB 300 40"]
LAYOUTS = {
    "plain": ["gene S1 S2", *BODY],
    "R": ["S1 S2", *BODY],
    "pandas": ["_ S1 S2", *BODY],
    "Xena": ["sample S1 S2", *BODY],
    "title": ["Expression~of~my~samples", "_", "#gene S1 S2", *BODY, "Total 301.5 42"],
    "row numbers": ["_ name S1 S2", "1 GENEA 1.5 2", "2 GENEB 300 40"],
    "genes last": ["S2 S1 gene", "2 1.5 GENEA", "40 300 GENEB"],
    "decimal comma": ["gene S1 S2", "GENEA 1,5 2", "GENEB 300 40"],
    "transposed": ["_ GENEB GENEA", "S2 40 2", "S1 300 1.5"],
    "DepMap": [
        "_ ModelID IsDefaultEntryForModel GENEA~(1001) GENEB~(1002)",
        *["0 S1 Yes 1.5 300", "1 S1 No 9 9", "2 S2 Yes 2 40"],
    ],
    "cBioPortal": ["Hugo_Symbol Entrez_Gene_Id S1 S2", "GENEA 999999999 1.5 2", "_ 1002 300 40", "_ _ 7 7"],
    "GCT 1.2": ["#1.2", "2 2", "Name Description S1 S2", "ENSG00000001001.3 na 1.5 2", "x_at GENEB 300 40"],
    "GCT 1.3": ["#1.3", "2 2 1 1", "id size S1 S2", "tissue na lung skin", "GENEA 5 1.5 2", "GENEB 6 300 40"],
    "featureCounts": [
        "#~Program:featureCounts",
        "Geneid Chr Start End Strand Length /a/S1.bam /b/S2.bam",
        *["GENEA 1 5 9 + 5 1.5 2", "GENEB 1;1 5;7 6;9 -;- 4 300 40"],
    ],
    "Firehose": ["Hybridization~REF S1 S2", "Composite~Element~REF signal signal", *BODY],
    "Firehose RSEM": [
        "Hybridization~REF S1 S1 S1 S2 S2 S2",
        "gene_id" + " raw_count scaled_estimate transcript_id" * 2,
        *["GENEA|1001 1.5 0 t 2 0 t", "?|1002 300 0 t 40 0 t"],
    ],
}


@pytest.fixture
def file(tmp_path):
    return lambda *lines, name="matrix.tsv": write(tmp_path / name, *lines)


@pytest.mark.parametrize(
    ("separator", "label", "ending"),
    [("\t", "{}", "\n"), (",", '"{}"', "\r\n"), ("\t", "{}", "\t\n"), (",", '{},"a, b"', "\n")],
)
def test_a_wide_matrix_keeps_each_value_in_its_place(tmp_path, separator, label, ending):
    values = pd.DataFrame(np.arange(900.0).reshape(3, 300) + 0.5, ["GENEA", "GENEB", "GENEC"])
    values = values.rename(columns="S{:03}".format)
    values.iloc[0, 0] = values.iloc[1, 7] = values.iloc[2, -1] = np.nan
    header, *lines = values.to_csv(sep=separator, index=False).splitlines()
    labels = ["gene,description" if "a, b" in label else "gene", *map(label.format, values.index)]
    lines = [one + separator + line for one, line in zip(labels, [header, *lines], strict=True)]
    path = tmp_path / "wide.txt"
    path.write_bytes((ending.join(lines) + ending).encode())
    assert np.array_equal(cohort(expression=path).data.expression.values, values, equal_nan=True)
    # A cell too few in one row and one too many in the next leave the total right.
    lines[1:3] = lines[1].replace(f"{separator}1.5", ""), lines[2] + f"{separator}9"
    path.write_bytes((ending.join(lines) + ending).encode())
    with pytest.raises(InputError, match=r"line [23]"):
        cohort(expression=path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_matrix(file, layout):
    expression = cohort(expression=file(*LAYOUTS[layout])).data.expression
    assert expression.values.to_dict() == EXPECTED
    assert (expression.scale, set(expression.values.dtypes)) == ("linear", {np.dtype("float32")})


@pytest.mark.parametrize("shape", [lambda frame: frame, pd.DataFrame.transpose, pd.DataFrame.reset_index])
def test_data_frames(shape):
    assert cohort(expression=shape(pd.DataFrame(EXPECTED))).data.expression.values.to_dict() == EXPECTED


@pytest.mark.parametrize(
    ("values", "stated", "scale"),
    [
        ("0 7", None, "counts"),
        ("0.5 700", None, "linear"),
        ("0.5 14", None, "log"),
        ("\N{MINUS SIGN}2.5 1", None, "log"),
        ("0.5 14", "linear", "linear"),
        ("-9 90", "log", "log"),
    ],
)
def test_the_scale(file, values, stated, scale):
    assert (
        cohort(
            expression=file("gene S1 S2", f"GENEA {values}"), expression_scale=stated
        ).data.expression.scale
        == scale
    )


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["gene S1 S2", "GENEA -9 90"], "--expression-scale log"),
        (["gene S1 S1", "GENEA 1 2"], "the same name: S1"),
        (["gene S1 S2", "GENEA 1 2", "GENEB 3 high"], "line 3, column 3: 'high'"),
        (["gene S1 S2", "GENEA 1 2", "GENEB 3", "GENEC 1 2"], "line 3: the row has fewer cells"),
        (["GENEA 1 2", "GENEB 3 4"], "the first row must name the columns"),
        (["S1 S2", "1 2"], "no column of genes"),
    ],
)
def test_refusals(file, lines, message):
    with pytest.raises(InputError, match=message):
        cohort(expression=file(*lines))


def test_of_two_rows_the_approved_symbol_wins_and_then_the_higher(file):
    loaded = cohort(expression=file("gene S1", "OLDA 9", "GENEA 1", "GENEB 2", "GENEB 5", "GENEC NA"))
    assert loaded.data.expression.values["S1"].to_dict() == {"GENEA": 1, "GENEB": 5}
    assert sorted(reasons(loaded).values()) == [[2, 4], [6]]


def test_star_counts_with_the_gdc_sheet(file, tmp_path):
    for name, count in (("a", 5), ("b", 7), ("c", 9)):
        header = "gene_id gene_name gene_type unstranded tpm_unstranded"
        lines = ["N_unmapped _ _ 99 _", f"ENSG00000001001.1 OLDA coding {count} 0.5"]
        file("#~gene-model:~GENCODE", header, *lines, name=f"in/{name}/{name}.star_gene_counts.tsv")
    with pytest.raises(InputError, match="--samples"):
        cohort(expression=tmp_path / "in")
    samples = [("a", "01A Primary~Tumor"), ("b", "11A Solid~Tissue~Normal"), ("c", "01A Primary~Tumor")]
    lines = [f"{name}.star_gene_counts.tsv TCGA-ZZ-0001 TCGA-ZZ-0001-{rest}" for name, rest in samples]
    sheet = file("File~Name Case~ID Sample~ID Sample~Type", *lines)
    data = cohort(expression=tmp_path / "in", samples=sheet).data
    assert data.expression.values.loc["GENEA"].to_dict() == {"TCGA-ZZ-0001-01": 5, "TCGA-ZZ-0001-01A": 9}
    assert data.profiles().normal.values.to_dict() == {"TCGA-ZZ-0001": {"GENEA": 7}}
    other = cohort(expression=tmp_path / "in", samples=sheet, columns={"value": "tpm_unstranded"}).data
    assert other.normal.values.iloc[0, 0] == 0.5


@pytest.mark.parametrize(
    "lines",
    [
        [
            "Gene~Symbol Locus~ID Cytoband S1 S2 S3 S4",
            "GENEA 1001 1p1 2 1 0 NA",
            "GENEB 1002 1p2 -1 -2 NA NA",
        ],
        ["Hugo_Symbol Sample_Id Value", "GENEA S1 2", "GENEB S2 -2", "GENEA S3 0"],
        ["gene sample CN", "GENEA S1 Amp", "GENEB S2 Del", "GENEA S3 Gain"],
    ],
)
def test_copy_number_keeps_high_level_changes_and_who_was_profiled(file, lines):
    data = cohort(copy_number=file(*lines)).data
    assert rows(data.copy_changes, "patient", "gene", "call") == [
        ("S1", "GENEA", "amplification"),
        ("S2", "GENEB", "deep_deletion"),
    ]
    assert rows(data.samples, "id", "copy_number", "sequenced") == [(f"S{n}", True, False) for n in (1, 2, 3)]


def test_contradicting_rows_give_no_call(file):
    loaded = cohort(copy_number=file("gene S1 S2", "GENEA -2 2", "OLDA 2 0"))
    assert rows(loaded.data.copy_changes, "sample", "call") == [("S2", "amplification")]
    assert "without a call there (1): GENEA" in str(loaded.account)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["gene S1", "GENEA 0.3"], "discrete calls"),
        (["gene S1", *(f"G{n} 2" for n in range(200))], "as in absolute copy numbers, but none is above 2"),
    ],
)
def test_ratios_and_unclear_copy_numbers_are_refused(file, lines, cause):
    with pytest.raises(InputError, match=cause):
        cohort(copy_number=file(*lines))

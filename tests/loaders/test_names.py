import pandas as pd
import pytest
from input_files import NAMES, RESOLVER, reasons, rows, write

from drivergraph.loaders.names import Resolver
from drivergraph.loaders.reference.genes import read_gene_table
from drivergraph.loaders.reference.pathways import read_pathways
from drivergraph.model.errors import InputError
from drivergraph.model.reference import NAME_COLUMNS, GeneNames

RESOLVED = {
    "GENEB": "GENEB",  # an approved symbol, although also GENEA's alias
    "OLDA": "GENEA",  # a previous symbol, although also GENEB's alias
    " nick ": "GENEA",
    "C1ORF9": "C1orf9",
    "SHARED": "SHARED",
    "SHARED (1002)": "GENEB",
    "?|1003": "GENEC",
    "GENEC|1001": "GENEC",
    "1001": "GENEA",
    "1001.0": "GENEA",
    "ENSG00000001002.17": "GENEB",
    "ENSG00000001002.17_PAR_Y": "GENEB",
    "P01003-2": "GENEC",
    "Novel1": "Novel1",
    "2-Sep": "SEPTIN2",
    "Sep-02": "SEPTIN2",
    "2024-03-05 00:00:00": "MARCHF5",
    "05/03/2024": "MARCHF5",
    "1-Mar": "1-Mar",  # MARCH1 or MARC1
}


def test_names_and_ids_resolve_in_the_stated_order():
    resolved = RESOLVER.resolve(pd.Series(list(RESOLVED)))
    assert dict(zip(RESOLVED, resolved, strict=True)) == RESOLVED
    assert RESOLVER.resolve(resolved).equals(resolved)


def test_a_blank_name_is_missing():
    assert RESOLVER.resolve(pd.Series(["", "NA", "Unknown", None])).isna().all()


def test_an_id_settles_ambiguity_and_a_wrong_id_does_not_spoil_a_symbol():
    names, ids = (
        pd.Series(["SHARED", "1-Mar", "GENEA", "OLDB", None]),
        pd.Series(["1002", "1008", "999999999", "0", "1003"]),
    )
    assert list(RESOLVER.explain(names, ids)["gene"]) == ["GENEB", "MTARC1", "GENEA", "GENEB", "GENEC"]


def test_the_account_reports_what_happened_to_names(tmp_path):
    path = write(tmp_path / "genes.tsv", "gene size", "2-Sep 1", "1-Mar 2", "OLDA 3", "SHARED 4", "NEW 5")
    notes = "\n".join(read_gene_table(path, RESOLVER).account.notes)
    for expected in (
        "repaired (1): 2-Sep as SEPTIN2",
        "certainty, kept as written (1): 1-Mar",
        "OLDA as GENEA",
        "NEW",
    ):
        assert expected in notes
    without = read_gene_table(path, Resolver(None))
    assert "OLDA" in without.data.table.index
    assert "No name table is loaded" in str(without.account)


def test_hgnc_with_quoted_lists_ragged_rows_and_a_withdrawn_entry(tmp_path):
    header = "hgnc_id symbol name status alias_symbol prev_symbol entrez_id"
    lines = [
        'HGNC:2 B b Approved "X|Y" _ 22',
        "HGNC:3 C c Entry~Withdrawn",
        "HGNC:1 A a Approved _ Z",
        "HGNC:4 D",
    ]
    loaded = read_gene_table(write(tmp_path / "hgnc.txt", header, *lines), Resolver(None))
    table = loaded.data.table
    assert rows(table, "symbol", "aliases", "previous", "entrez")[:2] == [
        ("A", None, "Z", None),
        ("B", "X|Y", None, "22"),
    ]
    assert reasons(loaded) == {"withdrawn": [3]}
    assert list(Resolver(loaded.data).resolve(pd.Series(["y", "Z", "HGNC:4"]))) == ["B", "A", "D"]


def test_a_name_table_survives_a_round_trip():
    names = NAMES.table.sort_values("symbol", ignore_index=True)
    pd.testing.assert_frame_equal(read_gene_table(names, Resolver(None)).data.table, names)


def test_covariates_are_the_numeric_columns_and_never_a_property_of_the_gene(tmp_path):
    lines = ["GENEA 1001 a 300 X 7", "OLDA _ a 900 1 7", "OLDB _ b 10 2 7", "OLDB _ b 30 2 NA"]
    loaded = read_gene_table(
        write(tmp_path / "c.tsv", "gene entrez note CDS~length chr name", *lines), RESOLVER
    )
    assert loaded.data.table.to_dict() == {"cds_length": {"GENEA": 300, "GENEB": 20}}
    assert "left out (3): chr, name, note" in str(loaded.account)


def test_a_covariate_with_odd_numbers_is_refused_not_dropped(tmp_path):
    with pytest.raises(InputError, match="line 2, column size: '1,200'"):
        read_gene_table(
            write(tmp_path / "c.tsv", "gene size pli", "GENEA 1,200 1", "GENEB 2,400 0"), RESOLVER
        )


def test_a_point_beside_decimal_commas_is_not_taken_for_a_decimal_point(tmp_path):
    with pytest.raises(InputError, match="may mark decimals or thousands"):
        read_gene_table(write(tmp_path / "c.tsv", "gene size pli", "GENEA 1.485 0,88"), RESOLVER)


def test_gnomad_gives_the_main_transcript_under_the_usual_names(tmp_path):
    header = "gene gene_id mane_select lof.oe_ci.upper lof.pLI lof.obs"
    path = write(tmp_path / "c.tsv", header, "GENEA 1001 false 1.5 0 9", "GENEA 1001 true 0.2 1 3")
    assert read_gene_table(path, RESOLVER).data.table.loc["GENEA"].to_dict() == {"loeuf": 0.2, "pli": 1}


def resolver_of(*genes):
    table = pd.DataFrame(genes, columns=["symbol", "previous", "aliases"])
    return Resolver(GeneNames(table.reindex(columns=NAME_COLUMNS).astype("str")))


HUMAN = resolver_of(
    ("AAA1", "OLD1|C1orf5", "NICK1|Spelled1|PB9|gX"),
    ("BBB", "QP|MCQ", "uL99"),
    ("CCC", "FORMER", "NICK3"),
    ("DDDA", None, "NICK4"),
)


def test_another_species_spelling_is_no_alias():
    expected = {"Nick1": "Nick1", "Old1": "Old1", "dddA": "dddA", "Aaa1": "AAA1"} | dict.fromkeys(
        ["NICK1", "nick1", "Spelled1", "SPELLED1", "gX", "C1orf5", "C1ORF5"], "AAA1"
    )
    assert dict(zip(expected, HUMAN.resolve(pd.Series(list(expected))), strict=True)) == expected
    assert list(HUMAN.resolve(pd.Series(["Trp9", "Bbb", "Spelled1"]))) == ["Trp9", "BBB", "Spelled1"]


@pytest.mark.parametrize(
    ("beside", "is_mouse"),
    [
        (["TRP53"], True),
        (["OLFR56", "4930444G20RIK"], True),
        (["GM10024", "ZFP799"], True),
        (["GM12878"], False),
        (["TRP53", "TP53"], False),
        (["OLFR56", "GM10024", *(f"LOC{n}" for n in range(500))], False),
    ],
)
def test_a_mouses_genes_in_capitals_show_by_their_company(beside, is_mouse):
    found = HUMAN.explain(pd.Series(["NICK1", "BBB", *beside]))
    assert list(found["gene"][:2]) == ["NICK1" if is_mouse else "AAA1", "BBB"]
    assert found["how"][2] == ("other species" if is_mouse else "unknown")


@pytest.mark.parametrize("first", ["Influenza~Infection x", "Genome~packaging x gag"])
def test_a_pathogens_genes_in_a_pathway_stay_as_written(tmp_path, first):
    lines = [f"{first} PB9 QP MCQ UL99 ddda FORMER", "Transport x PB9", "Signalling x BBB NICK4"]
    loaded = read_pathways(write(tmp_path / "p.gmt", *lines), HUMAN)
    genes = set(loaded.data.members["gene"]) - {"gag"}
    assert genes == {"PB9", "QP", "MCQ", "UL99", "ddda", "CCC", "BBB", "DDDA"}
    assert "not taken for human aliases (5)" in str(loaded.account)

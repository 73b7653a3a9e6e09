"""Subsets, carriers and their statistics, on a cohort small enough to count by hand."""

import numpy as np
import pandas as pd
import pytest

from drivergraph import DriverGraph
from drivergraph.model.errors import ConflictError, InputError, UsageError

PATIENTS = [f"P{number}" for number in range(10)]
# P0 to P5 also have a metastasis. P9 has no copy number.
CARRIERS = {
    ("AAA", "G12D", "missense"): "P0-T P1-T P0-M P1-M",
    ("AAA", "G12V", "missense"): "P2-T P2-M",
    ("AAA", "E40_A44del", "inframe"): "P3-T P3-M",
    ("BBB", "R5H", "missense"): "P0-M P1-M P2-M P3-M P4-M P5-M P8-T",
    ("CCC", "R7H", "missense"): "P0-T",
}
DELETED = ["P1-T", "P4-T"]


@pytest.fixture(scope="module")
def graph(module_workspace):
    samples = [f"{id}-T" for id in PATIENTS] + [f"{id}-M" for id in PATIENTS[:6]]
    sheet = pd.DataFrame({"sample": samples, "patient": [id[:2] for id in samples]})
    rows = [(id, *variant) for variant, ids in CARRIERS.items() for id in ids.split()]
    calls = pd.DataFrame(
        [*rows, *((id, "DDD", f"A{at}A", "silent") for at, id in enumerate(samples, 2))],
        columns=["sample", "gene", "protein_change", "consequence"],
    )
    copies = {id: [-2 * (id in DELETED), 0] for id in samples[:9]}
    levels = {id: [2.0**at - 1, 5000.5, 70.25 + at] for at, id in enumerate(samples[:10])}
    clinical = {"age": [*range(60, 69), None], "band": [">65", "low"] * 5, "OS.time": range(1, 11), "OS": 1}
    with DriverGraph(module_workspace.home) as graph:
        graph.load_network(pd.DataFrame({"gene_a": ["AAA", "BBB"], "gene_b": ["BBB", "CCC"]}), "net")
        graph.load_cohort(
            name="C",
            mutations=calls,
            samples=sheet.assign(kind=["primary"] * 10 + ["metastasis"] * 6),
            copy_number=pd.DataFrame({"gene": ["CCC", "AAA"], **copies}),
            expression=pd.DataFrame({"gene": ["AAA", "BBB", "CCC"], **levels}),
            clinical=pd.DataFrame({"patient": PATIENTS, **clinical}),
        )
        graph.run("C")
        yield graph


def members(graph, **selection):
    graph.create_cohort("S", "C", replace=True, drop_runs=True, **selection)
    return "".join(id[1] for id in graph.table("clinical", "S")["patient"])


def test_subsets_by_conditions_and_lists(graph):
    assert members(graph, where=["Age > 62", "age<=66", "age!=64"]) == "356"
    assert members(graph, where="band=>65", include=["P0", "P1-M", "P2-M", "P4"], exclude=["P4"]) == "02"
    with pytest.raises(InputError, match="needs numbers, and the column band has '>65'"):
        members(graph, where="band>3")
    with pytest.raises(UsageError, match="need the quotes"):
        members(graph, where="age")


def test_a_subset_of_metastases_analyses_them_and_passes_that_on(graph, cli):
    cli("cohort", "create", "M", "--from", "C", "--sample-kind", "metastatic")
    graph.create_cohort("young", "M", where="age<62")
    assert set(graph.table("mutations", "young")["sample"]) == {"P0-M", "P1-M"}
    graph.run("M")
    assert list(graph.drivers("M", patient="P5-M")["gene"]) == ["BBB"]
    with pytest.raises(ConflictError, match="analyses metastatic samples"):
        graph.create_cohort("M", "C", include=PATIENTS[:6])
    with pytest.raises(UsageError, match="--by sample_kind"):
        graph.create_cohort("mixed", ["C", "M"])


def test_metastases_are_paired_with_their_primaries(graph, cli, tmp_path):
    [row] = cli("stats", "compare", "C", "--by", "sample_kind", "--gene", "BBB", "--paired").rows
    assert [row[name] for name in ("group", "pairs", "only_group", "only_versus")] == [
        "metastatic",
        "6",
        "6",
        "0",
    ]
    assert float(row["p_value"]) == pytest.approx(2 / 2**6)
    files = {"plot": tmp_path / "f.svg", "oncoplot": tmp_path / "o.svg"}
    row = graph.compare("C", "sample_kind", gene="BBB", **files).iloc[0]
    assert row["carriers":"versus_patients"].tolist() == [6, 6, 1, 10]
    assert ">1 of 10<" in files["plot"].read_text()
    assert all(text in files["oncoplot"].read_text() for text in (">100%<", ">10%<"))


def test_groups_come_from_a_condition_or_from_chosen_values(graph):
    row = graph.compare("C", "age>62", gene="AAA").iloc[0]
    assert row["group":"versus_patients"].tolist() == ["age>62", "not age>62", 1, 6, 3, 3]
    row = graph.compare("C", "BAND", group=["LOW", ">65"], gene="AAA:G12D").iloc[0]
    assert row["group":"versus_patients"].tolist() == ["low", ">65", 1, 5, 1, 5]
    with pytest.raises(InputError, match="needs two groups"):
        graph.compare("C", "OS", gene="AAA")


def test_a_kind_that_one_group_was_not_assayed_for_is_not_compared(graph):
    table = graph.compare("C", "sample_kind", gene="CCC")
    assert table.loc[0, "carriers":"versus_patients"].tolist() == [0, 6, 1, 10]
    assert "Only mutation is compared" in " ".join(table.attrs["notes"])


@pytest.mark.parametrize(("alteration", "carriers", "assayed"), [(None, 3, 9), ("mutation", 1, 10)])
def test_all_count_the_same_carriers(graph, alteration, carriers, assayed):
    survival = graph.survival("C", gene="CCC", alteration=alteration).iloc[0]
    pair = graph.cooccurrence("C", gene=["CCC", "AAA"], alteration=alteration).iloc[0]
    drawn = graph.plot("oncoplot", "C", gene="CCC", alteration=alteration).data.query("gene == 'CCC'")
    assert survival["carriers"] == pair["with_a"] == drawn["assayed"].sum() == carriers
    assert survival["carriers"] + survival["others"] == pair["patients"] == assayed


def test_genes_gives_the_carriers_and_their_share(graph):
    row = graph.genes("C").set_index("gene").loc["CCC"]
    assert row[["carriers", "assayed", "carrier_share"]].tolist() == [3, 9, pytest.approx(1 / 3)]


def test_a_novel_genes_frequency_counts_deletions_too(graph):
    graph.load_gene_set(["AAA"], "known")
    assert graph.novel("C", "known").set_index("gene")["frequency"]["CCC"] == pytest.approx(1 / 3)
    graph.remove("gene-set", "known")


def test_top_counts_within_a_filter(graph):
    calls = graph.drivers("C")
    second = calls[calls["rank"] == 2].iloc[0]
    found = graph.drivers("C", patient=second["patient"], gene=second["gene"].lower(), top=1)
    assert list(found["rank"]) == [2]
    graph.query(
        "MATCH ()-[x:CANDIDATE_DRIVER_OF {run: 'integrated'}]->() SET x.confident = x.rank = 2", write=True
    )
    assert list(graph.drivers("C", confident=True, top=1)["patient"]) == [second["patient"]]
    assert graph.survival("C", gene=second["gene"], confident=True).loc[0, "carriers"] == 1
    assert graph.drivers("C", alteration="fusion").empty
    assert len(graph.drivers("C", alteration="mutation")) == calls["mutated"].sum()


def test_expression_is_on_the_relationship(graph):
    found = graph.query(
        "MATCH (:Gene {symbol: 'AAA'})-[x:CANDIDATE_DRIVER_OF {run: 'integrated'}]->(p) "
        "WHERE x.mutated AND x.expression_z < -1 RETURN x.expression AS level, x.expression_z AS z ORDER BY level"
    )
    spread = np.std(range(10), ddof=1)
    assert found.to_numpy() == pytest.approx(np.array([[0, -4.5 / spread], [1, -3.5 / spread]]), abs=1e-3)


def test_a_lollipop_shows_domains_and_a_hotspot_that_is_a_range(graph):
    graph.load_hotspots(pd.DataFrame({"gene": "AAA", "residue": ["43-50", "10-14"]}), "hot")
    domains = pd.DataFrame({"gene": "AAA", "name": ["Kinase", "Reversed"], "start": [5, 60], "end": [30, 50]})
    assert len(graph.load_domains(domains, "pfam").set_aside) == 1
    assert "Nothing was changed" in str(graph.load_domains(domains[::-1], "pfam"))
    plot = graph.plot("lollipop", "C", gene="AAA")
    assert plot.data[["residue", "known_hotspot", "domain"]].to_numpy().tolist() == [
        [12, False, "Kinase"],
        [40, True, ""],
    ]
    assert "Kinase" in [text.get_text() for text in plot.figure.axes[0].texts]
    graph.remove("domains", "pfam")
    assert graph.query("MATCH ()-[x]->() WHERE type(x) = 'HAS_DOMAIN' RETURN x").empty


def test_a_lollipop_marks_a_hotspot_that_is_numbered_on_another_transcript(graph):
    calls = {
        "patient": ["a", "b"],
        "gene": "BRAF",
        "protein_change": ["V640E", "P600L"],
        "consequence": "missense",
    }
    graph.load_cohort(name="skin", mutations=pd.DataFrame(calls))
    graph.load_hotspots(pd.DataFrame({"gene": ["BRAF"], "residue": ["V600"]}), "braf")
    sites = graph.plot("lollipop", "skin", gene="BRAF").data
    assert sites[["changes", "known_hotspot"]].to_numpy().tolist() == [["P600L", False], ["V640E", True]]


def test_a_mistyped_property_is_warned_of(graph, cli):
    assert "`symbl` does not exist" in cli("query", "MATCH (g:Gene) RETURN g.symbl").err
    assert cli("query", "MATCH (g:Gene) RETURN g.symbol").err == ""

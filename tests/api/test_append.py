"""Changing what is stored: --append, --replace, and loads side by side."""

import pandas as pd
import pytest
import small_graph
from graphs import emptied, snapshot

from drivergraph import DriverGraph
from drivergraph.cypher.store import catalog
from drivergraph.loaders.reference.networks import read_network
from drivergraph.model.errors import ConflictError
from drivergraph.workflows.core.pull import choose_sources, pull_inputs

CLINICAL = pd.DataFrame({"patient": ["P0", "P1", "P2"], "stage": ["I", "II", None]})


def without_accounts(graph):
    graph.query("MATCH (c:Cohort) REMOVE c.account", write=True)
    return snapshot(graph)


def test_appending_leaves_what_is_stored_alone_and_gives_the_graph_of_one_load(graph, tmp_path):
    (panel := tmp_path / "small.txt").write_text("G0\nG1\n")
    sheet = pd.DataFrame(
        {"sample": ["M0", "T0"], "patient": "P9", "kind": ["metastasis", "primary"], "panel": "small"}
    )
    shared = {"name": "C", "samples": sheet, "panels": panel}
    first, second = small_graph.mutations(patients=["M0", "P1"]), small_graph.mutations(2, ["T0", "P2"])
    levels = small_graph.expression().sort_values("gene")
    copies = pd.DataFrame({"gene": ["G3", "G4"], "P1": [2, -2]})
    graph.load_cohort(
        mutations=pd.concat([first, second]),
        expression=levels[["gene", "P1", "P2"]],
        copy_number=copies,
        clinical=CLINICAL,
        cancer="luad",
        **shared,
    )
    whole = without_accounts(graph)
    emptied(graph)

    graph.load_cohort(mutations=first, expression=levels[["gene", "P1"]], **shared)
    mark = "MATCH ()-[x:HAS_MUTATION|HAS_EXPRESSION]->() "
    graph.query(f"{mark} SET x.mark = true", write=True)
    graph.load_cohort(
        mutations=second,
        expression=levels[["gene", "P2"]],
        copy_number=copies,
        clinical=CLINICAL,
        append=True,
        **shared,
    )
    graph.load_cohort(name="C", cancer=" Luad", append=True)
    assert graph.query(f"{mark} WHERE x.mark REMOVE x.mark RETURN count(*) AS n", write=True)["n"][0] == 3
    assert without_accounts(graph) == whole
    assert graph.db.value("MATCH ()-[m:IN_COHORT {id: 'P9'}]->() RETURN m.sample") == "T0"


def test_a_matrix_can_gain_genes_and_a_pool_has_its_cohorts_cancer_type(graph):
    levels = small_graph.expression()
    graph.load_cohort(name="C", expression=levels[["gene", "P1"]][1:], cancer="luad")
    graph.load_cohort(name="C", expression=levels[["gene", "P2"]], append=True)
    with pytest.raises(ConflictError, match="cancer type LUAD"):
        graph.load_cohort(name="C", cancer="GBM", append=True)
    graph.create_cohort("all", "C")
    profiles = pull_inputs(graph.db, choose_sources(graph.db, "all", ["expression"])).profiles
    expected = levels.set_index("gene")[["P1", "P2"]].astype("float32")
    expected.loc["G0", "P1"] = None
    assert profiles.expression.values.equals(expected)
    assert profiles.cancer == "LUAD"


def test_clinical_data_outdates_only_the_pools_that_it_selects(graph):
    graph.load_network(small_graph.network(), "net")
    small_graph.load_cohort(graph, clinical=CLINICAL)
    small_graph.run(graph)
    graph.create_cohort("early", "C", where={"Stage": "I"})
    graph.load_cohort(name="C", clinical=pd.DataFrame({"patient": ["P0"], "age": [61]}), append=True)
    assert graph.db.value("MATCH (p:Patient {id: 'P0'}) RETURN [p.age, p.stage]") == [61, "I"]
    assert "stored already" in str(small_graph.run(graph))
    assert "stored already" in str(graph.create_cohort("early", "C", where={"stage": "I"}))
    with pytest.raises(ConflictError, match=r"date:\n  cohort 'early'\nNothing"):
        graph.load_cohort(name="C", clinical=CLINICAL.fillna("I"), append=True)
    with pytest.raises(ConflictError, match="run 'lpdriver'"):
        graph.load_cohort(name="C", mutations=small_graph.mutations(patients=["P9"]), append=True)


def test_replace_restores_what_a_query_changed_and_keeps_runs_that_are_not_outdated(graph):
    small_graph.load_inputs(graph)
    loaded, delete = snapshot(graph), "MATCH (:Patient {id: 'P1'})-[m:HAS_MUTATION]->() DELETE m"
    graph.query(delete, write=True)
    small_graph.load_cohort(graph, replace=True)
    assert snapshot(graph) == loaded

    small_graph.run(graph)
    with_run = snapshot(graph)
    graph.query("MATCH ()-[d:CANDIDATE_DRIVER_OF {rank: 1}]->() DELETE d", write=True)
    small_graph.run(graph, replace=True)
    assert snapshot(graph) == with_run

    assert "add --replace" in str(graph.load_network(small_graph.network(), "net", credit="Our lab"))
    graph.load_network(small_graph.network(), "net", credit="Our lab", replace=True)
    small_graph.load_cohort(graph, credit="Our lab", replace=True)
    used = catalog.inputs_of(graph.db, catalog.require(graph.db, "run", "lpdriver"))
    assert [item.properties["credit"] for item in used] == ["Our lab"] * 2

    graph.query(delete, write=True)
    with pytest.raises(ConflictError, match="--drop-runs"):
        small_graph.load_cohort(graph, replace=True)


def test_others_write_while_a_file_is_parsed_and_new_gene_names_still_apply(graph, monkeypatch):
    names = pd.DataFrame({"hgnc_id": ["HGNC:1"], "symbol": "NEW", "prev_symbol": "G0", "alias_symbol": ""})

    def slow_reader(*arguments, **options):
        if not graph.db.has_turn:
            with DriverGraph(graph.home) as other:
                other.load_genes(names)
        return read_network(*arguments, **options)

    monkeypatch.setattr("drivergraph.workflows.loading.load.read_network", slow_reader)
    graph.load_network(small_graph.network(), "net")
    assert graph.db.value("MATCH (:Gene {symbol: 'NEW'})-[e:INTERACTS_WITH]-() RETURN count(e)") == 2


def test_carriers_count_people_also_once_a_second_sample_is_appended(graph):
    calls = pd.DataFrame(
        {
            "Tumor_Sample_Barcode": [f"P{number % 4}" for number in range(80)],
            "Hugo_Symbol": [f"G{number}" for number in range(80)],
            "Variant_Classification": "Missense_Mutation",
            "HGVSp_Short": "p.A10V",
        }
    )

    def counts():
        graph.load_ranking(pd.DataFrame({"gene": ["G0", "G1"], "score": [2, 1]}), "theirs", cohort="C")
        return graph.genes("C", run="theirs")[["gene", "carriers", "assayed"]].to_numpy().tolist()

    graph.load_cohort(name="C", mutations=calls)
    assert counts() == [["G0", 1, 4], ["G1", 1, 4]]
    for newcomer, rows in (("NEW", calls[:1]), ("TWIN", calls[::4])):
        graph.load_cohort(
            name="C", append=True, drop_runs=True, mutations=rows.assign(Tumor_Sample_Barcode=newcomer)
        )
        assert counts() == [["G0", 2, 5], ["G1", 1, 5]]

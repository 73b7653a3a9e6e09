"""evaluate, consensus, sweep and stats on a real graph that holds the demo."""

import pandas as pd
import pytest

import drivergraph
from drivergraph.model.errors import ConflictError

JUDGE = ("demo", "--truth", "demo")
BOTH = ("--run", "integrated", "--run", "trained")
BASELINES = ["random", "degree", "frequency", "frequency x degree", "ceiling"]


@pytest.fixture(scope="module", autouse=True)
def demo(module_workspace):
    with drivergraph.DriverGraph(module_workspace.home) as graph:
        graph.demo(patients=60, genes=600)
        genes = graph.genes("demo", top=30)[["gene"]]
        graph.load_gene_set(genes, "labels")
        graph.run("demo", known="labels", name="trained")
        top = graph.drivers("demo", run="integrated", top=2)[["patient", "rank", "gene"]]
        graph.load_ranking(top.head(40), cohort="demo", name="degree")
        graph.load_ranking(genes.head(10), cohort="demo", name="ten")
        yield graph


def planted(demo):
    return set(
        demo.query("MATCH (g:Gene)-[:MEMBER_OF]->(:GeneSet {name: 'demo'}) RETURN g.symbol AS gene")["gene"]
    )


def test_precision_is_what_the_stored_calls_give(demo, cli):
    done = cli("evaluate", *JUDGE, "--run", "integrated", "--k", 3, "--min-mutated", 1)
    calls = demo.drivers("demo", run="integrated", top=3)
    expected = calls["gene"].isin(planted(demo)).sum() / 3 / calls["patient"].nunique()
    assert [row["run"] for row in done.rows] == ["integrated", *BASELINES]
    assert float(done.rows[0]["precision"]) == pytest.approx(expected, abs=0.003)
    assert f"{done.rows[0]['against']} in P@3." in done.err
    assert "trained on" not in done.err


def test_the_latest_run_is_judged_and_its_labels_are_named(cli):
    done = cli("evaluate", *JUDGE)
    assert done.rows[0]["run"] == "trained"
    assert "trained was trained on labels" in done.err


def test_all_runs_meet_on_the_patients_of_the_shortest(demo):
    table = demo.evaluate("demo", "demo", all_runs=True)
    assert table["run"].unique().tolist() == ["integrated", "trained", "degree (run)", *BASELINES]
    assert table["patients"].eq(20).all()
    assert any("lack the lists" in note and "ten" in note for note in table.attrs["notes"])


@pytest.mark.parametrize("protocol", ["patients", "personadrive", "lists", "genes"])
def test_each_protocol_draws_the_curves_that_it_prints(cli, tmp_path, protocol):
    done = cli("evaluate", *JUDGE, *BOTH, "--protocol", protocol, "--curves", "--plot", tmp_path / "p.svg")
    assert all(f">{name}<" in (tmp_path / "p.svg").read_text() for name in ["trained", *BASELINES])
    assert len(pd.read_csv(tmp_path / "p.svg.tsv", sep="\t")) == len(done.rows)


def test_a_loaded_cohort_list_is_judged_as_a_list(demo, cli):
    assert "--protocol lists" in cli("evaluate", *JUDGE, "--run", "ten", code=1).err
    [row] = cli("evaluate", *JUDGE, "--run", "ten", "--protocol", "lists").rows
    hits = demo.genes("demo", run="ten")["gene"].isin(planted(demo)).sum()
    assert float(row["f"]) == pytest.approx(2 * hits / (10 + len(planted(demo))))


def test_a_consensus_is_a_run_that_depends_on_its_voters(demo, cli):
    cli("consensus", "demo", *BOTH)
    try:
        assert demo.drivers("demo", run="consensus", top=1)["score"].between(1, 2).all()
        assert "consensus was trained on labels" in cli("evaluate", *JUDGE).err
        assert "--replace" in cli("consensus", "demo", *BOTH, "--rule", "condorcet", code=1).err
        with pytest.raises(ConflictError, match="consensus"):
            demo.remove("run", "trained", cohort="demo")
    finally:
        demo.remove("run", "consensus", cohort="demo")


def test_a_sweep_agrees_with_evaluate_and_stores_nothing(demo, cli, tmp_path):
    before = demo.list()
    done = cli("sweep", *JUDGE, "--vary", "method=integrated,propagation", "--plot", tmp_path / "s.svg")
    stored = demo.evaluate("demo", "demo", run="integrated", ks=[3])
    assert [row["method"] for row in done.rows] == ["integrated", "propagation"]
    assert float(done.rows[0]["P@3"]) == pytest.approx(stored.loc[0, "precision"])
    assert ">its best baseline<" in (tmp_path / "s.svg").read_text()
    pd.testing.assert_frame_equal(demo.list(), before)


def test_enrichment_needs_a_background_for_a_loaded_list(demo, cli, tmp_path):
    command = ("stats", "enrichment", "demo", "--top", 10, "--run", "ten")
    assert "--background" in cli(*command, code=2).err
    done = cli(*command, "--run", "trained", "--background", "network", "--plot", tmp_path / "e.svg")
    ten, trained = ([row for row in done.rows if row["run"] == name] for name in ("ten", "trained"))
    linked = demo.query("MATCH (g:Gene)-[:INTERACTS_WITH]-() RETURN count(DISTINCT g)").iloc[0, 0]
    assert f"background of {linked} network genes" in done.err
    assert float(ten[0]["expected"]) == pytest.approx(int(ten[0]["size"]) * 10 / linked)
    assert f">{trained[0]['pathway']}<" in (tmp_path / "e.svg").read_text()


def test_known_and_novel_genes_make_up_a_list(demo, cli, tmp_path):
    overlap = ("stats", "overlap", *JUDGE, *BOTH, "--top", 40, "--plot", tmp_path / "o.svg")
    known, others = (
        {
            gene
            for row in cli(*overlap, *more).rows
            if row["trained"] == "true"
            for gene in row["genes"].split(", ")
        }
        for more in ([], ["--novel"])
    )
    assert known <= planted(demo)
    assert known | others == set(demo.genes("demo", top=40)["gene"])
    assert others == {row["gene"] for row in cli("stats", "novel", *JUDGE, "--top", 40).rows}


def test_rare_drivers_of_one_patient(demo, cli):
    calls = demo.drivers("demo", patient="SIM-P0001", top=100)
    rows = cli("stats", "rare", "demo", "--patient", "SIM-P0001", "--max-frequency", 1).rows
    assert {row["gene"]: int(row["best_rank"]) for row in rows} == dict(calls[["gene", "rank"]].to_numpy())


def test_survival_and_cooccurrence_count_the_same_carriers(cli, tmp_path):
    [pair] = cli("stats", "cooccurrence", "demo", "--top", 2, "--plot", tmp_path / "c.svg").rows
    done = cli("stats", "survival", "demo", "--gene", pair["gene_a"], "--plot", tmp_path / "k.svg")
    assert done.rows[0]["carriers"] == pair["with_a"]
    assert "Unadjusted" in done.err
    assert f">carriers ({pair['with_a']})<" in (tmp_path / "k.svg").read_text()
    assert f">{pair['gene_a']} ({pair['with_a']})<" in (tmp_path / "c.svg").read_text()

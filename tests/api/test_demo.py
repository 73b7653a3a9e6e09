import pytest
import small_graph

from drivergraph.model.errors import ConflictError, UsageError


def test_the_demo_finds_planted_drivers_and_stays_out_of_real_analyses(graph, cli):
    shown = cli("demo", "--patients", "80", "--genes", "500")
    assert "Simulated" in shown.err
    assert shown.rows[0]["patient"] == "SIM-P0001"
    top = graph.demo(patients=80, genes=500)
    assert top.loc[top["rank"] == 1, "planted"].mean() > 0.7
    with pytest.raises(ConflictError, match="--replace"):
        graph.demo(patients=81, genes=500)

    small_graph.load_inputs(graph)
    graph.run("C")
    assert "used: network 'net', cohort 'C'\n" in graph.describe("run", "integrated", cohort="C")
    with pytest.raises(UsageError, match="simulated"):
        graph.run("C", network="demo", name="other")
    with pytest.raises(UsageError, match="simulated"):
        graph.create_cohort("pool", ["C", "demo"])


def test_the_demo_never_overwrites_the_users_data(graph):
    graph.load_network(small_graph.network(), "demo")
    with pytest.raises(ConflictError, match="Your own network 'demo'"):
        graph.demo(replace=True)
    assert list(graph.list()["contents"]) == ["8 genes, 8 edges"]

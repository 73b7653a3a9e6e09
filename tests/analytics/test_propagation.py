import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from drivergraph.analytics.propagation import PROPAGATION, degree_normalised, propagate
from drivergraph.model.errors import InputError, UsageError
from drivergraph.model.inputs import Inputs
from drivergraph.model.mutations import MUTATION_COLUMNS, with_columns
from drivergraph.model.network import Network
from drivergraph.model.profiles import Profiles


def inputs_of(edges, calls):
    mutations = with_columns(
        pd.DataFrame(calls, columns=["patient", "gene", "consequence"]), MUTATION_COLUMNS
    )
    profiles = Profiles(mutations, pd.Index(sorted(set(mutations["patient"]))))
    return Inputs(profiles, Network(pd.DataFrame(edges, columns=["gene_a", "gene_b"])))


@pytest.fixture
def operator():
    graph = nx.gnp_random_graph(60, 0.05, seed=1)
    assert nx.number_of_isolates(graph)
    return degree_normalised(csr_array(nx.to_scipy_sparse_array(graph, dtype=float)))


@pytest.mark.parametrize("alpha", [0.0, 0.5, 0.9, np.linspace(0, 0.9, 60)])
def test_propagation_reaches_the_solution_of_the_linear_system(operator, alpha):
    start = np.random.default_rng(0).random((60, 37))
    kept = np.broadcast_to(alpha, 60)[:, None]
    expected = np.linalg.solve(np.eye(60) - kept * operator.toarray(), (1 - kept) * start)
    assert propagate(operator, start, alpha, tolerance=1e-12) == pytest.approx(expected, abs=1e-10)


def test_a_column_is_the_same_alone_and_among_others(operator):
    start = np.random.default_rng(0).random((60, 37)) * np.logspace(-3, 3, 37)
    together = propagate(operator, start)
    for column in (0, 20, 36):
        assert np.array_equal(propagate(operator, start[:, column]), together[:, column])


def test_rounds_can_be_limited_and_directions_are_kept():
    operator = csr_array([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
    assert propagate(operator, [1, 0, 0], max_rounds=1).tolist() == [0.5, 0.5, 0.0]


def test_a_start_of_the_wrong_size_is_refused(operator):
    with pytest.raises(ValueError, match="one row per row"):
        propagate(operator, np.ones(59))


def test_ranking_worked_by_hand():
    calls = [("P1", "A", "missense"), ("P1", "A", "nonsense"), ("P1", "C", "silent"), ("P2", "D", "splice")]
    ranking = PROPAGATION.run(inputs_of([("A", "B"), ("C", "D")], [*calls, ("P3", "Z", "missense")]))
    assert ranking.calls[["patient", "gene", "rank", "mutated"]].to_numpy().tolist() == [
        ["P1", "A", 1, True],
        ["P1", "B", 2, False],
        ["P2", "D", 1, True],
        ["P2", "C", 2, False],
    ]
    assert ranking.calls["score"].tolist() == pytest.approx([2 / 3, 1 / 3] * 2, abs=1e-6)
    assert ranking.genes["gene"].tolist() == ["A", "D", "B", "C"]
    assert ranking.genes["score"].tolist() == pytest.approx([1 / 3, 1 / 3, 1 / 6, 1 / 6], abs=1e-6)


def test_mutations_that_miss_the_network_show_both_kinds_of_name():
    with pytest.raises(InputError, match=r"(?s)mutated genes: 7157.*network genes: A, B"):
        PROPAGATION.run(inputs_of([("A", "B")], [("P1", "7157", "missense")]))


def test_an_alpha_that_never_settles_is_refused():
    with pytest.raises(UsageError, match="alpha=1"):
        PROPAGATION.settings({"alpha": "1"})


def test_single_precision_settles_however_large_the_start(operator):
    start = np.random.default_rng(0).random((60, 3), dtype=np.float32) * 1e6
    found = propagate(operator, start)
    assert found.dtype == np.float32
    assert found == pytest.approx(propagate(operator, start.astype(float)), rel=1e-5)

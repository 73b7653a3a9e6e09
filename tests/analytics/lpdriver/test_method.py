from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from toy_inputs import assert_repeatable, edges_of, expression_of, network_of, profiles_of, random_expression

from drivergraph.analytics.lpdriver import pipeline, ranking
from drivergraph.analytics.lpdriver.method import LPDRIVER
from drivergraph.analytics.simulator import simulate
from drivergraph.model.errors import InputError, UsageError
from drivergraph.model.inputs import Inputs
from drivergraph.model.profiles import Expression, Profiles


@pytest.fixture(scope="module")
def simulated():
    return simulate(patients=70, genes=400).inputs()


def test_a_case_worked_by_hand():
    # P0's triangle is matched whole, and P1's one edge matches A. So A = (1, 1), B = C = (1, 0), D = (0, 0),
    # and the nearest genes are A -> B, B -> C, C -> B and D -> B.
    inputs = Inputs(profiles_of({"P1": "D"}), personal_edges=edges_of(P0="AB BC AC", P1="AD"))
    result = LPDRIVER.run(inputs, neighbours=1, top_k=2, cohort_share=0.5)
    assert "".join(result.calls["gene"]) == "ABCD" * 2
    assert result.calls["score"].tolist() == [1, 1, 1, 0.5, 0.5, 0, 0, 0]
    assert result.calls["mutated"].tolist() == [pd.NA] * 4 + [False, False, False, True]
    assert result.genes.to_dict("list") == {
        "gene": list("ABCD"),
        "score": [0.75, 0.5, 0.5, 0.25],
        "share": [1, 0.5, 0, 0],
        "listed": [True, False, False, False],
        "rank": [1, 2, 3, 4],
    }
    assert result.rewired is None


def test_without_propagation_matched_genes_are_ranked_by_personal_degree():
    inputs = Inputs(Profiles(), personal_edges=edges_of(P0="AB BC BD", P1="AB"))
    result = LPDRIVER.run(inputs, propagate=False)
    assert result.calls[["patient", "gene", "score"]].to_numpy().tolist() == [
        ["P0", "B", 3],
        ["P0", "A", 1],
        ["P0", "C", 1],
        ["P1", "A", 1],
    ]
    assert result.genes.query("listed")["gene"].tolist() == ["A"]


def test_the_patient_who_makes_a_correlation_gains_the_edge_and_the_rest_get_no_list():
    expression = expression_of({"A": [1, 2, 1, 2, 30], "B": [1, 1, 2, 2, 30]})
    result = LPDRIVER.run(Inputs(Profiles(expression=expression), network_of("AB")))
    assert result.rewired.edges.to_numpy().tolist() == [["P4", "A", "B", "gained"]]
    assert set(result.calls["patient"]) == {"P4"}
    assert "4 patients have no personal edge" in result.notes[-1]


@pytest.mark.parametrize("settings", [{}, {"smoothing": True}, {"reference_fraction": 0.5}])
def test_row_order_and_threads_change_nothing(simulated, settings):
    assert_repeatable(LPDRIVER, simulated, **settings)


def test_blocks_of_patients_change_nothing(simulated, monkeypatch):
    whole = LPDRIVER.run(simulated, top_k=50)
    monkeypatch.setattr(ranking, "_PATIENTS_PER_BLOCK", 64)
    blocks = LPDRIVER.run(simulated, top_k=50)
    pd.testing.assert_frame_equal(blocks.calls, whole.calls)
    pd.testing.assert_frame_equal(blocks.genes, whole.genes)


def test_its_own_edges_given_back_give_the_same_calls(simulated):
    first = LPDRIVER.run(simulated)
    again = LPDRIVER.run(replace(simulated, personal_edges=first.rewired))
    pd.testing.assert_frame_equal(again.calls, first.calls)


def test_reused_stages_equal_fresh_ones(simulated):
    inputs = replace(simulated)
    settings = {}
    for change in [
        {},
        {"alpha": 0.3},
        {"neighbours": 5},
        {"smoothing": True},
        {"p_value": 0.01},
        {"transform": "none"},
        {"reference_fraction": 0.5},
        {"seed": 1},
    ]:
        settings |= change
        reused, fresh = LPDRIVER.run(inputs, **settings), LPDRIVER.run(replace(inputs), **settings)
        pd.testing.assert_frame_equal(reused.genes, fresh.genes)


def test_another_alpha_repeats_no_earlier_stage(simulated, monkeypatch):
    first = LPDRIVER.run(simulated)
    monkeypatch.setattr(pipeline, "leave_one_out_networks", None)
    monkeypatch.setattr(pipeline, "neighbourhood_similarity", None)
    assert not LPDRIVER.run(simulated, alpha=0.9).genes.equals(first.genes)


def test_a_gene_with_missing_values_is_left_out_and_named(simulated):
    values, gene = simulated.profiles.expression.values.copy(), simulated.network.degree.idxmax()
    values.loc[gene, values.columns[3]] = np.nan
    expression = Expression(values, simulated.profiles.expression.scale)
    result = LPDRIVER.run(replace(simulated, profiles=Profiles(expression=expression)))
    assert gene not in set(result.genes["gene"])
    assert gene in result.notes[0]


@pytest.mark.parametrize(
    ("expression", "network", "message"),
    [
        (None, network_of("AB"), "needs tumour expression"),
        (random_expression(9), None, "needs a network"),
        (random_expression(3), network_of("AB"), "at least 4 tumours, and there are 3"),
        (random_expression(9), network_of("AX XY"), "No edge of the network joins"),
        (expression_of({"A": range(9), "B": range(9)}), network_of("AB"), "No patient has a personal edge"),
    ],
)
def test_it_says_what_is_lacking(expression, network, message):
    with pytest.raises(InputError, match=message):
        LPDRIVER.run(Inputs(Profiles(expression=expression), network))


def test_smoothing_without_propagation_is_refused():
    with pytest.raises(UsageError, match="smoothing needs propagate"):
        LPDRIVER.settings({"smoothing": "true", "propagate": "false"})

from dataclasses import replace
from itertools import combinations, product

import pandas as pd
import pytest
from toy_inputs import assert_repeatable, edges_of, network_of, random_expression

from drivergraph.analytics.control.method import CONTROL, PNC, WMDS
from drivergraph.analytics.lpdriver.method import LPDRIVER
from drivergraph.analytics.simulator import simulate
from drivergraph.model.errors import InputError
from drivergraph.model.inputs import Inputs
from drivergraph.model.profiles import Expression, Profiles

BUILDERS = ["leave-one-out", "ssn", "paired-ssn", "lioness"]
SELECTORS = ["matching", "ncua", "mds", "mms", "wmds"]


@pytest.fixture(scope="module")
def simulated():
    return simulate(patients=16, genes=150, normals=10).inputs()


@pytest.mark.parametrize(("builder", "selector"), list(product(BUILDERS, SELECTORS)))
def test_every_pair_ignores_row_order_and_threads(simulated, builder, selector):
    assert_repeatable(CONTROL, simulated, builder=builder, selector=selector, neighbours=5)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        (LPDRIVER, {}),
        (PNC, {"builder": "paired-ssn", "selector": "ncua", "propagate": False}),
        (WMDS, {"builder": "ssn", "selector": "wmds", "normals": 40, "propagate": False}),
    ],
)
def test_published_methods_are_settings_of_control(simulated, method, settings):
    pd.testing.assert_frame_equal(
        method.run(replace(simulated)).calls, CONTROL.run(simulated, **settings).calls
    )


def test_reused_stages_equal_fresh_ones(simulated):
    settings = {"builder": "ssn"}
    for change in [
        {},
        {"selector": "wmds"},
        {"gamma": 2},
        {"normals": 5},
        {"seed": 1},
        {"builder": "lioness"},
    ]:
        settings |= change
        reused, fresh = CONTROL.run(simulated, **settings), CONTROL.run(replace(simulated), **settings)
        pd.testing.assert_frame_equal(reused.genes, fresh.genes)


def test_gaps_are_reported_for_each_patient():
    # Covering a clique of four takes three genes, but the bound from two disjoint edges is 2.
    inputs = Inputs(Profiles(), personal_edges=edges_of(P0="AB BC", P1=list(combinations("ABCD", 2))))
    greedy = CONTROL.run(inputs, selector="ncua", propagate=False, exact_genes=0)
    assert greedy.calls["gap"].tolist() == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])
    assert "proven optimal for 1 of 2 patients" in greedy.notes[1]
    exact = CONTROL.run(inputs, selector="ncua", propagate=False)
    assert (exact.summary["optimal_patients"], exact.summary["timed_out_patients"]) == (2, 0)


@pytest.mark.parametrize(
    ("normal", "message"),
    [
        (None, "builder=paired-ssn needs expression of normal samples"),
        (random_expression(3), "at least 4 normal samples, and there are 3"),
        (random_expression(5, prefix="N"), "both a tumour and a normal sample"),
        (Expression(random_expression(5).values, "counts"), "cannot be compared"),
    ],
)
def test_it_says_what_is_lacking(normal, message):
    inputs = Inputs(Profiles(expression=random_expression(6), normal=normal), network_of("AB"))
    with pytest.raises(InputError, match=message):
        CONTROL.run(inputs, builder="paired-ssn")

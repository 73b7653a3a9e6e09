from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from toy_inputs import edges_of, network_of

from drivergraph.analytics.control import selectors
from drivergraph.analytics.control.cover import Effort, cheapest_cover
from drivergraph.analytics.lpdriver.personal import given_networks

EXACT, GREEDY = Effort(1000, 60.0), Effort(0, 60.0)


def chosen(select, pairs, *arguments):
    networks = given_networks(edges_of(P=pairs), pd.Index(["isolated"]))
    return "".join(networks.genes[select(networks, *arguments).selected[0]])


def test_selectors_worked_by_hand():
    assert chosen(selectors.vertex_covers, "AB BC CD DE", EXACT) == "BD"
    assert chosen(selectors.dominating_sets, "AB BC CD DE EF", EXACT) == "BE"
    assert len(chosen(selectors.vertex_covers, "AB BC AC", EXACT)) == 2
    assert len(chosen(selectors.dominating_sets, "AB BC AC", EXACT)) == 1


def test_weights_decide_between_a_hub_and_its_leaves():
    evidence = np.array([[4.0, 1.0, 4.0, 0.0]])  # with gamma 1 the leaves cost 0.25 each, and the hub 1
    assert chosen(selectors.weighted_dominating_sets, "AB BC", evidence, 1.0, EXACT) == "AC"
    assert chosen(selectors.weighted_dominating_sets, "AB BC", evidence, 0.01, EXACT) == "B"


def test_weighted_sets_drop_what_lies_far_from_the_hubs():
    clique = list(combinations([f"H{number:02}" for number in range(21)], 2))
    tail = list(pairwise(["H00", *"abcdefghijklmnop"]))  # "k" is 11 hops away
    assert chosen(selectors.weighted_dominating_sets, [*clique, *tail, "XY"], None, 0.01, EXACT) == "H00cfi"


def test_mms_follows_the_direction_of_the_reference():
    assert chosen(selectors.unmatched_targets, "AB BC", network_of("AB BC", directed=True)) == "A"
    assert chosen(selectors.unmatched_targets, "AB BC", network_of("BA CB", directed=True)) == "C"
    assert chosen(selectors.unmatched_targets, "AB BC", network_of("AB CB", directed=True)) == "AC"
    assert chosen(selectors.unmatched_targets, "AB BC", network_of("AB BC")) in ("A", "C")
    assert chosen(selectors.unmatched_targets, "AB BC AC", None) == ""


@settings(max_examples=150)
@given(st.integers(0, 10_000), st.integers(1, 25), st.integers(1, 4), st.booleans())
def test_covers_match_trying_every_set(seed, needs, genes_per_need, weighted):
    random = np.random.default_rng(seed)
    meets = np.array([random.permutation(10) < genes_per_need + random.integers(2) for _ in range(needs)])
    cost = random.uniform(0.5, 1.5, 10) if weighted else np.ones(10)
    sets = np.array(list(product([0, 1], repeat=10)))
    optimum = (sets[(sets @ meets.T).all(axis=1)] @ cost).min()

    exact, greedy = (cheapest_cover(csr_array(meets * 1.0), cost, effort) for effort in (EXACT, GREEDY))
    assert (meets @ exact.chosen).all() and (meets @ greedy.chosen).all()
    assert cost[exact.chosen].sum() == pytest.approx(optimum)
    assert exact.gap == 0
    assert cost[greedy.chosen].sum() * (1 - greedy.gap) <= optimum + 1e-6


def test_a_solve_that_runs_out_of_time_says_so_and_still_covers():
    meets = csr_array(nx.incidence_matrix(nx.gnm_random_graph(400, 4000, seed=0)).T)
    cover = cheapest_cover(meets, np.ones(400), Effort(1000, 1e-4))
    assert cover.timed_out
    assert 0 < cover.gap < 0.5
    assert (meets @ cover.chosen).all()

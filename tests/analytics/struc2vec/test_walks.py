import networkx as nx
import numpy as np
import pytest
from scipy.stats import chi2

from drivergraph.analytics.struc2vec.distances import Distances, structural_distances
from drivergraph.analytics.struc2vec.walks import build_layers, random_walks


def exact_step(distances, size, stay):
    """The chance of each (layer, node) after one recorded step from each, by solving the Markov chain."""
    states = len(distances) * size
    within, across = np.zeros((states, states)), np.zeros((states, states))
    for number, layer in enumerate(distances):
        weights = np.zeros((size, size))
        weights[layer.first, layer.second] = weights[layer.second, layer.first] = np.exp(-layer.distance)
        chances = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
        block = slice(number * size, (number + 1) * size)
        within[block, block] = chances
    for state in np.flatnonzero(within.any(axis=1)):
        layer = within[state // size * size :][:size]
        pull = np.log((within[state] > layer[layer > 0].mean()).sum() + np.e)
        can_rise = state + size < states and within[state + size].any()
        across[state, state + size if can_rise else state] += pull / (pull + 1)
        across[state, state - size if state >= size else state] += 1 / (pull + 1)
    return np.linalg.solve(np.eye(states) - (1 - stay) * across, stay * within)


@pytest.mark.parametrize("stay", [0.3, 1.0])
def test_transition_frequencies_match_the_markov_chain(stay):
    graph = nx.lollipop_graph(4, 4)
    pairs = np.stack(np.triu_indices(8, 1))
    distances = list(structural_distances(nx.to_scipy_sparse_array(graph), pairs, max_layer=9, compress=True))
    rng = np.random.default_rng(0)
    walks = random_walks(build_layers(distances, 8), per_node=20_000, length=6, stay=stay, rng=rng)
    step = exact_step(distances, 8, stay)
    for steps in (1, 2, 5):
        expected = 20_000 * np.linalg.matrix_power(step, steps)[:8].reshape(8, -1, 8).sum(axis=1)
        seen = np.bincount(walks[:, 0] * 8 + walks[:, steps], minlength=64).reshape(8, 8)
        possible = expected > 0
        assert not seen[~possible].any()
        misfit = ((seen - expected)[possible] ** 2 / expected[possible]).sum()
        assert chi2.sf(misfit, possible.sum() - 8) > 1e-3


def test_distances_whose_weights_would_all_be_zero_still_give_the_right_odds():
    layer = Distances(np.array([0, 0]), np.array([1, 2]), np.array([5000, 5000 + np.log(3)]))
    rng = np.random.default_rng(0)
    walks = random_walks(build_layers([layer], 3), per_node=10_000, length=2, stay=0.3, rng=rng)
    assert np.bincount(walks[walks[:, 0] == 0, 1]) / 10_000 == pytest.approx([0, 0.75, 0.25], abs=0.02)

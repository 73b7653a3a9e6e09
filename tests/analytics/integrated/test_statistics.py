"""The numerical pieces, against slow or library versions."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csr_array

from drivergraph.analytics.integrated import background, recurrence, selection, topology


def test_effective_size_is_burts():
    graph = nx.powerlaw_cluster_graph(90, 3, 0.6, seed=1)
    found = topology.effective_size(csr_array(nx.to_scipy_sparse_array(graph)))
    assert found == pytest.approx([nx.effective_size(graph, [node])[node] for node in graph])


def test_the_negative_binomial_is_scipys():
    counts = np.arange(30.0)
    expected = stats.nbinom.logpmf(counts, 1 / 0.4, 1 / (1 + 0.4 * 3.5))
    assert background.log_negative_binomial(counts, np.full(30, 3.5), 0.4) == pytest.approx(expected)


def test_a_sites_factor_is_a_ratio_of_beta_binomials():
    here, shape = np.arange(13.0), recurrence.SITE_SHAPE
    expected = stats.betabinom.logpmf(here, 12, 1, 2) - stats.betabinom.logpmf(here, 12, shape, shape * 299)
    assert recurrence.site_log_factor(here, np.full(13, 12.0), np.full(13, 300.0), shape) == pytest.approx(
        expected
    )


def test_one_mutation_says_nothing_of_hotspots_and_a_pile_says_much():
    sites = pd.DataFrame({"row": [0, 1, *[2] * 8], "weight": [1.0, 8.0, *[1.0] * 8]})
    lone, piled, scattered, unmutated = recurrence.gene_log_factor(sites, np.full(4, 400.0), 0.2)
    assert (lone, unmutated) == pytest.approx((0, 0), abs=1e-9)
    assert scattered < 0 < 15 < piled


@pytest.mark.parametrize(("true", "fitted"), [(5, recurrence.SITE_SHAPE), (0.05, 0.05)])
def test_the_site_shape_is_lowered_only_for_very_uneven_sites(true, fitted):
    random = np.random.default_rng(0)
    carriers = random.poisson(0.02 * random.gamma(true, 1 / true, (5000, 500)))
    sites = pd.DataFrame({"row": carriers.nonzero()[0], "carriers": carriers[carriers > 0]})
    assert recurrence.site_shape(sites, np.full(5000, 500.0), np.ones(5000)) == pytest.approx(
        fitted, rel=0.25
    )


def test_a_bayes_factor_averages_one_under_the_background():
    counts = np.arange(3000.0)
    ones = np.ones(len(counts))
    excess = selection.weigh_excess(
        counts, 4 * ones, 0.3 * ones, 100 * ones, selection.DEFAULT_PRIOR.missense
    )
    assert (np.exp(excess.without).sum(), np.exp(excess.given).sum()) == pytest.approx((1, 1))
    assert excess.size[44] == pytest.approx(0.4, rel=0.1)


def test_q_values_by_hand():
    chance = np.array([0.9, 1.0, 0.0, 0.9, *[1.0] * 6])
    assert selection.q_values(chance)[:4] == pytest.approx([0.2 / 9, 0, 0.2, 0.2 / 9])


def test_the_background_recovers_a_covariate_and_the_hidden_spread():
    random = np.random.default_rng(0)
    length, late = random.lognormal(7, 0.6, 4000), random.normal(size=4000)
    rate = length / length.mean() * np.exp(0.5 * late) * 0.02
    exposure = np.full((4000, 4), 300.0)
    counts = random.poisson(exposure * (rate * random.gamma(1 / 0.3, 0.3, 4000))[:, None]).astype(float)
    fitted = background.fit_background(counts, exposure, length, late[:, None], np.ones(4000))
    assert fitted.rate[:, 1] == pytest.approx(rate, rel=0.15)
    assert fitted.shared == pytest.approx(0.3, rel=0.2)
    assert fitted.own[1] < 0.06


def test_genes_whose_chances_differ_by_rounding_share_a_q_value():
    chance = np.array([0.99, *(0.001 * (1 + 1e-12 * np.arange(50)))])
    assert selection.q_values(chance)[1:] == pytest.approx(np.full(50, 1 - chance.mean()))

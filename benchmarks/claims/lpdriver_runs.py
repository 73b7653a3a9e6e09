"""The measurements for the LPDriver paper's claims, on untransformed expression as in that paper."""

import pandas as pd
from real_data import kept

from drivergraph.analytics.evaluation.case import Case
from drivergraph.analytics.evaluation.headline import headline
from drivergraph.analytics.evaluation.lists import evaluate_lists
from drivergraph.analytics.methods import get_method
from drivergraph.analytics.sweep import grid, sweep
from drivergraph.model.inputs import Inputs
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import Ranking

AS_PUBLISHED = {"transform": "none"}
TRUTH = ("CGC v84", "NCG 6")
EQUAL_SIZE = 500
ALPHAS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
FRACTIONS = [0.1, 0.25, 0.5, 1.0]
SELECTORS = ["matching", "ncua", "mms", "mds"]


def inputs_of(data, cohort, network="CPDB"):
    return Inputs(data.profiles(cohort), data.network(network))


@kept
def lpdriver_ranking(data, cohort):
    ranking = get_method("lpdriver").run(inputs_of(data, cohort), **AS_PUBLISHED)
    return Ranking(ranking.calls, ranking.genes)


def judged_lists(data, cohort, runs):
    case = Case(runs, Profiles(), data.network("CPDB"), data.truth(*TRUTH))
    return evaluate_lists(case).table.assign(cohort=cohort)


def _swept(data, cohort, vary):
    datasets = {(cohort, "CPDB"): inputs_of(data, cohort)}
    return sweep(datasets, grid("lpdriver", vary, AS_PUBLISHED, 0), data.truth(*TRUTH))


@kept
def by_alpha(data, cohort):
    return _swept(data, cohort, {"alpha": ALPHAS})


@kept
def by_reference_size(data, cohort):
    return _swept(data, cohort, {"reference_fraction": FRACTIONS})


def _at_both_sizes(data, inputs, method, **settings):
    runs = {method: get_method(method).run(inputs, **AS_PUBLISHED, **settings)}
    own, equal = (
        headline(Case(runs, inputs.profiles, inputs.network, data.truth(*TRUTH), top=top))
        for top in (None, EQUAL_SIZE)
    )
    return {**own, "equal_f": equal["f"], "equal_baseline": equal["f_baseline"], **settings}


@kept
def on_network(data, cohort, network, method):
    row = _at_both_sizes(data, inputs_of(data, cohort, network), method)
    return {"cohort": cohort, "network": network, "method": method, **row}


@kept
def ablation(data, cohort):
    inputs = inputs_of(data, cohort)
    return pd.DataFrame(
        _at_both_sizes(data, inputs, "control", selector=selector, propagate=propagate)
        for selector in SELECTORS
        for propagate in (False, True)
    )

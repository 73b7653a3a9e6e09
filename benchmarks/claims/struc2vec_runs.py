"""The measurements for the struc2vec paper's claims: vectors alone, judged within balanced samples."""

from real_data import kept

from drivergraph.analytics.methods import get_method
from drivergraph.analytics.struc2vec.graph import integrate
from drivergraph.model.inputs import Inputs
from drivergraph.model.ranking import Ranking

POOL = "pooled"
# Its calls are skewed toward cancer genes, which would flatter any measure of accuracy.
SKEWED = "COAD"
CLASSIFIERS = ["xgboost", "random_forest", "svm", "logistic", "neighbours"]
THRESHOLDS = [0.1, 0.2, 0.3, 0.4, 0.5]
DIMENSIONS = [32, 64, 128]
# At the published threshold too few known drivers keep an edge to train on, so the lowest one tried is used.
FAITHFUL = {"profile": "paper", "threshold": 0.1, "draws": 3, "repeats": 1}
SKIP_GRAM = {**FAITHFUL, "epochs": 1, "hierarchical": False}
QUICK = {**FAITHFUL, "trainer": "svd", "draws": 1}


def inputs_of(data, cohort, network="HINT+HI2012"):
    pool = [name for name in data.cohorts() if name != SKEWED]
    profiles = data.pooled(pool) if cohort == POOL else data.profiles(cohort)
    return Inputs(profiles, data.network(network), known=data.gene_set("CGC"))


def _run(inputs, **settings):
    ranking = get_method("struc2vec").run(inputs, **settings)
    return Ranking(ranking.calls[:0], ranking.genes, summary=ranking.summary)


@kept
def by_classifier(data, cohort):
    inputs, settings = inputs_of(data, cohort), SKIP_GRAM if cohort == POOL else QUICK
    return {name: _run(inputs, **settings, classifier=name) for name in CLASSIFIERS}


@kept
def by_graph(data, network):
    inputs = inputs_of(data, POOL, network)
    return {graph: _run(inputs, **QUICK, graph=graph).summary for graph in ("similarity", "network", "union")}


@kept
def by_dimensions(data):
    inputs = inputs_of(data, POOL)
    return {size: _run(inputs, **QUICK | {"draws": 3}, dimensions=size).summary for size in DIMENSIONS}


@kept
def by_threshold(data):
    inputs, rows = inputs_of(data, POOL), []
    for threshold in THRESHOLDS:
        settings = get_method("struc2vec").settings({**FAITHFUL, "threshold": threshold})
        graph = integrate(inputs, inputs.network, settings).graph
        known = graph.genes.isin(inputs.known.genes).sum()
        rows.append(
            {"threshold": threshold, "edges": len(graph.edges), "genes": len(graph.genes), "known": known}
        )
    return rows

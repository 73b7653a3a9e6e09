"""All label-free evidence that a cohort holds about its genes, in one table."""

from dataclasses import dataclass, replace

import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.integrated import background, context, events, topology
from drivergraph.analytics.integrated.cohort_model import Fit, fit_cohort, screened
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.threads import meanwhile
from drivergraph.model.design import Design
from drivergraph.model.errors import InputError
from drivergraph.model.inputs import Inputs
from drivergraph.model.network import Network

# The log Bayes factor at which a gene lends half of its full support to its neighbours.
SUPPORT_MIDPOINT = 5
FEATURES = (
    "log_factor",
    "missense_log_factor",
    "truncating_log_factor",
    "hotspot_log_factor",
    "effective_size",
    "neighbour_support",
    "constraint",
    "expression_level",
    "codons",
)


@dataclass(frozen=True, eq=False)
class Evidence:
    """`adjacency`, `coverage` and `predictors` follow the rows of `model.genes`, which has the context columns too.

    `fit` is to the design's people. `testable` says that something is known of how mutable each gene is.
    """

    model: CohortModel
    fit: Fit
    design: Design
    coverage: events.Coverage
    predictors: Floats
    adjacency: csr_array
    testable: bool


def calls_of_people(inputs: Inputs) -> pd.DataFrame:
    """The coding calls that count as evidence."""
    return inputs.stage("coding calls", (), lambda: events.coding_calls(inputs.design.people.mutations))


def gather(inputs: Inputs) -> Evidence:
    return inputs.stage("integrated evidence", (), lambda: _gather(inputs))


def _gather(inputs: Inputs) -> Evidence:
    if inputs.profiles.nonsilent.empty:
        raise InputError("The cohort has no non-silent mutation, so integrated has no gene to rank.")
    covariates = pd.DataFrame() if inputs.covariates is None else inputs.covariates.table
    given = pd.Series(dtype="float64") if inputs.covariates is None else inputs.covariates.length.dropna()
    mutations = inputs.profiles.mutations
    called = mutations["gene"][mutations["consequence"].isin(events.CHANNEL_OF)]
    genes = with_network_genes(inputs.network, called, given.index.to_series())
    network = meanwhile(lambda: topology.placed(inputs.network, genes.copy()))
    design, given = inputs.design, given.reindex(genes)
    calls, coverage = events.located(calls_of_people(inputs), design.people, genes)
    level = context.expression_level(design.people).reindex(genes)
    bases = background.coding_lengths(calls, given)
    predictors = background.rate_predictors(covariates.reindex(genes), bases, level)
    fit = fit_cohort(screened(calls, coverage, bases), coverage, pd.Series(bases, genes), predictors)

    support = expit(fit.model.genes["log_factor"].to_numpy() - SUPPORT_MIDPOINT)
    adjacency, place = network.result()
    table = fit.model.genes.assign(
        support=support,
        **place,
        **topology.among_neighbours(adjacency, support),
        constraint=context.constraint(covariates).reindex(genes),
        expression_level=level,
    )
    measured = given.notna().to_numpy()[calls["row"]] | calls["residue"].notna()
    testable = measured.mean() > 0.5 or (calls["channel"] == events.SILENT).mean() > 0.1
    if not testable:
        # Any gene may be a long one, so allowing for mutable genes would leave nothing to rank by.
        table["log_factor"] = table["missense_log_factor"]
    return Evidence(
        replace(fit.model, genes=table), fit, design, coverage, predictors, adjacency, bool(testable)
    )


def with_network_genes(network: Network | None, *named: pd.Series) -> pd.Index:
    """Every gene that is named or in the network, sorted."""
    everywhere = [*named, *([network.genes.to_series()] if network else [])]
    return pd.Index(
        pd.concat([each.astype("str") for each in everywhere]).unique(), name="gene"
    ).sort_values()


def gene_features(inputs: Inputs) -> pd.DataFrame:
    """Label-free evidence for a classifier, by gene, mutated or not. More of any column favours a driver."""
    return gather(inputs).model.genes[list(FEATURES)].dropna(axis="columns", how="all")

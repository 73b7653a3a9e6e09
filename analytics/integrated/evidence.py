"""All label-free evidence about the genes of a cohort, in one table."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from drivergraph.analytics.integrated import background, context, events, topology
from drivergraph.analytics.integrated.cohort_model import fit_cohort
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.method import required
from drivergraph.model.errors import InputError
from drivergraph.model.inputs import Inputs

# The log Bayes factor at which a gene lends half of its full support to its neighbours.
SUPPORT_MIDPOINT = 5
# Calls that reach under this share of the genes that they should are taken to come from a panel.
TARGETED_SHARE = 0.4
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
    """`adjacency` follows the rows of `model.genes`, which has the context columns too.

    `calls` are the coding calls with their burdens. `targeted` says that they look like an undeclared
    panel, and `testable` that something is known of how mutable each gene is.
    """

    model: CohortModel
    calls: pd.DataFrame
    adjacency: csr_array
    targeted: bool
    testable: bool


def gather(inputs: Inputs) -> Evidence:
    return inputs.stage("integrated evidence", (), lambda: _gather(inputs))


def _gather(inputs: Inputs) -> Evidence:
    network, profiles = required(inputs.network, "integrated", "network"), inputs.profiles
    if profiles.nonsilent.empty:
        raise InputError("The cohort has no non-silent mutation, so integrated has no gene to rank.")
    calls = events.coding_calls(profiles.mutations)
    covariates = pd.DataFrame() if inputs.covariates is None else inputs.covariates.table
    given = pd.Series(dtype="float64") if inputs.covariates is None else inputs.covariates.length.dropna()
    called = pd.Index(calls["gene"].unique())
    genes = network.genes.union(called).union(given.index.astype("str")).rename("gene")
    level = context.expression_level(profiles).reindex(genes)
    length = pd.Series(background.coding_lengths(calls, given.reindex(genes)), index=genes)

    targeted = not profiles.panel_of and _looks_targeted(calls, length)
    if targeted:
        panel_of = dict.fromkeys(profiles.sequenced, "called")
        profiles = replace(profiles, panel_of=panel_of, panels={"called": frozenset(called)})
    aligned = covariates.reindex(genes)
    model, calls = fit_cohort(
        calls, profiles, length, background.rate_predictors(aligned, length.to_numpy(), level)
    )

    adjacency = network.adjacency(genes)
    support = expit(model.genes["log_factor"].to_numpy() - SUPPORT_MIDPOINT)
    around, by_chance = topology.among_neighbours(adjacency, support)
    table = model.genes.assign(
        support=support,
        degree=np.diff(adjacency.indptr),
        effective_size=topology.effective_size(adjacency),
        neighbour_support=around,
        expected_support=by_chance,
        constraint=context.constraint(covariates).reindex(genes),
        expression_level=level,
    )
    measured = calls["gene"].isin(given.index) | calls["residue"].notna()
    testable = measured.mean() > 0.5 or (calls["channel"] == events.SILENT).mean() > 0.1
    return Evidence(replace(model, genes=table), calls, adjacency, targeted, bool(testable))


def _looks_targeted(calls: pd.DataFrame, length: pd.Series) -> bool:
    hits = len(calls.drop_duplicates(["patient", "gene"]))
    should_reach = -np.expm1(-hits * length / length.sum()).sum()
    return bool(calls["gene"].nunique() < TARGETED_SHARE * should_reach)


def gene_features(inputs: Inputs) -> pd.DataFrame:
    """Label-free evidence for a classifier, by gene, mutated or not. More of any column favours a driver."""
    return gather(inputs).model.genes[list(FEATURES)].dropna(axis="columns", how="all")

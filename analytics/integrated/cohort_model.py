"""The mutation evidence of a cohort, gene by gene. No label and no network enters here."""

import numpy as np
import pandas as pd

from drivergraph.analytics.integrated import artefacts, events, recurrence
from drivergraph.analytics.integrated.background import fit_background
from drivergraph.analytics.integrated.events import MISSENSE, NONSENSE, Floats
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.selection import DEFAULT_PRIOR
from drivergraph.analytics.integrated.verdict import Counts, Verdict
from drivergraph.model.profiles import Profiles

# Drivers inflate burdens and rates, most of all on a panel. A later round leaves out those already found.
ROUNDS, ROUNDS_ON_PANELS = 2, 5


def fit_cohort(
    calls: pd.DataFrame, profiles: Profiles, length: pd.Series, predictors: Floats
) -> tuple[CohortModel, pd.DataFrame]:
    """Fit over the genes of `length`'s index. Also returns the calls with their burdens and weights."""
    bases, codons = length.to_numpy(), length.to_numpy() / 3
    calls, coverage = events.located(calls, profiles, length.index)
    calls = _with_artefacts(calls, coverage, bases)
    voting = ~calls.duplicated(["tumour", "row", "channel"])
    placed = (calls["channel"] == MISSENSE) & calls["site"].notna()
    placed &= ~calls.duplicated(["tumour", "row", "channel", "site"])
    sequenced = coverage.covers[np.unique(coverage.design)].any(axis=0)
    chance, prior = np.zeros(len(bases)), DEFAULT_PRIOR
    for _ in range(ROUNDS_ON_PANELS if profiles.panel_of else ROUNDS):
        passenger = (1 - chance) * sequenced
        burden, typical = events.burdens(calls, coverage, bases, passenger)
        calls = events.weighed(calls, burden)
        counts = _count(calls, voting, coverage, burden)
        fitted = fit_background(counts.calls, counts.exposure, bases, predictors, passenger)
        by_site = calls.loc[placed, ["row", "site", "weight"]].groupby(["row", "site"], as_index=False)
        sites = by_site["weight"].agg(carriers="size", weight="sum")
        shape = recurrence.site_shape(sites, codons, passenger)
        sites["elsewhere"], at_hotspots = recurrence.elsewhere(sites, codons, shape)
        verdict = Verdict(
            counts, fitted, prior, recurrence.gene_log_factor(sites, codons, shape), at_hotspots
        )
        chance, prior = verdict.chance, verdict.learned_prior()

    observed = events.tally(calls, "row", len(bases)).astype(np.int64)
    genes = pd.DataFrame(verdict.columns(), index=length.index).assign(
        codons=codons,
        passenger=passenger,
        observed=observed[:, MISSENSE:].sum(axis=1),
        observed_truncating=observed[:, NONSENSE:].sum(axis=1),
    )
    sites = sites.assign(gene=length.index[sites["row"]]).drop(columns="row")
    shared = calls[calls["sharing"] > 1].groupby(["gene", "channel", "site"], as_index=False)["sharing"].max()
    return CohortModel(genes, sites, shared, typical, shape), calls


def _with_artefacts(calls: pd.DataFrame, coverage: events.Coverage, bases: Floats) -> pd.DataFrame:
    calls = calls.assign(sharing=artefacts.slippage(calls))
    burden, _ = events.burdens(calls, coverage, bases, np.ones(len(bases)))
    together = artefacts.travelling_together(events.weighed(calls, burden), len(burden))
    faint = artefacts.faint(calls)
    sharing = np.maximum(calls["sharing"] * together, faint)
    return calls.assign(sharing=sharing, suspect=(together > 1) | (faint > 1))


def _count(calls: pd.DataFrame, voting: pd.Series, coverage: events.Coverage, burden: Floats) -> Counts:
    genes, weight = coverage.covers.shape[1], events.weight_of(burden)
    return Counts(
        calls=events.tally(calls, "row", genes, 1 / calls["sharing"]),
        exposure=coverage.over_patients(burden),
        votes=events.tally(calls, "row", genes, calls["weight"] * voting),
        reach=coverage.over_patients(weight * burden),
        voters=coverage.over_patients(weight),
    )

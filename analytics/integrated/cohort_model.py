"""The mutation evidence of a cohort, gene by gene. No label and no network enters here."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Ints, sums
from drivergraph.analytics.integrated import artefacts, events, lone_alleles, recurrence
from drivergraph.analytics.integrated.background import Background, fit_background
from drivergraph.analytics.integrated.events import FRAMESHIFT, MISSENSE, NONSENSE, SILENT
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.selection import DEFAULT_PRIOR, Prior, doubt, driver_chance
from drivergraph.analytics.integrated.skipping import skipped_exons, with_skipped_exons
from drivergraph.analytics.integrated.verdict import Counts, Verdict

# Drivers inflate burdens and rates, most of all on a panel. A later round leaves out those already found.
ROUNDS, ROUNDS_ON_PANELS = 2, 5
# Between the usual genes and the outliers lie those that are this much more mutable.
MILD_FOLD = 3.0


@dataclass(frozen=True, eq=False)
class Expectation:
    """What other cohorts lead one to expect of each gene: its `chance` of driving, and by which `kinds`.

    `at_known_sites` is the log likelihood ratio of where its missense calls fell, if it is selected where it
    is elsewhere, and `trust` is the chance of that.
    """

    chance: Floats
    kinds: Floats
    at_known_sites: Floats
    trust: Floats


@dataclass(frozen=True, eq=False)
class Fit:
    """`calls` have their burdens and weights. `chance` is each gene's of driving, from its `log_factor`."""

    model: CohortModel
    calls: pd.DataFrame
    counts: Counts
    background: Background
    chance: Floats
    log_factor: Floats


def screened(calls: pd.DataFrame, coverage: events.Coverage, bases: Floats) -> pd.DataFrame:
    """The `located` calls with the artefacts marked. `bases` are the genes' lengths."""
    calls = calls.assign(sharing=artefacts.slippage(calls))
    burden, _ = events.burdens(calls, coverage, bases, np.ones(len(bases)))
    together = artefacts.travelling_together(events.weighed(calls, burden), len(burden))
    faint = artefacts.faint(calls)
    sequenced = coverage.over_patients(np.ones((len(burden), 1)))[:, 0]
    calls = calls.assign(
        sharing=np.maximum(calls["sharing"] * together, faint), suspect=(together > 1) | (faint > 1)
    )
    errors = artefacts.polymerase_errors(calls, bases * sequenced)
    neutral = errors | artefacts.showered(calls, bases, coverage)
    return with_skipped_exons(calls.assign(error_prone=errors, neutral=neutral))


def fit_cohort(
    calls: pd.DataFrame,
    coverage: events.Coverage,
    length: pd.Series,
    predictors: Floats,
    expectation: Expectation | None = None,
    start: Floats | None = None,
) -> Fit:
    """Fit to `screened` calls. A `start`, an earlier fit's chances, saves the first round."""
    bases, codons = length.to_numpy(), length.to_numpy() / 3
    counted, allele = _as_counted(calls)
    sequenced = coverage.covers[np.unique(coverage.design)].any(axis=0)
    chance, prior = np.zeros(len(bases)) if start is None else start, DEFAULT_PRIOR
    rounds = ROUNDS_ON_PANELS if coverage.design.any() else ROUNDS
    for _ in range(rounds if start is None else rounds - 1):
        passenger = (1 - chance) * sequenced
        burden, typical = events.burdens(counted, coverage, bases, passenger)
        counted = events.weighed(counted, burden)
        counts = _count(counted, coverage, burden)
        fitted = fit_background(counts.calls, counts.exposure, bases, predictors, passenger)
        sites = _sites(counted)
        shape = recurrence.site_shape(sites, codons, passenger)
        sites["elsewhere"], at_hotspots = recurrence.elsewhere(sites, codons, shape)
        hotspot = recurrence.gene_log_factor(sites, codons, shape)
        verdict = Verdict(counts, fitted, prior, hotspot, at_hotspots)
        repeated = lone_alleles.with_allele_weights(counted, allele)
        commonest = lone_alleles.commonest(repeated)
        lone = _log_artefact_factors(
            counted, commonest, counts, fitted, prior, codons, shape, verdict.log_factor
        )
        rivals = np.column_stack([verdict.log_outlier_factor(), verdict.log_outlier_factor(MILD_FOLD), lone])
        least = np.array([0, 0, *lone_alleles.least_artefact_shares(repeated, sequenced.sum()), 0])
        discount = doubt(verdict.log_factor, rivals, least)
        if expectation:
            trust = expectation.trust
            hotspot = np.logaddexp(np.log1p(-trust) + hotspot, np.log(trust) + expectation.at_known_sites)
            verdict.join(hotspot, expectation.kinds)
        log_factor = verdict.log_factor - discount
        chance = driver_chance(log_factor, expectation.chance if expectation else None)
        prior = verdict.learned_prior(chance)

    observed = events.tally(calls, "row", len(bases)).astype(np.int64)
    genes = pd.DataFrame(verdict.columns(chance), index=length.index).assign(
        # A gene that drives in spite of the rival accounts is ranked by all its evidence.
        log_factor=log_factor + chance * discount,
        codons=codons,
        passenger=passenger,
        observed=observed[:, MISSENSE:].sum(axis=1),
        observed_truncating=observed[:, NONSENSE:].sum(axis=1),
    )
    sites = sites.assign(gene=length.index[sites["row"]]).drop(columns="row")
    shared = calls[calls["sharing"] > 1].groupby(["gene", "channel", "site"], as_index=False)["sharing"].max()
    model = CohortModel(genes, sites, shared, typical, shape, skipped_exons(calls))
    return Fit(model, events.weighed(calls, burden), counts, fitted, chance, log_factor)


def _count(calls: pd.DataFrame, coverage: events.Coverage, burden: Floats) -> Counts:
    genes, weight = coverage.covers.shape[1], events.weight_of(burden)
    return Counts(
        calls=events.tally(calls, "row", genes, 1 / calls["sharing"]),
        exposure=coverage.over_patients(burden),
        weighted_counts=events.tally(calls, "row", genes, calls["weight"] * calls["first"]),
        weighted_exposure=coverage.over_patients(weight * burden),
        effective_patients=coverage.over_patients(weight),
    )


def _as_counted(calls: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """The calls in the few numbers that each round reads, and their `repeated_alleles`.

    A tumour counts once in a gene's channel, by its `first` call, and once at a missense site, by the `placed` one.
    """
    # Errors and showers tell how readily a gene gets calls, as silent ones do, and no more.
    channel, spot = calls["channel"].mask(calls["neutral"], SILENT), _spots(calls)
    calls = calls.assign(channel=channel, spot=spot)
    counted = calls[["tumour", "row", "channel", "site", "spot", "sharing"]].assign(
        first=events.first_of(calls, "channel"),
        placed=(channel == MISSENSE) & (spot >= 0) & events.first_of(calls, "channel", "spot"),
        indel=(channel == FRAMESHIFT) | (calls["consequence"] == "inframe"),
    )
    return counted, lone_alleles.repeated_alleles(calls)


def _spots(calls: pd.DataFrame) -> Ints:
    """A number for each gene's site, in their order. It is -1 where the site is missing."""
    site, sites = pd.factorize(calls["site"], sort=True)
    _, spot = np.unique(calls["row"].to_numpy() * (len(sites) + 1) + site + 1, return_inverse=True)
    return np.where(site >= 0, spot, -1)


def _sites(calls: pd.DataFrame) -> pd.DataFrame:
    placed = np.flatnonzero(calls["placed"])
    spot = calls["spot"].to_numpy()[placed]
    carriers = np.bincount(spot)
    a_call, met = np.zeros(len(carriers), dtype=np.intp), carriers > 0
    a_call[spot] = placed
    weight = sums(spot, calls["weight"].to_numpy()[placed], len(carriers))
    sites = calls[["row", "site"]].iloc[a_call[met]].reset_index(drop=True)
    return sites.assign(carriers=carriers[met], weight=weight[met])


def _log_artefact_factors(
    calls: pd.DataFrame,
    commonest: pd.DataFrame,
    counts: Counts,
    fitted: Background,
    prior: Prior,
    codons: Floats,
    shape: float,
    log_factor: Floats,
) -> Floats:
    """For the rival accounts in which a gene's `commonest` allele is an artefact.

    It is a substitution, an indel, or a substitution in a gene that is very mutable too.
    """
    alleles = commonest.drop_duplicates("row").sort_values("row")
    rows, factors = alleles["row"].to_numpy(), np.full((len(codons), 3), -np.inf)
    if not len(rows):
        return factors
    rest = calls[np.isin(calls["row"], rows) & ~calls.index.isin(commonest.index)]
    rest = rest.assign(row=np.searchsorted(rows, rest["row"]), first=events.first_of(rest, "channel"))
    weighted = events.tally(rest, "row", len(rows), rest["weight"] * rest["first"])
    without = Verdict(
        replace(counts.of_genes(rows), weighted_counts=weighted),
        replace(fitted, rate=fitted.rate[rows]),
        prior,
        recurrence.gene_log_factor(_sites(rest), codons[rows], shape),
        np.zeros(len(rows)),
    )
    chances = lone_alleles.log_artefact_chances(alleles, counts.effective_patients[:, MISSENSE].max())
    chances = np.column_stack([chances, chances[:, 0] + without.log_outlier_factor()])
    factors[rows] = chances + (log_factor[rows] - without.log_factor)[:, None]
    return factors

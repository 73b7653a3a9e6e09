"""The mutation evidence of a cohort, gene by gene. No label and no network enters here."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from drivergraph.analytics.integrated import artefacts, background, events, recurrence, selection
from drivergraph.analytics.integrated.events import FRAMESHIFT, MISSENSE, NONSENSE, SILENT, Floats
from drivergraph.model.network import positions
from drivergraph.model.profiles import Profiles

# The prior chance that a driver's excess is of missense mutations, of truncating ones, or of both.
KINDS_OF_DRIVER = np.array([0.4, 0.2, 0.4])


@dataclass(frozen=True, eq=False)
class CohortModel:
    """`genes` is indexed by gene. `sites` has gene, site, carriers and weight, for missense mutations.

    `typical` holds the calls of the median exome in each channel.
    """

    genes: pd.DataFrame
    sites: pd.DataFrame
    typical: Floats


@dataclass(frozen=True, eq=False)
class _Counts:
    """Genes by channels. Votes are weighted events, and `reach` is the exposure weighted likewise."""

    calls: Floats
    exposure: Floats
    votes: Floats
    reach: Floats
    voters: Floats


def with_burden(
    calls: pd.DataFrame, profiles: Profiles, length: pd.Series, typical: Floats | None = None
) -> tuple[pd.DataFrame, Floats, Floats, events.Coverage]:
    """Add each call's `burden` and `weight`. Also returns all burdens, the typical one and the coverage."""
    patients = profiles.sequenced.sort_values()
    coverage = events.coverage(profiles, calls, patients, length.index)
    covered = np.maximum(coverage.share_of_exome(length.to_numpy()), 1e-9)
    patient, channel = positions(calls["patient"], patients), calls["channel"].to_numpy()
    counts = events.tally(patient, channel, len(patients))
    typical = events.typical_burden(counts, covered) if typical is None else typical
    burden = events.relative_burden(counts, covered, typical)
    own = burden[patient, channel]
    calls = calls.assign(burden=own, weight=events.weight_of(own))
    return calls, burden, typical, coverage


def fit_cohort(
    calls: pd.DataFrame, profiles: Profiles, length: pd.Series, predictors: Floats
) -> tuple[CohortModel, pd.DataFrame]:
    """Fit over the genes of `length`'s index. Also returns the calls with their burdens."""
    calls, burden, typical, coverage = with_burden(calls, profiles, length)
    calls = calls.assign(row=positions(calls["gene"], length.index))
    # Carriers of a recurrent artefact share one vote.
    together = artefacts.travelling_together(calls, len(burden))
    calls = calls.assign(weight=calls["weight"] / together / artefacts.slippage(calls), suspect=together > 1)
    voted = calls.drop_duplicates(["patient", "row", "channel"])
    weight = events.weight_of(burden)
    counts = _Counts(
        calls=events.tally(calls["row"].to_numpy(), calls["channel"].to_numpy(), len(length)),
        exposure=coverage.over_patients(burden),
        votes=events.tally(
            voted["row"].to_numpy(), voted["channel"].to_numpy(), len(length), voted["weight"].to_numpy()
        ),
        reach=coverage.over_patients(weight * burden),
        voters=coverage.over_patients(weight),
    )
    fitted = background.fit_background(counts.calls, counts.exposure, length.to_numpy(), predictors)
    placed = calls[(calls["channel"] == MISSENSE) & calls["site"].notna()]
    sites = placed.drop_duplicates(["patient", "row", "site"]).groupby(["row", "site"], as_index=False)
    sites = sites["weight"].agg(carriers="size", weight="sum")
    genes = pd.DataFrame(_gene_columns(counts, fitted, sites, length.to_numpy() / 3), index=length.index)
    sites = sites.assign(gene=length.index[sites["row"]]).drop(columns="row")
    return CohortModel(genes, sites, typical), calls


def _gene_columns(
    counts: _Counts, fitted: background.Background, sites: pd.DataFrame, codons: Floats
) -> dict[str, Floats]:
    neutral = counts.calls[:, SILENT], fitted.rate[:, SILENT] * counts.exposure[:, SILENT]
    factor, error = fitted.factor(*neutral)
    rate = fitted.rate * factor[:, None]
    rate[:, FRAMESHIFT] = fitted.rate[:, FRAMESHIFT]
    expected, votes = rate * counts.reach, counts.votes

    def missense(observed: Floats) -> selection.Excess:
        spread = error + fitted.own[MISSENSE]
        return selection.weigh_excess(observed, expected[:, MISSENSE], spread, counts.voters[:, MISSENSE])

    def truncating(hidden: Floats, hidden_error: Floats) -> selection.Excess:
        nonsense, frameshift = expected[:, NONSENSE] * hidden / factor, expected[:, FRAMESHIFT]
        variance = (hidden_error + fitted.own[NONSENSE]) * nonsense**2 + fitted.own[
            FRAMESHIFT
        ] * frameshift**2
        mean = nonsense + frameshift + 1e-9
        spread = np.maximum(variance / mean**2, background.LEAST_DISPERSION)
        voters = counts.voters[:, NONSENSE:].mean(axis=1)
        return selection.weigh_excess(votes[:, NONSENSE:].sum(axis=1), mean, spread, voters)

    # If the missense calls are passengers, they too tell how mutable the gene is.
    unadjusted = fitted.rate[:, MISSENSE] * counts.reach[:, MISSENSE]
    worth = 1 / (1 + fitted.own[MISSENSE] * unadjusted)
    mutable = truncating(
        *fitted.factor(neutral[0] + worth * votes[:, MISSENSE], neutral[1] + worth * unadjusted)
    )
    changed, cut = missense(votes[:, MISSENSE]), truncating(factor, error)
    hotspot = recurrence.gene_log_factor(sites, codons)
    by_count = changed.given - changed.without
    kinds = np.log(KINDS_OF_DRIVER) + np.column_stack(
        [by_count + hotspot + cut.without, mutable.given, by_count + hotspot + cut.given]
    )
    either = logsumexp(kinds, axis=1)
    kind = np.exp(kinds - either[:, None])
    chance = selection.driver_chance(either - mutable.without)

    row, here = sites["row"].to_numpy(), sites["weight"].to_numpy()
    placed = np.bincount(row, here, len(codons))
    hot = recurrence.hotspot_chance(here, placed[row], codons[row]) * (sites["carriers"].to_numpy() > 1)
    scattered = missense(np.maximum(votes[:, MISSENSE] - np.bincount(row, hot * here, len(codons)), 0))
    total = rate * counts.exposure
    nonsense_share = (votes[:, NONSENSE] + 2) / (votes[:, NONSENSE:].sum(axis=1) + 4)
    return {
        "codons": codons,
        "observed": counts.calls[:, MISSENSE:].sum(axis=1),
        "expected": total[:, MISSENSE:].sum(axis=1),
        "observed_truncating": counts.calls[:, NONSENSE:].sum(axis=1),
        "expected_truncating": total[:, NONSENSE:].sum(axis=1),
        "observed_silent": neutral[0],
        "expected_silent": neutral[1],
        "log_factor": either - mutable.without,
        "missense_log_factor": by_count,
        "truncating_log_factor": cut.given - cut.without,
        "hotspot_log_factor": hotspot,
        "q_value": selection.q_values(chance),
        "missense_chance": chance * (1 - kind[:, 1]),
        "truncating_chance": chance * (1 - kind[:, 0]),
        "placed": placed,
        "missense_rate": rate[:, MISSENSE],
        "nonsense_rate": rate[:, NONSENSE],
        "frameshift_rate": rate[:, FRAMESHIFT],
        "missense_excess": scattered.size,
        "nonsense_excess": cut.size * nonsense_share,
        "frameshift_excess": cut.size * (1 - nonsense_share),
    }

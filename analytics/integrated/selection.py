"""Whether a gene's mutations exceed its background, and by how much.

A passenger's rate grows with the tumour's burden. A driver adds a rate that does not: its excess.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit, logit

from drivergraph.analytics.arrays import Floats, class_sizes, log_total, shares_of
from drivergraph.analytics.integrated.background import log_negative_binomial

# The sizes that a driver's excess may have, in events per patient, and the spread around each.
EXCESS = 0.005 * 2.0 ** np.arange(8)
EXCESS_DISPERSION = 0.25
# A default prior counts for this many drivers when it is updated from the cohort's own.
PRIOR_DRIVERS = 5
RIVAL_GENES = 1.0
# How far, in log odds, a cohort may have more or fewer drivers than the atlas leads one to expect.
PRIOR_SHIFT_SD, MOST_PRIOR_SHIFT = 4.0, 1.0


@dataclass(frozen=True, eq=False)
class Prior:
    """What drivers are like. `kinds`: an excess of missense mutations, of truncating ones, or of both.

    `missense` and `truncating` are distributions over EXCESS.
    """

    kinds: Floats
    missense: Floats
    truncating: Floats

    def updated(self, kinds: Floats, missense: Floats, truncating: Floats) -> "Prior":
        """Each argument has a row per gene: its posterior, scaled by the chance that it applies."""
        return Prior(
            _refitted(self.kinds, kinds),
            _refitted(self.missense, missense),
            _refitted(self.truncating, truncating),
        )


def _refitted(prior: Floats, posteriors: Floats) -> Floats:
    """By expectation-maximisation. A gene seldom shows its class plainly, so the shares take steps to settle."""
    posteriors = posteriors[posteriors.sum(axis=1) > 1e-3]
    drivers, likelihood, tally = posteriors.sum(axis=1), np.asfortranarray(posteriors / prior), prior
    for _ in range(10):
        tally = PRIOR_DRIVERS * prior + class_sizes(likelihood, tally, drivers)
    return np.asarray(tally / tally.sum())


_RARER_IF_LARGER = EXCESS**-0.5 / (EXCESS**-0.5).sum()
DEFAULT_PRIOR = Prior(np.array([0.4, 0.1, 0.5]), _RARER_IF_LARGER, _RARER_IF_LARGER)


@dataclass(frozen=True, eq=False)
class Excess:
    """Per gene: log likelihoods without and with an excess; given one, its posterior and mean size."""

    without: Floats
    given: Floats
    posterior: Floats
    size: Floats


def weigh_excess(
    observed: Floats, expected: Floats, dispersion: Floats, patients: Floats, prior: Floats
) -> Excess:
    """Compare weighted counts with a negative binomial background, and with that plus each EXCESS."""
    # Stored column by column, since numpy is slow along rows as short as these.
    added = np.outer(EXCESS, np.maximum(patients, 1e-6)).T
    mean = expected[:, None] + added
    spread = ((dispersion * expected**2)[:, None] + EXCESS_DISPERSION * added**2) / mean**2
    with_excess = np.log(prior) + log_negative_binomial(observed[:, None], mean, spread)
    marginal = log_total(with_excess)
    posterior = np.exp(with_excess - marginal[:, None])
    # Within a step of the grid, the excess moves toward what was seen by its share of the variance.
    moved = 1 + EXCESS_DISPERSION * added * (observed[:, None] - mean) / (mean + spread * mean**2)
    size = (posterior * EXCESS * np.maximum(moved, 0.1)).sum(axis=1)
    return Excess(log_negative_binomial(observed, expected, dispersion), marginal, posterior, size)


def doubt(log_factor: Floats, rivals: Floats, least_shares: Floats) -> Floats:
    """What to take from each log Bayes factor, since something other than selection may explain the gene's calls.

    `rivals` has the log Bayes factors of such accounts, as columns. Their shares of all genes are fitted beside
    that of drivers. Each is granted a gene, so that it wins where it explains the calls as well.
    """
    factors = shares_of(np.column_stack([np.zeros(len(log_factor)), log_factor, rivals]))
    granted = np.array([0, 0, *[RIVAL_GENES] * len(least_shares)])
    shares = np.array([1, *[0.001] * (len(granted) - 1)])
    for _ in range(40):
        genes = class_sizes(factors, shares)
        shares = np.maximum((genes + granted) / (len(factors) + granted.sum()), [1e-9, 1e-9, *least_shares])
    return np.asarray(np.logaddexp(0, log_total(rivals + np.log(shares[2:]))))


def driver_chance(log_factor: Floats, prior: Floats | None = None) -> Floats:
    """Each gene's posterior, with the share of drivers among all genes fitted by maximum likelihood.

    With a `prior` chance per gene, what is fitted is a factor on all prior odds. It falls in a cohort where
    the usual drivers show nothing, so that a prior alone lists no gene.
    """
    from scipy.optimize import minimize_scalar

    offset = 0.0 if prior is None else logit(prior)
    with_factor = offset + log_factor

    def misfit(shift: float) -> float:
        unlikely = 0.0 if prior is None else shift**2 / (2 * PRIOR_SHIFT_SD**2)
        return unlikely + float((log_expit(-with_factor - shift) - log_expit(-offset - shift)).sum())

    bounds = (-np.log(len(log_factor) + 1), 0.0 if prior is None else MOST_PRIOR_SHIFT)
    return np.asarray(expit(with_factor + minimize_scalar(misfit, bounds=bounds).x))


def q_values(chance: Floats) -> Floats:
    """The expected share of passengers among the genes that are at least as likely to be drivers.

    It is kept above a fifth of the gene's own doubt, or plain passengers would ride in behind sure drivers.
    """
    ordered = np.sort(1 - chance)
    running = np.cumsum(ordered) / np.arange(1, len(ordered) + 1)
    # Genes of equal evidence, such as those that no panel covers, get one q-value whatever the rounding.
    last = np.searchsorted(ordered, (1 - chance) * (1 + 1e-9 * chance), side="right") - 1
    return np.asarray(np.maximum(running[last], (1 - chance) / 5))

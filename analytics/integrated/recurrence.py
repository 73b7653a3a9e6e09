"""Missense mutations that fall on one residue more often than the gene's own count explains."""

import numpy as np
import pandas as pd
from scipy.special import betaln

from drivergraph.analytics.arrays import Floats, sums

# Residues differ in mutability, as CpG sites do: a gamma factor of this shape, or a smaller one.
SITE_SHAPE = 0.2
PRIOR_PAIRS = 50
# Priors: that a driver has any hotspot; their mean number; and (a beta) the share of its calls at one.
HAS_HOTSPOT = 0.5
HOTSPOTS_PER_DRIVER = 2
HOTSPOT_SHARE = (1.0, 2.0)


def site_shape(sites: pd.DataFrame, codons: Floats, passenger: Floats) -> float:
    """SITE_SHAPE, unless passengers share residues more often than it allows, as some callers' do.

    A shape s makes pairs at one site 1 + 1/s times as common as even rates would.
    """
    row, carriers = sites["row"].to_numpy(), sites["carriers"].to_numpy()
    total = np.bincount(row, carriers, len(codons))
    pairs = (passenger[row] * np.minimum(carriers * (carriers - 1) / 2, 10)).sum()
    if_even = (passenger * total * (total - 1) / 2 / codons).sum()
    return float(1 / max((pairs - if_even) / (if_even + PRIOR_PAIRS), 1 / SITE_SHAPE))


def site_log_factor(here: Floats, total: Floats, codons: Floats, shape: float) -> Floats:
    """Log Bayes factor for a hotspot, of `here` among `total` events. Both sides are beta-binomial."""

    def marginal(a: Floats | float, b: Floats | float) -> Floats:
        return np.asarray(betaln(a + here, b + np.maximum(total - here, 0)) - betaln(a, b))

    return marginal(*HOTSPOT_SHARE) - marginal(shape, shape * np.maximum(codons - 1, 1))


def hotspot_chance(here: Floats, total: Floats, codons: Floats, shape: float) -> Floats:
    """The chance that a site is a hotspot, given that its gene is a driver."""
    log_odds = site_log_factor(here, total, codons, shape) + np.log(HOTSPOTS_PER_DRIVER / codons)
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def elsewhere(sites: pd.DataFrame, codons: Floats, shape: float) -> tuple[Floats, Floats]:
    """Per site, its gene's weighted count at other sites that are no hotspots; and per gene, that at hotspots.

    Judged against all of a gene's calls, a second hotspot would hide behind the first.
    """
    row, here = sites["row"].to_numpy(), sites["weight"].to_numpy()
    recurs, plain = sites["carriers"].to_numpy() > 1, here
    for _ in range(2):
        rest = np.maximum(np.bincount(row, plain, len(codons))[row] - plain, 0)
        plain = here.copy()
        plain[recurs] *= 1 - hotspot_chance(here[recurs], (here + rest)[recurs], codons[row[recurs]], shape)
    return rest, sums(row, here - plain, len(codons))


def gene_log_factor(sites: pd.DataFrame, codons: Floats, shape: float) -> Floats:
    """Per gene, the log Bayes factor for a hotspot anywhere. `sites` has row (its gene's) and weight."""
    row, here = sites["row"].to_numpy(), sites["weight"].to_numpy()
    total = sums(row, here, len(codons))
    untouched = np.maximum(codons - np.bincount(row, minlength=len(codons)), 1)
    summed = np.log(untouched) + site_log_factor(np.zeros(len(codons)), total, codons, shape)
    np.logaddexp.at(summed, row, site_log_factor(here, total[row], codons[row], shape))
    return np.asarray(np.logaddexp(np.log(1 - HAS_HOTSPOT), np.log(HAS_HOTSPOT / codons) + summed))

"""Missense mutations that fall on one residue more often than the gene's own count explains."""

import numpy as np
import pandas as pd
from scipy.special import betaln

from drivergraph.analytics.integrated.events import Floats

# Residues differ in mutability, as CpG sites do: a gamma factor of this shape.
SITE_SHAPE = 0.2
# The prior chance that a driver has a hotspot, and the beta prior of the share of its calls found there.
HAS_HOTSPOT = 0.5
HOTSPOT_SHARE = (1.0, 2.0)


def site_log_factor(here: Floats, total: Floats, codons: Floats) -> Floats:
    """Log Bayes factor for a hotspot, of `here` among `total` events. Both sides are beta-binomial."""

    def marginal(a: Floats | float, b: Floats | float) -> Floats:
        return np.asarray(betaln(a + here, b + np.maximum(total - here, 0)) - betaln(a, b))

    return marginal(*HOTSPOT_SHARE) - marginal(SITE_SHAPE, SITE_SHAPE * np.maximum(codons - 1, 1))


def hotspot_chance(here: Floats, total: Floats, codons: Floats) -> Floats:
    """The chance that a site is a hotspot, given that its gene is a driver."""
    log_odds = site_log_factor(here, total, codons) + np.log(HAS_HOTSPOT / codons)
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def gene_log_factor(sites: pd.DataFrame, codons: Floats) -> Floats:
    """Per gene, the log Bayes factor for a hotspot anywhere. `sites` has row (its gene's) and weight."""
    row, here = sites["row"].to_numpy(), sites["weight"].to_numpy()
    total = np.bincount(row, here, len(codons)).astype(np.float64)
    untouched = np.maximum(codons - np.bincount(row, minlength=len(codons)), 1)
    summed = np.log(untouched) + site_log_factor(np.zeros(len(codons)), total, codons)
    np.logaddexp.at(summed, row, site_log_factor(here, total[row], codons[row]))
    return np.asarray(np.logaddexp(np.log(1 - HAS_HOTSPOT), np.log(HAS_HOTSPOT / codons) + summed))

"""Peaks: places that more events cover than chance allows, found one after another on each chromosome.

Passenger events fall anywhere. A target gene adds events over itself in a share of tumours, its rate. The events
that a peak explains count for little towards the next one, so its shoulders are no peaks.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import softmax

from drivergraph.analytics.arrays import Floats, Ints, log_total
from drivergraph.analytics.copy_number.events import KINDS, Events
from drivergraph.analytics.genome import Genome

RATES = np.geomspace(0.002, 0.7, 12)
# Before any evidence, this many genes of a genome are targets of each kind, and at most this share of them.
TARGETS, MOST_TARGETS = 10, 0.002
LEAST_ODDS = 20
MOST_PER_CHROMOSOME = 8
# Breakpoints are not measured exactly, so a peak's top is flatter than the likelihood says.
LOCATION_TEMPER = 0.3
PEAK_COLUMNS = {
    "kind": "int64",
    "summit": "int64",
    "first": "int64",
    "last": "int64",
    "log_factor": "float64",
}


def find_peaks(events: Events, genome: Genome, expected: Floats) -> tuple[pd.DataFrame, Floats]:
    """The peaks, with PEAK_COLUMNS, and each gene's rate, by kind and place.

    `expected`, by kind and place, is what other evidence adds to a gene's chance of being a target.
    """
    genes, peaks = len(genome.genes), []
    rate = np.zeros((len(KINDS), genes))
    log_prior = np.log(min(TARGETS / max(genes, 1), MOST_TARGETS) + expected)
    chromosome = genome.chromosome[events.table["first"]]
    for (kind, number), rows in events.table.groupby(["kind", chromosome]):
        start, stop = genome.bounds[number : number + 2]
        first, last = rows["first"].to_numpy() - start, rows["last"].to_numpy() - start
        lift, exposure = rows["lift"].to_numpy(), events.exposure[kind, start:stop]
        prior, weight = log_prior[kind, start:stop], rows["weight"].to_numpy()[:, None]
        edges = _edges(first, last, stop - start)
        for _ in range(MOST_PER_CHROMOSOME):
            gain = weight * np.log1p(lift[:, None] * RATES)
            by_rate = (edges @ gain).cumsum(axis=0)[:-1] - exposure[:, None] * RATES
            log_factor = np.where(exposure > 0, log_total(by_rate) - np.log(len(RATES)), -np.inf)
            summit = int(np.argmax((log_factor + prior).round(6)))
            over = (first <= summit) & (summit <= last)
            if log_factor[summit] + prior[summit] < np.log(LEAST_ODDS) or over.sum() < 2:
                break
            measured = np.where(exposure > 0, log_factor, np.inf)
            top = _around(measured, summit, max(3, 0.1 * log_factor[summit]))
            wide = _around(measured, summit, max(3, 0.7 * log_factor[summit]))
            size = softmax(by_rate[summit]) @ RATES
            rate[kind, start:stop][wide] += size * softmax(LOCATION_TEMPER * log_factor[wide] + prior[wide])
            lift = lift / (1 + size * lift * over)
            peaks.append((kind, start + summit, start + top.start, start + top.stop - 1, log_factor[summit]))
    return pd.DataFrame(peaks, columns=list(PEAK_COLUMNS)).astype(PEAK_COLUMNS), rate


def _edges(first: Ints, last: Ints, genes: int) -> csr_array:
    """Places by events: 1 where an event starts and -1 after its end, so that running sums give what covers a gene."""
    event = np.arange(len(first))
    cells = np.concatenate([first, last + 1]), np.tile(event, 2)
    return csr_array((np.repeat([1.0, -1.0], len(event)), cells), shape=(genes + 1, len(event)))


def _around(log_factor: Floats, summit: int, drop: float) -> slice:
    """The genes on either side of a summit that are within `drop` of it. Unmeasured ones are infinite."""
    low = np.flatnonzero(log_factor < log_factor[summit] - drop)
    inside = np.arange(low[low < summit].max(initial=-1) + 1, low[low > summit].min(initial=len(log_factor)))
    inside = inside[np.isfinite(log_factor[inside])]
    return slice(inside[0], inside[-1] + 1)

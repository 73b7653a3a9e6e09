"""The chance that a fusion is selected: as a pair, or for one gene that takes many partners.

Passengers arise in proportion to a tumour's fusions, and drivers do not. So selection shows as more fusions than
the genes' sizes and distance explain, in tumours that have few others.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp

from drivergraph.analytics.arrays import Floats, Mask
from drivergraph.analytics.fusions.events import (
    BURDENS,
    FIVE,
    NEAR,
    PAIR,
    THREE,
    UNKNOWN,
    may_drive,
    relative_places,
)
from drivergraph.analytics.genome import Genome
from drivergraph.model.lookup import among

# How fusions divide among BURDENS. Those of near genes include read-through, which needs no unstable genome.
# Most drivers are of cancers with quiet genomes, and some are not.
DRIVERS, QUIET_DRIVERS = np.array([[0.6, 0.28, 0.12], [0.2, 0.35, 0.45]]), 0.7
PASSENGERS, NEAR_PASSENGERS = np.array([0.07, 0.17, 0.76]), np.array([0.16, 0.26, 0.58])
# The share of all fusions that one driver makes up, and how likely each is.
SHARES = np.geomspace(5e-5, 0.2, 10)
_DRIVEN = (SHARES[:, None, None] * DRIVERS).reshape(-1, len(BURDENS))
_DRIVEN_PRIOR = np.log(
    np.outer(SHARES**-0.7 / (SHARES**-0.7).sum(), [QUIET_DRIVERS, 1 - QUIET_DRIVERS])
).ravel()
# Expression and fragility move passenger rates by a log-normal factor of this spread.
SPREAD = 1.2
_DEVIATIONS = np.linspace(-1.5, 3, 7)
_DEVIATION_PRIOR = -(_DEVIATIONS**2) / 2 - logsumexp(-(_DEVIATIONS**2) / 2)
# A gene's passenger fusions grow with this power of its span. Loci with no place, as the immunoglobulins', are large.
SPAN_POWER, UNPLACED_SIZE = 0.6, 3.0
# What its span says weighs as much as this many partners.
SIZE_PARTNERS = 3
# Of a gene's passengers, the share whose partner is distant, near on either strand, or the gene itself.
DISTANT, SAME_STRAND, OTHER_STRAND, WITHIN = 0.67, 0.5, 0.16, 1.0
# Before any evidence: how many pairs are drivers, and the share of them that are near.
DRIVER_PAIRS, NEAR_DRIVERS = 50, 0.01
# How many genes drive with any partner. Most keep their own 3' end, and borrow a promoter.
DRIVER_GENES = {FIVE: 0.5, THREE: 2}
NEAR_ODDS = 0.3
# Reads that stray between samples repeat this many pairs, each in about this many tumours.
ARTEFACT_PAIRS, ARTEFACT_CARRIERS = 150, 1.5
# A pair is ONCOGENE_FOLD times as likely to drive if a gene is an oncogene by its mutations, or is in another
# selected pair. To drive with any partner, an oncogene is as much likelier, and a gene of such a pair PAIRED_FOLD.
ONCOGENE_FOLD, PAIRED_FOLD = 100, 1000
# Two in three passengers are out of frame. Some drivers are too, since they only lend a promoter.
FRAME_ODDS = {"in_frame": 2.0, "out_of_frame": 0.2}
_GENES = 19_000


@dataclass(frozen=True, eq=False)
class FusionCounts:
    """`pairs` and `partners` are as `pair_counts` and `partner_counts` give them. `fusions` is their total."""

    pairs: pd.DataFrame
    partners: pd.DataFrame
    fusions: float


def judged(ends: pd.DataFrame, counts: FusionCounts, genome: Genome, oncogene: pd.Series) -> pd.DataFrame:
    """`ends` with by_pair and by_gene, the two chances of selection, and with partners and usual_end.

    A fusion that is not `counted` is added to the counts for its own judgement.
    """
    background = _Background(counts, genome, oncogene)
    own = np.eye(len(BURDENS))[ends["burden"]] * ~ends["counted"].to_numpy()[:, None]
    pairs = ends[PAIR].merge(counts.pairs, how="left").fillna(0)
    carriers = pairs[BURDENS].to_numpy(np.float64) + own
    posterior = background.of_pairs(ends, carriers, background.in_other_pairs(ends))
    by_pair = _selected(ends, posterior) * (carriers.sum(axis=1) > 1)

    forward = np.where(ends["gene"] == ends["one"], 1, -1) * pairs["forward"].to_numpy()
    usual_end = np.where(forward > 0, FIVE, np.where(forward < 0, THREE, ends["end"]))
    by_gene, partners, distant = np.zeros(len(ends)), np.zeros(len(ends)), (ends["apart"] > NEAR).to_numpy()
    for end in (FIVE, THREE):
        had = counts.partners[counts.partners["end"].isin([end, UNKNOWN])].groupby("gene")[BURDENS].sum()
        had = had.reindex(ends["gene"], fill_value=0).to_numpy(np.float64)
        fits = ends["end"].isin([end, UNKNOWN]).to_numpy() & (ends["partner"] != ends["gene"]).to_numpy()
        chance = fits * _selected(ends, background.of_genes(ends["gene"], end, had + own), diluted=~distant)
        partners = np.where(fits & (chance >= by_gene), had.sum(axis=1), partners)
        by_gene = np.maximum(by_gene, chance)
    return ends.assign(by_pair=by_pair, by_gene=by_gene, partners=partners, usual_end=usual_end)


@dataclass(frozen=True, eq=False)
class _Posterior:
    """The `chance` of being a driver, and then by BURDENS the share of fusions that are selected."""

    chance: Floats
    selected: Floats


def _posterior(
    observed: Floats, passengers: Floats, prior: Floats, fusions: float, artefact: float = 0
) -> _Posterior:
    """`observed` and `passengers` are rows by BURDENS. Sums over the passenger rate and the driver's share.

    `artefact` is the prior chance of a row that is repeated a few times for no biological reason.
    """
    if not len(observed):
        return _Posterior(prior, observed)
    rows, row = np.unique(
        np.column_stack([observed, np.log(passengers).round(1)]), axis=0, return_inverse=True
    )
    counts, expected = np.split(rows[:, None, None, :], 2, axis=-1)
    expected = np.exp(expected + (SPREAD * _DEVIATIONS - SPREAD**2 / 2)[:, None, None])
    driven = fusions * _DRIVEN

    def log_likelihood(rate: Floats) -> Floats:
        return np.asarray((counts * np.log(rate) - rate).sum(axis=-1) + _DEVIATION_PRIOR[:, None])

    joint = log_likelihood(expected + driven) + _DRIVEN_PRIOR
    total = logsumexp(joint, axis=(1, 2))
    neutral = logsumexp(log_likelihood(expected), axis=(1, 2))
    if artefact:
        repeated = logsumexp(log_likelihood(expected + ARTEFACT_CARRIERS * NEAR_PASSENGERS), axis=(1, 2))
        neutral = np.logaddexp(neutral, np.log(artefact) + repeated)
    log_factor = total - neutral
    selected = (np.exp(joint - total[:, None, None])[..., None] * driven / (driven + expected)).sum(
        axis=(1, 2)
    )
    return _Posterior(expit(log_factor[row] + np.log(prior)), selected[row])


def _selected(ends: pd.DataFrame, posterior: _Posterior, diluted: Mask | bool = False) -> Floats:
    """A gene's evidence comes from its distant partners, and is `diluted` for a near one."""
    share = posterior.selected[np.arange(len(ends)), ends["burden"]]
    odds = ends["frame"].map(FRAME_ODDS).fillna(1).to_numpy(np.float64) * np.where(diluted, NEAR_ODDS, 1)
    return np.asarray(posterior.chance * share * odds / (share * odds + 1 - share))


class _Background:
    """What passengers and drivers are expected, before the fusion at hand is seen."""

    def __init__(self, counts: FusionCounts, genome: Genome, oncogene: pd.Series) -> None:
        self._fusions, self._genes = max(counts.fusions, 1), len(genome.genes) or _GENES
        size = pd.Series(genome.span**SPAN_POWER, genome.genes)[may_drive(genome)]
        self._size, self._oncogene = size / size.mean(), oncogene
        self._had = counts.partners.groupby("gene")[BURDENS].sum().sum(axis="columns")
        self._at_end = {
            end: counts.partners[counts.partners["end"] == end].set_index("gene")[BURDENS].sum(axis="columns")
            for end in (FIVE, THREE)
        }
        recurring = counts.pairs[counts.pairs[BURDENS].sum(axis="columns") > 1]
        pairs = recurring.assign(gene=recurring["one"], partner=recurring["other"])
        pairs = pairs.assign(**relative_places(pairs, genome))
        chance = self.of_pairs(pairs, pairs[BURDENS].to_numpy(np.float64)).chance
        self._chances = pairs[PAIR].assign(chance=chance)
        # How many selected pairs each gene is in, at each end. A pair of unknown order counts at both.
        genes = np.concatenate([pairs["one"], pairs["other"]])
        forward = np.concatenate([pairs["forward"], -pairs["forward"]])
        self._paired = {
            end: pd.Series(np.tile(chance, 2) * (sign * forward >= 0)).groupby(genes).sum()
            for end, sign in ((FIVE, 1), (THREE, -1), (UNKNOWN, 0))
        }

    def in_other_pairs(self, pairs: pd.DataFrame) -> Floats:
        """How many other selected pairs the two genes of each pair are in."""
        own = pairs[PAIR].merge(self._chances, how="left")["chance"].fillna(0).to_numpy()
        return np.asarray(sum(np.maximum(_of(self._paired[UNKNOWN], pairs[end], 0) - own, 0) for end in PAIR))

    def of_pairs(self, pairs: pd.DataFrame, carriers: Floats, other_pairs: Floats | float = 0) -> _Posterior:
        apart = pairs["apart"].to_numpy()
        near, steps = apart <= NEAR, np.maximum(apart, 1)
        # Near partners thin out as one over their distance, and the chromosome's others faster.
        beside = np.where(pairs["same_strand"], SAME_STRAND, OTHER_STRAND) / (steps * np.log(2 * NEAR))
        contact = np.where(near, beside, 2 * DISTANT / self._genes + 0.3 / steps**1.5)
        contact = np.where(apart == 0, WITHIN, contact)
        expected = self._fusions / self._genes * contact
        prior = DRIVER_PAIRS * np.where(near, NEAR_DRIVERS / NEAR, 2 / self._genes) / self._genes
        prior *= 1 + ONCOGENE_FOLD * other_pairs
        for genes in (pairs["gene"], pairs["partner"]):
            expected *= self._readiness(genes)
            prior *= 1 + ONCOGENE_FOLD * _of(self._oncogene, genes, 0)
        by_burden = np.where(near[:, None], NEAR_PASSENGERS, PASSENGERS)
        return _posterior(
            carriers, expected[:, None] * by_burden, prior, self._fusions, 2 * ARTEFACT_PAIRS / self._genes**2
        )

    def of_genes(self, genes: pd.Series, end: str, partners: Floats) -> _Posterior:
        # A gene that is merely fragile or abundant fuses at its other end too.
        usual, opposite = DISTANT * self._fusions / self._genes, self._at_end[FIVE if end == THREE else THREE]
        by_size = 1 / _of(self._size, genes, UNPLACED_SIZE)
        expected = usual * (SIZE_PARTNERS + _of(opposite, genes, 0)) / (SIZE_PARTNERS * by_size + usual)
        fold = 1 + ONCOGENE_FOLD * _of(self._oncogene, genes, 0)
        fold += PAIRED_FOLD * _of(self._paired[end], genes, 0)
        placed = among(genes, self._size.index) | self._size.empty
        prior = DRIVER_GENES[end] / self._genes * np.where(placed, fold, 1e-9)
        return _posterior(partners, expected[:, None] * PASSENGERS, prior, self._fusions)

    def _readiness(self, genes: pd.Series) -> Floats:
        """How readily a gene fuses: told by its size, and then by the other partners that it has had."""
        usual = 2 * DISTANT * self._fusions / self._genes
        others = np.maximum(_of(self._had, genes, 0) - 1, 0)
        return np.asarray((1 + others) / (1 / _of(self._size, genes, UNPLACED_SIZE) + usual))


def _of(values: pd.Series, genes: pd.Series, otherwise: float) -> Floats:
    return np.asarray(values.reindex(genes).fillna(otherwise), dtype=np.float64)

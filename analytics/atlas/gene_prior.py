"""Each gene's chance of driving a cancer that the atlas has not seen, and by which kinds of mutation."""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Ints, class_sizes, grouped, log_total, shares_of, sums
from drivergraph.analytics.atlas.hypermutation import hypermutating_alleles
from drivergraph.analytics.atlas.pooling import SITES_PER_GENE, numbered, site_numbers
from drivergraph.analytics.integrated.background import (
    log_chance_if_mutable,
    log_mutable_factor,
    log_negative_binomial,
)
from drivergraph.analytics.integrated.recurrence import HOTSPOTS_PER_DRIVER
from drivergraph.analytics.integrated.selection import DEFAULT_PRIOR, weigh_excess
from drivergraph.model.atlas import Atlas

# Classes of genes, by their chance of driving any one cancer type. The last class drives a few tumours of many
# types, which only all sources together can show.
DRIVES = np.array([1e-5, 0.03, 0.1, 0.25, 0.5, 0.03])
# The summed counts can make a cancer gene sure, at this log Bayes factor. How many types it drives, the sources say.
SURE = 12.0
# The classes' shares are fitted. These, counted as this many genes, decide only where an atlas is too small to.
USUAL_SHARES, USUAL_GENES = np.array([0.98, 0.007, 0.003, 0.002, 0.001, 0.007]), 1000
# Pooled over the sources: how far genes' rates stray from their covariates, and then from their silent calls.
SHARED_DISPERSION, MISSENSE_DISPERSION, TRUNCATING_DISPERSION = 0.08, 0.02, 0.15
# A mutable gene's rate, as a mean multiple of its covariates', and how far its missense calls stray from its
# silent ones. Then the shares of such genes, of drivers and of the rest.
MUTABLE_FOLD, MUTABLE_DISPERSION = 2.0, 0.1
RIVAL_SHARES = np.array([0.04, 0.01, 0.95])
# An excess over all cancer types is this much smaller than one in a single type.
DILUTION = 16
# Residues differ in mutability by a gamma factor of this variance; a hotspot adds these weighted counts.
SITE_DISPERSION, HOTSPOT_COUNTS = 4.0, np.array([4.0, 30.0])
# The share of genes with an allele that recurs as an artefact, and that allele's mean weighted count.
ARTEFACT_SHARE, ARTEFACT_COUNT = 0.02, 8.0
# A source of just the same drivers counts e to this power times as much as one with none in common.
SIMILARITY = 4.0
# What the cancer's own type counts for, as a share of all sources.
OWN_TYPE = 0.4
UNSEEN_TYPES = 0.5


class GenePrior:
    """`table` has a row per gene of the atlas. `by_source` is its chance of driving each source's cancer."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas, evidence = atlas, atlas["evidence"]
        self._gene = evidence["gene"].cat.codes.to_numpy(np.intp)
        log_factor = np.zeros((len(atlas.genes), len(atlas.sources)), order="F")
        log_factor[self._gene, evidence["source"].cat.codes] = evidence["log_factor"]
        self.hypermutating = hypermutating_alleles(atlas)
        pooled, by_kind, mutable = self._pooled()

        factor = np.exp(np.minimum(log_factor, 100))
        if_in_class = {drives: 1 + drives * (factor - 1) for drives in DRIVES}
        likelihood = [np.log(if_in_class[drives]).sum(axis=1) for drives in DRIVES[:-1]]
        together = log_total(by_kind)
        classes = _fitted_classes(np.column_stack([*likelihood, np.minimum(together, SURE)]))
        # A gene that is just very mutable has an excess in many sources, but no hotspot or kind to show for it.
        accounts = np.column_stack([mutable, together, 0 * mutable]) + np.log(RIVAL_SHARES)
        genuine = 1 - shares_of(accounts)[:, 0]
        classes = genuine[:, None] * classes + np.outer(1 - genuine, DRIVES[0] == DRIVES)
        self.by_source: Floats = factor * sum(
            (share * drives)[:, None] / if_in_class[drives]
            for share, drives in zip(classes.T, DRIVES, strict=True)
        )
        kinds = np.exp(by_kind - together[:, None])
        cancer_gene = 1 - classes[:, 0]
        self.table = pooled.assign(
            chance=classes @ DRIVES,
            cancer_gene=cancer_gene,
            missense_only=kinds[:, 0],
            truncating_only=kinds[:, 1],
            missense_chance=cancer_gene * (1 - kinds[:, 1]),
            truncating_chance=cancer_gene * (1 - kinds[:, 0]),
            cancers=(self.by_source > 0.5).sum(axis=1),
        )

    def tissue_factor(self, own_chance: Floats | None, cancer: str | None) -> Floats:
        """How much more each gene drives the cancers that are like this one than cancers at large.

        Cancers are alike if they have the same drivers, the gene at hand apart. This one's are its cohort's
        `own_chance`, and those of the sources of its type.
        """
        by_source, same = self.by_source, (self._atlas["sources"]["cancer"] == cancer).to_numpy()
        profiles = [by_source[:, same].max(axis=1)] if same.any() else []
        profiles += [] if own_chance is None else [own_chance]
        if not profiles:
            return np.ones(len(by_source))
        own = np.max(profiles, axis=0)[:, None]

        def over_other_genes(values: Floats) -> Floats:
            return np.asarray(np.maximum(values.sum(axis=0) - values, 0))

        # One more driver on each side, so that a cohort with hardly any resembles nothing.
        norms = np.sqrt((over_other_genes(own**2) + 1) * (over_other_genes(by_source**2) + 1))
        weight = np.exp(SIMILARITY * over_other_genes(own * by_source) / norms) * ~same
        weight *= (1 - OWN_TYPE * same.any()) / np.maximum(weight.mean(axis=1, keepdims=True), 1e-12)
        weight[:, same] = OWN_TYPE * len(same) / max(same.sum(), 1)
        return np.asarray(
            ((weight * by_source).sum(axis=1) + UNSEEN_TYPES) / (by_source.sum(axis=1) + UNSEEN_TYPES)
        )

    def _pooled(self) -> tuple[pd.DataFrame, Floats, Floats]:
        """Counts over all sources, and their log Bayes factors: for each kind of driver, and for a mutable gene."""
        evidence, genes = self._atlas["evidence"], self._atlas["genes"]

        def summed(values: pd.Series | Floats) -> Floats:
            return sums(self._gene, values, len(genes))

        patients = summed(
            self._atlas["sources"]["effective_patients"].to_numpy()[evidence["source"].cat.codes]
        )
        silent, silent_expected = summed(evidence["silent"]), summed(evidence["silent_expected"])
        shape = 1 / SHARED_DISPERSION + silent
        factor = shape / (1 / SHARED_DISPERSION + silent_expected)
        table = pd.DataFrame(
            {"codons": genes["codons"].to_numpy(np.float64), "patients": patients}, index=self._atlas.genes
        )
        log_factors = []
        for kind, dispersion in (("missense", MISSENSE_DISPERSION), ("truncating", TRUNCATING_DISPERSION)):
            observed, expected = summed(evidence[kind]), factor * summed(evidence[f"{kind}_expected"])
            excess = weigh_excess(
                observed, expected, dispersion + 1 / shape, patients / DILUTION, DEFAULT_PRIOR.missense
            )
            log_factors.append(excess.given - excess.without)
            table[kind], table[f"{kind}_expected"] = observed, expected
        causes = np.bincount(self.hypermutating["gene"], self.hypermutating["surprise"], len(genes))
        missense, truncating = log_factors[0] + self._hotspots(table) + causes, log_factors[1]
        by_kind = np.column_stack([missense, truncating, missense + truncating]) + np.log(DEFAULT_PRIOR.kinds)
        observed, expected = table["missense"].to_numpy(), table["missense_expected"].to_numpy()
        counts, by_covariates = (
            np.column_stack([silent, observed]),
            np.column_stack([silent_expected, expected / factor]),
        )
        mutable = log_mutable_factor(silent, silent_expected, MUTABLE_FOLD, SHARED_DISPERSION)
        mutable += log_chance_if_mutable(counts, by_covariates, MUTABLE_FOLD, MUTABLE_DISPERSION)
        mutable -= log_negative_binomial(observed, expected, MISSENSE_DISPERSION + 1 / shape)
        return table, by_kind, mutable

    def _hotspots(self, genes: pd.DataFrame) -> Floats:
        """The log Bayes factor for a residue that holds more of a gene's missense calls than chance allows."""
        site, count = _recurring(self._atlas["residues"])
        gene, codons = site // SITES_PER_GENE, genes["codons"].to_numpy()
        others = np.maximum(
            genes["missense"].to_numpy()[gene] - count, genes["missense_expected"].to_numpy()[gene]
        )
        mean = others / codons[gene]
        with_hotspot = [log_negative_binomial(count, mean + added, 1.0) for added in HOTSPOT_COUNTS]
        gain = np.logaddexp(*with_hotspot) - np.log(2) - log_negative_binomial(count, mean, SITE_DISPERSION)
        gain -= np.log(codons[gene] / HOTSPOTS_PER_DRIVER)
        # The calls of one allele may be an artefact of the caller that the sources had in common.
        alleles = self._atlas["alleles"]
        at, of_allele = _recurring(alleles, alleles["alt_aa"])
        commonest = pd.Series(of_allele).groupby(at).max().reindex(site, fill_value=0).to_numpy()
        commonest = np.minimum(commonest, count)
        artefact = np.log(ARTEFACT_SHARE) - commonest / ARTEFACT_COUNT - 2 * (count - commonest)
        gain -= np.logaddexp(0, artefact + gain)
        return np.asarray(np.bincount(gene, np.logaddexp(0, gain), len(genes)) + np.log(0.5))


def _recurring(table: pd.DataFrame, change: pd.Series | None = None) -> tuple[Ints, Floats]:
    """The site and the weight of each residue, or of each `change` of one, summed over the sources.

    What is seen once is dropped: leaving a source out must hide that too.
    """
    site = site_numbers(numbered(table))
    code, changes = (np.zeros_like(site), [0]) if change is None else pd.factorize(change)
    first, group = grouped(site * (len(changes) + 1) + code)
    kept = (np.bincount(group, table["tumours"]) > 1) & (code[first] >= 0)
    return site[first[kept]], sums(group, table["weight"], len(first))[kept]


def _fitted_classes(log_likelihood: Floats) -> Floats:
    """Each gene's posterior over the classes, whose shares are fitted by expectation-maximisation."""
    likelihood, shares = shares_of(log_likelihood), USUAL_SHARES
    for _ in range(60):
        shares = (class_sizes(likelihood, shares) + USUAL_GENES * USUAL_SHARES) / (
            len(likelihood) + USUAL_GENES
        )
    return shares_of(log_likelihood + np.log(shares))

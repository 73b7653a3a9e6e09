"""How many of the atlas's tumours a variant drives: by its residue, its neighbourhood and its change."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Ints, shares_of
from drivergraph.analytics.atlas.alignment import SPLICE, Landmarks, aligned, variants_of
from drivergraph.analytics.atlas.gene_prior import (
    HOTSPOT_COUNTS,
    SITE_DISPERSION,
    GenePrior,
)
from drivergraph.analytics.atlas.hypermutation import counted_in_full
from drivergraph.analytics.atlas.pooling import SITE, SITES_PER_GENE, landmarks, numbered, site_numbers
from drivergraph.analytics.integrated.background import log_negative_binomial
from drivergraph.analytics.integrated.events import MISSENSE
from drivergraph.analytics.integrated.recurrence import HOTSPOTS_PER_DRIVER
from drivergraph.model.atlas import Atlas
from drivergraph.model.lookup import among

# Genes less likely than this to be cancer genes have nothing to say of their residues.
LEAST_CHANCE = 0.1
# Widths, in residues, of a domain and of a stretch within it. Each is shrunk to the wider one by this count.
WIDTHS, SHRINKAGE = (12.0, 2.0), 3.0
# Mutations cluster for other reasons too, so only this much of the neighbours' excess is expected of a residue.
LIKE_NEIGHBOURS = 0.5
# The share of a selected stretch's residues that are selected themselves.
SELECTED_SHARE = 0.5
# At a residue, the usual mix of changes counts for this many calls. A rarer change than this is taken as this rare.
USUAL_CALLS, LEAST_SHARE = 2.0, 0.02
SUBSTITUTION_PRIOR_CALLS = 10
# Percent of the residues of human proteins.
_PERCENT = "7.0 2.3 4.7 7.1 3.7 6.6 2.6 4.3 5.7 10.0 2.1 3.6 6.3 4.8 5.6 8.3 5.4 6.0 1.2 2.7"
_COMPOSITION = pd.Series(_PERCENT.split(), index=list("ACDEFGHIKLMNPQRSTVWY")).astype("float64") / 100


@dataclass(frozen=True, eq=False)
class VariantPrior:
    """The part of an atlas that judging a variant needs. A fitted model carries it, and needs no atlas again.

    `genes` has codons, patients, chance, observed and expected, of missense calls. `known` numbers genes by its
    rows. `substitutions` has ref_aa, alt_aa, share (of passengers) and severity.
    """

    genes: pd.DataFrame
    known: Landmarks
    substitutions: pd.DataFrame

    @classmethod
    def of(cls, atlas: Atlas, prior: GenePrior, only: pd.Index | None = None) -> "VariantPrior":
        table = prior.table
        kept = (table["cancer_gene"] >= LEAST_CHANCE) & (True if only is None else among(table.index, only))
        number = np.where(kept, kept.cumsum() - 1, -1)

        def rows(key: str) -> pd.DataFrame:
            found = numbered(atlas[key][number[atlas[key]["gene"].cat.codes] >= 0])
            found = counted_in_full(found, prior.hypermutating) if "weight" in found else found
            return found.assign(gene=number[found["gene"]])

        residues, alleles = rows("residues"), rows("alleles")
        # What only a source that is left out had made worth keeping must not show.
        alleles = alleles[alleles.groupby([*SITE, "alt_aa"])["tumours"].transform("sum") > 1]
        known = landmarks(residues, alleles, rows("offsets"))
        cancer = pd.factorize(atlas["sources"]["cancer"])[0][residues["source"].cat.codes]
        cancers = residues.assign(cancer=cancer).groupby(SITE)["cancer"].nunique()
        known.residues["cancers"] = cancers.to_numpy()
        genes = table.loc[kept, ["codons", "patients", "missense_chance", "missense", "missense_expected"]]
        genes = genes.set_axis(["codons", "patients", "chance", "observed", "expected"], axis="columns")
        return cls(genes, known, _substitutions(atlas["substitutions"]))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"genes": self.genes.reset_index(), "substitutions": self.substitutions, **vars(self.known)}

    @classmethod
    def from_tables(cls, tables: Mapping[str, pd.DataFrame]) -> "VariantPrior":
        known = Landmarks(*(tables[key] for key in Landmarks.__dataclass_fields__))
        return cls(tables["genes"].set_index("gene"), known, tables["substitutions"])

    def at(self, calls: pd.DataFrame) -> pd.DataFrame:
        """Of coding calls, for each missense, in-frame or splice one in one of the genes, a row with its index.

        `fold` is the atlas's driver mutations per passenger, among variants like it; `relative` is that against
        the whole gene's. `tumours` and `cancers` have the residue mutated. A splice call has a row only at a site
        that is known to skip an exon.
        """
        wanted = (calls["channel"] == MISSENSE) | (calls["consequence"] == "splice")
        calls = calls[wanted & among(calls["gene"], self.genes.index)]
        variants = aligned(variants_of(calls, self.genes.index), self.known)
        found = variants.merge(self.known.residues.drop(columns="ref_aa"), how="left", on=SITE)
        allele = (
            variants.merge(self.known.alleles, how="left", on=[*SITE, "alt_aa"])["weight"]
            .fillna(0)
            .to_numpy()
        )
        named = self.known.alleles.groupby(SITE, as_index=False)["weight"].sum()
        all_alleles = variants[SITE].merge(named, how="left")["weight"].fillna(0).to_numpy()
        gene, count = variants["gene"].to_numpy(), found["weight"].fillna(0).to_numpy()

        mutability, residue_severity, share, severity = self._of_changes(variants)
        chance, codons, observed, expected = (
            self.genes[column].to_numpy()[gene] for column in ("chance", "codons", "observed", "expected")
        )
        by_chance = expected / codons * mutability
        around = np.maximum(self._fold_around(gene, variants["residue"].to_numpy()) - 1, 0)
        around *= LIKE_NEIGHBOURS * chance * residue_severity
        at_residue = (
            _excess(count, by_chance, around * by_chance, chance * HOTSPOTS_PER_DRIVER / codons) / by_chance
        )
        unnamed = USUAL_CALLS + np.maximum(count - all_alleles, 0)
        of_change = (allele / share + unnamed * severity / residue_severity) / (all_alleles + unnamed)
        fold = np.where(variants["residue"].notna(), at_residue * of_change, around)
        table = pd.DataFrame(
            {
                "fold": fold,
                "relative": (fold + 0.5) / (chance * np.maximum(observed / expected - 1, 0) + 0.5),
                "tumours": found["tumours"].fillna(0).to_numpy(np.int64),
                "cancers": found["cancers"].fillna(0).to_numpy(np.int64),
            },
            index=calls.index,
        )
        return table[(variants["alt_aa"] != SPLICE).to_numpy() | (allele > 0)]

    def _of_changes(self, variants: pd.DataFrame) -> tuple[Floats, Floats, Floats, Floats]:
        """Of the amino acid, its mutability and mean severity; of the change, its share there and its severity."""
        table = self.substitutions
        of_residue = table.groupby("ref_aa")["share"].sum()
        mean_severity = (table["share"] * table["severity"]).groupby(table["ref_aa"]).sum() / of_residue
        residue = pd.DataFrame(
            {"share": of_residue, "mutability": of_residue / _COMPOSITION, "severity": mean_severity}
        )
        residue = residue.reindex(variants["ref_aa"])
        change = variants[["ref_aa", "alt_aa"]].merge(table, how="left")
        residue_severity = residue["severity"].fillna(1).to_numpy()
        share = (change["share"] / residue["share"].to_numpy()).fillna(0).clip(lower=LEAST_SHARE).to_numpy()
        severity = np.where(change["severity"].isna(), residue_severity, change["severity"])
        return residue["mutability"].fillna(1).clip(lower=0.2).to_numpy(), residue_severity, share, severity

    def _fold_around(self, gene: Ints, residue: Floats) -> Floats:
        """Calls per expected passenger at the neighbouring residues; where there is no residue, in the gene."""
        sites, genes = self.known.residues, self.genes
        at, weight = sites["gene"].to_numpy(), sites["weight"].to_numpy()
        # A hotspot says that its neighbours matter, but not that they matter as much.
        damped = np.minimum(weight, 1) + np.log(np.maximum(weight, 1))
        scattered = genes["observed"].to_numpy() - np.bincount(at, weight - damped, len(genes))
        fold = (np.maximum(scattered, 0) / genes["expected"].to_numpy())[gene].clip(0.5)
        codons, per_residue = (
            genes["codons"].to_numpy()[gene],
            (genes["expected"] / genes["codons"]).to_numpy()[gene],
        )
        placed, steps = ~np.isnan(residue), np.arange(-3 * int(WIDTHS[0]), 3 * int(WIDTHS[0]) + 1)
        nearby = residue[placed, None] + steps
        keys = pd.Index(site_numbers(sites))
        counts = np.append(damped, 0)[
            keys.get_indexer((gene[placed, None] * SITES_PER_GENE + nearby.astype(np.intp)).ravel())
        ].reshape(nearby.shape)
        inside = (nearby > 0) & (nearby <= np.maximum(codons, residue)[placed, None])
        for width in WIDTHS:
            kernel = np.exp(-(steps**2) / (2 * width**2)) * (steps != 0)
            passengers = per_residue[placed] * np.einsum("cs,s->c", inside, kernel)
            fold[placed] = (np.einsum("cs,s->c", counts, kernel) + SHRINKAGE) / (
                passengers + SHRINKAGE / fold[placed]
            )
        return np.asarray(fold)


def _excess(count: Floats, by_chance: Floats, like_neighbours: Floats, hotspot: Floats) -> Floats:
    """The expected driver calls at a residue, which is neutral, selected as its neighbours are, or a hotspot."""
    sizes = len(HOTSPOT_COUNTS)
    added = np.column_stack(np.broadcast_arrays(0, like_neighbours / SELECTED_SHARE, *HOTSPOT_COUNTS))
    prior = np.column_stack(
        np.broadcast_arrays(1 - SELECTED_SHARE, SELECTED_SHARE, *[hotspot / sizes] * sizes)
    )
    mean = by_chance[:, None] + added
    spread = SITE_DISPERSION * by_chance[:, None] ** 2 + added**2
    posterior = shares_of(
        np.log(prior + 1e-300) + log_negative_binomial(count[:, None], mean, spread / mean**2)
    )
    return np.asarray(
        (posterior * added * (1 + added * (count[:, None] - mean) / (mean + spread))).sum(axis=1)
    )


def _substitutions(by_source: pd.DataFrame) -> pd.DataFrame:
    """Severity is how much commoner a change is in selected genes than among the same tumours' passengers."""
    totals = by_source.groupby("source", observed=True)[["passengers", "selected"]].transform("sum")
    by_source = by_source.assign(if_alike=by_source["passengers"] * totals["selected"] / totals["passengers"])
    table = by_source.groupby(["ref_aa", "alt_aa"], as_index=False)[
        ["passengers", "selected", "if_alike"]
    ].sum()
    return table[["ref_aa", "alt_aa"]].assign(
        share=(table["passengers"] / table["passengers"].sum()).astype("float64"),
        severity=(
            (table["selected"] + SUBSTITUTION_PRIOR_CALLS) / (table["if_alike"] + SUBSTITUTION_PRIOR_CALLS)
        ).astype("float64"),
    )

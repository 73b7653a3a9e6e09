"""Alleles that cause hypermutation. Their carriers count for almost nothing, which would hide them."""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Mask
from drivergraph.analytics.atlas.pooling import ALLELE, SITE, numbered, site_numbers
from drivergraph.model.atlas import Atlas

# The carriers' mean weight is under this, and they are of this many sources: an artefact is of one or two.
MOST_WEIGHT, FEWEST_SOURCES = 0.05, 3
# The change must be one that hypermutated tumours seldom repeat, or their own signature explains it. One with
# this share of their repeated changes says nothing. A rarer one is a surprise, summed in logs over its carriers.
COMMON_SHARE, LEAST_SURPRISE = 0.005, 7.0


def hypermutating_alleles(atlas: Atlas) -> pd.DataFrame:
    """gene (its number), residue, alt_aa, tumours and surprise."""
    alleles = numbered(atlas["alleles"])
    alleles = alleles[_at_sites(alleles, alleles[alleles["weight"] < MOST_WEIGHT * alleles["tumours"]])]
    found = alleles.groupby(ALLELE, as_index=False).agg(
        tumours=("tumours", "sum"), weight=("weight", "sum"), sources=("source", "nunique")
    )
    found = found[(found["weight"] < MOST_WEIGHT * found["tumours"]) & (found["tumours"] > 1)]
    residues = numbered(atlas["residues"])
    found = found.merge(
        residues.loc[_at_sites(residues, found), [*SITE, "ref_aa"]].dropna().drop_duplicates(SITE)
    )
    share = found.groupby(["ref_aa", "alt_aa"])["gene"].transform("size") / max(len(found), 1)
    found["surprise"] = found["tumours"] * np.log(COMMON_SHARE / share)
    evident = (found["sources"] >= FEWEST_SOURCES) & (found["surprise"] >= LEAST_SURPRISE)
    return found.loc[evident, [*ALLELE, "tumours", "surprise"]]


def counted_in_full(table: pd.DataFrame, alleles: pd.DataFrame) -> pd.DataFrame:
    """Numbered residues or alleles, in which the carriers at these `alleles`' residues have a weight of one."""
    return table.assign(weight=table["weight"].mask(_at_sites(table, alleles), table["tumours"]))


def _at_sites(table: pd.DataFrame, others: pd.DataFrame) -> Mask:
    return np.asarray(pd.Index(site_numbers(table)).isin(site_numbers(others)))

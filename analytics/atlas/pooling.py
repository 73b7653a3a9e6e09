"""An atlas's residues and alleles, summed over its sources. Genes are whole numbers here."""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Ints
from drivergraph.analytics.atlas.alignment import Landmarks

SITE = ["gene", "residue"]
ALLELE = [*SITE, "alt_aa"]
SITES_PER_GENE = 10**6


def numbered(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(gene=table["gene"].cat.codes.astype("int64"))


def site_numbers(table: pd.DataFrame) -> Ints:
    """One whole number for each gene and residue."""
    return np.asarray(table["gene"].to_numpy(np.intp) * SITES_PER_GENE + table["residue"].to_numpy(np.intp))


def landmarks(residues: pd.DataFrame, alleles: pd.DataFrame, offsets: pd.DataFrame) -> Landmarks:
    """Residues and alleles get `tumours` and `weight`. A residue's amino acid is the one most often written."""
    kinds = {"gene": "int64", "residue": "float64", "tumours": "int64", "weight": "float64"}
    residues = residues.astype({**kinds, "ref_aa": "str"})
    alleles = alleles.astype({**kinds, "alt_aa": "str", "alt": "str", "position": "float64"})
    written = residues.groupby([*SITE, "ref_aa"], as_index=False)["tumours"].sum()
    amino_acids = written.sort_values("tumours", ascending=False, kind="stable").drop_duplicates(SITE)
    sites = residues.groupby(SITE, as_index=False)[["tumours", "weight"]].sum()
    return Landmarks(
        residues=sites.merge(amino_acids.drop(columns="tumours"), how="left"),
        alleles=alleles.groupby(ALLELE, as_index=False)[["tumours", "weight"]].sum(),
        places=alleles[[*ALLELE, "position", "alt"]].dropna(subset="position").drop_duplicates(),
        offsets=offsets[["gene", "offset"]].astype({"gene": "int64", "offset": "float64"}).drop_duplicates(),
    )

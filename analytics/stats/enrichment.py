"""Pathways that hold more of a gene list than a draw from the background would."""

from collections.abc import Collection, Mapping

import pandas as pd
from scipy.stats import false_discovery_control, hypergeom

from drivergraph.model.errors import InputError
from drivergraph.model.lookup import among
from drivergraph.model.reference import Pathways


def enrichment(
    genes: Collection[str],
    pathways: Pathways,
    background: Collection[str],
    *,
    min_size: int = 5,
    ease: bool = False,
) -> pd.DataFrame:
    """One-sided hypergeometric tests, with everything counted within `background`. Best first.

    The Benjamini-Hochberg FDR is over all pathways with `min_size` genes there, hit or not.
    `ease` takes one from each overlap before the test.
    """
    background = frozenset(background)
    genes = background.intersection(genes)
    if not genes or genes == background:
        raise InputError(
            f"The list holds {len(genes):,} of the {len(background):,} background genes, so nothing can be "
            "enriched. Choose another `background=`, or another list."
        )
    members = pathways.members[among(pathways.members["gene"], pd.Index(list(background)))]
    size = members.groupby("pathway").size()
    size = size[size >= min_size]
    if size.empty:
        raise InputError(f"No pathway has {min_size} genes in the background. Lower `min_size=`.")
    found = members[members["gene"].isin(genes)].sort_values("gene").groupby("pathway")["gene"]
    hits = found.size().reindex(size.index, fill_value=0)
    expected = size * len(genes) / len(background)
    p = hypergeom.sf(hits - 1 - ease, len(background), size, len(genes))
    table = pd.DataFrame({"hits": hits, "size": size, "expected": expected, "fold": hits / expected, "p": p})
    table = table.assign(fdr=false_discovery_control(p), genes=found.agg(", ".join))
    return table[hits > 0].reset_index().sort_values(["p", "pathway"], ignore_index=True)


def with_agreement(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Join several runs' tables; `runs_enriched` counts the runs in which a pathway has an FDR below 0.05."""
    table = pd.concat(tables, names=["run"]).reset_index("run").reset_index(drop=True)
    if len(tables) > 1:
        enriched = (table["fdr"] < 0.05).groupby(table["pathway"]).transform("sum")
        table.insert(table.columns.get_loc("genes"), "runs_enriched", enriched)
    return table

"""Invented genes, the drivers among them, their pathways and their network."""

import numpy as np
import pandas as pd
from numpy.random import Generator

GENES_PER_PATHWAY = 40
DRIVERS_PER_PATHWAY = 5


def invent_genes(count: int, drivers: int, random: Generator) -> pd.DataFrame:
    """One row per gene. `share` is the share of patients in whom the gene drives; zero for passengers."""
    codons = np.clip(random.lognormal(np.log(450), 0.7, count), 60, 30_000).astype(np.int64)
    chosen = random.choice(count, drivers, replace=False)
    place = np.arange(drivers)
    share, oncogene = np.zeros(count), np.zeros(count, dtype=bool)
    share[chosen] = np.maximum(0.45 / (1 + place) ** 0.7, 0.02)
    oncogene[chosen] = place % 2 == 1
    pathways = max(count // GENES_PER_PATHWAY, 1)
    pathway = random.integers(pathways, size=count)
    pathway[chosen] = place // DRIVERS_PER_PATHWAY % pathways
    level = random.normal(4, 2, count)
    level[chosen] = random.normal(6, 1, drivers)
    return pd.DataFrame(
        {
            "gene": _numbered("SIMG", count),
            "codons": codons,
            "chromosome": np.arange(count) % 22 + 1,
            "start": 1_000_000 + np.arange(count) // 22 * 100_000,
            "share": share,
            "oncogene": oncogene,
            "pathway": pathway,
            "level": level,
        }
    )


def invent_patients(count: int) -> pd.Index:
    return _numbered("SIM-P", count)


def _numbered(prefix: str, count: int) -> pd.Index:
    width = max(len(str(count)), 4)
    return pd.Index([f"{prefix}{number:0{width}}" for number in range(1, count + 1)], dtype="str")


def invent_network(genes: pd.DataFrame, edges: int, random: Generator) -> pd.DataFrame:
    """Exactly `edges` pairs of gene positions, `first` < `second`, with scale-free degrees.

    A third of the edges stay within a pathway. Drivers are well connected, but seldom the largest hubs.
    """
    count = len(genes)
    weight = np.minimum(1 + random.pareto(1.5, count), np.sqrt(count))
    weight[genes["share"] > 0] += 4
    order = np.argsort(genes["pathway"].to_numpy(), kind="stable")
    pathway = genes["pathway"].to_numpy()[order]
    bounds = np.concatenate([[0], np.cumsum(weight[order])])
    low, high = (bounds[np.searchsorted(pathway, pathway, side)] for side in ("left", "right"))
    pairs = np.empty(0, dtype=np.int64)
    while len(pairs) < edges:
        first = np.searchsorted(bounds, random.uniform(0, bounds[-1], edges), "right") - 1
        local = random.random(edges) < 1 / 3
        spot = random.uniform(np.where(local, low[first], 0), np.where(local, high[first], bounds[-1]))
        ends = np.sort(order[np.stack([first, np.searchsorted(bounds, spot, "right") - 1])], axis=0)
        pairs = pd.unique(np.concatenate([pairs, (ends[0] * count + ends[1])[ends[0] != ends[1]]]))
    first, second = np.divmod(np.sort(pairs[:edges]), count)
    return pd.DataFrame({"first": first, "second": second})

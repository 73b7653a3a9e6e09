"""The part of the reference network that has expression, ready for correlating."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Ints
from drivergraph.model.errors import InputError, examples
from drivergraph.model.lookup import among
from drivergraph.model.network import Network
from drivergraph.model.profiles import Expression, Transform

_SAMPLES_PER_BLOCK = 256


@dataclass(frozen=True, eq=False)
class ExpressedNetwork:
    """Genes sorted by symbol, and each pair once, sorted, as positions with first < second."""

    genes: pd.Index
    first: Ints
    second: Ints
    notes: Sequence[str] = ()


def expressed_network(network: Network, *tables: Expression) -> ExpressedNetwork:
    """Keep the genes that have a value in every sample of every table."""
    genes = network.genes
    for table in tables:
        genes = genes[among(genes, table.values.index)]
    incomplete = np.zeros(len(genes), dtype=bool)
    for table in tables:
        incomplete |= table.values.isna().any(axis="columns").loc[genes].to_numpy()
    left_out = f"{incomplete.sum():,} network genes were left out for missing expression values"
    notes = [f"{left_out}: {examples(genes[incomplete])}."] if incomplete.any() else []
    genes = genes[~incomplete]
    first, second = distinct_pairs(*network.ends(genes), len(genes))[:2]
    if not len(first):
        cause = notes[0] if notes else "Check that both name genes in the same way, or load gene names first."
        raise InputError(f"No edge of the network joins two genes that have expression. {cause}")
    return ExpressedNetwork(genes, first, second, notes)


def distinct_pairs(a: Ints, b: Ints, gene_count: int) -> tuple[Ints, Ints, Ints]:
    """Both ends of the sorted, distinct, unordered pairs, and the pair that each (a, b) became."""
    keys, pair = np.unique(np.minimum(a, b) * gene_count + np.maximum(a, b), return_inverse=True)
    return keys // gene_count, keys % gene_count, pair


def expression_matrix(tables: Sequence[Expression], transform: Transform, genes: pd.Index) -> Floats:
    """Genes by samples: the tables side by side, each sorted by patient. Blocks spare whole-matrix copies."""
    values = np.empty((len(genes), sum(table.values.shape[1] for table in tables)))
    filled = 0
    for table in tables:
        order = table.values.columns.argsort()
        for start in range(0, len(order), _SAMPLES_PER_BLOCK):
            block = Expression(table.values.iloc[:, order[start : start + _SAMPLES_PER_BLOCK]], table.scale)
            width = block.values.shape[1]
            values[:, filled : filled + width] = block.transformed(transform, genes).to_numpy()
            filled += width
    return values


def require_same_scale(tumours: Expression, normals: Expression) -> None:
    if tumours.scale != normals.scale:
        raise InputError(
            f"Tumour expression is on the {tumours.scale} scale and that of the normals on the {normals.scale} "
            "scale, so they cannot be compared. Load both in the same unit (see `expression_scale=`)."
        )

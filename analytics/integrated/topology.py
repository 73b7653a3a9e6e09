"""A gene's place in the network."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, triu

from drivergraph.analytics.arrays import Floats
from drivergraph.model.network import Network

# Blocks of these sizes stay in the processor's cache.
_GENES_PER_BLOCK = 4096
_EDGES_PER_BLOCK = 512


def placed(network: Network | None, genes: pd.Index) -> tuple[csr_array, dict[str, NDArray[np.generic]]]:
    """The adjacency of `genes`, and each one's degree and effective size. With no network, that size is unknown."""
    if network is None:
        nowhere = {
            "degree": np.zeros(len(genes), dtype=np.int64),
            "effective_size": np.full(len(genes), np.nan),
        }
        return csr_array((len(genes), len(genes))), nowhere
    adjacency = network.adjacency(genes)
    return adjacency, {"degree": np.diff(adjacency.indptr), "effective_size": effective_size(adjacency)}


def effective_size(adjacency: csr_array) -> Floats:
    """Burt's measure: the degree, less the mean number of links that a neighbour has to the others.

    A member of one dense complex scores about 1; a gene that joins separate groups, about its degree.
    """
    degree = np.diff(adjacency.indptr)
    links, joined = np.zeros(len(degree)), np.flatnonzero(degree > 1)
    links[joined] = _links_among_neighbours(adjacency[joined][:, joined])
    return np.asarray(degree - links / np.maximum(degree, 1))


def _links_among_neighbours(adjacency: csr_array) -> Floats:
    """Each link is counted from both its ends.

    An edge's two genes have as many neighbours in common as their rows, packed as bits, have bits in common.
    """
    size = adjacency.shape[0]
    edges = triu(adjacency, 1, format="coo")
    shared = np.zeros(edges.nnz)
    for first in range(0, size, _GENES_PER_BLOCK):
        block = adjacency[:, first : first + _GENES_PER_BLOCK].tocoo()
        words = np.zeros((size, _GENES_PER_BLOCK // 64), dtype=np.uint64)
        np.add.at(words, (block.row, block.col // 64), np.uint64(1) << (block.col % 64).astype(np.uint64))
        for start in range(0, edges.nnz, _EDGES_PER_BLOCK):
            part = slice(start, start + _EDGES_PER_BLOCK)
            common = words.take(edges.row[part], axis=0) & words.take(edges.col[part], axis=0)
            shared[part] += np.bitwise_count(common).sum(axis=1, dtype=np.uint16)
    return np.asarray(np.bincount(edges.row, shared, size) + np.bincount(edges.col, shared, size))


def among_neighbours(adjacency: csr_array, support: Floats) -> dict[str, Floats]:
    """The sum of `support` over each gene's neighbours, and what as many random edges would give."""
    degree = np.diff(adjacency.indptr)
    return {
        "neighbour_support": adjacency @ support,
        "expected_support": degree * (support * degree).sum() / max(degree.sum(), 1),
    }


def known_nearby(adjacency: csr_array, known: Floats, visible: Floats) -> list[Floats]:
    """Log enrichments of `known` among the `visible` genes: neighbours, and those that share a neighbour."""
    degree = np.diff(adjacency.indptr)
    share = (known * degree).sum() / max((visible * degree).sum(), 1)
    onward = 1 / np.maximum(degree, 1)

    def two_steps(values: Floats) -> Floats:
        # Walks that return to their start are taken out: they would show a gene its own label.
        return np.asarray(adjacency @ (onward * (adjacency @ values)) - values * (adjacency @ onward))

    return [
        np.log((adjacency @ known + 1) / (share * (adjacency @ visible) + 1)),
        np.log((two_steps(known) + 0.5) / (share * two_steps(visible) + 0.5)),
    ]

"""A gene's place in the network."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from drivergraph.analytics.compiled import parallel_kernel, prange
from drivergraph.analytics.integrated.events import Floats

_BLOCKS = 64


def effective_size(adjacency: csr_array) -> Floats:
    """Burt's measure: the degree, less the mean number of links that a neighbour has to the others.

    A member of one dense complex scores about 1; a gene that joins separate groups, about its degree.
    """
    degree = np.diff(adjacency.indptr)
    links = _links_among_neighbours(adjacency.indptr.astype(np.uint64), adjacency.indices.astype(np.uint32))
    return np.asarray(degree - links / np.maximum(degree, 1))


@parallel_kernel
def _links_among_neighbours(indptr: NDArray[np.uint64], indices: NDArray[np.uint32]) -> NDArray[np.int64]:
    """Each link is counted from both its ends."""
    size = len(indptr) - 1
    links = np.zeros(size, dtype=np.int64)
    for block in prange(_BLOCKS):
        is_neighbour = np.zeros(size, dtype=np.uint8)
        for gene in range(block, size, _BLOCKS):
            neighbours = indices[indptr[gene] : indptr[gene + 1]]
            is_neighbour[neighbours] = 1
            found = 0
            for neighbour in neighbours:
                for edge in range(indptr[neighbour], indptr[neighbour + 1]):
                    found += is_neighbour[indices[edge]]
            links[gene] = found
            is_neighbour[neighbours] = 0
    return links


def among_neighbours(adjacency: csr_array, marked: Floats) -> tuple[Floats, Floats]:
    """The sum of `marked` over each gene's neighbours, and what as many random edges would give."""
    degree = np.diff(adjacency.indptr)
    return adjacency @ marked, degree * (marked * degree).sum() / max(degree.sum(), 1)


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

"""Stage 4. Each gene's labels across patients, rebuilt as a convex mix of the nearest genes' labels.

Everything follows from squared distances. 0/1 labels are packed 64 patients to a word, which makes those
distances exact and cheap, and no BLAS call can let the number of threads decide a tie.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Floats, Ints, Mask
from drivergraph.analytics.bits import count_bits
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel
from drivergraph.analytics.lpdriver.simplex import simplex_minimum

Labels = Mask | Floats  # patients by genes
Coordinates = NDArray[Any]  # patients, or words of patients, by genes

RIDGE = 1.0
_QUERIES_PER_BLOCK = 16
_GENES_PER_TILE = 256


def neighbourhood_similarity(labels: Labels, neighbours: int) -> csr_array:
    """Genes by genes. Each row sums to 1 over the gene's nearest neighbours; ties go to the earlier gene."""
    count = labels.shape[1]
    coordinates = _packed(labels) if labels.dtype == bool else np.ascontiguousarray(labels)
    nearest = np.empty((count, min(neighbours, count - 1)), dtype=np.intp)
    _find_nearest(-(-count // _QUERIES_PER_BLOCK), coordinates, nearest)
    weights = np.empty(nearest.shape)
    _find_weights(count, coordinates, nearest, weights)
    starts = np.arange(count + 1) * nearest.shape[1]
    similarity = csr_array((weights.ravel(), nearest.ravel(), starts), shape=(count, count))
    similarity.eliminate_zeros()
    return similarity


def _packed(labels: NDArray[Any]) -> Coordinates:
    words = np.zeros((-(-len(labels) // 64), labels.shape[1]), dtype=np.uint64)
    for patient, row in enumerate(labels):
        words[patient // 64] |= row.astype(np.uint64) << np.uint64(patient % 64)
    return words


@kernel
def _squared_gap(a: Any, b: Any) -> Any:
    if isinstance(a, np.float64):
        return (a - b) ** 2
    return np.uint64(count_bits(a ^ b))


@kernel
def _squared_distances(coordinates: Coordinates, start: int | np.intp, stop: int) -> Coordinates:
    """From each of the genes start..stop to every gene, in tiles that stay in the cache."""
    count = coordinates.shape[1]
    distances = np.zeros((stop - start, count), dtype=coordinates.dtype)
    for tile in range(0, count, _GENES_PER_TILE):
        first, last = np.uintp(tile), np.uintp(min(tile + _GENES_PER_TILE, count))  # unsigned, to vectorise
        for row in range(len(coordinates)):
            for query in range(stop - start):
                own = coordinates[row, start + query]
                for other in range(first, last):
                    distances[query, other] += _squared_gap(own, coordinates[row, other])
    return distances


@parallel_kernel
def _find_nearest(turns: Turns, coordinates: Coordinates, nearest: Ints) -> None:
    count = coordinates.shape[1]
    for block in turns:
        start = block * _QUERIES_PER_BLOCK
        stop = min(start + _QUERIES_PER_BLOCK, count)
        squared = _squared_distances(coordinates, start, stop)
        for gene in range(start, stop):
            _pick_smallest(squared[gene - start], gene, nearest[gene])


@kernel
def _pick_smallest(squared: Coordinates, own: int, picked: Ints) -> None:
    """Insertion sort on the distances themselves: the authors' program sees ties after the square root."""
    distances = np.full(len(picked), np.inf)
    bound = np.inf
    for other in range(len(squared)):
        if squared[other] >= bound or other == own:
            continue
        distance, place = np.sqrt(np.float64(squared[other])), len(picked) - 1
        if distance >= distances[place]:
            continue
        while place > 0 and distances[place - 1] > distance:
            distances[place], picked[place] = distances[place - 1], picked[place - 1]
            place -= 1
        distances[place], picked[place] = distance, other
        if distances[-1] < np.inf:
            bound = squared[picked[-1]]


@parallel_kernel
def _find_weights(turns: Turns, coordinates: Coordinates, nearest: Ints, weights: Floats) -> None:
    for gene in turns:
        simplex_minimum(_local_gram(coordinates, gene, nearest[gene]), weights[gene])


@kernel
def _local_gram(coordinates: Coordinates, gene: int, neighbours: Ints) -> Floats:
    """Inner products of the steps from a gene to its neighbours, by the law of cosines, plus the ridge."""
    size = len(neighbours)
    local = np.empty((len(coordinates), size + 1), dtype=coordinates.dtype)
    for row in range(len(coordinates)):
        for place in range(size):
            local[row, place] = coordinates[row, neighbours[place]]
        local[row, size] = coordinates[row, gene]
    squared = _squared_distances(local, np.intp(0), size)  # a bare 0 would be compiled apart
    gram = np.empty((size, size))
    for a in range(size):
        for b in range(size):
            gram[a, b] = (float(squared[a, size] + squared[b, size]) - float(squared[a, b])) / 2
        gram[a, a] += RIDGE
    return gram

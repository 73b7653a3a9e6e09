"""Structural distances: how unlike the rings of two nodes are, summed outwards."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel
from drivergraph.analytics.struc2vec.rings import rings_by_distance

# Alignments computed side by side, in the processor's vector registers.
_LANES = 16
# Batches are dealt round this many shares, so that every thread gets long and short rings.
_SHARES = 64


@dataclass(frozen=True, eq=False)
class Distances:
    """One layer: the compared pairs of nodes that both have a ring this far out, each pair once."""

    first: NDArray[np.int64]
    second: NDArray[np.int64]
    distance: Floats


def pairs_of_like_degree(degree: NDArray[np.integer], rng: np.random.Generator) -> NDArray[np.int64]:
    """Pair each node with floor(2 log2 n) + 1 others of the nearest degrees. Returns shape (2, pairs).

    Of two degrees equally near, the higher comes first; within the last degree used the choice is random.
    """
    size = len(degree)
    wanted = min(int(2 * np.log2(size)) + 1, size - 1)
    partners = np.empty((size, wanted), dtype=np.int64)
    for own in np.unique(degree):
        remoteness = 2 * np.abs(degree - own) - (degree > own)
        limit = np.partition(remoteness, wanted)[wanted]
        certain, candidates = np.flatnonzero(remoteness < limit), np.flatnonzero(remoteness == limit)
        for place, node in enumerate(np.flatnonzero(degree == own)):
            if limit == 0:
                drawn = rng.choice(len(candidates) - 1, wanted, replace=False)
                partners[node] = candidates[drawn + (drawn >= place)]
            else:
                drawn = rng.choice(candidates, wanted + 1 - len(certain), replace=False)
                partners[node] = np.concatenate([certain[certain != node], drawn])
    first, second = np.repeat(np.arange(size), wanted), partners.ravel()
    # A pair stays with the node that chose it, which keeps the batches of alignments full.
    _, once = np.unique(np.minimum(first, second) * size + np.maximum(first, second), return_index=True)
    return np.stack([first[once], second[once]])


def structural_distances(
    adjacency: csr_array, pairs: NDArray[np.int64], *, max_layer: int | None, compress: bool
) -> Iterator[Distances]:
    """Yield f_k = f_(k-1) + DTW(ring k of one node, ring k of the other) for k = 0 .. `max_layer`.

    The alignment is exact. Degrees x >= y cost (x + 0.5) / (y + 0.5) - 1, times the larger of their counts
    if the rings are compressed.
    """
    first, second = pairs
    distance = np.zeros(len(first))
    for rings in islice(rings_by_distance(adjacency), None if max_layer is None else max_layer + 1):
        rings = rings if compress else rings.expanded()
        length = np.diff(rings.indptr)
        kept = np.flatnonzero((length[first] > 0) & (length[second] > 0))
        if not len(kept):
            return
        kept = kept[np.argsort(first[kept] * (length.max() + 1) + length[second[kept]], kind="stable")]
        first, second = first[kept], second[kept]
        place = np.arange(len(first)) - np.searchsorted(first, first)
        batches = np.append(np.flatnonzero(place % _LANES == 0), len(first))
        shifted = rings.degrees + np.float32(0.5)
        costs = np.empty(len(first), dtype=np.float32)
        _align_batches(_SHARES, rings.indptr, shifted, rings.counts, first, second, batches, costs)
        distance = distance[kept] + costs
        yield Distances(first, second, distance)


@parallel_kernel
def _align_batches(
    turns: Turns,
    indptr: NDArray[np.int64],
    degrees: NDArray[np.float32],
    counts: NDArray[np.float32],
    first: NDArray[np.int64],
    second: NDArray[np.int64],
    batches: NDArray[np.int64],
    costs: NDArray[np.float32],
) -> None:
    for share in turns:
        for batch in range(share, len(batches) - 1, _SHARES):
            start, stop = batches[batch], batches[batch + 1]
            _align(indptr, degrees, counts, first[start], second[start:stop], costs[start:stop])


@kernel
def _align(
    indptr: NDArray[np.int64],
    degrees: NDArray[np.float32],
    counts: NDArray[np.float32],
    node: int,
    others: NDArray[np.int64],
    costs: NDArray[np.float32],
) -> None:
    """Warp one node's ring onto those of `others`, interleaved lane by lane. The last is the longest."""
    cells = (indptr[others[-1] + 1] - indptr[others[-1]]) * _LANES
    other_degrees, other_counts = np.ones(cells, dtype=np.float32), np.ones(cells, dtype=np.float32)
    for lane, other in enumerate(others):
        for place in range(indptr[other + 1] - indptr[other]):
            other_degrees[place * _LANES + lane] = degrees[indptr[other] + place]
            other_counts[place * _LANES + lane] = counts[indptr[other] + place]
    other_inverses = np.reciprocal(other_degrees)
    above = np.full(cells + _LANES, np.inf, dtype=np.float32)
    row = above.copy()
    above[:_LANES] = 0
    for entry in range(indptr[node], indptr[node + 1]):
        _fill_row(degrees[entry], counts[entry], other_degrees, other_inverses, other_counts, above, row)
        above[:_LANES] = np.inf
        above, row = row, above
    for lane, other in enumerate(others):
        costs[lane] = above[(indptr[other + 1] - indptr[other]) * _LANES + lane]


@kernel
def _fill_row(
    degree: np.float32,
    count: np.float32,
    degrees: NDArray[np.float32],
    inverses: NDArray[np.float32],
    counts: NDArray[np.float32],
    above: NDArray[np.float32],
    row: NDArray[np.float32],
) -> None:
    inverse = np.float32(1) / degree
    for cell in range(len(degrees)):
        cost = abs(degree - degrees[cell]) * max(inverse, inverses[cell]) * max(count, counts[cell])
        row[cell + _LANES] = cost + min(min(above[cell], above[cell + _LANES]), row[cell])

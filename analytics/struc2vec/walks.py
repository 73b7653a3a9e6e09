"""Random walks on the multilayer graph whose links join structurally similar nodes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Floats, Ints
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel
from drivergraph.analytics.struc2vec.distances import Distances


@dataclass(frozen=True, eq=False)
class Layers:
    """Row `layer * size + node` lists the node's `targets` in that layer, with their cumulative chances.

    `up` is, per row, the chance that an attempt to change layer goes up.
    """

    size: int
    indptr: NDArray[np.int64]
    targets: NDArray[np.int32]
    cumulative: NDArray[np.float32]
    up: Floats


def build_layers(distances: Iterable[Distances], size: int) -> Layers:
    parts = []
    for layer in distances:
        rows, columns = np.concatenate([[layer.first, layer.second], [layer.second, layer.first]], axis=1)
        links = csr_array((np.tile(layer.distance, 2), (rows, columns)), shape=(size, size))
        present = np.flatnonzero(np.diff(links.indptr))
        parts.append(_transitions(links.indptr, links.indices, links.data, present))
    lengths, targets, cumulative, up = map(np.concatenate, zip(*parts, strict=True))
    return Layers(size, np.concatenate([[0], np.cumsum(lengths)]), targets, cumulative, up)


@kernel
def _transitions(
    indptr: NDArray[np.integer],
    indices: NDArray[np.integer],
    distance: Floats,
    present: Ints,
) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32], Floats]:
    lengths, up = np.zeros(len(indptr) - 1, dtype=np.int64), np.zeros(len(indptr) - 1)
    targets, cumulative = np.empty(len(indices), dtype=np.int32), np.empty(len(indices), dtype=np.float32)
    # Each node's chances sum to 1. The margin keeps rounding from lifting equal chances above their mean.
    mean_chance = len(present) / len(indices) * (1 + 1e-9)
    kept = 0
    for node in present:
        own = distance[indptr[node] : indptr[node + 1]]
        # Measured from the nearest, so that one weight is 1 however large the distances are.
        nearest, weight = own.min(), 0.0
        for each in own:
            weight += np.exp(nearest - each)
        total, above_mean = 0.0, 0
        for place in range(len(own)):
            chance = np.exp(nearest - own[place]) / weight
            total += chance
            above_mean += chance > mean_chance
            if chance > 1e-9:  # below the resolution of a draw
                targets[kept], cumulative[kept] = indices[indptr[node] + place], total
                kept += 1
                lengths[node] += 1
        pull = np.log(above_mean + math.e)
        up[node] = pull / (pull + 1)
    return lengths, targets[:kept], cumulative[:kept], up


def random_walks(
    layers: Layers, *, per_node: int, length: int, stay: float, rng: np.random.Generator
) -> NDArray[np.int32]:
    """Return one walk per row: `per_node` rounds, each starting once from every node in shuffled order.

    With chance `stay` a walk steps within its layer and records the node; otherwise it tries another layer.
    """
    starts = np.concatenate([rng.permutation(layers.size) for _ in range(per_node)])
    seeds = rng.integers(2**64, size=len(starts), dtype=np.uint64)
    tables = (layers.indptr, layers.targets, layers.cumulative, layers.up)
    walks = np.empty((len(starts), length), dtype=np.int32)
    _walk(len(starts), *tables, layers.size, starts, seeds, stay, walks)
    return walks


@parallel_kernel
def _walk(
    turns: Turns,
    indptr: NDArray[np.int64],
    targets: NDArray[np.int32],
    cumulative: NDArray[np.float32],
    up: Floats,
    size: int,
    starts: NDArray[np.int64],
    seeds: NDArray[np.uint64],
    stay: float,
    walks: NDArray[np.int32],
) -> None:
    for walk in turns:
        state, node, floor = seeds[walk], starts[walk], 0
        walks[walk, 0] = node
        for step in range(1, walks.shape[1]):
            state, draw = _uniform(state)
            while draw >= stay:
                row = floor + node
                if draw - stay < (1 - stay) * up[row]:
                    if row + size < len(up) and up[row + size] > 0:
                        floor += size
                elif floor > 0:
                    floor -= size
                state, draw = _uniform(state)
            low, high, share = indptr[floor + node], indptr[floor + node + 1] - 1, draw / stay
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if cumulative[middle] <= share else (low, middle)
            node = np.int64(targets[low])
            walks[walk, step] = node


@kernel
def _uniform(state: np.uint64) -> tuple[np.uint64, np.float64]:
    """SplitMix64. Each walk carries its own state, so threads cannot change it."""
    state += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, np.float64((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53

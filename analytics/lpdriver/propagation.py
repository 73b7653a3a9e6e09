"""Stage 5. Label propagation: the F that solves F = alpha S F + (1 - alpha) Y."""

import numpy as np
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Floats, Ints
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel
from drivergraph.analytics.lpdriver.similarity import Labels

# Scores are rounded, so that genes whose exact scores are equal tie and are not ordered by rounding error.
_DECIMALS = 10
_TOLERANCE = 1e-13
_PATIENTS_PER_TILE = 64


def propagate(similarity: csr_array, labels: Labels, alpha: float) -> Floats:
    """Scores in [0, 1], as patients by genes."""
    # Updating the most used neighbours first, in place, takes far fewer rounds than the plain iteration.
    use = np.bincount(similarity.indices, similarity.data, minlength=labels.shape[1])
    order = np.argsort(-use, kind="stable")
    scores = labels.astype(np.float64, order="C")
    starts, neighbours = similarity.indptr.astype(np.intp), similarity.indices.astype(np.intp)
    tiles = -(-len(scores) // _PATIENTS_PER_TILE)
    _propagate_tiles(tiles, starts, neighbours, similarity.data, order, int((use > 0).sum()), alpha, scores)
    return np.round(scores, _DECIMALS, out=scores)


@parallel_kernel
def _propagate_tiles(
    turns: Turns,
    starts: Ints,
    neighbours: Ints,
    weights: Floats,
    order: Ints,
    used: int,
    alpha: float,
    scores: Floats,
) -> None:
    """Only the first `used` genes of `order` are anyone's neighbour, so the rest need a single update."""
    for tile in turns:
        part = scores[tile * _PATIENTS_PER_TILE : (tile + 1) * _PATIENTS_PER_TILE]
        own, current = np.empty((len(order), len(part))), np.empty((len(order), len(part)))
        for gene in range(len(order)):
            for patient in range(len(part)):
                own[gene, patient] = current[gene, patient] = (1 - alpha) * part[patient, gene]
        change = 1.0
        while change * alpha > _TOLERANCE * (1 - alpha):
            change = _update(starts, neighbours, weights, order[:used], alpha, own, current)
        _update(starts, neighbours, weights, order[used:], alpha, own, current)
        for gene in range(len(order)):
            for patient in range(len(part)):
                part[patient, gene] = current[gene, patient]


@kernel
def _update(
    starts: Ints,
    neighbours: Ints,
    weights: Floats,
    genes: Ints,
    alpha: float,
    own: Floats,
    current: Floats,
) -> float:
    """One Gauss-Seidel round over `genes`. Returns the largest rise: scores only grow toward their limit."""
    width = own.shape[1]
    total, rise = np.empty(width), np.zeros(width)
    for gene in genes:
        for patient in range(width):
            total[patient] = 0.0
        for entry in range(starts[gene], starts[gene + 1]):
            weight, neighbour = weights[entry], np.uintp(neighbours[entry])
            for patient in range(width):
                total[patient] += weight * current[neighbour, patient]
        for patient in range(width):
            score = own[gene, patient] + alpha * total[patient]
            rise[patient] = max(rise[patient], score - current[gene, patient])
            current[gene, patient] = score
    largest = 0.0
    for patient in range(width):
        largest = max(largest, rise[patient])
    return largest

"""An exact solver for the small quadratic programme behind each gene's neighbour weights."""

import numpy as np

from drivergraph.analytics.arrays import Floats, Ints, Mask
from drivergraph.analytics.compiled import kernel

_SLACK = 1e-11
_PATIENCE = 3


@kernel
def simplex_minimum(gram: Floats, weights: Floats) -> None:
    """Set `weights` to the w >= 0 with sum 1 that minimises w' gram w, for a positive definite `gram`.

    That is v / sum(v) for the v >= 0 that minimises v' gram v / 2 - sum(v), found by block principal
    pivoting: swap every variable that breaks optimality, or only the last when that stops helping.
    """
    size = len(gram)
    free, wrong = np.ones(size, dtype=np.bool_), np.empty(size, dtype=np.intp)
    fewest, patience = size + 1, _PATIENCE
    while True:
        v = _solve_on(gram, free)
        count = _find_wrong(gram, v, free, wrong)
        if count == 0:
            break
        first = 0
        if count < fewest:
            fewest, patience = count, _PATIENCE
        elif patience > 0:
            patience -= 1
        else:
            first = count - 1
        for variable in wrong[first:count]:
            free[variable] = not free[variable]
    total = 0.0
    for value in v:
        total += max(value, 0.0)
    for a in range(size):
        weights[a] = max(v[a], 0.0) / total


@kernel
def _find_wrong(gram: Floats, v: Floats, free: Mask, wrong: Ints) -> int:
    """List the free variables that are negative and the others that should rise, and return how many."""
    size, largest, count = len(gram), 0.0, 0
    slope = np.zeros(size)
    for a in range(size):
        largest = max(largest, v[a])
        for b in range(size):
            slope[b] += v[a] * gram[a, b]
    for a in range(size):
        if v[a] < -_SLACK * largest if free[a] else slope[a] - 1 < -_SLACK:
            wrong[count] = a
            count += 1
    return count


@kernel
def _solve_on(gram: Floats, is_free: Mask) -> Floats:
    """Solve gram v = 1 on the free variables by symmetric elimination; the others are zero."""
    free, size = np.empty(len(gram), dtype=np.intp), 0
    for a in range(len(gram)):
        free[size] = a
        size += is_free[a]
    system = np.empty((size, size + 1))
    for a in range(size):
        system[a, size] = 1.0
        for b in range(a, size):
            system[a, b] = gram[free[a], free[b]]
    end = np.uintp(size + 1)  # unsigned indices let the inner loop vectorise
    for pivot in range(size):
        inverse = 1 / system[pivot, pivot]
        for row in range(pivot + 1, size):
            factor = system[pivot, row] * inverse
            for column in range(np.uintp(row), end):
                system[row, column] -= factor * system[pivot, column]
    v = np.zeros(len(gram))
    for row in range(size - 1, -1, -1):
        rest = system[row, size]
        for column in range(row + 1, size):
            rest -= system[row, column] * v[free[column]]
        v[free[row]] = rest / system[row, row]
    return v

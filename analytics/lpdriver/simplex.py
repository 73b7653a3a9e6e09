"""An exact solver for the small quadratic programme behind each gene's neighbour weights."""

import numpy as np

from drivergraph.analytics.compiled import kernel
from drivergraph.analytics.lpdriver.correlation import Floats, Positions

_SLACK = 1e-11
_PATIENCE = 3


@kernel
def simplex_minimum(gram: Floats) -> Floats:
    """Minimise w' gram w over w >= 0 with sum 1, for a positive definite `gram`.

    That is v / sum(v) for the v >= 0 that minimises v' gram v / 2 - sum(v), found by block principal
    pivoting: swap every variable that breaks optimality, or only the last when that stops helping.
    """
    size = len(gram)
    free = np.ones(size, dtype=np.bool_)
    fewest, patience = size + 1, _PATIENCE
    while True:
        v = _solve_on(gram, np.flatnonzero(free))
        slope = np.full(size, -1.0)
        for a in range(size):
            for b in range(size):
                slope[b] += v[a] * gram[a, b]
        wrong = np.flatnonzero(np.where(free, v < -_SLACK * v.max(), slope < -_SLACK))
        if len(wrong) == 0:
            v = np.maximum(v, 0.0)
            weights: Floats = v / v.sum()
            return weights
        if len(wrong) < fewest:
            fewest, patience = len(wrong), _PATIENCE
        elif patience > 0:
            patience -= 1
        else:
            wrong = wrong[-1:]
        for variable in wrong:
            free[variable] = not free[variable]


@kernel
def _solve_on(gram: Floats, free: Positions) -> Floats:
    """Solve gram v = 1 on the `free` variables by symmetric elimination; the others are zero."""
    size = len(free)
    system = np.ones((size, size + 1))
    for a in range(size):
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

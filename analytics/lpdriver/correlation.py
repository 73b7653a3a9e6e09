"""Pearson's r along network edges, and what one sample more or less makes of it.

The work is O(edges x samples): no gene-by-gene matrix is ever built.
"""

from collections.abc import Iterator

import numpy as np

from drivergraph.analytics.arrays import Floats, Ints, Mask
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel

_CELLS_PER_BLOCK = 1 << 19
# Where removing a sample leaves less than this share of a gene's variance, subtraction loses too many digits.
_LITTLE_VARIANCE = 1e-3


class EdgeCorrelations:
    """`r` holds each edge's correlation over the reference samples, or 0 where a gene is constant.

    `values` is genes by samples, `reference` flags samples, and `first` and `second` are each edge's rows.
    To toggle a sample is to remove it from the reference if it is in it, and to add it otherwise.
    """

    def __init__(self, values: Floats, reference: Mask, first: Ints, second: Ints) -> None:
        self.values, self.first, self.second = np.ascontiguousarray(values), first, second
        self.reference = reference
        self.size = int(reference.sum())
        self._members = np.flatnonzero(reference)
        # A toggle changes a centred sum of products by this factor times the sample's own product.
        self._factor = np.where(reference, -self.size / (self.size - 1), self.size / (self.size + 1))
        self._mean, self._squares, self._leverage = moments = np.ones((3, len(values)))
        _gene_moments(len(values), self.values, self._members, self._factor, *moments)
        self._products = np.empty(len(first))
        _edge_products(len(first), self.values, self._members, self._mean, first, second, self._products)
        spread = np.sqrt(self._squares[first] * self._squares[second])
        self.r: Floats = np.clip(self._products / np.where(spread > 0, spread, np.inf), -1, 1)

    def bounds_after_toggle(self) -> tuple[Floats, Floats]:
        """Per edge, a lower and an upper bound on |r| after any one toggle."""
        a, b = self._leverage[self.first], self._leverage[self.second]
        shift = np.sqrt(a * b) + 1e-9
        loose = np.maximum(a, b) > 1 - _LITTLE_VARIANCE
        low = (np.abs(self.r) - shift) / np.sqrt((1 + a) * (1 + b))
        high = (np.abs(self.r) + shift) / np.sqrt(np.where(loose, 1, (1 - a) * (1 - b)))
        return np.where(loose, 0, low), np.where(loose, 1, high)

    def toggled(self, edges: Ints | None = None) -> Iterator[tuple[Ints, Floats]]:
        """Yield blocks of `edges` (default: all) with r after each sample's toggle, as edges by samples."""
        edges = np.arange(len(self.r)) if edges is None else edges
        step = max(_CELLS_PER_BLOCK // len(self.reference), 1)
        for start in range(0, max(len(edges), 1), step):
            block = edges[start : start + step]
            r = np.empty((len(block), len(self.reference)))
            ends = self.first[block], self.second[block]
            genes = self._mean, self._squares, self._leverage
            _toggle(
                len(block), self.values, self._members, self._factor, *genes, *ends, self._products[block], r
            )
            yield block, r


@kernel
def _centre(row: Floats, members: Ints) -> float:
    """The mean, taken about the first value so that a constant gene centres to exactly zero."""
    origin, total = float(row[members[0]]), 0.0
    for sample in members:
        total += row[sample] - origin
    return origin + total / len(members)


@kernel
def _centred_products(x: Floats, x_mean: float, y: Floats, y_mean: float, members: Ints) -> float:
    total = 0.0
    for sample in members:
        total += (x[np.uintp(sample)] - x_mean) * (y[np.uintp(sample)] - y_mean)
    return total


@parallel_kernel
def _gene_moments(
    turns: Turns,
    values: Floats,
    members: Ints,
    factor: Floats,
    mean: Floats,
    squares: Floats,
    leverage: Floats,
) -> None:
    """Mean, centred sum of squares, and the largest relative change that one toggle makes to that sum."""
    for gene in turns:
        row = values[gene]
        mean[gene] = _centre(row, members)
        squares[gene] = _centred_products(row, mean[gene], row, mean[gene], members)
        largest = 0.0
        for sample in range(len(row)):
            largest = max(largest, abs(factor[sample]) * (row[sample] - mean[gene]) ** 2)
        if squares[gene] > 0:
            leverage[gene] = largest / squares[gene]


@parallel_kernel
def _edge_products(
    turns: Turns,
    values: Floats,
    members: Ints,
    mean: Floats,
    first: Ints,
    second: Ints,
    products: Floats,
) -> None:
    for edge in turns:
        a, b = first[edge], second[edge]
        products[edge] = _centred_products(values[a], mean[a], values[b], mean[b], members)


@parallel_kernel
def _toggle(
    turns: Turns,
    values: Floats,
    members: Ints,
    factor: Floats,
    mean: Floats,
    squares: Floats,
    leverage: Floats,
    first: Ints,
    second: Ints,
    products: Floats,
    out: Floats,
) -> None:
    for edge in turns:
        a, b = first[edge], second[edge]
        x, y, r = values[a], values[b], out[edge]
        x_mean, y_mean, xx, yy, xy = mean[a], mean[b], squares[a], squares[b], products[edge]
        for sample in range(len(r)):
            u, v, c = x[sample] - x_mean, y[sample] - y_mean, factor[sample]
            r[sample] = _ratio(xy + c * u * v, (xx + c * u * u) * (yy + c * v * v))
        for gene in (a, b):
            if squares[gene] > 0 and leverage[gene] > 1 - _LITTLE_VARIANCE:
                _redo_without_farthest(x, y, values[gene], mean[gene], members, r)


@kernel
def _ratio(products: float, squares: float) -> float:
    r = products / np.sqrt(squares) if squares > 0 else 0.0
    return min(max(r, -1.0), 1.0)


@kernel
def _redo_without_farthest(
    x: Floats, y: Floats, lopsided: Floats, centre: float, members: Ints, r: Floats
) -> None:
    """Compute r afresh without the one sample that holds nearly all the variance of `lopsided`."""
    place = 0
    for other in range(len(members)):
        if abs(lopsided[members[other]] - centre) > abs(lopsided[members[place]] - centre):
            place = other
    farthest, rest = members[place], np.empty(len(members) - 1, dtype=np.intp)
    for other in range(len(rest)):
        rest[other] = members[other + (other >= place)]
    x_mean, y_mean = _centre(x, rest), _centre(y, rest)
    xx, yy = _centred_products(x, x_mean, x, x_mean, rest), _centred_products(y, y_mean, y, y_mean, rest)
    r[farthest] = _ratio(_centred_products(x, x_mean, y, y_mean, rest), xx * yy)

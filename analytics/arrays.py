"""Small array operations that the models share. Most stand in for a library's, which is many times slower here."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


def sums(group: Ints | pd.Series, values: NDArray[Any] | pd.Series, groups: int) -> Floats:
    """Of the `values` in each group, numbered from 0. `bincount` alone gives whole numbers if there are none."""
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def distinct(numbers: Ints) -> Ints:
    """`np.unique` of numbers from 0 up. Its hashing takes many times as long as this sort."""
    ordered = np.sort(numbers)
    return np.asarray(ordered[np.diff(ordered, prepend=-1) > 0])


def grouped(key: NDArray[Any]) -> tuple[Ints, Ints]:
    """Each distinct key's first row, in the order of the keys, and each row's group. Quick if nearly sorted."""
    _, first, group = np.unique(key, return_index=True, return_inverse=True)
    return first, group


def beside_equal(ordered: NDArray[Any]) -> Mask:
    """Which values equal the one before or the one after."""
    same = np.zeros(len(ordered) + 1, dtype=bool)
    same[1:-1] = ordered[1:] == ordered[:-1]
    return same[:-1] | same[1:]


def log_total(logs: Floats) -> Floats:
    """Per row, the log of the sum of the exponentials. Each row has a finite value."""
    logs = np.asfortranarray(logs)
    top = logs.max(axis=1)
    return np.asarray(top + np.log(np.exp(logs - top[:, None]).sum(axis=1)))


def shares_of(logs: Floats) -> Floats:
    """Per row, the exponentials as shares of their sum."""
    logs = np.asfortranarray(logs)
    values = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(values / values.sum(axis=1, keepdims=True))


def class_sizes(likelihood: Floats, shares: Floats, weight: Floats | float = 1) -> Floats:
    """The `weight` of rows that each class of a mixture is expected to hold: the E step of fitting its `shares`."""
    # Unlike a matrix product, einsum sums in the same order with any number of threads.
    scale = weight / np.einsum("gc,c->g", likelihood, shares)
    return np.asarray(shares * np.einsum("gc,g->c", likelihood, scale))

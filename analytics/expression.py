"""Each patient's expression of the genes ranked for them."""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Ints
from drivergraph.model.lookup import positions
from drivergraph.model.profiles import Expression

# A gene whose standard deviation is no more than this does not vary.
FLAT = 1e-9
_TUMOURS_PER_BLOCK = 64


def with_expression(calls: pd.DataFrame, expression: Expression | None) -> pd.DataFrame:
    """Add `expression`, on a log2 scale, and `expression_z`, its standard score among the cohort's tumours."""
    if expression is None or calls.empty:
        return calls
    row = positions(calls["gene"], expression.values.index)
    level, mean, spread = levels_at(expression, row, positions(calls["patient"], expression.values.columns))
    score = (level - mean) / np.where(spread > FLAT, spread, np.nan)
    return calls.assign(expression=level.round(3), expression_z=score.round(3))


def levels_at(expression: Expression, row: Ints, column: Ints) -> tuple[Floats, Floats, Floats]:
    """For each cell, its log2 level, and its gene's mean and standard deviation. A place of -1 gives NaN.

    Tumours are taken a few at a time, since copies of the whole matrix take gigabytes in a large cohort.
    """
    level, blocks = np.full(len(row), np.nan), []
    block_of = np.where(row >= 0, column // _TUMOURS_PER_BLOCK, -1)
    for block, start in enumerate(range(0, expression.values.shape[1], _TUMOURS_PER_BLOCK)):
        part = Expression(expression.values.iloc[:, start : start + _TUMOURS_PER_BLOCK], expression.scale)
        levels, cells = part.transformed("log2").to_numpy(), np.flatnonzero(block_of == block)
        level[cells] = levels[row[cells], column[cells] - start]
        blocks.append(_moments(levels))
    counts, means, squares = np.stack(blocks, axis=1)
    count = counts.sum(axis=0)
    mean = (counts * means).sum(axis=0) / np.maximum(count, 1)
    variance = (squares + counts * (means - mean) ** 2).sum(axis=0) / np.where(count > 1, count - 1, np.nan)
    return level, np.append(mean, np.nan)[row], np.append(np.sqrt(variance), np.nan)[row]


def _moments(levels: Floats) -> Floats:
    """Of each row's known values: their number, their mean and their summed squares about it."""
    known = ~np.isnan(levels)
    count = known.sum(axis=1)
    mean = np.where(known, levels, 0).sum(axis=1) / np.maximum(count, 1)
    centred = np.where(known, levels - mean[:, None], 0)
    return np.stack([count, mean, np.einsum("gt,gt->g", centred, centred)])

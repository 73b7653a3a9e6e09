"""Each patient's expression of the genes ranked for them."""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats
from drivergraph.model.network import among, positions
from drivergraph.model.profiles import Expression


def with_expression(calls: pd.DataFrame, expression: Expression | None) -> pd.DataFrame:
    """Add `expression`, on a log2 scale, and `expression_z`, its standard score among the cohort's tumours."""
    if expression is None or calls.empty:
        return calls
    measured = expression.values.index
    genes = measured[among(measured, calls["gene"])]
    levels = expression.transformed("log2", genes)
    row, column = positions(calls["gene"], genes), positions(calls["patient"], levels.columns)
    known = (row >= 0) & (column >= 0)
    row, (mean, spread) = row[known], mean_and_spread(levels)
    own, score = np.full((2, len(calls)), np.nan)
    own[known] = levels.to_numpy()[row, column[known]]
    score[known] = (own[known] - mean[row]) / np.where(spread > 1e-9, spread, np.nan)[row]
    return calls.assign(expression=own.round(3), expression_z=score.round(3))


def mean_and_spread(levels: pd.DataFrame) -> tuple[Floats, Floats]:
    """Each gene's mean and standard deviation, over the tumours that have a value."""
    return levels.mean(axis="columns").to_numpy(), levels.std(axis="columns").to_numpy()

"""Bootstrap intervals, and paired differences that share their resamples."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from drivergraph.model.errors import unknown_name
from drivergraph.model.evaluation import BASELINES

Values = NDArray[np.float64]


def resampling_weights(size: int, resamples: int, random: np.random.Generator) -> NDArray[np.float32]:
    """How often each of `size` items is drawn, a column per resample. Column 0 is the data as they are."""
    weights = np.ones((resamples + 1, size), dtype=np.float32)
    for row in weights[1:]:
        row[:] = np.bincount(random.integers(size, size=size), minlength=size)
    return np.ascontiguousarray(weights.T)


def estimate(values: Values, name: str) -> dict[str, Values]:
    """From values by resample (the first axis), the estimate and its 95% percentile interval."""
    values = values.round(12)
    low, high = np.percentile(values[1:], [2.5, 97.5], axis=0)
    return {name: values[0], f"{name}_low": low, f"{name}_high": high}


def reference(against: str | None, figures: Mapping[str, float]) -> str:
    """The name that was asked for, or else the baseline with the best figure."""
    if against is None:
        return max((name for name in BASELINES if name in figures), key=lambda name: figures[name])
    if against not in figures:
        raise unknown_name("compared run or baseline", against, figures)
    return against


def verdict(run: str, against: str, low: ArrayLike, high: ArrayLike, labels: Sequence[str]) -> str:
    """Put in words the intervals of the paired differences, one per label."""
    outcome = np.select([np.greater(low, 0), np.less(high, 0)], ["better", "worse"], "no clear difference")
    parts = pd.Series(labels).groupby(outcome, sort=False).agg(", ".join)
    return f"{run} against {against}: " + "; ".join(f"{word} in {on}" for word, on in parts.items()) + "."

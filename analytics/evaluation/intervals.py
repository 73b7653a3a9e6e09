"""Bootstrap intervals, and paired differences that share their resamples."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.analytics.arrays import Floats
from drivergraph.model.errors import unknown_name
from drivergraph.model.evaluation import BASELINES


def resampling_weights(size: int, resamples: int, random: np.random.Generator) -> NDArray[np.float32]:
    """How often each of `size` items is drawn, a column per resample. Column 0 is the data as they are."""
    weights = np.ones((resamples + 1, size), dtype=np.float32)
    for row in weights[1:]:
        row[:] = np.bincount(random.integers(size, size=size), minlength=size)
    return np.ascontiguousarray(weights.T)


def _estimate(values: Floats, name: str) -> dict[str, Floats]:
    """From values by resample (the first axis), the estimate and its 95% percentile interval."""
    values = values.round(12)
    low, high = np.percentile(values[1:], [2.5, 97.5], axis=0)
    return {name: values[0], f"{name}_low": low, f"{name}_high": high}


def compared(resampled: Mapping[str, Floats], against: str | None, measure: str) -> dict[str, pd.DataFrame]:
    """For each name, from values by resample and figure: a row per figure with its interval and its gain.

    Unless `against` names the rival, it is the baseline that is best in that very figure.
    """
    if against is not None and against not in resampled:
        raise unknown_name("compared run or baseline", against, resampled)
    rivals = [against] if against is not None else [name for name in BASELINES if name in resampled]
    stacked = np.stack([resampled[name] for name in rivals], axis=-1)
    best = stacked[0].round(12).argmax(axis=-1)
    bar = stacked[:, np.arange(len(best)), best]
    return {
        name: pd.DataFrame(
            {
                **_estimate(values, measure),
                "against": np.array(rivals)[best],
                **_estimate(values - bar, "gain"),
            }
        )
        for name, values in resampled.items()
    }


def verdict(run: str, rows: pd.DataFrame, labels: Sequence[str]) -> str:
    """Put in words the gains that `compared` found; there is a label per row."""
    outcomes = [rows["gain_low"] > 0, rows["gain_high"] < 0]
    words = np.select(outcomes, ["better than ", "worse than "], "not clearly apart from ")
    parts = pd.Series(labels).groupby(words + rows["against"].to_numpy(dtype=str), sort=False).agg(", ".join)
    return f"{run} is " + "; ".join(f"{outcome} in {figures}" for outcome, figures in parts.items()) + "."

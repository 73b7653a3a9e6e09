"""What is known of a gene apart from its mutations and the network: its constraint and expression."""

import math

import numpy as np
import pandas as pd

from drivergraph.model.profiles import Profiles

SAMPLES_FOR_A_MEDIAN = 1000


def constraint(covariates: pd.DataFrame) -> pd.Series:
    """How badly healthy people tolerate the loss of each gene, as a percentile from 0 to 1."""
    table = covariates.reindex(columns=["loeuf", "pli"]).astype("float64")
    return percentile(-table["loeuf"]).fillna(percentile(table["pli"]))


def expression_level(profiles: Profiles) -> pd.Series:
    """The percentile of each gene's median expression, in tumours or in normals, whichever is higher.

    Normals count because a suppressor may be silenced in the very tumours that it drives.
    """
    matrices = [_thinned(one.values) for one in (profiles.expression, profiles.normal) if one is not None]
    levels = [percentile(_medians(values)) for values in matrices if not _is_centred(values)]
    return pd.concat(levels, axis="columns").max(axis="columns") if levels else pd.Series(dtype="float64")


def _thinned(values: pd.DataFrame) -> pd.DataFrame:
    step = math.ceil(len(values.columns) / SAMPLES_FOR_A_MEDIAN)
    return values[values.columns.sort_values()[::step]] if step > 1 else values


def _medians(values: pd.DataFrame) -> pd.Series:
    """Of each row. Sorting takes a tenth of the time of pandas' own, and puts missing values last."""
    ordered = np.array(values, order="C")
    ordered.sort(axis=1)
    known, rows = np.count_nonzero(~np.isnan(ordered), axis=1), np.arange(len(ordered))
    return pd.Series((ordered[rows, (known - 1) // 2] + ordered[rows, known // 2]) / 2, values.index)


def _is_centred(values: pd.DataFrame) -> bool:
    """Z-scores put every gene near 0, and so say nothing of which genes are expressed."""
    if np.mean(values.to_numpy() < 0) < 0.2:
        return False
    return bool(_medians(values).std() < values.std(axis="columns").median())


def percentile(values: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    """From 0 to 1, within each column."""
    return (values.rank() - 0.5) / values.count()

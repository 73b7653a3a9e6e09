"""Counting each person once, where a method sees only some of a cohort's samples."""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Mask
from drivergraph.model.design import Design


def further_samples(design: Design, patients: pd.Index) -> list[str]:
    """Those of `patients` for whom another of them stands: their person or, failing that, its first other sample."""
    repeats = patients[patients.isin(design.repeats)].sort_values()
    person = repeats.map(design.person_of)
    return list(repeats[person.isin(patients) | person.duplicated()])


def drawn(counted: Mask, size: int, seed: int) -> Mask:
    """So many of the `counted` samples. The others have no say in which."""
    chosen = counted.copy()
    chosen[counted] = np.random.default_rng(seed).permutation(counted.sum()) < size
    return chosen

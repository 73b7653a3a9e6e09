"""Finding genes, patients and other texts among many."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def positions(values: pd.Series | pd.Index, index: pd.Index) -> NDArray[np.intp]:
    """Where each text stands in `index`, or -1. Quicker than get_indexer, which makes a Python string of each."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return np.asarray(np.append(positions(values.dtype.categories, index), -1)[values.array.codes])
    found = pc.index_in(pa.array(values.astype("str")), pa.array(index.astype("str")), skip_nulls=True)
    return np.array(found.fill_null(-1), dtype=np.intp)


def among(values: pd.Series | pd.Index, others: pd.Series | pd.Index) -> NDArray[np.bool_]:
    """Like isin, which is slow on many `others` of text."""
    return positions(values, pd.Index(others)) >= 0

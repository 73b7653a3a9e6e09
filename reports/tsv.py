"""A table as TSV. Arrow puts it together, as a ranking has millions of cells."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from drivergraph.model.text import for_tsv

_ROWS_AT_ONCE = 20_000


def tsv_pieces(table: pd.DataFrame) -> Iterator[bytes]:
    yield ("\t".join(map(_cell, table.columns)) + "\n").encode()
    columns = [_cells(column) for _, column in table.items()]
    for start in range(0, len(table) if columns else 0, _ROWS_AT_ONCE):
        cells = (texts.take(places[start : start + _ROWS_AT_ONCE]) for texts, places in columns)
        lines = pc.binary_join_element_wise(*cells, "\t", null_handling="replace").cast(pa.binary())
        # A reader would pass over an empty line.
        yield b"\n".join(line or b'""' for line in lines.to_pylist()) + b"\n"


def _cells(column: pd.Series) -> tuple[pa.Array, pa.Array]:
    """The distinct texts, and each row's place among them: a ranking repeats a gene's evidence for every carrier."""
    if column.dtype == object:
        # It may hold lists, which have no hash.
        places, distinct = np.where(column.isna(), -1, np.arange(len(column))), column
    else:
        places, distinct = column.factorize()
    if column.dtype.kind == "f":
        texts = _decimals(distinct.to_numpy(dtype=f"f{column.dtype.itemsize}"))
    elif column.dtype.kind in "iub":
        texts = pa.array(distinct).cast(pa.string())
    else:
        texts = pa.array(map(_cell, distinct.tolist()), pa.string())
    return texts, pa.array(places, mask=places < 0)


def _decimals(values: np.ndarray) -> pa.Array:
    """As Python writes them. Arrow does the same much faster, except for whole, tiny and huge numbers."""
    other = (values == values.round()) | ~((abs(values) > 1e-4) & (abs(values) < 1e6))
    return pc.replace_with_mask(
        pa.array(values).cast(pa.string()), other, pa.array(map(str, values[other]), pa.string())
    )


def _cell(value: object) -> str:
    return for_tsv(",".join(map(str, value)) if isinstance(value, list) else str(value))

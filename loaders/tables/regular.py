"""The quick way to read a block of lines, by Arrow, which serves if each line is one whole row."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
from numpy.typing import NDArray

from drivergraph.loaders.tables.cells import MISSING

TEXT = pa.large_string()
CATEGORY = pa.dictionary(pa.int32(), TEXT)

Types = Mapping[int, pa.DataType]
Cells = tuple[pa.Table, NDArray[np.float32]]

_MANY_COLUMNS = 256


def read(block: bytes, separator: str, width: int, texts: Types, numbers: Sequence[int]) -> Cells | None:
    """The columns at the places `texts` and `numbers`, or None if the block is not so regular."""
    is_wide = len(numbers) >= _MANY_COLUMNS and max(texts) < numbers[0]
    if is_wide and (cells := _read_wide(block, separator, width, texts, numbers)):
        return cells
    table = _read_columns(block, separator, width, {**texts, **dict.fromkeys(numbers, pa.float32())})
    if table is None:
        return None
    values = np.empty((len(table), len(numbers)), dtype=np.float32)
    for place, column in enumerate(table.columns[len(texts) :]):
        values[:, place] = column.to_numpy()
    return table.select(range(len(texts))), values


def _read_wide(
    block: bytes, separator: str, width: int, texts: Types, numbers: Sequence[int]
) -> Cells | None:
    """Arrow pays for each column of each block, so a matrix's numbers are given to it as one long column."""
    mark, first = separator.encode(), numbers[0]
    rows = [line.split(mark, first) for line in block.splitlines()]
    if any(len(row) <= first or row[-1].count(mark) != width - first - 1 for row in rows):
        return None
    labels = b"".join(mark.join(row[:-1]) + b"\n" for row in rows)
    column = b"\n".join([*(row[-1].replace(mark, b"\n") for row in rows), b""])
    table = _read_columns(labels, separator, first, texts)
    flat = None if b'"' in column else _read_columns(column, separator, 1, {0: pa.float32()})
    if table is None or flat is None:
        return None
    values = flat[0].to_numpy().reshape(len(rows), width - first)
    return table, values if len(numbers) == width - first else values[:, np.array(numbers) - first]


def _read_columns(block: bytes, separator: str, width: int, types: Types) -> pa.Table | None:
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(block),
            arrow_csv.ReadOptions(
                column_names=[str(place) for place in range(width)],
                block_size=min(max(1 << 20, width << 13), 1 << 30),
            ),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                column_types={str(place): kind for place, kind in types.items()},
                include_columns=[str(place) for place in types],
                null_values=MISSING,
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if b'"' not in block:
        return table
    last = block.rstrip(b"\r\n").rpartition(b"\n")[2]
    closed = last.count(b'"') % 2 == 0 and separator.encode() + b' "' not in block
    return table if closed and len(table) == block.count(b"\n") + (block[-1:] != b"\n") else None

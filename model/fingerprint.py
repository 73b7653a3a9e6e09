"""A checksum of values alone: not of the order of rows or columns, of their types, or of empty columns."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Float = TypeVar("Float", bound=np.floating)


def fingerprint(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(_content(part)).digest())
    return digest.hexdigest()


def _content(part: object) -> bytes:
    if isinstance(part, bytes):
        return part
    if isinstance(part, pd.DataFrame):
        return _table(part)
    if isinstance(part, np.ndarray):
        return _content([part.dtype.name, *part.shape]) + part.astype(part.dtype.newbyteorder("<")).tobytes()
    if isinstance(part, pd.Index):
        return _content(part.tolist())
    if dataclasses.is_dataclass(part):
        return _content({field.name: getattr(part, field.name) for field in dataclasses.fields(part)})
    if isinstance(part, Mapping):
        return fingerprint(*(piece for key in sorted(part) for piece in (key, part[key]))).encode()
    return json.dumps(sorted(part) if isinstance(part, set | frozenset) else part).encode()


def _table(table: pd.DataFrame) -> bytes:
    if not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(names="(index)")
    filled = [name for name in sorted(table) if table[name].count()]
    keys, texts = row_keys(table[filled])
    return fingerprint(filled, np.sort(keys), *texts).encode()


def row_keys(table: pd.DataFrame) -> tuple[NDArray[np.uint64], list[bytes]]:
    """A hash of each row, equal where the rows are. It rests on each column's sorted texts, whose digests follow."""
    keys, digests = np.zeros(len(table), dtype=np.uint64), []
    for _, column in table.items():
        cells, digest = _cells(column)
        digests.append(digest)
        keys += cells
        _mix(keys)
    return keys, digests


def _cells(column: pd.Series) -> tuple[NDArray[np.uint64], bytes]:
    """A number's bits, or a text's place among the column's sorted texts; and a digest of those texts."""
    column = column.convert_dtypes() if column.dtype == object else column
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        return canonical(column.to_numpy(dtype=np.float64, na_value=np.nan)).view(np.uint64), b""
    coded = pa.chunked_array(pa.array(column.astype("str"))).combine_chunks().dictionary_encode()
    order = pc.array_sort_indices(coded.dictionary)
    places = np.zeros(len(order) + 1, dtype=np.uint64)
    places[order.to_numpy()] = np.arange(len(order)) + 1
    texts = coded.dictionary.take(order)
    lengths = pc.binary_length(texts).to_numpy().astype("<i8")
    digest = hashlib.sha256(lengths)
    digest.update(texts.buffers()[2][: lengths.sum()])
    return places[coded.indices.fill_null(-1).to_numpy()], digest.digest()


def canonical(numbers: NDArray[Float]) -> NDArray[Float]:
    """A copy in which equal values have equal bits: zero has two patterns, and NaN has many."""
    numbers = numbers + 0
    np.copyto(numbers, np.nan, where=np.isnan(numbers))
    return numbers


def _mix(keys: NDArray[np.uint64]) -> None:
    """Spread each bit over all 64, by the last step of SplitMix64. No two numbers become one."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys ^= keys >> np.uint64(shift)
        keys *= np.uint64(factor)
    keys ^= keys >> np.uint64(31)

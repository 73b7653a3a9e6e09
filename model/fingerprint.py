"""A checksum of data that ignores the order of its rows and columns."""

import dataclasses
import hashlib
from collections.abc import Mapping

import numpy as np
import pandas as pd


def fingerprint(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(_content(part)).digest())
    return digest.hexdigest()


def _content(part: object) -> bytes:
    if isinstance(part, pd.DataFrame):
        table = part[sorted(part.columns)]
        rows = (
            pd.util.hash_pandas_object(table, index=not isinstance(table.index, pd.RangeIndex))
            if table.size
            else []
        )
        return repr(list(table.columns)).encode() + np.sort(np.asarray(rows, dtype=np.uint64)).tobytes()
    if isinstance(part, np.ndarray):
        return repr((part.shape, part.dtype.str)).encode() + part.tobytes()
    if isinstance(part, pd.Index):
        return repr(part.tolist()).encode()
    if dataclasses.is_dataclass(part):
        return fingerprint(*(getattr(part, field.name) for field in dataclasses.fields(part))).encode()
    if isinstance(part, Mapping):
        return fingerprint(*(piece for key in sorted(part) for piece in (key, part[key]))).encode()
    return repr(sorted(part) if isinstance(part, set | frozenset) else part).encode()

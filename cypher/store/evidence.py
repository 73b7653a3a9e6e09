"""The evidence of the calls far down a patient's list, which is packed and not on their relationships.

Such calls are most of a run, and mostly repeat their gene's evidence. Readers get them whole all the same.
"""

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np
import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.store.bulk import pack, unpack
from drivergraph.cypher.store.schema import LEADING_RANKS, ON_EVERY_CALL
from drivergraph.model.item import Item

# To explain one patient reads one part.
CALLS_PER_PART = 200_000
_KEYS = ["patient", "gene"]


def packed_columns(columns: Iterable[str]) -> list[str]:
    return [name for name in columns if name not in (*_KEYS, *ON_EVERY_CALL)]


def is_leading(calls: pd.DataFrame) -> pd.Series:
    """Whether each call is one of those that keep every property, and that are indexed."""
    leading = calls["rank"] <= LEADING_RANKS
    if "mutated_rank" in calls:
        leading |= (calls["mutated_rank"] <= LEADING_RANKS).fillna(False).astype(bool)
    if "confident" in calls:
        leading |= calls["confident"].eq(True).fillna(False).astype(bool)
    return leading


def first_patients(calls: pd.DataFrame) -> list[str]:
    """The first patient of each part, in order. There are no parts if the relationships hold all."""
    if not packed_columns(calls):
        return []
    counts = calls.loc[~is_leading(calls), "patient"].astype("str").value_counts().sort_index()
    return list(counts.index[~(counts.cumsum() // CALLS_PER_PART).duplicated()])


def pack_evidence(db: Database, run: Item, calls: pd.DataFrame) -> None:
    """Of the calls that are not leading."""
    firsts, table = run.record.evidence_parts, calls[[*_KEYS, *packed_columns(calls)]]
    codes, patients = pd.factorize(table["patient"])
    parts = np.array([bisect_right(firsts, patient) for patient in patients], dtype=int)[codes]
    parts[is_leading(calls)] = 0
    for part in range(1, len(firsts) + 1):
        rows = table[parts == part].astype(dict.fromkeys(_KEYS, "str"))
        pack(db, run, f"evidence {part}", rows.reset_index(drop=True))


def with_evidence(db: Database, run: Item, calls: pd.DataFrame) -> pd.DataFrame:
    """Calls as read from their relationships, with the gaps filled and the types that the method gave."""
    types, firsts = run.record.call_columns, run.record.evidence_parts
    columns = packed_columns(name for name in calls if name in types)
    patients = calls.loc[calls["rank"] > LEADING_RANKS, "patient"].unique() if columns else ()
    if parts := sorted({bisect_right(firsts, patient) for patient in patients} - {0}):
        tables = (unpack(db, run, f"evidence {part}", [*_KEYS, *columns]) for part in parts)
        packed = pd.concat(table[table["patient"].isin(patients)] for table in tables)
        found = calls[_KEYS].merge(
            packed.astype({name: nullable(types[name]) for name in columns}), how="left"
        )
        held = calls[columns].astype(found.dtypes[columns])
        calls = calls.assign(**held.where(held.notna(), found[columns]))
    # A user's query may have removed a property.
    return calls.astype(
        {
            name: nullable(types[name]) if calls[name].hasnans else types[name]
            for name in calls
            if name in types
        }
    )


def nullable(kind: str) -> str:
    """The like of a type that has room for missing values."""
    if kind.startswith(("int", "uint")):
        return "Int64"
    return {"bool": "boolean", "category": "str"}.get(kind, kind)

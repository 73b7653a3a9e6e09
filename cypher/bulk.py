"""Tables to and from the graph in bulk."""

import io
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.model.item import Item

# Sized so that a transaction fits the smallest server that we configure.
VALUES_PER_BATCH = 240_000
BYTES_PER_NODE = 4 * 2**20


def plain(column: pd.Series) -> list[Any]:
    """Python values, with None for the missing ones, so that Neo4j leaves those properties out."""
    values: list[Any] = (
        column.to_numpy(dtype=object, na_value=None).tolist() if column.hasnans else column.tolist()
    )
    return values


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    columns = [plain(column) for _, column in table.items()]
    return [dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True)]


def quoted(name: str) -> str:
    """A property name for the text of a query, where it cannot be a parameter."""
    return "`" + name.replace("\\u0060", "`").replace("`", "``") + "`"


def _batches(rows: int, values_per_row: int) -> Iterator[slice]:
    size = max(1, VALUES_PER_BATCH // values_per_row)
    return (slice(start, start + size) for start in range(0, rows, size))


def create_nodes(db: Database, label: str, table: pd.DataFrame, *, values_per_row: int = 0) -> pd.Series:
    """One node per row. Returns their ids, with the table's index."""
    query = f"UNWIND $rows AS row CREATE (node:{label}) SET node = row RETURN collect(elementId(node))"
    ids = []
    for batch in _batches(len(table), values_per_row + table.shape[1] + 4):
        ids += db.write(query, rows=records(table.iloc[batch]))[0][0]
    return pd.Series(ids, index=table.index, dtype=object)


def merge_nodes(db: Database, label: str, key: str, values: Iterable[str]) -> pd.Series:
    """The ids of shared nodes, such as genes, by key. Those that are new are created."""
    wanted = sorted(set(values))
    query = (
        f"UNWIND $keys AS key MERGE (node:{label} {{{key}: key}}) ON CREATE SET node.name = key "
        "RETURN collect(elementId(node))"
    )
    ids = [node for batch in _batches(len(wanted), 8) for node in db.write(query, keys=wanted[batch])[0][0]]
    return pd.Series(ids, index=pd.Index(wanted, dtype="str"), dtype=object)


def gene_nodes(db: Database, *columns: pd.Series | pd.Index) -> pd.Series:
    return merge_nodes(
        db, "Gene", "symbol", itertools.chain.from_iterable(column.unique() for column in columns)
    )


def create_relationships(
    db: Database,
    kind: str,
    starts: pd.Series,
    ends: pd.Series,
    properties: pd.DataFrame | None = None,
    constants: Mapping[str, Any] | None = None,
    *,
    values_per_row: int = 0,
) -> None:
    """One relationship per row, between the nodes whose ids `starts` and `ends` hold.

    Each batch looks its nodes up once and refers to them by position, and sends properties as columns.
    """
    table = pd.DataFrame() if properties is None else properties.dropna(axis="columns", how="all")
    constants = constants or {}
    assignments = [f"{quoted(name)}: $constants[{at}]" for at, name in enumerate(constants)]
    assignments += [f"{quoted(name)}: $column{at}[row]" for at, name in enumerate(table.columns)]
    query = (
        "UNWIND $nodes AS id MATCH (node) WHERE elementId(node) = id WITH collect(node) AS nodes "
        "WHERE size(nodes) = size($nodes) "
        "UNWIND range(0, size($starts) - 1) AS row WITH row, nodes[$starts[row]] AS a, nodes[$ends[row]] AS b "
        f"CREATE (a)-[:{kind} {{{', '.join(assignments)}}}]->(b) RETURN count(*)"
    )
    first, second = starts.to_numpy(dtype=object), ends.to_numpy(dtype=object)
    for batch in _batches(len(first), values_per_row + len(assignments) + 3):
        codes, nodes = pd.factorize(np.concatenate([first[batch], second[batch]]), use_na_sentinel=False)
        start_codes, end_codes = codes.reshape(2, -1).tolist()
        columns = {f"column{at}": plain(column.iloc[batch]) for at, (_, column) in enumerate(table.items())}
        [[created]] = db.write(
            query,
            nodes=nodes.tolist(),
            starts=start_codes,
            ends=end_codes,
            constants=[*constants.values()],
            **columns,
        )
        if created != len(start_codes):
            raise RuntimeError(f"a node of a {kind} relationship is missing")


def attach(
    db: Database, kind: str, item: Item, nodes: pd.Series, properties: pd.DataFrame | None = None
) -> None:
    """Relationships from each of `nodes` to an item's own node."""
    create_relationships(db, kind, nodes, repeated(item, len(nodes)), properties)


def repeated(item: Item, times: int) -> pd.Series:
    return pd.Series([item.node_id] * times, dtype=object)


def read_grouped(db: Database, query: str, columns: Mapping[str, str], /, **parameters: Any) -> pd.DataFrame:
    """A table from a query that returns, per group, the first column's value and a list of the other columns.

    A record per row would be ten times slower.
    """
    names = list(columns)
    tables = []
    keys: list[Any] = []
    rows: list[list[Any]] = []

    def convert() -> None:
        table = pd.DataFrame(rows, columns=names[1:], dtype=object)
        table.insert(0, names[0], pd.Series(keys, dtype=object))
        tables.append(table.astype(dict(columns)))
        keys.clear()
        rows.clear()

    for key, group in db.stream(query, **parameters):
        keys.extend([key] * len(group))
        rows.extend(group)
        if len(rows) > VALUES_PER_BATCH:
            convert()
    convert()
    return pd.concat(tables, ignore_index=True)


def pack(db: Database, item: Item, name: str, table: pd.DataFrame) -> None:
    """Keep a table that is only ever read whole as Parquet, on nodes that hang off the item."""
    content = table.to_parquet(compression="zstd")
    for part, start in enumerate(range(0, len(content), BYTES_PER_NODE)):
        db.write(
            "MATCH (item) WHERE elementId(item) = $node_id "
            "CREATE (item)-[:HAS_DATA]->(:Packed {uid: randomUUID(), name: $name, part: $part, bytes: $bytes})",
            node_id=item.node_id,
            name=name,
            part=part,
            bytes=content[start : start + BYTES_PER_NODE],
        )


def unpack(db: Database, item: Item, name: str) -> pd.DataFrame:
    parts = db.read(
        "MATCH (item)-[:HAS_DATA]->(packed {name: $name}) WHERE elementId(item) = $node_id "
        "RETURN packed.bytes ORDER BY packed.part",
        node_id=item.node_id,
        name=name,
    )
    return pd.read_parquet(io.BytesIO(b"".join(part[0] for part in parts)))

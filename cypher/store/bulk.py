"""Tables to and from the graph in bulk."""

import io
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from drivergraph.cypher.database import Database
from drivergraph.cypher.lookups import gene_symbols
from drivergraph.cypher.store.batches import in_batches
from drivergraph.model.item import Item
from drivergraph.model.lookup import among, positions
from drivergraph.model.progress import step

# Sized so that a transaction in each lane fits the smallest server that we configure.
VALUES_PER_BATCH = 120_000
ROWS_AT_ONCE = 200_000
BYTES_PER_NODE = 4 * 2**20
FEW_KEYS = 10_000
GENE = "gene"
SHARES = 2
IN_SHARE = f"id(p) % {SHARES} = $share"
_ARROW_TYPES = {"str": pa.large_string(), "float64": pa.float64(), "Int64": pa.int64(), "boolean": pa.bool_()}
_WITH_GAPS = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}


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
    """A property name for the text of a query, where it cannot be a parameter. Cypher reads \\u escapes even there."""
    return "`" + name.replace("\\", "\\u005C").replace("`", "``") + "`"


def _rows_per_batch(values_per_row: int) -> int:
    return max(1, VALUES_PER_BATCH // values_per_row)


def _row_in_cypher(table: pd.DataFrame) -> list[str]:
    """The `name: value` pairs of the row numbered `row`. Columns cost both ends less than a map for each row."""
    return [f"{quoted(name)}: $column{at}[row]" for at, name in enumerate(table.columns)]


def _as_parameters(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {f"column{at}": plain(column) for at, (_, column) in enumerate(table.items())}


def create_nodes(db: Database, label: str, table: pd.DataFrame, *, values_per_row: int = 0) -> pd.Series:
    """One node per row. Returns their ids, with the table's index."""
    query = (
        f"UNWIND range(0, $rows - 1) AS row CREATE (node:{label} {{{', '.join(_row_in_cypher(table))}}}) "
        "RETURN collect(elementId(node))"
    )

    def write(batch: slice) -> list[str]:
        rows = table.iloc[batch]
        return list(db.write(query, rows=len(rows), **_as_parameters(rows))[0][0])

    ids = in_batches(
        write, len(table), _rows_per_batch(values_per_row + table.shape[1] + 4), f"{label} nodes"
    )
    return pd.Series(list(itertools.chain.from_iterable(ids)), index=table.index, dtype=object)


def set_properties(db: Database, nodes: pd.Series, table: pd.DataFrame) -> None:
    """Give each of the nodes, by id, its row. A missing value removes the property."""
    query = (
        "UNWIND range(0, size($nodes) - 1) AS row MATCH (node) WHERE elementId(node) = $nodes[row] "
        f"SET node += {{{', '.join(_row_in_cypher(table))}}}"
    )

    def write(batch: slice) -> None:
        db.write(query, nodes=nodes.iloc[batch].tolist(), **_as_parameters(table.iloc[batch]))

    in_batches(write, len(table), _rows_per_batch(table.shape[1] + 4), "properties")


def merge_nodes(db: Database, label: str, key: str, values: Iterable[str]) -> pd.Series:
    """The ids of shared nodes, such as genes, by key. Those that are new are created."""
    wanted = pd.Index(sorted(set(values)), dtype="str")
    ids = find_nodes(db, label, key, wanted)
    new = wanted.difference(ids.index)
    created = create_nodes(db, label, pd.DataFrame({key: new, "name": new}, index=new))
    return pd.concat([ids, created])[wanted]


def find_nodes(db: Database, label: str, key: str, wanted: pd.Index) -> pd.Series:
    """The ids of those that exist, by key. Writers take turns, so they need none of the locks of a MERGE."""
    # To read the whole index is quicker than to look up thousands of keys in it.
    few = len(wanted) <= FEW_KEYS
    query = (
        f"MATCH (node:{label}) WHERE node.{key} {'IN $keys' if few else 'IS NOT NULL'} "
        f"RETURN collect(node.{key}), collect(elementId(node))"
    )
    keys, ids = db.read(query, keys=wanted.tolist() if few else None)[0] if len(wanted) else ([], [])
    found = pd.Series(ids, index=pd.Index(keys, dtype="str"), dtype=object)
    return found[among(found.index, wanted)]


def gene_nodes(db: Database, *columns: pd.Series | pd.Index) -> pd.Series:
    return merge_nodes(
        db, "Gene", "symbol", itertools.chain.from_iterable(column.unique() for column in columns)
    )


def nodes_of(keys: pd.Series, nodes: pd.Series) -> pd.Series:
    """The node of each key, as `keys.map(nodes)` gives it, without a Python string for each row."""
    return pd.Series(pd.Categorical.from_codes(positions(keys, nodes.index), pd.Index(nodes, dtype=object)))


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

    Each batch looks its nodes up once and refers to them by position.
    """
    constants = constants or {}
    table = pd.DataFrame(index=starts.index) if properties is None else properties
    table = table.dropna(axis="columns", how="all")
    pairs = _row_in_cypher(table) + [f"{quoted(name)}: $constants[{at}]" for at, name in enumerate(constants)]
    query = (
        "UNWIND $nodes AS id MATCH (node) WHERE elementId(node) = id WITH collect(node) AS nodes "
        "WHERE size(nodes) = size($nodes) "
        "UNWIND range(0, size($starts) - 1) AS row WITH row, nodes[$starts[row]] AS a, nodes[$ends[row]] AS b "
        f"CREATE (a)-[:{kind} {{{', '.join(pairs)}}}]->(b) RETURN count(*)"
    )
    (first, start_ids), (second, end_ids) = (
        pd.factorize(side, use_na_sentinel=False) for side in (starts, ends)
    )
    ids = np.array([*start_ids, *end_ids], dtype=object)
    size = _rows_per_batch(values_per_row + len(pairs) + 3)
    order = _in_tiles(first, second, size)

    def write(batch: slice) -> None:
        rows = order[batch]
        places, nodes = pd.factorize(np.concatenate([first[rows], second[rows] + len(start_ids)]))
        start_codes, end_codes = places.reshape(2, -1).tolist()
        [[created]] = db.write(
            query,
            nodes=ids[nodes].tolist(),
            starts=start_codes,
            ends=end_codes,
            constants=[*constants.values()],
            **_as_parameters(table.iloc[rows]),
        )
        if created != len(rows):
            raise RuntimeError(f"a node of a {kind} relationship is missing")

    in_batches(write, len(order), size, f"{kind} relationships")


def _in_tiles(first: NDArray[np.intp], second: NDArray[np.intp], rows_per_batch: int) -> NDArray[np.intp]:
    """An order of the rows in which a batch joins few nodes: Neo4j rewrites each node once per transaction."""
    if len(first) <= rows_per_batch:
        return np.arange(len(first))
    density = len(first) / (first.max() + 1) / (second.max() + 1)
    width = np.sqrt(rows_per_batch / density)
    return np.lexsort((second // width, first // width))


def attach(
    db: Database, kind: str, item: Item, nodes: pd.Series, properties: pd.DataFrame | None = None
) -> None:
    """Relationships from each of `nodes` to an item's own node."""
    create_relationships(db, kind, nodes, repeated(item, len(nodes)), properties)


def repeated(item: Item, times: int) -> pd.Series:
    return pd.Series([item.node_id] * times, dtype=object)


def read_grouped(db: Database, query: str, columns: Mapping[str, str], /, **parameters: Any) -> pd.DataFrame:
    """A table from a query that returns, per group, the first column's value and a list of the other columns.

    A record per row would be ten times slower. A column of the type GENE comes as `id(gene)`, and is
    returned as symbols. A query that holds IN_SHARE is run for each share of the patients p at once.
    """
    tables = []
    cells: list[list[Any]] = [[] for _ in columns]

    def convert() -> None:
        typed = zip(columns.items(), cells, strict=True)
        tables.append(pd.DataFrame({name: _column(values, kind) for (name, kind), values in typed}))
        for values in cells:
            values.clear()

    shares = range(SHARES if IN_SHARE in query else 1)
    # Taken in turn, so that the server works on all while we decode one.
    streams = itertools.zip_longest(*(db.stream(query, share=share, **parameters) for share in shares))
    with step("rows") as rows:
        for key, group in filter(None, itertools.chain.from_iterable(streams)):
            rows.done += len(group)
            # Turned into columns at once, since rows that pile up keep the garbage collector busy.
            cells[0] += [key] * len(group)
            for values, more in zip(cells[1:], zip(*group, strict=True), strict=False):
                values += more
            if len(cells[0]) > ROWS_AT_ONCE:
                convert()
    convert()
    table = pd.concat(tables, ignore_index=True)
    return table.assign(
        **{name: symbols_of(db, table[name].to_numpy()) for name, kind in columns.items() if kind == GENE}
    )


def symbols_of(db: Database, genes: NDArray[np.int64]) -> pd.Index:
    codes, nodes = pd.factorize(genes)
    return pd.Index(gene_symbols(db, nodes.tolist()), dtype="str")[codes]


def _column(values: list[Any], kind: str) -> pd.Series:
    if kind == GENE:
        return pd.Series(values, dtype="int64")
    if kind == "object":
        return pd.Series(values, dtype=object)
    # To name the type spares a pass over the values, and a detour through Python's objects where some are missing.
    cells = pa.array(values, _ARROW_TYPES.get(kind))
    return cells.to_pandas(types_mapper=_WITH_GAPS.get).astype(kind)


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


def unpack(db: Database, item: Item, name: str, columns: list[str] | None = None) -> pd.DataFrame:
    parts = db.read(
        "MATCH (item)-[:HAS_DATA]->(packed {name: $name}) WHERE elementId(item) = $node_id "
        "RETURN packed.bytes ORDER BY packed.part",
        node_id=item.node_id,
        name=name,
    )
    return pd.read_parquet(io.BytesIO(b"".join(part[0] for part in parts)), columns=columns)

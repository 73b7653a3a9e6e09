"""Sets of genes, such as known drivers: plain lists, CGC, NCG, IntOGen and labelled tables."""

import dataclasses
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from drivergraph.loaders.names import GENE_COLUMNS, GENE_ID_COLUMNS, Resolver
from drivergraph.loaders.reading import Reading, distinct_rows, listing, refuse_empty
from drivergraph.loaders.reference.pathways import gmt_table
from drivergraph.loaders.tables.cells import each_distinct, is_number, key
from drivergraph.loaders.tables.files import has_ending
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.table import Columns, Header, Layout, Source, Table
from drivergraph.model.account import Loaded
from drivergraph.model.errors import InputError
from drivergraph.model.reference import GeneSet

_KEPT = {
    "role": ("role", "Role in Cancer", "gene_type"),
    "cancer_type": ("cancer_type", "Tumour Types(Somatic)", "cancer", "tumour_type", "tumor_type"),
    "tier": ("tier",),
    "status": ("status",),
    "category": ("category",),
    "decision": ("decision",),
    "somatic": ("somatic",),
    "germline": ("germline",),
    "mutation_types": ("mutation_types",),
    "primary_site": ("primary_site",),
}
_TABLE = Layout(
    "gene table",
    {"gene": (*GENE_COLUMNS, "driver", "drivers", "driver_gene", "driver_genes", "gene_list", "gene_names")},
    {
        "gene_id": GENE_ID_COLUMNS,
        "label": ("label", "is_driver", "driver", "member"),
        "oncogene": ("NCG_oncogene", "Is Oncogene"),
        "suppressor": ("NCG_tsg", "Is Tumor Suppressor Gene"),
        **_KEPT,
    },
)
_LIST = Layout("gene list", {"gene": ()}, free_text=True)
_YES = ("1", "1.0", "true", "yes", "y", "positive", "driver")
_NO = ("0", "0.0", "-1", "false", "no", "n", "negative", "passenger", "nondriver", "non-driver")
_ROLES = {
    **dict.fromkeys(("act", "og", "onc", "oncogene"), "oncogene"),
    **dict.fromkeys(("lof", "ts", "tsg", "tumorsuppressor", "tumoursuppressor", "suppressor"), "TSG"),
    **dict.fromkeys(("tumorsuppressorgene", "tumoursuppressorgene"), "TSG"),
    "both": "oncogene, TSG",
    "fusion": "fusion",
    **dict.fromkeys(("neither", "insufficientevidence"), ""),
}
_NAME = r"[^\s,;]+(?: \(\d+\))?"
_SYMBOL = r"[A-Z\d][A-Z\d.|@_-]*( \(\d+\))?|[A-Za-z]+\d[A-Za-z\d.-]*"


def read_gene_set(source: Source, resolver: Resolver, *, columns: Columns | None = None) -> Loaded[GeneSet]:
    reading = Reading(resolver, columns)
    table = gene_table(source, reading)
    if "label" in table:
        _keep_positives(table)
    if "role" in table:
        table.rows["role"] = each_distinct(table["role"], lambda roles: roles.map(_role).astype("str"))
    elif "oncogene" in table or "suppressor" in table:
        flags = _says(table["oncogene"], _YES) + 2 * _says(table["suppressor"], _YES).astype(int)
        table.rows["role"] = pd.Categorical.from_codes(flags - 1, ["oncogene", "TSG", "oncogene, TSG"])
    refuse_empty(table, "genes")
    kept = [role for role in _KEPT if table[role].notna().any()]
    return reading.finish(GeneSet(distinct_rows(table, ["gene", *kept])))


def _role(written: str) -> str | None:
    """In the words of the Cancer Gene Census, if each of its parts is understood."""
    parts = [key(part) for part in re.split(r"(?i)[,;/|+&]|[ _]and[ _]", written)]
    if not set(parts) <= _ROLES.keys():
        return written
    return ", ".join(filter(None, dict.fromkeys(_ROLES[part] for part in parts))) or None


def gene_table(source: Source, reading: Reading) -> Table:
    """The resolved genes of a list, a table or a GMT file with one set."""
    if has_ending(source, ".gmt"):
        table = gmt_table(source, reading)
        if table["pathway"].nunique() > 1:
            raise InputError(f"{table.name} holds several sets. Load it with `drivergraph load pathways`.")
    else:
        grid, header = reading.header(source, [_TABLE], guess_list)
        if len(header.names) == 1:
            header = dataclasses.replace(header, layout=_LIST)
        table = reading.add(reading.read(grid, _with_label(grid, header)))
    if table.format == _LIST.name:
        _split_list(table, reading.resolver)
    reading.resolve(table)
    return table


def _split_list(table: Table, resolver: Resolver) -> None:
    """A line holds names, a name with its description, or a title."""
    columns = [table[role].astype("str").fillna("") for role in table.rows if role != "label"]
    table.rows["gene"] = lines = columns[0].str.cat(columns[1:], sep=", ")
    words = pd.Series(sorted(set(lines.str.findall(_NAME).explode().dropna())), dtype="str")
    known = (
        words.str.fullmatch(_SYMBOL)
        if resolver.names is None
        else resolver.explain(words)["how"] != "unknown"
    )
    symbols = set(words[known.to_numpy()])
    genes = lines.map(lambda line: _genes_in(line, symbols)).astype(object)
    counts = genes.map(len)
    if len(described := lines[(counts > 0) & (counts < lines.str.count(_NAME))]):
        table.notes.append(listing(f"{table.name}: lines read as a gene and its description", described))
    table.set_aside(counts == 0, "titles and notes", "gene")
    table.explode("gene", genes[counts > 0])


def _genes_in(line: str, symbols: set[str]) -> list[str]:
    items = [words for item in re.split("[,;]", line) if (words := re.findall(_NAME, item))]
    words = [word for item in items for word in item]
    if all(len(item) == 1 for item in items):
        return words
    # Beside words, a number is a count or a year rather than an Entrez id.
    words = [word for word in words if not is_number(word)] or words
    if symbols & set(words) and all(word in symbols or re.fullmatch(_SYMBOL, word) for word in words):
        return words
    # In a sentence, only capitals or digits tell the gene SET from the word.
    first = [item[0] for item in items if item[0] in symbols and _is_symbol(item[0])]
    return first if items[0][0] in first else []


def _is_symbol(cell: str) -> bool:
    return re.fullmatch(_SYMBOL, cell) is not None and not is_number(cell)


def _with_label(grid: Grid, header: Header) -> Header:
    """A lone further column of 0 and 1, or yes and no, is a label whatever its name."""
    others = list(header.unread)
    if len(others) != 1 or "label" in header.places:
        return header
    cells = [
        cell.lower() for row in grid.top if row.line > header.line for cell in row.cells[others[0] :][:1]
    ]
    is_label = cells and set(cells) <= {*_YES, *_NO}
    return dataclasses.replace(header, places={**header.places, "label": others[0]}) if is_label else header


def guess_list(grid: Grid) -> Header | None:
    """Without a header: one name a line, names in a row, or names with a 0/1 label or a description."""
    rows = grid.body
    if any(_is_symbol(row.cells[0]) for row in grid.top if rows and row.line < rows[0].line):
        rows = [row for row in grid.top if not row.is_comment]
    if not rows:
        return None
    width = max(len(row.cells) for row in rows)
    if all(row.filled == 1 for row in rows):
        # R calls a lone column x or V1.
        start = rows[0].line - (rows[0].cells[0] not in ("x", "V1"))
        used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
        return Header(_LIST, start, [""] * width, {f"gene{n or ''}": place for n, place in enumerate(used)})
    if width == 2 and all(row.cells[-1].lower() in _YES + _NO for row in rows):
        return Header(_LIST, rows[0].line - 1, ["", ""], {"gene": 0, "label": 1})
    if len(rows) == 1 and not any(is_number(cell) or key(cell) in _KEPT for cell in rows[0].cells):
        return Header(_LIST, rows[0].line - 1, [""] * width, {f"gene{n or ''}": n for n in range(width)})
    descriptions = [" ".join(row.cells[1:]) for row in rows if row.filled > 1]
    if all(_is_symbol(row.cells[0]) for row in rows) and all(
        re.search("[a-z]{4}", one) for one in descriptions
    ):
        grid.allows_long_rows = True
        return Header(_LIST, rows[0].line - 1, [""], {"gene": 0})
    return None


def _says(values: pd.Series, words: Sequence[str]) -> np.ndarray:
    return np.asarray(values.astype("str").str.lower().isin(words))


def _keep_positives(table: Table) -> None:
    unclear = table["label"][table["label"].notna() & ~_says(table["label"], _YES + _NO)]
    if len(unclear):
        raise InputError(
            f"{table.place(unclear.index[0])}: the label '{unclear.iloc[0]}' does not say whether the gene is "
            "a member. Use 1 and 0, or rename the column."
        )
    table.set_aside(~_says(table["label"], _YES), "not labelled as members", "gene")

"""Results to standard output, and notes to standard error."""

import json
import math
import sys
from typing import TYPE_CHECKING, Any

from drivergraph.cli.options import OutputFormat
from drivergraph.cli.progress import hidden
from drivergraph.model.rows import Rows
from drivergraph.model.text import for_terminal, for_tsv

if TYPE_CHECKING:
    import pandas as pd


@hidden()
def say(text: object) -> None:
    """A result that is text, such as an account."""
    print(for_terminal(str(text)))


@hidden()
def note(text: object) -> None:
    print(for_terminal(str(text)), file=sys.stderr)


@hidden()
def show(table: "Rows | pd.DataFrame", form: OutputFormat | None) -> None:
    if not isinstance(table, Rows):
        table = Rows.of(table)
    form = form or ("table" if sys.stdout.isatty() else "tsv")
    {"table": _aligned, "tsv": _tsv, "json": _json}[form](table)


def _aligned(table: Rows) -> None:
    print(table.text())


def _tsv(table: Rows) -> None:
    # A reader would pass over an empty line.
    print("\n".join("\t".join(row) or '""' for row in zip(*table.texts(10, for_tsv), strict=True)))


def _json(table: Rows) -> None:
    columns = (
        values if set(map(type, values)) <= {str, int, bool, type(None)} else map(_plain, values)
        for values in table.by_column()
    )
    _print_json([dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True)])


@hidden()
def show_json(value: object) -> None:
    _print_json(_plain(value))


def _print_json(plain: object) -> None:
    print(json.dumps(plain, default=str, allow_nan=False))


def _plain(value: Any) -> Any:
    """JSON has no NaN and no infinity, so they become null. A table becomes a list of its rows."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {name: _plain(member) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(member) for member in value]
    if hasattr(value, "to_json"):
        return json.loads(value.to_json(orient="records", double_precision=15))
    return _plain(value.tolist()) if hasattr(value, "tolist") else value

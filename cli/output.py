"""Results to standard output, and notes to standard error."""

import csv
import json
import math
import sys
from typing import TYPE_CHECKING, Any

from drivergraph.cli.options import OutputFormat
from drivergraph.model.rows import Rows
from drivergraph.model.text import for_spreadsheet, for_terminal

if TYPE_CHECKING:
    import pandas as pd


def say(text: object) -> None:
    """A result that is text, such as an account."""
    print(for_terminal(str(text)))


def note(text: object) -> None:
    print(for_terminal(str(text)), file=sys.stderr)


def show(table: "Rows | pd.DataFrame", form: OutputFormat | None) -> None:
    if not isinstance(table, Rows):
        table = Rows(
            [str(name) for name in table.columns], table.to_numpy(dtype=object, na_value=None).tolist()
        )
    form = form or ("table" if sys.stdout.isatty() else "tsv")
    {"table": _aligned, "tsv": _tsv, "json": _json}[form](table)


def _cell(value: Any, digits: int) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.{digits}g}" if abs(value) < 10**digits else f"{value:.0f}"
    if isinstance(value, list):
        return ",".join(_cell(member, digits) for member in value)
    return for_terminal(json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value))


def _tsv(table: Rows) -> None:
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerows(
        [for_spreadsheet(_cell(value, 10)) for value in row] for row in [table.columns, *table.rows]
    )


def _json(table: Rows) -> None:
    def finite(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    print(
        json.dumps(
            [dict(zip(table.columns, map(finite, row), strict=True)) for row in table.rows], default=str
        )
    )


def _aligned(table: Rows) -> None:
    # Plain padding never cuts a value short, and stays quick on the thousands of rows of a whole cohort.
    cells = [[" ".join(_cell(value, 4).split()) for value in row] for row in [table.columns, *table.rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [
        any(type(row[at]) in (int, float) for row in table.rows)
        and not any(isinstance(row[at], str) for row in table.rows)
        for at in range(len(widths))
    ]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        padded = (
            text.rjust(width) if right else text.ljust(width)
            for text, width, right in zip(row, widths, numeric, strict=True)
        )
        print("  ".join(padded).rstrip())

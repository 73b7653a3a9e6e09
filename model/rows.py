"""A result table that costs no import of pandas, which would double the time of a quick command."""

import json
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from drivergraph.model.text import for_terminal

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Rows:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    @classmethod
    def of(cls, table: "pd.DataFrame") -> "Rows":
        return cls(
            [str(name) for name in table.columns], table.to_numpy(dtype=object, na_value=None).tolist()
        )

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(list(self.rows), columns=list(self.columns))

    def column(self, name: str) -> list[Any]:
        at = self.columns.index(name)
        return [row[at] for row in self.rows]

    def without(self, names: Collection[str]) -> "Rows":
        kept = [at for at, name in enumerate(self.columns) if name not in names]
        return Rows([self.columns[at] for at in kept], [[row[at] for at in kept] for row in self.rows])

    def text(self) -> str:
        # Plain padding never cuts a value short, and stays quick on the thousands of rows of a whole cohort.
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        pads = [str.rjust if numeric else str.ljust for numeric in self._numeric()]
        cells.insert(1, ["-" * width for width in widths])
        return "\n".join(
            "  ".join(pad(text, width) for text, width, pad in zip(row, widths, pads, strict=True)).rstrip()
            for row in cells
        )

    def html(self) -> str:
        sides = ["right" if numeric else "left" for numeric in self._numeric()]

        def line(row: list[str], tag: str) -> str:
            cells = zip(map(escape, row), sides, strict=True)
            joined = "".join(f'<{tag} style="text-align: {side}">{text}</{tag}>' for text, side in cells)
            return f"<tr>{joined}</tr>"

        header, *rows = self._cells()
        body = "".join(line(row, "td") for row in rows)
        return f"<table><thead>{line(header, 'th')}</thead><tbody>{body}</tbody></table>"

    def _cells(self) -> list[list[str]]:
        return [
            [" ".join(cell_text(value, 4).split()) for value in row] for row in [self.columns, *self.rows]
        ]

    def _numeric(self) -> list[bool]:
        return [
            any(type(row[at]) in (int, float) for row in self.rows)
            and not any(isinstance(row[at], str) for row in self.rows)
            for at in range(len(self.columns))
        ]


def cell_text(value: Any, digits: int) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.{digits}g}" if abs(value) < 10**digits else f"{value:.0f}"
    if isinstance(value, list):
        return ",".join(cell_text(member, digits) for member in value)
    return for_terminal(json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value))

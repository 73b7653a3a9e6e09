"""A result table that costs no import of pandas, which would double the time of a quick command."""

import json
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from html import escape
from itertools import repeat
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

    def by_column(self) -> list[Sequence[Any]]:
        return list(zip(*self.rows, strict=True)) or [() for _ in self.columns]

    def texts(self, digits: int, tidy: Callable[[str], str]) -> list[list[str]]:
        """Each column's name and cells, as `tidy` leaves their text. It must leave a plain number alone."""
        return [
            [tidy(for_terminal(name)), *_texts(values, digits, tidy)]
            for name, values in zip(self.columns, self.by_column(), strict=True)
        ]

    def text(self) -> str:
        # Plain padding never cuts a value short, and stays quick on the thousands of rows of a whole cohort.
        padded = []
        for (name, *cells), numeric in zip(self._cells(), self._numeric(), strict=True):
            width = max(map(len, [name, *cells]))
            padded.append(
                map(str.rjust if numeric else str.ljust, [name, "-" * width, *cells], repeat(width))
            )
        return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))

    def html(self) -> str:
        sides = ["right" if numeric else "left" for numeric in self._numeric()]

        def line(row: Sequence[str], tag: str) -> str:
            cells = zip(map(escape, row), sides, strict=True)
            joined = "".join(f'<{tag} style="text-align: {side}">{text}</{tag}>' for text, side in cells)
            return f"<tr>{joined}</tr>"

        header, *rows = zip(*self._cells(), strict=True)
        body = "".join(line(row, "td") for row in rows)
        return f"<table><thead>{line(header, 'th')}</thead><tbody>{body}</tbody></table>"

    def _cells(self) -> list[list[str]]:
        return self.texts(4, lambda text: " ".join(text.split()))

    def _numeric(self) -> list[bool]:
        kinds = (set(map(type, values)) for values in self.by_column())
        return [bool(each & {int, float}) and str not in each for each in kinds]


def _texts(values: Sequence[Any], digits: int, tidy: Callable[[str], str]) -> list[str]:
    """A cohort's calls have a million cells, so a column of one plain type takes a short cut."""

    def spell(value: Any) -> str:
        return tidy(cell_text(value, digits))

    kinds = set(map(type, values)) - {type(None)}
    if kinds == {float}:
        form, limit = f".{digits}g", 10.0**digits
        return [
            format(each, form) if each is not None and abs(each) < limit else spell(each) for each in values
        ]
    if len(kinds) <= 1 and kinds <= {str, int, bool}:
        return list(map({value: spell(value) for value in set(values)}.__getitem__, values))
    return list(map(spell, values))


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

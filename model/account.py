"""What a load read, kept and set aside."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

import pandas as pd

SET_ASIDE_COLUMNS = ["line", "reason", "value"]

Data = TypeVar("Data")


@dataclass(eq=False)
class FileAccount:
    """`set_aside` has one row (line, reason, value) per row not kept, so the counts always add up."""

    source: str
    format: str
    rows_read: int
    set_aside: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=SET_ASIDE_COLUMNS))

    @property
    def rows_kept(self) -> int:
        return self.rows_read - len(self.set_aside)

    def lines(self) -> list[str]:
        lines = [
            f"{self.source} ({self.format}): {self.rows_read:,} row{'s' * (self.rows_read != 1)} read = "
            f"{self.rows_kept:,} kept + {len(self.set_aside):,} set aside"
        ]
        for reason, rows in self.set_aside.groupby("reason", observed=True):
            shown = "; ".join(f"line {row.line}: {row.value}" for row in rows.head(2).itertuples())
            lines.append(f"  {len(rows):,} {reason} (such as {shown})")
        return lines


@dataclass(eq=False)
class Account:
    files: list[FileAccount] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join([*(line for file in self.files for line in file.lines()), *self.notes])

    __repr__ = __str__

    @property
    def set_aside(self) -> pd.DataFrame:
        """Every row not kept: file, line, reason, value."""
        tables = [file.set_aside.assign(file=file.source) for file in self.files]
        return pd.concat(tables or [pd.DataFrame()], ignore_index=True).reindex(
            columns=["file", *SET_ASIDE_COLUMNS]
        )


@dataclass(frozen=True, eq=False)
class Loaded(Generic[Data]):
    data: Data
    account: Account

"""The one table reader. A format is a Layout: the names under which its columns play each role."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from drivergraph.loaders.tables.cells import (
    COMMENT_OR_TOTAL,
    are_notes,
    categorical,
    coded,
    each_distinct,
    has_stray_quote,
    is_number,
    key,
    not_a_number,
    stray_quote,
    to_numbers,
    trimmed,
    where_distinct,
)
from drivergraph.loaders.tables.files import Source
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.regular import CATEGORY, TEXT
from drivergraph.loaders.tables.rows import Row
from drivergraph.model.account import FileAccount
from drivergraph.model.errors import InputError

__all__ = ["Columns", "Header", "Layout", "Source", "Table", "find_header", "one_column", "read_table"]

Columns = Mapping[str, str]
Roles = Mapping[str, Sequence[str]]

# In a table joined from several files, a row's label is its file's place times this, plus its line.
_FILE_STEP = 1 << 32
_NO_CATEGORIES = pd.CategoricalDtype(pd.Index([], dtype="str"))


@dataclass(frozen=True, eq=False)
class Layout:
    """Each role lists its column names, best first. With `others`, the remaining columns are read too.

    Columns are categorical, but for those others and the `varied` roles, whose values seldom repeat.
    With `free_text`, a line of words is data rather than a note.
    """

    name: str
    required: Roles
    optional: Roles = field(default_factory=dict)
    varied: Sequence[str] = ()
    others: bool = False
    free_text: bool = False

    @property
    def roles(self) -> dict[str, Sequence[str]]:
        return {**self.optional, **self.required}


@dataclass(frozen=True)
class Header:
    """Where a layout's roles stand in a grid. The rows begin below `line`; `names` are "" without a header."""

    layout: Layout
    line: int
    names: list[str]
    places: dict[str, int]

    @property
    def unread(self) -> dict[int, str]:
        """The names of the columns that play no role, by place."""
        taken = set(self.places.values())
        return {place: name for place, name in enumerate(self.names) if name and place not in taken}


class Table:
    """Rows by role, labelled by their line, with a record of those set aside."""

    def __init__(self, name: str, format: str, rows: pd.DataFrame, comments: Sequence[str] = ()) -> None:
        self.name, self.format, self.rows, self.comments = name, format, rows, comments
        self.written: dict[str, str] = {}  # each role's column name in the file
        self.notes: list[str] = []
        self._shares_lines = not rows.index.is_unique
        self._rows_read = rows.index.nunique() if self._shares_lines else len(rows)
        self._aside: list[tuple[str, pd.Series]] = []
        self._files: list[str] = []

    @classmethod
    def join(cls, name: str, tables: Sequence["Table"]) -> "Table":
        if len(tables) == 1:
            return tables[0]
        rows = pd.concat([one.rows.set_axis(one.rows.index + n * _FILE_STEP) for n, one in enumerate(tables)])
        formats = ", ".join(sorted({one.format for one in tables}))
        joined = cls(name, f"{len(tables):,} files: {formats}", rows)
        joined._files = [one.name for one in tables]
        joined._rows_read = sum(one._rows_read for one in tables)
        joined._shares_lines = any(one._shares_lines for one in tables)
        for n, one in enumerate(tables):
            joined.notes += one.notes
            joined._aside += [(why, got.set_axis(got.index + n * _FILE_STEP)) for why, got in one._aside]
        return joined

    def __contains__(self, role: str) -> bool:
        return role in self.rows

    def __getitem__(self, role: str) -> pd.Series:
        """The role's column, all missing if the file has none."""
        if role in self.rows:
            return self.rows[role]
        nothing = pd.Categorical.from_codes(np.full(len(self.rows), -1, dtype=np.int8), dtype=_NO_CATEGORIES)
        return pd.Series(nothing, index=self.rows.index)

    def place(self, label: int) -> str:
        file, line = divmod(label, _FILE_STEP)
        return f"{self._files[file] if self._files else self.name}, line {line}"

    def explode(self, role: str, lists: pd.Series) -> None:
        """Give each item a row of its own. A line counts as kept while any of its rows is."""
        self.rows = self.rows.assign(**{role: lists}).explode(role)
        self._shares_lines = True

    def split_off(self, which: NDArray[np.bool_]) -> "Table":
        """Move the rows `which` to a table of their own, which shares this one's account and notes."""
        part = copy.copy(self)
        part.rows, self.rows = self.rows[which], self.rows[~which]
        return part

    def set_aside(self, which: ArrayLike, reason: str, shown: str) -> None:
        """Drop the rows `which`, and show their value of the role `shown` in the account."""
        if (which := np.asarray(which, dtype=bool)).any():
            self.set_aside_by(pd.Categorical.from_codes(which.astype(np.int8) - 1, [reason]), shown)

    def set_aside_by(self, reasons: pd.Categorical, shown: str) -> None:
        """Drop each row that has a reason."""
        for code, reason in enumerate(reasons.categories):
            if (which := reasons.codes == code).any():
                self._aside.append((reason, self[shown][which]))
        if not (kept := reasons.codes < 0).all():
            self.rows = self.rows[kept]

    def require(self, role: str, shown: str) -> None:
        self.set_aside(self[role].isna(), f"without a {role.replace('_', ' ')}", shown)

    def numbers(self, role: str, *, strict: bool = True) -> NDArray[np.float64]:
        """A cell that is no number is an error or, if not `strict`, missing and reported."""
        if role not in self:
            return np.full(len(self.rows), np.nan)
        if pd.api.types.is_float_dtype(self[role]):
            return np.asarray(self[role], dtype=np.float64)
        numbers, bad = to_numbers(self[role])
        if bad.any():
            first = self[role][bad].iloc[:1]
            place = f"{self.place(first.index[0])}, column {self.written.get(role, role)}"
            if strict:
                raise InputError(not_a_number(place, first.iloc[0]))
            self.notes.append(f"{bad.sum():,} values are not numbers and count as missing ({place}).")
        return numbers

    def account(self) -> FileAccount:
        if not self._aside:
            return FileAccount(self.name, self.format, self._rows_read)
        reasons = sorted({reason for reason, _ in self._aside})
        codes = [np.full(len(got), reasons.index(reason), dtype=np.int16) for reason, got in self._aside]
        values = [each_distinct(got, lambda text: text).array for _, got in self._aside]
        aside = pd.DataFrame(
            {
                "line": np.concatenate([got.index for _, got in self._aside]),
                "reason": pd.Categorical.from_codes(np.concatenate(codes), reasons),
                "value": pd.api.types.union_categoricals(values),
            },
            copy=False,
        )
        if self._shares_lines:
            aside = aside[~aside["line"].isin(self.rows.index)].drop_duplicates("line")
        if aside["value"].hasnans:
            aside["value"] = aside["value"].astype("str").fillna("")
        if self._files:
            file, aside["line"] = np.divmod(aside["line"], _FILE_STEP)
            aside["value"] = aside["value"].astype("str") + " in " + np.array(self._files, dtype=object)[file]
        return FileAccount(self.name, self.format, self._rows_read, aside.reset_index(drop=True))


def find_header(grid: Grid, layouts: Iterable[Layout], columns: Columns) -> Header | None:
    """The first row that names every required column of a layout, with only titles and comments above it."""
    layouts = list(layouts)
    # Comments come last: cBioPortal's hold display names, which resemble the header's.
    body = grid.body
    for row in sorted(grid.top, key=lambda row: row.is_comment):
        if row.filled == 1 and row.line < next(iter(body), row).line:
            continue
        keys = [key(cell) for cell in row.cells]
        if any(1 < row.filled <= above.filled for above in body if above.line < row.line):
            continue
        for layout in layouts:
            wanted = layout.required.items()
            if all(_place(keys, [columns.get(role), *names]) is not None for role, names in wanted):
                return _header(grid, row, layout, columns)
    return None


def one_column(grid: Grid, layout: Layout) -> Header | None:
    """A list without a header, for a layout that requires one role."""
    rows = grid.body
    if rows and all(row.cells[0] and row.filled == 1 for row in rows):
        return Header(layout, rows[0].line - 1, [""] * len(rows[0].cells), dict.fromkeys(layout.required, 0))
    return None


def _place(keys: list[str], names: Iterable[str | None]) -> int | None:
    return next((keys.index(key(name)) for name in names if name and key(name) in keys), None)


def _header(grid: Grid, row: Row, layout: Layout, columns: Columns) -> Header:
    names = grid.header(row)
    keys = [key(name) for name in names]
    chosen = {role: _place(keys, [columns.get(role)]) for role in layout.roles}
    places = {role: place for role, place in chosen.items() if place is not None}
    for role, known in {**layout.required, **layout.optional}.items():
        free = ["" if place in places.values() else name for place, name in enumerate(keys)]
        if role not in places and (place := _place(free, known)) is not None:
            places[role] = place
    for role in layout.required:
        if role not in places:
            raise InputError(
                f"{grid.name}, line {row.line}: name a column for {role} with --column {role}=NAME."
            )
        if names.count(names[places[role]]) > 1:
            raise InputError(
                f"{grid.name}, line {row.line}: two columns are named '{names[places[role]]}'. Rename one."
            )
    return Header(layout, row.last_line, names, places)


def read_table(grid: Grid, header: Header) -> Table:
    places = {**header.places, **(_other_columns(header) if header.layout.others else {})}
    varied = {at for role, at in places.items() if role in header.layout.varied or role not in header.places}
    types = {place: TEXT if place in varied else CATEGORY for place in sorted({0, *places.values()})}
    blocks = list(grid.read(header.line, len(header.names), types))
    empty = pa.schema({str(place): kind for place, kind in types.items()}).empty_table()
    cells = pa.concat_tables([block.texts for block in blocks] or [empty])
    lines = np.concatenate([block.lines for block in blocks] or [np.arange(0)])
    del blocks
    columns = {}
    for place in types:
        columns[place] = _column(cells[str(place)].combine_chunks())
        cells = cells.drop_columns(str(place))
    by_role = {role: columns[place] for role, place in {"": 0, **places}.items()}
    rows = pd.DataFrame(by_role, lines, copy=False)
    comments = [line for number, line in grid.top_lines.items() if number < header.line]
    table = Table(grid.name, header.layout.name, rows, comments)
    table.written = {role: header.names[place] or str(place + 1) for role, place in places.items()}
    table.notes += grid.unread_above(header.line + (not any(header.names)))
    _set_aside_other_rows(table, header, grid.short_lines)
    if grid.has_quotes:
        refuse_stray_quotes(
            table, [role for role in places if role in header.places or _is_miswritten(table[role])]
        )
    _refuse_unmerged_cells(table, header)
    if short := table.rows.index.intersection(grid.short_lines).tolist():
        table.notes.append(
            f"{grid.name}: {len(short):,} rows end early (first: line {min(short)}); "
            "their last cells count as empty."
        )
    return table


def _column(cells: pa.Array) -> pd.api.extensions.ExtensionArray:
    if cells.type == CATEGORY:
        return categorical(cells.indices.fill_null(-1).to_numpy(), pd.Series(_column(cells.dictionary)))
    texts = pd.Series(cells, dtype="str")
    # Most columns hold no space at all, which their bytes show at once. Bytes beyond ASCII are negative here.
    is_bare = np.frombuffer(cells.buffers()[2] or b"", dtype=np.int8).min(initial=127) > ord(" ")
    return (texts if is_bare else trimmed(texts)).array


def _other_columns(header: Header) -> dict[str, int]:
    others: dict[str, int] = {}
    for place, name in header.unread.items():
        if not name.startswith("Unnamed: "):
            while name in others or name in header.layout.roles:
                name += "_"
            others[name] = place
    return others


def refuse_stray_quotes(table: Table, roles: Iterable[str]) -> None:
    """In free text a lone quote is harmless. In an id it would make another patient or gene."""
    lines = [
        line for role in roles for line in table.rows.index[where_distinct(table[role], has_stray_quote)][:1]
    ]
    if lines:
        raise InputError(stray_quote(table.place(min(lines))))


def _is_miswritten(column: pd.Series) -> bool:
    """Whether a quote clings to what is otherwise a number among numbers, or one of the column's other values."""
    values = coded(column)[1]
    stray = has_stray_quote(values)
    if not stray.any():
        return False
    bare, others = values[stray].str.strip('" '), values[~stray]
    return bool(bare.isin(others).any() or (any(map(is_number, bare)) and any(map(is_number, others))))


def _refuse_unmerged_cells(table: Table, header: Header) -> None:
    """Saved as text, a merged cell names its sample in the first of its rows only."""
    for role in ("sample", "pathway"):
        if role in header.places and "gene" in header.places and table[role].hasnans:
            ids = table[role][table["gene"].notna()]
            blank = ids.index[ids.isna()]
            if len(blank) > 1 and pd.notna(ids.iloc[0]) and ids.dropna().is_unique:
                raise InputError(
                    f"{table.place(blank[0])}: {len(blank):,} rows have no {role}, as when merged cells are "
                    f"saved as text. Load the .xlsx workbook itself, or write the {role} in every row."
                )


def _set_aside_other_rows(table: Table, header: Header, short_lines: Sequence[int]) -> None:
    """Drop comments, totals, notes, and the headers that remain when files are pasted together."""
    marked = where_distinct(table[""], lambda first: first.str.fullmatch(COMMENT_OR_TOTAL))
    table.set_aside(marked, "comments and totals", "")
    alone = np.ones(len(table.rows), dtype=bool)
    for role in table.rows.columns[1:]:
        if header.places.get(role) != 0 and alone.any():
            alone &= table[role].isna().to_numpy()
    empty = alone & table[""].isna().to_numpy()
    alone |= table.rows.index.isin(short_lines)
    notes = np.zeros_like(alone) if header.layout.free_text else are_notes(table[""], alone)
    reasons = pd.Categorical.from_codes(
        np.select([empty, notes], [0, 1], -1), ["with nothing to read", "notes"]
    )
    table.set_aside_by(reasons, "")
    role = next(iter(header.layout.required))
    if name := header.names[header.places[role]]:
        table.set_aside(table[role] == name, "repeats of the header", role)
    table.rows = table.rows.drop(columns="")

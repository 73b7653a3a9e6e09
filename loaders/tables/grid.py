"""A delimited text or a DataFrame as rows and columns, before any of them has a meaning."""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from drivergraph.loaders.tables import frames, regular
from drivergraph.loaders.tables.cells import (
    GROUPED,
    MISSING,
    is_number,
    not_a_number,
    stray_quote,
    to_numbers,
)
from drivergraph.loaders.tables.files import MAX_LINE_BYTES, Text
from drivergraph.loaders.tables.regular import TEXT, Types
from drivergraph.loaders.tables.rows import Row, split_line, split_rows
from drivergraph.model.errors import InputError, examples

MAX_ROWS = 100_000_000

_TOP_ROWS = 40
_TOP_COMMENTS = 100_000


class Block(NamedTuple):
    """Some rows: their `lines`, the columns read as `texts`, named by place, and those read as `numbers`."""

    lines: NDArray[np.int64]
    texts: pa.Table
    numbers: NDArray[np.float32]


class Grid:
    """`top` holds the first rows that are not blank, from which a reader tells the layout."""

    def __init__(self, text: Text) -> None:
        self.text, self.name = text, text.name
        self.short_lines: list[int] = []
        self.allows_long_rows = self.has_quotes = False
        self._frame = None if text.frame is None else frames.flattened(text.frame)
        if self._frame is None:
            self.top_lines = dict(islice(self._first_lines(), _TOP_COMMENTS))
            lines = [line for line in self.top_lines.values() if not line.startswith("#")]
            self.separator = _separator(lines)
            rows = self._top_rows(lines)
        else:
            self.separator, rows = "\t", frames.top_rows(self._frame, _TOP_ROWS)
            self.top_lines = {row.line: "\t".join(row.cells) for row in rows if row.filled}
        self.top = [row for row in rows if row.filled]

    def _first_lines(self) -> Iterator[tuple[int, str]]:
        rows = 0
        lines = (line for block in self.text.blocks() for line in io.StringIO(block.decode(), newline=None))
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield number, line.rstrip("\n")
                rows += not line.startswith("#")
            if rows == _TOP_ROWS or number == _TOP_COMMENTS:
                return

    def _top_rows(self, uncommented: list[str]) -> list[Row]:
        widths = Counter(len(split_line(line, self.separator)) for line in uncommented)
        width = max(widths, key=lambda width: width * widths[width], default=1)
        lines = [f"{line}\n" for line in self.top_lines.values()]
        rows = split_rows(lines, list(self.top_lines), self.separator, width)
        return [row._replace(cells=[cell.strip().replace("\n", " ") for cell in row.cells]) for row in rows]

    @property
    def body(self) -> list[Row]:
        """The top rows, without comments and without titles that are much narrower than the table."""
        rows = [row for row in self.top if not row.is_comment]
        if not rows or self._frame is not None:
            return rows
        usual = sorted(row.filled for row in rows)[len(rows) // 2]
        narrowest = min(usual, max(2, usual // 2))
        # The header of a matrix of one sample may have no name over the genes.
        first = next(
            place
            for place, row in enumerate(rows)
            if row.filled >= narrowest or (usual == len(row.cells) == 2 and not row.cells[0])
        )
        return rows[first:]

    def header(self, row: Row) -> list[str]:
        """The row's cells as column names. R leaves out the name of the first column."""
        if row.unclear_quotes:
            raise InputError(stray_quote(f"{self.name}, line {row.line}"))
        below = [other.cells for other in self.top if other.line > row.line and not other.is_comment]
        longer = below and all(len(cells) == len(row.cells) + 1 for cells in below)
        return ["", *row.cells] if longer and any(cells[-1] for cells in below) else row.cells

    def describe(self) -> str:
        shown = next(iter(self.body or self.top), None)
        if shown is None:
            return "It is empty."
        return f"Line {shown.line} has: {examples([repr(cell[:40]) for cell in shown.cells], 12)}."

    def unread_above(self, line: int) -> list[str]:
        """A note on the rows above `line` that are no comments, so that none goes missing unseen."""
        rows = [row for row in self.top if row.last_line < line and not row.is_comment]
        shown = [f"line {row.line} {' '.join(filter(None, row.cells))[:40]!r}" for row in rows]
        return [f"{self.name}: taken for a title, and not read: {examples(shown, 3)}."] if rows else []

    def read(self, after: int, width: int, texts: Types, numbers: Sequence[int] = ()) -> Iterator[Block]:
        """The rows below line `after` that are not blank, with the columns at the places `texts` and `numbers`."""
        if self._frame is not None:
            yield self._typed(frames.cells_below(self._frame, after, texts, numbers), texts, numbers)
            return
        self._refuse_grouped_digits(after, {*texts, *numbers})
        line = 1
        for block in _with_whole_cells(self.text.blocks()):
            if line <= after:
                parts = io.BytesIO(block) if b"\n" in block else block.splitlines(keepends=True)
                skipped = list(islice(parts, after - line + 1))
                line, block = line + len(skipped), block[sum(map(len, skipped)) :]
            if not block:
                continue
            self.has_quotes |= b'"' in block
            if cells := regular.read(block, self.separator, width, texts, numbers):
                rows = Block(np.arange(line, line + len(cells[0])), *cells)
                line += len(rows.lines)
                rows = self._without_blanks(block, rows)
            else:
                rows = self._typed(
                    self._read_irregular(block, line, width, [*texts, *numbers]), texts, numbers
                )
                line += len(block.splitlines())
            if line > MAX_ROWS:
                raise InputError(f"{self.name} has over {MAX_ROWS:,} lines, which is the limit. Split it.")
            yield rows

    def _refuse_grouped_digits(self, after: int, places: Collection[int]) -> None:
        """Among semicolons or decimal commas, 1.234 usually means a thousand and more."""
        rows = [row for row in self.top if row.line > after]
        if self.separator != ";" and not any("," in "".join(row.cells) for row in rows):
            return
        cells = [(row.line, cell) for row in rows for at, cell in enumerate(row.cells) if at in places]
        pointed = [
            (line, cell)
            for line, cell in cells
            if "." in cell and is_number(cell) and "e" not in cell.lower()
        ]
        continental = self.separator == ";" or any(re.fullmatch(r"-?0,\d+", cell) for _, cell in cells)
        if continental and pointed and all(re.fullmatch(GROUPED, cell) for _, cell in pointed):
            raise InputError(
                f"{self.name}, line {pointed[0][0]}: the point in '{pointed[0][1]}' may mark decimals or thousands. "
                "Save the file with tabs, decimal points and no thousands separators, or as a workbook."
            )

    def _without_blanks(self, block: bytes, rows: Block) -> Block:
        """A row with something in a column that is not read is not blank."""
        if not all(column.null_count for column in rows.texts.itercolumns()):
            return rows
        blank = b' "' + self.separator.encode()
        filled = np.array([bool(line.strip(blank)) for line in block.splitlines()])
        return Block(rows.lines[filled], rows.texts.filter(filled), rows.numbers[filled])

    def _read_irregular(self, block: bytes, first: int, width: int, places: list[int]) -> pd.DataFrame:
        """Read what Arrow declines: ragged rows, stray quotes, line breaks in cells, and other spellings of numbers."""
        rows = dict(self._rows(block.decode(), first, width))
        short = [line for line, cells in rows.items() if 1 < len(cells) < width and cells[0][:1] != "#"]
        if short == [max(rows, default=0)] and not self.short_lines and block[-1:] not in b"\r\n":
            raise InputError(
                f"{self.name}, line {short[0]}: the last row stops after {len(rows[short[0]])} of {width} "
                "cells. The file looks cut off: copy or download it again, or complete the row."
            )
        self.short_lines += short
        for line in [line for line, cells in rows.items() if len(cells) < width]:
            rows[line] += [""] * (width - len(rows[line]))
        chosen = np.array([[cells[place] for cells in rows.values()] for place in places], dtype=object)
        return pd.DataFrame(chosen.T, np.array(list(rows)), places, dtype=object)

    def _typed(self, cells: pd.DataFrame, texts: Types, numbers: Sequence[int]) -> Block:
        """`cells` is labelled by line and place. Its numbers are read together, as they share a decimal mark."""
        lines, kinds = cells.index.to_numpy(dtype=np.int64), cells.dtypes.to_dict()
        places = np.array(numbers, dtype=int)
        is_text = np.array([kinds[place].kind not in "fiub" for place in numbers], dtype=bool)
        written = cells[places[is_text]].to_numpy(dtype=object)
        parsed, bad = to_numbers(pd.Series(written.ravel(), dtype="str"))
        if bad.any():
            row, column = divmod(int(bad.argmax()), written.shape[1])
            place = f"{self.name}, line {lines[row]}, column {places[is_text][column] + 1}"
            raise InputError(not_a_number(place, written[row, column]))
        values = np.empty((len(cells), len(numbers)), dtype=np.float32)
        with np.errstate(over="ignore"):
            values[:, is_text] = parsed.reshape(written.shape)
            values[:, ~is_text] = cells[places[~is_text]].to_numpy(dtype=np.float32, na_value=np.nan)
        columns = {}
        for at, kind in texts.items():
            text = cells[at].astype("str")
            columns[str(at)] = pa.array(text.mask(text.isin(MISSING)), TEXT).cast(kind)
        return Block(lines, pa.table(columns), values)

    def _rows(self, content: str, first: int, width: int) -> Iterator[tuple[int, list[str]]]:
        lines = io.StringIO(content, newline="").readlines()
        for row in split_rows(lines, range(first, first + len(lines)), self.separator, width):
            if row.unclear_quotes:
                raise InputError(stray_quote(f"{self.name}, line {row.line}"))
            too_long = len(row.cells) > width and any(map(str.strip, row.cells[width:]))
            if too_long and not (row.is_comment or self.allows_long_rows):
                raise InputError(
                    f"{self.name}, line {row.line}: the row has {len(row.cells)} cells and the table {width} "
                    f"columns. Name the further column, or put cells that contain {self.separator!r} in double quotes."
                )
            if any(map(str.strip, row.cells)):
                yield row.line, row.cells


def _with_whole_cells(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Join a block to the next if it may end inside a quoted cell."""
    held = b""
    for block in blocks:
        held += block
        if b'"' not in held or held.count(b'"') % 2 == 0 or len(held) > 4 * MAX_LINE_BYTES:
            yield held
            held = b""
    yield held


def _separator(lines: list[str]) -> str:
    """Tabs if most lines have one; otherwise whatever splits the most lines into equally many cells."""
    if 2 * sum("\t" in line.strip() for line in lines) >= len(lines):
        return "\t"
    for candidates in (";,|", " "):
        best, most = "", 0
        for separator in candidates:
            widths = Counter(len(split_line(line.strip(), separator)) for line in lines)
            del widths[1]
            if 2 * widths.total() > len(lines) and max(widths.values()) > most:
                best, most = separator, max(widths.values())
        if best:
            return best
    return "\t"

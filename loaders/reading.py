"""One load in progress: its column choices, its gene names and its account."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from drivergraph.loaders.names import OTHER_SPECIES, Resolver
from drivergraph.loaders.tables.cells import as_text, categorical, coded, key
from drivergraph.loaders.tables.files import Source, Text, name_of, open_texts
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.table import Columns, Header, Layout, Table, find_header, read_table
from drivergraph.model.account import Account, Loaded
from drivergraph.model.errors import InputError, UsageError, examples, unknown_name

Data = TypeVar("Data")
Guess = Callable[[Grid], Header | None]

NO_NAME_TABLE = (
    "No name table is loaded, so gene names are kept as written and old symbols will not match new ones. Load one "
    "first (`drivergraph fetch reference` or `drivergraph load genes FILE`), or give `rank` or `score` --genes FILE."
)
_NAME_NOTES = {
    "renamed": "Old or alternative gene names, updated",
    "date": "Gene names that a spreadsheet had turned into dates, repaired",
    "ambiguous date": "Gene names that are dates and cannot be repaired with certainty, kept as written",
    "ambiguous": "Gene names that fit several genes, kept as written",
    OTHER_SPECIES: "Gene names that seem to be another species', kept as written and not taken for human aliases",
    "unknown": "Gene names that are not in the name table, kept as written",
}


class Reading:
    def __init__(self, resolver: Resolver, columns: Columns | None = None) -> None:
        self.resolver = resolver
        self.columns = dict(columns or {})
        self.tables: list[Table] = []
        self.notes: list[str] = []
        self._unused = set(self.columns)
        self._roles = {"sheet", "tumour", "value"}
        self._names: dict[str, set[str]] = defaultdict(set)

    def choice(self, role: str) -> str | None:
        """What the user gave as --column ROLE=NAME."""
        self._unused.discard(role)
        return self.columns.get(role)

    def texts(self, source: Source) -> list[Text]:
        """The source's sheets or members, narrowed by --column sheet=NAME."""
        texts = open_texts(source)
        wanted = self.columns.get("sheet")
        if wanted and (chosen := [text for text in texts if text.member and wanted in text.member]):
            self.choice("sheet")
            return [text for text in chosen if text.member == wanted] or chosen
        if not texts:
            raise InputError(f"{name_of(source)} is empty.")
        return texts

    def text(self, source: Source) -> Text:
        texts = self.texts(source)
        _refuse_several(source, texts)
        return texts[0]

    def headers(
        self, source: Source, layouts: Sequence[Layout], guess: Guess | None = None
    ) -> list[tuple[Grid, Header]]:
        """Each sheet or member that has one of the layouts or, failing that, whose columns are guessed."""
        self._roles.update(role for layout in layouts for role in layout.roles)
        grids = [Grid(text) for text in self.texts(source)]
        found = [(grid, header) for grid in grids if (header := find_header(grid, layouts, self.columns))]
        if not found and guess:
            found = [(grid, header) for grid in grids if (header := guess(grid))]
        if not found:
            raise _no_layout(grids[0], layouts, self.columns)
        return found

    def header(
        self, source: Source, layouts: Sequence[Layout], guess: Guess | None = None
    ) -> tuple[Grid, Header]:
        found = self.headers(source, layouts, guess)
        _refuse_several(source, [grid.text for grid, _ in found])
        return found[0]

    def read(self, grid: Grid, header: Header) -> Table:
        """Read a table without entering it in the account."""
        self._roles.update(header.layout.roles)
        self.mark_used({role: header.names[place] for role, place in header.places.items()})
        return read_table(grid, header)

    def mark_used(self, names: Columns) -> None:
        """Note the column that a file has for each role. A choice that fits no file is an error."""
        self._roles.update(names)
        self._unused -= {
            role for role in self._unused & names.keys() if key(self.columns[role]) == key(names[role])
        }

    def table(self, source: Source, layouts: Sequence[Layout], guess: Guess | None = None) -> Table:
        return self.add(self.read(*self.header(source, layouts, guess)))

    def add(self, table: Table) -> Table:
        self.tables.append(table)
        return table

    def resolve(self, table: Table, role: str = "gene", ids: str = "gene_id") -> None:
        """Turn the role's names into approved symbols, and set aside the rows that have none."""
        (name_codes, names), (id_codes, known_ids) = coded(table[role]), coded(table[ids])
        # Each pair of a name and an id is resolved once. Zero stands for a missing one.
        step = len(known_ids) + 1
        codes, pairs = pd.factorize((name_codes.astype(np.int64) + 1) * step + id_codes + 1)
        written, given = (
            pd.Series(texts.array.take(places - 1, allow_fill=True))
            for texts, places in ((names, pairs // step), (known_ids, pairs % step))
        )
        found = self.resolver.explain(written, given)
        self._tally(found.dropna(subset="gene"))
        table.rows[role] = categorical(codes, found["gene"])
        shown = next((other for other in table.rows if other != role), role)
        table.set_aside(table[role].isna(), "without a gene", shown)

    def _tally(self, found: pd.DataFrame) -> None:
        found = found[found["how"].isin(list(_NAME_NOTES))]
        for how, written, gene in zip(
            *(found[name].tolist() for name in ("how", "written", "gene")), strict=True
        ):
            self._names[how].add(f"{written} as {gene}" if how in ("renamed", "date") else gene)

    def finish(self, data: Data) -> Loaded[Data]:
        for role in sorted(self._unused):
            if role not in self._roles:
                raise unknown_name("column role", role, self._roles)
            files = examples(table.name for table in self.tables)
            raise UsageError(
                f"--column {role}={self.columns[role]} names nothing in {files}. Check the spelling."
            )
        notes = [note for table in self.tables for note in table.notes] + self.notes
        if self.resolver.names is None and self._names.pop("unknown", set()):
            notes.append(NO_NAME_TABLE)
        for how, what in _NAME_NOTES.items():
            if names := self._names.get(how):
                notes.append(listing(what, sorted(names)))
        return Loaded(data, Account([table.account() for table in self.tables], notes))


def listing(what: str, values: Collection[object]) -> str:
    """A note such as "Samples without a value (12): a, b, c and 9 more."."""
    return f"{what} ({len(values):,}): {examples(values, 3)}."


def refuse_empty(table: Table, what: str, fix: str = "") -> None:
    if table.rows.empty:
        raise InputError(
            "\n".join([f"{table.name} holds no {what}. {fix}".strip(), *table.account().lines()])
        )


def distinct_rows(table: Table, columns: Sequence[str]) -> pd.DataFrame:
    """Set aside repeated rows, and return the rest as sorted plain columns."""
    table.set_aside(table.rows.duplicated([role for role in columns if role in table]), "repeats", "gene")
    rows = pd.DataFrame({role: as_text(table[role]).array for role in columns})
    return rows.sort_values(list(columns), ignore_index=True)


def _refuse_several(source: Source, texts: Sequence[Text]) -> None:
    if len(texts) > 1:
        raise InputError(
            f"{name_of(source)} holds several tables: {examples([text.member for text in texts], 10)}. "
            "Choose one with --column sheet=NAME."
        )


def _no_layout(grid: Grid, layouts: Sequence[Layout], columns: Columns) -> InputError:
    if not grid.top:
        return InputError(f"{grid.name} is empty.")
    seen = {key(cell) for row in grid.top for cell in row.cells} - {""}

    def lacking(layout: Layout) -> list[str]:
        wanted = layout.required.items()
        return [role for role, names in wanted if not seen & set(map(key, [columns.get(role, ""), *names]))]

    nearest = min(reversed(layouts), key=lambda layout: len(lacking(layout)) / len(layout.required))
    roles = lacking(nearest) or list(nearest.required)
    wanted = " and ".join(
        f"{role} (such as '{columns.get(role, nearest.required[role][0])}')" for role in roles
    )
    return InputError(
        f"{grid.name} has no column for {wanted}. {grid.describe()} "
        f"Name yours with {' '.join(f'--column {role}=NAME' for role in roles)}."
    )

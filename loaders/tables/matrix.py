"""Numbers by gene and sample, whichever of the two is in the rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from drivergraph.loaders.names import GENE_COLUMNS, GENE_ID_COLUMNS, Resolver
from drivergraph.loaders.reading import Reading, listing
from drivergraph.loaders.samples.identifiers import PATIENT_NAMES, SAMPLE_NAMES, is_barcode
from drivergraph.loaders.tables.cells import (
    COMMENT_OR_TOTAL,
    are_notes,
    has_stray_quote,
    is_text,
    stray_quote,
    trimmed,
)
from drivergraph.loaders.tables.files import name_of
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.matrix_shape import MATRIX, Shape, find_shape
from drivergraph.loaders.tables.regular import TEXT
from drivergraph.loaders.tables.summaries import summaries
from drivergraph.loaders.tables.table import Columns, Table, refuse_stray_quotes
from drivergraph.model.errors import InputError, examples

MAX_CELLS = 2_000_000_000

_TOTALS = (
    COMMENT_OR_TOTAL + "|sum|mean|average|median|N_(unmapped|multimapping|noFeature|ambiguous)|__[a-z_]+"
)
_LABELS_TRIED = 500


@dataclass(frozen=True, eq=False)
class Matrix:
    """`table` has a row per gene: gene and gene_id as written, and its `row` in `values`.

    A file that is one sample has no `samples`, since it does not name it.
    """

    table: Table
    values: NDArray[np.float32]
    samples: list[str]

    def describe_cell(self, gene: int, sample: int) -> str:
        row = self.table.rows.iloc[gene]
        return f"{row['gene']} is {self.values[row['row'], sample]:g} in {self.samples[sample]}"


@dataclass(frozen=True, eq=False)
class Cells:
    """The file as it lies. `labels` has the label columns by place, and is indexed by line."""

    name: str
    shape: Shape
    labels: pd.DataFrame
    values: NDArray[np.float32]
    notes: Sequence[str] = ()

    @property
    def columns(self) -> list[str]:
        return [self.shape.names[place] for place in self.shape.values]

    @property
    def empty(self) -> NDArray[np.bool_]:
        """The rows without a value."""
        empty = np.isnan(self.values[:, 0])
        empty[empty] = np.isnan(self.values[empty]).all(axis=1)
        return np.asarray(empty)

    @property
    def filled(self) -> NDArray[np.bool_]:
        """The rows that are not blank."""
        return np.asarray(self.labels.notna().any(axis="columns") | ~self.empty)

    def annotations(self, read: Collection[int]) -> list[str]:
        """A note on the label columns that are not `read`."""
        unread = [self.shape.names[at] for at in self.shape.labels[1:] if at not in read]
        unread = list(filter(None, unread))
        return [listing(f"{self.name}: columns taken for annotations, not samples", unread)] if unread else []


def read_matrix(grid: Grid, reading: Reading, known_samples: Collection[str]) -> Matrix:
    return oriented(read_cells(grid, reading.columns), reading, known_samples)


def matrix_from_frame(frame: pd.DataFrame, reading: Reading, known_samples: Collection[str]) -> Matrix:
    """A frame of numbers with labels on both axes needs no detour through text."""
    names = [str(frame.index.name or ""), *map(str, frame.columns)]
    shape = Shape(MATRIX, 1, names, [0], list(range(1, len(names))))
    labels = trimmed(pd.Series(frame.index.astype("str"), index=np.arange(len(frame)) + 2)).to_frame(0)
    values = frame.to_numpy(dtype=np.float32, na_value=np.nan)
    return oriented(Cells(name_of(frame), shape, labels, values), reading, known_samples)


def read_cells(grid: Grid, columns: Columns, measures: Sequence[str] = ()) -> Cells:
    """Read a matrix or, given the names of `measures`, one such column of a file that is one sample."""
    shape = find_shape(grid, [columns[role] for role in ("gene", "gene_id") if role in columns], measures)
    if has_stray_quote(pd.Series(shape.names, dtype="str")).any():
        raise InputError(stray_quote(f"{grid.name}, line {shape.line}"))
    # A bytearray grows in place, whereas joining the blocks would hold the values twice.
    lines, labels, values = [], [], bytearray()
    for block in grid.read(shape.line, len(shape.names), dict.fromkeys(shape.labels, TEXT), shape.values):
        lines.append(block.lines)
        labels.append(block.texts)
        values += block.numbers.tobytes()
        if sum(map(len, lines)) * len(shape.values) > MAX_CELLS:
            raise InputError(
                f"{grid.name} has over {MAX_CELLS:,} values, which is the limit. Split it by sample."
            )
    if grid.short_lines and shape.format == MATRIX:
        raise InputError(
            f"{grid.name}, line {grid.short_lines[0]}: the row has fewer cells than the header, so its values "
            "cannot be matched to samples. Write NA for each missing value."
        )
    if not values:
        raise InputError(f"{grid.name} has no rows below its header.")
    text = pa.concat_tables(labels).to_pandas().set_axis(shape.labels, axis="columns").apply(trimmed)
    numbers = np.frombuffer(values, dtype=np.float32).reshape(len(text), len(shape.values))
    notes = grid.unread_above(shape.line) if shape.format == MATRIX else []
    return Cells(grid.name, shape, text.set_axis(np.concatenate(lines)), numbers, notes)


def oriented(cells: Cells, reading: Reading, known_samples: Collection[str]) -> Matrix:
    """With the genes in the rows."""
    place = cells.shape.label([*SAMPLE_NAMES, *PATIENT_NAMES])
    place = _first_text(cells.labels) if place is None else place
    if cells.shape.format == MATRIX and _has_samples_in_rows(cells, place, reading.resolver, known_samples):
        matrix = _by_column(cells, place, known_samples)
    else:
        matrix = _by_row(cells, reading, known_samples)
    matrix.table.notes += cells.notes
    return matrix


def _first_text(labels: pd.DataFrame) -> int:
    """A first column of numbers is R's or pandas' row numbers, if text follows it."""
    return next(
        (place for place in labels if any(map(is_text, labels[place].dropna().head()))),
        int(labels.columns[0]),
    )


def _has_samples_in_rows(cells: Cells, place: int, resolver: Resolver, known: Collection[str]) -> bool:
    """Decide by the first evidence that tells: known samples, gene names, or the name of the first column."""
    rows, columns = cells.labels[place].dropna().tolist(), cells.columns
    if cells.shape.label(GENE_COLUMNS) is not None or not rows:
        return False
    sides = [side[:: len(side) // _LABELS_TRIED + 1] for side in (rows, columns)]
    samples = [
        np.mean([one in known or is_barcode(one) or one[:4] == "ACH-" for one in side]) for side in sides
    ]
    genes = [resolver.share_of_genes(pd.Index(side)) for side in sides]
    for in_rows, in_columns in (samples, genes[::-1]):
        if abs(in_rows - in_columns) > 0.3:
            return bool(in_rows > in_columns)
    return cells.shape.label([*SAMPLE_NAMES, *PATIENT_NAMES]) is not None and len(columns) > len(rows)


def _by_column(cells: Cells, place: int, known: Collection[str]) -> Matrix:
    genes = trimmed(pd.Series(cells.columns, index=np.array(cells.shape.values) + 1, dtype="str"))
    rows = pd.DataFrame({"row": np.arange(len(genes)), "gene": genes})
    table = Table(cells.name, "matrix with genes in columns, which count as its rows", rows)
    table.set_aside(genes.str.fullmatch(_TOTALS), "totals and comments", "gene")
    ids = cells.labels[place]
    refuse_stray_quotes(Table(cells.name, MATRIX, ids.to_frame("sample")), ["sample"])
    others = np.array(summaries(ids.fillna("").tolist(), known), dtype=bool)
    others |= are_notes(ids, cells.empty) | ids.str.fullmatch(COMMENT_OR_TOTAL).to_numpy()
    if others.any():
        table.notes.append(listing(f"{cells.name}: rows of statistics or notes, set aside", ids[others]))
    keep = cells.filled & ~others
    if (default := cells.shape.label(["IsDefaultEntryForModel"])) is not None:
        keep &= cells.labels[default].str.lower().isin(["yes", "true"]).to_numpy()
        table.notes.append(f"{cells.name}: only each model's default entry is read.")
    samples = _sample_names(cells.name, cells.labels[place][keep].fillna("").tolist())
    return Matrix(table, (cells.values if keep.all() else cells.values[keep]).T, samples)


def _by_row(cells: Cells, reading: Reading, known: Collection[str]) -> Matrix:
    shape, labels = cells.shape, cells.labels
    gene = shape.label([reading.columns.get("gene"), *GENE_COLUMNS])
    gene = _first_text(labels) if gene is None else gene
    gene_id = shape.label([reading.columns.get("gene_id"), *GENE_ID_COLUMNS], other_than=gene)
    places = {"gene": gene} | ({} if gene_id is None else {"gene_id": gene_id})
    reading.mark_used({role: shape.names[place] for role, place in places.items()})
    rows = pd.DataFrame(
        {"first": labels.iloc[:, 0], **{role: labels[place] for role, place in places.items()}}
    )
    table = Table(cells.name, shape.format, rows.assign(row=np.arange(len(rows)))[cells.filled])
    table.set_aside(table["first"].str.fullmatch(_TOTALS), "totals and comments", "first")
    table.set_aside(are_notes(table["first"], cells.empty[table["row"]]), "notes", "first")
    refuse_stray_quotes(table, places)
    table.notes += cells.annotations(places.values())
    if shape.one_sample:
        return Matrix(table, cells.values, [])
    names = np.array(cells.columns, dtype=object)
    statistics = np.array(summaries(cells.columns, known))
    if statistics.all():
        raise InputError(
            f"{cells.name} has statistics ({examples(names)}) and no samples. Give one column per sample."
        )
    if not statistics.any():
        return Matrix(table, cells.values, _sample_names(cells.name, cells.columns))
    table.notes.append(
        f"{cells.name}: columns of statistics, set aside: {examples(names[statistics], 20)}. "
        "If one is a sample, list it in --samples SHEET."
    )
    return Matrix(table, cells.values[:, ~statistics], _sample_names(cells.name, list(names[~statistics])))


def _sample_names(file: str, written: list[str]) -> list[str]:
    """featureCounts names its columns after BAM files."""
    stems = [
        PureWindowsPath(name).stem if name.lower().endswith((".bam", ".sam")) else name for name in written
    ]
    names = stems if len(set(stems)) == len(stems) else written
    index = pd.Index(names)
    if "" in names or index.has_duplicates:
        problem = (
            "no name" if "" in names else f"the same name: {examples(index[index.duplicated()].unique())}"
        )
        raise InputError(f"{file} has samples with {problem}. Give each sample a name of its own.")
    return names

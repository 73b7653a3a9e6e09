"""Expression: a matrix, or a folder with one file of counts per sample."""

import re
from collections.abc import Collection
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.loaders.reading import Reading, listing, refuse_empty
from drivergraph.loaders.samples.identifiers import is_barcode, sample_id
from drivergraph.loaders.samples.sheet import SampleSheet
from drivergraph.loaders.tables.cells import as_text
from drivergraph.loaders.tables.files import files_in, is_folder, name_of
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.matrix import Cells, Matrix, matrix_from_frame, oriented, read_cells
from drivergraph.loaders.tables.table import Source, Table
from drivergraph.model.errors import InputError, examples
from drivergraph.model.profiles import Scale

# The column to take from a file that is one sample: STAR's, then RSEM's and Salmon's.
_MEASURES = ("unstranded", "expected_count", "NumReads")
_COUNT_FILE = r"(?i)star_gene_counts|htseq|\.counts?\b|genes\.results"
_OTHER_FILE = r"\.(parcel|maf|vcf|summary)\b"
_LARGEST_LOG = 30


@dataclass(frozen=True, eq=False)
class Levels:
    """Genes by samples, both sorted."""

    name: str
    values: pd.DataFrame


class Started(NamedTuple):
    """A source of expression and, if it is one table, its `cells`, which another thread is reading."""

    source: Source
    cells: Future[Cells] | None


def start_expression(source: Source, reading: Reading, pool: Executor) -> Started:
    """Reading the numbers takes longest, and needs to know nothing of the cohort's other files."""
    is_table = not (is_folder(source) or _is_labelled_numbers(source))
    return Started(source, pool.submit(_read_cells, source, reading) if is_table else None)


def read_expression(started: Started, reading: Reading, sheet: SampleSheet, known: Collection[str]) -> Levels:
    if started.cells:
        matrix = _named(started.cells.result(), started.source, reading, sheet, known)
    elif isinstance(started.source, pd.DataFrame):
        matrix = matrix_from_frame(started.source, reading, known)
    else:
        matrix = _read_folder(str(started.source), reading, sheet)
    table = reading.add(matrix.table)
    table.rows["written"] = table["gene"]
    reading.resolve(table)
    samples = distinct_samples(matrix)
    values, order = matrix.values, samples.argsort()
    highest = np.fmax.reduce(values, axis=1)
    if np.isinf(highest).any() or np.isinf(np.fmin.reduce(values, axis=None)):
        table.notes.append(f"{table.name}: infinite values count as missing.")
        values = np.where(np.isinf(values), np.float32("nan"), values)
        highest = np.fmax.reduce(values, axis=1)
    table.set_aside(np.isnan(highest)[table["row"]], "without any value", "gene")
    refuse_empty(table, "expression values")
    _keep_one_row_per_gene(table, values, order)
    rows = table.rows.sort_values("gene")
    genes = pd.Index(as_text(rows["gene"]), name="gene")
    kept = values[rows["row"]] if samples.is_monotonic_increasing else values[np.ix_(rows["row"], order)]
    frame = pd.DataFrame(kept, genes, samples[order], copy=False)
    empty = frame.columns[np.isnan(np.fmax.reduce(frame.to_numpy(), axis=0))]
    if len(empty):
        table.notes.append(listing("Samples without any expression value, left out", empty))
    return Levels(table.name, frame.drop(columns=empty) if len(empty) else frame)


def _is_labelled_numbers(source: Source) -> bool:
    if not isinstance(source, pd.DataFrame) or source.empty or isinstance(source.index, pd.RangeIndex):
        return False
    return all(pd.api.types.is_numeric_dtype(kind) for kind in set(source.dtypes))


def _read_cells(source: Source, reading: Reading) -> Cells:
    chosen = reading.columns.get("value")
    return read_cells(Grid(reading.text(source)), reading.columns, [chosen] if chosen else _MEASURES)


def _named(
    cells: Cells, source: Source, reading: Reading, sheet: SampleSheet, known: Collection[str]
) -> Matrix:
    """A file that is one sample does not name it, so the sheet or the file's name does."""
    matrix = oriented(cells, reading, known)
    if matrix.samples:
        return matrix
    reading.choice("value")
    named = sheet.samples_in(name_of(source))
    return Matrix(matrix.table, matrix.values, named[:1] or [sheet.sample_of(name_of(source))])


def _read_folder(folder: str, reading: Reading, sheet: SampleSheet) -> Matrix:
    paths = [path for path in files_in(folder) if re.search(_COUNT_FILE, path.name) or sheet.samples_in(path)]
    paths = [path for path in paths if not re.search(_OTHER_FILE, path.name)]
    unlisted = [path.name for path in paths if not sheet.samples_in(path)]
    if unlisted or not paths:
        raise InputError(
            f"Nothing says which sample is in {examples(unlisted, 3) or f'each file of {folder}'}. Give --samples "
            "SHEET: GDC's sample sheet, or a table with the columns file, sample, patient and kind."
        )
    matrices = (_named(_read_cells(path, reading), path, reading, sheet, ()) for path in paths)
    first = next(matrices)
    values = np.empty((len(first.values), len(paths)), dtype=np.float32)
    for place, (path, one) in enumerate(zip(paths, chain([first], matrices), strict=True)):
        if len(one.samples) != 1 or not one.table.rows.equals(first.table.rows):
            raise InputError(
                f"{path} is not one sample with the genes of {paths[0]} in the same order. "
                "Load files of one pipeline and gene model together."
            )
        values[:, place] = one.values[:, 0]
    first.table.name, first.table.format = folder, f"{len(paths):,} files, each {first.table.format}"
    return Matrix(first.table, values, [sheet.samples_in(path)[0] for path in paths])


def distinct_samples(matrix: Matrix) -> pd.Index:
    """Sample ids. Of several aliquots of one TCGA sample the first takes its id, and the rest stay as written."""
    ids: dict[int, str] = {}
    taken: set[str] = set()
    further: list[str] = []
    for place, written in sorted(enumerate(matrix.samples), key=lambda pair: pair[1]):
        sample = sample_id(written)
        if sample in taken:
            if not is_barcode(written) or len(written) <= 15:
                raise InputError(
                    f"{matrix.table.name} has the sample {sample} twice. Keep one, or rename one."
                )
            sample = written if written not in taken else f"{written}-{len(further) + 2}"
            further.append(sample)
        ids[place] = sample
        taken.add(sample)
    if further:
        matrix.table.notes.append(
            listing("Further aliquots of a sample, stored under their barcode but not analysed", further)
        )
    return pd.Index([ids[place] for place in range(len(ids))], dtype="str")


def _keep_one_row_per_gene(table: Table, values: NDArray[np.float32], order: NDArray[np.intp]) -> None:
    """Names decide before values do, so that tumours and normals keep the same row."""
    rivals = table.rows[table["gene"].duplicated(keep=False)].astype({"gene": "str", "written": "str"})
    block = values[np.ix_(rivals["row"], order)].astype(np.float64)
    rivals = rivals.assign(
        renamed=rivals["written"] != rivals["gene"],
        low=-np.nanmean(block, axis=1),
        content=[row.tobytes() for row in block],
    ).sort_values(["renamed", "written", "low", "content"])
    beaten = table["row"].isin(rivals["row"][rivals["gene"].duplicated()])
    table.set_aside(beaten, "further rows of a gene (its own symbol wins, then the highest mean)", "written")


def scale_of(levels: Levels, stated: Scale | None) -> Scale:
    """Logs are small, and counts are whole numbers. Column sums tell nothing."""
    values = levels.values.to_numpy()
    lowest, highest = np.nanmin(values), np.nanmax(values)
    is_unlogged = stated != "log" if stated else highest > _LARGEST_LOG
    # Correcting a linear scale for batches leaves values a little below zero.
    if is_unlogged and (lowest < 0 if stated == "counts" else lowest <= -1):
        raise InputError(
            f"{levels.name} has values from {lowest:g} to {highest:g}, which cannot be counts or a linear scale. "
            "If they are logs or z-scores, add --expression-scale log."
        )
    if stated:
        return stated
    if -2 <= lowest < 0 < highest <= 2 and np.isin(values[~np.isnan(values)], range(-2, 3)).all():
        raise InputError(
            f"{levels.name} holds only whole numbers from -2 to 2. Load such calls with --copy-number."
        )
    if lowest >= 0 and not any((rows - np.floor(rows) > 0).any() for rows in np.array_split(values, 64)):
        return "counts"
    return "linear" if highest > _LARGEST_LOG else "log"

"""Copy number as calls, absolute numbers or segments. Amplifications and deep deletions are kept."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from drivergraph.loaders.cohort import segments
from drivergraph.loaders.cohort.gene_copies import LAYOUTS, NAMED_CALLS, from_matrix, from_rows
from drivergraph.loaders.cohort.sample_files import Tumours, headers_in, name_sample
from drivergraph.loaders.reading import Reading, listing
from drivergraph.loaders.tables.files import is_folder, name_of
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.table import Header, Source, Table, find_header
from drivergraph.model.errors import InputError
from drivergraph.model.positions import GenePositions

# A table with both genes and intervals is about its genes, unless it has log ratios and no calls.
_LAYOUTS = (NAMED_CALLS, segments.LOG_RATIOS, *LAYOUTS, *segments.ABSOLUTE)


@dataclass(frozen=True, eq=False)
class CopyCalls:
    """`rows` has sample, gene and call. `profiled` includes samples without a change.

    `form` is "matrix", "rows" or "segments". Only rows may leave out a sample that has no change.
    """

    rows: pd.DataFrame
    profiled: set[str]
    form: str


def read_copy_number(
    source: Source,
    reading: Reading,
    tumours: Tumours,
    known: Collection[str],
    positions: Sequence[GenePositions] = (),
) -> CopyCalls:
    if several := is_folder(source):
        found = headers_in(Path(str(source)), _LAYOUTS, reading)
    else:
        grid = Grid(reading.text(source))
        header = find_header(grid, _LAYOUTS, reading.columns) or segments.guess_segments(grid)
        if header is None:
            return _calls(*from_matrix(grid, reading, known), "matrix")
        found = [(grid, header)]
    tables = [_read_file(grid, header, reading, tumours, alone=not several) for grid, header in found]
    if len({"start" in one for one in tables}) > 1:
        raise InputError(f"{source} holds both segments and tables of genes. Keep one kind in the folder.")
    table = reading.add(Table.join(name_of(source), tables))
    if "start" not in table:
        return _calls(table, *from_rows(table, tables[0].written, reading, tumours.sheet), "rows")
    rows = segments.tumour_segments(table, tumours.sheet)
    return _calls(
        table, segments.changed_genes(table, rows, positions), set(rows["sample"].unique()), "segments"
    )


def _read_file(grid: Grid, header: Header, reading: Reading, tumours: Tumours, *, alone: bool) -> Table:
    is_segments = "start" in header.places
    table = reading.read(grid, header if is_segments else _with_calls(header, grid))
    # Genes that repeat show a cohort, whose column of samples was not recognised.
    per_tumour = is_segments or (
        (not alone or "chromosome" in table) and table["gene"].duplicated().mean() < 0.4
    )
    name_sample(table, grid, tumours, per_tumour=per_tumour, alone=alone)
    if is_segments:
        segments.read_values(table, reading.columns)
    return table


def _with_calls(header: Header, grid: Grid) -> Header:
    """Beside a gene and a sample, a third column of any name holds the calls."""
    if header.places.keys() & {"call", "copies"}:
        return header
    others = list(header.unread)
    if len(others) != 1:
        raise InputError(
            f"{grid.name} has a gene and a sample in each row, but no column for call (such as 'CNA'). "
            f"{grid.describe()} Name yours with --column call=NAME, or with copies=NAME if it counts copies."
        )
    return replace(header, places={**header.places, "call": others[0]})


def _calls(table: Table, rows: pd.DataFrame, profiled: set[str], form: str) -> CopyCalls:
    rows = rows.astype({"sample": "str", "gene": "str"}).drop_duplicates()
    torn = rows.duplicated(["sample", "gene"], keep=False)
    if torn.any():
        table.notes.append(
            listing(
                "Genes with both an amplification and a deep deletion in a sample, left without a call there",
                sorted(set(rows["gene"][torn])),
            )
        )
    calls = np.where(rows["amplified"], "amplification", "deep_deletion")
    return CopyCalls(rows.assign(call=calls).drop(columns="amplified")[~torn], profiled, form)

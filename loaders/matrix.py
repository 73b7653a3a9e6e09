"""Numbers by gene and sample, whichever of the two is in the rows."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from drivergraph.loaders.cells import each_distinct, is_number, is_text, key, trimmed
from drivergraph.loaders.grid import Grid, Row
from drivergraph.loaders.identifiers import PATIENT_NAMES, SAMPLE_NAMES, is_barcode
from drivergraph.loaders.names import GENE_COLUMNS, GENE_ID_COLUMNS
from drivergraph.loaders.reading import Reading
from drivergraph.loaders.table import Table
from drivergraph.model.errors import InputError, examples

MAX_CELLS = 2_000_000_000

_GENES = [key(name) for name in GENE_COLUMNS]
_SAMPLES = [key(name) for name in (*SAMPLE_NAMES, *PATIENT_NAMES)]
_LABELS = {
    *_GENES,
    *map(key, GENE_ID_COLUMNS),
    *("description", "cytoband", "chr", "chrom", "chromosome", "start", "end", "strand", "length"),
    *("genetype", "biotype", "genebiotype", "genelength", "transcriptid", "transcriptids"),
}
# Firehose's second header row names each column's measure. These are the ones to take, best first.
_FIREHOSE_MEASURES = ("normalized_count", "raw_count", "raw_counts")
_TOTALS = r"(?i)N_(unmapped|multimapping|noFeature|ambiguous)|__[a-z_]+|(grand )?totals?|sum"


@dataclass(frozen=True, eq=False)
class Matrix:
    """`table` has a row per gene: gene and gene_id as written, and its `row` in `values`."""

    table: Table
    values: NDArray[np.float32]
    samples: list[str]

    def describe_cell(self, gene: int, sample: int) -> str:
        row = self.table.rows.iloc[gene]
        return f"{row['gene']} is {self.values[row['row'], sample]:g} in {self.samples[sample]}"


@dataclass(frozen=True)
class _Shape:
    """The rows begin below `line`; `labels` and `values` are places of columns."""

    format: str
    line: int
    names: list[str]
    labels: list[int]
    values: list[int]


def read_matrix(
    grid: Grid, reading: Reading, known_samples: Collection[str], measure: Sequence[str] = ()
) -> Matrix:
    """Read a matrix or, given names for its `measure`, that one column of a file that is one sample."""
    shape = _find_shape(grid, reading, measure)
    lines, labels, values = _read_cells(grid, shape)
    blank = labels.isna().all(axis="columns").to_numpy()
    if blank.any():
        blank = blank & np.isnan(values).all(axis=1)
    columns = [shape.names[place] for place in shape.values]
    return _oriented(grid.name, shape, lines, labels, values, blank, columns, reading, known_samples)


def matrix_from_frame(frame: pd.DataFrame, reading: Reading, known_samples: Collection[str]) -> Matrix:
    """A frame of numbers with labels on both axes needs no detour through text."""
    columns = [str(name) for name in frame.columns]
    shape = _Shape("matrix", 1, [str(frame.index.name or ""), *columns], [0], [])
    labels = pd.DataFrame({0: trimmed(pd.Series(frame.index.astype("str")))})
    values = frame.to_numpy(dtype=np.float32, na_value=np.nan)
    lines, blank = np.arange(len(frame)) + 2, np.zeros(len(frame), dtype=bool)
    return _oriented("the data frame", shape, lines, labels, values, blank, columns, reading, known_samples)


def _find_shape(grid: Grid, reading: Reading, measure: Sequence[str]) -> _Shape:
    rows = [row for row in grid.top if not row.is_comment] if grid.top[:1] else []
    version = grid.top[0].cells[0] if grid.top else ""
    if version in ("#1.2", "#1.3") and len(rows) > 2:
        return _gct_shape(grid, rows)
    rows = _header_first(grid)
    if len(rows) < 2:
        raise InputError(
            f"{grid.name} is not a matrix: it needs a header and rows of numbers. {grid.describe()}"
        )
    header, body = rows[0], rows[1:]
    names = grid.header(header)
    if key(body[0].cells[0]) in ("compositeelementref", "geneid", "gene") and len(body[0].cells) == len(
        names
    ):
        measures = body[0].cells
        best = next((name for name in _FIREHOSE_MEASURES if name in measures), measures[-1])
        places = [place for place in range(1, len(names)) if measures[place] == best]
        return _Shape("Firehose", body[0].line, names, [0], places)
    labels = _label_places(names, body, reading)
    values = [place for place in range(len(names)) if place not in labels]
    values = [
        place
        for place in values
        if names[place] or any(row.cells[place:][:1] not in ([], [""]) for row in body)
    ]
    if chosen := [place for wanted in measure for place in values if key(names[place]) == key(wanted)]:
        return _Shape(f"one sample: {names[chosen[0]]}", header.line, names, labels, chosen[:1])
    if not values:
        raise InputError(f"{grid.name} has no column of numbers. {grid.describe()}")
    if _is_headerless(header, body, values):
        if not (measure and len(values) == 1):
            raise InputError(
                f"{grid.name}, line {header.line}: the first row must name the columns, but holds values."
            )
        return _Shape("one sample: counts", header.line - 1, [""] * len(names), labels, values)
    return _Shape("matrix", header.line, names, labels, values)


def _header_first(grid: Grid) -> list[Row]:
    """The header, which may begin with #, and the rows below it."""
    rows = grid.body
    above = [row for row in grid.top if rows and row.line < rows[0].line][-1:]
    if (
        above
        and above[0].is_comment
        and above[0].filled == len(rows[0].cells) > 1
        and is_number(rows[0].cells[-1])
    ):
        return above + rows
    return rows


def _is_headerless(header: Row, body: list[Row], values: list[int]) -> bool:
    """Samples may be numbered and genes have Entrez ids, but such names are distinct whole numbers."""
    cells = [header.cells[place] for place in values if place < len(header.cells)]
    corner = key(header.cells[0])
    if corner in ("", "id", *_GENES, *_SAMPLES) or len(header.cells) < len(body[0].cells):
        return False
    return all(map(is_number, cells))


def _gct_shape(grid: Grid, rows: list[Row]) -> _Shape:
    sizes = [int(cell) for cell in rows[0].cells if cell.isdecimal()]
    names = grid.header(rows[1])
    labels, above = (sizes[2] + 1, sizes[3]) if len(sizes) == 4 else (2, 0)
    values = [place for place in range(labels, len(names)) if names[place]]
    if sizes[1:2] != [len(values)]:
        raise InputError(
            f"{grid.name}, line {rows[0].line}: this GCT size does not fit the {len(values)} samples below."
        )
    names = ["gene_id", "gene" if labels == 2 else names[1], *names[2:]]
    return _Shape("GCT", rows[1].line + above, names, list(range(labels)), values)


def _label_places(names: list[str], body: list[Row], reading: Reading) -> list[int]:
    """The first column, those named like annotations, and the columns of text that precede the numbers."""
    chosen = {key(reading.columns[role]) for role in ("gene", "gene_id") if role in reading.columns}
    labels = [0]
    for place, name in enumerate(names[1:], 1):
        cells = (row.cells[place] for row in body if place < len(row.cells) and row.cells[place])
        leading = labels[-1] == place - 1
        if key(name) in _LABELS or key(name) in chosen or (leading and _all_text(list(cells))):
            labels.append(place)
    return labels


def _all_text(cells: list[str]) -> bool:
    return any(map(is_text, cells)) and not any(
        re.fullmatch(r"[-+\d.,' %\xa0\u202f]*\d%?", cell) or is_number(cell) for cell in cells
    )


def _read_cells(grid: Grid, shape: _Shape) -> tuple[NDArray[np.int64], pd.DataFrame, NDArray[np.float32]]:
    types = dict.fromkeys(shape.labels, pa.string()) | dict.fromkeys(shape.values, pa.float32())
    lines, labels, blocks = [], [], []
    for numbers, block in grid.read(shape.line, len(shape.names), types):
        lines.append(numbers)
        labels.append(block.select(range(len(shape.labels))))
        cells = block.select(range(len(shape.labels), len(types))).to_batches()
        blocks += [
            batch.to_tensor(null_to_nan=True, row_major=True).to_numpy() for batch in cells if len(batch)
        ]
        if sum(map(len, lines)) * len(shape.values) > MAX_CELLS:
            raise InputError(
                f"{grid.name} has over {MAX_CELLS:,} values, which is the limit. Split it by sample."
            )
    if grid.short_lines and shape.format == "matrix":
        raise InputError(
            f"{grid.name}, line {grid.short_lines[0]}: the row has fewer cells than the header, so its values "
            "cannot be matched to samples. Write NA for each missing value."
        )
    if not blocks:
        raise InputError(f"{grid.name} has no rows below its header.")
    text = pa.concat_tables(labels).to_pandas().set_axis(shape.labels, axis="columns").apply(trimmed)
    return np.concatenate(lines), text, np.concatenate(blocks)


def _oriented(
    name: str,
    shape: _Shape,
    lines: NDArray[np.int64],
    labels: pd.DataFrame,
    values: NDArray[np.float32],
    blank: NDArray[np.bool_],
    columns: list[str],
    reading: Reading,
    known_samples: Collection[str],
) -> Matrix:
    sample_place = _named(shape, _SAMPLES, None) or 0
    if shape.format == "matrix" and _samples_in_rows(
        labels[sample_place], columns, shape.names[sample_place], reading, known_samples
    ):
        rows = pd.DataFrame(
            {"gene": trimmed(pd.Series(columns, dtype="str")), "row": np.arange(len(columns))}
        )
        table = Table(
            name,
            "matrix with genes in columns, which count as its rows",
            rows.set_axis(rows.index + 1 + len(shape.labels)),
        )
        keep = ~blank
        if (default := _named(shape, ["isdefaultentryformodel"], None)) is not None:
            keep &= labels[default].str.lower().isin(["yes", "true"]).to_numpy()
            table.notes.append(f"{name}: only each model's default entry is read.")
        return Matrix(
            table, values[keep].T, _sample_names(name, labels[sample_place][keep].fillna("").tolist())
        )
    gene = _named(shape, _GENES, reading.choice("gene") if _has(shape, reading, "gene") else None)
    if gene is None:
        # A first column of row numbers is R's or pandas', not the genes.
        gene = next((place for place in shape.labels if labels[place].dropna()[:5].map(is_text).any()), 0)
    others = _Shape(
        shape.format, shape.line, shape.names, [place for place in shape.labels if place != gene], []
    )
    gene_id = _named(others, list(map(key, GENE_ID_COLUMNS)), reading.columns.get("gene_id"))
    rows = pd.DataFrame({"row": np.arange(len(labels)), "gene": each_distinct(labels[gene], trimmed)})
    if gene_id is not None:
        reading.choice("gene_id")
        rows["gene_id"] = labels[gene_id]
    table = Table(name, shape.format, rows.set_axis(lines)[~blank])
    first = labels[0][~blank]
    table.rows["first"] = first.to_numpy()
    table.set_aside(first.str.fullmatch(_TOTALS) | first.str.startswith("#"), "totals and comments", "first")
    return Matrix(table, values, columns if shape.format.startswith("one") else _sample_names(name, columns))


def _has(shape: _Shape, reading: Reading, role: str) -> bool:
    return role in reading.columns and key(reading.columns[role]) in map(key, shape.names)


def _named(shape: _Shape, keys: Sequence[str], chosen: str | None) -> int | None:
    places = {key(shape.names[place]): place for place in reversed(shape.labels)}
    return next(
        (places[name] for name in [*([key(chosen)] if chosen else []), *keys] if name in places), None
    )


def _samples_in_rows(
    rows: pd.Series, columns: list[str], corner: str, reading: Reading, known_samples: Collection[str]
) -> bool:
    """Decide by the first evidence that tells: known samples, gene names, or the name of the first column."""
    sides = [rows.dropna()[:: len(rows) // 500 + 1].tolist(), columns[:: len(columns) // 500 + 1]]
    if key(corner) in _GENES or not sides[0]:
        return False
    samples = [
        np.mean([one in known_samples or is_barcode(one) or one[:4] == "ACH-" for one in side])
        for side in sides
    ]
    if (samples[0] > 0) != (samples[1] > 0):
        return bool(samples[0] > 0)
    genes = [reading.resolver.share_of_genes(pd.Index(side)) for side in sides]
    if abs(genes[0] - genes[1]) > 0.3:
        return genes[1] > genes[0]
    return key(corner) in _SAMPLES and len(columns) > len(rows)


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

"""Tables of fusions or copy number that come as one file, or as a folder with a file for each tumour."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from drivergraph.loaders.reading import Reading, listing
from drivergraph.loaders.samples.identifiers import PLACEHOLDER, sample_id
from drivergraph.loaders.samples.sheet import SampleSheet
from drivergraph.loaders.tables.cells import each_distinct, where_distinct
from drivergraph.loaders.tables.files import files_in, plain_name
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.table import Header, Layout, Table, find_header
from drivergraph.model.errors import InputError

_ENDINGS = (".tsv", ".txt", ".csv", ".tab", ".seg", ".cns")
# What callers reject, or write on the way to their result.
_NOT_RESULTS = r"(?i)discarded|preliminary|bintest"
_TOOL_WORDS = re.compile(
    r"(?i)(?:^|[._-])(?:arriba|star[._-]?fusion(?:_outdir)?|fusions?|predictions|abridged|coding_effect|cnvkit"
    r"|call(?:ed|s)?|cr|igv|segments|cnv|copy[_-]?number|results?|out(?:put)?|sorted|md|recal)(?=[._-]|$)"
)


@dataclass(frozen=True)
class Tumours:
    """What the cohort's other files say: the `sheet`, and the `ids` that have mutations or copy number."""

    sheet: SampleSheet
    ids: Collection[str] = ()


def headers_in(folder: Path, layouts: Sequence[Layout], reading: Reading) -> list[tuple[Grid, Header]]:
    """The files under a folder that have one of the layouts."""
    found, unread = [], []
    for path in files_in(folder):
        header = None
        is_table = plain_name(path).suffix.lower() in _ENDINGS
        if is_table and not re.search(_NOT_RESULTS, str(path.relative_to(folder.expanduser()))):
            grid = Grid(reading.text(path))
            header = find_header(grid, layouts, reading.columns)
        if header:
            found.append((grid, header))
        else:
            unread.append(path.name)
    if not found:
        raise InputError(f"{folder} holds no table that can be read. Name one of its files, to see why.")
    if unread:
        reading.notes.append(listing(f"Files in {folder} that hold no results, not read", unread))
    return found


def name_sample(table: Table, grid: Grid, tumours: Tumours, *, per_tumour: bool, alone: bool) -> list[str]:
    """Fill in the sample of a file that does not name it, and return it.

    Only a format that tools write `per_tumour` is named after its file: a cohort must never be taken for one
    tumour. A file that is given `alone`, beside the data of one tumour, is that tumour's.
    """
    written = table["sample"].dropna().unique()
    listed = tumours.sheet.tumour_in(grid.name)
    is_unnamed = "sample" not in table or (len(written) == 1 and re.fullmatch(PLACEHOLDER, written[0]))
    if len(written) > 1 or not (is_unnamed or listed):
        return []
    path = Path(grid.name).expanduser()
    stem = "" if grid.text.frame is not None else _without_tool_words(plain_name(path).stem)
    if listed:
        sample = listed
    elif alone and len(tumours.ids) == 1 and not (stem and per_tumour):
        (sample,) = tumours.ids
        table.notes.append(f"{grid.name} names no sample, and is taken for that of {sample}.")
    elif (per_tumour or "sample" in table) and grid.text.frame is None:
        names = [*filter(None, map(_without_tool_words, path.absolute().parent.parts)), stem]
        sample = tumours.sheet.sample_of(f"{Path(*names)}.tsv")
    else:
        raise InputError(
            f"{grid.name} has no column for sample. {grid.describe()} Name yours with --column sample=NAME or, "
            "if the file is one sample, give --samples SHEET (columns: file, sample)."
        )
    table.rows["sample"] = sample
    return [sample]


def _without_tool_words(name: str) -> str:
    return _TOOL_WORDS.sub("", name).strip("._-")


def keep_tumours(table: Table, sheet: SampleSheet, shown: str) -> set[str]:
    """Give the rows their samples' ids, set aside those of normals, and return the tumours."""
    table.require("sample", shown)
    normal = where_distinct(
        table["sample"], lambda ids: ids.map(lambda one: sheet.identity(one).kind) == "normal"
    )
    table.set_aside(normal, "from a normal sample", "sample")
    table.rows["sample"] = each_distinct(table["sample"], lambda ids: ids.map(sample_id).astype("str"))
    return set(pd.unique(table["sample"]))

"""Copy number by gene, in rows or a matrix: calls from -2 to 2, or absolute numbers.

Both readers give rows of sample, gene and whether it is `amplified` or else deleted, and who was profiled.
"""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.loaders.cohort.copy_thresholds import calls_of_copies
from drivergraph.loaders.cohort.expression import distinct_samples
from drivergraph.loaders.cohort.sample_files import keep_tumours
from drivergraph.loaders.cohort.segments import COPIES_NAMES, absolute_note
from drivergraph.loaders.genome import CHROMOSOME_NAMES
from drivergraph.loaders.names import GENE_COLUMNS, GENE_ID_COLUMNS
from drivergraph.loaders.reading import Reading
from drivergraph.loaders.samples.identifiers import PATIENT_NAMES, SAMPLE_NAMES
from drivergraph.loaders.samples.sheet import SampleSheet
from drivergraph.loaders.tables.cells import as_text, each_distinct, is_text, key, to_numbers, where_distinct
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.matrix import read_matrix
from drivergraph.loaders.tables.table import Layout, Table
from drivergraph.model.errors import InputError

_CALL_NAMES = (
    *("call", "alteration", "CNA", "Copy_Number_Alteration", "copy_number_call", "copy_number_status"),
    *("cna_call", "cnv_call", "cn_call", "cnv_type", "cn_status", "gistic"),
)
_KEYS = {"gene": GENE_COLUMNS, "sample": (*SAMPLE_NAMES, *PATIENT_NAMES)}
_OPTIONAL = {"gene_id": GENE_ID_COLUMNS, "chromosome": CHROMOSOME_NAMES, "ploidy": ("ploidy",)}
NAMED_CALLS = Layout("copy-number calls", {**_KEYS, "call": _CALL_NAMES}, {**_OPTIONAL, "copies": ()})
LAYOUTS = (
    Layout("copy number by gene", {**_KEYS, "copies": COPIES_NAMES}, {**_OPTIONAL, "call": ()}),
    Layout("copy-number calls", _KEYS, {**_OPTIONAL, "call": ("value", "cnv"), "copies": ()}),
    Layout("copy number by gene", {"gene": GENE_COLUMNS, "copies": COPIES_NAMES}, {**_OPTIONAL, "call": ()}),
)
# cBioPortal allows -1.5, and reads it as a deep deletion.
_LEVELS = (-2, -1.5, -1, 0, 1, 2)
_WORDS = {
    "2": "amp amplification amplified high_amp high_level_amplification high_level_gain",
    "1": "gain low_level_gain shallow_amp",
    "0": "diploid neutral normal none no_change wt wild_type cnloh",
    "-1": "loss hetloss hetdel loh shallow_deletion shallow_del heterozygous_deletion hemizygous_deletion",
    "-2": "del deletion deleted homdel deepdel deep_deletion deep_loss homozygous_deletion homozygous_loss",
}
_LEVEL_OF = {key(word): level for level, words in _WORDS.items() for word in words.split()}
_ADVICE = (
    "Copy number by gene must be discrete calls from -2 to 2, as in GISTIC's all_thresholded.by_genes.txt or "
    "cBioPortal's data_cna.txt; the words Amp, Gain, Diploid, Loss and Del; or absolute copy numbers. "
    "Log ratios are read only as segments."
)
# A woman has no copy of these.
_ON_Y = (
    r"SRY|ZFY|UTY|AMELY|TBL1Y|PRKY|PCDH11Y|TGIF2LY|USP9Y|DDX3Y|TMSB4Y|NLGN4Y|KDM5D|EIF1AY|TXLNGY|PRORY|PRY2?"
    r"|(RPS4Y|HSFY|DAZ|XKRY)\d?|(TSPY|CDY|RBMY|BPY|TTTY)\d.*|VCY(1B)?|CYorf.*"
)
_PANEL_GENES, _GENOME_GENES = 50, 5000
_GENES_AT_ONCE = 32


def from_rows(
    table: Table, written: Mapping[str, str], reading: Reading, sheet: SampleSheet
) -> tuple[pd.DataFrame, set[str]]:
    """`written` has each role's column name."""
    role = "copies" if "call" not in table or "copies" in reading.columns else "call"
    table.require("sample", "gene")
    table.set_aside(table[role].isna(), "without a value", "gene")
    reading.resolve(table)
    keep_tumours(table, sheet, "gene")
    has_words = where_distinct(table[role], lambda calls: calls.map(is_text)).any()
    levels, bad = to_numbers(
        each_distinct(table[role], lambda calls: calls.map(key).map(_LEVEL_OF).fillna(calls))
    )
    if not (has_words or bad.any()) and _rows_count_copies(table, role, written[role], levels, reading):
        samples = pd.Series(levels, table.rows.index).groupby(table["sample"], observed=True)
        usual = _ploidy(samples.transform("median").to_numpy(), samples.transform("count").to_numpy())
        stated = table.numbers("ploidy")
        calls = calls_of_copies(levels, np.where(np.isnan(stated), usual, stated))
        levels = np.where(_is_on_y(table), 0.0, calls)
        table.notes.append(absolute_note(table.name))
    elif len(odd := table[role][~np.isin(levels, _LEVELS)]):
        raise InputError(f"{table.place(odd.index[0])}: the call is {odd.iloc[0]}. {_ADVICE}")
    rows = table.rows[["sample", "gene"]].assign(amplified=levels > 0)
    return rows[np.abs(levels) > 1], set(table["sample"].unique())


def _rows_count_copies(
    table: Table, role: str, column: str, levels: NDArray[np.float64], reading: Reading
) -> bool:
    if (levels < 0).any() or not len(levels):
        return False
    if role in reading.columns and key(reading.columns[role]) == key(column):
        return role == "copies"
    fix = f"Add --column copies={column} if it counts copies, or --column call={column} if 2 is an amplification."
    if role == "copies":
        if levels.max() <= 2 and np.count_nonzero(levels == 0) > np.count_nonzero(levels == 2):
            raise InputError(f"{table.name}: {column} may hold calls or absolute copy numbers. {fix}")
        return True
    if key(column) in map(key, _CALL_NAMES) and (levels == 2).all():  # a list of amplifications
        return False
    return _count_copies(table.name, levels, table["gene"].nunique() * table["sample"].nunique(), fix)


def _count_copies(name: str, levels: NDArray[np.floating], cells: int, fix: str) -> bool:
    """Of all `cells` (genes times samples), most are 0 among calls, and near 2 among absolute copy numbers."""
    if (levels < 0).any():
        return False
    if (levels > 2).any():
        return bool(1.5 <= np.nanmedian(levels) <= 8)
    if cells > 3 and np.count_nonzero(levels == 2) > cells - np.count_nonzero(levels > 0):
        raise InputError(
            f"{name}: no value is negative and 2 is commoner than 0, as in absolute copy numbers, but none is "
            f"above 2, as in calls. {fix}"
        )
    return False


def _ploidy(median: NDArray[np.floating], genes: NDArray[np.integer]) -> NDArray[np.floating]:
    """A short list, or one of amplified genes alone, does not show the tumour's usual number of copies."""
    return np.where((genes >= _GENOME_GENES) | ((genes >= _PANEL_GENES) & (median <= 4)), median, 2.0)


def _is_on_y(table: Table) -> NDArray[np.bool_]:
    on_y = where_distinct(table["chromosome"], lambda names: names.str.fullmatch(r"(?i)(chr)?(Y|24)"))
    return on_y | where_distinct(table["gene"], lambda genes: genes.str.fullmatch(_ON_Y))


def from_matrix(grid: Grid, reading: Reading, known: Collection[str]) -> tuple[Table, pd.DataFrame, set[str]]:
    matrix = read_matrix(grid, reading, known)
    table, samples = reading.add(matrix.table), distinct_samples(matrix)
    reading.resolve(table)
    # The matrix may take gigabytes, so the rows set aside are blanked rather than the others copied.
    values, kept = matrix.values, table["row"].to_numpy()
    values[np.setdiff1d(np.arange(len(values)), kept)] = np.nan
    genes = len(values) - np.isnan(values).sum(axis=0, dtype=np.int32)
    fix = "Write it as rows of sample, gene and either `copies`, or `call` with the words Amp, Gain and Diploid."
    counts_copies = _count_copies(table.name, values, int(genes.sum()), fix)
    if counts_copies:
        ploidy = _ploidy(pd.DataFrame(values, copy=False).median().to_numpy(), genes)
        values[kept[_is_on_y(table)]] = np.nan
        table.notes.append(absolute_note(table.name))
    found = []
    for start in range(0, len(kept) or 1, _GENES_AT_ONCE):
        block = values[kept[start : start + _GENES_AT_ONCE]]
        calls = calls_of_copies(block, ploidy) if counts_copies else block
        if not (valid := np.isin(calls, _LEVELS) | np.isnan(calls)).all():
            gene, sample = np.argwhere(~valid)[0]
            raise InputError(f"{table.name}: {matrix.describe_cell(start + gene, sample)}. {_ADVICE}")
        gene, sample = np.divmod(np.flatnonzero(np.abs(calls) > 1), len(samples))
        found.append((start + gene, sample, calls[gene, sample] > 0))
    gene, sample, amplified = map(np.concatenate, zip(*found, strict=True))
    rows = {"sample": samples[sample], "gene": as_text(table["gene"]).array[gene], "amplified": amplified}
    return table, pd.DataFrame(rows), set(samples[genes > 0])

"""Somatic mutations, from one file or a folder of them."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from drivergraph.loaders.reading import Reading, listing
from drivergraph.loaders.samples.file_names import sample_named_after, unfiltered_copies
from drivergraph.loaders.samples.identifiers import PLACEHOLDER, Identity, sample_id
from drivergraph.loaders.samples.sheet import SampleSheet, identities_in
from drivergraph.loaders.tables.cells import each_distinct, is_number, where_distinct
from drivergraph.loaders.tables.files import files_in, has_ending, is_folder, name_of, plain_name
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.matrix import read_matrix
from drivergraph.loaders.tables.table import Source, Table, find_header
from drivergraph.loaders.variants.events import merge_builds, merge_events
from drivergraph.loaders.variants.formats import LAYOUTS, PAIRS, guess_pairs, read_calls
from drivergraph.loaders.variants.rows import FUSION_CLASS, Filters, apply_filters, set_aside_wild_type
from drivergraph.loaders.variants.standard import read_alleles_and_support, standardise
from drivergraph.loaders.variants.vcf import read_vcf
from drivergraph.loaders.variants.vep import refuse_vep_output
from drivergraph.model.errors import InputError, examples

_LISTS_SAMPLES = r"#\s*(?:sequenced_samples:?|tumor\.aliquots\.submitter_id)\s+(.*)"


@dataclass(eq=False)
class Calls:
    """`rows` has the mutation table's columns but for patient. `sequenced` includes samples without a row."""

    rows: pd.DataFrame
    sequenced: set[str]
    identities: dict[str, Identity] = field(default_factory=dict)
    fusions: Table | None = None  # the rows of the class Fusion


class _File(NamedTuple):
    table: Table
    sequenced: list[str]  # the samples that it says were sequenced, with or without a row
    is_blank: bool = False  # a table of only a header


def read_mutations(source: Source, reading: Reading, sheet: SampleSheet, filters: Filters) -> Calls:
    files = [_read_file(file, reading, sheet) for file in _files(source, reading, sheet)]
    _count_blank_files(files, sheet)
    if len({"class" in file.table for file in files}) > 1:
        raise InputError(
            f"In {name_of(source)}, only some files have variant classes. Load one kind at a time."
        )
    table = reading.add(Table.join(name_of(source), [file.table for file in files]))
    table.require("sample", "gene")
    written = {*table["sample"].unique(), *(sample for file in files for sample in file.sequenced)}
    _note_aliquots(written, table)
    table.rows["sample"] = each_distinct(table["sample"], lambda ids: ids.map(sample_id).astype("str"))
    identities = _identities(table)
    normals = {
        sample
        for sample in map(sample_id, written)
        if (sheet.identity(sample).kind or identities.get(sample, Identity(sample)).kind) == "normal"
    }
    if "patient" not in table:
        identities = {}
    table.set_aside(
        where_distinct(table["sample"], lambda ids: ids.isin(normals)), "from a normal sample", "sample"
    )
    sequenced = set(map(sample_id, written)) - normals
    if not sequenced:
        raise InputError("\n".join([f"{table.name} holds no tumour sample.", *table.account().lines()]))
    is_fusion = where_distinct(table["class"], lambda kinds: kinds.str.fullmatch(FUSION_CLASS))
    fusions = table.split_off(is_fusion) if is_fusion.any() else None
    had_rows = len(table.rows)
    read_alleles_and_support(table)
    apply_filters(table, filters)
    reading.resolve(table)
    if had_rows > 1 and table.rows.empty and len(sequenced) > 1:
        raise InputError(
            "\n".join([f"No call of {table.name} is left.", *table.account().lines(), *table.notes])
        )
    standardise(table)
    merge_events(table)
    merge_builds(table)
    return Calls(table.rows, sequenced, identities, fusions)


def _identities(table: Table) -> dict[str, Identity]:
    """Each sample's patient and kind. An id that has several kinds is a patient's, and says nothing of one."""
    if "patient" not in table and "kind" not in table:
        return {}
    facts = pd.DataFrame({role: table[role] for role in ("sample", "patient", "kind")}).drop_duplicates()
    facts = facts.dropna(subset=[role for role in ("sample", "patient") if role in table]).astype("str")
    kinds = facts.groupby("sample")["kind"]
    facts["kind"] = kinds.transform("first").where(kinds.transform("nunique") == 1).array
    return identities_in(Table(table.name, table.format, facts), strict=False)


def _files(source: Source, reading: Reading, sheet: SampleSheet) -> list[Source]:
    if isinstance(source, pd.DataFrame) or not is_folder(source):
        return [source]
    found: list[Source] = [
        path for path in files_in(source) if holds_mutations(path) or sheet.samples_in(path)
    ]
    if not found:
        raise InputError(
            f"{source} holds no .maf, .vcf or ANNOVAR multianno file. "
            "List other files in the `file` column of --samples SHEET."
        )
    if raw := unfiltered_copies(Path(str(path)) for path in found if not sheet.samples_in(str(path))):
        names = [path.name for path in raw]
        reading.notes.append(listing("Files not read, as a filtered version lies beside them", names))
    return [path for path in found if path not in raw]


def holds_mutations(path: Path) -> bool:
    return (
        re.search(r"(?i)\.(maf|vcf)(\.txt|\.tsv)?$|multianno\.(txt|csv)$", plain_name(path).name) is not None
    )


def _read_file(source: Source, reading: Reading, sheet: SampleSheet) -> _File:
    grid = Grid(reading.texts(source)[0])
    first_line = next(iter(grid.top_lines.values()), "")
    if has_ending(source, ".vcf") or first_line.startswith(("##fileformat=VCF", "#CHROM\tPOS")):
        return _File(*read_vcf(reading.text(source), reading, sheet))
    header = find_header(grid, LAYOUTS, reading.columns)
    refuse_vep_output(grid, header)
    if header is None and _is_binary(grid):
        return _read_binary(grid, reading, sheet)
    if header is None or grid.text.member:
        grid, header = reading.header(source, LAYOUTS, guess_pairs)
    table = read_calls(grid, header, reading)
    if table.format == PAIRS.name and not any(header.names):
        _put_genes_second(table, reading)
    if "default" in table:
        further = where_distinct(table["default"], lambda flag: flag.str.lower().isin(["0", "no", "false"]))
        table.set_aside(further, "from a model's further sequencing runs", "sample")
    lists = (re.match(_LISTS_SAMPLES, line) for line in table.comments)
    listed = [sample for found in lists if found for sample in re.findall(r'[^\s,"]+', found[1])]
    if "sample" not in table:
        listed = [_only_sample(grid, sheet)]
        table.rows["sample"] = listed[0]
    elif table.rows.empty:
        aliquots = [line.split()[1] for line in table.comments if re.match(r"#tumor\.aliquot \S", line)]
        listed = listed or list(filter(None, [sheet.tumour_in(grid.name)])) or aliquots
    elif where_distinct(table["sample"], lambda ids: ids.str.fullmatch(PLACEHOLDER)).all():
        table.rows["sample"] = sheet.sample_of(grid.name)
    if table.rows.empty:
        return _File(table, listed, is_blank=True)
    if "mutated" in table or "class" not in table:
        listed += list(table["sample"].dropna().unique())
        set_aside_wild_type(table)
    return _File(table, listed)


def _count_blank_files(files: list[_File], sheet: SampleSheet) -> None:
    """Among files of one sample each, a table without rows is a tumour without a call."""
    if not (blank := [file for file in files if file.is_blank]):
        return
    others = [file.table for file in files if not file.is_blank]
    one_each = len(files) > 1 and all(table["sample"].nunique() <= 1 for table in others)
    # T1.indels.maf adds no tumour to T1.snvs.maf, whatever that calls its sample.
    taken = {sample_named_after(table.name) for table in others}
    for table, listed, _ in blank:
        if not listed and one_each and sample_named_after(table.name) not in taken:
            listed.append(sheet.sample_of(table.name))
        counted = f"counts as sequenced: {examples(listed)}" if listed else "adds no sample"
        table.notes.append(f"{table.name} has no rows, and {counted}.")


def _only_sample(grid: Grid, sheet: SampleSheet) -> str:
    """The sample of a file without a sample column. A cohort must never be taken for one tumour."""
    if sheet.tumour_in(grid.name) or "multianno" in Path(grid.name).name:
        return sheet.sample_of(grid.name)
    raise InputError(
        f"{grid.name} has no column for sample (such as 'Tumor_Sample_Barcode'). {grid.describe()} Name yours "
        "with --column sample=NAME or, if the file is one sample, give --samples SHEET (columns: file, sample)."
    )


def _put_genes_second(table: Table, reading: Reading) -> None:
    first, second = (
        reading.resolver.share_of_genes(table[role].cat.categories) for role in ("sample", "gene")
    )
    if first > 0.5 > second:
        table.rows = table.rows.rename(columns={"sample": "gene", "gene": "sample"})


def _is_binary(grid: Grid) -> bool:
    cells = [row.cells[-1] for row in grid.body[1:]]
    return bool(cells) and 2 * sum(map(is_number, cells)) > len(cells)


def _read_binary(grid: Grid, reading: Reading, sheet: SampleSheet) -> _File:
    matrix = read_matrix(grid, reading, sheet.identities)
    values = matrix.values[matrix.table["row"]]
    odd = np.argwhere((values != 0) & (values != 1))
    if len(odd):
        raise InputError(
            f"{grid.name} has neither a gene and a sample column (--column gene=NAME --column sample=NAME) nor "
            f"only 0 and 1: {matrix.describe_cell(*odd[0])}. {grid.describe()}"
        )
    table, samples = matrix.table, np.array(matrix.samples, dtype=object)
    table.format = "0/1 matrix"
    table.explode(
        "sample", pd.Series([samples[row == 1] for row in values], index=table.rows.index, dtype=object)
    )
    table.set_aside(table["sample"].isna(), "genes without a mutation", "gene")
    table.rows["class"] = "nonsilent"
    return _File(table, matrix.samples)


def _note_aliquots(written: set[str], table: Table) -> None:
    samples = pd.Series([sample_id(one) for one in sorted(written) if len(one) > 15], dtype="str")
    if len(joined := samples[samples.duplicated()].unique()):
        table.notes.append(listing("Samples with several aliquots, whose calls are joined", joined))

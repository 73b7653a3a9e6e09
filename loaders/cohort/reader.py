"""A cohort from its files."""

import tempfile
from collections.abc import Collection, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from drivergraph.loaders.cohort.assembly import ParsedFiles, assemble
from drivergraph.loaders.cohort.checks import describe, require_overlap
from drivergraph.loaders.cohort.clinical import read_clinical
from drivergraph.loaders.cohort.copy_number import read_copy_number
from drivergraph.loaders.cohort.expression import read_expression, start_expression
from drivergraph.loaders.cohort.files import CohortFiles, find_files
from drivergraph.loaders.cohort.fusions import fusions_in_maf, read_fusions
from drivergraph.loaders.cohort.merging import extended
from drivergraph.loaders.cohort.panels import (
    panels_in_clinical,
    read_panel_matrix,
    read_panels,
    read_sample_list,
)
from drivergraph.loaders.cohort.sample_files import Tumours
from drivergraph.loaders.cohort.study import is_panel_matrix
from drivergraph.loaders.names import Resolver
from drivergraph.loaders.reading import Reading
from drivergraph.loaders.samples.roster import Roster
from drivergraph.loaders.samples.sheet import read_sample_sheet
from drivergraph.loaders.tables.archives import is_archive, unpack
from drivergraph.loaders.tables.table import Columns
from drivergraph.loaders.variants.mutations import read_mutations
from drivergraph.loaders.variants.rows import Filters
from drivergraph.model.account import Loaded
from drivergraph.model.cohort import SAMPLE_COLUMNS, Cohort
from drivergraph.model.design import check_design
from drivergraph.model.errors import InputError, UsageError, unknown_name
from drivergraph.model.mutations import with_columns
from drivergraph.model.positions import GenePositions
from drivergraph.model.profiles import Scale

__all__ = ["CohortFiles", "read_cohort"]

_SCALES = ("counts", "linear", "log")


def read_cohort(
    files: CohortFiles,
    resolver: Resolver,
    *,
    columns: Columns | None = None,
    expression_scale: Scale | None = None,
    base: Cohort | None = None,
    keep_filters: Collection[str] | None = None,
    max_population_af: float = Filters.max_population_af,
    positions: Sequence[GenePositions] = (),
) -> Loaded[Cohort]:
    """Read a cohort or, given a `base`, return it extended by these files. Segments need `positions`."""
    if expression_scale not in (None, *_SCALES):
        raise unknown_name("expression scale", str(expression_scale), _SCALES)
    kept = [keep_filters] if isinstance(keep_filters, str) else keep_filters or ()
    reading = Reading(resolver, columns)
    stored = base.samples if base else with_columns(None, SAMPLE_COLUMNS)
    with tempfile.TemporaryDirectory(prefix="drivergraph-") as scratch:
        found = _with_folder(files, Path(scratch), reading.notes)
        found = _with_segments(found, bool(positions), reading.notes)
        filters = Filters(kept, max_population_af)
        with ThreadPoolExecutor(1) as pool:
            parsed = _parse(found, reading, filters, set(stored["id"]), positions, pool)
    statements = [
        parsed.sheet.identities,
        *(one.identities for one in [*parsed.clinical, parsed.calls] if one),
    ]
    roster = Roster(parsed.ids(), statements, stored)
    cohort = assemble(parsed, roster, expression_scale, base, reading.notes)
    cohort = extended(base, cohort) if base else cohort
    require_overlap(cohort)
    if found.samples is not None and parsed.sheet.identities:
        reading.notes += roster.unlisted(cohort.samples)
    design = check_design(profiles := cohort.profiles())
    reading.notes += [*parsed.sheet.notes(), *roster.notes(), *describe(cohort, profiles, design)]
    for table in reading.tables:
        table.name = table.name.replace(scratch, str(files.folder))
    return reading.finish(replace(cohort, plain_design=not design.notes))


def _with_folder(files: CohortFiles, scratch: Path, notes: list[str]) -> CohortFiles:
    if files.folder is None:
        return files
    folder = Path(files.folder).expanduser()
    if is_archive(folder):
        unpack(folder, scratch)
        return find_files(scratch, files, notes)
    if not folder.is_dir():
        problem = (
            "is a file: name it with --mutations, --expression..." if folder.exists() else "does not exist."
        )
        raise InputError(f"The cohort's folder {folder} {problem}")
    return find_files(folder, files, notes)


def _with_segments(files: CohortFiles, has_positions: bool, notes: list[str]) -> CohortFiles:
    """A folder's segments stand in for calls by gene, and do not hold up the rest of a study."""
    if files.segments is None:
        return files
    if files.copy_number is not None:
        notes.append(f"{files.segments.name} is not read, as another file gives the copy number.")
    elif not has_positions and files.mutations is not None:
        notes.append(
            f"{files.segments.name} is not read, as segments need the genes' positions. Load those with "
            "`drivergraph load genes FILE`, and then the segments with --copy-number FILE --append."
        )
    else:
        return replace(files, copy_number=files.segments)
    return files


def _parse(
    files: CohortFiles,
    reading: Reading,
    filters: Filters,
    stored: set[str],
    positions: Sequence[GenePositions],
    pool: Executor,
) -> ParsedFiles:
    parsed = ParsedFiles()
    expression, normal = (
        None if source is None else start_expression(source, reading, pool)
        for source in (files.expression, files.normal)
    )
    if isinstance(files.samples, str | Path) and is_panel_matrix(Path(files.samples)):
        files = replace(files, samples=None, panel_matrix=files.samples)
    if files.samples is not None:
        parsed.sheet = read_sample_sheet(files.samples, reading)
    parsed.clinical = [read_clinical(one, reading) for one in files.clinical_tables]
    for table in parsed.clinical:
        parsed.sheet.identities = table.identities | parsed.sheet.identities
    if files.mutations is not None:
        parsed.calls = read_mutations(files.mutations, reading, parsed.sheet, filters)
    if files.sequenced is not None:
        parsed.listed = read_sample_list(files.sequenced, reading)
    parsed.panels = read_panels(files.panel_files, reading)
    if files.panel_matrix is not None:
        parsed.panel_matrix = read_panel_matrix(files.panel_matrix, reading)
        matrix = parsed.panel_matrix["sequenced"]
        parsed.sheet.panel_of = matrix | parsed.sheet.panel_of
        if parsed.calls and files.sequenced is None:
            parsed.listed = set(matrix)
    elif not parsed.sheet.panel_of:
        tables = [one.table for one in parsed.clinical]
        parsed.clinical_panels = panels_in_clinical(tables, genes_given=bool(parsed.panels))
    parsed.study_panel = files.study_panel
    known = stored.union(*parsed.ids(), parsed.sheet.identities)
    parsed.expression = read_expression(expression, reading, parsed.sheet, known) if expression else None
    parsed.normal = read_expression(normal, reading, parsed.sheet, known) if normal else None
    del expression, normal  # they hold the values a second time
    tumours = Tumours(parsed.sheet, parsed.calls.sequenced if parsed.calls else ())
    if files.copy_number is not None:
        parsed.copies = read_copy_number(files.copy_number, reading, tumours, known, positions)
        if parsed.copies.form == "rows":
            parsed.listed_for_copies = _cases(files.copy_number_cases, "copy_number", parsed, reading)
        tumours = Tumours(parsed.sheet, tumours.ids or parsed.copies.profiled)
    _parse_fusions(files, reading, filters, tumours, parsed)
    if not any(parsed.ids()):
        raise UsageError(
            "There is nothing to load. Give --mutations FILE, --expression FILE and so on, or a folder with files "
            "named mutations, expression, normal, copy_number, fusions, clinical or samples."
        )
    return parsed


def _parse_fusions(
    files: CohortFiles, reading: Reading, filters: Filters, tumours: Tumours, parsed: ParsedFiles
) -> None:
    if files.fusions is not None:
        parsed.fusions.append(read_fusions(files.fusions, reading, tumours, filters))
    in_maf = parsed.calls.fusions if parsed.calls else None
    if files.assayed_for_fusions is not None:
        parsed.listed_for_fusions = read_sample_list(files.assayed_for_fusions, reading)
    elif parsed.fusions or in_maf:
        parsed.listed_for_fusions = _cases(files.fusion_cases, "fusions", parsed, reading)
    if in_maf:
        # The assay that found a MAF's fusions is that of all its samples, unless a list says otherwise.
        assayed = set(in_maf["sample"]) if parsed.listed_for_fusions else {*tumours.ids, *parsed.listed}
        parsed.fusions.append(fusions_in_maf(in_maf, assayed, reading, filters))
    if parsed.fusions and not (parsed.listed_for_fusions or any(one.has_negatives for one in parsed.fusions)):
        reading.notes.append(
            "Only tumours with a fusion are known to have been assayed for fusions, which makes fusions seem "
            "commoner than they are. List all that were assayed with --assayed-for-fusions FILE."
        )


def _cases(case_list: Path | None, assay: str, parsed: ParsedFiles, reading: Reading) -> set[str]:
    """Who had an assay, by a study's case list or else its panel matrix."""
    return read_sample_list(case_list, reading) if case_list else set(parsed.panel_matrix.get(assay, ()))

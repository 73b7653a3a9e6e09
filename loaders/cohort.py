"""A cohort from its files."""

import re
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from drivergraph.loaders.archives import is_archive, unpack
from drivergraph.loaders.cells import each_distinct
from drivergraph.loaders.clinical import Clinical, by_patient, read_clinical
from drivergraph.loaders.cohort_checks import describe, require_overlap
from drivergraph.loaders.cohort_files import CohortFiles, find_files
from drivergraph.loaders.cohort_merging import extended, joined_clinical, joined_expression
from drivergraph.loaders.copy_number import CopyCalls, read_copy_number
from drivergraph.loaders.expression import Levels, read_expression, scale_of
from drivergraph.loaders.mutations import Calls, read_mutations
from drivergraph.loaders.names import Resolver
from drivergraph.loaders.panels import WHOLE_EXOME, read_panel_matrix, read_panels, read_sequenced
from drivergraph.loaders.reading import Reading
from drivergraph.loaders.roster import Roster
from drivergraph.loaders.sample_sheet import SampleSheet, read_sample_sheet
from drivergraph.loaders.table import Columns
from drivergraph.loaders.variants import Filters
from drivergraph.model.account import Loaded
from drivergraph.model.cohort import SAMPLE_COLUMNS, Cohort
from drivergraph.model.errors import InputError, UsageError, examples, unknown_name
from drivergraph.model.mutations import MUTATION_COLUMNS, with_columns
from drivergraph.model.profiles import COPY_CHANGE_COLUMNS, Expression, Scale

__all__ = ["CohortFiles", "read_cohort"]

_SCALES = ("counts", "linear", "log")


@dataclass(eq=False)
class _Parts:
    """Each file's content, under the ids that it uses."""

    sheet: SampleSheet = field(default_factory=SampleSheet)
    clinical: list[Clinical] = field(default_factory=list)
    calls: Calls | None = None
    listed: set[str] = field(default_factory=set)
    panels: dict[str, frozenset[str]] = field(default_factory=dict)
    expression: Levels | None = None
    normal: Levels | None = None
    copies: CopyCalls | None = None

    def ids(self) -> list[Collection[str]]:
        return [
            *(one.ids for one in self.clinical),
            *(list(one.values.columns) for one in (self.expression, self.normal) if one),
            self.calls.sequenced if self.calls else (),
            self.copies.profiled if self.copies else (),
            self.listed,
        ]


def read_cohort(
    files: CohortFiles,
    resolver: Resolver,
    *,
    columns: Columns | None = None,
    expression_scale: Scale | None = None,
    base: Cohort | None = None,
    keep_filters: Collection[str] = (),
    max_population_af: float = Filters.max_population_af,
) -> Loaded[Cohort]:
    """Read a cohort or, given a `base`, return it extended by these files."""
    if expression_scale not in (None, *_SCALES):
        raise unknown_name("expression scale", str(expression_scale), _SCALES)
    reading = Reading(resolver, columns)
    stored = base.samples if base else with_columns(None, SAMPLE_COLUMNS)
    with tempfile.TemporaryDirectory(prefix="drivergraph-") as scratch:
        found = _with_folder(files, Path(scratch), reading.notes)
        parts = _read_parts(found, reading, Filters(keep_filters, max_population_af), set(stored["id"]))
    claims = [parts.sheet.identities, *(one.identities for one in [*parts.clinical, parts.calls] if one)]
    roster = Roster(parts.ids(), claims, stored)
    cohort = _assemble(parts, roster, expression_scale, base, reading.notes)
    cohort = extended(base, cohort) if base else cohort
    require_overlap(cohort)
    reading.notes += [*roster.notes(), *describe(cohort)]
    for table in reading.tables:
        table.name = table.name.replace(scratch, str(files.folder))
    return reading.finish(cohort)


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


def _read_parts(files: CohortFiles, reading: Reading, filters: Filters, stored: set[str]) -> _Parts:
    parts = _Parts()
    if files.samples is not None:
        parts.sheet = read_sample_sheet(files.samples, reading)
    if files.clinical is not None:
        several = isinstance(files.clinical, Sequence) and not isinstance(files.clinical, str)
        parts.clinical = [
            read_clinical(one, reading) for one in (files.clinical if several else [files.clinical])
        ]
    for table in parts.clinical:
        parts.sheet.identities = table.identities | parts.sheet.identities
    if files.mutations is not None:
        parts.calls = read_mutations(files.mutations, reading, parts.sheet, filters)
    if files.sequenced is not None:
        parts.listed = read_sequenced(files.sequenced, reading)
    if files.panel_matrix is not None:
        parts.sheet.panel_of = read_panel_matrix(files.panel_matrix, reading) | parts.sheet.panel_of
    parts.panels = read_panels(files.panels or (), reading)
    known = stored.union(*parts.ids(), parts.sheet.identities)
    if files.expression is not None:
        parts.expression = read_expression(files.expression, reading, parts.sheet, known)
    if files.normal is not None:
        parts.normal = read_expression(files.normal, reading, parts.sheet, known)
    if files.copy_number is not None:
        parts.copies = read_copy_number(files.copy_number, reading, known)
    if not any(parts.ids()):
        raise UsageError(
            "There is nothing to load. Give --mutations FILE, --expression FILE and so on, or a folder with files "
            "named mutations, expression, normal, copy_number, clinical or samples."
        )
    return parts


def _assemble(
    parts: _Parts, roster: Roster, scale: Scale | None, base: Cohort | None, notes: list[str]
) -> Cohort:
    called = {roster.id(sample) for sample in parts.calls.sequenced} if parts.calls else set()
    before = set(base.samples["id"][base.samples["sequenced"]]) if base else set()
    listed = set(roster.match_listed(parts.listed, called | before).values())
    if listed and called and not listed & called:
        raise InputError(
            f"None of the samples listed as sequenced ({examples(sorted(listed), 3)}) is in the mutation file "
            f"({examples(sorted(called), 3)}). Use the same ids in both."
        )
    sequenced = {sample for sample in called | listed - before if roster.identity(sample).kind != "normal"}
    copied = {roster.id(sample) for sample in parts.copies.profiled} if parts.copies else set()
    copied = {sample for sample in copied if roster.identity(sample).kind != "normal"}
    stored_tumours = set(base.samples["id"][base.samples["kind"] == "tumour"]) if base else set()
    expression, normal, donors = _split_expression(parts, roster, scale, sequenced | copied | stored_tumours)
    panels = {**(base.panels if base else {}), **parts.panels}
    panel_of = _panel_of(parts, roster, sequenced, panels)
    rows = [
        (
            sample,
            one.patient,
            "tumour",
            one.priority,
            sample in sequenced,
            sample in copied,
            panel_of.get(sample),
        )
        for sample in sequenced | copied | set(expression.values.columns if expression else ())
        for one in [roster.identity(sample)]
    ]
    rows += [
        (sample, one.patient, "normal", one.priority, False, False, None)
        for sample, one in ((sample, roster.identity(written)) for sample, written in donors.items())
    ]
    samples = with_columns(pd.DataFrame(rows, columns=list(SAMPLE_COLUMNS)).sort_values("id"), SAMPLE_COLUMNS)
    changes = _of_samples(parts.copies.rows if parts.copies else None, roster, copied, COPY_CHANGE_COLUMNS)
    return Cohort(
        samples=samples,
        mutations=_of_samples(parts.calls.rows if parts.calls else None, roster, sequenced, MUTATION_COLUMNS),
        expression=expression,
        normal=normal,
        copy_changes=changes.sort_values(["sample", "gene"], ignore_index=True),
        clinical=joined_clinical([by_patient(one, roster.identity) for one in parts.clinical], notes),
        panels={name: panels[name] for name in sorted(set(panel_of.values()))},
    )


def _of_samples(
    rows: pd.DataFrame | None, roster: Roster, samples: set[str], columns: dict[str, str]
) -> pd.DataFrame:
    """The rows of `samples` in the model's columns, under their final ids."""
    if rows is None or rows.empty:
        return with_columns(None, columns)
    sample = each_distinct(
        rows["sample"], lambda ids: ids.map(roster.id).where(lambda final: final.isin(samples))
    )
    patient = each_distinct(sample, lambda ids: ids.map(lambda one: roster.identity(one).patient))
    rows = rows.assign(sample=sample, patient=patient)
    return with_columns(rows[sample.notna()] if sample.hasnans else rows, columns)


def _split_expression(
    parts: _Parts, roster: Roster, stated: Scale | None, tumours: set[str]
) -> tuple[Expression | None, Expression | None, dict[str, str]]:
    """Tumours and normals, whichever file they came in, and the id under which each normal was written."""
    tumour = normal = None
    donors: dict[str, str] = {}
    if parts.expression:
        values, scale = parts.expression.values.rename(columns=roster.id), scale_of(parts.expression, stated)
        donors = {sample: sample for sample in values if roster.identity(sample).kind == "normal"}
        normal = Expression(values[list(donors)], scale) if donors else None
        values = values.drop(columns=list(donors)) if donors else values
        tumour = Expression(values.sort_index(axis="columns"), scale) if len(values.columns) else None
        tumours = tumours | set(values.columns)
    if parts.normal:
        values = parts.normal.values.rename(columns=roster.id)
        # A normal may be written under its patient's id, which the tumour has too.
        names = {sample: f"{sample} (normal)" if sample in tumours else sample for sample in values}
        wrong = [
            one
            for one in values
            if roster.identity(one).kind == "tumour" and roster.identity(one).patient != one
        ]
        if wrong:
            raise InputError(
                f"{parts.normal.name} should hold normals, but these are tumours: {examples(wrong)}."
            )
        donors |= {final: sample for sample, final in names.items()}
        given = Expression(values.rename(columns=names), scale_of(parts.normal, stated))
        normal = joined_expression(normal, given)
    return tumour, normal, donors


def _panel_of(parts: _Parts, roster: Roster, sequenced: set[str], panels: Collection[str]) -> dict[str, str]:
    if len(parts.panels) == 1 and not parts.sheet.panel_of:
        return dict.fromkeys(sequenced, next(iter(parts.panels)))
    if parts.panels and not parts.sheet.panel_of:
        raise InputError("With several panels, give --samples SHEET with the columns sample and panel.")
    matched = roster.match_listed(parts.sheet.panel_of, sequenced)
    panel_of = {
        matched[sample]: panel
        for sample, panel in parts.sheet.panel_of.items()
        if matched[sample] in sequenced and not re.fullmatch(WHOLE_EXOME, panel)
    }
    if absent := sorted(set(panel_of.values()) - set(panels)):
        raise InputError(
            f"Samples were sequenced on gene panels whose genes are not given: {examples(absent, 20)}. Add each with "
            "--panel FILE: a list of genes named after the panel, or cBioPortal's data_gene_panel_*.txt "
            "(github.com/cBioPortal/datahub, under reference_data/gene_panels)."
        )
    return panel_of

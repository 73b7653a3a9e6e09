"""Joining the contents of a cohort's files by sample and patient."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from drivergraph.loaders.cohort.clinical import Clinical, by_patient
from drivergraph.loaders.cohort.copy_number import CopyCalls
from drivergraph.loaders.cohort.expression import Levels, scale_of
from drivergraph.loaders.cohort.fusions import FusionCalls, fusion_rows
from drivergraph.loaders.cohort.merging import joined_clinical, joined_expression, panels_used
from drivergraph.loaders.cohort.panels import assign_panels, with_known_panels
from drivergraph.loaders.samples.roster import Roster
from drivergraph.loaders.samples.sheet import SampleSheet
from drivergraph.loaders.tables.cells import as_text, each_distinct
from drivergraph.loaders.variants.mutations import Calls
from drivergraph.model.alterations import COPY_CHANGE_COLUMNS, FUSION_COLUMNS, alteration_table
from drivergraph.model.cohort import PANEL_COLUMNS, SAMPLE_COLUMNS, Cohort
from drivergraph.model.errors import InputError, examples
from drivergraph.model.mutations import MUTATION_COLUMNS, with_columns
from drivergraph.model.panels import is_off_panel
from drivergraph.model.profiles import Expression, Scale


@dataclass(eq=False)
class ParsedFiles:
    """Each file's content, under the ids that it uses."""

    sheet: SampleSheet = field(default_factory=SampleSheet)
    clinical: list[Clinical] = field(default_factory=list)
    calls: Calls | None = None
    listed: set[str] = field(default_factory=set)
    panels: dict[str, frozenset[str]] = field(default_factory=dict)
    clinical_panels: dict[str, str] = field(default_factory=dict)
    study_panel: str | None = None
    expression: Levels | None = None
    normal: Levels | None = None
    copies: CopyCalls | None = None
    listed_for_copies: set[str] = field(default_factory=set)
    fusions: list[FusionCalls] = field(default_factory=list)
    listed_for_fusions: set[str] = field(default_factory=set)
    panel_matrix: dict[str, dict[str, str]] = field(default_factory=dict)  # by assay and sample

    def ids(self) -> list[Collection[str]]:
        return [
            *(one.ids for one in self.clinical),
            *(list(one.values.columns) for one in (self.expression, self.normal) if one),
            self.calls.sequenced if self.calls else (),
            self.copies.profiled if self.copies else (),
            *(one.assayed for one in self.fusions),
            self.listed,
            self.listed_for_copies,
            self.listed_for_fusions,
        ]


def assemble(
    parsed: ParsedFiles, roster: Roster, scale: Scale | None, base: Cohort | None, notes: list[str]
) -> Cohort:
    """The cohort of these files alone; `base` only says what is known already."""
    stored = base.samples if base else with_columns(None, SAMPLE_COLUMNS)
    assayed = _assayed(parsed, roster, stored)
    sequenced, copied, fused = assayed.values()
    tumours = sequenced | copied | fused
    taken = tumours | set(stored["id"][stored["kind"] == "tumour"])
    expression, normal, normals = _split_expression(parsed, roster, scale, taken)
    panels = {**(base.panels if base else {}), **parsed.panels}
    panels_of = _panels_by_assay(parsed, roster, assayed, panels, notes)
    panel_of = panels_of["sequenced"]
    samples = _samples(tumours.union(expression.values.columns if expression else ()), normals, roster)
    samples = samples.assign(
        sequenced=samples["id"].isin(sequenced),
        copy_number=samples["id"].isin(copied),
        fusions=samples["id"].isin(fused).astype("boolean").where(lambda had: had),
        **{column: samples["id"].map(panels_of[assay]) for assay, column in PANEL_COLUMNS.items()},
    )
    mutations = _of_samples(parsed.calls.rows if parsed.calls else None, roster, sequenced, MUTATION_COLUMNS)
    if panel_of:
        off = is_off_panel(mutations["gene"], mutations["sample"].map(panel_of), panels)
        mutations["off_panel"] = pd.arrays.BooleanArray(off, mask=~off)
    changes = _of_samples(parsed.copies.rows if parsed.copies else None, roster, copied, COPY_CHANGE_COLUMNS)
    if parsed.copies and parsed.copies.form == "segments":
        # A panel's segments only guess at the genes between its own.
        changes = changes[
            ~is_off_panel(changes["gene"], changes["sample"].map(panels_of["copy_number"]), panels)
        ]
    fusions = _of_samples(
        fusion_rows(parsed.fusions) if parsed.fusions else None, roster, fused, FUSION_COLUMNS
    )
    return Cohort(
        samples=with_columns(samples, SAMPLE_COLUMNS),
        alterations=alteration_table(mutations, changes.sort_values(["sample", "gene"]), fusions),
        expression=expression,
        normal=normal,
        clinical=joined_clinical([by_patient(one, roster.identity) for one in parsed.clinical], notes),
        panels={name: panels[name] for name in panels_used(samples)},
    )


def _assayed(parsed: ParsedFiles, roster: Roster, stored: pd.DataFrame) -> dict[str, set[str]]:
    """By assay, the tumours that its file names, and those that a list adds."""

    def joined(assay: str, in_file: Collection[str], in_list: set[str], done: str, file: str) -> set[str]:
        called, before = roster.tumours(in_file), set(stored["id"][stored[assay]])
        listed = roster.tumours(roster.match_listed(in_list, called | before).values())
        if listed and called and not listed & called:
            raise InputError(
                f"None of the samples listed as {done} ({examples(sorted(listed), 3)}) is in the {file} file "
                f"({examples(sorted(called), 3)}). Use the same ids in both."
            )
        return called | (listed - before)

    sequenced = parsed.calls.sequenced if parsed.calls else ()
    copied = parsed.copies.profiled if parsed.copies else ()
    fused = {sample for one in parsed.fusions for sample in one.assayed}
    return {
        "sequenced": joined("sequenced", sequenced, parsed.listed, "sequenced", "mutation"),
        "copy_number": joined("copy_number", copied, parsed.listed_for_copies, "profiled", "copy-number"),
        "fusions": joined("fusions", fused, parsed.listed_for_fusions, "assayed for fusions", "fusion"),
    }


def _samples(tumours: set[str], normals: dict[str, str], roster: Roster) -> pd.DataFrame:
    rows = []
    for sample in sorted({*tumours, *normals}):
        identity = roster.identity(normals.get(sample, sample))
        rows.append(
            (sample, identity.patient, "normal" if sample in normals else "tumour", identity.priority)
        )
    return pd.DataFrame(rows, columns=["id", "patient", "kind", "priority"])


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
    rows = rows.assign(**{name: as_text(rows[name]) for name in rows.select_dtypes("category")})
    return with_columns(rows[sample.notna()] if sample.hasnans else rows, columns)


def _split_expression(
    parsed: ParsedFiles, roster: Roster, stated: Scale | None, tumours: set[str]
) -> tuple[Expression | None, Expression | None, dict[str, str]]:
    """Tumours and normals, whichever file they came in, and the id under which each normal was written."""
    tumour = normal = None
    normals: dict[str, str] = {}
    if parsed.expression:
        values = parsed.expression.values.rename(columns=roster.id)
        scale = scale_of(parsed.expression, stated)
        normals = {sample: sample for sample in values if roster.identity(sample).kind == "normal"}
        normal = Expression(values[list(normals)], scale) if normals else None
        values = values.drop(columns=list(normals)) if normals else values
        tumour = Expression(values.sort_index(axis="columns"), scale) if len(values.columns) else None
        tumours = tumours | set(values.columns)
    if parsed.normal:
        values = parsed.normal.values.rename(columns=roster.id)
        # A normal may be written under its patient's id, which the tumour has too.
        names = {sample: f"{sample} (normal)" if sample in tumours else sample for sample in values}
        wrong = [
            one
            for one in values
            if roster.identity(one).kind == "tumour" and roster.identity(one).patient != one
        ]
        if wrong:
            raise InputError(
                f"{parsed.normal.name} should hold normals, but these are tumours: {examples(wrong)}."
            )
        normals |= {final: sample for sample, final in names.items()}
        given = Expression(values.rename(columns=names), scale_of(parsed.normal, stated))
        normal = joined_expression(normal, given)
    return tumour, normal, normals


def _panels_by_assay(
    parsed: ParsedFiles,
    roster: Roster,
    assayed: dict[str, set[str]],
    panels: Collection[str],
    notes: list[str],
) -> dict[str, dict[str, str]]:
    """A panel that is stated for no particular assay is that of the mutations or, without those, of the rest."""
    found = {"sequenced": _panel_of(parsed, roster, assayed["sequenced"], panels)}
    for assay in ("copy_number", "fusions"):
        stated = {roster.id(sample): panel for sample, panel in parsed.panel_matrix.get(assay, {}).items()}
        if not stated and parsed.panels and not assayed["sequenced"]:
            found[assay] = _panel_of(parsed, roster, assayed[assay], panels)
        else:
            found[assay] = with_known_panels(
                {one: stated[one] for one in assayed[assay] & set(stated)}, panels, notes
            )
    return found


def _panel_of(
    parsed: ParsedFiles, roster: Roster, sequenced: set[str], panels: Collection[str]
) -> dict[str, str]:
    def by_sample(panel_of: dict[str, str]) -> dict[str, str]:
        matched = roster.match_listed(panel_of, sequenced)
        return {matched[written]: panel for written, panel in panel_of.items()}

    implied = dict.fromkeys(sequenced if parsed.study_panel else (), str(parsed.study_panel))
    implied |= by_sample(parsed.clinical_panels)
    return assign_panels(sequenced, by_sample(parsed.sheet.panel_of), implied, parsed.panels, stored=panels)

"""Joining two parts of a cohort. What both hold must agree: nothing is overwritten."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from drivergraph.model.alterations import alteration_table
from drivergraph.model.cohort import ASSAYS, PANEL_COLUMNS, SAMPLE_COLUMNS, Cohort
from drivergraph.model.contents import as_recorded, unmatched
from drivergraph.model.errors import ConflictError, InputError, examples
from drivergraph.model.mutations import with_columns
from drivergraph.model.profiles import Expression


def extended(base: Cohort, new: Cohort) -> Cohort:
    both = pd.concat([base.samples, new.samples])
    if torn := sorted(set(both["id"][both.groupby("id")["kind"].transform("nunique") > 1])):
        raise _conflict("kind, tumour or normal,", torn)
    if torn := [name for name in new.panels if base.panels.get(name, new.panels[name]) != new.panels[name]]:
        raise _conflict("list of genes", torn)
    rules = {
        **dict.fromkeys(("patient", "kind", "priority", *PANEL_COLUMNS.values()), "first"),
        "sequenced": "any",
        "copy_number": "any",
        "fusions": "max",
    }
    return Cohort(
        samples=with_columns(both.groupby("id", as_index=False).agg(rules), SAMPLE_COLUMNS),
        alterations=alteration_table(
            *(_joined_rows(base, new, table, assay) for assay, table in ASSAYS.items())
        ),
        expression=joined_expression(base.expression, new.expression),
        normal=joined_expression(base.normal, new.normal),
        clinical=joined_clinical([base.clinical, new.clinical]),
        panels={**base.panels, **new.panels},
        cancer=base.cancer,
    )


def addition(base: Cohort, whole: Cohort) -> Cohort:
    """What `whole`, an extension of `base`, has more. A patient whose samples gain anything has them all."""
    expression = _added_expression(base.expression, whole.expression)
    normal = _added_expression(base.normal, whole.normal)
    measured = [sample for one in (expression, normal) if one for sample in one.values]
    changed = whole.samples["id"].isin([*unmatched(base.samples, whole.samples)[1]["id"], *measured])
    samples = whole.samples[whole.samples["patient"].isin(whole.samples["patient"][changed])]
    found = {assay: getattr(whole, table) for assay, table in ASSAYS.items()}
    return Cohort(
        samples=samples,
        alterations=alteration_table(
            *(rows[~rows["sample"].isin(base.assayed(assay)["id"])] for assay, rows in found.items())
        ),
        expression=expression,
        normal=normal,
        clinical=_added_clinical(base, whole.clinical),
        panels={name: whole.panels[name] for name in panels_used(samples)},
        cancer=None if whole.cancer == base.cancer else whole.cancer,
    )


def panels_used(samples: pd.DataFrame) -> list[str]:
    return sorted(
        {name for column in samples.filter(PANEL_COLUMNS.values()) for name in samples[column].dropna()}
    )


def _added_expression(base: Expression | None, whole: Expression | None) -> Expression | None:
    """All samples, if the matrix gains genes."""
    if base is None or whole is None or len(whole.values) > len(base.values):
        return whole
    values = whole.values.drop(columns=base.values.columns).loc[base.values.index]
    return Expression(values, whole.scale) if values.size else None


def _added_clinical(base: Cohort, whole: pd.DataFrame) -> pd.DataFrame:
    """New patients and new values, and all of a column that has become text."""
    before = base.clinical.reindex(index=whole.index, columns=whole.columns)
    retyped = [name for name in base.clinical if whole[name].dtype == "str" != base.clinical[name].dtype]
    added = whole.where(before.isna()).assign(**{name: whole[name] for name in retyped})
    return added[added.notna().any(axis="columns") | ~added.index.isin(base.patients)].dropna(
        axis="columns", how="all"
    )


def _conflict(what: str, names: Sequence[str]) -> ConflictError:
    return ConflictError(
        f"The files give another {what} than the one already read for {examples(names)}. "
        "--append only adds: to change a cohort, load all of its files with --replace."
    )


def _joined_rows(base: Cohort, new: Cohort, table: str, flag: str) -> pd.DataFrame:
    old_rows, new_rows = getattr(base, table), getattr(new, table)
    twice = set(base.samples["id"][base.samples[flag]]) & set(new.samples["id"][new.samples[flag]])
    again = [rows[rows["sample"].isin(twice)] for rows in (old_rows, new_rows)]
    if table == "mutations" and base.unrecorded:
        again = [as_recorded(rows, base.unrecorded) for rows in again]
    if len(torn := pd.concat(unmatched(*again))):
        raise _conflict(f"set of {table.replace('_', ' ')}", sorted(set(torn["sample"])))
    rows = pd.concat([old_rows, new_rows[~new_rows["sample"].isin(twice)]])
    return rows.sort_values("sample", kind="stable", ignore_index=True)


def joined_expression(first: Expression | None, second: Expression | None) -> Expression | None:
    """A gene that only one of them has is missing in the other's samples."""
    if first is None or second is None:
        one = first or second
        return one and Expression(one.values.sort_index(axis="columns"), one.scale)
    require_one_scale(first, second)
    twice = first.values.columns.intersection(second.values.columns)
    left, right = first.values[twice].align(second.values[twice])
    if len(torn := twice[[not np.array_equal(left[one], right[one], equal_nan=True) for one in twice]]):
        raise _conflict("expression profile", list(torn))
    values = pd.concat([first.values, second.values.drop(columns=twice)], axis="columns").astype(np.float32)
    return Expression(values.sort_index().sort_index(axis="columns"), first.scale)


def require_one_scale(first: Expression, second: Expression) -> None:
    if first.scale != second.scale:
        raise InputError(
            f"The expression of {first.values.columns[0]} and others is on the scale '{first.scale}', and that of "
            f"{second.values.columns[0]} and others on '{second.scale}', so they cannot be compared. "
            "If both are on one scale, state it with --expression-scale."
        )


def joined_clinical(tables: Sequence[pd.DataFrame], notes: list[str] | None = None) -> pd.DataFrame:
    """Where tables disagree, the first wins and `notes` says so; without `notes` that is a conflict."""
    tables = [table for table in tables if len(table)]
    if len(tables) < 2:
        return tables[0].sort_index(axis="columns") if tables else pd.DataFrame()
    patients = pd.Index(sorted({one for table in tables for one in table.index}), dtype="str", name="patient")
    columns = {}
    for name in sorted({name for table in tables for name in table}):
        parts = [table[name].dropna() for table in tables if name in table]
        # Whole numbers and decimals mix; any other two types become text.
        if len({part.dtype.kind.replace("i", "f") for part in parts}) > 1:
            parts = [part.astype("str") for part in parts]
        values = pd.concat(parts)
        if len(torn := values.index[values.groupby(level=0).transform("nunique") > 1].unique()):
            if notes is None:
                raise _conflict(f"value of {name}", list(torn))
            notes.append(
                f"The clinical tables disagree on {name} for {examples(torn, 3)}; the first one counts."
            )
        columns[name] = values[~values.index.duplicated()].reindex(patients)
    return pd.DataFrame(columns, index=patients)

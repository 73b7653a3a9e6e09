"""Clinical tables, by patient or by sample, with typed columns."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from drivergraph.loaders.reading import Reading, refuse_empty
from drivergraph.loaders.samples.identifiers import PATIENT_NAMES, SAMPLE_NAMES, Identity, sample_id
from drivergraph.loaders.samples.sheet import KIND_NAMES, identities_in
from drivergraph.loaders.tables.cells import each_distinct, key, to_numbers
from drivergraph.loaders.tables.table import Layout, Source, Table
from drivergraph.model.cohort import PATIENT_KEYS, first_samples
from drivergraph.model.errors import InputError, examples

_LAYOUTS = [
    Layout("clinical table", {"patient": PATIENT_NAMES}, {"sample": SAMPLE_NAMES}, others=True),
    Layout("clinical table", {"sample": (*SAMPLE_NAMES, "id")}, others=True),
]
_MISSING = (
    r"(?i)'?--?|\?|n/?a|nan|null|[-+]?inf|#[a-z/0]+[!?]"
    r"|not (available|applicable|reported|evaluated)|unknown|missing"
    # TCGA's placeholders. Other text in brackets, such as [40-50], is a value.
    r"|\[(not [a-z ]+|unknown|missing|discrepancy|completed|pending|redacted|null|n/?a|)\]"
)
# A number with a mark between its thousands, a bound or a unit.
_ALMOST_NUMBER = r"[<>≤≥~]?=? ?[-+]?\d[\d.,]*( [A-Za-z/]+)?"
_TRUTH = {"true": True, "false": False}


@dataclass(frozen=True, eq=False)
class Clinical:
    """`table` has the roles patient and sample, either of which may be absent, and the other columns as text."""

    table: Table
    identities: dict[str, Identity]

    @property
    def ids(self) -> set[str]:
        return {*self.table["patient"].dropna(), *self.table["sample"].dropna()}


def read_clinical(source: Source, reading: Reading) -> Clinical:
    table = reading.table(source, _LAYOUTS)
    if {"hugosymbol", "variantclassification"} <= set(map(key, table.rows)):
        raise InputError(f"{table.name} is a MAF, not a clinical table. Load it with --mutations.")
    keys = [role for role in ("patient", "sample") if role in table]
    table.require(keys[0], next(iter(table.rows.columns.drop(keys[0])), keys[0]))
    # TCGA's tables repeat the header in two other vocabularies.
    header_like = table[keys[0]].astype("str").str.fullmatch(r"bcr_patient_barcode|CDE_ID:\d*")
    table.set_aside(header_like, "repeats of the header", keys[0])
    refuse_empty(table, "patients")
    for role in keys:
        table.rows[role] = each_distinct(table[role], lambda ids: ids.map(sample_id)).astype("str")
    if "sample" not in table:
        return Clinical(table, {})
    kind = next((name for name in table.rows if key(name) in map(key, KIND_NAMES)), "")
    facts = pd.DataFrame({"sample": table["sample"], "patient": table["patient"], "kind": table[kind]})
    facts = facts.drop_duplicates(["sample", "patient"]) if len(keys) == 2 else facts[:0]
    return Clinical(table, identities_in(Table(table.name, table.format, facts), strict=False))


def by_patient(clinical: Clinical, identify: Callable[[str], Identity]) -> pd.DataFrame:
    """One typed row per patient: that of the sample to be analysed, with the values on which its rows agree."""
    table = clinical.table
    ids = table["sample"].astype("str").fillna(table["patient"].astype("str"))
    found = [identify(one) for one in ids]
    table.rows["patient"] = pd.array([one.patient for one in found], dtype="str")
    priority = [np.inf if one.kind == "normal" else one.priority for one in found]
    first = first_samples(pd.DataFrame({"patient": table["patient"], "priority": priority, "id": ids}))
    later = ~ids.isin(first["id"])
    table.set_aside(later, "of a patient's further samples", "sample")
    table.set_aside(table.rows.duplicated(), "repeats", "patient")
    text = table.rows.drop(columns="sample", errors="ignore").set_index("patient").astype("str")
    typed = pd.DataFrame({name: _typed(text[name], table) for name in text}, index=text.index)
    if typed.index.has_duplicates:
        agreed = typed.groupby(level=0).nunique() <= 1
        typed = typed.groupby(level=0).first().where(agreed)
        if torn := list(agreed.columns[~agreed.all()]):
            table.notes.append(
                f"Where a patient's rows disagree, the value is left missing: {examples(torn)}."
            )
    typed = typed.dropna(axis="columns", how="all")
    return typed.rename(
        columns=lambda name: f"clinical_{name}" if name in PATIENT_KEYS else name
    ).sort_index()


def _typed(values: pd.Series, table: Table) -> pd.Series:
    """Numbers or booleans if every value is one. Codes such as 007 stay text."""
    distinct = values.dropna().unique().tolist()
    if blanks := {text for text in distinct if re.fullmatch(_MISSING, text)}:
        values = values.mask(values.isin(blanks))
    if all(text in blanks or text.lower() in _TRUTH for text in distinct):
        return values.str.lower().map(_TRUTH).astype("boolean")
    if not any(re.match(r"\W*\d", text) for text in distinct):
        return values
    numbers, bad = to_numbers(values)
    if bad.any() or values.str.contains(r"^0\d|%$|^\d{16}").any():
        if bad.any() and (2 * bad.sum() < values.count() or values[bad].str.fullmatch(_ALMOST_NUMBER).all()):
            table.notes.append(
                f"{table.name}: the column {values.name} is text because of '{values[bad].min()}'. To have "
                "numbers, write them with a decimal point and without thousands separators, bounds or units."
            )
        return values
    whole = np.array_equal(numbers, numbers.round(), equal_nan=True) and not (np.abs(numbers) > 2**53).any()
    return pd.Series(numbers, index=values.index).astype("Int64" if whole else "float64")

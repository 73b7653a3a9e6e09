"""A cohort as it is loaded and stored: every sample of every patient."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from drivergraph.model.alterations import Altered, alteration_table
from drivergraph.model.lookup import among
from drivergraph.model.profiles import Expression, Profiles

SAMPLE_COLUMNS = {
    "id": "str",
    "patient": "str",
    "kind": "str",  # "tumour" or "normal"
    "priority": "int64",  # of a patient's samples the lowest is analysed, then the first by id
    "sequenced": "bool",
    "copy_number": "bool",  # profiled for copy number, with or without a change
    "panel": "str",  # missing for exomes and genomes
    "fusions": "boolean",  # true if assayed for fusions, with or without one found
    "copy_number_panel": "str",  # these two are missing unless a file states a panel for that assay
    "fusions_panel": "str",
}
# For each assay: the column that says which samples had it, and the table of what it found.
ASSAYS = {"sequenced": "mutations", "copy_number": "copy_changes", "fusions": "fusions"}

PANEL_COLUMNS = {"sequenced": "panel", "copy_number": "copy_number_panel", "fusions": "fusions_panel"}

# What the priorities 0, 1 and 2 of a tumour sample stand for.
TUMOUR_KINDS = ("primary", "recurrent", "metastatic")

# Properties of a Patient node that no clinical column may be named.
PATIENT_KEYS = ("cohort", "id", "name")
# In a pool of several cohorts, the clinical column that says where each patient comes from.
ORIGIN = "cohort"


@dataclass(frozen=True, eq=False)
class Cohort(Altered):
    """`samples` has SAMPLE_COLUMNS, and the expression columns are its ids.

    `clinical` is indexed by patient and may hold patients with no sample. Its values are text, numbers or
    booleans. `cancer` is the cancer type's code, such as LUAD.
    """

    samples: pd.DataFrame
    alterations: pd.DataFrame = field(default_factory=pd.DataFrame)
    expression: Expression | None = None
    normal: Expression | None = None
    clinical: pd.DataFrame = field(default_factory=pd.DataFrame)
    panels: Mapping[str, frozenset[str]] = field(default_factory=dict)
    cancer: str | None = None
    unrecorded: tuple[str, ...] = ()  # columns of mutations that the release which stored them did not keep
    plain_design: bool = (
        False  # the check of its design found no repeated person, and no panel to add or lift
    )

    @property
    def patients(self) -> pd.Index:
        """Everyone with a sample or a clinical row, sorted."""
        return pd.Index(sorted({*self.samples["patient"], *self.clinical.index}), dtype="str", name="patient")

    @property
    def tumour_kinds(self) -> pd.Series:
        """For each row of `samples`, one of TUMOUR_KINDS. Missing for normals, cell lines and the like."""
        kinds = self.samples["priority"].map(dict(enumerate(TUMOUR_KINDS)))
        return kinds.where(self.samples["kind"] == "tumour").astype("str")

    def of_tumour_kind(self, kind: str) -> "Cohort":
        """Without the tumour samples of other kinds."""
        samples = self.samples[(self.tumour_kinds == kind) | (self.samples["kind"] != "tumour")]
        expression = self.expression
        if expression:
            values = expression.values.loc[:, expression.values.columns.isin(samples["id"])]
            expression = Expression(values, expression.scale) if values.size else None
        alterations = _of_samples(self.alterations, samples)
        return replace(
            self, samples=samples.reset_index(drop=True), alterations=alterations, expression=expression
        )

    def assayed(self, assay: str) -> pd.DataFrame:
        """The tumour samples that had one of the ASSAYS."""
        return self.samples[(self.samples["kind"] == "tumour") & self.samples[assay]]

    def analysed(self, assay: str) -> pd.DataFrame:
        """Of those, the one per patient that methods and queries use."""
        return first_samples(self.assayed(assay))

    def profiles(self) -> Profiles:
        """Choose one sample per patient for each kind of data."""
        chosen = {assay: self.analysed(assay) for assay in ASSAYS}
        found = (_of_samples(getattr(self, table), chosen[assay]) for assay, table in ASSAYS.items())
        panel_of = {
            assay: chosen[assay].set_index("patient").reindex(columns=[column])[column].dropna().to_dict()
            for assay, column in PANEL_COLUMNS.items()
        }
        return Profiles(
            alterations=alteration_table(*found),
            sequenced=pd.Index(chosen["sequenced"]["patient"]),
            expression=self._by_patient(self.expression),
            normal=self._by_patient(self.normal),
            clinical=self.clinical,
            panel_of=panel_of["sequenced"],
            panels=self.panels,
            with_copy_number=pd.Index(chosen["copy_number"]["patient"]),
            with_fusions=pd.Index(chosen["fusions"]["patient"]),
            cancer=self.cancer,
            copy_number_panel_of=panel_of["copy_number"],
            fusions_panel_of=panel_of["fusions"],
        )

    def _by_patient(self, expression: Expression | None) -> Expression | None:
        if expression is None:
            return None
        chosen = first_samples(self.samples[self.samples["id"].isin(expression.values.columns)])
        values = expression.values[chosen["id"]].set_axis(pd.Index(chosen["patient"]), axis="columns")
        return Expression(values, expression.scale)


def cancer_code(text: str | None) -> str | None:
    return (text or "").strip().upper() or None


def first_samples(samples: pd.DataFrame) -> pd.DataFrame:
    """Each patient's row with the lowest priority, and then the first id."""
    return samples.sort_values(["patient", "priority", "id"]).drop_duplicates("patient")


def _of_samples(table: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    kept = among(table["sample"], samples["id"])
    return (table if kept.all() else table[kept]).reset_index(drop=True)

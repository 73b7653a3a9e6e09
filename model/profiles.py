"""A cohort as the methods see it: one tumour sample per patient and kind of data."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from drivergraph.model.alterations import Altered
from drivergraph.model.lookup import among
from drivergraph.model.mutations import NONSILENT

Scale = Literal["counts", "linear", "log"]
Transform = Literal["log2", "none"]


def _nobody() -> pd.Index:
    return pd.Index([], dtype="str")


@dataclass(frozen=True, eq=False)
class Expression:
    """Genes by samples (by patients, in `Profiles`), as read. Missing values are NaN."""

    values: pd.DataFrame
    scale: Scale

    def transformed(self, transform: Transform, genes: pd.Index | None = None) -> pd.DataFrame:
        """Rows `genes` (default: all) in float64.

        "log2" is log2(x + 1), of counts per million for counts; values that are logs already stay.
        """
        values = (self.values if genes is None else self.values.loc[genes]).astype(np.float64)
        if transform == "none" or self.scale == "log":
            return values
        if self.scale == "counts":
            totals = np.nansum(self.values.to_numpy(), axis=0, dtype=np.float64)
            values = values * (1e6 / np.where(totals > 0, totals, 1.0))
        return np.log2(values + 1.0)


@dataclass(frozen=True, eq=False)
class Profiles(Altered):
    """`alterations` has ALTERATION_COLUMNS, and includes silent calls.

    `sequenced`, `with_copy_number` and `with_fusions` list who had each assay, whatever it found.
    `panel_of` maps a patient to a key of `panels`; patients without an entry had an exome or genome.
    `clinical` is indexed by patient.
    """

    alterations: pd.DataFrame = field(default_factory=pd.DataFrame)
    sequenced: pd.Index = field(default_factory=_nobody)
    expression: Expression | None = None
    normal: Expression | None = None
    clinical: pd.DataFrame = field(default_factory=pd.DataFrame)
    panel_of: Mapping[str, str] = field(default_factory=dict)
    panels: Mapping[str, frozenset[str]] = field(default_factory=dict)
    with_copy_number: pd.Index = field(default_factory=_nobody)
    with_fusions: pd.Index = field(default_factory=_nobody)
    cancer: str | None = None  # the cancer type's code, such as LUAD
    # As `panel_of`, where a file states the panel of these assays.
    copy_number_panel_of: Mapping[str, str] = field(default_factory=dict)
    fusions_panel_of: Mapping[str, str] = field(default_factory=dict)

    def of_patients(self, patients: Collection[str]) -> "Profiles":
        """The tumours of these patients alone. Normals are the reference, and all stay."""
        kept, expression = pd.Index(list(patients), dtype="str"), self.expression
        if expression:
            values = expression.values.loc[:, expression.values.columns.isin(kept)]
            expression = Expression(values, expression.scale) if values.size else None

        def of_kept(panel_of: Mapping[str, str]) -> dict[str, str]:
            return {patient: panel for patient, panel in panel_of.items() if patient in kept}

        return replace(
            self,
            alterations=self.alterations[among(self.alterations["patient"], kept)],
            sequenced=self.sequenced[self.sequenced.isin(kept)],
            expression=expression,
            panel_of=of_kept(self.panel_of),
            copy_number_panel_of=of_kept(self.copy_number_panel_of),
            fusions_panel_of=of_kept(self.fusions_panel_of),
            with_copy_number=self.with_copy_number[self.with_copy_number.isin(kept)],
            with_fusions=self.with_fusions[self.with_fusions.isin(kept)],
        )

    @cached_property
    def assayed(self) -> pd.Index:
        """Those who had any assay for alterations."""
        return self.sequenced.union(self.with_copy_number).union(self.with_fusions)

    @cached_property
    def nonsilent(self) -> pd.DataFrame:
        """The rows of `mutations` that change the protein."""
        return self.mutations[self.mutations["consequence"].isin(NONSILENT)]

    @cached_property
    def mutated(self) -> pd.DataFrame:
        """Each (patient, gene) with a non-silent mutation, once, sorted."""
        pairs = self.nonsilent[["patient", "gene"]].drop_duplicates()
        return pairs.sort_values(["patient", "gene"], ignore_index=True)

    def sequenced_count(self, genes: pd.Index) -> pd.Series:
        """In how many patients each gene was sequenced. A call off a patient's panel shows that it was."""
        counts = pd.Series(len(self.sequenced) - len(self.panel_of), index=genes)
        panel_of = pd.Series(self.panel_of, dtype="str")
        for panel, patients in panel_of.groupby(panel_of).groups.items():
            on_panel = genes.isin(self.panels[panel])
            called = self.mutated.loc[self.mutated["patient"].isin(patients), "gene"].value_counts()
            counts += np.where(on_panel, len(patients), called.reindex(genes, fill_value=0))
        return counts

    @cached_property
    def frequency(self) -> pd.Series:
        """Per mutated gene, the share of the patients sequenced for it who carry a non-silent mutation."""
        carriers = self.mutated["gene"].value_counts().sort_index()
        return (carriers / self.sequenced_count(carriers.index)).rename("frequency")

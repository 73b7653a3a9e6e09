"""A cohort as the methods see it: one tumour sample per patient and kind of data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from drivergraph.model.mutations import MUTATION_COLUMNS, NONSILENT, with_columns

Scale = Literal["counts", "linear", "log"]
Transform = Literal["log2", "none"]

COPY_CHANGE_COLUMNS = {"patient": "str", "sample": "str", "gene": "str", "call": "str"}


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
class Profiles:
    """`mutations` has MUTATION_COLUMNS, silent calls included; `sequenced` lists who was looked at.

    `panel_of` maps a patient to a key of `panels`; patients without an entry had an exome or genome.
    `clinical` is indexed by patient. A copy change's call is "amplification" or "deep_deletion".
    """

    mutations: pd.DataFrame = field(default_factory=lambda: with_columns(None, MUTATION_COLUMNS))
    sequenced: pd.Index = field(default_factory=lambda: pd.Index([], dtype="str"))
    expression: Expression | None = None
    normal: Expression | None = None
    copy_changes: pd.DataFrame = field(default_factory=lambda: with_columns(None, COPY_CHANGE_COLUMNS))
    clinical: pd.DataFrame = field(default_factory=pd.DataFrame)
    panel_of: Mapping[str, str] = field(default_factory=dict)
    panels: Mapping[str, frozenset[str]] = field(default_factory=dict)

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

"""The one table of alterations: small mutations, amplifications, deletions and fusions."""

from functools import cached_property

import numpy as np
import pandas as pd

from drivergraph.model.mutations import MUTATION_COLUMNS, with_columns

# A row is one gene altered in one sample. The columns of another kind of alteration are missing in it.
ALTERATION_COLUMNS = {
    **MUTATION_COLUMNS,
    "alteration": "str",
    "partner": "str",  # the other gene of a fusion, which has a row for each of the two
    "end": "str",  # "5'" or "3'": this gene's place in the fusion, where the source gives the order
    "frame": "str",  # "in_frame" or "out_of_frame"
}
FUSION_COLUMNS = dict.fromkeys(["patient", "sample", "gene", "partner", "end", "frame"], "str")
COPY_CHANGE_COLUMNS = dict.fromkeys(["patient", "sample", "gene", "call"], "str")
# Copy-number files, and HAS_COPY_CHANGE in the graph, use GISTIC's word for a deletion.
_DEEP_DELETION = "deep_deletion"


def alteration_table(
    mutations: pd.DataFrame | None = None,
    copy_changes: pd.DataFrame | None = None,
    fusions: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Join tables with MUTATION_COLUMNS, COPY_CHANGE_COLUMNS and FUSION_COLUMNS."""
    tables = [mutations]
    if copy_changes is not None and len(copy_changes):
        kinds = copy_changes["call"].mask(copy_changes["call"] == _DEEP_DELETION, "deletion")
        tables.append(copy_changes.assign(alteration=kinds))
    if fusions is not None and len(fusions):
        tables.append(fusions.assign(alteration="fusion"))
    return pd.concat(map(_completed, tables), ignore_index=True)


def _completed(table: pd.DataFrame | None) -> pd.DataFrame:
    table = with_columns(table, ALTERATION_COLUMNS)
    return table.fillna({"alteration": "mutation"}) if table["alteration"].hasnans else table


class Altered:
    """Views of `alterations`, by kind. Columns that it lacks are added, and a row of no kind is a mutation."""

    alterations: pd.DataFrame

    def __post_init__(self) -> None:
        object.__setattr__(self, "alterations", _completed(self.alterations))

    @cached_property
    def mutations(self) -> pd.DataFrame:
        """Small mutations, silent ones included, with MUTATION_COLUMNS."""
        return self._of_kinds(["mutation"], list(MUTATION_COLUMNS))

    @cached_property
    def copy_changes(self) -> pd.DataFrame:
        """Amplifications and deletions, with COPY_CHANGE_COLUMNS."""
        rows = self._of_kinds(["amplification", "deletion"], ["patient", "sample", "gene", "alteration"])
        calls = rows["alteration"].mask(rows["alteration"] == "deletion", _DEEP_DELETION)
        return with_columns(rows.assign(call=calls), COPY_CHANGE_COLUMNS)

    @cached_property
    def fusions(self) -> pd.DataFrame:
        """A row for each gene of each fusion, with FUSION_COLUMNS."""
        return self._of_kinds(["fusion"], list(FUSION_COLUMNS))

    def _of_kinds(self, kinds: list[str], columns: list[str]) -> pd.DataFrame:
        rows, places = self.alterations[columns], np.flatnonzero(self.alterations["alteration"].isin(kinds))
        if len(places) == len(rows):
            return rows
        # The rows of a kind usually stand together, and then need no copy.
        together = len(places) and places[-1] - places[0] == len(places) - 1
        return rows.iloc[slice(places[0], places[-1] + 1) if together else places].reset_index(drop=True)

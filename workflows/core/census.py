"""A cohort's carriers, as every statistic, figure and table counts them."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from drivergraph.model.carriers import Carriers, counted_alterations, find_carriers
from drivergraph.model.cohort import Cohort
from drivergraph.model.design import Design
from drivergraph.model.lookup import among
from drivergraph.workflows.core.filters import checked_kinds


@dataclass(frozen=True, eq=False)
class Census:
    """A cohort, and the rule for its carriers. Samples of one person count once."""

    cohort: Cohort
    design: Design
    kinds: list[str]
    calls: pd.DataFrame | None

    def carriers(self, targets: Iterable[str]) -> Carriers:
        return find_carriers(self.design.people, targets, self.kinds, self.calls)

    def commonly_altered(self, genes: pd.Series, min_carriers: int = 1) -> list[str]:
        rows = counted_alterations(self.design.people, self.kinds, self.calls)
        carriers = rows[["patient", "gene"]].drop_duplicates()["gene"].value_counts()
        return list(genes[among(genes, carriers.index[carriers >= min_carriers])])

    def notes(self, carriers: Carriers) -> list[str]:
        kinds = self.kinds or checked_kinds(list(carriers.alterations["alteration"].unique()))
        what = (
            " or ".join(kinds)
            .replace(" or ", ", ", max(len(kinds) - 2, 0))
            .replace("mutation", "non-silent mutation")
        )
        called = "" if self.calls is None else " that the run calls a confident driver"
        rule = [f"A carrier has a{'n' * what.startswith('a')} {what}{called}."] if kinds else []
        return [*rule, *self.design.notes, *carriers.notes()]

"""What evaluations, sweeps and statistics share: the truth, the check of a figure's file, and the notes."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from drivergraph.analytics.evaluation.truth import choose_truth
from drivergraph.cypher.database import Database
from drivergraph.cypher.store.reference import read_gene_set
from drivergraph.model.evaluation import Join, Truth
from drivergraph.model.item import Item
from drivergraph.workflows.core.choose import choose_input
from drivergraph.workflows.core.names import Names, as_list

log = logging.getLogger("drivergraph")


def pull_truth(db: Database, cohort: Item, sets: Names, where: Names = None, join: Join = "union") -> Truth:
    items = filter(None, (choose_input(db, "gene-set", name, cohort) for name in as_list(sets)))
    return choose_truth({item.name: read_gene_set(db, item) for item in items}, as_list(where), join)


def check_plot(path: str | Path | None) -> None:
    """Refuse a figure that could not be saved before the work, not after it."""
    if path is not None:
        from drivergraph.reports.figures import FIGURE_TYPES
        from drivergraph.reports.files import file_type

        file_type(path, FIGURE_TYPES)


def with_notes(table: pd.DataFrame, notes: Sequence[str]) -> pd.DataFrame:
    """The figures mislead without their notes, so these are logged at a level that Python shows too."""
    for note in notes:
        log.warning("%s", note)
    table.attrs["notes"] = list(notes)
    return table

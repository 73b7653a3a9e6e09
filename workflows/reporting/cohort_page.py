"""The page of a cohort's report, from data that is stored or in memory."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import pandas as pd

from drivergraph.model.errors import InputError
from drivergraph.model.evaluation import Evaluation
from drivergraph.model.explanation import Origin
from drivergraph.reports.cohort_report import GENES_LISTED, CohortFindings, cohort_report
from drivergraph.workflows.core.conditions import clinical_column
from drivergraph.workflows.core.names import as_list
from drivergraph.workflows.reporting.figures import GENES_DRAWN, PROTEINS_DRAWN, Figures
from drivergraph.workflows.reporting.provenance import provenance

Result = TypeVar("Result")


def cohort_page(
    figures: Figures,
    origin: Origin,
    calls: pd.DataFrame,
    gene_facts: pd.DataFrame,
    *,
    tracks: Sequence[str] = (),
    pathways: Mapping[str, pd.DataFrame | str] | None = None,
    evaluation: Evaluation | str | None = None,
) -> str:
    """`calls` are all those of the run. `gene_facts` has known_in and description, by gene."""
    tracks = as_list([clinical_column(figures.profiles.clinical, name) for name in tracks])
    findings = CohortFindings(
        provenance=provenance(origin),
        burden=figures.burden,
        profiles=figures.profiles,
        genes=figures.with_frequency(GENES_LISTED).join(gene_facts[["known_in", "description"]], on="gene"),
        calls=calls,
        gene_plot=or_why_not(figures.genes),
        oncoplot=or_why_not(lambda: figures.oncoplot(figures.best_altered(GENES_DRAWN), tracks)),
        tracks=tracks,
        lollipop=or_why_not(lambda: figures.lollipop(figures.commonest(PROTEINS_DRAWN))),
        pathways=pathways or {},
        evaluation=evaluation,
        copy_number_plot=or_why_not(figures.copy_number) if len(figures.profiles.copy_changes) else None,
    )
    return cohort_report(findings)


def or_why_not(make: Callable[[], Result]) -> Result | str:
    """Data that cannot support one part of a report costs only that part."""
    try:
        return make()
    except InputError as error:
        return str(error)

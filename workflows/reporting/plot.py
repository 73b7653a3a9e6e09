"""Any one figure of the reports, with its data."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from drivergraph.cypher.store.runs import read_calls
from drivergraph.model.errors import InputError, UsageError, unknown_name
from drivergraph.workflows.core.carriers import Counted, choose_targets
from drivergraph.workflows.core.choose import choose_genes, choose_patient, choose_run
from drivergraph.workflows.core.names import Names, as_list
from drivergraph.workflows.core.workspace import Workspace, reading
from drivergraph.workflows.reporting.networks import patient_network
from drivergraph.workflows.reporting.options import refuse_options
from drivergraph.workflows.statistics.judging import check_plot, with_notes

if TYPE_CHECKING:
    from drivergraph.reports.figures import Plot

PlotKind = Literal[
    "genes", "oncoplot", "lollipop", "copy-number", "pathways", "evaluation", "drivers", "network"
]
# The options that each kind takes, besides the run.
KINDS = {
    "genes": ("top", "alteration", "confident"),
    "oncoplot": ("top", "gene", "track", "sort_by", "alteration", "confident"),
    "lollipop": ("top", "gene"),
    "copy-number": ("top",),
    "pathways": ("top", "pathways"),
    "evaluation": ("truth",),
    "drivers": ("top", "patient"),
    "network": ("top", "patient"),
}


@reading
def plot(
    workspace: Workspace,
    kind: str,
    cohort: str,
    out: str | Path | None = None,
    *,
    run: str | None = None,
    top: int | None = None,
    gene: Names = None,
    track: Names = None,
    sort_by: str | None = None,
    alteration: Names = None,
    confident: bool = False,
    patient: str | None = None,
    pathways: str | None = None,
    truth: Names = None,
) -> "Plot":
    """Draw one of KINDS. With `out`, save it as .svg, .pdf or .png, and its data beside it as OUT.tsv."""
    if kind not in KINDS:
        raise unknown_name("plot", kind, KINDS)
    given = {
        "top": top,
        "gene": gene,
        "track": track,
        "sort_by": sort_by,
        "alteration": alteration,
        "confident": confident or None,
        "patient": patient,
        "pathways": pathways,
        "truth": truth,
    }
    refuse_options(
        f"plot {kind}", **{name: value for name, value in given.items() if name not in KINDS[kind]}
    )
    for name in ("patient", "truth"):
        if name in KINDS[kind] and not given[name]:
            raise UsageError(f"'plot {kind}' needs --{name}.")
    check_plot(out)
    if patient:
        drawn = _of_patient(workspace, kind, cohort, patient, run, top)
    elif kind == "copy-number":
        drawn = _of_copy_number(workspace, cohort, run, top)
    elif kind in ("pathways", "evaluation"):
        drawn = _of_statistics(workspace, cohort, run, top, pathways, truth)
    else:
        counted = Counted(alteration=alteration, confident=confident)
        drawn = _of_cohort(workspace, kind, cohort, run, top, as_list(gene), as_list(track), sort_by, counted)
    if out is not None:
        drawn.save(out)
    return drawn


def _of_cohort(
    workspace: Workspace,
    kind: str,
    cohort: str,
    run: str | None,
    top: int | None,
    named: list[str],
    tracks: list[str],
    sort_by: str | None,
    counted: Counted,
) -> "Plot":
    from drivergraph.workflows.reporting.figures import GENES_DRAWN, PROTEINS_DRAWN
    from drivergraph.workflows.reporting.stored_figures import StoredFigures

    db = workspace.db
    if named:
        refuse_options(f"plot {kind} --gene", top=top)
    stored = choose_run(db, cohort, run) if counted["confident"] or not named else None
    figures = StoredFigures(db, cohort, stored, evidence=kind == "genes", **counted)
    top = top or (PROTEINS_DRAWN if kind == "lollipop" else GENES_DRAWN)
    if kind == "lollipop":
        return figures.lollipop(choose_genes(db, named) or figures.commonest(top))
    if kind == "genes":
        drawn = figures.genes(top)
    else:
        drawn = figures.oncoplot(choose_targets(db, named) or figures.best_altered(top), tracks, sort_by)
    with_notes(
        drawn.data, figures.census.notes(figures.census.carriers(drawn.data["gene"].dropna().unique()))
    )
    return drawn


def _of_copy_number(workspace: Workspace, cohort: str, run: str | None, top: int | None) -> "Plot":
    from drivergraph.workflows.reporting.figures import PEAKS_NAMED
    from drivergraph.workflows.reporting.stored_figures import StoredFigures

    stored = choose_run(workspace.db, cohort, run, needs="fitted_model")
    return StoredFigures(workspace.db, cohort, stored).copy_number(top or PEAKS_NAMED)


def _of_statistics(
    workspace: Workspace, cohort: str, run: str | None, top: int | None, pathways: str | None, truth: Names
) -> "Plot":
    from drivergraph.model.evaluation import DEFAULT_LIST_SIZE
    from drivergraph.reports.evaluation_plots import evaluation_plot
    from drivergraph.reports.stats_plots import enrichment_plot
    from drivergraph.workflows.statistics.evaluate import evaluation
    from drivergraph.workflows.statistics.stats import enrichment

    if not truth:
        return enrichment_plot(
            enrichment(workspace, cohort, run=run, pathways=pathways, top=top or DEFAULT_LIST_SIZE)
        )
    judged = evaluation(workspace, cohort, truth, run=run)
    with_notes(judged.curves, judged.notes)
    return evaluation_plot(judged)


def _of_patient(
    workspace: Workspace, kind: str, cohort: str, patient: str, run: str | None, top: int | None
) -> "Plot":
    from drivergraph.reports.network_plot import network_plot
    from drivergraph.reports.score_plot import DRIVERS_DRAWN, score_plot
    from drivergraph.workflows.reporting.figures import MOST_PROTEINS, MOST_ROWS, within

    db = workspace.db
    stored, patient = choose_run(db, cohort, run), choose_patient(db, cohort, patient)
    calls = read_calls(db, stored, only=[patient])
    if calls.empty:
        raise InputError(f"The {stored} ranks no gene for {patient}.")
    if kind == "drivers":
        return score_plot(calls.head(within(top or DRIVERS_DRAWN, MOST_ROWS)), f"The top genes of {patient}")
    graph = patient_network(workspace, cohort, patient, run=stored.name)
    return network_plot(graph, within(top or DRIVERS_DRAWN, MOST_PROTEINS), f"The network of {patient}")

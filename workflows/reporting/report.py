"""One self-contained HTML file on a cohort, a stored patient, or a new tumour."""

from pathlib import Path
from typing import Unpack

import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.subgraphs import read_gene_facts
from drivergraph.model.evaluation import Protocol
from drivergraph.model.explanation import Origin
from drivergraph.model.item import Item
from drivergraph.reports.files import file_type, write_text
from drivergraph.workflows.core.choose import choose_input, choose_run
from drivergraph.workflows.core.names import Names, as_list
from drivergraph.workflows.core.workspace import Workspace, reading
from drivergraph.workflows.ranking.explain import explain
from drivergraph.workflows.ranking.graph_facts import inputs_behind, loaded_items, reference_items
from drivergraph.workflows.reporting.export import known_calls
from drivergraph.workflows.reporting.networks import mutated_genes, network_of_calls
from drivergraph.workflows.reporting.options import refuse_options
from drivergraph.workflows.reporting.tumour_page import new_tumour_page, one_tumour
from drivergraph.workflows.scoring.newcomers import ALTERATION_FILES, TumourOptions
from drivergraph.workflows.scoring.score import score
from drivergraph.workflows.statistics import stats
from drivergraph.workflows.statistics.evaluate import evaluation


def report(
    workspace: Workspace,
    cohort: str | None,
    out: str | Path,
    *,
    run: str | None = None,
    patient: str | None = None,
    track: Names = None,
    truth: Names = None,
    pathways: str | None = None,
    **options: Unpack[TumourOptions],
) -> Path:
    """Report on the cohort, on its `patient`, or on the tumour of the files as `score` ranks it."""
    file_type(out, ("html", "htm"))
    is_new = any(options.get(kind) is not None for kind in ALTERATION_FILES)
    if cohort is None or is_new or patient is not None:
        refuse_options("report on one patient", track=track, truth=truth, pathways=pathways)
    if cohort is None:
        page = new_tumour_page(score(workspace, run=run, **options), patient)
    elif is_new:
        page = _new_tumour_page(workspace, cohort, run, patient, options)
    elif patient is None:
        refuse_options("report on a cohort", **options)
        page = _cohort_page(workspace, cohort, run, as_list(track), as_list(truth), pathways)
    else:
        disease = options.pop("disease", None)
        refuse_options("report without --mutations", **options)
        page = _patient_page(workspace, cohort, run, patient, disease)
    write_text(page, out)
    return Path(out)


@reading
def _cohort_page(
    workspace: Workspace,
    cohort: str,
    name: str | None,
    tracks: list[str],
    truth: list[str],
    pathways: str | None,
) -> str:
    from drivergraph.reports.cohort_report import GENES_LISTED
    from drivergraph.reports.explored import shown_columns
    from drivergraph.workflows.reporting.cohort_page import cohort_page, or_why_not
    from drivergraph.workflows.reporting.stored_figures import StoredFigures

    def enrichment(collection: Item) -> pd.DataFrame | str:
        if run.record.origin == "loaded":
            return "not tested, as the genes that a loaded ranking chose from are unknown. See: stats enrichment."
        return or_why_not(lambda: stats.enrichment(workspace, cohort, run=run.name, pathways=collection.name))

    db = workspace.db
    run = choose_run(db, cohort, name)
    figures = StoredFigures(db, cohort, run)
    named = pathways and choose_input(db, "pathways", pathways, figures.cohort)
    collections = [named] if named else loaded_items(db, "pathways", simulated=run.simulated)
    annotations = [item for item in reference_items(db, simulated=run.simulated) if item.kind != "drugs"]
    protocol: Protocol = "patients" if run.record.patients else "lists"
    return cohort_page(
        figures,
        _origin(db, run, [*annotations, *collections]),
        known_calls(db, run, columns=shown_columns(run.record.call_columns)),
        read_gene_facts(db, list(figures.ranked["gene"].head(GENES_LISTED))),
        tracks=tracks,
        pathways={each.name: enrichment(each) for each in collections},
        evaluation=or_why_not(lambda: evaluation(workspace, cohort, truth, run=run.name, protocol=protocol))
        if truth
        else None,
    )


@reading
def _patient_page(
    workspace: Workspace, cohort: str, name: str | None, patient: str, disease: str | None
) -> str:
    from drivergraph.reports.patient_report import patient_report
    from drivergraph.workflows.reporting.provenance import provenance

    db = workspace.db
    tumour = explain(workspace, cohort, patient, run=name, disease=disease)
    run = catalog.require(db, "run", tumour.run, cohort=cohort)
    mutated = mutated_genes(db, cohort, tumour.patient)
    network = network_of_calls(db, run, tumour.ranking, mutated, patient=tumour.patient)
    origin = _origin(db, run, reference_items(db, simulated=run.simulated))
    return patient_report(tumour, network, provenance(origin), None)


@reading
def _new_tumour_page(
    workspace: Workspace, cohort: str, name: str | None, patient: str | None, options: TumourOptions
) -> str:
    scored = score(workspace, cohort, run=name, **options)
    ranking = one_tumour(scored, patient).ranking
    mutated = list(ranking.loc[ranking["mutated"].fillna(False), "gene"])
    return new_tumour_page(
        scored, patient, network_of_calls(workspace.db, scored.origin.run, ranking, mutated)
    )


def _origin(db: Database, run: Item, annotations: list[Item]) -> Origin:
    return Origin(run, inputs_behind(db, run), annotations)

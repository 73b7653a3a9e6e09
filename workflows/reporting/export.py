"""Stored results as files for other programs: tables as TSV or Parquet, and subgraphs as GraphML."""

from pathlib import Path
from typing import Literal, get_args

import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.cohort_reader import read_cohort
from drivergraph.cypher.store.findings import read_call_effects
from drivergraph.cypher.store.runs import read_calls, read_ranked_genes, read_rewired
from drivergraph.model.errors import unknown_name
from drivergraph.model.item import Item
from drivergraph.model.knowledge import EFFECT_COLUMNS
from drivergraph.model.ranking import ranks_first
from drivergraph.reports.files import file_type, write_graphml, write_table, written_whole
from drivergraph.workflows.core.choose import choose_patient, choose_run
from drivergraph.workflows.core.workspace import Workspace, reading
from drivergraph.workflows.reporting.networks import cohort_network, patient_network
from drivergraph.workflows.reporting.options import refuse_options

TableName = Literal["drivers", "genes", "edges", "mutations", "clinical"]


def export(
    workspace: Workspace,
    what: str,
    cohort: str,
    out: str | Path,
    *,
    run: str | None = None,
    patient: str | None = None,
    gene: str | None = None,
    top: int | None = None,
    network: str | None = None,
) -> Path:
    """Write a `table` as .tsv or .parquet, or the "network" of a patient or of the top genes as .graphml.

    An integrated run's "model" is written as .model.
    """
    if what == "model":
        refuse_options("export model", patient=patient, gene=gene, top=top, network=network)
        file_type(out, ("model",))
        with written_whole(out) as draft:
            draft.write_bytes(_model(workspace, cohort, run))
        return Path(out)
    if what != "network":
        _check(what, "network", "model")
        refuse_options(f"export {what}", gene=gene, network=network)
        file_type(out, ("tsv", "parquet"))
        write_table(table(workspace, what, cohort, run=run, patient=patient, top=top), out)
        return Path(out)
    file_type(out, ("graphml",))
    if patient is None:
        refuse_options("export network without --patient", gene=gene)
        graph = cohort_network(workspace, cohort, run=run, network=network, **({"top": top} if top else {}))
    else:
        refuse_options("export network --patient", top=top)
        graph = patient_network(workspace, cohort, patient, run=run, gene=gene, network=network)
    write_graphml(graph, out)
    return Path(out)


@reading
def _model(workspace: Workspace, cohort: str, run: str | None) -> bytes:
    from drivergraph.workflows.ranking.graph_facts import fitted_model

    return fitted_model(workspace.db, choose_run(workspace.db, cohort, run, needs="fitted_model")).to_bytes()


@reading
def table(
    workspace: Workspace,
    what: str,
    cohort: str,
    *,
    run: str | None = None,
    patient: str | None = None,
    top: int | None = None,
) -> pd.DataFrame:
    """All that is stored, with every column: one of `TableName`."""
    _check(what)
    db = workspace.db
    item = catalog.require(db, "cohort", cohort)
    if what == "genes":
        refuse_options(f"export {what}", patient=patient)
    patient = None if patient is None else choose_patient(db, cohort, patient)
    only = None if patient is None else [patient]
    if what in ("drivers", "genes"):
        stored = choose_run(db, cohort, run)
        ranked = known_calls(db, stored, only) if what == "drivers" else read_ranked_genes(db, stored)
        ranked = ranks_first(ranked)
        return ranked if top is None else ranked[ranked["rank"] <= top].reset_index(drop=True)
    refuse_options(f"export {what}", top=top)
    if what == "edges":
        return read_rewired(db, choose_run(db, cohort, run, needs="personal_edges"), patient=patient).edges
    refuse_options(f"export {what}", run=run)
    if what == "mutations":
        return read_cohort(db, item, ["mutations"], only=only).mutations
    clinical = read_cohort(db, item, ["clinical"], only=only).clinical
    return clinical.rename(columns={"patient": "patient (clinical)"}).reset_index()


def known_calls(
    db: Database, run: Item, only: list[str] | None = None, columns: list[str] | None = None
) -> pd.DataFrame:
    """The run's calls, with what the loaded knowledge says of each."""
    calls = read_calls(db, run, only=only, columns=columns).drop(
        columns=list(EFFECT_COLUMNS), errors="ignore"
    )
    return calls.merge(read_call_effects(db, run, only), on=["patient", "gene"], how="left")


def _check(what: str, *others: str) -> None:
    if what not in get_args(TableName):
        raise unknown_name("export", what, [*get_args(TableName), *others])

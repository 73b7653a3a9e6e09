"""The stored rankings, per patient and per cohort."""

import logging
from collections.abc import Iterable

from drivergraph.cypher.database import Database
from drivergraph.cypher.results import LONGEST_LIST, copy_changes, top_calls, top_genes
from drivergraph.cypher.store import catalog
from drivergraph.model.errors import UsageError, examples
from drivergraph.model.item import Item
from drivergraph.model.rows import Rows
from drivergraph.workflows.core.choose import choose_genes, choose_patient, choose_run
from drivergraph.workflows.core.filters import checked_kinds, require_confidence
from drivergraph.workflows.core.names import Names
from drivergraph.workflows.core.workspace import Workspace, reading

CALL_COLUMNS = ["score", "mutated", "protein_change", "mutated_rank"]
# Shown without being asked for, where a run has them.
HEADLINE_EVIDENCE = [
    *("alteration", "other_changes", "probability", "q_value"),
    *("confident", "stability", "listed", "known"),
]
KNOWN_COLUMNS = ["known_effect", "known_reason", "known_source"]

log = logging.getLogger("drivergraph")


@reading
def drivers(
    workspace: Workspace,
    cohort: str,
    *,
    patient: str | None = None,
    run: str | None = None,
    top: int = 10,
    mutated: bool = False,
    confident: bool = False,
    gene: Names = None,
    alteration: Names = None,
    evidence: bool = False,
) -> Rows:
    """Each patient's `top` genes among those that pass the filters. `evidence` adds all that the run stored."""
    db = workspace.db
    stored = choose_run(db, cohort, run)
    patient = None if patient is None else choose_patient(db, cohort, patient)
    columns = _columns(stored.record.call_columns, CALL_COLUMNS, evidence)
    columns += KNOWN_COLUMNS if "knowledge" in stored.properties else KNOWN_COLUMNS[:1]
    if confident:
        require_confidence(stored)
    named, kinds = choose_genes(db, gene), checked_kinds(alteration)
    table = top_calls(
        db,
        stored,
        columns,
        patient=patient,
        top=_checked(top),
        mutated=mutated,
        confident=confident,
        genes=named,
        kinds=kinds,
    )
    heading = "All genes with" if "alteration" in stored.record.call_columns else "Not scored,"
    for call, changed in copy_changes(db, cohort, patient).items() if patient else ():
        log.info("%s %s: %s.", heading, call.replace("_", " "), examples(changed, 15))
    if patient and "knowledge" in stored.properties and not (named or kinds):
        _name_known_drivers(db, stored, patient, shown=[row[2] for row in table.rows])
    if not table.rows and (confident or named or kinds):
        log.info("No call of the %s passes these filters.", stored)
    elif not table.rows:
        log.info(
            "The %s ranks no %sgene for %s. Its account says why: drivergraph list run %s --cohort %s",
            *(stored, "mutated " if mutated else "", patient or "any patient", stored.name, cohort),
        )
    return table


@reading
def genes(
    workspace: Workspace, cohort: str, *, run: str | None = None, top: int = 20, evidence: bool = False
) -> Rows:
    """The cohort's `top` genes, with their carriers if anyone was assayed."""
    from drivergraph.workflows.core.carriers import take_census

    db = workspace.db
    stored = choose_run(db, cohort, run)
    table = top_genes(
        db, stored, _columns(stored.record.gene_columns, ["score"], evidence), top=_checked(top)
    )
    symbols = [row[1] for row in table.rows]
    census = take_census(db, catalog.require(db, "cohort", cohort), stored, genes=symbols)
    carriers = census.carriers(symbols)
    if carriers.altered.empty:
        return table
    for note in carriers.notes():
        log.info("%s", note)
    counts = Rows.of(carriers.counts.rename(columns={"share": "carrier_share"}))
    rows = [[*row, *more] for row, more in zip(table.rows, counts.rows, strict=True)]
    return Rows([*table.columns, *counts.columns], rows)


def _name_known_drivers(db: Database, run: Item, patient: str, shown: list[str]) -> None:
    calls = top_calls(
        db, run, ["known_effect", "protein_change", "other_changes"], patient=patient, top=LONGEST_LIST
    )
    for effect in ("oncogenic", "likely_oncogenic"):
        others = [
            f"{gene} {','.join(filter(None, changes))}".rstrip() + f" (rank {rank:,})"
            for _, rank, gene, known, *changes in calls.rows
            if known == effect and gene not in shown
        ]
        if others:
            log.info("Also %s, by the loaded knowledge: %s.", effect.replace("_", " "), examples(others, 15))


def _columns(stored: Iterable[str], first: list[str], evidence: bool) -> list[str]:
    others = [name for name in stored if name not in (*first, "rank")]
    return first + [name for name in others if evidence or name in HEADLINE_EVIDENCE]


def _checked(top: int) -> int:
    if top < 1:
        raise UsageError(f"--top is {top}. Give 1 or more.")
    return min(top, LONGEST_LIST)

"""Judging stored runs against known drivers, beside the baselines."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import pandas as pd
from typing_extensions import TypedDict

from drivergraph.analytics.evaluation.baselines import frequency_in
from drivergraph.analytics.evaluation.case import Case
from drivergraph.analytics.evaluation.protocols import PROTOCOLS
from drivergraph.analytics.evaluation.truth import training_note, variant_truth
from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.cohort_reader import DataKind, read_cohort
from drivergraph.cypher.store.reference import read_gene_set, read_network, read_variants
from drivergraph.cypher.store.runs import read_calls, read_ranked_genes
from drivergraph.model.atlas import BUILT_IN, NO_ATLAS
from drivergraph.model.design import check_design
from drivergraph.model.errors import UsageError, examples, unknown_name
from drivergraph.model.evaluation import BASELINES, CEILING, Evaluation, Join, Protocol, ShortLists, Truth
from drivergraph.model.item import Item
from drivergraph.model.ranking import Ranking
from drivergraph.model.stopwatch import phase
from drivergraph.workflows.core.atlases import named_atlas
from drivergraph.workflows.core.choose import (
    choose_input,
    choose_network,
    choose_runs,
    latest_computed,
    used_by,
)
from drivergraph.workflows.core.names import Names, as_list
from drivergraph.workflows.core.workspace import Workspace, reading
from drivergraph.workflows.statistics.judging import check_plot, pull_truth, with_notes


class Rules(TypedDict, total=False):
    """How to judge; `Case` has the defaults."""

    ks: Sequence[int]
    min_mutated: int
    all_patients: bool
    short_lists: ShortLists
    top: int | None
    against: str | None
    resamples: int
    seed: int


class EvaluationOptions(Rules, total=False):
    run: Names
    all_runs: bool
    protocol: Protocol
    network: str | None
    atlas: str | None
    where: Names
    join: Join


def evaluate(
    workspace: Workspace,
    cohort: str,
    truth: Names,
    *,
    curves: bool = False,
    plot: str | Path | None = None,
    **options: Unpack[EvaluationOptions],
) -> pd.DataFrame:
    """The table of `evaluation`, or its curves, with its notes in `.attrs["notes"]`."""
    check_plot(plot)
    result = evaluation(workspace, cohort, truth, **options)
    if plot:
        from drivergraph.reports.evaluation_plots import evaluation_plot

        evaluation_plot(result).save(plot)
    return with_notes(result.curves if curves else result.table, result.notes)


@reading
def evaluation(
    workspace: Workspace,
    cohort: str,
    truth: Names,
    *,
    run: Names = None,
    all_runs: bool = False,
    protocol: Protocol = "patients",
    network: str | None = None,
    atlas: str | None = None,
    where: Names = None,
    join: Join = "union",
    **rules: Unpack[Rules],
) -> Evaluation:
    """Compare runs (default: the latest computed one) and baselines on the same patients or genes."""
    if protocol not in PROTOCOLS:
        raise unknown_name("protocol", protocol, PROTOCOLS)
    db, per_patient = workspace.db, protocol in ("patients", "personadrive", "variants")
    with phase("pull"):
        item = catalog.require(db, "cohort", cohort)
        known = _pull_truth(db, item, as_list(truth), protocol, where, join)
        runs, passed_over = _runs_to_judge(
            db, cohort, as_list(run), all_runs, per_patient, rules.get("against")
        )
        chosen = choose_network(db, item, runs, network)
        rankings = {
            _label(each): _pull_ranking(db, each, per_patient, protocol == "variants") for each in runs
        }
        others: list[DataKind] = ["copy_changes", "fusions"] if protocol == "variants" else []
        design = check_design(read_cohort(db, item, ["mutations", *others]).profiles())
        atlas = atlas or _baseline_atlas(db, item, runs)
        frequency, of_atlas = (
            (None, [])
            if atlas == NO_ATLAS
            else frequency_in(named_atlas(workspace, atlas, item), design.people)
        )
        interactions = read_network(db, chosen) if chosen else None
        case = Case(rankings, design.people, interactions, known, atlas_frequency=frequency, **rules)
    with phase("compute"):
        result = PROTOCOLS[protocol](case)
    degree = (
        f"Degree is that in the {chosen}." if chosen else "Without a network there is no degree baseline."
    )
    variants = sum(len(catalogue.entries) for catalogue in known.catalogues.values())
    size = f"{variants:,} variants" if variants else f"{len(known.genes):,} genes"
    opening = f"The truth is {known.name}, with {size}. {degree}"
    return replace(
        result,
        notes=[
            opening,
            *of_atlas,
            *design.notes,
            *passed_over,
            *result.notes,
            *_training_notes(db, runs, known),
        ],
    )


def _pull_truth(
    db: Database, cohort: Item, names: list[str], protocol: Protocol, where: Names, join: Join
) -> Truth:
    if protocol != "variants":
        for name in names:
            if catalog.find(db, "variants", name) and not catalog.find(db, "gene-set", name):
                raise UsageError(
                    f'{name} is a catalogue of variants. Judge by it with `protocol="variants"`.'
                )
        return pull_truth(db, cohort, names, where, join)
    if where or join != "union":
        raise UsageError("`where=` and `join=` go only with gene sets. Leave them out.")
    items = filter(None, (choose_input(db, "variants", name, cohort) for name in names))
    return variant_truth({item.name: read_variants(db, item) for item in items})


def _runs_to_judge(
    db: Database, cohort: str, names: list[str], all_runs: bool, per_patient: bool, against: str | None
) -> tuple[list[Item], list[str]]:
    """The runs to judge, and a note on any that were passed over without being asked."""
    if names and all_runs:
        raise UsageError("Give `run=` or `all_runs=True`, not both.")
    stored = catalog.items(db, "run", cohort=cohort)
    suitable = [run for run in stored if _has_lists(run, per_patient)]
    chosen = choose_runs(db, cohort, names) if names else suitable if all_runs else latest_computed(suitable)
    chosen = chosen + [run for run in stored if _label(run) == against and run not in chosen]
    if names:
        return chosen, []
    notes = [f"Judging {examples((run.name for run in chosen), 20) or 'the baselines alone'}."]
    if others := [run.name for run in suitable if run not in chosen]:
        notes.append(f"To add other runs ({examples(others)}), use `run=` or `all_runs=True`.")
    if unsuited := [run.name for run in stored if all_runs and run not in chosen]:
        notes.append(f"These lack the lists that this protocol needs: {examples(unsuited)}.")
    return chosen, [" ".join(notes)]


def _baseline_atlas(db: Database, cohort: Item, runs: list[Item]) -> str:
    """The user's own that the runs used, or else the built-in one, which knows no simulated gene."""
    own = [item.name for item in used_by(db, runs, "atlas") if "tables" in item.properties]
    return own[0] if len(own) == 1 else NO_ATLAS if cohort.simulated else BUILT_IN


def _has_lists(run: Item, per_patient: bool) -> bool:
    return bool(run.record.patients) if per_patient else run.record.method != "personal-edges"


def _label(run: Item) -> str:
    return f"{run.name} (run)" if run.name in (*BASELINES, CEILING) else run.name


def _pull_ranking(db: Database, run: Item, per_patient: bool, by_variant: bool) -> Ranking:
    """Only the half that the protocol reads."""
    if per_patient:
        columns = ["score", "probability", "confident"] if by_variant else ["score"]
        return Ranking(read_calls(db, run, columns=columns), pd.DataFrame())
    return Ranking(pd.DataFrame(), read_ranked_genes(db, run, columns=["score", "listed"]))


def _training_notes(db: Database, runs: list[Item], truth: Truth) -> list[str]:
    return [
        note
        for run in runs
        for known in used_by(db, [run], "gene-set")
        for note in training_note(run.name, known.name, read_gene_set(db, known), truth)
    ]

"""Statistics on a run's genes: pathways, overlaps, and rare and novel candidates."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import pandas as pd

from drivergraph.analytics.evaluation.lists import cohort_list
from drivergraph.analytics.method import required
from drivergraph.analytics.stats.overlap import overlap as overlap_of
from drivergraph.analytics.stats.rare import carrier_shares, rare_drivers, top_of_patients
from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.reference import read_network, read_pathways
from drivergraph.cypher.store.runs import read_calls, read_ranked_genes
from drivergraph.model.errors import InputError, UsageError, unknown_name
from drivergraph.model.evaluation import DEFAULT_LIST_SIZE, RARE_FREQUENCY, GeneUniverse, Join
from drivergraph.model.item import Item
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import TOP_STORED
from drivergraph.workflows.core.carriers import take_census
from drivergraph.workflows.core.choose import (
    choose_input,
    choose_network,
    choose_patient,
    choose_run,
    choose_runs,
)
from drivergraph.workflows.core.names import Names, as_list
from drivergraph.workflows.core.workspace import Workspace, reading
from drivergraph.workflows.statistics.judging import check_plot, pull_truth, with_notes


@reading
def rare(
    workspace: Workspace,
    cohort: str,
    *,
    run: str | None = None,
    patient: str | None = None,
    top: int = TOP_STORED,
    max_frequency: float = RARE_FREQUENCY,
) -> pd.DataFrame:
    """Genes in some patient's `top` that few patients of the cohort have altered."""
    db = workspace.db
    calls = _calls(db, choose_run(db, cohort, run), patient)
    return rare_drivers(calls, _people(db, cohort), top=top, max_frequency=max_frequency)


@reading
def novel(
    workspace: Workspace,
    cohort: str,
    truth: Names,
    *,
    run: str | None = None,
    top: int = DEFAULT_LIST_SIZE,
    where: Names = None,
    join: Join = "union",
) -> pd.DataFrame:
    """Those of the cohort's `top` genes that are not known drivers."""
    db = workspace.db
    best = cohort_list(read_ranked_genes(db, choose_run(db, cohort, run), columns=["score"]), top)
    item = catalog.require(db, "cohort", cohort)
    known = pull_truth(db, item, truth, where, join)
    table = best.loc[~best["gene"].isin(known.genes), ["rank", "gene", "score"]].reset_index(drop=True)
    carriers = take_census(db, item, None, genes=table["gene"].tolist()).carriers(table["gene"])
    if len(carriers.altered):
        table["frequency"] = table["gene"].map(carriers.counts["share"]).fillna(0.0)
    return with_notes(table, [f"{len(table):,} of the top {len(best):,} genes are not in {known.name}."])


@reading
def overlap(
    workspace: Workspace,
    cohort: str,
    run: Names,
    *,
    truth: Names = None,
    novel: bool = False,
    top: int | None = None,
    where: Names = None,
    join: Join = "union",
    plot: str | Path | None = None,
) -> pd.DataFrame:
    """Which runs' lists hold which genes: all, those in `truth` or, with `novel`, those outside it."""
    check_plot(plot)
    db = workspace.db
    runs = [choose_run(db, cohort, name) for name in as_list(run)]
    lists = {
        each.name: set(cohort_list(read_ranked_genes(db, each, columns=["listed"]), top)["gene"])
        for each in runs
    }
    notes = ["List sizes: " + ", ".join(f"{name} {len(genes):,}" for name, genes in lists.items()) + "."]
    counted = "Genes"
    if truth or novel or where:
        known = pull_truth(db, catalog.require(db, "cohort", cohort), truth, where, join)
        lists = {name: genes - known.genes if novel else genes & known.genes for name, genes in lists.items()}
        counted = f"Genes {'outside' if novel else 'in'} {known.name}"
        notes.append(f"{counted} are counted.")
    table = overlap_of(lists)
    if plot:
        from drivergraph.reports.stats_plots import overlap_plot

        overlap_plot(table, counted).save(plot)
    return with_notes(table, notes)


@reading
def enrichment(
    workspace: Workspace,
    cohort: str,
    *,
    run: Names = None,
    pathways: str | None = None,
    patient: str | None = None,
    top: int = DEFAULT_LIST_SIZE,
    rare: bool = False,
    exclude: Names = None,
    background: GeneUniverse | None = None,
    network: str | None = None,
    min_size: int = 5,
    ease: bool = False,
    plot: str | Path | None = None,
) -> pd.DataFrame:
    """Pathways rich in each run's `top` genes for the cohort or a patient, or in its rare drivers.

    The genes of the sets in `exclude` leave both the list and the background.
    """
    from drivergraph.analytics.stats.enrichment import enrichment as enrichment_of
    from drivergraph.analytics.stats.enrichment import with_agreement

    check_plot(plot)
    db = workspace.db
    item = catalog.require(db, "cohort", cohort)
    collection = required(choose_input(db, "pathways", pathways, item), "Enrichment", "pathways")
    sets = read_pathways(db, collection)
    profiles = cache(lambda: _people(db, cohort))  # few options need them, and they take long to read
    excluded = pull_truth(db, item, exclude).genes if exclude else frozenset()
    tables, notes = {}, []
    for each in choose_runs(db, cohort, run):
        ranked = read_ranked_genes(db, each, columns=[])
        genes = _listed(db, each, ranked, profiles, patient, top, rare) - excluded
        kind = background or ("ranked" if each.record.origin == "computed" else None)
        universe = _background(db, item, each, ranked, profiles, kind, network) - excluded
        if rare:
            universe &= set(carrier_shares(profiles()).loc[lambda share: share <= RARE_FREQUENCY].index)
        tables[each.name] = enrichment_of(genes, sets, universe, min_size=min_size, ease=ease)
        notes.append(
            f"Enrichment of {each.name}: {len(genes & universe):,} of the {len(genes):,} genes tested lie in "
            f"the background of {len(universe):,} {kind} genes{' that are rarely altered' if rare else ''}."
        )
    table = with_agreement(tables)
    if plot:
        from drivergraph.reports.stats_plots import enrichment_plot

        enrichment_plot(table).save(plot)
    return with_notes(table, notes)


def _listed(
    db: Database,
    run: Item,
    ranked: pd.DataFrame,
    profiles: Callable[[], Profiles],
    patient: str | None,
    top: int,
    rare: bool,
) -> set[str]:
    if rare:
        return set(rare_drivers(_calls(db, run, patient), profiles(), top=top)["gene"])
    if patient is None:
        return set(cohort_list(ranked, top)["gene"])
    return set(top_of_patients(_calls(db, run, patient), top)["gene"])


def _background(
    db: Database,
    cohort: Item,
    run: Item,
    ranked: pd.DataFrame,
    profiles: Callable[[], Profiles],
    kind: GeneUniverse | None,
    network: str | None,
) -> set[str]:
    match kind:
        case "ranked":
            return set(ranked["gene"])
        case "mutated":
            return set(profiles().frequency.index)
        case "network":
            chosen = required(choose_network(db, cohort, [run], network), "This background", "network")
            return set(read_network(db, chosen).genes)
        case None:
            raise UsageError(
                f"The {run} was loaded, so the genes that it chose from are unknown. Give --background "
                "network, mutated or, if the file ranked every gene that the tool considered, ranked."
            )
    raise unknown_name("background", kind, ["ranked", "network", "mutated"])


def _calls(db: Database, run: Item, patient: str | None) -> pd.DataFrame:
    only = None if patient is None else [choose_patient(db, str(run.cohort), patient)]
    calls = read_calls(db, run, columns=["mutated"], only=only)
    if calls.empty:
        raise InputError(f"The {run} has no list for {patient or 'any patient'}.")
    return calls


def _people(db: Database, cohort: str) -> Profiles:
    return take_census(db, catalog.require(db, "cohort", cohort), None).design.people

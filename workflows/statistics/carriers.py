"""Statistics on who carries which driver: co-occurrence and survival."""

from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.runs import read_ranked_genes
from drivergraph.model.carriers import Carriers
from drivergraph.model.cohort import ORIGIN
from drivergraph.model.errors import InputError, UsageError, examples
from drivergraph.workflows.core.carriers import Counted, choose_targets, read_burden, take_census
from drivergraph.workflows.core.census import Census
from drivergraph.workflows.core.choose import choose_run
from drivergraph.workflows.core.conditions import clinical_column, column_or_condition, one_spelling
from drivergraph.workflows.core.names import Names, as_list
from drivergraph.workflows.core.workspace import Workspace, reading
from drivergraph.workflows.statistics.judging import check_plot, with_notes

BURDEN = "burden"


class Genes(Counted, total=False):
    """The genes or variants in `gene`, or else a run's best `top` genes among those with `min_carriers`."""

    gene: Names
    run: str | None
    top: int
    min_carriers: int


def cooccurrence(
    workspace: Workspace,
    cohort: str,
    *,
    stratify: str | None = None,
    plot: str | Path | None = None,
    **which: Unpack[Genes],
) -> pd.DataFrame:
    """Which pairs of genes are altered together more, or less, often than their carriers' burden explains."""
    from drivergraph.analytics.stats.cooccurrence import cooccurrence as test_pairs

    check_plot(plot)
    census, targets = pull_targets(workspace, cohort, **which)
    people, carriers = census.design.people, someone_has(census.carriers(targets))
    strata = strata_of(people.clinical, stratify)
    table = test_pairs(people, carriers, strata)
    if plot:
        from drivergraph.reports.stats_plots import cooccurrence_plot

        cooccurrence_plot(table).save(plot)
    notes = [f"Each pair is tested among patients of {' and the same '.join(['like burden', *strata])}."]
    if carriers.alterations["alteration"].ne("mutation").any():
        notes.append("Neighbouring genes share amplifications and deletions, and partners share a fusion.")
    return with_notes(table, [*census.notes(carriers), *notes])


def survival(
    workspace: Workspace,
    cohort: str,
    *,
    time: Names = None,
    event: str | None = None,
    covariate: Names = None,
    stratify: str | None = None,
    terms: bool = False,
    plot: str | Path | None = None,
    **which: Unpack[Genes],
) -> pd.DataFrame:
    """Survival of each gene's carriers against the patients without it. `terms` gives the whole Cox models."""
    from drivergraph.analytics.stats.survival import survival as test_survival

    check_plot(plot)
    census, targets = pull_targets(workspace, cohort, **which)
    carriers, clinical = someone_has(census.carriers(targets)), census.cohort.clinical
    covariates = [_covariate(workspace, cohort, census, name) for name in as_list(covariate)]
    result = test_survival(
        clinical,
        carriers,
        strata_of(clinical, stratify),
        time=[clinical_column(clinical, name) for name in as_list(time)],
        event=event and clinical_column(clinical, event),
        covariates=pd.DataFrame({each.name: each for each in covariates}),
    )
    if plot:
        from drivergraph.reports.survival_plot import survival_plot

        survival_plot(result).save(plot)
    return with_notes(result.terms if terms else result.table, [*census.notes(carriers), *result.notes])


def _covariate(workspace: Workspace, cohort: str, census: Census, name: str) -> pd.Series:
    clinical, db = census.cohort.clinical, workspace.db
    if name == BURDEN and name not in clinical:
        burden = read_burden(db, catalog.require(db, "cohort", cohort), census.design.people)
        return np.log2(burden + 1).rename("log2(burden + 1)")
    values = column_or_condition(clinical, name)
    return values if pd.api.types.is_numeric_dtype(values) else one_spelling(values)


def strata_of(clinical: pd.DataFrame, stratify: str | None) -> pd.DataFrame:
    """By patient, the values that no test compares across: a pool's cohorts, and the user's own."""
    strata = clinical.filter([ORIGIN])
    if stratify is None:
        return strata
    values = one_spelling(column_or_condition(clinical, stratify))
    return strata.assign(**{str(values.name): values})


def someone_has(carriers: Carriers) -> Carriers:
    if len(absent := carriers.altered.columns[~carriers.altered.any()]):
        raise InputError(f"No patient is a carrier of {examples(absent)}.")
    return carriers


@reading
def pull_targets(
    workspace: Workspace,
    cohort: str,
    *,
    gene: Names = None,
    run: str | None = None,
    top: int = 20,
    min_carriers: int = 5,
    alteration: Names = None,
    confident: bool = False,
) -> tuple[Census, list[str]]:
    if gene and run and not confident:
        raise UsageError("Give --gene or --run, not both.")
    if top < 1:
        raise UsageError("--top must be at least 1.")
    db = workspace.db
    item = catalog.require(db, "cohort", cohort)
    stored = choose_run(db, cohort, run) if confident or not gene else None
    census = take_census(db, item, stored, alteration=alteration, confident=confident)
    if census.carriers([]).altered.index.empty:
        raise InputError(f"This statistic needs mutations, copy number or fusions, and the {item} has none.")
    if gene or stored is None:
        return census, choose_targets(db, gene)
    best = census.commonly_altered(read_ranked_genes(db, stored, columns=[])["gene"], min_carriers)
    if not best:
        raise InputError(f"No ranked gene has {min_carriers} carriers. Lower --min-carriers.")
    return census, best[:top]

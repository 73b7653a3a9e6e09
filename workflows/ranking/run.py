"""Running a method: pull its inputs, compute, and write the ranking back."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as with_fields
from typing import Any

import pandas as pd

from drivergraph.analytics.coverage import coverage
from drivergraph.analytics.expression import with_expression
from drivergraph.analytics.methods import DEFAULT_METHOD, METHOD_NAMES, get_method
from drivergraph.analytics.threads import meanwhile
from drivergraph.cypher.store import catalog, protocol
from drivergraph.model.account import Account
from drivergraph.model.atlas import BUILT_IN
from drivergraph.model.errors import InputError, UsageError
from drivergraph.model.executor import Executor
from drivergraph.model.inputs import Inputs
from drivergraph.model.ranking import Ranking
from drivergraph.model.run_record import RunRecord
from drivergraph.model.stopwatch import phase
from drivergraph.workflows.core.atlases import atlas_checksum, shown_built_in, with_atlas
from drivergraph.workflows.core.executors import executor
from drivergraph.workflows.core.names import as_list
from drivergraph.workflows.core.pull import choose_sources, pull_inputs, pull_vectors
from drivergraph.workflows.core.run_store import run_draft, store_run
from drivergraph.workflows.core.workspace import Workspace, reading

log = logging.getLogger("drivergraph")


@dataclass(frozen=True)
class _Request:
    method: str
    settings: Mapping[str, Any]
    seed: int
    bootstrap: int
    name: str
    named_inputs: Mapping[str, str | None]
    replace: bool
    drop_runs: bool


@dataclass(frozen=True)
class _Job:
    draft: protocol.Draft
    inputs: Inputs
    patients: pd.Index


def run(
    workspace: Workspace,
    cohort: str | Sequence[str],
    *,
    method: str = DEFAULT_METHOD,
    network: str | None = None,
    atlas: str | None = None,
    known: str | None = None,
    pathways: str | None = None,
    personal_edges: str | None = None,
    settings: Mapping[str, Any] | None = None,
    name: str | None = None,
    seed: int = 0,
    bootstrap: int = 0,
    scheduler: str | None = None,
    replace: bool = False,
    drop_runs: bool = False,
) -> Account:
    """Run a method on one cohort, or on each of several, and store the results under `name`."""
    if not 0 <= seed < 2**32:
        raise UsageError(f"--seed is {seed}. Give a whole number from 0 to {2**32 - 1}.")
    if bootstrap < 0 or bootstrap == 1:
        raise UsageError(f"--bootstrap is {bootstrap}. Give 2 or more resamples, such as 100.")
    record = get_method(method)
    checked = record.settings(with_atlas(settings, atlas, "atlas" in record.uses)).model_dump(mode="json")
    named = {"network": network, "known": known, "pathways": pathways, "personal_edges": personal_edges}
    request = _Request(method, checked, seed, bootstrap, name or method, named, replace, drop_runs)
    cohorts = as_list(cohort)
    account = Account()
    with executor(scheduler) as tasks:
        # A cluster takes the cohorts all at once; here one at a time is in memory.
        for group in [cohorts] if scheduler else [[each] for each in cohorts]:
            prepared = [_prepare(workspace, each, request) for each in group]
            account.notes += [
                protocol.outcome(draft, False) for draft in prepared if isinstance(draft, protocol.Draft)
            ]
            account.notes += _complete(
                workspace, [job for job in prepared if isinstance(job, _Job)], request, tasks
            )
    return account


@reading
def _prepare(workspace: Workspace, cohort: str, request: _Request) -> _Job | protocol.Draft:
    """Only the draft, if that very run is stored already."""
    db, method = workspace.db, get_method(request.method)
    atlas = request.settings.get("atlas")
    sources = choose_sources(db, cohort, (*method.needs, *method.uses), atlas=atlas, **request.named_inputs)
    parameters = {**request.settings, **({"bootstrap": request.bootstrap} if request.bootstrap else {})}
    draft = run_draft(
        db,
        sources.cohort,
        request.name,
        method=method.name,
        revision=method.revision,
        uses=sources.items,
        parameters=parameters,
        seed=request.seed,
        atlas_checksum=atlas_checksum(atlas, sources.atlas),
    )
    if protocol.identical(db, draft, replace=request.replace, drop_runs=request.drop_runs):
        return draft
    log.info("Running %s on %s.", method.name, ", ".join(map(str, sources.items)))
    with phase("pull"):
        loading = meanwhile(lambda: method.preload(method.settings(request.settings)))
        inputs = with_fields(
            pull_inputs(db, sources),
            earlier_vectors=pull_vectors(db, sources, RunRecord.from_properties(draft.properties)),
        )
        loading.result()
        return _Job(draft, inputs, pd.Index(list(catalog.members(db, cohort))))


def _compute(request: _Request, inputs: Inputs) -> Ranking:
    return get_method(request.method).run(inputs, seed=request.seed, **request.settings)


def _complete(workspace: Workspace, jobs: list[_Job], request: _Request, tasks: Executor) -> list[str]:
    method = get_method(request.method)
    with phase("compute"):
        rankings = tasks.map(_compute, request, [job.inputs for job in jobs])
    lines = []
    for job, ranking in zip(jobs, rankings, strict=True):
        cohort = job.draft.properties["cohort"]
        with phase("compute"):
            if request.bootstrap:
                from drivergraph.analytics.bootstrap import with_stability

                ranking = with_stability(
                    ranking,
                    method,
                    job.inputs,
                    settings=request.settings,
                    seed=request.seed,
                    resamples=request.bootstrap,
                    executor=tasks,
                )
            account = [*coverage(ranking, job.inputs, method.needs, job.patients), *ranking.notes]
            ranking = with_fields(
                ranking, calls=with_expression(ranking.calls, job.inputs.profiles.expression)
            )
        if ranking.calls.empty and ranking.genes.empty:
            raise InputError(
                "\n".join([f"{method.name} could rank nothing in {cohort}. Nothing was stored.", *account])
            )
        with phase("write"), workspace.writing() as db:
            built_in = [shown_built_in(db)] if ranking.summary.get("atlas") == BUILT_IN else []
            stored = store_run(
                db,
                with_fields(job.draft, uses=[*job.draft.uses, *built_in]),
                ranking,
                "\n".join(account),
                replace=request.replace,
                drop_runs=request.drop_runs,
            )
        lines += [*account, protocol.outcome(job.draft, stored)]
    return lines


def methods(name: str | None = None) -> pd.DataFrame:
    """Every method with what it needs, or the parameters of one."""
    if name is None:
        rows = [
            (m.name, ", ".join(m.needs), ", ".join(m.uses), m.summary) for m in map(get_method, METHOD_NAMES)
        ]
        return pd.DataFrame(rows, columns=["method", "needs", "also_uses", "summary"])
    fields = get_method(name).parameters.model_json_schema()["properties"]
    return pd.DataFrame(
        [
            (key, field.get("default"), ", ".join(map(str, field.get("enum", []))), field.get("description"))
            for key, field in fields.items()
        ],
        columns=["parameter", "default", "choices", "description"],
        dtype=object,
    )


def method_help(name: str) -> str:
    method = get_method(name)
    also = f" Also uses: {', '.join(method.uses)}." if method.uses else ""
    return f"{method.summary}\n\n{method.help}\n\nNeeds: {', '.join(method.needs) or 'see above'}.{also}"

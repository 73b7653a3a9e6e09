"""Pools and subsets: named cohorts that refer to patients who are already loaded."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog, protocol
from drivergraph.cypher.store.cohort_reader import read_cohort
from drivergraph.cypher.store.cohort_writer import name_analysed_samples, write_members
from drivergraph.loaders.cohort.checks import design_account
from drivergraph.model.account import Account
from drivergraph.model.design import check_design
from drivergraph.model.errors import InputError, UsageError, examples
from drivergraph.model.fingerprint import fingerprint
from drivergraph.model.item import Item
from drivergraph.workflows.core.names import as_list
from drivergraph.workflows.core.workspace import Workspace
from drivergraph.workflows.loading.selection import Patients, Where, select


def create_cohort(
    workspace: Workspace,
    name: str,
    sources: str | Sequence[str],
    *,
    where: Where = None,
    include: Patients = None,
    exclude: Patients = None,
    sample_kind: str | None = None,
    replace: bool = False,
    drop_runs: bool = False,
) -> Account:
    """Store the patients that `select` finds in `sources` as a cohort."""
    names = as_list(sources)
    if not names or name in names:
        raise UsageError("Name one or more other cohorts with --from.")
    with workspace.writing() as db:
        cohorts = [catalog.require(db, "cohort", each) for each in sorted(names)]
        if len({cohort.simulated for cohort in cohorts}) > 1:
            raise UsageError("The demo's simulated patients cannot be pooled with real ones.")
        chosen = select(db, cohorts, where=where, include=include, exclude=exclude, sample_kind=sample_kind)
        patients, notes, kind = chosen.patients, chosen.notes, chosen.sample_kind
        members = _members(patients)
        origins = sorted(set(patients["cohort"]))
        if len(origins) > 1:
            notes.append("Expression is not pooled, so methods that need it cannot run on this cohort.")
        cancers = {catalog.require(db, "cohort", origin).properties.get("cancer") for origin in origins}
        draft = protocol.Draft(
            "cohort",
            name,
            fingerprint(
                patients[["cohort", "id"]].reset_index(drop=True),
                [cohort.checksum for cohort in cohorts],
                *filter(None, [kind]),
            ),
            {
                "sources": origins,
                "selected_by": chosen.columns,
                "sample_kind": kind,
                "cancer": cancers.pop() if len(cancers) == 1 else None,
                "contents": f"{len(members):,} patients of {examples(origins)}",
                "account": "\n".join(notes),
                "simulated": cohorts[0].simulated or None,
            },
            cohorts,
            differences=partial(_differences, db, cohorts, members, kind),
        )
        stored = protocol.store(db, draft, partial(_write, db, members), replace=replace, drop_runs=drop_runs)
    pooled = protocol.consistently(
        db, lambda: read_cohort(db, catalog.require(db, "cohort", name), ["mutations"])
    ).profiles()
    notes += design_account(check_design(pooled), pooled)
    return Account(notes=[*notes, protocol.outcome(draft, stored)])


def _write(db: Database, members: pd.Series, pool: Item) -> None:
    write_members(db, pool, members)
    name_analysed_samples(db, pool, read_cohort(db, pool, []))


def _differences(
    db: Database, cohorts: list[Item], members: pd.Series, kind: str | None, stored: Item
) -> list[str]:
    drawn_on = sorted(item.name for item in catalog.inputs_of(db, stored))
    if drawn_on != sorted({cohort.name for cohort in cohorts}):
        return [f"it draws on {examples(drawn_on)}" if drawn_on else "it was loaded from files"]
    if (analysed := stored.properties.get("sample_kind")) != kind:
        return [f"it analyses {analysed or 'all kinds of'} samples"]
    before, after = set(catalog.members(db, stored.name).items()), set(members.items())
    return [
        f"it {verb} the patients {examples(sorted(patient for patient, _ in some))}"
        for verb, some in (("has", before - after), ("lacks", after - before))
        if some
    ]


def _members(patients: pd.DataFrame) -> pd.Series:
    """Nodes by the id that each patient has in the pool: COHORT/ID where two cohorts use the same one."""
    if patients.empty:
        raise InputError("No patient meets all the conditions. Nothing was stored.")
    shared = patients["id"].duplicated(keep=False)
    if len(twice := patients[shared & patients["id"].str.upper().str.startswith("TCGA-")]):
        raise InputError(
            f"The cohorts {examples(sorted(set(twice['cohort'])))} hold the same TCGA patients "
            f"({examples(sorted(set(twice['id'])))}), who would count twice. Nothing was stored.\n"
            "Leave out a cohort, or list the copies to drop as COHORT/ID in a file for --exclude."
        )
    ids = patients["id"].mask(shared, patients["cohort"] + "/" + patients["id"])
    return pd.Series(patients.index, index=ids, dtype=object).sort_index()

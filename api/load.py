"""Loading files: read, check against the graph, and store whole or not at all.

Every function takes these keywords besides its own: `columns` ({role: column name}), `credit`, `replace`,
`drop_runs` and `dry_run`. Each returns the load's account.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypedDict, TypeVar, Unpack

import pandas as pd

from drivergraph.analytics.ranks import mark_mutated
from drivergraph.cypher import catalog, cohort_reader, protocol, reference
from drivergraph.cypher.cohort_writer import write_cohort
from drivergraph.cypher.database import Database
from drivergraph.cypher.genes import gene_tables, read_gene_names, symbols_in_use, write_gene_table
from drivergraph.loaders.cohort import CohortFiles, read_cohort
from drivergraph.loaders.drugs import read_drugs
from drivergraph.loaders.gene_sets import read_gene_set
from drivergraph.loaders.genes import read_gene_table
from drivergraph.loaders.hotspots import read_hotspots
from drivergraph.loaders.names import Resolver
from drivergraph.loaders.networks import read_network
from drivergraph.loaders.pathways import read_pathways
from drivergraph.loaders.results import read_personal_edges, read_ranking
from drivergraph.loaders.table import Source
from drivergraph.model.account import Account, Loaded
from drivergraph.model.errors import ConflictError, UsageError, examples
from drivergraph.model.fingerprint import fingerprint
from drivergraph.model.item import Item, Kind
from drivergraph.model.profiles import Scale
from drivergraph.model.ranking import Ranking
from drivergraph.model.reference import Covariates, GeneNames
from drivergraph.model.stopwatch import phase
from drivergraph.run_store import run_draft, store_run
from drivergraph.workspace import Workspace

NAME_TABLE = "names"

Data = TypeVar("Data")


class Options(TypedDict, total=False):
    columns: Mapping[str, str] | None
    credit: str | None
    replace: bool
    drop_runs: bool
    dry_run: bool
    simulated: bool  # keeps the demo's data apart from real analyses


def load_genes(
    workspace: Workspace, source: Source, name: str | None = None, **options: Unpack[Options]
) -> Account:
    """HGNC's names, or a table of per-gene covariates, which is named after its file by default."""
    with workspace.writing() as db:
        loaded: Loaded[Any] = _read(db, read_gene_table, source, options)
        genes = loaded.data
        if isinstance(genes, GeneNames):
            _refuse_renaming(db, genes)
            name, facts = NAME_TABLE, {"holds": "names", "contents": f"names of {len(genes.table):,} genes"}
            return _store(db, "genes", name, loaded, write_gene_table, facts, options)
        name = name or ("covariates" if isinstance(source, pd.DataFrame) else Path(source).name.split(".")[0])
        return _store_covariates(db, name, loaded, options)


def _refuse_renaming(db: Database, names: GeneNames) -> None:
    stored = pd.Series(symbols_in_use(db), dtype="str")
    resolved = Resolver(names).resolve(stored)
    if len(renamed := (stored + " to " + resolved)[stored != resolved]):
        raise ConflictError(
            f"This name table would rename {len(renamed):,} genes that are already stored: {examples(renamed)}.\n"
            "Nothing was changed. Remove the other data (see: drivergraph list), load the name table, "
            "and load that data again; or use a new DRIVERGRAPH_HOME."
        )


def _store_covariates(db: Database, name: str, loaded: Loaded[Covariates], options: Options) -> Account:
    table = loaded.data.table
    if name == NAME_TABLE:
        raise UsageError(f"'{NAME_TABLE}' is the name table's name. Give the covariates another with --name.")
    for other in gene_tables(db, "covariates", simulated=options.get("simulated", False)):
        if other.name != name and (shared := sorted(set(other.properties["columns"]) & set(table.columns))):
            raise ConflictError(
                f"The {other} already has the columns {examples(shared)}. Nothing was changed.\n"
                f"Rename them in the file, or overwrite that table with --name {other.name} --replace."
            )
    contents = f"{table.shape[1]} covariates of {len(table):,} genes"
    facts = {"holds": "covariates", "columns": list(table.columns), "contents": contents}
    return _store(db, "genes", name, loaded, write_gene_table, facts, options)


def load_network(
    workspace: Workspace,
    source: Source,
    name: str,
    *,
    directed: bool = False,
    min_score: float | None = None,
    info: Source | None = None,
    **options: Unpack[Options],
) -> Account:
    with workspace.writing() as db:
        loaded = _read(db, read_network, source, options, directed=directed, min_score=min_score, info=info)
        network = loaded.data
        facts = {
            "directed": network.directed,
            "scored": "score" in network.edges,
            "contents": f"{len(network.genes):,} genes, {len(network.edges):,} edges",
        }
        return _store(db, "network", name, loaded, reference.write_network, facts, options)


def load_gene_set(workspace: Workspace, source: Source, name: str, **options: Unpack[Options]) -> Account:
    with workspace.writing() as db:
        loaded = _read(db, read_gene_set, source, options)
        facts = {"contents": f"{len(loaded.data.genes):,} genes"}
        return _store(db, "gene-set", name, loaded, reference.write_gene_set, facts, options)


def load_pathways(workspace: Workspace, source: Source, name: str, **options: Unpack[Options]) -> Account:
    with workspace.writing() as db:
        loaded = _read(db, read_pathways, source, options)
        facts = {"contents": f"{loaded.data.members['pathway'].nunique():,} pathways"}
        return _store(db, "pathways", name, loaded, reference.write_pathways, facts, options)


def load_drugs(workspace: Workspace, source: Source, name: str, **options: Unpack[Options]) -> Account:
    with workspace.writing() as db:
        loaded = _read(db, read_drugs, source, options)
        facts = {
            "contents": f"{len(loaded.data.targets):,} claims on {loaded.data.targets['drug'].nunique():,} drugs"
        }
        return _store(db, "drugs", name, loaded, reference.write_drugs, facts, options)


def load_hotspots(workspace: Workspace, source: Source, name: str, **options: Unpack[Options]) -> Account:
    with workspace.writing() as db:
        loaded = _read(db, read_hotspots, source, options)
        facts = {"contents": f"{len(loaded.data.sites):,} hotspots"}
        return _store(db, "hotspots", name, loaded, reference.write_hotspots, facts, options)


def load_cohort(
    workspace: Workspace,
    folder: str | Path | None = None,
    *,
    name: str,
    mutations: Source | None = None,
    expression: Source | None = None,
    normal: Source | None = None,
    copy_number: Source | None = None,
    clinical: Source | None = None,
    samples: Source | None = None,
    expression_scale: Scale | None = None,
    append: bool = False,
    **options: Unpack[Options],
) -> Account:
    """With `append`, the stored cohort gains patients or a kind of data that it lacked."""
    files = CohortFiles(folder, mutations, expression, normal, copy_number, clinical, samples)
    if append and options.get("replace"):
        raise UsageError("Give --append or --replace, not both.")
    with workspace.writing() as db:
        base = None
        if append:
            stored = catalog.require(db, "cohort", name)
            if "sources" in stored.properties:
                raise UsageError(
                    f"The {stored} only refers to patients of other cohorts. Append to one of those."
                )
            base = cohort_reader.read_cohort(db, stored)
            options = {
                "credit": stored.properties.get("credit"),
                **options,
                "replace": True,
                "simulated": stored.simulated,
            }
        loaded = _read(db, read_cohort, files, options, expression_scale=expression_scale, base=base)
        profiles = loaded.data.profiles()
        contents = f"{len(loaded.data.patients):,} patients, {len(profiles.sequenced):,} sequenced"
        if profiles.expression:
            contents += f", {profiles.expression.values.shape[1]:,} with expression"
        return _store(db, "cohort", name, loaded, write_cohort, {"contents": contents}, options)


def load_personal_edges(
    workspace: Workspace, source: Source, name: str, *, cohort: str, **options: Unpack[Options]
) -> Account:
    """Another tool's personal networks, for `run --personal-edges NAME`."""
    with workspace.writing() as db:
        loaded = _read(db, read_personal_edges, source, options, patients=_patients(db, cohort))
        calls = pd.DataFrame(columns=["patient", "gene", "rank", "score"])
        ranking = Ranking(calls, calls.drop(columns="patient"), rewired=loaded.data)
        return _store_run(db, cohort, name, "personal-edges", ranking, loaded.account, options)


def load_ranking(
    workspace: Workspace,
    source: Source,
    name: str,
    *,
    cohort: str,
    where: Mapping[str, str] | None = None,
    **options: Unpack[Options],
) -> Account:
    """Another tool's ranking per patient, or its cohort list."""
    with workspace.writing() as db:
        loaded = _read(db, read_ranking, source, options, patients=_patients(db, cohort), where=where)
        return _store_run(db, cohort, name, "ranking", loaded.data, loaded.account, options)


def _patients(db: Database, cohort: str) -> pd.Index:
    return pd.Index(list(catalog.members(db, catalog.require(db, "cohort", cohort).name)), dtype="str")


def _read(db: Database, reader: Callable[..., Data], source: object, options: Options, **more: Any) -> Data:
    with phase("read"):
        resolver = Resolver(read_gene_names(db, simulated=options.get("simulated", False)))
        return reader(source, resolver, columns=options.get("columns"), **more)


def _store(
    db: Database,
    kind: Kind,
    name: str,
    loaded: Loaded[Data],
    write: Callable[[Database, Item, Data], None],
    facts: Mapping[str, Any],
    options: Options,
) -> Account:
    simulated = options.get("simulated") or None
    properties = {
        **facts,
        "account": str(loaded.account),
        "credit": options.get("credit"),
        "simulated": simulated,
    }
    draft = protocol.Draft(kind, name, fingerprint(loaded.data, simulated), properties)
    return _concluded(
        draft,
        loaded.account,
        options,
        lambda **rules: protocol.store(db, draft, lambda item: write(db, item, loaded.data), **rules),
    )


def _store_run(
    db: Database, cohort: str, name: str, method: str, ranking: Ranking, account: Account, options: Options
) -> Account:
    item = catalog.require(db, "cohort", cohort)
    draft = run_draft(item, name, method=method, content=fingerprint(ranking))
    profiles = cohort_reader.read_cohort(db, item, ["nonsilent"]).profiles()
    ranking = Ranking(mark_mutated(ranking.calls, profiles), ranking.genes, ranking.rewired)
    return _concluded(
        draft,
        account,
        options,
        lambda **rules: store_run(db, draft, ranking, profiles, str(account), **rules),
    )


def _concluded(
    draft: protocol.Draft, account: Account, options: Options, store: Callable[..., bool]
) -> Account:
    if options.get("dry_run"):
        account.notes.append("This was a dry run. Nothing was stored.")
        return account
    with phase("write"):
        stored = store(replace=options.get("replace", False), drop_runs=options.get("drop_runs", False))
    account.notes.append(protocol.outcome(draft, stored))
    return account

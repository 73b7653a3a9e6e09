"""Loading files: read, check against the graph, and store whole or not at all.

Every function takes a path or a DataFrame, and the keywords of `Options` besides its own. Each returns the
load's account.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.lookups import read_samples
from drivergraph.cypher.store import catalog, cohort_reader, protocol, reference
from drivergraph.cypher.store.bulk import pack, unpack
from drivergraph.cypher.store.cohort_writer import write_cohort
from drivergraph.cypher.store.domains import write_domains
from drivergraph.cypher.store.genes import (
    gene_tables,
    read_all_positions,
    read_gene_names,
    read_lengths,
    symbols_in_use,
    write_gene_table,
)
from drivergraph.loaders.cohort.checks import network_overlap
from drivergraph.loaders.cohort.files import sample_list
from drivergraph.loaders.cohort.reader import CohortFiles, read_cohort
from drivergraph.loaders.names import Resolver
from drivergraph.loaders.reference.domains import read_domains
from drivergraph.loaders.reference.drugs import read_drugs
from drivergraph.loaders.reference.gene_sets import read_gene_set
from drivergraph.loaders.reference.genes import read_gene_table
from drivergraph.loaders.reference.hotspots import read_hotspots
from drivergraph.loaders.reference.networks import read_network
from drivergraph.loaders.reference.pathways import read_pathways
from drivergraph.loaders.reference.variants import read_variants
from drivergraph.loaders.results import read_personal_edges, read_ranking
from drivergraph.loaders.tables.table import Source
from drivergraph.loaders.variants.rows import Filters
from drivergraph.model.account import Account, Loaded
from drivergraph.model.burden import describe_panel_burden
from drivergraph.model.cohort import Cohort, cancer_code
from drivergraph.model.design import check_design
from drivergraph.model.errors import ConflictError, UsageError, examples
from drivergraph.model.item import Item
from drivergraph.model.network import Network
from drivergraph.model.positions import GenePositions
from drivergraph.model.profiles import Scale
from drivergraph.model.ranking import Ranking
from drivergraph.model.reference import Covariates, GeneNames
from drivergraph.workflows.core.load_store import (
    Data,
    check,
    draft_of,
    parsed,
    read,
    reading_file,
    store,
    store_as_run,
)
from drivergraph.workflows.core.load_store import Options as Options
from drivergraph.workflows.core.workspace import Workspace
from drivergraph.workflows.loading.append import extensible, store_addition

NAME_TABLE = "names"


def load_genes(
    workspace: Workspace, source: Source, name: str | None = None, **options: Unpack[Options]
) -> Account:
    """HGNC's names, or a table of covariates or positions, which is named after its file by default."""
    with reading_file(workspace, read_gene_table, source, options) as (db, table):
        loaded: Loaded[Any] = table
        if isinstance(loaded.data, GeneNames):
            _refuse_renaming(db, loaded.data)
            facts = {"holds": "names", "contents": f"names of {len(loaded.data.table):,} genes"}
            draft = draft_of(db, "genes", NAME_TABLE, loaded, facts, options)
        elif isinstance(loaded.data, GenePositions):
            draft = _positions_draft(db, name or _named_after(source, "positions"), loaded, options)
        else:
            name = name or _named_after(source, "covariates")
            if clash := _column_clash(db, name, loaded.data, options):
                raise ConflictError(
                    f"{clash} Nothing was changed.\nRename them in the file, or remove that table."
                )
            draft = _covariates_draft(db, name, loaded, options)
        return store(db, draft, loaded, write_gene_table, options)


def _named_after(source: Source, default: str) -> str:
    return default if isinstance(source, pd.DataFrame) else Path(source).name.split(".")[0]


def _positions_draft(
    db: Database, name: str, loaded: Loaded[GenePositions], options: Options
) -> protocol.Draft:
    _refuse_reserved(name)
    build = loaded.data.build
    on_build = f" on {build}" if build else ""
    for other in gene_tables(db, "positions", simulated=options.get("simulated", False)):
        if other.name != name and other.properties.get("build") == build:
            raise ConflictError(
                f"The gene table '{other.name}' already has positions{on_build}. Nothing was changed.\n"
                f"To use these instead, add --name {other.name} --replace."
            )
    contents = f"positions of {len(loaded.data.table):,} genes{on_build}"
    facts = {"holds": "positions", "build": build, "contents": contents}
    return draft_of(db, "genes", name, loaded, facts, options)


def _refuse_reserved(name: str) -> None:
    if name == NAME_TABLE:
        raise UsageError(f"'{NAME_TABLE}' is the name table's name. Give this table another with --name.")


def _refuse_renaming(db: Database, names: GeneNames) -> None:
    stored = pd.Series(symbols_in_use(db), dtype="str")
    if stored.empty:
        return
    # A name that the present table would rename too was kept on purpose, as another species' gene.
    stored = stored[stored == Resolver(read_gene_names(db)).resolve(stored)]
    resolved = Resolver(names).resolve(stored)
    if len(renamed := (stored + " to " + resolved)[stored != resolved]):
        raise ConflictError(
            f"This name table would rename {len(renamed):,} genes that are already stored: {examples(renamed)}.\n"
            "Nothing was changed. Remove the other data (see: drivergraph list), load the name table, "
            "and load that data again; or use a new DRIVERGRAPH_HOME."
        )


def _column_clash(db: Database, name: str, covariates: Covariates, options: Options) -> str | None:
    for other in gene_tables(db, "covariates", simulated=options.get("simulated", False)):
        if other.name != name and (
            shared := sorted(set(other.properties["columns"]) & set(covariates.table))
        ):
            return f"The gene table '{other.name}' already has the columns {examples(shared)}."
    return None


def _covariates_draft(
    db: Database, name: str, loaded: Loaded[Covariates], options: Options
) -> protocol.Draft:
    _refuse_reserved(name)
    table = loaded.data.table
    contents = f"{table.shape[1]} covariates of {len(table):,} genes"
    facts = {"holds": "covariates", "columns": list(table.columns), "contents": contents}
    return draft_of(db, "genes", name, loaded, facts, options)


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
    """STRING's protein lengths, from `info`, become the gene table NAME-proteins."""
    rules = {"directed": directed, "min_score": min_score, "info": info}
    with reading_file(workspace, read_network, source, options, **rules) as (db, loaded):
        network = loaded.data
        contents = f"{len(network.genes):,} genes, {len(network.edges):,} edges"
        facts = {"directed": network.directed, "scored": "score" in network.edges, "contents": contents}
        draft = draft_of(db, "network", name, loaded, facts, options)
        if loaded.covariates is None:
            return store(db, draft, loaded, _write_network, options)
        if clash := _column_clash(db, f"{name}-proteins", loaded.covariates, options):
            loaded.account.notes.append(f"Protein lengths are not stored again. {clash}")
            return store(db, draft, loaded, _write_network, options)
        lengths = Loaded(loaded.covariates, Account())
        lengths_draft = _covariates_draft(db, f"{name}-proteins", lengths, options)
        if options.get("dry_run"):
            return store(db, draft, loaded, _write_network, options)
        check(db, lengths_draft, options)
        account = store(db, draft, loaded, _write_network, options)
        account.notes += store(
            db, lengths_draft, lengths, write_gene_table, {**options, "set_aside": None}
        ).notes
        return account


def _write_network(db: Database, item: Item, network: Network) -> None:
    """Its genes are packed too, so that loading a cohort need not pull every edge."""
    reference.write_network(db, item, network)
    pack(db, item, "genes", network.genes.to_frame(index=False))


def load_gene_set(
    workspace: Workspace, source: Source | list[str] | set[str], name: str, **options: Unpack[Options]
) -> Account:
    """From a file, a DataFrame or the genes' names."""
    if isinstance(source, list | set):
        source = pd.DataFrame({"gene": sorted(source)})
    with reading_file(workspace, read_gene_set, source, options) as (db, loaded):
        draft = draft_of(
            db, "gene-set", name, loaded, {"contents": f"{len(loaded.data.genes):,} genes"}, options
        )
        return store(db, draft, loaded, reference.write_gene_set, options)


def load_pathways(workspace: Workspace, source: Source, name: str, **options: Unpack[Options]) -> Account:
    with reading_file(workspace, read_pathways, source, options) as (db, loaded):
        facts = {"contents": f"{loaded.data.members['pathway'].nunique():,} pathways"}
        return store(
            db,
            draft_of(db, "pathways", name, loaded, facts, options),
            loaded,
            reference.write_pathways,
            options,
        )


def load_drugs(workspace: Workspace, source: Source, name: str, **options: Unpack[Options]) -> Account:
    with reading_file(workspace, read_drugs, source, options) as (db, loaded):
        targets = loaded.data.targets
        facts = {"contents": f"{len(targets):,} claims on {targets['drug'].nunique():,} drugs"}
        return store(
            db, draft_of(db, "drugs", name, loaded, facts, options), loaded, reference.write_drugs, options
        )


def load_hotspots(workspace: Workspace, source: Source, name: str, **options: Unpack[Options]) -> Account:
    with reading_file(workspace, read_hotspots, source, options) as (db, loaded):
        draft = draft_of(
            db, "hotspots", name, loaded, {"contents": f"{len(loaded.data.sites):,} hotspots"}, options
        )
        return store(db, draft, loaded, reference.write_hotspots, options)


def load_variants(workspace: Workspace, source: Source, name: str, **options: Unpack[Options]) -> Account:
    with reading_file(workspace, read_variants, source, options) as (db, loaded):
        facts = {"contents": f"{len(loaded.data.entries):,} variants"}
        draft = draft_of(db, "variants", name, loaded, facts, options)
        return store(db, draft, loaded, reference.write_variants, options)


def load_domains(workspace: Workspace, source: Source, name: str, **options: Unpack[Options]) -> Account:
    with reading_file(workspace, read_domains, source, options) as (db, loaded):
        draft = draft_of(
            db, "domains", name, loaded, {"contents": f"{len(loaded.data.spans):,} domains"}, options
        )
        return store(db, draft, loaded, write_domains, options)


def load_cohort(
    workspace: Workspace,
    folder: str | Path | None = None,
    *,
    name: str,
    mutations: Source | None = None,
    expression: Source | None = None,
    normal: Source | None = None,
    copy_number: Source | None = None,
    fusions: Source | None = None,
    assayed_for_fusions: Source | list[str] | None = None,
    clinical: Source | Sequence[Source] | None = None,
    samples: Source | None = None,
    sequenced: Source | list[str] | None = None,
    panels: str | Path | Sequence[str | Path] | None = None,
    expression_scale: Scale | None = None,
    keep_filters: str | Sequence[str] | None = None,
    max_population_af: float = Filters.max_population_af,
    cancer: str | None = None,
    append: bool = False,
    **options: Unpack[Options],
) -> Account:
    """With `append`, the stored cohort gains patients or a kind of data that it lacked."""
    files = CohortFiles(
        folder,
        mutations,
        expression,
        normal,
        copy_number,
        clinical,
        samples,
        sample_list(sequenced),
        panels,
        fusions=fusions,
        assayed_for_fusions=sample_list(assayed_for_fusions),
    )
    rules = {
        "expression_scale": expression_scale,
        "keep_filters": keep_filters,
        "max_population_af": max_population_af,
    }
    cancer = cancer_code(cancer)
    if append:
        stored = protocol.consistently(workspace.db, lambda: extensible(workspace.db, name, options, cancer))
        options["simulated"] = stored.simulated

    def parse(db: Database) -> tuple[Cohort | None, Loaded[Cohort]]:
        def read_base() -> Cohort:
            return cohort_reader.read_cohort(db, extensible(db, name, options, cancer))

        simulated = options.get("simulated", False)
        base = protocol.consistently(db, read_base) if append else None
        if base and cancer and all(file is None for file in vars(files).values()):
            loaded = Loaded(base, Account(notes=[f"The cancer type is {cancer}."]))
        else:
            positions = protocol.consistently(db, lambda: read_all_positions(db, simulated=simulated))
            loaded = read(db, read_cohort, files, options, base=base, positions=positions, **rules)
        loaded.account.notes += protocol.consistently(
            db, lambda: _fit_to_references(db, loaded.data, simulated)
        )
        return base, replace(loaded, data=replace(loaded.data, cancer=cancer or loaded.data.cancer))

    with parsed(workspace, parse, cohort=name if append else None) as (db, (base, loaded)):
        cohort = loaded.data
        facts = {"contents": _contents(cohort), "cancer": cohort.cancer, "plain_design": cohort.plain_design}
        draft = draft_of(db, "cohort", name, loaded, facts, options)
        if base:
            return store_addition(db, draft, base, loaded, options)
        return store(db, draft, loaded, write_cohort, options)


def _fit_to_references(db: Database, cohort: Cohort, simulated: bool) -> list[str]:
    networks = [item for item in catalog.items(db, "network") if item.simulated == simulated]
    notes = network_overlap(cohort, {item.name: unpack(db, item, "genes")["gene"] for item in networks})
    if cohort.panels and (profiles := check_design(cohort.profiles()).profiles).panel_of:
        notes.append(describe_panel_burden(profiles, read_lengths(db, simulated=simulated)))
    return notes


def _contents(cohort: Cohort) -> str:
    """A donor with only a normal sample is not a case."""
    tumours = cohort.samples[cohort.samples["kind"] == "tumour"]
    patients = {*tumours["patient"], *cohort.clinical.index}
    contents = f"{len(patients):,} patients, {tumours['patient'][tumours['sequenced']].nunique():,} sequenced"
    if cohort.expression:
        expressed = tumours["patient"][tumours["id"].isin(cohort.expression.values.columns)]
        contents += f", {expressed.nunique():,} with expression"
    for assay, words in (("copy_number", "with copy number"), ("fusions", "assayed for fusions")):
        if count := len(cohort.analysed(assay)):
            contents += f", {count:,} {words}"
    return contents


def load_personal_edges(
    workspace: Workspace, source: Source, name: str, *, cohort: str, **options: Unpack[Options]
) -> Account:
    """Another tool's personal networks, for `run --personal-edges NAME`."""
    with _reading_results(workspace, read_personal_edges, source, cohort, options) as (db, loaded):
        calls = pd.DataFrame(columns=["patient", "gene", "rank", "score"])
        ranking = Ranking(calls, calls.drop(columns="patient"), rewired=loaded.data)
        return store_as_run(db, cohort, name, "personal-edges", Loaded(ranking, loaded.account), options)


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
    with _reading_results(workspace, read_ranking, source, cohort, options, where=where) as (db, loaded):
        return store_as_run(db, cohort, name, "ranking", loaded, options)


def _reading_results(
    workspace: Workspace,
    reader: Callable[..., Data],
    source: Source,
    cohort: str,
    options: Options,
    **more: Any,
) -> AbstractContextManager[tuple[Database, Data]]:
    def parse(db: Database) -> Data:
        members = protocol.consistently(db, lambda: _members(db, cohort))
        return read(db, reader, source, options, **members, **more)

    return parsed(workspace, parse, cohort=cohort)


def _members(db: Database, cohort: str) -> dict[str, object]:
    """Whom a file of results may name."""
    patients = pd.Index(list(catalog.members(db, catalog.require(db, "cohort", cohort).name)), dtype="str")
    return {"patients": patients, "samples": read_samples(db, cohort)}

"""A method's inputs, chosen by name and pulled out of the graph."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from drivergraph.analytics.threads import meanwhile
from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.atlases import read_atlas
from drivergraph.cypher.store.cohort_reader import WHOLE, DataKind, read_cohort
from drivergraph.cypher.store.genes import gene_tables, read_covariates, read_positions
from drivergraph.cypher.store.reference import read_gene_set, read_network, read_pathways
from drivergraph.cypher.store.runs import read_gene_vectors, read_rewired
from drivergraph.model.errors import UsageError
from drivergraph.model.inputs import Inputs, Need
from drivergraph.model.item import Item
from drivergraph.model.run_record import RunRecord
from drivergraph.workflows.core.atlases import choose_atlas
from drivergraph.workflows.core.choose import choose_input, choose_run

EMBEDDINGS_PULLED = 3


@dataclass(frozen=True)
class Sources:
    """The stored items behind one `Inputs`."""

    wanted: frozenset[Need]
    cohort: Item
    network: Item | None = None
    covariates: tuple[Item, ...] = ()
    known: Item | None = None
    pathways: Item | None = None
    personal_edges: Item | None = None
    atlas: Item | None = None  # a user's own
    positions: Item | None = None

    @property
    def items(self) -> list[Item]:
        chosen = (self.cohort, self.network, *self.covariates, self.known, self.pathways, self.personal_edges)
        return [item for item in (*chosen, self.positions, self.atlas) if item]


def choose_sources(
    db: Database,
    cohort: str,
    wanted: Collection[Need],
    *,
    network: str | None = None,
    known: str | None = None,
    pathways: str | None = None,
    personal_edges: str | None = None,
    atlas: str | None = None,
) -> Sources:
    """Known drivers and personal edges are used only when named; the rest defaults to what is loaded."""
    named = {"network": network, "known": known, "pathways": pathways, "personal_edges": personal_edges}
    for need, name in named.items():
        if name is not None and need not in wanted:
            raise UsageError(f"This method has no use for --{need.replace('_', '-')}. Leave it out.")
    item = catalog.require(db, "cohort", cohort)
    edges = None if personal_edges is None else choose_run(db, cohort, personal_edges, needs="personal_edges")
    placed = gene_tables(db, "positions", simulated=item.simulated) if "positions" in wanted else []
    return Sources(
        wanted=frozenset(wanted),
        cohort=item,
        network=choose_input(db, "network", network, item) if "network" in wanted else None,
        covariates=tuple(gene_tables(db, "covariates", simulated=item.simulated))
        if "covariates" in wanted
        else (),
        known=None if known is None else choose_input(db, "gene-set", known, item),
        pathways=choose_input(db, "pathways", pathways, item) if "pathways" in wanted else None,
        personal_edges=edges,
        atlas=choose_atlas(db, atlas, item),
        positions=next(iter(placed), None),  # methods need the genes' order, which any build gives
    )


def pull_inputs(db: Database, sources: Sources, *, also: Collection[DataKind] = ()) -> Inputs:
    """Non-silent mutations always come along, since every ranking says which of its genes are mutated."""
    parts: list[DataKind] = ["nonsilent", *also, *(part for part in WHOLE if part in sources.wanted)]
    network = meanwhile(lambda: read_network(db, sources.network) if sources.network else None)
    return Inputs(
        profiles=read_cohort(db, sources.cohort, parts).profiles(),
        network=network.result(),
        covariates=read_covariates(db, list(sources.covariates)),
        known=read_gene_set(db, sources.known) if sources.known else None,
        pathways=read_pathways(db, sources.pathways) if sources.pathways else None,
        personal_edges=read_rewired(db, sources.personal_edges) if sources.personal_edges else None,
        atlas=read_atlas(db, sources.atlas) if sources.atlas else None,
        positions=read_positions(db, sources.positions) if sources.positions else None,
    )


def pull_vectors(db: Database, sources: Sources, new: RunRecord) -> dict[str, pd.DataFrame]:
    """The gene vectors that the run may be able to reuse, by key: those of the runs most like it."""

    def likeness(run: Item) -> tuple[bool, int]:
        agreeing = sum(new.parameters.get(name) == value for name, value in run.record.parameters.items())
        return run.cohort == new.cohort, agreeing

    runs = [
        run
        for run in catalog.items(db, "run")
        if run.record.embedding_key
        and (run.record.method, run.record.seed) == (new.method, new.seed)
        and sources.network in catalog.inputs_of(db, run)
    ]
    by_key = {
        key: run for run in sorted(runs, key=likeness, reverse=True) if (key := run.record.embedding_key)
    }
    return {key: read_gene_vectors(db, run) for key, run in list(by_key.items())[:EMBEDDINGS_PULLED]}

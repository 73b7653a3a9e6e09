"""What only a graph knows about the genes of an explanation."""

from collections.abc import Collection

import pandas as pd

from drivergraph.analytics.integrated.saved import FittedModel
from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.runs import read_fitted, read_rewired
from drivergraph.cypher.subgraphs import read_neighbours, read_ranks
from drivergraph.model.item import Item, Kind, knowledge_sources
from drivergraph.workflows.ranking.explainer import GraphFacts


def fitted_model(db: Database, run: Item) -> FittedModel:
    return FittedModel.from_tables(read_fitted(db, run), run, inputs_behind(db, run))


def inputs_behind(db: Database, run: Item) -> list[Item]:
    """A pool's data, with its accounts and credits, is that of the cohorts behind it."""
    inputs = catalog.inputs_of(db, run)
    for item in inputs:
        inputs += [source for source in catalog.inputs_of(db, item) if source not in inputs]
    return inputs


def loaded_items(db: Database, *kinds: Kind, simulated: bool) -> list[Item]:
    return [item for item in catalog.items(db) if item.kind in kinds and item.simulated == simulated]


def reference_items(db: Database, *, simulated: bool) -> list[Item]:
    """The gene tables and the knowledge that suit simulated tumours, or real ones."""
    return [
        *loaded_items(db, "genes", simulated=simulated),
        *knowledge_sources(catalog.items(db), simulated=simulated),
    ]


def graph_facts(db: Database, run: Item, genes: Collection[str], patient: str | None = None) -> GraphFacts:
    """`patient` is None for tumours that are not stored."""
    networks = [item for item in catalog.inputs_of(db, run) if item.kind == "network"]
    neighbours = {}
    if networks and run.record.method == "integrated":
        neighbours = {gene: read_neighbours(db, networks[0], gene) for gene in genes}
    if patient is None:
        return GraphFacts(neighbours)
    rewired = _rewired(db, run, patient) if run.record.personal_edges else GraphFacts().rewired
    return GraphFacts(neighbours, _other_runs(db, run, patient, list(genes)), rewired)


def _other_runs(db: Database, run: Item, patient: str, genes: list[str]) -> pd.DataFrame:
    others = [other for other in catalog.items(db, "run", cohort=run.cohort) if other.name != run.name]
    runs = pd.DataFrame(
        [(other.key, other.name, other.record.method) for other in others],
        columns=["key", "run", "method"],
        dtype="str",
    )
    ranks = read_ranks(db, str(run.cohort), patient, genes).merge(runs)
    return ranks[GraphFacts().other_runs.columns].sort_values("run")


def _rewired(db: Database, run: Item, patient: str) -> pd.DataFrame:
    """Each edge from both its ends."""
    columns = list(GraphFacts().rewired.columns)
    edges = read_rewired(db, run, patient=patient).edges
    ends = (["gene_a", "gene_b"], ["gene_b", "gene_a"])
    both = pd.concat(edges[[*pair, "change"]].set_axis(columns, axis="columns") for pair in ends)
    return both.sort_values(columns)

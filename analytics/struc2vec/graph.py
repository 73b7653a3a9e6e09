"""The mutation integration network: the graph that is embedded."""

import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd

from drivergraph.analytics.propagation import mutation_matrix, spread_mutations
from drivergraph.analytics.struc2vec.settings import Struc2vecParameters
from drivergraph.analytics.struc2vec.similarity import binarise, similar_pairs
from drivergraph.model.errors import InputError, examples
from drivergraph.model.inputs import Inputs
from drivergraph.model.lookup import among
from drivergraph.model.network import Network
from drivergraph.model.profiles import Profiles

log = logging.getLogger("drivergraph")


@dataclass(frozen=True, eq=False)
class Integration:
    """`propagated` sums up the patients' profiles per gene. `notes` say what was left out of the graph."""

    graph: Network
    similar: pd.DataFrame | None
    propagated: pd.DataFrame
    notes: list[str]


def integrate(inputs: Inputs, network: Network, settings: Struc2vecParameters) -> Integration:
    """Join the protein network and the similarity links as the settings say, without directions or scores."""
    used = _among_mutated(network, inputs.design.people) if settings.mutated_only else network
    marking = (settings.mutated_only, settings.alpha, settings.top_share)
    marked, propagated = inputs.stage(
        "struc2vec profiles", marking, lambda: _profiles(inputs.design.people, used, settings)
    )
    similar = None
    if settings.graph != "network":
        similar = inputs.stage(
            "struc2vec links",
            (marking, settings.threshold),
            lambda: similar_pairs(marked, settings.threshold),
        )
    parts = {"network": [used.edges], "similarity": [similar], "union": [used.edges, similar]}[settings.graph]
    graph = Network(pd.concat(parts, ignore_index=True)[["gene_a", "gene_b"]])
    return Integration(graph, similar, propagated, _notes(network, graph, similar))


def _among_mutated(network: Network, profiles: Profiles) -> Network:
    edges, mutated = network.edges, profiles.frequency.index
    kept = edges[among(edges["gene_a"], mutated) & among(edges["gene_b"], mutated)]
    if kept.empty:
        raise InputError("No edge of the network joins two mutated genes. Run without mutated_only.")
    return Network(kept, network.directed)


def _profiles(
    profiles: Profiles, network: Network, settings: Struc2vecParameters
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the binarised profiles, genes by patients, and per gene their means."""
    mutations = mutation_matrix(profiles, network)
    log.info(f"Propagating the mutations of {len(mutations.patients):,} patients.")
    spread = spread_mutations(mutations, network, settings.alpha)
    marked = binarise(spread, settings.top_share)
    # A patient's mutations weigh 1 in all, so that a few hypermutated tumours do not decide the means.
    weights = 1 / mutations.values.sum(axis=0) / len(mutations.patients)
    total = np.einsum("gp,p->g", spread.to_numpy(), weights)
    own = mutations.values @ weights
    means = {
        "mutated": own,
        "propagated": total,
        "received": total - (1 - settings.alpha) * own,
        "marked": marked.to_numpy().mean(axis=1),
    }
    return marked, pd.DataFrame(means, index=spread.index)


def _notes(network: Network, graph: Network, similar: pd.DataFrame | None) -> list[str]:
    notes = []
    if len(isolated := network.genes.difference(graph.genes)):
        notes.append(
            f"{len(isolated):,} of the network's {len(network.genes):,} genes have no edge in the embedded "
            f"graph, so they get no vector and no score: {examples(isolated)}."
        )
    if similar is not None and similar.empty:
        notes.append("No two genes are similar enough to be linked, so mutations do not shape the graph.")
    if "score" in network.edges and (zeros := int((network.edges["score"] == 0).sum())):
        notes.append(
            f"{zeros:,} of the network's edges have a weight of 0. The method is unweighted and counts them "
            "like any other; to leave them out, load the network with a minimum score above 0."
        )
    return notes

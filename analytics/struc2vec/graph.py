"""The mutation integration network: the graph that is embedded."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from drivergraph.analytics.propagation import MutationMatrix, mutation_matrix, spread_mutations
from drivergraph.analytics.struc2vec.similarity import binarise
from drivergraph.model.errors import InputError
from drivergraph.model.network import Network
from drivergraph.model.profiles import Profiles


@dataclass(frozen=True, eq=False)
class Propagated:
    """`marked` is the 0/1 table of genes by patients. `features` sums the profiles up, per gene."""

    marked: pd.DataFrame
    features: pd.DataFrame


def among_mutated(network: Network, profiles: Profiles) -> Network:
    edges, mutated = network.edges, profiles.frequency.index
    kept = edges[edges["gene_a"].isin(mutated) & edges["gene_b"].isin(mutated)]
    if kept.empty:
        raise InputError("No edge of the network joins two mutated genes. Run without mutated_only.")
    return Network(kept, network.directed)


def propagated_profiles(profiles: Profiles, network: Network, alpha: float, top_share: float) -> Propagated:
    mutations = mutation_matrix(profiles, network)
    spread = spread_mutations(mutations, network, alpha)
    marked = binarise(spread, top_share)
    return Propagated(marked, _summary(mutations, spread, alpha).assign(marked_share=marked.mean(axis=1)))


def _summary(mutations: MutationMatrix, spread: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Each patient weighs the same in all, so that a few hypermutated tumours do not decide the means."""
    weights = 1 / mutations.values.sum(axis=0) / len(mutations.patients)
    total = np.einsum("gp,p->g", spread.to_numpy(), weights)
    received = total - (1 - alpha) * (mutations.values @ weights)
    return pd.DataFrame({"propagated": total, "received": received}, index=spread.index)


def integration_network(network: Network, similar: pd.DataFrame | None, mode: str) -> Network:
    """Join the protein network and the similarity links as `mode` says, without directions or scores."""
    parts = {"network": [network.edges], "similarity": [similar], "union": [network.edges, similar]}[mode]
    return Network(pd.concat(parts, ignore_index=True)[["gene_a", "gene_b"]])

"""Stage 2. A maximum matching between a patient's genes and their edges chooses the candidates.

It needs no search: a component with a cycle has every gene matched, and a tree all but one.
"""

import numpy as np

from drivergraph.analytics.arrays import Ints, Mask
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel
from drivergraph.analytics.lpdriver.personal import PersonalNetworks

_NONE = -1


def matched_genes(networks: PersonalNetworks) -> Mask:
    """Patients by genes. The order of the edges and of the genes settles which gene of a tree is left out."""
    matched = np.zeros((len(networks.patients), len(networks.genes)), dtype=bool)
    starts, edges = networks.members.indptr.astype(np.intp), networks.members.indices.astype(np.int32)
    _match_all(len(matched), starts, edges, networks.first, networks.second, matched)
    return matched


@parallel_kernel
def _match_all(turns: Turns, starts: Ints, edges: Ints, first: Ints, second: Ints, out: Mask) -> None:
    for patient in turns:
        _match(edges[starts[patient] : starts[patient + 1]], first, second, out[patient])


@kernel
def _match(edges: Ints, first: Ints, second: Ints, matched: Mask) -> None:
    parent = np.empty(len(matched), dtype=np.intp)
    free = np.empty(len(matched), dtype=np.intp)  # at each root, the component's one unmatched gene
    for gene in range(len(matched)):
        parent[gene] = free[gene] = gene
    for edge in edges:
        low = _root(parent, min(first[edge], second[edge]))
        high = _root(parent, max(first[edge], second[edge]))
        giver = low if free[low] != _NONE else high
        if free[giver] != _NONE:
            matched[free[giver]] = True
            free[giver] = _NONE
        parent[low] = high  # low has no free gene by now, so high's is the component's


@kernel
def _root(parent: Ints, gene: int) -> int:
    while parent[gene] != gene:
        parent[gene] = parent[parent[gene]]
        gene = parent[gene]
    return gene

"""Control-based choices of genes from each patient's network. Genes without a personal edge take no part."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, maximum_bipartite_matching

from drivergraph.analytics.arrays import Floats, Ints, Mask
from drivergraph.analytics.control.cover import Cover, Effort, cheapest_cover
from drivergraph.analytics.lpdriver.personal import PersonalNetworks
from drivergraph.analytics.threads import in_threads
from drivergraph.model.network import Network

# WMDS.netP keeps the genes within this many hops of this many genes of highest degree.
_HUBS, _HOPS = 21, 11


@dataclass(frozen=True, eq=False)
class ControlSets:
    """`selected` is patients by genes. Selectors that solve a covering problem give its outcome per patient."""

    selected: Mask
    gap: Floats | None = None
    timed_out: int = 0


@dataclass(frozen=True, eq=False)
class _Graph:
    """One patient's `edges`, whose ends are positions among the `genes` that they touch."""

    genes: Ints
    edges: Ints
    first: Ints
    second: Ints

    def incidence(self) -> csr_array:
        ends = np.column_stack([self.first, self.second]).ravel()
        starts = np.arange(0, len(ends) + 1, 2)
        return csr_array((np.ones(len(ends)), ends, starts), shape=(len(self.edges), len(self.genes)))

    def arcs(self, tails: list[Ints], heads: list[Ints]) -> csr_array:
        cells = np.concatenate(tails), np.concatenate(heads)
        return csr_array((np.ones(len(cells[0])), cells), shape=(len(self.genes), len(self.genes)))

    def closed_neighbourhoods(self) -> csr_array:
        own = np.arange(len(self.genes))
        return self.arcs([self.first, self.second, own], [self.second, self.first, own])


def vertex_covers(networks: PersonalNetworks, effort: Effort) -> ControlSets:
    """NCUA: the fewest genes that touch every edge."""
    return _each_patient(
        networks, lambda _, graph: cheapest_cover(graph.incidence(), np.ones(len(graph.genes)), effort)
    )


def dominating_sets(networks: PersonalNetworks, effort: Effort) -> ControlSets:
    """MDS: the fewest genes such that every gene is one of them or next to one."""
    return _each_patient(
        networks,
        lambda _, graph: cheapest_cover(graph.closed_neighbourhoods(), np.ones(len(graph.genes)), effort),
    )


def weighted_dominating_sets(
    networks: PersonalNetworks, evidence: Floats | None, gamma: float, effort: Effort
) -> ControlSets:
    """The cheapest dominating set, near the hubs only. A gene costs its `evidence`, or else its degree, ^ -gamma."""

    def select(patient: int, graph: _Graph) -> Cover:
        closed = graph.closed_neighbourhoods()
        degree = np.diff(closed.indptr) - 1.0
        cover = cheapest_cover(
            closed, (degree if evidence is None else evidence[patient, graph.genes]) ** -gamma, effort
        )
        hubs = np.argsort(-degree, kind="stable")[:_HUBS]
        near = np.isfinite(dijkstra(closed, indices=hubs, min_only=True, limit=_HOPS))
        return Cover(cover.chosen & near, cover.gap, cover.timed_out)

    return _each_patient(networks, select)


def unmatched_targets(networks: PersonalNetworks, reference: Network | None) -> ControlSets:
    """MMS: the genes at which no arc of a maximum matching ends. Edges without a direction run both ways."""
    forward = backward = np.ones(len(networks.first), dtype=bool)
    if reference is not None and reference.directed:
        acts_on = reference.adjacency(networks.genes, keep_direction=True)
        along, against = acts_on[networks.first, networks.second], acts_on[networks.second, networks.first]
        forward, backward = along >= against, against >= along

    def select(_: int, graph: _Graph) -> Cover:
        out, back = forward[graph.edges], backward[graph.edges]
        arcs = graph.arcs([graph.first[out], graph.second[back]], [graph.second[out], graph.first[back]])
        return Cover(maximum_bipartite_matching(arcs, perm_type="row") < 0)

    return ControlSets(_each_patient(networks, select).selected)


def _each_patient(networks: PersonalNetworks, select: Callable[[int, _Graph], Cover]) -> ControlSets:
    selected = np.zeros((len(networks.patients), len(networks.genes)), dtype=bool)

    def solve(patient: int) -> tuple[float, bool]:
        edges, touched = networks.edges_of(patient), networks.degree_in(patient) > 0
        if not len(edges):
            return 0.0, False
        local = np.cumsum(touched) - 1
        graph = _Graph(
            np.flatnonzero(touched), edges, local[networks.first[edges]], local[networks.second[edges]]
        )
        cover = select(patient, graph)
        selected[patient, touched] = cover.chosen
        return cover.gap, cover.timed_out

    gaps, timed_out = zip(*in_threads(solve, len(selected)), strict=True)
    return ControlSets(selected, np.array(gaps), sum(timed_out))

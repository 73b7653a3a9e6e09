"""DriverNet: the mutated genes that, taken greedily, explain the cohort's expression outliers."""

import heapq

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Ints, Mask
from drivergraph.analytics.compiled import kernel
from drivergraph.analytics.method import Method, required
from drivergraph.analytics.peers.evidence import OutlierSettings, layout, mutated_with_expression, outliers
from drivergraph.analytics.ranks import rank_calls, rank_genes
from drivergraph.analytics.threads import in_threads
from drivergraph.model.errors import InputError
from drivergraph.model.inputs import Inputs
from drivergraph.model.ranking import Ranking


class DriverNetSettings(OutlierSettings):
    permutations: int = Field(500, ge=1, description="Runs with shuffled gene labels, behind the p-values.")
    p_value: float = Field(
        0.05, gt=0, le=1, description="The cohort list holds the genes below this p-value."
    )


def _drivernet(inputs: Inputs, settings: DriverNetSettings, seed: int) -> Ranking:
    network = required(inputs.network, "drivernet", "network")
    expression = required(inputs.design.people.expression, "drivernet", "expression")
    mutated = mutated_with_expression(inputs.design.people, expression, network.genes, "drivernet")
    acts_on, outlier = network.adjacency(keep_direction=True), outliers(expression, mutated, settings)
    covered = _events_covered(mutated.matrix, acts_on, outlier)
    if not covered.any():
        raise InputError("drivernet found no mutated gene next to an expression outlier, so it has no list.")

    def shuffled(run: int) -> Ints:
        random = np.random.default_rng([seed, run])
        as_mutated, as_outlier = random.permutation(len(covered)), random.permutation(len(covered))
        relabelled = csr_array(
            (acts_on.data, as_outlier[acts_on.indices], acts_on.indptr), shape=acts_on.shape
        )
        by_chance = _events_covered(mutated.matrix[as_mutated], relabelled, outlier)
        return by_chance[by_chance > 0]

    null = np.sort(np.concatenate(in_threads(shuffled, settings.permutations)))
    p_value = (len(null) - np.searchsorted(null, covered, side="right")) / max(len(null), 1)
    genes = pd.DataFrame({"gene": network.genes, "score": covered.astype(np.float64), "p_value": p_value})
    genes = genes[covered > 0]
    return Ranking(
        rank_calls(inputs.profiles.mutated.merge(genes)),
        rank_genes(genes.assign(listed=genes["p_value"] < settings.p_value)),
        summary={"outliers": int(outlier.sum()), "outliers_explained": int(covered.sum())},
        notes=mutated.skipped("are ranked by the cohort's order without adding to it"),
    )


def _events_covered(mutated: csr_array, acts_on: csr_array, outlier: Mask) -> Ints:
    """Per gene, the (patient, outlier) events that it newly covers when its turn comes; 0 if it never does."""
    mutation, edge = _links(*layout(mutated), *layout(acts_on), outlier)
    events = mutated.indices[mutation].astype(np.intp) * outlier.shape[1] + acts_on.indices[edge]
    return _greedy(np.searchsorted(mutation, mutated.indptr), events, np.zeros(outlier.size, dtype=bool))


@kernel
def _links(
    mutation_starts: Ints,
    patients: Ints,
    edge_starts: Ints,
    targets: Ints,
    outlier: Mask,
) -> tuple[Ints, Ints]:
    """Each mutation with each edge from its gene to an outlier of the same patient, in order of mutation."""
    counts = np.zeros(len(patients), dtype=np.intp)
    edges, found = np.empty(1024, dtype=np.intp), 0
    for gene in range(len(edge_starts) - 1):
        first, last = edge_starts[gene], edge_starts[gene + 1]
        for mutation in range(mutation_starts[gene], mutation_starts[gene + 1]):
            while found + last - first > len(edges):
                edges = np.concatenate((edges, edges))
            own, before = outlier[patients[mutation]], found
            for edge in range(first, last):
                edges[found] = edge  # overwritten unless it counts, which spares a branch
                found += own[targets[edge]]
            counts[mutation] = found - before
    return np.repeat(np.arange(len(patients)), counts), edges[:found]


@kernel
def _greedy(starts: Ints, events: Ints, taken: Mask) -> Ints:
    """Gains only fall, so a gene is counted again only when it heads the queue. Ties go to the earlier gene."""
    covered = np.zeros(len(starts) - 1, dtype=np.intp)
    queue = [(starts[gene] - starts[gene + 1], gene) for gene in np.flatnonzero(np.diff(starts))]
    heapq.heapify(queue)
    while queue:
        earlier, gene = heapq.heappop(queue)
        own = events[starts[gene] : starts[gene + 1]]
        gain = 0
        for event in own:
            gain += not taken[event]
        if gain == -earlier:
            covered[gene], taken[own] = gain, True
        elif gain > 0:
            heapq.heappush(queue, (-gain, gene))
    return covered


DRIVERNET = Method(
    name="drivernet",
    summary="A greedy cover of the cohort's expression outliers by mutated genes (DriverNet).",
    help=(
        "A gene explains an outlier when it is mutated in that patient and has an edge to the outlying gene. "
        "Genes are taken in turn by the number of outliers that they newly explain, which is their score. "
        "This ranks the cohort: a patient's list is that order, restricted to their mutated genes."
    ),
    needs=("mutations", "expression", "network"),
    uses=(),
    parameters=DriverNetSettings,
    function=_drivernet,
)

"""PersonaDrive: a mutated gene scores by its pathway partners that are outliers in similar patients."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Floats, Ints, Mask
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel
from drivergraph.analytics.consensus import condorcet
from drivergraph.analytics.method import Method, required
from drivergraph.analytics.peers.evidence import (
    Deviations,
    Mutated,
    OutlierSettings,
    layout,
    mutated_with_expression,
    outliers,
)
from drivergraph.analytics.ranks import rank_calls, rank_genes
from drivergraph.model.errors import InputError
from drivergraph.model.inputs import Inputs
from drivergraph.model.lookup import positions
from drivergraph.model.ranking import Ranking
from drivergraph.model.reference import Pathways

_PATIENTS_PER_BLOCK = 512
_EDGES_PER_BLOCK = 100_000


class PersonaDriveSettings(OutlierSettings):
    # The authors' published lists for tumours are reproduced at 0.5, and not at DriverNet's 2.
    deviations: Deviations = 0.5


def _personadrive(inputs: Inputs, settings: PersonaDriveSettings, seed: int) -> Ranking:
    network = required(inputs.network, "personadrive", "network")
    expression = required(inputs.profiles.expression, "personadrive", "expression")
    mutated = mutated_with_expression(inputs.profiles, expression, network.genes, "personadrive")
    adjacency, outlier = network.adjacency(), outliers(expression, mutated, settings, inputs.design.repeats)
    shared = _shared_pathways(required(inputs.pathways, "personadrive", "pathways"), network.genes, adjacency)
    influence, reached, linked = _follow_edges(*layout(mutated.matrix), *layout(adjacency), shared, outlier)
    if not linked.any():
        raise InputError(
            "personadrive found no mutated gene next to an expression outlier, so it has no list."
        )
    person = positions(mutated.patients.to_series().map(inputs.design.person_of), mutated.patients)
    calls = mutated.table().assign(score=_pooled(mutated, influence, reached, person).round(10))
    calls = rank_calls(calls[linked[mutated.rows]])
    genes = condorcet(calls.loc[~calls["patient"].isin(inputs.design.repeats), ["patient", "gene", "score"]])
    return Ranking(calls, rank_genes(genes.drop(columns="voters")), notes=mutated.skipped())


@kernel
def _follow_edges(
    starts: Ints,
    patients: Ints,
    edge_starts: Ints,
    targets: Ints,
    shared: Floats,
    outlier: Mask,
) -> tuple[Floats, Mask, Mask]:
    """Follow each mutated gene's edges to its carrier's outliers.

    Returns the pathways shared along them per mutation, the outliers reached, and the genes that reach any.
    """
    influence, reached = np.zeros(len(patients)), np.zeros_like(outlier)
    linked = np.zeros(outlier.shape[1], dtype=np.bool_)
    for gene in range(len(linked)):
        for mutation in range(starts[gene], starts[gene + 1]):
            for edge in range(edge_starts[gene], edge_starts[gene + 1]):
                if outlier[patients[mutation], targets[edge]]:
                    influence[mutation] += shared[edge]
                    reached[patients[mutation], targets[edge]] = linked[gene] = True
    return influence, reached, linked


def _shared_pathways(pathways: Pathways, genes: pd.Index, adjacency: csr_array) -> Floats:
    """For each stored edge, the number of pathways that hold both ends."""
    rows = positions(pathways.members["gene"], genes)
    columns, names = pd.factorize(pathways.members["pathway"])
    inside = rows >= 0
    member = csr_array(
        (np.ones(inside.sum()), (rows[inside], columns[inside])), shape=(len(genes), len(names))
    )
    sources, targets = adjacency.tocoo().coords
    blocks = (slice(start, start + _EDGES_PER_BLOCK) for start in range(0, len(sources), _EDGES_PER_BLOCK))
    shared = np.concatenate([(member[sources[b]] * member[targets[b]]).sum(axis=1) for b in blocks])
    if not shared.any():
        raise InputError(
            "No pathway holds both ends of a network edge, so every score would be 0. Load others."
        )
    return shared


def _pooled(mutated: Mutated, influence: Floats, reached: Mask, person: Ints) -> Floats:
    """Sum each mutation's gene's `influence` over its carriers, weighted by their likeness to the patient.

    Two patients are alike by |A and B|^2 / (|A| |B|), for the outliers A and B that their mutations reach.
    `person` is the patient who stands for each (-1 if not among them). A person counts once in every sum.
    """
    repeats = np.flatnonzero((person >= 0) & (person != np.arange(len(person))))
    sizes = np.maximum(reached.sum(axis=1), 1).astype(np.float64)
    ones = reached.astype(np.float32)  # counts are exact in it, however BLAS orders the sums
    scores = np.zeros(len(influence))
    for first in range(0, len(sizes), _PATIENTS_PER_BLOCK):
        block = slice(first, first + _PATIENTS_PER_BLOCK)
        likeness = (ones[block] @ ones.T).astype(np.float64) ** 2 / np.outer(sizes[block], sizes)
        own = repeats[(repeats >= first) & (repeats < block.stop)]
        likeness[:, repeats] = 0
        likeness[own - first, person[own]], likeness[own - first, own] = 0, 1
        _add_carriers(mutated.matrix.shape[0], *layout(mutated.matrix), influence, likeness, first, scores)
    return scores


@parallel_kernel
def _add_carriers(
    turns: Turns,
    starts: Ints,
    patients: Ints,
    influence: Floats,
    likeness: Floats,
    first: int,
    scores: Floats,
) -> None:
    for gene in turns:
        for mutation in range(starts[gene], starts[gene + 1]):
            row = patients[mutation] - first
            if 0 <= row < len(likeness):
                for carrier in range(starts[gene], starts[gene + 1]):
                    scores[mutation] += likeness[row, patients[carrier]] * influence[carrier]


PERSONADRIVE = Method(
    name="personadrive",
    summary="Mutated genes by their pathway partners that are outliers in similar patients (PersonaDrive).",
    help=(
        "In each carrier of a mutated gene, count the pathways that the gene shares with its network "
        "neighbours whose expression is an outlier. A patient's score sums these counts over the carriers, "
        "weighted by how alike their outliers are. A gene with no outlying neighbour in any carrier is not "
        "listed. The authors use KEGG. The cohort ranking is a Condorcet vote of the patients."
    ),
    needs=("mutations", "expression", "network", "pathways"),
    uses=(),
    parameters=PersonaDriveSettings,
    function=_personadrive,
)

"""DawnRank: a PageRank in which differential expression flows back to the genes upstream of it."""

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.sparse import csr_array, diags_array

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.consensus import penalised_condorcet
from drivergraph.analytics.lpdriver.expressed import expression_matrix, require_same_scale
from drivergraph.analytics.method import Method, required
from drivergraph.analytics.peers.evidence import ExpressionSettings, Mutated, mutated_with_expression
from drivergraph.analytics.propagation import propagate
from drivergraph.analytics.ranks import rank_calls, rank_genes
from drivergraph.model.inputs import Inputs
from drivergraph.model.lookup import among
from drivergraph.model.profiles import Expression, Transform
from drivergraph.model.ranking import Ranking

_PATIENTS_PER_BLOCK = 256


class DawnRankSettings(ExpressionSettings):
    mu: float = Field(
        3.0, gt=0, description="The in-degree at which half of a gene's rank comes from others."
    )


def _dawnrank(inputs: Inputs, settings: DawnRankSettings, seed: int) -> Ranking:
    network = required(inputs.network, "dawnrank", "network")
    tumours = required(inputs.profiles.expression, "dawnrank", "expression")
    normals = required(inputs.profiles.normal, "dawnrank", "normal")
    require_same_scale(tumours, normals)
    genes = network.genes[
        among(network.genes, tumours.values.index) & among(network.genes, normals.values.index)
    ]
    mutated = mutated_with_expression(inputs.profiles, tumours, genes, "dawnrank")

    # One matrix holds the differences, then the ranks, then their percentiles.
    matrix = _differences(tumours, normals, mutated, settings.transform)
    blocks = np.array_split(matrix, -(-len(mutated.patients) // _PATIENTS_PER_BLOCK), axis=1)
    acts_on = network.adjacency(genes, keep_direction=True)
    for block in blocks:
        block[:] = _flow_upstream(acts_on, block, settings.mu)
    cells = mutated.rows, mutated.matrix.indices
    calls = mutated.table().assign(score=matrix[cells])
    for block in blocks:
        block[:] = 100 * pd.DataFrame(block).rank().to_numpy() / (len(genes) + 1)

    voters = np.flatnonzero(~mutated.patients.isin(inputs.design.repeats))
    won = penalised_condorcet(matrix[:, voters], mutated.matrix[:, voters].toarray())
    votes = pd.DataFrame({"gene": genes, "score": won})
    unmatched = len(mutated.patients.difference(normals.values.columns))
    notes = [
        f"{unmatched:,} patients have no matched normal, and were compared with the mean of the normals."
    ]
    return Ranking(
        rank_calls(calls.assign(percentile=matrix[cells])),
        rank_genes(votes.dropna()),
        notes=mutated.skipped() + (notes if unmatched else []),
    )


def _differences(tumours: Expression, normals: Expression, mutated: Mutated, transform: Transform) -> Floats:
    """Genes by patients: the tumour less its matched normal, or the mean normal. Gaps get the overall mean."""
    own = Expression(tumours.values[mutated.patients], tumours.scale)
    differences = expression_matrix([own], transform, mutated.genes)
    normal = expression_matrix([normals], transform, mutated.genes)
    mean = pd.DataFrame(normal).mean(axis="columns").to_numpy()
    for patient, match in enumerate(normals.values.columns.sort_values().get_indexer(mutated.patients)):
        differences[:, patient] -= normal[:, match] if match >= 0 else mean
    missing = np.isnan(differences)
    if missing.any():
        differences[missing] = np.nansum(differences) / max((~missing).sum(), 1)
    return differences


def _flow_upstream(acts_on: csr_array, differences: Floats, mu: float) -> Floats:
    # Absolute z-scores scaled to sum to 1: the standard deviation cancels.
    start = np.abs(differences - differences.mean(axis=0))
    start /= np.maximum(start.sum(axis=0), np.finfo(float).tiny)
    incoming = acts_on.sum(axis=0)
    operator = csr_array(acts_on @ diags_array(1 / np.maximum(incoming, 1))).sorted_indices()
    ranks = propagate(operator, start, incoming / (incoming + mu), tolerance=1e-4, max_rounds=100)
    return ranks.astype(np.float64, copy=False)


DAWNRANK = Method(
    name="dawnrank",
    summary="Mutated genes by the differential expression downstream of them (DawnRank).",
    help=(
        "Each tumour is compared with its matched normal, or with the mean of the normals. A gene's rank "
        "mixes its own difference with the ranks of the genes that it acts on. Meant for a directed "
        "network; an undirected one is read both ways. The cohort ranking is DawnRank's Condorcet vote."
    ),
    needs=("mutations", "expression", "normal", "network"),
    uses=(),
    parameters=DawnRankSettings,
    function=_dawnrank,
)

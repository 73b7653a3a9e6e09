"""Network propagation: each patient's mutations spread to the genes around them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pydantic import Field
from scipy.sparse import csc_array, csr_array, diags_array

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel
from drivergraph.analytics.method import Method, Parameters, required
from drivergraph.analytics.ranks import calls_from_matrix, rank_genes
from drivergraph.model.errors import InputError, examples
from drivergraph.model.inputs import Inputs
from drivergraph.model.lookup import positions
from drivergraph.model.network import Network
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import Ranking

# Columns that share one pass over the edges.
_LANES = 16
_PATIENTS_PER_BLOCK = 512


def degree_normalised(adjacency: csr_array) -> csr_array:
    """Return D^-1/2 A D^-1/2. An isolated gene keeps a row of zeros."""
    degree = adjacency.sum(axis=1)
    scale = diags_array(1 / np.sqrt(np.where(degree > 0, degree, 1.0)))
    return csr_array(scale @ adjacency @ scale).sorted_indices()


def propagate(
    operator: csr_array,
    start: ArrayLike,
    alpha: ArrayLike = 0.5,
    *,
    tolerance: float = 1e-6,
    max_rounds: int = 100_000,
) -> NDArray[np.floating]:
    """Iterate f <- alpha W f + (1 - alpha) y from f = y, for each column y of `start`.

    `operator` is W, of shape (n, n); `start` is (n,) or (n, columns); `alpha` is a number, or one per row.
    Each column stops when its own Euclidean change is below `tolerance`, so no column affects another.
    A `start` in float32 is propagated in float32, which is faster.
    """
    columns = np.asarray(start)
    precision = np.float32 if columns.dtype == np.float32 else np.float64
    size = operator.shape[0]
    if operator.shape != (size, size) or len(columns) != size:
        raise ValueError("operator must be square, with one row per row of start")
    table: NDArray[np.floating] = np.ascontiguousarray(columns.reshape(size, -1), dtype=precision)
    result = np.empty_like(table)
    _propagate(
        -(-table.shape[1] // _LANES),
        operator.indptr.astype(np.uint64),
        operator.indices.astype(np.uint32),
        operator.data.astype(precision, copy=False),
        table,
        np.full(size, alpha, dtype=np.float64),
        tolerance,
        max_rounds,
        result,
    )
    return result.reshape(columns.shape)


@parallel_kernel
def _propagate(
    turns: Turns,
    indptr: NDArray[np.uint64],
    indices: NDArray[np.uint32],
    weights: NDArray[np.floating],
    start: NDArray[np.floating],
    alpha: Floats,
    tolerance: float,
    max_rounds: int,
    result: NDArray[np.floating],
) -> None:
    for block in turns:
        lanes = slice(block * _LANES, (block + 1) * _LANES)
        _converge(indptr, indices, weights, start[:, lanes], alpha, tolerance, max_rounds, result[:, lanes])


@kernel
def _converge(
    indptr: NDArray[np.uint64],
    indices: NDArray[np.uint32],
    weights: NDArray[np.floating],
    columns: NDArray[np.floating],
    alpha: Floats,
    tolerance: float,
    max_rounds: int,
    result: NDArray[np.floating],
) -> None:
    """Add up the changes, each alpha W times the last. They shrink to nothing even in single precision."""
    size, width = columns.shape
    change = np.zeros((size, _LANES), dtype=columns.dtype)
    following, scores, running = np.empty_like(change), np.zeros((size, _LANES)), np.ones(_LANES)
    for row in range(size):
        for lane in range(width):
            scores[row, lane] = change[row, lane] = columns[row, lane]
    total = np.empty(_LANES, dtype=columns.dtype)
    for rounds in range(max_rounds):
        squares = np.zeros(_LANES)
        for row in range(size):
            total[:] = 0
            for edge in range(indptr[row], indptr[row + 1]):
                weight, source = weights[edge], indices[edge]
                for lane in range(_LANES):
                    total[lane] += weight * change[source, lane]
            if rounds == 0:
                for lane in range(_LANES):
                    total[lane] -= change[row, lane]
            kept = alpha[row]
            for lane in range(_LANES):
                step = kept * total[lane] * running[lane]
                following[row, lane] = step
                scores[row, lane] += step
                squares[lane] += step * step
        change, following = following, change
        for lane in range(_LANES):
            running[lane] *= squares[lane] >= tolerance * tolerance
        if not running.any():
            break
    for row in range(size):
        for lane in range(width):
            result[row, lane] = scores[row, lane]


@dataclass(frozen=True, eq=False)
class MutationMatrix:
    """0/1, the network's genes by the patients with a non-silent mutation in one of them. Both are sorted."""

    values: csc_array
    genes: pd.Index
    patients: pd.Index


def mutation_matrix(profiles: Profiles, network: Network) -> MutationMatrix:
    rows = positions(profiles.mutated["gene"], network.genes)
    inside = rows >= 0
    if not inside.any():
        raise InputError(
            "No gene of the network has a non-silent mutation, so there is nothing to propagate.\n"
            f"  mutated genes: {examples(profiles.frequency.index) or 'none'}\n"
            f"  network genes: {examples(network.genes) or 'none'}\n"
            "Choose another network, or load gene names first so that the two agree."
        )
    columns, patients = pd.factorize(profiles.mutated["patient"][inside], sort=True)
    shape = (len(network.genes), len(patients))
    values = csc_array((np.ones(len(columns), dtype=np.float32), (rows[inside], columns)), shape=shape)
    return MutationMatrix(values, network.genes, patients)


def spread_mutations(mutations: MutationMatrix, network: Network, alpha: float) -> pd.DataFrame:
    """Return the propagated profiles, genes by patients, in single precision to halve their memory."""
    operator = degree_normalised(network.adjacency())
    spread = np.empty(mutations.values.shape, dtype=np.float32, order="F")
    for first in range(0, len(mutations.patients), _PATIENTS_PER_BLOCK):
        block = slice(first, first + _PATIENTS_PER_BLOCK)
        spread[:, block] = propagate(operator, mutations.values[:, block].toarray(order="C"), alpha)
    return pd.DataFrame(spread, index=mutations.genes, columns=mutations.patients, copy=False)


class PropagationParameters(Parameters):
    alpha: float = Field(
        0.5, ge=0, le=0.99, description="Share of a gene's score that comes from its neighbours."
    )


def _rank(inputs: Inputs, settings: PropagationParameters, seed: int) -> Ranking:
    network = required(inputs.network, "propagation", "network")
    spread = spread_mutations(mutation_matrix(inputs.profiles, network), network, settings.alpha)
    calls = calls_from_matrix(spread, inputs.profiles)
    mean = spread.to_numpy().mean(axis=1, dtype=np.float64, where=~spread.columns.isin(inputs.design.repeats))
    return Ranking(
        calls=calls[calls["score"] > 0].astype({"score": "float64"}).reset_index(drop=True),
        genes=rank_genes(pd.DataFrame({"gene": spread.index, "score": mean})),
    )


PROPAGATION = Method(
    name="propagation",
    summary="Spreads each patient's mutations over the network.",
    help=(
        "Starts from 1 at each gene with a non-silent mutation and repeats f <- alpha W f + (1 - alpha) y, "
        "where W is the degree-normalised network, without directions or edge scores. Genes near several "
        "mutations score high even when they are not mutated. The cohort's score is the mean over patients."
    ),
    needs=("mutations", "network"),
    uses=(),
    parameters=PropagationParameters,
    function=_rank,
)

"""Stage 1. A patient's edges are those whose correlation is significant only with, or only without, them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import betainccinv

from drivergraph.analytics.arrays import Floats, Ints, Mask
from drivergraph.analytics.lpdriver.correlation import EdgeCorrelations
from drivergraph.analytics.lpdriver.expressed import distinct_pairs, expressed_network, expression_matrix
from drivergraph.analytics.people import drawn
from drivergraph.model.errors import InputError
from drivergraph.model.lookup import positions
from drivergraph.model.network import Network
from drivergraph.model.profiles import Expression, Transform
from drivergraph.model.reference import PersonalEdges

FEWEST_SAMPLES = 4
GAINED, LOST = 1, -1


@dataclass(frozen=True, eq=False)
class PersonalNetworks:
    """Edge e joins genes first[e] and second[e]. `members`, patients by edges, is non-zero for their own."""

    genes: pd.Index
    patients: pd.Index
    first: Ints
    second: Ints
    members: csr_array
    notes: Sequence[str] = ()

    def edges_of(self, patient: int) -> Ints:
        edges: Ints = self.members.indices[self.members.indptr[patient] : self.members.indptr[patient + 1]]
        return edges

    def degree_in(self, patient: int) -> Ints:
        edges = self.edges_of(patient)
        return np.bincount(np.concatenate([self.first[edges], self.second[edges]]), minlength=len(self.genes))

    def rewired(self) -> PersonalEdges:
        """The table of edges, for `members` that holds GAINED and LOST."""
        changes = pd.Index(["lost", "gained"], dtype="str")
        table = {
            "patient": self.patients.repeat(np.diff(self.members.indptr)),
            "gene_a": self.genes.take(self.first[self.members.indices]),
            "gene_b": self.genes.take(self.second[self.members.indices]),
            "change": changes.take((self.members.data == GAINED).astype(np.intp)),
        }
        return PersonalEdges(pd.DataFrame(table, copy=False))


def leave_one_out_networks(
    expression: Expression,
    network: Network,
    *,
    transform: Transform = "log2",
    p_value: float = 0.05,
    reference_fraction: float = 1.0,
    seed: int = 0,
    repeats: Collection[str] = (),
) -> PersonalNetworks:
    """The reference is all tumours but the `repeats` or, with a fraction below 1, a seeded subset of those.

    It is compared with and without each patient.
    """
    patients = expression.values.columns.sort_values()
    counted = ~patients.isin(repeats)
    require_samples(counted.sum(), "tumours")
    reference = drawn(counted, max(round(reference_fraction * counted.sum()), FEWEST_SAMPLES), seed)
    part = expressed_network(network, expression)
    values = expression_matrix([expression], transform, part.genes)
    members = significance_flips(EdgeCorrelations(values, reference, part.first, part.second), p_value)
    return PersonalNetworks(part.genes, patients, part.first, part.second, members, part.notes)


def given_networks(given: PersonalEdges, other_genes: pd.Index) -> PersonalNetworks:
    """A user's own networks, over their genes and `other_genes`."""
    edges = given.edges[given.edges["gene_a"] != given.edges["gene_b"]]
    genes = Network(edges).genes.union(other_genes).sort_values()
    patients = pd.Index(edges["patient"].unique()).sort_values()
    ends = positions(edges["gene_a"], genes), positions(edges["gene_b"], genes)
    first, second, pair = distinct_pairs(*ends, len(genes))
    cells = positions(edges["patient"], patients), pair
    members = csr_array((np.ones(len(pair), dtype=bool), cells), shape=(len(patients), len(first)))
    return PersonalNetworks(genes, patients, first, second, members)


def require_samples(count: int, kind: str) -> None:
    if count < FEWEST_SAMPLES:
        raise InputError(
            f"Personal networks need expression for at least {FEWEST_SAMPLES} {kind}, and there are {count}."
        )


def critical_r(p_value: float, samples: int) -> float:
    """The |r| above which the two-sided test of a correlation over `samples` gives less than `p_value`."""
    return float(np.sqrt(betainccinv(0.5, (samples - 2) / 2, p_value)))


def significance_flips(correlations: EdgeCorrelations, p_value: float, ceiling: float = np.inf) -> csr_array:
    """Patients by edges: GAINED or LOST where the patient decides whether the edge is significant.

    An |r| of `ceiling` or more counts as not significant.
    """
    size, inside = correlations.size, correlations.reference
    cut = critical_r(p_value, size)
    toggled_cut = np.where(inside, critical_r(p_value, size - 1), critical_r(p_value, size + 1))

    def significant(r: Floats, cut: float | Floats) -> Mask:
        strength = np.abs(r)
        return (strength > cut) & (strength < ceiling)

    before = significant(correlations.r, cut)
    low, high = correlations.bounds_after_toggle()
    stays = np.where(before, (low > toggled_cut.max()) & (high < ceiling), high < toggled_cut.min())
    undecided = np.flatnonzero(~stays)
    flips = by_patient(
        significant(r, toggled_cut) != before[edges, None] for edges, r in correlations.toggled(undecided)
    )
    edge = undecided[flips.indices]
    gained = before[edge] == inside.repeat(np.diff(flips.indptr))
    change: NDArray[np.int8] = np.where(gained, np.int8(GAINED), np.int8(LOST))
    return csr_array((change, edge, flips.indptr), shape=(len(inside), len(before)))


def by_patient(blocks: Iterable[Mask]) -> csr_array:
    """Join consecutive blocks of edges by patients into one sparse matrix of patients by edges."""
    return vstack([_sparse(block) for block in blocks], format="csr").T.tocsr()


def _sparse(block: Mask) -> csr_array:
    # Ten times faster than scipy's own conversion, which searches in two dimensions.
    cells = np.flatnonzero(block).astype(np.int32)
    starts = np.searchsorted(cells, np.arange(len(block) + 1) * block.shape[1]).astype(np.int32)
    return csr_array((np.ones(len(cells), dtype=bool), cells % block.shape[1], starts), shape=block.shape)

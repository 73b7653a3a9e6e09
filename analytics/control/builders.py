"""Single-sample networks on the edges of the reference network: SSN, paired SSN and LIONESS."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from drivergraph.analytics.arrays import Floats, Ints
from drivergraph.analytics.compiled import Turns, parallel_kernel
from drivergraph.analytics.lpdriver.correlation import EdgeCorrelations
from drivergraph.analytics.lpdriver.expressed import expressed_network, expression_matrix, require_same_scale
from drivergraph.analytics.lpdriver.personal import PersonalNetworks, by_patient, require_samples
from drivergraph.analytics.people import drawn
from drivergraph.model.errors import InputError
from drivergraph.model.network import Network
from drivergraph.model.profiles import Expression, Transform

_PATIENTS_PER_TILE = 32
_SMALLEST_P = 2.2e-16
_PERFECT = 1e-12  # with 1 - r^2 below this, z is undefined


@dataclass(frozen=True)
class Normals:
    """The reference of an SSN: `at_most` normal samples drawn by `seed`, or all for 0. None is of `repeats`."""

    expression: Expression
    at_most: int = 0
    seed: int = 0
    repeats: Collection[str] = ()


class SingleSample:
    """Each tumour added, alone, to the normals. If `paired`, so is each patient's own normal."""

    def __init__(
        self, tumours: Expression, normals: Normals, network: Network, transform: Transform, *, paired: bool
    ) -> None:
        normal = normals.expression
        counted = ~normal.values.columns.sort_values().isin(normals.repeats)
        size = min(normals.at_most or len(counted), counted.sum())
        require_samples(size, "normal samples")
        require_same_scale(tumours, normal)
        self._part = expressed_network(network, tumours, normal)
        self._notes = list(self._part.notes)
        self._patients = tumours.values.columns.sort_values()
        added = [tumours]
        if paired:
            self._keep_paired(normal.values.columns)
            added = [Expression(table.values[self._patients], table.scale) for table in (tumours, normal)]
        values = expression_matrix([*added, normal], transform, self._part.genes)
        self._added = values.shape[1] - len(counted)
        reference = np.concatenate([np.zeros(self._added, dtype=bool), drawn(counted, size, normals.seed)])
        self._correlations = EdgeCorrelations(values, reference, self._part.first, self._part.second)
        self._paired = paired

    def _keep_paired(self, with_normal: pd.Index) -> None:
        paired = self._patients.isin(with_normal)
        if not paired.any():
            raise InputError(
                "Paired SSN needs patients with both a tumour and a normal sample, and there are none. "
                "To compare tumours with unpaired normals, use the method control with the setting builder=ssn."
            )
        if not paired.all():
            self._notes.append(f"{(~paired).sum():,} patients were skipped: they have no matched normal.")
        self._patients = self._patients[paired]

    def z_scores(self) -> Iterator[tuple[Ints, Floats]]:
        """Blocks of edges with |z| = |r' - r| (s - 1) / (1 - r^2), as edges by added samples."""
        unexplained = 1 - self._correlations.r**2
        scale = (self._correlations.size - 1) / np.where(unexplained > _PERFECT, unexplained, np.inf)
        for edges, r in self._correlations.toggled():
            z = r[:, : self._added] - self._correlations.r[edges, None]
            z *= scale[edges, None]
            yield edges, np.abs(z, out=z)

    def networks(self, p_value: float) -> PersonalNetworks:
        """Edges with 1 - Phi(|z|) < `p_value`; if paired, for just one of the patient's two samples."""
        cut, count = -ndtri(p_value), len(self._patients)
        blocks = (z > cut for _, z in self.z_scores())
        if self._paired:
            blocks = (block[:, :count] != block[:, count:] for block in blocks)
        part = self._part
        return PersonalNetworks(
            part.genes, self._patients, part.first, part.second, by_patient(blocks), self._notes
        )

    def evidence(self) -> Floats:
        """Patients by genes: the tumour's sum of -ln p over all of a gene's edges, significant or not."""
        total = np.zeros((len(self._part.genes), len(self._patients)))
        for edges, z in self.z_scores():
            _add_evidence(
                -(-total.shape[1] // _PATIENTS_PER_TILE),
                z,
                self._part.first[edges],
                self._part.second[edges],
                total,
            )
        return total.T


@parallel_kernel
def _add_evidence(turns: Turns, z: Floats, first: Ints, second: Ints, total: Floats) -> None:
    patients = total.shape[1]
    for tile in turns:
        for edge in range(len(z)):
            for patient in range(_PATIENTS_PER_TILE * tile, min(_PATIENTS_PER_TILE * (tile + 1), patients)):
                surprise = -math.log(max(math.erfc(z[edge, patient] / math.sqrt(2)) / 2, _SMALLEST_P))
                total[first[edge], patient] += surprise
                total[second[edge], patient] += surprise


def lioness_weights(correlations: EdgeCorrelations) -> Iterator[Floats]:
    """Consecutive blocks of m (r - r without the patient) + r without the patient, as edges by patients.

    m counts the reference with the patient in it.
    """
    of_reference = np.where(correlations.reference, correlations.size, -correlations.size)
    for edges, weights in correlations.toggled():
        weights *= 1 - of_reference
        weights += of_reference * correlations.r[edges, None]
        yield weights


def lioness_networks(
    tumours: Expression, network: Network, transform: Transform, repeats: Collection[str] = ()
) -> PersonalNetworks:
    """Keep absolute weights 2 standard deviations above the mean of the patient's non-zero ones."""
    patients = tumours.values.columns.sort_values()
    reference = ~patients.isin(repeats)
    require_samples(reference.sum(), "tumours")
    part = expressed_network(network, tumours)
    values = expression_matrix([tumours], transform, part.genes)
    correlations = EdgeCorrelations(values, reference, part.first, part.second)
    count, total, squares = np.zeros((3, len(patients)))
    for weights in lioness_weights(correlations):
        count += (weights != 0).sum(axis=0)
        total += np.abs(weights, out=weights).sum(axis=0)
        squares += np.einsum("ep,ep->p", weights, weights)
    mean = total / np.maximum(count, 1)
    variance = np.maximum(squares - total * mean, 0) / np.maximum(count - 1, 1)
    cut = np.where(count > 1, mean + 2 * np.sqrt(variance), np.inf)
    members = by_patient(np.abs(weights, out=weights) >= cut for weights in lioness_weights(correlations))
    return PersonalNetworks(part.genes, patients, part.first, part.second, members, part.notes)

"""What the peers share: mutations and expression outliers as matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Ints, Mask
from drivergraph.analytics.lpdriver.expressed import expression_matrix
from drivergraph.analytics.method import Parameters
from drivergraph.model.errors import InputError, examples
from drivergraph.model.lookup import among, positions
from drivergraph.model.profiles import Expression, Profiles, Transform

_GENES_PER_BLOCK = 1024


class ExpressionSettings(Parameters):
    transform: Transform = Field("log2", description="log2(x + 1) of expression, or none.")


Deviations = Annotated[
    float,
    Field(gt=0, description="An outlier lies this many standard deviations from its gene's mean, or more."),
]


class OutlierSettings(ExpressionSettings):
    deviations: Deviations = 2.0


@dataclass(frozen=True, eq=False)
class Mutated:
    """`matrix` is genes by the `patients` who have both mutation calls and expression."""

    matrix: csr_array
    genes: pd.Index
    patients: pd.Index
    without_expression: int

    @property
    def rows(self) -> Ints:
        """The gene of each stored entry, as `matrix.indices` is its patient."""
        return np.arange(len(self.genes)).repeat(np.diff(self.matrix.indptr))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"patient": self.patients[self.matrix.indices], "gene": self.genes[self.rows]})

    def skipped(self, outcome: str = "were skipped") -> list[str]:
        count = self.without_expression
        return [f"{count:,} sequenced patients have no expression, and {outcome}."] if count else []


def mutated_with_expression(
    profiles: Profiles, expression: Expression, genes: pd.Index, method: str
) -> Mutated:
    patients = expression.values.columns.intersection(profiles.sequenced).sort_values()
    if patients.empty:
        raise InputError(
            f"{method} needs patients with both mutations and expression, and there are none.\n"
            f"  sequenced:       {examples(profiles.sequenced)}\n"
            f"  with expression: {examples(expression.values.columns)}\n"
            "If these are the same people, load the cohort with a sample sheet (`samples=`)."
        )
    rows, columns = (
        positions(profiles.mutated["gene"], genes),
        positions(profiles.mutated["patient"], patients),
    )
    inside = (rows >= 0) & (columns >= 0)
    if not inside.any():
        raise InputError(f"{method} found no mutated gene that it can score in this network. Choose another.")
    cells = rows[inside], columns[inside]
    matrix = csr_array((np.ones(inside.sum(), dtype=bool), cells), shape=(len(genes), len(patients)))
    return Mutated(matrix, genes, patients, len(profiles.sequenced) - len(patients))


def outliers(
    expression: Expression, mutated: Mutated, settings: OutlierSettings, repeats: Sequence[str] = ()
) -> Mask:
    """The patients by the genes of `mutated`. Means and deviations are over all tumours but the `repeats`."""
    measured, samples = among(mutated.genes, expression.values.index), expression.values.columns.sort_values()
    values = expression_matrix([expression], settings.transform, mutated.genes[measured])
    counted, far = ~samples.isin(repeats), np.zeros(values.shape, dtype=bool)
    for start in range(0, len(values), _GENES_PER_BLOCK):
        block = slice(start, start + _GENES_PER_BLOCK)
        usual = pd.DataFrame(values[block, counted])
        mean, spread = usual.mean(axis="columns").to_numpy(), usual.std(axis="columns")
        spread = np.where(usual.max(axis="columns") > usual.min(axis="columns"), spread, np.inf)
        far[block] = np.abs(values[block] - mean[:, None]) >= settings.deviations * spread[:, None]
    flags = np.zeros((len(mutated.patients), len(mutated.genes)), dtype=bool)
    flags[:, measured] = far[:, samples.get_indexer(mutated.patients)].T
    return flags


def layout(matrix: csr_array) -> tuple[Ints, Ints]:
    """Where each row starts and each entry's column, in the integer type that the kernels take."""
    return matrix.indptr.astype(np.intp), matrix.indices.astype(np.intp)

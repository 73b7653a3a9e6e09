"""What the peers share: mutations and expression outliers as matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel
from drivergraph.analytics.lpdriver.correlation import Flags, Positions
from drivergraph.analytics.lpdriver.expressed import expression_matrix
from drivergraph.analytics.method import Parameters
from drivergraph.model.errors import InputError, examples
from drivergraph.model.network import positions
from drivergraph.model.profiles import Expression, Profiles, Transform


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
    def rows(self) -> Positions:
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
) -> Flags:
    """The patients by the genes of `mutated`. Means and deviations are over all tumours but the `repeats`."""
    measured = mutated.genes.isin(expression.values.index)
    values = expression_matrix([expression], settings.transform, mutated.genes[measured])
    columns = expression.values.columns.sort_values().get_indexer(mutated.patients)
    flags = np.zeros((len(mutated.patients), len(mutated.genes)), dtype=bool)
    counted = ~expression.values.columns.sort_values().isin(repeats)
    far = np.zeros(values.shape, dtype=np.bool_)
    _flag_far_from_mean(len(values), values, counted, settings.deviations, far)
    flags[:, measured] = far[:, columns].T
    return flags


@parallel_kernel
def _flag_far_from_mean(
    turns: Turns, values: Floats, counted: Flags, deviations: float, flags: Flags
) -> None:
    for gene in turns:
        _flag_row(values[gene], counted, deviations, flags[gene])


@kernel
def _flag_row(row: Floats, counted: Flags, deviations: float, flags: Flags) -> None:
    known = row[counted & ~np.isnan(row)]
    if len(known) > 1 and known.max() > known.min():
        mean = known.mean()
        flags[:] = np.abs(row - mean) >= deviations * np.sqrt(((known - mean) ** 2).sum() / (len(known) - 1))


def layout(matrix: csr_array) -> tuple[Positions, Positions]:
    """Where each row starts and each entry's column, in the integer type that the kernels take."""
    return matrix.indptr.astype(np.intp), matrix.indices.astype(np.intp)

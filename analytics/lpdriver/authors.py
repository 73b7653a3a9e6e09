"""LPDriver as its authors' program runs it. Row order and orientation matter, so no stored run uses it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from drivergraph.analytics.lpdriver.correlation import EdgeCorrelations
from drivergraph.analytics.lpdriver.matching import matched_genes
from drivergraph.analytics.lpdriver.personal import (
    PersonalNetworks,
    critical_r,
    require_samples,
    significance_flips,
)
from drivergraph.analytics.lpdriver.propagation import propagate
from drivergraph.analytics.lpdriver.similarity import neighbourhood_similarity
from drivergraph.analytics.lpdriver.smoothing import smooth
from drivergraph.analytics.ranks import calls_from_matrix
from drivergraph.model.errors import InputError, examples
from drivergraph.model.network import Network
from drivergraph.model.profiles import Profiles


@dataclass(frozen=True, eq=False)
class AuthorsStages:
    """Every stage's output. Matrices have the rows of the expression table, in its order."""

    personal_edges: pd.DataFrame  # patient, gene_a, gene_b, change
    matched: pd.DataFrame
    smoothed: pd.DataFrame
    similarity: csr_array
    scores: pd.DataFrame
    ranking: pd.DataFrame  # patient, gene, rank, score; only genes with a smoothed label above zero


def authors_profile(
    expression: pd.DataFrame,
    edges: pd.DataFrame,
    *,
    p_value: float = 0.05,
    neighbours: int = 50,
    alpha: float = 0.5,
) -> AuthorsStages:
    """`expression` is genes by patients, used as it is; `edges` has gene_a and gene_b, as in the file."""
    _check(expression, alpha)
    genes, patients = expression.index, expression.columns
    # A pair listed both ways stays as two edges.
    first, second = np.unique(Network(edges).ends(genes), axis=1)
    everyone = np.ones(len(patients), dtype=bool)
    correlations = EdgeCorrelations(expression.to_numpy(np.float64), everyone, first.copy(), second.copy())
    # The program takes a p-value of zero, from a perfect correlation or from underflow, for "no edge".
    ceiling = min(critical_r(float(np.finfo(float).tiny), len(patients)), 1 - 1e-15)
    flips = significance_flips(correlations, p_value, ceiling)
    networks = PersonalNetworks(genes, patients, correlations.first, correlations.second, flips)
    labels = matched_genes(networks)
    smooth_labels = smooth(labels, first, second)
    similarity = neighbourhood_similarity(smooth_labels, neighbours)
    matched, smoothed, scores = (
        pd.DataFrame(matrix.T, genes, patients)
        for matrix in (labels, smooth_labels, propagate(similarity, smooth_labels, alpha))
    )
    ranking = calls_from_matrix(scores.where(smoothed > 0), Profiles(), top=len(genes))
    return AuthorsStages(networks.rewired().edges, matched, smoothed, similarity, scores, ranking)


def _check(expression: pd.DataFrame, alpha: float) -> None:
    require_samples(expression.shape[1], "tumours")
    if not 0 <= alpha < 1:
        raise InputError(f"alpha must be at least 0 and below 1, not {alpha}.")
    if len(repeated := expression.index[expression.index.duplicated()].unique()):
        raise InputError(f"Expression has several rows for {examples(repeated)}. Keep one for each gene.")
    if len(incomplete := expression.index[~np.isfinite(expression).all(axis="columns")]):
        raise InputError(
            f"Expression has missing values for {examples(incomplete)}. Drop or fill those rows."
        )

"""What known drivers add. A gene's own label reaches neither its model nor any feature that the model sees."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.integrated.scoring import parts_of, total
from drivergraph.analytics.integrated.topology import known_nearby
from drivergraph.model.errors import InputError
from drivergraph.model.reference import GeneSet

FOLDS = 10
FEWEST_OF_EACH = 10


def learned_correction(genes: pd.DataFrame, adjacency: csr_array, known: GeneSet, seed: int) -> Floats:
    """Per gene, the held-out log odds of being a known driver, less its label-free score.

    The model is a logistic regression on the parts of that score, the gene's length and degree, and the
    known drivers one and two steps away.
    """
    from sklearn.linear_model import LogisticRegression

    labels = genes.index.isin(known.genes)
    if min(labels.sum(), (~labels).sum()) < FEWEST_OF_EACH:
        raise InputError(
            f"{labels.sum():,} of the {len(genes):,} genes are known drivers. Learning needs at least "
            f"{FEWEST_OF_EACH} known drivers and as many other genes. Choose another set, or leave out `known=`."
        )
    label_free = total(genes).to_numpy()
    # The score is scaled out of the penalty's reach, so that with few labels the model falls back on it.
    fixed = np.column_stack(
        [10 * label_free, genes[parts_of(genes)], np.log(genes["codons"]), np.log1p(genes["degree"])]
    )
    fold_of, correction = _folds(genes, adjacency, seed), np.zeros(len(genes))
    for fold in np.unique(fold_of):
        train = fold_of != fold
        if len(np.unique(labels[train])) < 2:
            continue
        features = np.column_stack([fixed, *known_nearby(adjacency, 1.0 * (labels & train), 1.0 * train)])
        with threadpool_limits(1):
            model = LogisticRegression(solver="newton-cholesky").fit(features[train], labels[train])
            gap = model.decision_function(features) - label_free
        correction[~train] = gap[~train] - gap[train].mean()
    return correction


def _folds(genes: pd.DataFrame, adjacency: csr_array, seed: int) -> Floats:
    """By a hash of whole-number facts, so that neither names nor labels decide who is held out with whom."""
    facts = genes[["observed", "observed_truncating", "degree"]].assign(
        bases=(3 * genes["codons"]).round(), around=adjacency @ genes["degree"].to_numpy(), seed=seed
    )
    return np.asarray(pd.util.hash_pandas_object(facts.astype("int64"), index=False) // 2**32 % FOLDS)

"""What the classifier sees of each gene."""

from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from drivergraph.analytics.classifiers import Classifier
from drivergraph.analytics.integrated.evidence import Evidence, gather, gene_features
from drivergraph.analytics.integrated.topology import known_nearby
from drivergraph.analytics.propagation import degree_normalised, propagate
from drivergraph.analytics.struc2vec.settings import Struc2vecParameters
from drivergraph.model.inputs import Inputs
from drivergraph.model.lookup import among
from drivergraph.model.reference import CLASSIFIER_COVARIATES

# A few hundred known drivers cannot tell a few telling features from 128 weak ones.
_COMPONENTS = 8
# As accurate as XGBoost's default of 256 on so few genes, and much faster.
_BINS = 64
_KNOWN_NEARBY = ["known_one_step_away", "known_two_steps_away"]


def features_and_classifier(
    inputs: Inputs, vectors: pd.DataFrame, propagated: pd.DataFrame, settings: Struc2vecParameters
) -> tuple[pd.DataFrame, Classifier]:
    options = {"max_bin": _BINS} if settings.classifier == "xgboost" else {}
    if settings.features == "vectors":
        return vectors, Classifier(settings.classifier, options)
    evidence = gather(inputs)
    rising = propagated.join([gene_features(inputs), _excess(evidence), _nearby(evidence, settings.alpha)])
    given = inputs.covariates.table if inputs.covariates else pd.DataFrame()
    covariates = given.reindex(index=rising.index, columns=CLASSIFIER_COVARIATES)
    table = rising.join(covariates).loc[vectors.index].astype("float64").dropna(axis="columns", how="all")
    # Percentiles, because the evidence has tails long enough to swamp a linear model or a distance.
    if settings.classifier in ("svm", "logistic", "neighbours"):
        table = table.rank(pct=True)
    classifier = Classifier(
        settings.classifier,
        options,
        monotone=dict.fromkeys([*rising.columns, *_KNOWN_NEARBY], 1),
        standardise=True,
        from_labels=partial(_known_nearby, evidence) if settings.known_nearby else None,
    )
    return table.join(_leading_components(vectors)), classifier


def _known_nearby(evidence: Evidence, visible: pd.Series) -> pd.DataFrame:
    """The only features that read labels. They are made anew for each fold, without its own."""
    genes = evidence.model.genes.index
    known, seen = (among(genes, some).astype(np.float64) for some in (visible.index[visible], visible.index))
    return pd.DataFrame(np.column_stack(known_nearby(evidence.adjacency, known, seen)), genes, _KNOWN_NEARBY)


def _excess(evidence: Evidence) -> pd.DataFrame:
    """Mutations seen over those expected: the size of an excess, where the Bayes factors give its certainty."""
    genes = evidence.model.genes
    kinds = ("", "_truncating")
    return pd.DataFrame(
        {f"ratio{kind}": (genes[f"observed{kind}"] + 1) / (genes[f"expected{kind}"] + 1) for kind in kinds}
    )


def _nearby(evidence: Evidence, alpha: float) -> pd.DataFrame:
    """What reaches each gene through the network from genes under selection, and from constrained ones."""
    genes = evidence.model.genes
    start = np.column_stack([np.ones(len(genes)), genes["support"], genes["constraint"].fillna(0.5)])
    everything, support, constraint = (
        propagate(degree_normalised(evidence.adjacency), start, alpha) - (1 - alpha) * start
    ).T
    everything = np.where(everything > 0, everything, np.nan)
    columns = {
        "nearby_support": support,
        "mean_nearby_support": support / everything,
        "mean_nearby_constraint": constraint / everything,
    }
    return pd.DataFrame(columns, index=genes.index)


def _leading_components(vectors: pd.DataFrame) -> pd.DataFrame:
    from sklearn.decomposition import PCA

    with threadpool_limits(1):
        analysis = PCA(min(_COMPONENTS, *vectors.shape), svd_solver="full")
        components = analysis.fit_transform(vectors.to_numpy())
    return pd.DataFrame(components, index=vectors.index).add_prefix("role_")

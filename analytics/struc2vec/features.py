"""What the classifier sees of each gene. No label enters here."""

import pandas as pd
from threadpoolctl import threadpool_limits

from drivergraph.analytics.classifiers import Classifier
from drivergraph.analytics.integrated.evidence import gene_features
from drivergraph.analytics.struc2vec.settings import Struc2vecParameters
from drivergraph.model.inputs import Inputs

# A few hundred known drivers cannot tell a dozen telling features from 128 weak ones.
_COMPONENTS = 8
# As accurate as XGBoost's default of 256 on so few genes, in a third of the time.
_BINS = 64


def features_and_classifier(
    inputs: Inputs, vectors: pd.DataFrame, propagated: pd.DataFrame, settings: Struc2vecParameters
) -> tuple[pd.DataFrame, Classifier]:
    options = {"max_bin": _BINS} if settings.classifier == "xgboost" else {}
    if settings.features == "vectors":
        return vectors, Classifier(settings.classifier, options)
    evidence = propagated.join(gene_features(inputs)).loc[vectors.index]
    # Percentiles, because the evidence has tails long enough to swamp a linear model or a distance.
    if settings.classifier in ("svm", "logistic", "neighbours"):
        evidence = evidence.rank(pct=True)
    rising = dict.fromkeys(evidence.columns, 1)
    features = evidence.join(_leading_components(vectors))
    return features, Classifier(settings.classifier, options, monotone=rising, standardise=True)


def _leading_components(vectors: pd.DataFrame) -> pd.DataFrame:
    from sklearn.decomposition import PCA

    with threadpool_limits(1):
        components = PCA(min(_COMPONENTS, *vectors.shape), svd_solver="full").fit_transform(
            vectors.to_numpy()
        )
    return pd.DataFrame(components, index=vectors.index).add_prefix("role_")

"""Scores for genes from classifiers of known drivers, each gene scored only by models that never saw it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from drivergraph.analytics.arrays import Floats, Ints, Mask
from drivergraph.analytics.libraries import require
from drivergraph.analytics.threads import in_threads
from drivergraph.model.errors import InputError

ClassifierName = Literal["xgboost", "random_forest", "svm", "logistic", "neighbours"]

# With fewer, a fold's model rests on a handful of genes and its metrics are noise.
MIN_PER_FOLD = 4

# The settings of the struc2vec paper's program.
_SETTINGS: dict[ClassifierName, dict[str, Any]] = {
    "xgboost": {
        "n_estimators": 600,
        "learning_rate": 0.01,
        "max_depth": 4,
        "gamma": 0.1,
        "reg_lambda": 2,
        "subsample": 0.5,
        "colsample_bytree": 0.7,
        "min_child_weight": 3,
    },
    "random_forest": {"n_estimators": 800, "max_depth": 100},
    "svm": {"kernel": "linear", "C": 1.0},
    "logistic": {"C": 1.0, "solver": "lbfgs", "max_iter": 2000},
    "neighbours": {"n_neighbors": 1},
}


@dataclass(frozen=True)
class Classifier:
    """`settings` override the estimator's. Only XGBoost takes missing values without `standardise`.

    `monotone` maps a feature to 1 if XGBoost's score may only rise with it, or to -1 if only fall.
    `standardise` fills in and scales the features for the others, from the training genes alone.
    `from_labels` makes further features, by gene, from the labels of the genes that are not being scored.
    """

    name: ClassifierName = "xgboost"
    settings: Mapping[str, Any] = field(default_factory=dict)
    monotone: Mapping[str, int] = field(default_factory=dict)
    standardise: bool = False
    from_labels: Callable[[pd.Series], pd.DataFrame] | None = None


@dataclass(frozen=True, eq=False)
class _Split:
    train: Ints
    test: Ints
    seed: int


def check_labels(labels: pd.Series, folds: int, *, among: str = "genes that can be scored") -> None:
    """Refuse labels that cannot support cross-validation."""
    positives, needed = int(labels.sum()), MIN_PER_FOLD * folds
    if min(positives, len(labels) - positives) < needed:
        raise InputError(
            f"{positives:,} of the {len(labels):,} {among} are known drivers. Cross-validation in {folds} "
            f"folds needs at least {needed} known drivers and {needed} other genes. "
            "Choose another set with `known=`, or a larger network."
        )


def out_of_fold(
    features: pd.DataFrame,
    labels: pd.Series,
    classifier: Classifier,
    *,
    folds: int = 5,
    repeats: int = 1,
    negatives_per_positive: float | None = None,
    seed: int = 0,
) -> pd.Series:
    """Return each gene's score in [0, 1], averaged over `repeats` stratified cross-validations.

    `features` and the boolean `labels` are indexed by gene. `negatives_per_positive` undersamples each
    training fold; every gene is scored all the same. Gene names matter only among identical feature rows.
    """
    table, truth = _in_canonical_order(features, labels, folds)
    rng = np.random.default_rng(seed)
    splits = []
    for _ in range(repeats):
        fold_of = _assign_folds(truth, folds, rng)
        for fold in range(folds):
            train = _undersample(np.flatnonzero(fold_of != fold), truth, negatives_per_positive, rng)
            splits.append(_Split(train, np.flatnonzero(fold_of == fold), int(rng.integers(2**31))))
    scores = _held_out_scores(table, truth, classifier, splits, folds).mean(axis=0)
    return pd.Series(scores, index=table.index, name="score").reindex(features.index)


def balanced_runs(
    features: pd.DataFrame,
    labels: pd.Series,
    classifier: Classifier,
    *,
    folds: int = 5,
    draws: int = 10,
    repeats: int = 10,
    seed: int = 0,
) -> tuple[pd.Series, dict[str, float]]:
    """Cross-validate `repeats` times on each of `draws` samples with as many negatives as positives.

    Returns each gene's mean held-out score, and the metrics within the balanced samples, averaged over runs.
    Genes left out of a sample are dealt into its folds too, so that a score never tells who was drawn.
    """
    table, truth = _in_canonical_order(features, labels, folds)
    rng = np.random.default_rng(seed)
    splits, samples = [], []
    for _ in range(draws):
        drawn = np.zeros(len(truth), dtype=bool)
        drawn[_undersample(np.arange(len(truth)), truth, 1.0, rng)] = True
        for _ in range(repeats):
            fold_of = _assign_folds(drawn.astype(int) + truth, folds, rng)
            samples.append(drawn)
            for fold in range(folds):
                train, test = np.flatnonzero(drawn & (fold_of != fold)), np.flatnonzero(fold_of == fold)
                splits.append(_Split(train, test, int(rng.integers(2**31))))
    runs = _held_out_scores(table, truth, classifier, splits, folds)
    each = [
        classification_metrics(run[drawn], truth[drawn]) for run, drawn in zip(runs, samples, strict=True)
    ]
    scores = pd.Series(runs.mean(axis=0), index=table.index, name="score").reindex(features.index)
    return scores, {name: float(value) for name, value in pd.DataFrame(each).mean().items()}


def classification_metrics(scores: Floats, truth: Mask) -> dict[str, float]:
    """ROC AUC and average precision from the scores, and the rest from calling scores above 0.5 drivers."""
    from sklearn.metrics import average_precision_score, roc_auc_score

    called = scores > 0.5
    hits = (called & truth).sum()
    recall, specificity = hits / truth.sum(), (~called[~truth]).mean()
    metrics = {
        "roc_auc": roc_auc_score(truth, scores),
        "average_precision": average_precision_score(truth, scores),
        "accuracy": (called == truth).mean(),
        "balanced_accuracy": (recall + specificity) / 2,
        "precision": hits / max(called.sum(), 1),
        "recall": recall,
        "specificity": specificity,
        "f1": 2 * hits / (called.sum() + truth.sum()),
    }
    return {name: float(value) for name, value in metrics.items()}


def _in_canonical_order(features: pd.DataFrame, labels: pd.Series, folds: int) -> tuple[pd.DataFrame, Mask]:
    table = features.sort_index().astype(np.float32)
    table = table.iloc[np.lexsort(table.to_numpy().T)]
    labels = labels.loc[table.index]
    check_labels(labels, folds)
    return table, labels.to_numpy(dtype=bool)


def _assign_folds(strata: NDArray[Any], folds: int, rng: np.random.Generator) -> Ints:
    """Shuffle each stratum and deal it round the folds."""
    fold_of = np.empty(len(strata), dtype=np.intp)
    fold_of[np.lexsort((rng.random(len(strata)), strata))] = np.arange(len(strata)) % folds
    return fold_of


def _undersample(rows: Ints, truth: Mask, ratio: float | None, rng: np.random.Generator) -> Ints:
    if ratio is None:
        return rows
    positives, negatives = rows[truth[rows]], rows[~truth[rows]]
    kept = rng.permutation(negatives)[: int(np.ceil(ratio * len(positives)))]
    return np.sort(np.concatenate([positives, kept]))


def _held_out_scores(
    table: pd.DataFrame, truth: Mask, classifier: Classifier, splits: list[_Split], folds: int
) -> Floats:
    """One row of scores per cross-validation. Each model has one thread, so their number changes nothing."""
    labels = pd.Series(truth, index=table.index)
    _estimator(classifier, table.columns, 0)  # loads its libraries, so that their threads can be limited

    def score(split: _Split) -> Floats:
        seen = table
        if classifier.from_labels:
            seen = table.join(classifier.from_labels(labels.drop(table.index[split.test])))
        values, model = seen.to_numpy(dtype=np.float32), _estimator(classifier, seen.columns, split.seed)
        model.fit(values[split.train], truth[split.train])
        if classifier.name == "svm":
            return np.asarray(0.5 + 0.5 * np.tanh(model.decision_function(values[split.test]) / 2))
        return np.asarray(model.predict_proba(values[split.test])[:, 1])

    runs = np.empty((len(splits) // folds, len(truth)))
    with threadpool_limits(1):
        for number, scores in enumerate(in_threads(lambda number: score(splits[number]), len(splits))):
            runs[number // folds, splits[number].test] = scores
    return runs


def _estimator(classifier: Classifier, features: pd.Index, seed: int) -> Any:
    settings = {**_SETTINGS[classifier.name], **classifier.settings}
    if classifier.name == "xgboost":
        if classifier.monotone:
            settings["monotone_constraints"] = tuple(classifier.monotone.get(name, 0) for name in features)
        return require("xgboost").XGBClassifier(n_jobs=1, random_state=seed, **settings)

    from sklearn import ensemble, impute, linear_model, neighbors, pipeline, preprocessing, svm

    if classifier.name == "random_forest":
        settings["random_state"] = seed
    model = {
        "random_forest": ensemble.RandomForestClassifier,
        "svm": svm.SVC,
        "logistic": linear_model.LogisticRegression,
        "neighbours": neighbors.KNeighborsClassifier,
    }[classifier.name](**settings)
    if not classifier.standardise:
        return model
    filled = impute.SimpleImputer(strategy="median", keep_empty_features=True)
    return pipeline.make_pipeline(filled, preprocessing.StandardScaler(), model)

import numpy as np
import pandas as pd
import pytest

from drivergraph.analytics import classifiers
from drivergraph.analytics.classifiers import Classifier, balanced_runs, classification_metrics, out_of_fold
from drivergraph.model.errors import InputError

SMALL = {"n_estimators": 20}
ALL = [
    Classifier("xgboost", {**SMALL, "learning_rate": 0.3}),
    Classifier("random_forest", SMALL),
    Classifier("svm"),
    Classifier("logistic"),
    Classifier("neighbours"),
]
each_classifier = pytest.mark.parametrize("classifier", ALL, ids=lambda classifier: classifier.name)


def examples(size=1000, shift=3.0):
    labels = pd.Series(np.arange(size) % 5 == 0, index=[f"G{number:04}" for number in range(size)])
    features = pd.DataFrame(np.random.default_rng(0).normal(size=(size, 4)), labels.index, list("abcd"))
    return features.assign(a=features["a"] + shift * labels), labels


def auc(scores, labels):
    return classification_metrics(scores.to_numpy(), labels.to_numpy())["roc_auc"]


@each_classifier
def test_real_labels_are_learnt_and_shuffled_ones_are_not(classifier):
    features, labels = examples()
    shuffled = pd.Series(np.random.default_rng(1).permutation(labels), labels.index)
    assert auc(out_of_fold(features, labels, classifier, negatives_per_positive=1), labels) > 0.88
    scores = out_of_fold(features, shuffled, classifier, negatives_per_positive=1)
    assert auc(scores, shuffled) == pytest.approx(0.5, abs=0.07)
    assert scores.between(0, 1).all()


class Spy:
    """Scores 1 for the genes it was trained on, and notes the balance of each training set."""

    def __init__(self, balances):
        self.balances = balances

    def fit(self, values, truth):
        self.seen = values[:, 1]
        self.balances.append((truth.sum(), (~truth).sum(), len(set(self.seen))))

    def predict_proba(self, values):
        return np.isin(values[:, [1, 1]], self.seen).astype(float)


def test_no_gene_is_scored_by_a_model_that_saw_it(monkeypatch):
    balances = []
    monkeypatch.setattr(classifiers, "_estimator", lambda *_: Spy(balances))
    features, labels = examples()
    assert not out_of_fold(features, labels, Classifier(), repeats=2, negatives_per_positive=2).any()
    assert balances == [(160, 320, 480)] * 10
    balances.clear()
    assert not balanced_runs(features, labels, Classifier(), draws=2, repeats=3)[0].any()
    assert balances == [(160, 160, 320)] * 30


def test_features_made_from_labels_never_see_those_of_the_genes_being_scored():
    features, labels = examples(shift=0)

    def scores(made):
        return out_of_fold(features, labels, Classifier("logistic", from_labels=made))

    def own_label(visible):
        return visible.reindex(labels.index, fill_value=False).to_frame("own")

    assert auc(scores(own_label), labels) == pytest.approx(0.5, abs=0.07)
    assert auc(scores(lambda visible: own_label(labels)), labels) == 1


def test_balanced_runs_measure_on_balanced_samples():
    features, labels = examples(shift=0.0)
    scores, metrics = balanced_runs(features, labels, Classifier("neighbours"), draws=3, repeats=2)
    assert metrics["average_precision"] == pytest.approx(0.5, abs=0.05)
    assert metrics["accuracy"] == pytest.approx(metrics["balanced_accuracy"])
    assert auc(scores, labels) == pytest.approx(0.5, abs=0.07)


@each_classifier
def test_scores_ignore_row_order_and_gene_names_but_follow_the_seed(classifier):
    features, labels = examples(200, shift=1.0)
    order = np.random.default_rng(2).permutation(200)
    renamed = [table.iloc[order].set_axis(labels.index) for table in (features, labels)]
    scores = out_of_fold(features, labels, classifier).to_numpy()
    assert np.array_equal(out_of_fold(*renamed, classifier), scores[order])
    assert not np.array_equal(out_of_fold(features, labels, classifier, seed=1), scores)


def test_a_monotone_feature_cannot_count_against_a_gene():
    features, labels = examples()
    rising, falling = (Classifier(settings=SMALL, monotone={"a": sign}) for sign in (1, -1))
    assert auc(out_of_fold(features[["a"]], labels, rising), labels) > 0.9
    assert auc(out_of_fold(features[["a"]], labels, falling), labels) < 0.55


def test_standardising_copes_with_missing_values_and_unequal_scales():
    features, labels = examples()
    features = features.assign(b=features["b"] * 1e6, c=features["c"].where(features["d"] > 0), d=np.nan)
    assert auc(out_of_fold(features, labels, Classifier("neighbours", standardise=True)), labels) > 0.85


def test_metrics_worked_by_hand():
    metrics = classification_metrics(
        np.array([0.9, 0.8, 0.7, 0.4, 0.1]), np.array([1, 0, 0, 1, 0], dtype=bool)
    )
    assert metrics == pytest.approx(
        {
            "roc_auc": 4 / 6,
            "average_precision": (1 + 2 / 4) / 2,
            "accuracy": 2 / 5,
            "balanced_accuracy": 5 / 12,
            "precision": 1 / 3,
            "recall": 1 / 2,
            "specificity": 1 / 3,
            "f1": 2 / 5,
        }
    )


def test_too_few_positives_are_refused():
    with pytest.raises(InputError, match=r"10 of the 50 genes .* at least 20 known drivers"):
        out_of_fold(*examples(50), Classifier())

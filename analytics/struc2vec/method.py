"""The stages in order: propagate, link, embed, classify."""

import logging

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from drivergraph.analytics.classifiers import (
    MIN_PER_FOLD,
    Classifier,
    balanced_runs,
    check_labels,
    classification_metrics,
    out_of_fold,
)
from drivergraph.analytics.libraries import require
from drivergraph.analytics.method import Method, required
from drivergraph.analytics.ranks import rank_calls, rank_genes
from drivergraph.analytics.struc2vec.embedding import gene_vectors
from drivergraph.analytics.struc2vec.features import features_and_classifier
from drivergraph.analytics.struc2vec.graph import Integration, integrate
from drivergraph.analytics.struc2vec.settings import Struc2vecParameters
from drivergraph.model.errors import InputError
from drivergraph.model.inputs import Inputs
from drivergraph.model.lookup import among, positions
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import Embedding, Ranking

log = logging.getLogger("drivergraph")


def _rank(inputs: Inputs, settings: Struc2vecParameters, seed: int) -> Ranking:
    network = required(inputs.network, "struc2vec", "network")
    known = required(inputs.known, "struc2vec", "known").genes
    check_labels(_labels(network.genes, known), settings.folds, among="genes of the network")
    # Asked for now, and not after minutes of walks.
    if settings.trainer == "skipgram":
        require("gensim")
    if settings.classifier == "xgboost":
        require("xgboost")
    integration = integrate(inputs, network, settings)
    genes = integration.graph.genes
    labels = _labels(genes, known)
    _check_graph(labels, settings)
    for note in integration.notes:
        log.info(note)

    vectors, key = gene_vectors(inputs, integration.graph, settings, seed)
    features, classifier = features_and_classifier(inputs, vectors, integration.propagated, settings)
    scores, balanced = _classify(features, labels, classifier, settings, seed)

    mutated = inputs.profiles.mutated[among(inputs.profiles.mutated["gene"], genes)]
    return Ranking(
        calls=rank_calls(mutated.assign(score=scores.to_numpy()[positions(mutated["gene"], genes)])),
        genes=rank_genes(
            pd.DataFrame({"gene": genes, "score": scores.to_numpy(), "known": labels.to_numpy()})
        ),
        similar=integration.similar,
        embedding=Embedding(vectors, _patient_vectors(mutated, vectors), key),
        summary={
            **_coverage(integration, labels, len(network.genes)),
            **classification_metrics(scores.to_numpy(), labels.to_numpy()),
            **{f"sampled_{name}": value for name, value in balanced.items()},
            **_baselines(labels, network.degree, inputs.design.people),
        },
    )


def _labels(genes: pd.Index, known: frozenset[str]) -> pd.Series:
    return pd.Series(genes.isin(known), index=genes)


def _check_graph(labels: pd.Series, settings: Struc2vecParameters) -> None:
    if settings.graph == "similarity" and labels.sum() < MIN_PER_FOLD * settings.folds:
        raise InputError(
            f"At threshold {settings.threshold} the similarity graph links {len(labels):,} genes, and "
            f"{labels.sum()} of them are known drivers: too few for {settings.folds} folds, which need "
            f"{MIN_PER_FOLD * settings.folds}. Genes without a link get no vector. "
            "Keep every gene with the setting graph=union, or lower the setting threshold."
        )
    check_labels(labels, settings.folds, among="genes with an edge")


def _classify(
    features: pd.DataFrame,
    labels: pd.Series,
    classifier: Classifier,
    settings: Struc2vecParameters,
    seed: int,
) -> tuple[pd.Series, dict[str, float]]:
    """Return the held-out scores and, under the balanced protocol, its metrics."""
    folds, repeats = settings.folds, settings.repeats
    draws = settings.draws if settings.protocol == "balanced" else 1
    log.info(
        f"Training {draws * repeats * folds:,} models ({classifier.name}) on {labels.sum():,} known drivers "
        f"among {len(labels):,} genes."
    )
    if settings.protocol == "balanced":
        return balanced_runs(
            features, labels, classifier, folds=folds, draws=draws, repeats=repeats, seed=seed
        )
    ratio = min(settings.undersample, (~labels).sum() / labels.sum())
    scores = out_of_fold(
        features, labels, classifier, folds=folds, repeats=repeats, negatives_per_positive=ratio, seed=seed
    )
    # Back to even prior odds, so that the cut at 0.5 means the same however many genes were kept.
    return scores * ratio / (scores * ratio + (1 - scores)), {}


def _patient_vectors(mutated: pd.DataFrame, vectors: pd.DataFrame) -> pd.DataFrame:
    """The sum of the vectors of each patient's mutated genes."""
    rows, patients = pd.factorize(mutated["patient"], sort=True)
    columns = positions(mutated["gene"], vectors.index)
    carried = csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(patients), len(vectors)))
    return pd.DataFrame(carried @ vectors.to_numpy(), index=patients.rename("patient"), dtype=np.float32)


def _coverage(integration: Integration, labels: pd.Series, network_genes: int) -> dict[str, float]:
    return {
        "genes": len(labels),
        "coverage": len(labels) / network_genes,
        "positives": int(labels.sum()),
        "edges": int(integration.graph.degree.sum()) // 2,
        "similarity_edges": 0 if integration.similar is None else len(integration.similar),
    }


def _baselines(labels: pd.Series, degree: pd.Series, profiles: Profiles) -> dict[str, float]:
    """What ranking the same genes by a single number achieves, with nothing to train."""
    figures: dict[str, float] = {}
    for name, scores in {"degree": degree, "frequency": profiles.frequency}.items():
        metrics = classification_metrics(
            scores.reindex(labels.index, fill_value=0).to_numpy(), labels.to_numpy()
        )
        figures |= {f"{name}_{metric}": metrics[metric] for metric in ("roc_auc", "average_precision")}
    return figures


STRUC2VEC = Method(
    name="struc2vec",
    summary="Learns known drivers from each gene's role in a network of like mutation profiles.",
    help=(
        "Propagates each patient's mutations, links genes whose profiles are alike, embeds that graph with "
        "struc2vec and trains a classifier on the known drivers. Every gene is scored only by models that "
        "never saw its label, and a patient's list is their mutated genes by that score. By default the "
        "vectors are joined with mutation features and with the known drivers nearby; features=vectors uses "
        "them alone, as the paper does. "
        "An embedding is reused while its graph, settings and seed are unchanged."
    ),
    needs=("mutations", "network", "known"),
    uses=("covariates",),
    parameters=Struc2vecParameters,
    function=_rank,
    revision=2,
)

"""A cohort's whole ranking as a classifier of genes: ROC AUC and average precision."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from drivergraph.analytics.arrays import Floats, Mask
from drivergraph.analytics.evaluation.baselines import baseline_scores
from drivergraph.analytics.evaluation.case import Case
from drivergraph.analytics.evaluation.intervals import compared, resampling_weights, verdict
from drivergraph.analytics.evaluation.ties import merit
from drivergraph.model.errors import InputError
from drivergraph.model.evaluation import Evaluation

DrawCounts = NDArray[np.float32]

_MEASURES = ["ROC AUC", "average precision"]


def evaluate_genes(case: Case) -> Evaluation:
    merits, known = _merits(case)
    random = np.random.default_rng(case.seed)
    weights = [resampling_weights(size, case.resamples, random) for size in (known.sum(), (~known).sum())]
    by_run = {name: np.column_stack(areas(merits[name].to_numpy(), known, *weights)) for name in merits}
    rows, ranked = compared(by_run, case.against, "area"), np.isfinite(merits).sum()
    table = pd.concat(
        [
            pd.DataFrame(
                {"run": name, "measure": _MEASURES, "genes": len(merits), "ranked": ranked[name], **own}
            )
            for name, own in rows.items()
        ],
        ignore_index=True,
    )
    kind = "mutated" if case.network is None else "network"
    notes = [
        f"{len(merits):,} {kind} genes are judged, {known.sum():,} of them known drivers. "
        "Those that a run did not rank tie for its last place."
    ]
    notes += [verdict(name, rows[name], _MEASURES) for name in case.runs if name != case.against]
    curves = pd.concat([_curve(merits[name], known) for name in merits], ignore_index=True)
    return Evaluation("genes", case.truth.name, table, curves, notes)


def areas_table(case: Case) -> pd.DataFrame:
    """The columns auc and ap without intervals, indexed by run or baseline."""
    merits, known = _merits(case)
    once = [np.ones((size, 1), dtype=np.float32) for size in (known.sum(), (~known).sum())]
    rows = [np.ravel(areas(merits[name].to_numpy(), known, *once)) for name in merits]
    return pd.DataFrame(rows, index=merits.columns, columns=["auc", "ap"])


def _merits(case: Case) -> tuple[pd.DataFrame, Mask]:
    """A column per run and baseline over one set of genes, and which of those are known drivers."""
    genes = case.profiles.frequency.index if case.network is None else case.network.genes
    known = genes.isin(case.truth.genes)
    if known.all() or not known.any():
        raise InputError(
            f"{known.sum():,} of the {len(genes):,} genes to be judged are in {case.truth.name}; an area "
            "under a curve needs some that are and some that are not."
        )
    runs = {
        name: pd.Series(merit(ranking), index=ranking["gene"]).reindex(genes, fill_value=-np.inf)
        for name, ranking in case.cohort_rankings.items()
    }
    baselines = baseline_scores(genes, case.profiles, case.network, case.truth.genes, case.atlas_frequency)
    return pd.DataFrame(runs, index=genes).join(baselines), known


def areas(merits: Floats, known: Mask, drivers: DrawCounts, others: DrawCounts) -> tuple[Floats, Floats]:
    """ROC AUC and average precision in each resample. Only the merits of known drivers matter as cuts."""
    cuts = np.unique(-merits[known])

    def above(chosen: Mask, weights: DrawCounts, *, strictly: bool = False) -> Floats:
        first_cut = np.searchsorted(cuts, -merits[chosen], "right" if strictly else "left")
        ones, columns = np.ones(len(first_cut), dtype=np.float32), np.arange(len(first_cut) + 1)
        bins = csc_array((ones, first_cut, columns), shape=(len(cuts) + 1, len(first_cut)))
        return np.cumsum((bins @ weights)[:-1], axis=0, dtype=np.float64)

    true, false = above(known, drivers), above(~known, others)
    recall_step = np.diff(true, axis=0, prepend=0) / len(drivers)
    outranked_by = (false + above(~known, others, strictly=True)) / (2 * len(others))
    precision = true / np.maximum(true + false, 1)
    return (recall_step * (1 - outranked_by)).sum(axis=0), (recall_step * precision).sum(axis=0)


def _curve(merits: pd.Series, known: Mask) -> pd.DataFrame:
    counts = pd.DataFrame({"true": known, "false": ~known}).groupby(-merits.to_numpy()).sum()
    corner = (counts["true"] > 0) | (counts["true"].shift(-1, fill_value=1) > 0)
    true, false = counts.cumsum()[corner].to_numpy().T
    return pd.DataFrame(
        {
            "run": merits.name,
            "false_positive_rate": false / (~known).sum(),
            "recall": true / known.sum(),
            "precision": true / (true + false),
        }
    )

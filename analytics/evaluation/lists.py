"""The F-measure of a cohort's list, beside baselines of the same size, since F mostly follows size."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.evaluation.baselines import baseline_scores
from drivergraph.analytics.evaluation.case import Case
from drivergraph.analytics.evaluation.ties import expected_hits, merit
from drivergraph.model.errors import InputError, UsageError
from drivergraph.model.evaluation import BASELINES, CEILING, DEFAULT_LIST_SIZE, RANDOM, Evaluation
from drivergraph.model.lookup import among

_CURVE_POINTS = 60


def cohort_list(genes: pd.DataFrame, top: int | None = None) -> pd.DataFrame:
    """The best `top` rows of a cohort's ranking; by default the method's own list, or else the best 100."""
    if top is not None and top < 1:
        raise UsageError("`top=` must be at least 1.")
    genes = genes.sort_values("rank")
    if top is None and "listed" in genes:
        return genes[genes["listed"].fillna(False).astype(bool)]
    return genes.head(top or DEFAULT_LIST_SIZE)


def f_column(baseline: str) -> str:
    return f"f_{baseline.replace(' ', '_')}"


def evaluate_lists(case: Case) -> Evaluation:
    rankings, truth = case.cohort_rankings, case.truth.genes
    if not rankings:
        raise InputError("There is no run whose list could be judged. Make one with: drivergraph run")
    lists = {name: cohort_list(genes, case.top) for name, genes in rankings.items()}
    depth = max(3 * len(truth), *(2 * len(genes) for genes in lists.values()))
    plain = _baseline_hits(case, depth)
    found = {
        name: _hits_by_size(genes["gene"], merit(genes), truth, depth)[: len(genes) + 1]
        for name, genes in rankings.items()
    }
    rows = []
    for name, listed in lists.items():
        size, own_list = len(listed), case.top is None and "listed" in listed
        hits = float(listed["gene"].isin(truth).sum()) if own_list else found[name][size]
        beside = {f_column(other): 2 * plain[other][size] / (size + len(truth)) for other in plain}
        rows.append({"run": name, **_measures(size, hits, len(truth)), **beside})
    table = pd.DataFrame(rows)
    curves = pd.concat([_curve(*item, len(truth)) for item in (found | plain).items()], ignore_index=True)
    return Evaluation("lists", case.truth.name, table, curves, [_verdict(row) for row in rows])


def _hits_by_size(genes: pd.Series | pd.Index, merits: Floats, truth: Collection[str], depth: int) -> Floats:
    """Entry n is the expected number of known drivers among the best n genes."""
    known = np.asarray(genes.isin(list(truth)))
    return np.append(0.0, expected_hits(np.zeros(len(genes), dtype=np.intp), merits, known, (1, depth)))


def _baseline_hits(case: Case, depth: int) -> dict[str, Floats]:
    genes = case.profiles.frequency.index
    if case.network is not None:
        genes = genes.union(case.network.genes)
    scores = baseline_scores(genes, case.profiles, case.network, case.truth.genes, case.atlas_frequency).drop(
        columns=CEILING
    )
    if case.network is not None:
        # Networks are rich in known drivers, so a draw from the network is the harder chance to beat.
        scores[RANDOM] = among(genes, case.network.genes).astype(float)
    hits = {name: _hits_by_size(genes, scores[name].to_numpy(), case.truth.genes, depth) for name in scores}
    return hits | {CEILING: np.minimum(np.arange(depth + 1.0), len(case.truth.genes))}


def _measures(size: Any, hits: Any, known: int) -> dict[str, Any]:
    precision, recall = hits / np.maximum(size, 1), hits / known
    f = 2 * hits / (size + known)
    return {"size": size, "hits": hits, "precision": precision, "recall": recall, "f": f}


def _curve(name: str, hits: Floats, known: int) -> pd.DataFrame:
    sizes = np.unique(np.geomspace(1, len(hits) - 1, _CURVE_POINTS).round().astype(np.intp))
    return pd.DataFrame({"run": name, **_measures(sizes, hits[sizes], known)})


def _verdict(row: dict[str, Any]) -> str:
    best = max((name for name in BASELINES if f_column(name) in row), key=lambda name: row[f_column(name)])
    return (
        f"{row['run']} has F {row['f']:.3f} with {row['size']:,} genes; the best baseline of that size, "
        f"{best}, has {row[f_column(best)]:.3f}."
    )

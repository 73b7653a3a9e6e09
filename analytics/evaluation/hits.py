"""Known drivers among the top k of each patient's mutated genes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Ints
from drivergraph.analytics.evaluation.baselines import baseline_scores
from drivergraph.analytics.evaluation.ties import expected_hits, merit
from drivergraph.model.errors import InputError
from drivergraph.model.evaluation import DEFAULT_KS, MIN_MUTATED
from drivergraph.model.lookup import among, positions
from drivergraph.model.network import Network
from drivergraph.model.profiles import Profiles


@dataclass(frozen=True, eq=False)
class Hits:
    """`found[p, k - 1]` counts the known drivers in patient p's top k; `length[p]` is the list's length."""

    found: Floats
    length: Ints

    @property
    def precision(self) -> Floats:
        return self.found / np.arange(1, self.found.shape[1] + 1)


class Candidates:
    """The (patient, gene) pairs, each once, that every ranking is asked to put in order."""

    def __init__(self, pairs: pd.DataFrame, truth: Collection[str]) -> None:
        self.truth = truth
        self._patient, self.patients = pd.factorize(pairs["patient"], sort=True)
        self._gene, self.genes = pd.factorize(pairs["gene"], sort=True)
        self._known = self.genes.isin(list(truth))[self._gene]

    @cached_property
    def drivers(self) -> Ints:
        """How many known drivers each patient has."""
        return np.bincount(self._patient[self._known], minlength=len(self.patients))

    @cached_property
    def _keys(self) -> pd.Index:
        return pd.Index(self._patient * len(self.genes) + self._gene)

    def hits(self, calls: pd.DataFrame, depth: int) -> Hits:
        """Judge a table of patient, gene, and rank or score. Rows that are no candidates are passed over."""
        patient, gene = positions(calls["patient"], self.patients), positions(calls["gene"], self.genes)
        keys = np.where((patient >= 0) & (gene >= 0), patient * len(self.genes) + gene, -1)
        pair = self._keys.get_indexer(keys)
        merits = np.full(len(self._keys), np.nan)
        np.fmax.at(merits, pair[pair >= 0], merit(calls[pair >= 0], ["patient"]))
        return self._hits(merits, depth)

    def compare(
        self,
        runs: Mapping[str, pd.DataFrame],
        profiles: Profiles,
        network: Network | None,
        depth: int,
        atlas_frequency: pd.Series | None = None,
    ) -> dict[str, Hits]:
        """The hits of each run's calls, then of the baselines and the ceiling."""
        scores = baseline_scores(self.genes, profiles, network, self.truth, atlas_frequency)
        hits = {name: self.hits(calls, depth) for name, calls in runs.items()}
        return hits | {name: self._hits(scores[name].to_numpy()[self._gene], depth) for name in scores}

    def _hits(self, merits: Floats, depth: int) -> Hits:
        ranked = ~np.isnan(merits)
        patient = self._patient[ranked]
        found = expected_hits(patient, merits[ranked], self._known[ranked], (len(self.patients), depth))
        return Hits(found, np.bincount(patient, minlength=len(self.patients)))


def eligible_pairs(profiles: Profiles, min_mutated: int = MIN_MUTATED) -> pd.DataFrame:
    """The mutated genes of the patients who have at least `min_mutated`."""
    pairs = profiles.mutated
    pairs = pairs[pairs.groupby("patient")["gene"].transform("size") >= min_mutated]
    if pairs.empty:
        raise InputError(
            f"No patient has {min_mutated} or more non-silently mutated genes. Lower `min_mutated=`, "
            'or judge the genes of the whole cohort with `protocol="lists"` or `protocol="genes"`.'
        )
    return pairs


def ranked_by_all(pairs: pd.DataFrame, runs: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The pairs of the patients for whom every run has a list."""
    for calls in runs.values():
        pairs = pairs[among(pairs["patient"], calls["patient"])]
    if pairs.empty:
        raise InputError(
            f"No patient with enough mutated genes is ranked by all of: {', '.join(runs)}. Compare fewer "
            "runs, or count a patient without a list as a miss with `all_patients=True`."
        )
    return pairs


def precision_table(
    runs: Mapping[str, pd.DataFrame],
    profiles: Profiles,
    network: Network | None,
    truth: Collection[str],
    ks: Sequence[int] = DEFAULT_KS,
    atlas_frequency: pd.Series | None = None,
) -> pd.DataFrame:
    """Mean precision at each k, in one row per run's calls and per baseline, all on the same patients."""
    candidates = Candidates(ranked_by_all(eligible_pairs(profiles), runs), truth)
    hits = candidates.compare(runs, profiles, network, max(ks), atlas_frequency)
    means = [one.precision.mean(axis=0)[np.array(ks) - 1] for one in hits.values()]
    table = pd.DataFrame(means, index=pd.Index(list(hits), name="run"), columns=[f"P@{k}" for k in ks])
    return table.assign(patients=len(candidates.patients))

"""What is judged, against what, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from drivergraph.analytics.evaluation.hits import Candidates, ranked_by_all
from drivergraph.model.errors import InputError, UsageError
from drivergraph.model.evaluation import DEFAULT_KS, MIN_MUTATED, ShortLists, Truth
from drivergraph.model.lookup import among
from drivergraph.model.network import Network
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import Ranking

MAX_K = 1000
MAX_RESAMPLES = 10_000


@dataclass(frozen=True, eq=False)
class Case:
    """`against` is the run or baseline that the others are set against; by default the best baseline."""

    runs: Mapping[str, Ranking]
    profiles: Profiles
    network: Network | None
    truth: Truth
    ks: Sequence[int] = DEFAULT_KS
    min_mutated: int = MIN_MUTATED
    all_patients: bool = False
    short_lists: ShortLists = "drop"
    top: int | None = None
    against: str | None = None
    resamples: int = 1000
    seed: int = 0
    atlas_frequency: pd.Series | None = None

    def __post_init__(self) -> None:
        if not self.ks or not all(1 <= k <= MAX_K for k in self.ks):
            raise UsageError(f"`ks=` must lie between 1 and {MAX_K:,}.")
        if not 100 <= self.resamples <= MAX_RESAMPLES:
            raise UsageError(f"`resamples=` must lie between 100 and {MAX_RESAMPLES:,}.")
        if self.seed < 0:
            raise UsageError("`seed=` cannot be negative.")

    @property
    def calls(self) -> dict[str, pd.DataFrame]:
        """Each run's lists per patient."""
        for name, run in self.runs.items():
            if run.calls.empty:
                raise InputError(
                    f'{name} has no lists per patient. Judge it with `protocol="lists"` or `protocol="genes"`.'
                )
        return {name: run.calls for name, run in self.runs.items()}

    @property
    def cohort_rankings(self) -> dict[str, pd.DataFrame]:
        for name, run in self.runs.items():
            if run.genes.empty:
                raise InputError(
                    f'{name} has no ranking for the cohort. Judge it with `protocol="patients"`.'
                )
        return {name: run.genes for name, run in self.runs.items()}

    def candidates(self, eligible: pd.DataFrame) -> tuple[Candidates, list[str]]:
        """Narrow the `eligible` pairs to the patients on whom all are compared, and say whom that costs."""
        everyone = pd.Index(eligible["patient"].unique())
        fate = "count as misses" if self.all_patients else "are left out for every run and baseline"
        notes = [
            f"{name} has no list for {missing:,} of the {len(everyone):,} eligible patients; they {fate}."
            for name, calls in self.calls.items()
            if (missing := (~among(everyone, calls["patient"])).sum())
        ]
        pairs = eligible if self.all_patients else ranked_by_all(eligible, self.calls)
        return Candidates(pairs, self.truth.genes), notes

"""The three lines of mutation evidence on a gene, joined: missense excess, truncating excess and hotspots."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from drivergraph.analytics.integrated.background import LEAST_DISPERSION, Background
from drivergraph.analytics.integrated.events import FRAMESHIFT, MISSENSE, NONSENSE, SILENT, Floats
from drivergraph.analytics.integrated.selection import Excess, Prior, driver_chance, q_values, weigh_excess


@dataclass(frozen=True, eq=False)
class Counts:
    """Genes by channels. `exposure` is the summed burden of the patients sequenced.

    `votes`, `reach` and `voters` are the events, the exposure and the patients, each weighted.
    """

    calls: Floats
    exposure: Floats
    votes: Floats
    reach: Floats
    voters: Floats


class Verdict:
    """`hotspot` is each gene's log Bayes factor for one, and `at_hotspots` its votes there."""

    def __init__(
        self, counts: Counts, fitted: Background, prior: Prior, hotspot: Floats, at_hotspots: Floats
    ) -> None:
        self._counts, self._fitted, self._prior, self._hotspot = counts, fitted, prior, hotspot
        self._silent = counts.calls[:, SILENT], fitted.rate[:, SILENT] * counts.exposure[:, SILENT]
        factor, self._error = fitted.factor(*self._silent)
        self._rate = fitted.rate_given(factor)
        self._missense = self._weigh_missense(counts.votes[:, MISSENSE])
        self._scattered = self._weigh_missense(np.maximum(counts.votes[:, MISSENSE] - at_hotspots, 0))
        self._truncating = self._weigh_truncating(factor, self._error)

        alone = self._weigh_truncating(*self._factor_if_missense_is_neutral())
        changed = self._missense.given - self._missense.without + hotspot
        kinds = np.column_stack(
            [changed + self._truncating.without, alone.given, changed + self._truncating.given]
        )
        kinds += np.log(prior.kinds) - alone.without[:, None]
        self._log_factor = logsumexp(kinds, axis=1)
        self.chance = driver_chance(self._log_factor)
        self._kinds = self.chance[:, None] * np.exp(kinds - self._log_factor[:, None])
        self._has_missense, self._has_truncating = (
            self._kinds[:, ::2].sum(axis=1),
            self._kinds[:, 1:].sum(axis=1),
        )

    def learned_prior(self) -> Prior:
        return self._prior.updated(
            self._kinds,
            self._has_missense[:, None] * self._missense.posterior,
            self._has_truncating[:, None] * self._truncating.posterior,
        )

    def columns(self) -> dict[str, Floats]:
        """Rates and excesses are events per typical tumour; a chance is that of an excess of that kind."""
        expected, votes = self._rate * self._counts.exposure, self._counts.votes
        nonsense_share = (votes[:, NONSENSE] + 2) / (votes[:, NONSENSE:].sum(axis=1) + 4)
        # One hit is enough, so a lone mutation is weighed against the tumours that the gene does not drive.
        driven = self._has_missense * self._missense.size + self._has_truncating * self._truncating.size
        spared = np.maximum(1 - driven, 0.2)
        return {
            "expected": expected[:, MISSENSE:].sum(axis=1),
            "expected_truncating": expected[:, NONSENSE:].sum(axis=1),
            "log_factor": self._log_factor,
            "missense_log_factor": self._missense.given - self._missense.without,
            "truncating_log_factor": self._truncating.given - self._truncating.without,
            "hotspot_log_factor": self._hotspot,
            "q_value": q_values(self.chance),
            "missense_chance": np.minimum(self._has_missense, 1),
            "truncating_chance": np.minimum(self._has_truncating, 1),
            "missense_rate": self._rate[:, MISSENSE],
            "nonsense_rate": self._rate[:, NONSENSE],
            "frameshift_rate": self._rate[:, FRAMESHIFT],
            "missense_excess": self._scattered.size / spared,
            "nonsense_excess": self._truncating.size * nonsense_share / spared,
            "frameshift_excess": self._truncating.size * (1 - nonsense_share) / spared,
        }

    def _weigh_missense(self, votes: Floats) -> Excess:
        expected = self._rate[:, MISSENSE] * self._counts.reach[:, MISSENSE]
        dispersion = self._error + self._fitted.own[MISSENSE]
        return weigh_excess(
            votes, expected, dispersion, self._counts.voters[:, MISSENSE], self._prior.missense
        )

    def _weigh_truncating(self, factor: Floats, error: Floats) -> Excess:
        counts, own = self._counts, self._fitted.own
        nonsense, frameshift = (self._fitted.rate_given(factor) * counts.reach)[:, NONSENSE:].T
        mean = nonsense + frameshift + 1e-9
        variance = (error + own[NONSENSE]) * nonsense**2 + own[FRAMESHIFT] * frameshift**2
        dispersion = np.maximum(variance / mean**2, LEAST_DISPERSION)
        votes, voters = counts.votes[:, NONSENSE:].sum(axis=1), counts.voters[:, NONSENSE:].mean(axis=1)
        return weigh_excess(votes, mean, dispersion, voters, self._prior.truncating)

    def _factor_if_missense_is_neutral(self) -> tuple[Floats, Floats]:
        """Missense passengers tell how mutable a gene is, as silent calls do. Else that would count twice."""
        expected = self._fitted.rate[:, MISSENSE] * self._counts.reach[:, MISSENSE]
        worth = 1 / (1 + self._fitted.own[MISSENSE] * expected)
        observed = self._counts.votes[:, MISSENSE]
        return self._fitted.factor(self._silent[0] + worth * observed, self._silent[1] + worth * expected)

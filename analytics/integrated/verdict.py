"""The three lines of mutation evidence on a gene, joined: missense excess, truncating excess and hotspots."""

from dataclasses import dataclass, fields, replace

import numpy as np

from drivergraph.analytics.arrays import Floats, Ints, log_total
from drivergraph.analytics.integrated.background import LEAST_DISPERSION, Background
from drivergraph.analytics.integrated.events import FRAMESHIFT, MISSENSE, NONSENSE, SILENT
from drivergraph.analytics.integrated.selection import Excess, Prior, q_values, weigh_excess

FOLLOWS_TRUNCATING = 0.6


@dataclass(frozen=True, eq=False)
class Counts:
    """Genes by channels. `exposure` is the summed burden of the patients sequenced.

    The other three count each tumour by its weight, so that hypermutators do not decide.
    """

    calls: Floats
    exposure: Floats
    weighted_counts: Floats
    weighted_exposure: Floats
    effective_patients: Floats

    def of_genes(self, rows: Ints) -> "Counts":
        return Counts(*(getattr(self, field.name)[rows] for field in fields(self)))


class Verdict:
    """`hotspot` is each gene's log Bayes factor for one, and `at_hotspots` its weighted count there."""

    def __init__(
        self, counts: Counts, fitted: Background, prior: Prior, hotspot: Floats, at_hotspots: Floats
    ) -> None:
        self._counts, self._fitted, self._prior = counts, fitted, prior
        self._silent = counts.calls[:, SILENT], fitted.rate[:, SILENT] * counts.exposure[:, SILENT]
        factor, self._error = fitted.factor(*self._silent)
        self._rate = fitted.rate_given(factor)
        self._truncating = self._weigh_truncating(factor, self._error)
        missense = counts.weighted_counts[:, MISSENSE]
        self._missense = self._weigh_missense(missense, prior.missense)
        self._scattered = np.maximum(missense - at_hotspots, 0)

        self._truncating_alone = self._weigh_truncating(*self._factor_if_missense_is_neutral())
        self.join(hotspot, prior.kinds)

    def join(self, hotspot: Floats, kinds: Floats) -> None:
        """Set `log_factor`. The prior chances of the `kinds` of driver may differ from gene to gene."""
        alone, changed = self._truncating_alone, self._missense.given - self._missense.without + hotspot
        by_kind = np.column_stack(
            [changed + self._truncating.without, alone.given, changed + self._truncating.given]
        )
        by_kind += np.log(kinds) - alone.without[:, None]
        self.log_factor = log_total(by_kind)
        self._hotspot, self._kinds = hotspot, np.exp(by_kind - self.log_factor[:, None])

    def log_outlier_factor(self, fold: float | None = None) -> Floats:
        """For the rival account, that a gene with few silent calls is just very mutable."""
        counts = self._counts
        observed = [self._silent[0], counts.weighted_counts[:, MISSENSE]]
        expected = [self._silent[1], self._fitted.rate[:, MISSENSE] * counts.weighted_exposure[:, MISSENSE]]
        fitted = replace(self._fitted, outlier_fold=fold) if fold else self._fitted
        return fitted.log_outlier_factor(np.column_stack(observed), np.column_stack(expected))

    def learned_prior(self, chance: Floats) -> Prior:
        missense, truncating = self._by_kind(chance)
        return self._prior.updated(
            chance[:, None] * self._kinds,
            missense[:, None] * self._missense.posterior,
            truncating[:, None] * self._truncating.posterior,
        )

    def _by_kind(self, chance: Floats) -> tuple[Floats, Floats]:
        return chance * self._kinds[:, ::2].sum(axis=1), chance * self._kinds[:, 1:].sum(axis=1)

    def columns(self, chance: Floats) -> dict[str, Floats]:
        """Rates and excesses are events per typical tumour; a chance is that of an excess of that kind."""
        has_missense, has_truncating = self._by_kind(chance)
        expected, weighted_counts = self._rate * self._counts.exposure, self._counts.weighted_counts
        nonsense_share = (weighted_counts[:, NONSENSE] + 2) / (weighted_counts[:, NONSENSE:].sum(axis=1) + 4)
        # One hit is enough, so a lone mutation is weighed against the tumours that the gene does not drive.
        driven = has_missense * self._missense.size + has_truncating * self._truncating.size
        not_driven = np.maximum(1 - driven, 0.2)
        return {
            "expected": expected[:, MISSENSE:].sum(axis=1),
            "expected_truncating": expected[:, NONSENSE:].sum(axis=1),
            "missense_log_factor": self._missense.given - self._missense.without,
            "truncating_log_factor": self._truncating.given - self._truncating.without,
            "hotspot_log_factor": self._hotspot,
            "q_value": q_values(chance),
            "missense_chance": np.minimum(has_missense, 1),
            "truncating_chance": np.minimum(has_truncating, 1),
            "missense_rate": self._rate[:, MISSENSE],
            "nonsense_rate": self._rate[:, NONSENSE],
            "frameshift_rate": self._rate[:, FRAMESHIFT],
            "missense_excess": self._weigh_missense(
                self._scattered, self._like_truncating(has_truncating)
            ).size
            / not_driven,
            "nonsense_excess": self._truncating.size * nonsense_share / not_driven,
            "frameshift_excess": self._truncating.size * (1 - nonsense_share) / not_driven,
        }

    def _like_truncating(self, has_truncating: Floats) -> Floats:
        """Per gene, the prior of its missense excess. A suppressor's is often half to all of its truncating one."""
        size = self._truncating.posterior
        half = np.column_stack([size[:, :2].sum(axis=1), size[:, 2:], np.zeros(len(size))])
        follows = FOLLOWS_TRUNCATING * np.minimum(has_truncating, 1)[:, None]
        return np.asarray(follows * (size + half) / 2 + (1 - follows) * self._prior.missense)

    def _weigh_missense(self, weighted_counts: Floats, sizes: Floats) -> Excess:
        counts, dispersion = self._counts, self._error + self._fitted.own[MISSENSE]
        expected = self._rate[:, MISSENSE] * counts.weighted_exposure[:, MISSENSE]
        return weigh_excess(
            weighted_counts, expected, dispersion, counts.effective_patients[:, MISSENSE], sizes
        )

    def _weigh_truncating(self, factor: Floats, error: Floats) -> Excess:
        counts, own = self._counts, self._fitted.own
        nonsense, frameshift = (self._fitted.rate_given(factor) * counts.weighted_exposure)[:, NONSENSE:].T
        mean = nonsense + frameshift + 1e-9
        variance = (error + own[NONSENSE]) * nonsense**2 + own[FRAMESHIFT] * frameshift**2
        dispersion = np.maximum(variance / mean**2, LEAST_DISPERSION)
        weighted_counts, effective_patients = (
            counts.weighted_counts[:, NONSENSE:].sum(axis=1),
            counts.effective_patients[:, NONSENSE:].mean(axis=1),
        )
        return weigh_excess(weighted_counts, mean, dispersion, effective_patients, self._prior.truncating)

    def _factor_if_missense_is_neutral(self) -> tuple[Floats, Floats]:
        """Missense passengers tell how mutable a gene is, as silent calls do. Else that would count twice."""
        expected = self._fitted.rate[:, MISSENSE] * self._counts.weighted_exposure[:, MISSENSE]
        information = 1 / (1 + self._fitted.own[MISSENSE] * expected)
        observed = self._counts.weighted_counts[:, MISSENSE]
        return self._fitted.factor(
            self._silent[0] + information * observed, self._silent[1] + information * expected
        )

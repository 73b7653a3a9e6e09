"""How often each gene would be mutated if nothing were selected."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, gammaln

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.integrated.events import CHANNELS, FRAMESHIFT, MISSENSE, SILENT
from drivergraph.model.reference import MUTABILITY_COVARIATES, RATE_COVARIATES

TYPICAL_CODONS = 450
RIDGE = 25.0
# However many patients there are, a gene's rate is never taken as known to better than 20%.
LEAST_DISPERSION = 0.04
# This share of genes is far more mutable than any gamma distribution of the rest would allow.
OUTLIERS, OUTLIER_FOLD = 0.005, 10
OUTLIER_CALLS, SEVERAL = 3, 5
SILENT_PER_MISSENSE = 0.37


def coding_lengths(calls: pd.DataFrame, given: pd.Series) -> Floats:
    """Bases per row of `given`. A missing length is estimated from the mutated residues."""
    placed = calls["residue"].notna().to_numpy()
    row, residue = calls["row"].to_numpy()[placed], calls["residue"].to_numpy(np.int64, na_value=0)[placed]
    last = np.zeros(len(given))
    np.maximum.at(last, row, residue.astype(np.float64))
    distinct = np.bincount(pd.unique(residue * len(given) + row) % len(given), minlength=len(given))
    estimate = 3 * (last + (last + TYPICAL_CODONS) / (distinct + 1))
    return np.asarray(np.where(given.isna(), estimate, np.maximum(given, 3 * last)))


def rate_predictors(covariates: pd.DataFrame, length: Floats, level: pd.Series) -> Floats:
    """Standardised columns, genes by predictors; a missing value is the average."""
    mutability = covariates.reindex(columns=list(MUTABILITY_COVARIATES)).div(length, axis="index")
    ranked = covariates.reindex(columns=list(RATE_COVARIATES)).assign(level=level).rank()
    table = pd.concat([np.log(mutability.where(mutability > 0)), ranked], axis="columns")
    return standardised(table.assign(length=np.log(length)).astype("float64"))


def standardised(table: pd.DataFrame) -> Floats:
    spread = table.std()
    table = table.loc[:, spread > 1e-9]
    scores = (table.to_numpy(np.float64) - table.mean().to_numpy()) / spread[spread > 1e-9].to_numpy()
    return np.asarray(np.nan_to_num(scores).clip(-4, 4))


@dataclass(frozen=True, eq=False)
class Background:
    """`rate` is genes by channels: events per typical tumour, before the gene's own calls are seen.

    A gene's substitutions share a hidden gamma factor of variance `shared`; each channel has a further
    one of variance `own`.
    """

    rate: Floats
    shared: float
    own: Floats
    outlier_fold: float = OUTLIER_FOLD

    def factor(self, observed: Floats, expected: Floats) -> tuple[Floats, Floats]:
        """The hidden factor's mean and squared relative error, after seeing neutral events."""
        outlying = expit(self._log_odds_outlying(observed, expected))
        shape = (1 - outlying) / self.shared + outlying + observed
        return shape / ((1 - outlying) / self.shared + outlying / self.outlier_fold + expected), 1 / shape

    def log_outlier_factor(self, counts: Floats, expected: Floats) -> Floats:
        """The log Bayes factor that a gene is an outlier, from its silent and its missense calls.

        Each argument has these two columns.
        """
        (silent, missense), (silent_expected, missense_expected) = counts.T, expected.T
        factor, error = self.factor(silent, silent_expected)
        gain = log_chance_if_mutable(counts, expected, self.outlier_fold, self.own[MISSENSE])
        gain -= log_negative_binomial(missense, factor * missense_expected, error + self.own[MISSENSE])
        # Where the silent calls show an outlier already, `factor` has allowed for it.
        log_odds = self._log_odds_outlying(silent, silent_expected)
        return np.asarray(gain + log_odds - np.logaddexp(0, log_odds) - np.log(OUTLIERS))

    def _log_odds_outlying(self, observed: Floats, expected: Floats) -> Floats:
        return np.asarray(
            np.log(OUTLIERS) + log_mutable_factor(observed, expected, self.outlier_fold, self.shared)
        )

    def rate_given(self, factor: Floats) -> Floats:
        """Frameshifts arise another way, so silent calls say nothing of them."""
        return np.column_stack([self.rate[:, :FRAMESHIFT] * factor[:, None], self.rate[:, FRAMESHIFT]])


def log_mutable_factor(silent: Floats, expected: Floats, fold: float, dispersion: float) -> Floats:
    """By silent calls, for a gene whose rate is exponential with a mean of `fold`, against one of `dispersion`."""
    return log_negative_binomial(silent, fold * expected, 1.0) - log_negative_binomial(
        silent, expected, dispersion
    )


def log_chance_if_mutable(counts: Floats, expected: Floats, fold: float, dispersion: float) -> Floats:
    """Of such a gene's missense calls, given its silent ones. The arrays have a column for each, silent first."""
    (silent, missense), (silent_expected, missense_expected) = counts.T, expected.T
    factor = (1 + silent) / (1 / fold + silent_expected)
    return log_negative_binomial(missense, factor * missense_expected, dispersion + 1 / (1 + silent))


def fit_background(
    counts: Floats, exposure: Floats, length: Floats, predictors: Floats, passenger: Floats
) -> Background:
    """`counts` and `exposure` (the summed burden of those sequenced) are genes by channels.

    Each gene weighs in the regression as much as it is likely to be a `passenger`.
    """
    size = length / length.mean()
    rate = np.column_stack(
        [
            size * _regress(counts[:, c], size * exposure[:, c], predictors, passenger)
            for c in range(len(CHANNELS))
        ]
    )
    expected = rate * exposure
    anchor = SILENT if counts[:, SILENT].sum() > 0.1 * counts[:, MISSENSE].sum() else MISSENSE
    shared = _dispersion(counts[:, anchor], expected[:, anchor])
    factor, error = Background(rate, shared, np.zeros(0)).factor(counts[:, SILENT], expected[:, SILENT])
    own = np.zeros(len(CHANNELS))
    for channel in range(MISSENSE, FRAMESHIFT):
        own[channel] = _dispersion(counts[:, channel], expected[:, channel] * factor, error)
    own[FRAMESHIFT] = max(shared, _dispersion(counts[:, FRAMESHIFT], expected[:, FRAMESHIFT]))
    return Background(
        rate, shared, own, _outlier_fold(counts[:, SILENT], SILENT_PER_MISSENSE * expected[:, MISSENSE])
    )


def _outlier_fold(silent: Floats, expected: Floats) -> float:
    """OUTLIER_FOLD, unless several genes have still more silent calls, as targets of hypermutation do."""
    evident = silent >= OUTLIER_CALLS
    folds = np.sort(silent[evident] / np.maximum(expected[evident], 1e-9))
    return float(max(folds[-SEVERAL], OUTLIER_FOLD)) if len(folds) >= SEVERAL else OUTLIER_FOLD


def log_negative_binomial(count: Floats, mean: Floats, dispersion: Floats | float) -> Floats:
    """The log probability, for variance mean + dispersion * mean^2. There is one count per row, maybe a fraction."""
    shape, odds = 1 / dispersion, np.maximum(mean, 1e-12) * dispersion
    log_probability = count * np.log(odds) - (count + shape) * np.log1p(odds)
    # The gamma function takes most of the time, and cancels in the many rows whose count is zero.
    rows = np.flatnonzero(count != 0)
    count, shape = count[rows], shape[rows] if isinstance(shape, np.ndarray) else shape
    log_probability[rows] += gammaln(count + shape) - gammaln(shape) - gammaln(count + 1)
    return np.asarray(log_probability)


def _regress(count: Floats, offset: Floats, predictors: Floats, passenger: Floats) -> Floats:
    """Ridge Poisson regression. Counts far above the fit are capped, so that drivers do not raise it."""
    if (count * passenger).sum() < 1e-6:
        return np.zeros(len(count))
    every_gene, sequenced = np.column_stack([np.ones(len(count)), predictors]), offset > 0
    design = np.asfortranarray(every_gene[sequenced])
    count, offset, passenger = count[sequenced], offset[sequenced], passenger[sequenced]
    penalty = np.diag([0.0, *[RIDGE] * predictors.shape[1]])
    slopes = np.zeros(design.shape[1])
    slopes[0] = np.log((count * passenger).sum() / (offset * passenger).sum())
    for _ in range(25):
        mean = offset * np.exp(np.einsum("gi,i->g", design, slopes))
        # As in a negative binomial fit, the few longest genes must not decide the slopes.
        trust = passenger / (1 + 0.1 * mean)
        residual = np.minimum(count, 3 + 5 * mean) - mean
        gradient = np.einsum("gi,g->i", design, trust * residual) - penalty @ slopes
        curvature = np.einsum("gi,gj->ij", design * (trust * mean)[:, None], design) + penalty
        step = np.clip(np.linalg.solve(curvature, gradient), -1, 1)
        slopes += step
        if np.abs(step).max() < 1e-4:
            break
    return np.asarray(np.exp(np.einsum("gi,i->g", every_gene, slopes)))


def _dispersion(count: Floats, mean: Floats, known: Floats | None = None) -> float:
    """The dispersion to add to any that is `known`, by maximum likelihood with room for a few outlying drivers."""
    from scipy.optimize import minimize_scalar

    count, mean, spread = count[mean > 0], mean[mean > 0], 0.0 if known is None else known[mean > 0]
    outlier = np.log(OUTLIERS) + log_negative_binomial(count, 2 + OUTLIER_FOLD * mean, 2.0)

    def misfit(log_dispersion: float) -> float:
        usual = log_negative_binomial(count, mean, spread + np.exp(log_dispersion))
        # A weak prior decides where there are too few calls to tell.
        return float((log_dispersion - np.log(0.2)) ** 2 / 2 - np.logaddexp(usual, outlier).sum())

    best = minimize_scalar(misfit, bounds=np.log([LEAST_DISPERSION, 20]), options={"xatol": 0.02})
    return float(np.exp(best.x))

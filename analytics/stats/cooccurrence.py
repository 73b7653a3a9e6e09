"""Co-occurrence and mutual exclusivity of mutated genes, among patients of like burden.

Any two genes co-occur in a cohort whose burdens differ, so Fisher's test finds mostly that. Here patients
are compared only within strata of burden, by the exact form of the Cochran-Mantel-Haenszel test.
"""

import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import gammaln
from scipy.stats import false_discovery_control, fisher_exact

from drivergraph.analytics.stats.carriers import carrier_table
from drivergraph.model.cohort import ORIGIN
from drivergraph.model.errors import UsageError, unknown_name
from drivergraph.model.profiles import Profiles

MAX_GENES = 200
_STRATA_PER_DOUBLING = 2


def cooccurrence(profiles: Profiles, genes: Sequence[str], *, stratify: str | None = None) -> pd.DataFrame:
    """Test each pair of `genes`. Strata also keep apart panels, a pool's cohorts, and a column's values."""
    if not 2 <= len(set(genes)) <= MAX_GENES:
        raise UsageError(f"Co-occurrence takes 2 to {MAX_GENES} genes, not {len(set(genes)):,}.")
    carriers = carrier_table(profiles, genes)
    burden = profiles.mutated["patient"].value_counts().reindex(carriers.index, fill_value=0).to_numpy()
    group = _groups(profiles, carriers.index, stratify)
    columns = {gene: carriers[gene].to_numpy() for gene in carriers}
    table = pd.DataFrame(
        {"gene_a": a, "gene_b": b, **_test_pair(columns[a], columns[b], burden, group)}
        for a, b in itertools.combinations(columns, 2)
    )
    table.insert(table.columns.get_loc("p") + 1, "fdr", false_discovery_control(table["p"]))
    return table.sort_values(["p", "gene_a", "gene_b"], ignore_index=True)


def _groups(profiles: Profiles, patients: pd.Index, stratify: str | None) -> NDArray[np.intp]:
    keys = pd.DataFrame({"panel": patients.map(dict(profiles.panel_of))}, index=patients)
    keys["origin"] = profiles.clinical.get(ORIGIN)
    if stratify is not None:
        if stratify not in profiles.clinical:
            raise unknown_name("clinical column", stratify, profiles.clinical.columns)
        keys["value"] = profiles.clinical[stratify].astype("str")
    return np.asarray(keys.groupby(list(keys), dropna=False).ngroup())


def _test_pair(
    first: NDArray[np.float64], second: NDArray[np.float64], burden: NDArray[np.intp], group: NDArray[np.intp]
) -> dict[str, object]:
    seen = ~np.isnan(first + second)
    a, b = first[seen].astype(np.intp), second[seen].astype(np.intp)
    # The pair is left out of the burden: within a fixed total, any two genes would exclude each other.
    level = np.floor(_STRATA_PER_DOUBLING * np.log2(burden[seen] - a - b + 1)).astype(np.intp)
    strata, stratum = np.unique(level * (group.max() + 1) + group[seen], return_inverse=True)
    cells = np.bincount(4 * stratum + 2 * a + b, minlength=4 * len(strata)).reshape(-1, 4)
    neither, only_b, only_a, both = cells.T
    size, with_a, with_b = cells.sum(axis=1), both + only_a, both + only_b
    observed, expected = both.sum(), (with_a * with_b / size).sum()
    chance = np.ones(1)
    for margins in zip(size, with_a, with_b, strict=True):
        chance = np.convolve(chance, _hypergeometric(*margins))
    with np.errstate(divide="ignore", invalid="ignore"):
        odds_ratio = (both * neither / size).sum() / (only_a * only_b / size).sum()
    excess = round(observed - expected, 9)
    return {
        "patients": len(a),
        "with_a": with_a.sum(),
        "with_b": with_b.sum(),
        "both": observed,
        "expected": expected,
        "odds_ratio": odds_ratio,
        "tendency": "co-occurrence" if excess > 0 else "exclusivity" if excess < 0 else "none",
        "p": min(1.0, 2 * chance[: observed + 1].sum(), 2 * chance[observed:].sum()),
        "p_ignoring_burden": fisher_exact(cells.sum(axis=0).reshape(2, 2)).pvalue,
    }


def _hypergeometric(size: int, with_a: int, with_b: int) -> NDArray[np.float64]:
    """The chance of 0, 1, ... patients with both. scipy's takes too long per call for so many small ones."""
    both = np.arange(min(with_a, with_b) + 1)
    cells = np.array([both, with_a - both, with_b - both, size - with_a - with_b + both])
    log_ways = -gammaln(np.maximum(cells + 1, 0)).sum(axis=0)
    ways = np.exp(log_ways - log_ways.max())
    return np.asarray(ways / ways.sum())

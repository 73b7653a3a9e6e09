"""Stored ranks break ties by symbol. Judging and voting must not, so the ties are restored here."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.analytics.arrays import Floats, Ints, Mask


def merit(table: pd.DataFrame, within: Sequence[str] = ()) -> Floats:
    """One number per row that orders each list of `table`, higher first, and is equal for tied genes.

    The rank decides, and neighbours with the same score tie. Without ranks the score decides.
    `within` names the columns that tell the lists apart.
    """
    if "rank" not in table:
        return np.asarray(table["score"], dtype=np.float64)
    rank = np.asarray(table["rank"], dtype=np.float64)
    if "score" not in table:
        return -rank
    lists = [pd.factorize(table[column])[0] for column in within]
    order = np.lexsort([rank, *lists])
    score = table["score"].to_numpy(dtype=np.float64, na_value=np.nan)
    starts = starts_of_runs(*(key[order] for key in [score, *lists]))
    result = np.empty(len(table))
    result[order] = -rank[order][starts][np.cumsum(starts) - 1]
    return result


def starts_of_runs(*keys: NDArray[np.generic]) -> Mask:
    """Mark the rows in which any key differs from the row above."""
    starts = np.ones(len(keys[0]), dtype=bool)
    starts[1:] = np.any([key[1:] != key[:-1] for key in keys], axis=0)
    return starts


def expected_hits(lists: Ints, merits: Floats, hit: Mask, shape: tuple[int, int]) -> Floats:
    """Entry [i, k - 1] is the number of hits in the top k of list i, averaged over all orders of its ties.

    The arguments hold one value per listed gene. Places beyond the end of a list hold no hit.
    """
    order = np.lexsort([-merits, lists])
    lists = lists[order]
    tie = np.cumsum(starts_of_runs(lists, merits[order])) - 1
    chance = (np.bincount(tie, weights=hit[order]) / np.bincount(tie))[tie]
    place = np.arange(len(lists)) - np.searchsorted(lists, np.arange(shape[0]))[lists]
    shown = place < shape[1]
    hits = np.zeros(shape)
    hits[lists[shown], place[shown]] = chance[shown]
    return hits.cumsum(axis=1)

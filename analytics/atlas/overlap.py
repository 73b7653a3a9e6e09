"""Knowing a patient again, under any id, without keeping an id or a call.

A tumour's private mutations are put in a random order that is the same everywhere. An atlas keeps a short hash
of each pair among the first few. Many pairs of mutations share each hash, so none can be read back from it.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.analytics.arrays import Ints, distinct
from drivergraph.analytics.integrated.events import SILENT
from drivergraph.model.atlas import Atlas

# A query looks further down than the atlas keeps, since another caller finds other mutations too.
KEPT, KEPT_SILENT, SOUGHT = 4, 3, 9
# Three shared mutations make this many pairs. Fewer happen by chance.
MATCHING_PAIRS = 3


def fingerprints(calls: pd.DataFrame) -> NDArray[np.uint32]:
    """Of coding calls. Only a mutation that no other patient has tells who its carrier is."""
    private = calls[~calls.duplicated(["gene", "site"], keep=False)]
    return np.unique(_pairs(private, KEPT, KEPT_SILENT)["hash"])


def shared_patients(atlas: Atlas, calls: pd.DataFrame) -> pd.Series:
    """For each source that has some of the patients of these coding calls, how many were recognised."""
    pairs = _pairs(calls, SOUGHT, SOUGHT)
    known = atlas["fingerprints"]
    found = pairs.merge(known[known["hash"].isin(pairs["hash"])])
    matches = found.groupby(["source", "patient"], observed=True).size()
    return matches[matches >= MATCHING_PAIRS].groupby("source", observed=True).size()


def _pairs(calls: pd.DataFrame, first: int, first_silent: int) -> pd.DataFrame:
    """By position, which another transcript keeps; and by residue, which another build keeps."""
    patient, patients = pd.factorize(calls["patient"])
    group = 2 * patient + (calls["channel"] == SILENT).to_numpy()
    gene, genes = pd.factorize(calls["gene"])
    named = np.array(
        [int.from_bytes(name.encode(), "little") % (2**61 - 1) for name in genes.tolist()], dtype=np.uint64
    )
    found = []
    for column, base in (("position", np.zeros(len(calls), np.uint64)), ("residue", _mixed(named)[gene])):
        known = calls[column].notna().to_numpy()
        token = _mixed(base[known] + calls[column][known].to_numpy(np.uint64))
        leading = _lowest(token, group[known], 2 * len(patients), first)
        leading[1::2, first_silent:] = 0
        one, other = np.array(list(combinations(range(first), 2))).T
        rows, pair = np.nonzero(leading[:, other])
        hashes = _mixed(_mixed(leading[rows, one[pair]]) + leading[rows, other[pair]]).astype(np.uint32)
        found.append(pd.DataFrame({"patient": rows // 2, "hash": hashes}))
    return pd.concat(found)


def _lowest(token: NDArray[np.uint64], group: Ints, groups: int, count: int) -> NDArray[np.uint64]:
    """A row for each group, with its lowest distinct tokens in order. Zeros fill it up."""
    tokens, number = np.unique(token, return_inverse=True)
    group, number = np.divmod(distinct(group * len(tokens) + number), max(len(tokens), 1))
    place = np.arange(len(group)) - np.searchsorted(group, group)
    lowest, wanted = np.zeros((groups, count), np.uint64), place < count
    lowest[group[wanted], place[wanted]] = tokens[number[wanted]]
    return lowest


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64. A library's hash may change between releases, and an atlas file must outlive them."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))

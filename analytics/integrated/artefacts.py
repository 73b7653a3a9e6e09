"""Calls that recur without selection: slippage at repeats, faults of a batch, and germline variants."""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Mask, grouped
from drivergraph.analytics.integrated.events import FRAMESHIFT, MISSENSE, Coverage
from drivergraph.model.errors import examples
from drivergraph.model.lookup import positions

# A tumour is unstable if it has this many frameshifts, and they are this share of its calls.
UNSTABLE_CALLS, UNSTABLE_SHARE = 10, 0.1
# An allele is common with this weighted count, and this share of the patients.
COMMON_COUNT, COMMON_SHARE = 3, 0.01
# A tumour carries a few true hotspots. One with this many common alleles got them some other way.
TOO_MANY_COMMON = 5
# A true hotspot is clonal in many of its carriers. A faint call is under this, and a third of its tumour's top.
FAINT_FRACTION, FAINT_CARRIERS, FAINT_SHARE = 0.15, 5, 0.8
# An allele of fewer carriers must be under this in all of them, and under half of each tumour's top.
DIM_FRACTION = 0.2
# A gene with this many alleles, and this multiple of what its length explains, shows which base changes are in
# excess. Selection favours none, so one that makes up most of them, at twice its usual share, is an error.
MANY_ALLELES, EXCESS_FOLD, ALLELES_TO_TELL = 10, 8, 100
# One or two hits are all that a driver needs. A shower has this many in one gene, where its tumour explains this many.
SHOWER_CALLS, SHOWER_EXPECTED = 3, 0.02
# Backwards, these are their complements.
_BASES = pd.Index(list("ACGT"))
# Inherited variants sit at allele fractions of a half or one; somatic ones are diluted by normal cells.
HETEROZYGOUS, HOMOZYGOUS = (0.4, 0.6), 0.9
GERMLINE_CALLS, GERMLINE_SHARE = 30, 0.75


def may_have_slipped(calls: pd.DataFrame) -> pd.Series:
    """Which calls are frameshifts in an unstable tumour."""
    frameshift = calls["channel"] == FRAMESHIFT
    by_tumour = frameshift.groupby(calls["tumour"])
    enough = np.maximum(UNSTABLE_CALLS, UNSTABLE_SHARE * by_tumour.transform("size"))
    return frameshift & (by_tumour.transform("sum") >= enough)


def slippage(calls: pd.DataFrame) -> pd.Series:
    """Per call, how many unstable tumours have a frameshift at its site, if it is one of those; else 1."""
    slipped = calls[may_have_slipped(calls) & calls["site"].notna()]
    return slipped.groupby(["row", "site"])["row"].transform("size").reindex(calls.index, fill_value=1)


def _may_recur(calls: pd.DataFrame, column: str) -> Mask:
    """Which calls have a value in this column that another call in their gene has. Few do, and only they need study."""
    known = calls[column].notna().to_numpy()
    key = calls["row"].to_numpy() * 2**34 + calls[column].to_numpy(np.int64, na_value=0)
    return np.asarray(known & pd.Index(key).duplicated(keep=False))


def travelling_together(calls: pd.DataFrame, patients: int) -> pd.Series:
    """Per call, the carriers of its allele if most of them have too many common alleles; else 1."""
    placed = calls[["tumour", "row", "site", "position", "alt", "weight", "vaf"]][
        (calls["channel"] != FRAMESHIFT) & _may_recur(calls, "site")
    ]
    allele = placed.groupby(["row", "site", "position", "alt"], dropna=False, sort=False).ngroup()
    weighted = placed["weight"].groupby(allele).transform("sum")
    common = placed[weighted >= max(COMMON_COUNT, COMMON_SHARE * patients)]
    crowded = common.groupby("tumour")["row"].transform("nunique") >= TOO_MANY_COMMON
    by_allele = (crowded * common["weight"]).groupby(allele[common.index])
    suspect = by_allele.transform("sum") > weighted[common.index] / 2
    if common.loc[crowded, "tumour"].nunique() > patients / 2:
        # Where nearly everyone is crowded, as without matched normals, true hotspots show by being diluted.
        suspect &= ~(common["vaf"].groupby(allele[common.index]).transform("median") < HETEROZYGOUS[0])
    return by_allele.transform("size")[suspect].reindex(calls.index, fill_value=1)


def faint(calls: pd.DataFrame) -> pd.Series:
    """Per call, the carriers of its allele if it is faint in nearly all of them, as a sequencing error is; else 1."""
    measured = calls[["tumour", "row", "position", "alt", "vaf"]][
        calls["vaf"].notna() & calls["position"].notna()
    ]
    recur = _may_recur(measured, "position")
    measured, highest = measured[recur], measured.groupby("tumour")["vaf"].transform("max")[recur]
    allele = measured.groupby(["row", "position", "alt"], dropna=False, sort=False).ngroup()
    low = (measured["vaf"] < np.minimum(FAINT_FRACTION, highest / 3)).groupby(allele)
    dim = (measured["vaf"] < np.minimum(DIM_FRACTION, highest / 2)).groupby(allele)
    carriers = low.transform("size")
    suspect = (low.transform("mean") >= FAINT_SHARE).where(carriers >= FAINT_CARRIERS, dim.transform("all"))
    return carriers[suspect].reindex(calls.index, fill_value=1)


def polymerase_errors(calls: pd.DataFrame, opportunity: Floats) -> Mask:
    """Which calls have a base change that floods some genes, as errors do in those sequenced again by PCR.

    `opportunity` is each gene's length times the patients sequenced for it.
    """
    ref, alt = (positions(calls[column], _BASES) for column in ("ref", "alt"))
    # A change counts with the same one read on the other strand.
    change = np.where((ref < 0) | (alt < 0), -1, np.minimum(4 * ref + alt, 4 * (3 - ref) + 3 - alt))
    known = (change >= 0) & calls["position"].notna().to_numpy()
    place = calls["position"].to_numpy(np.int64, na_value=0) * len(opportunity) + calls["row"].to_numpy()
    places, changes = np.divmod(pd.unique((16 * place + change)[known]), 16)
    row = places % len(opportunity)
    count = np.bincount(row, minlength=len(opportunity))
    expected = len(row) * opportunity / opportunity.sum()
    flooded = changes[((count >= MANY_ALLELES) & (count > EXCESS_FOLD * expected))[row]]
    if len(flooded) < ALLELES_TO_TELL:
        return np.zeros(len(calls), dtype=bool)
    share, usual = (np.bincount(some, minlength=16) / len(some) for some in (flooded, changes))
    return np.isin(change, np.flatnonzero(share > np.maximum(0.5, 2 * usual)))


def showered(calls: pd.DataFrame, length: Floats, coverage: Coverage) -> pd.Series:
    """Which calls fell on one gene of one tumour in a shower, as in the somatic hypermutation of lymphomas."""
    tumour, row = calls["tumour"].to_numpy(), calls["row"].to_numpy()
    mild = calls["channel"] <= MISSENSE
    _, pair = grouped(tumour * len(length) + row)
    hits = np.bincount(pair, mild)[pair]
    per_base = np.bincount(tumour, minlength=len(coverage.design)) / (
        coverage.share_of_exome(length) * length.sum()
    )
    return mild & (hits >= SHOWER_CALLS) & (per_base[tumour] * length[row] < SHOWER_EXPECTED)


def germline_warning(calls: pd.DataFrame) -> list[str]:
    """Name the patients most of whose calls have the allele fraction of an inherited variant."""
    measured = calls.loc[calls["vaf"].notna(), ["patient", "vaf"]]
    inherited = measured["vaf"].between(*HETEROZYGOUS) | (measured["vaf"] > HOMOZYGOUS)
    shares = inherited.groupby(measured["patient"]).agg(["mean", "size"])
    patients = shares.index[(shares["size"] >= GERMLINE_CALLS) & (shares["mean"] >= GERMLINE_SHARE)]
    if patients.empty:
        return []
    return [
        f"Warning: the calls of {examples(patients)} look germline: most have an allele fraction near 0.5 or 1. "
        "Unless the tumour is very pure, call against a matched normal or filter by population frequency."
    ]

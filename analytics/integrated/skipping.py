"""Splice mutations that make a protein without one exon. They act as in-frame changes do, and break nothing."""

import pandas as pd

from drivergraph.analytics.integrated.events import MISSENSE, NONSENSE

# Splice calls this many bases apart may be at the two ends of one exon.
EXON_BASES = 200
# An artefact at a splice site repeats one or two alleles; selection takes any that spoils it.
SKIPPING_ALLELES = 4


def with_skipped_exons(calls: pd.DataFrame) -> pd.DataFrame:
    """Where one exon's splice calls are most of a gene's truncating calls, count them as one missense site.

    The site is minus their first position.
    """
    truncating = calls[["patient", "gene", "consequence", "position", "alt"]][calls["channel"] >= NONSENSE]
    splice = truncating[(truncating["consequence"] == "splice") & truncating["position"].notna()]
    splice = splice.astype({"position": "float64"}).sort_values(["gene", "position"])
    exon = (~(splice.groupby("gene")["position"].diff() <= EXON_BASES)).cumsum()
    alleles = (~splice.duplicated(["gene", "position", "alt"])).groupby(exon).transform("sum")
    carriers = splice.groupby(exon)["patient"].transform("nunique")
    most = carriers > truncating.groupby("gene")["gene"].transform("size")[splice.index] / 2
    first = splice.groupby(exon)["position"].transform("min")
    return _as_missense(calls, -first[most & (alleles >= SKIPPING_ALLELES) & (carriers >= SKIPPING_ALLELES)])


def skipped_exons(calls: pd.DataFrame) -> pd.DataFrame | None:
    """The gene and position of each exon that `with_skipped_exons` found, if it found any."""
    found = calls[(calls["consequence"] == "splice") & (calls["channel"] == MISSENSE) & (calls["site"] < 0)]
    return (
        found[["gene"]].assign(position=-found["site"]).drop_duplicates(ignore_index=True)
        if len(found)
        else None
    )


def at_skipped_exons(calls: pd.DataFrame, exons: pd.DataFrame) -> pd.DataFrame:
    """The same for new calls, at a cohort's `skipped_exons`."""
    return _as_missense(calls, -near_exon(calls[calls["consequence"] == "splice"], exons, "position"))


def near_exon(splices: pd.DataFrame, exons: pd.DataFrame, column: str) -> pd.Series:
    """For the splice calls within an exon's length of a gene and position of `exons`, its `column`."""
    pairs = (
        splices[["gene"]].assign(call=splices.index, at=splices["position"].astype("float64")).merge(exons)
    )
    near = pairs[(pairs["at"] - pairs["position"]).abs() <= EXON_BASES].drop_duplicates("call")
    return near.set_index("call")[column]


def _as_missense(calls: pd.DataFrame, site: pd.Series) -> pd.DataFrame:
    site = site.reindex(calls.index)
    return calls.assign(
        channel=calls["channel"].mask(site.notna(), MISSENSE), site=site.fillna(calls["site"])
    )

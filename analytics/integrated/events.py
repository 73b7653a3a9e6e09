"""From calls to the events that are counted, and how much each tumour's events weigh."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Ints, Mask, beside_equal
from drivergraph.model.lookup import positions
from drivergraph.model.profiles import Profiles

# Each channel has a background of its own, since tumours and genes differ in them separately.
CHANNELS = ("silent", "missense", "nonsense", "frameshift")
SILENT, MISSENSE, NONSENSE, FRAMESHIFT = range(4)
CHANNEL_OF = {
    "silent": SILENT,
    **dict.fromkeys(["missense", "inframe", "stop_lost", "nonsilent"], MISSENSE),
    **dict.fromkeys(["nonsense", "splice", "start_lost"], NONSENSE),
    "frameshift": FRAMESHIFT,
}
# A tumour's own mix of channels is trusted as much as the cohort's once it has this many calls.
MIX_PRIOR_CALLS = 20
BURDEN_PRIOR_CALLS = 2
_READ = ["patient", "gene", "consequence", "protein_change", "residue", "position", "ref", "alt", "vaf"]
_ORDER = ["channel", "site", "position", "consequence", "protein_change", "vaf"]


def coding_calls(mutations: pd.DataFrame) -> pd.DataFrame:
    """The calls that fall in a channel, with `channel` and `site`, by patient and gene whatever the input's order.

    A site is the residue or, failing that, minus the genomic position; with neither it is missing.
    """
    channel = np.array([*CHANNEL_OF.values(), -1])[positions(mutations["consequence"], pd.Index(CHANNEL_OF))]
    site = mutations["residue"].fillna(-mutations["position"]).astype("float64")
    calls = mutations[_READ].assign(channel=channel, site=site)
    (patient, _), (gene, genes) = (pd.factorize(calls[name], sort=True) for name in ("patient", "gene"))
    pair, coding = patient * len(genes) + gene, np.flatnonzero(channel >= 0)
    order = coding[np.argsort(pair[coding], kind="stable")]
    # Only the few calls that share a patient and a gene need the slow sort by their other columns.
    tied = beside_equal(pair[order])
    rows = order[tied]
    within = calls[_ORDER].iloc[rows].set_axis(rows).assign(pair=pair[rows])
    order[tied] = within.sort_values(["pair", *_ORDER], kind="stable").index
    return calls.iloc[order].reset_index(drop=True)


def first_of(calls: pd.DataFrame, *columns: str) -> Mask:
    """Which `located` calls are the first of their tumour and gene with their values in these columns."""
    several = share_a_gene(calls)
    first = ~several
    first[several] = ~calls[["tumour", "row", *columns]][several].duplicated()
    return first


def share_a_gene(calls: pd.DataFrame) -> Mask:
    """Which `located` calls have another in the same gene of the same tumour. They stand next to each other."""
    return beside_equal(calls["tumour"].to_numpy() * 2**32 + calls["row"].to_numpy())


@dataclass(frozen=True, eq=False)
class Coverage:
    """`covers[design[p], g]` says whether gene g was sequenced in patient p. Design 0 is the exome."""

    design: Ints
    covers: Mask

    def over_patients(self, values: Floats) -> Floats:
        """Per gene, the sum of the rows of `values` (patients by channels) of those sequenced for it."""
        by_design = np.zeros((len(self.covers), values.shape[1]))
        np.add.at(by_design, self.design, values)
        return np.asarray(np.einsum("dg,dc->gc", self.covers, by_design))

    def share_of_exome(self, length: Floats) -> Floats:
        return np.asarray((self.covers * length).sum(axis=1)[self.design] / length.sum())


def located(calls: pd.DataFrame, profiles: Profiles, genes: pd.Index) -> tuple[pd.DataFrame, Coverage]:
    """Add `tumour` and `row`, the places of each call's patient and gene, and say what was sequenced.

    A call off a patient's panel shows that the panel covers that gene too.
    """
    patients = profiles.sequenced.sort_values()
    calls = calls.assign(tumour=positions(calls["patient"], patients), row=positions(calls["gene"], genes))
    panels = pd.Index(sorted(set(profiles.panel_of.values())), dtype="str")
    design = panels.get_indexer([profiles.panel_of.get(patient) for patient in patients]) + 1
    covers = np.stack([np.ones(len(genes), dtype=bool), *(genes.isin(profiles.panels[p]) for p in panels)])
    covers[design[calls["tumour"]], calls["row"]] = True
    return calls, Coverage(design, covers)


def tally(calls: pd.DataFrame, by: str, rows: int, weight: pd.Series | None = None) -> Floats:
    """Sums of `weight` (default: counts), with a row per value of the column `by` and a column per channel."""
    cell = calls[by].to_numpy() * len(CHANNELS) + calls["channel"].to_numpy()
    return np.bincount(cell, weight, rows * len(CHANNELS)).reshape(rows, len(CHANNELS)).astype(np.float64)


def burdens(
    calls: pd.DataFrame, coverage: Coverage, length: Floats, passenger: Floats, typical: Floats | None = None
) -> tuple[Floats, Floats]:
    """Each tumour's rate in each channel as a multiple of `typical`, and that: the median exome's calls.

    A gene counts as far as it is a `passenger`. Few calls say little, so rates are shrunk toward the typical.
    """
    counts = tally(calls, "tumour", len(coverage.design), passenger[calls["row"]] / calls["sharing"])
    totals = counts.sum(axis=1, keepdims=True)
    covered = np.maximum(coverage.share_of_exome(length * passenger + 1e-9), 1e-9)[:, None]
    if typical is None:
        mix = (counts / np.maximum(totals, 1)).sum(axis=0) + 1e-3
        typical = np.median(np.maximum(totals, 1) / covered) * mix / mix.sum()
    overall = (totals + BURDEN_PRIOR_CALLS) / (covered * typical.sum() + BURDEN_PRIOR_CALLS)
    usual_mix = typical / typical.sum()
    own_mix = (counts + MIX_PRIOR_CALLS * usual_mix) / (totals + MIX_PRIOR_CALLS)
    return overall * own_mix / usual_mix, typical


def weight_of(burden: Floats) -> Floats:
    """A tumour with ten times the typical burden counts a tenth per mutation."""
    return 1 / np.maximum(burden, 1)


def weighed(calls: pd.DataFrame, burden: Floats) -> pd.DataFrame:
    """Add each call's `burden` and `weight`. The `sharing` carriers of an artefact count as one between them."""
    own = burden[calls["tumour"], calls["channel"]]
    return calls.assign(burden=own, weight=weight_of(own) / calls["sharing"])

"""The chance that a call drives its tumour: the share of such calls, in such tumours, that is beyond background.

Calls here are non-silent and have their burdens. `row` is each one's row of the model's genes.
"""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Ints
from drivergraph.analytics.integrated.events import CHANNELS, MISSENSE, share_a_gene
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.recurrence import hotspot_chance

# The atlas's rate of a gene's drivers counts for this many calls, against the cohort's own.
ATLAS_CALLS = 0.5
_BY_KIND = ["missense", "truncating", "truncating"]
_IF_UNKNOWN = {"fold": 0.0, "relative": 1.0, "tumours": 0, "cancers": 0}


def with_variants(calls: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """Add what `VariantPrior.at` found of the calls. A splice call that skips an exon counts as missense."""
    columns = {
        name: found[name].reindex(calls.index, fill_value=value) for name, value in _IF_UNKNOWN.items()
    }
    return calls.assign(**columns, channel=calls["channel"].mask(calls.index.isin(found.index), MISSENSE))


def at_same_site(calls: pd.DataFrame, sites: pd.DataFrame) -> pd.DataFrame:
    """Per missense call: the other `carriers` at its site, their `weight`, and the gene's weight `elsewhere`.

    A call that is `counted` is among the sites already.
    """
    found = (
        calls[["gene", "site"]]
        .merge(sites, how="left")[["carriers", "weight", "elsewhere"]]
        .set_axis(calls.index)
    )
    found = found.assign(
        carriers=found["carriers"] - calls["counted"],
        weight=found["weight"] - calls["weight"] * calls["counted"],
    )
    return found.where((calls["channel"] == MISSENSE) & (found["carriers"] > 0), 0).clip(lower=0)


def driver_probability(calls: pd.DataFrame, model: CohortModel, row: Ints, site: pd.DataFrame) -> Floats:
    """Where the gene drives this cancer, the cohort's own excess decides. Where it does not, the atlas's few do."""
    genes, here = model.genes, (site["weight"] + calls["weight"]).to_numpy()
    hot, shared = np.zeros(len(calls)), site["carriers"].to_numpy() > 0
    hot[shared] = hotspot_chance(
        here[shared],
        (here + site["elsewhere"].to_numpy())[shared],
        genes["codons"].to_numpy()[row[shared]],
        model.site_shape,
    )
    excess = of_channel(calls, genes, row, "{}_excess") * (
        calls["relative"].to_numpy() if model.variants else 1
    )
    if_driver = (hot + (1 - hot) * _share(excess, calls, genes, row)) / calls["sharing"].to_numpy()
    chance = of_channel(calls, genes, row, "{}_chance", by_kind=True)
    if model.variants is None:
        return np.asarray(chance * if_driver)
    own = (calls["weight"] * calls["counted"]).to_numpy() * by_atlas_alone(calls, genes, row)
    found = np.maximum(of_channel(calls, genes, row, "found_{}", by_kind=True) - own, 0)
    predicted = of_channel(calls, genes, row, "predicted_{}", by_kind=True)
    borrowed = by_atlas_alone(calls, genes, row, (ATLAS_CALLS + found) / (ATLAS_CALLS + predicted))
    return np.asarray(chance * np.maximum(if_driver, borrowed) + (1 - chance) * borrowed)


def of_any_call(probability: Floats, calls: pd.DataFrame, genes: pd.DataFrame, row: Ints) -> Floats:
    """Per call, the chance that at least one of its gene's calls in its tumour drives.

    More calls cannot lift that above the chance that the gene is selected at all.
    """
    several = share_a_gene(calls)
    selected = of_channel(calls, genes, row, "{}_chance", by_kind=True)
    selected = (
        np.maximum(selected, genes["cancer_gene"].to_numpy()[row]) if "cancer_gene" in genes else selected
    )
    table = calls[["tumour", "row"]].assign(none=1 - probability, most=np.maximum(selected, probability))
    by_gene = table[several].groupby(["tumour", "row"])
    combined = probability.copy()
    combined[several] = np.minimum(1 - by_gene["none"].transform("prod"), by_gene["most"].transform("max"))
    return combined


def by_atlas_alone(calls: pd.DataFrame, genes: pd.DataFrame, row: Ints, scale: Floats | float = 1) -> Floats:
    """The probability if the gene's drivers were `scale` times as common here as in like cancers of the atlas."""
    missense = (calls["channel"] == MISSENSE).to_numpy()
    truncating = of_channel(calls, genes, row, "{}_rate") / np.maximum(
        (genes["nonsense_rate"] + genes["frameshift_rate"]).to_numpy()[row], 1e-12
    )
    excess = np.where(
        missense,
        calls["fold"] * genes["atlas_missense_rate"].to_numpy()[row],
        truncating * genes["atlas_truncating_excess"].to_numpy()[row],
    )
    share = _share(scale * genes["tissue_factor"].to_numpy()[row] * excess, calls, genes, row)
    # A residue that the atlas knows is no artefact for being faint here. A slipped repeat still is one.
    return np.asarray(share / np.where(missense, 1, calls["sharing"]))


def of_channel(
    calls: pd.DataFrame, genes: pd.DataFrame, row: Ints, column: str, *, by_kind: bool = False
) -> Floats:
    """Each call's value in the gene's column for its channel or, `by_kind`, for missense or truncating."""
    values = genes[
        [column.format(name) for name in (_BY_KIND if by_kind else CHANNELS[MISSENSE:])]
    ].to_numpy()
    return np.asarray(values[row, calls["channel"].to_numpy() - MISSENSE])


def _share(excess: Floats, calls: pd.DataFrame, genes: pd.DataFrame, row: Ints) -> Floats:
    by_chance = of_channel(calls, genes, row, "{}_rate") * calls["burden"].to_numpy()
    return np.asarray(excess / np.maximum(excess + by_chance, 1e-12))

"""The atlas as the prior of a cohort's model, and as the whole model of a tumour that has no cohort.

A model with an atlas has more columns per gene. `atlas_prior` is the gene's chance of driving this cancer before
the cohort is seen, and `tissue_factor` how much of that is owed to cancers like it. `atlas_missense_rate` and
`atlas_truncating_excess` are passenger and driver mutations per tumour of the atlas. The columns that start with
`predicted_` and `found_` are the driver mutations that the atlas predicts of the cohort, and those that it has.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, sums
from drivergraph.analytics.atlas.gene_prior import GenePrior
from drivergraph.analytics.atlas.lengths import knows_most
from drivergraph.analytics.atlas.overlap import shared_patients
from drivergraph.analytics.atlas.variant_prior import VariantPrior
from drivergraph.analytics.integrated import probability
from drivergraph.analytics.integrated.background import SILENT_PER_MISSENSE, standardised
from drivergraph.analytics.integrated.cohort_model import Expectation, Fit, fit_cohort
from drivergraph.analytics.integrated.events import MISSENSE, NONSENSE, SILENT, first_of
from drivergraph.analytics.integrated.evidence import Evidence
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.recurrence import SITE_SHAPE
from drivergraph.analytics.integrated.selection import DEFAULT_PRIOR
from drivergraph.analytics.integrated.topology import known_nearby
from drivergraph.model.atlas import Atlas
from drivergraph.model.errors import examples
from drivergraph.model.text import amount

# No gene is taken to drive a cancer on the atlas's word alone.
MOST_PRIOR = 0.6
# The chance that a cancer gene is selected in the same way, and at the same residues, in a new cancer.
SAME_ELSEWHERE = 0.85
_CONTEXT = ["constraint", "effective_size", "one_step", "two_steps"]


def applicable(atlas: Atlas, calls: pd.DataFrame) -> tuple[Atlas | None, list[str]]:
    """The atlas without the sources that share patients with these coding calls, and notes that say so."""
    atlas = atlas.named_like(pd.Index(calls["gene"].unique()))
    if len(calls) and not knows_most(atlas, calls["gene"]):
        return None, [
            f"The atlas '{atlas.name}' was not used: it knows few of the mutated genes, which are named like "
            f"{examples(calls['gene'].unique()[:3])}. It names genes by their HGNC symbols."
        ]
    shared = list(shared_patients(atlas, calls).index)
    if len(shared) == len(atlas.sources):
        return None, [
            f"The atlas '{atlas.name}' was not used: all its sources share patients with this cohort."
        ]
    atlas = atlas.without(shared)
    sources = atlas["sources"]
    tumours, cancers = sources["patients"].sum(), sources["cancer"].nunique()
    notes = [f"Used the atlas '{atlas.name}': {tumours:,} tumours of {amount(cancers, 'cancer type')}."]
    if shared:
        notes.append(f"Left out of the atlas, since some of these patients are in it: {', '.join(shared)}.")
    return atlas, notes


@dataclass(frozen=True, eq=False)
class Borrowed:
    """What an `applicable` atlas says before a cohort is fitted. `at_calls` is `variants.at` its coding calls."""

    atlas: Atlas
    prior: GenePrior
    variants: VariantPrior
    at_calls: pd.DataFrame

    @classmethod
    def of(cls, atlas: Atlas, calls: pd.DataFrame) -> "Borrowed":
        prior = GenePrior(atlas)
        variants = VariantPrior.of(atlas, prior)
        return cls(atlas, prior, variants, variants.at(calls))


def informed(evidence: Evidence, borrowed: Borrowed) -> tuple[CohortModel, pd.DataFrame]:
    """Fit the cohort again, with the atlas as its prior. Also returns the calls with their burdens."""
    own, atlas, prior = evidence.model.genes, borrowed.atlas, borrowed.prior
    own_chance = pd.Series(evidence.fit.chance, own.index).reindex(atlas.genes, fill_value=0).to_numpy()
    table = _gene_columns(
        atlas, prior, prior.tissue_factor(own_chance, evidence.design.profiles.cancer), own.index
    )
    calls = probability.with_variants(evidence.fit.calls, borrowed.at_calls)
    rate = standardised(
        np.log(table[["atlas_missense_rate"]].div(own["codons"], axis="index").where(lambda rate: rate > 0))
    )
    fit = fit_cohort(
        calls,
        evidence.coverage,
        3 * own["codons"],
        np.column_stack([evidence.predictors, rate]),
        _expectation(table, prior.table.reindex(own.index), own, calls),
        start=evidence.fit.chance,
    )
    if evidence.adjacency.nnz:
        steps = known_nearby(evidence.adjacency, table["cancer_gene"].to_numpy(), np.ones(len(own)))
        table = table.assign(one_step=steps[0], two_steps=steps[1], effective_size=own["effective_size"])
    if own["constraint"].notna().any():
        table["constraint"] = own["constraint"]
    # Counts and Bayes factors stay the cohort's own. Chances, rates and excesses rest on both.
    joint = fit.model.genes.filter(regex="_chance$|_rate$|_excess$|^passenger$|^q_value$")
    genes = own.assign(**joint, **table)
    model = replace(fit.model, genes=genes, variants=borrowed.variants)
    return replace(model, genes=genes.assign(**_found(model, fit))), fit.calls


def atlas_alone(atlas: Atlas, genes: pd.Index, cancer: str | None) -> CohortModel:
    """The model of a cohort of no patients. It can judge the variants of `genes`."""
    prior = GenePrior(atlas)
    pooled, sources = prior.table, atlas["sources"]
    table = _gene_columns(atlas, prior, prior.tissue_factor(None, cancer), atlas.genes)
    # Rates and burdens are reckoned from the typical tumour of the cancer's own type, where that is known.
    fold = _burden_of_type(atlas, cancer)
    truncating = fold * (pooled["truncating_expected"] / pooled["patients"]).fillna(0)
    frameshifts = np.average(sources["frameshift_share"], weights=sources["effective_patients"])
    rates = {
        "missense_rate": fold * table["atlas_missense_rate"],
        "nonsense_rate": truncating * (1 - frameshifts),
        "frameshift_rate": truncating * frameshifts,
    }
    nothing = [
        *("missense_chance", "truncating_chance", "missense_excess", "nonsense_excess", "frameshift_excess"),
        *("predicted_missense", "predicted_truncating", "found_missense", "found_truncating"),
    ]
    table = table.assign(
        codons=pooled["codons"], passenger=1 - pooled["cancer_gene"], **rates, **dict.fromkeys(nothing, 0.0)
    )
    typical = [(table[name] * table["passenger"]).sum() for name in rates]
    nowhere = {"gene": "str", "site": "float64"}
    return CohortModel(
        genes=table.assign(expression_level=np.nan),
        sites=_empty({**nowhere, "carriers": "int64", "weight": "float64", "elsewhere": "float64"}),
        artefacts=_empty({**nowhere, "channel": "int64", "sharing": "int64"}),
        typical=np.array([SILENT_PER_MISSENSE * typical[0], *typical]),
        site_shape=SITE_SHAPE,
        variants=VariantPrior.of(atlas, prior, only=genes),
    )


def _burden_of_type(atlas: Atlas, cancer: str | None) -> float:
    """The mutations of a typical tumour of this type, as a multiple of those of the whole atlas's."""
    sources, evidence = atlas["sources"], atlas["evidence"]
    same = (sources["cancer"] == cancer).to_numpy()
    if not same.any():
        return 1.0
    calls = np.bincount(evidence["source"].cat.codes, evidence["missense_expected"], len(sources))
    patients = sources["effective_patients"].to_numpy()
    return float(calls[same].sum() / patients[same].sum() / (calls.sum() / patients.sum()))


def _empty(columns: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(columns=list(columns)).astype(columns)


def _gene_columns(atlas: Atlas, prior: GenePrior, tissue_factor: Floats, genes: pd.Index) -> pd.DataFrame:
    pooled = prior.table
    per_tumour = 1 / pooled["patients"].where(pooled["patients"] > 0)

    def excess(kind: str) -> pd.Series:
        return (
            pooled[f"{kind}_chance"] * (pooled[kind] - pooled[f"{kind}_expected"]).clip(lower=0) * per_tumour
        )

    table = pd.DataFrame(
        {
            "atlas_prior": np.minimum(pooled["chance"] * tissue_factor, MOST_PRIOR),
            "tissue_factor": tissue_factor,
            "cancer_gene": pooled["cancer_gene"],
            "driven_cancers": pooled["cancers"],
            "atlas_missense_rate": pooled["missense_expected"] * per_tumour,
            "atlas_missense_excess": excess("missense"),
            "atlas_truncating_excess": excess("truncating"),
        }
    )
    unknown = {"atlas_prior": table["atlas_prior"].median(), "tissue_factor": 1.0}
    table = table.reindex(genes).fillna(unknown).fillna(0).astype({"driven_cancers": "int64"})
    return table.join(atlas["genes"][_CONTEXT].astype("float64").set_axis(atlas.genes))


def _expectation(
    table: pd.DataFrame, pooled: pd.DataFrame, own: pd.DataFrame, calls: pd.DataFrame
) -> Expectation:
    trust = SAME_ELSEWHERE * table["cancer_gene"].to_numpy()[:, None]
    only = pooled[["missense_only", "truncating_only"]].fillna(0).to_numpy()
    kinds = (
        trust * np.column_stack([only, np.maximum(1 - only.sum(axis=1), 0)])
        + (1 - trust) * DEFAULT_PRIOR.kinds
    )
    counted = (calls["channel"] == MISSENSE) & ~calls["neutral"]
    missense = calls[["tumour", "row", "site", "weight", "relative"]][counted]
    missense = missense[first_of(missense, "site")]
    # Were the gene a driver, this share of its calls would follow the atlas's residues, and the rest fall anywhere.
    share = (1 - own["expected"] / own["observed"].clip(lower=1)).clip(0.3, 0.9).to_numpy()[missense["row"]]
    gain = missense["weight"] * np.log(1 - share + share * missense["relative"])
    return Expectation(
        chance=table["atlas_prior"].to_numpy(),
        kinds=kinds,
        at_known_sites=sums(missense["row"], gain, len(own)),
        trust=np.maximum(SAME_ELSEWHERE * pooled["missense_chance"].fillna(0).to_numpy(), 1e-12),
    )


def _found(model: CohortModel, fit: Fit) -> dict[str, Floats]:
    genes, calls = model.genes, fit.calls.select_dtypes("number")[fit.calls["channel"] != SILENT]
    row = calls["row"].to_numpy()
    driving = calls["weight"].to_numpy() * probability.by_atlas_alone(calls, genes, row)
    columns = {}
    for kind, channel, of_kind in (
        ("missense", MISSENSE, calls["channel"] == MISSENSE),
        ("truncating", NONSENSE, calls["channel"] != MISSENSE),
    ):
        predicted = (
            genes["tissue_factor"] * genes[f"atlas_{kind}_excess"] * fit.counts.effective_patients[:, channel]
        )
        columns[f"predicted_{kind}"] = predicted.to_numpy()
        columns[f"found_{kind}"] = sums(row, driving * of_kind, len(genes))
    return columns

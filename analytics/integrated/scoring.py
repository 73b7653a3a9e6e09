"""From evidence to scores. A score is the sum of its parts, each a weight times one kind of evidence."""

import numpy as np
import pandas as pd
from pydantic import Field

from drivergraph.analytics.arrays import Floats, Mask
from drivergraph.analytics.integrated.events import SILENT, share_a_gene
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.probability import (
    at_same_site,
    driver_probability,
    of_any_call,
    of_channel,
)
from drivergraph.analytics.method import Parameters
from drivergraph.analytics.ranks import rank_calls
from drivergraph.model.atlas import BUILT_IN
from drivergraph.model.lookup import positions
from drivergraph.model.mutations import CONSEQUENCES

# What a call repeats of its gene's row, so that one relationship explains it.
GENE_EVIDENCE = [
    "q_value",
    "own_q_value",
    "observed",
    "expected",
    "observed_truncating",
    "expected_truncating",
    "atlas_prior",
]
# Below this, one gene's chance of driving is as good as another's.
NEGLIGIBLE_PRIOR = 0.001
# Among thousands of genes, a log Bayes factor this large turns up by chance.
BY_CHANCE = 3


class Weights(Parameters):
    atlas: str = Field(BUILT_IN, description="The atlas of other cohorts to borrow evidence from, or none.")
    excess: float = Field(1.0, ge=0, description="Weight of the gene's mutations beyond its background.")
    truncation: float = Field(0.5, ge=0, description="Weight of the gene's excess of truncating mutations.")
    consequence: float = Field(
        0.5, ge=0, description="Weight of an excess of the patient's kind of mutation."
    )
    recurrence: float = Field(
        0.5, ge=0, description="Weight of other patients' mutations at the same residue."
    )
    hub: float = Field(0.4, ge=0, description="Weight of joining separate parts of the network.")
    neighbours: float = Field(0.8, ge=0, description="Weight of having drivers as neighbours.")
    constraint: float = Field(3.0, ge=0, description="Weight of intolerance to loss of function.")
    expression: float = Field(1.0, ge=0, description="Weight of the penalty for low expression.")
    prior: float = Field(1.25, ge=0, description="Weight of the gene's chance of driving, by the atlas.")
    variant: float = Field(6.0, ge=0, description="With an atlas, the weight of the call's probability.")
    known: float = Field(
        0.75, ge=0, le=1, description="With known drivers, how far scores move to the learned ones."
    )
    confident: float = Field(0.8, gt=0, le=1, description="Probability from which a call is confident.")
    fdr: float = Field(0.1, gt=0, le=1, description="Largest q-value in the cohort's list of genes.")


def strength(log_factor: pd.Series) -> pd.Series:
    """Near zero for no evidence, then the logarithm of it, so that no one kind drowns the rest."""
    return np.log1p(np.logaddexp(0, log_factor))


def gene_parts(genes: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    """The parts that all carriers of a gene share. Evidence that is missing adds nothing."""
    parts = {
        "from_hub": weights.hub * np.log1p(genes["effective_size"]),
        "from_constraint": weights.constraint * (genes["constraint"] - 0.5),
        "from_expression": expression_part(genes["expression_level"], weights),
    }
    if has_cohort(genes):
        parts["from_excess"] = weights.excess * strength(genes["log_factor"] - BY_CHANCE)
        parts["from_truncation"] = weights.truncation * strength(genes["truncating_log_factor"])
    if "atlas_prior" in genes:
        parts["from_prior"] = weights.prior * np.log1p(genes["atlas_prior"] / NEGLIGIBLE_PRIOR)
        nearby = genes["one_step"] / 2 + genes["two_steps"]
    else:
        nearby = np.log((genes["neighbour_support"] + 1) / (genes["expected_support"] + 1))
    parts["from_neighbours"] = weights.neighbours * nearby
    return pd.DataFrame(parts).fillna(0.0)


def has_cohort(genes: pd.DataFrame) -> bool:
    return "observed" in genes


def expression_part(level: pd.Series, weights: Weights) -> pd.Series:
    """A penalty that grows from the median gene's level down."""
    return weights.expression * np.minimum(2 * level.fillna(1) - 1, 0)


def parts_of(table: pd.DataFrame) -> list[str]:
    return [column for column in table if column.startswith("from_")]


def total(table: pd.DataFrame) -> pd.Series:
    # Rounded so that equal evidence ties, whatever order it was summed in.
    return table[parts_of(table)].sum(axis="columns").round(9)


def score_calls(calls: pd.DataFrame, model: CohortModel, weights: Weights) -> pd.DataFrame:
    """One ranked row per patient and gene, for its most telling mutation.

    `calls` are coding calls with their burdens, and `counted` where the model counts them already.
    `model.genes` has their genes and its parts.
    """
    calls, genes = calls[calls["channel"] != SILENT].reset_index(drop=True), model.genes
    row = positions(calls["gene"], genes.index)
    site = at_same_site(calls, model.sites)
    of_gene = (
        genes[[*genes.columns.intersection(GENE_EVIDENCE), *parts_of(genes)]].iloc[row].reset_index(drop=True)
    )
    of_call = calls[["patient", "gene", "consequence", "protein_change", "residue", "vaf", "burden"]]
    table = pd.concat([of_call, of_gene], axis="columns")
    own = driver_probability(calls, model, row, site)
    table["probability"] = of_any_call(own, calls, genes, row)
    if has_cohort(genes):
        table = table.assign(
            same_residue=site["carriers"].astype("int64"),
            from_consequence=weights.consequence
            * strength(of_channel(calls, genes, row, "{}_log_factor", by_kind=True)),
            from_recurrence=weights.recurrence * np.log1p(site["weight"]),
        )
    if model.variants:
        # Cubed, so that a near-certain call goes before a doubtful one in a better-known gene.
        sure = table["probability"] ** 3
        in_cohort = table.filter(["from_excess", "from_truncation", "from_consequence"]).sum(axis="columns")
        table = table.assign(
            atlas_tumours=calls["tumours"],
            atlas_cancers=calls["cancers"],
            # The gene's excess in the cohort speaks for a call only as far as the call is part of it.
            from_variant=weights.variant * sure - (1 - sure) * in_cohort,
        )
    table["score"] = total(table)
    table = _most_telling(table, own, share_a_gene(calls))
    return rank_calls(table.assign(confident=table["probability"] >= weights.confident))


def _most_telling(table: pd.DataFrame, probability: Floats, several: Mask) -> pd.DataFrame:
    """Of the calls that are `several` in a patient's gene, keep one."""
    rivals, kept = table[["patient", "gene", "consequence", "score"]][several], ~several
    severity = positions(rivals["consequence"], pd.Index(CONSEQUENCES))
    order = np.lexsort([severity, -rivals["score"], -np.nan_to_num(probability[several]).round(9)])
    kept[rivals.iloc[order].drop_duplicates(["patient", "gene"]).index] = True
    return table[kept]

"""From evidence to scores. A score is the sum of its parts, each a weight times one kind of evidence."""

import numpy as np
import pandas as pd
from pydantic import Field

from drivergraph.analytics.integrated.events import CHANNELS, MISSENSE, SILENT, Floats
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.recurrence import hotspot_chance
from drivergraph.analytics.method import Parameters
from drivergraph.analytics.ranks import rank_calls
from drivergraph.model.mutations import CONSEQUENCES
from drivergraph.model.network import positions

# What a call repeats of its gene's row, so that one relationship explains it.
GENE_EVIDENCE = ["q_value", "observed", "expected", "observed_truncating", "expected_truncating"]
# Among thousands of genes, a log Bayes factor this large turns up by chance.
BY_CHANCE = 3


class Weights(Parameters):
    excess: float = Field(1.0, ge=0, description="Weight of the gene's mutations beyond its background.")
    truncation: float = Field(0.5, ge=0, description="Weight of the gene's excess of truncating mutations.")
    consequence: float = Field(
        0.5, ge=0, description="Weight of an excess of the patient's kind of mutation."
    )
    recurrence: float = Field(
        0.5, ge=0, description="Weight of other patients' mutations at the same residue."
    )
    hub: float = Field(0.4, ge=0, description="Weight of joining separate parts of the network.")
    neighbours: float = Field(0.8, ge=0, description="Weight of neighbours with an excess of mutations.")
    constraint: float = Field(3.0, ge=0, description="Weight of intolerance to loss of function.")
    expression: float = Field(1.0, ge=0, description="Weight of the penalty for low expression.")
    known: float = Field(
        0.75, ge=0, le=1, description="With --known, how far scores move to the learned ones."
    )
    confident: float = Field(0.8, gt=0, le=1, description="Probability from which a call is confident.")
    fdr: float = Field(0.1, gt=0, le=1, description="Largest q-value in the cohort's list of genes.")


def strength(log_factor: pd.Series) -> pd.Series:
    """Near zero for no evidence, then the logarithm of it, so that no one kind drowns the rest."""
    return np.log1p(np.logaddexp(0, log_factor))


def gene_parts(genes: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    """The parts that all carriers of a gene share. Evidence that is missing adds nothing."""
    enrichment = (genes["neighbour_support"] + 1) / (genes["expected_support"] + 1)
    parts = {
        "from_excess": weights.excess * strength(genes["log_factor"] - BY_CHANCE),
        "from_truncation": weights.truncation * strength(genes["truncating_log_factor"]),
        "from_hub": weights.hub * np.log1p(genes["effective_size"]),
        "from_neighbours": weights.neighbours * np.log(enrichment),
        "from_constraint": weights.constraint * (genes["constraint"] - 0.5),
        "from_expression": expression_part(genes["expression_level"], weights),
    }
    return pd.DataFrame(parts).fillna(0.0)


def expression_part(level: pd.Series, weights: Weights) -> pd.Series:
    """A penalty that grows from the median gene's level down."""
    return weights.expression * np.minimum(2 * level.fillna(1) - 1, 0)


def parts_of(table: pd.DataFrame) -> list[str]:
    return [column for column in table if column.startswith("from_")]


def total(table: pd.DataFrame) -> pd.Series:
    # Rounded so that equal evidence ties, whatever order it was summed in.
    return table[parts_of(table)].sum(axis="columns").round(9)


def score_calls(
    calls: pd.DataFrame, model: CohortModel, weights: Weights, *, in_cohort: bool
) -> pd.DataFrame:
    """One ranked row per patient and gene, for its most telling mutation.

    `calls` are coding calls with their burdens, and `model.genes` has their genes and its parts.
    """
    calls = calls[calls["channel"] != SILENT].reset_index(drop=True)
    row = positions(calls["gene"], model.genes.index)
    needed = [*GENE_EVIDENCE, *parts_of(model.genes), "codons"]
    gene = model.genes[needed].iloc[row].reset_index(drop=True)
    others, votes, elsewhere = _at_same_site(calls, model.sites, in_cohort)

    def of_channel(suffix: str, *, truncating: bool = False) -> Floats:
        names = ["missense", "truncating", "truncating"] if truncating else CHANNELS[MISSENSE:]
        values = model.genes[[f"{name}_{suffix}" for name in names]].to_numpy()
        return np.asarray(values[row, calls["channel"].to_numpy() - MISSENSE])

    own = calls["weight"].to_numpy()
    hot = np.zeros(len(calls))
    shared = others > 0
    hot[shared] = hotspot_chance(
        (votes + own)[shared],
        (votes + own + elsewhere)[shared],
        gene["codons"].to_numpy()[shared],
        model.site_shape,
    )
    excess, by_chance = of_channel("excess"), of_channel("rate") * calls["burden"].to_numpy()
    probability = of_channel("chance", truncating=True) * (
        hot + (1 - hot) * excess / np.maximum(excess + by_chance, 1e-12)
    )
    table = pd.concat(
        [calls[["patient", "gene", "consequence", "protein_change", "residue", "vaf", "burden"]], gene],
        axis="columns",
    )
    table = table.drop(columns=["codons"]).assign(
        same_residue=others,
        probability=probability / calls["sharing"],
        from_consequence=weights.consequence * strength(of_channel("log_factor", truncating=True)),
        from_recurrence=weights.recurrence * np.log1p(votes),
    )
    table["score"] = total(table)
    table = _most_telling(table)
    return rank_calls(table.assign(confident=table["probability"] >= weights.confident))


def _at_same_site(calls: pd.DataFrame, sites: pd.DataFrame, in_cohort: bool) -> tuple[Floats, Floats, Floats]:
    """Per missense call: the other carriers at its site, their votes, and the gene's votes elsewhere."""
    found = calls[["gene", "site"]].merge(sites, how="left")[["carriers", "weight", "elsewhere"]]
    if in_cohort:
        found = found.assign(carriers=found["carriers"] - 1, weight=found["weight"] - calls["weight"])
    found = found.where((calls["channel"] == MISSENSE) & (found["carriers"] > 0), 0).clip(lower=0)
    return found["carriers"].to_numpy(np.int64), found["weight"].to_numpy(), found["elsewhere"].to_numpy()


def _most_telling(table: pd.DataFrame) -> pd.DataFrame:
    severity = positions(table["consequence"], pd.Index(CONSEQUENCES))
    order = np.lexsort([severity, -table["score"], -table["probability"].fillna(0).round(9)])
    return table.iloc[order].drop_duplicates(["patient", "gene"])

"""Ranking tumours that were not in the cohort. They are judged by its evidence, and add nothing to it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from drivergraph.analytics.integrated import artefacts, events
from drivergraph.analytics.integrated.context import percentile
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.scoring import Weights, expression_part, gene_parts, score_calls, total
from drivergraph.analytics.ranks import rank_calls
from drivergraph.model.errors import InputError, examples
from drivergraph.model.mutations import TRUNCATING
from drivergraph.model.network import positions
from drivergraph.model.profiles import Expression, Profiles

# Below this burden the calls may be a panel's or a selection, which would inflate every probability.
FEW_FOR_AN_EXOME = 0.2
_UNKNOWN_IF_UNSEEN = ["constraint", "expression_level"]


def with_genes(model: CohortModel, genes: pd.Series, weights: Weights) -> CohortModel:
    """Add those of `genes` that the cohort never met, with no evidence either way."""
    unseen = pd.Index(genes.unique(), name="gene").difference(model.genes.index)
    if len(genes) and len(unseen) == genes.nunique():
        raise InputError(
            f"None of the mutated genes ({examples(unseen, 3)}) is known to the run, whose genes are named like "
            f"{examples(model.genes.index, 3)}. Name genes alike in both."
        )
    rows = pd.DataFrame(0, index=unseen, columns=model.genes.columns).astype(model.genes.dtypes)
    rows = rows.assign(q_value=1.0, codons=1.0, **dict.fromkeys(_UNKNOWN_IF_UNSEEN, np.nan))
    rows = rows.assign(**gene_parts(rows, weights))
    return replace(model, genes=pd.concat([model.genes, rows]))


def score_newcomers(profiles: Profiles, model: CohortModel, weights: Weights) -> pd.DataFrame:
    """Calls with the columns of a run's. `model` must have every mutated gene: see `with_genes`."""
    genes = model.genes
    calls, coverage = events.located(events.coding_calls(profiles.mutations), profiles, genes.index)
    sharing = calls[["gene", "channel", "site"]].merge(model.artefacts, how="left")["sharing"].fillna(1)
    stable_frameshift = (calls["channel"] == events.FRAMESHIFT) & ~artefacts.may_have_slipped(calls)
    calls["sharing"] = sharing.mask(stable_frameshift, 1)
    burden, _ = events.burdens(
        calls, coverage, genes["codons"].to_numpy(), genes["passenger"].to_numpy(), model.typical
    )
    partial = (burden[:, events.MISSENSE] < FEW_FOR_AN_EXOME) & (coverage.design == 0)
    burden[partial] = 1
    scored = score_calls(events.weighed(calls, burden), model, weights, in_cohort=False)
    scored["burden_assumed"] = scored["patient"].isin(profiles.sequenced.sort_values()[partial])
    return (
        _with_own_expression(scored, profiles.expression, genes, weights) if profiles.expression else scored
    )


def _with_own_expression(
    calls: pd.DataFrame, expression: Expression, genes: pd.DataFrame, weights: Weights
) -> pd.DataFrame:
    """A gene counts as expressed if it is in the cohort or in this tumour.

    Truncation destroys its own transcript, so there a low level is not held against the gene.
    """
    levels = percentile(expression.values)
    row, column = positions(calls["gene"], levels.index), positions(calls["patient"], levels.columns)
    own = pd.Series(levels.to_numpy()[row, column]).where((row >= 0) & (column >= 0))
    usual = calls["gene"].map(genes["expression_level"])
    level = np.fmax(usual, own.mask(calls["consequence"].isin(TRUNCATING) & usual.isna()))
    calls = calls.assign(own_expression=own, from_expression=expression_part(level, weights))
    return rank_calls(calls.assign(score=total(calls)))

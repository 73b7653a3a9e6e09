"""Ranking tumours that were not in the cohort. They are judged by its evidence, and add nothing to it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.integrated import artefacts, events, kinds
from drivergraph.analytics.integrated.context import percentile
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.probability import with_variants
from drivergraph.analytics.integrated.scoring import Weights, expression_part, gene_parts, score_calls, total
from drivergraph.analytics.integrated.skipping import at_skipped_exons
from drivergraph.analytics.ranks import rank_calls
from drivergraph.model.errors import InputError, examples
from drivergraph.model.lookup import among, positions
from drivergraph.model.mutations import TRUNCATING
from drivergraph.model.profiles import Expression, Profiles

# Below this burden the calls may be a panel's or a selection, which would inflate every probability.
FEW_FOR_AN_EXOME = 0.2
# A tumour has at most this many drivers. Further calls in cancer genes show a panel's burden.
MOST_DRIVERS = 8
_IF_UNSEEN = {
    **dict.fromkeys(["q_value", "own_q_value", "codons", "tissue_factor"], 1.0),
    **dict.fromkeys(["constraint", "expression_level"], np.nan),
}


def with_genes(model: CohortModel, genes: pd.Series, weights: Weights) -> CohortModel:
    """Add those of `genes` that the cohort never met, with no evidence either way."""
    unseen = pd.Index(genes.unique(), name="gene").difference(model.genes.index)
    if len(genes) and len(unseen) == genes.nunique():
        raise InputError(
            f"None of the mutated genes ({examples(unseen, 3)}) is known to the run or atlas, whose genes "
            f"are named like {examples(model.genes.index, 3)}. Name genes alike in both."
        )
    rows = pd.DataFrame(0, index=unseen, columns=model.genes.columns).astype(model.genes.dtypes)
    rows = rows.assign(**{column: value for column, value in _IF_UNSEEN.items() if column in rows})
    rows = rows.assign(**gene_parts(rows, weights))
    return replace(model, genes=pd.concat([model.genes, rows]))


def score_newcomers(profiles: Profiles, model: CohortModel, weights: Weights) -> pd.DataFrame:
    """Calls with the columns of a run's. `model` must have every mutated gene: see `with_genes`."""
    if profiles.nonsilent.empty:
        calls = kinds.no_calls().assign(rank=0, confident=False, burden_assumed=False)
    elif "missense_rate" not in model.genes:
        raise InputError("The run had neither mutations nor an atlas, so it cannot judge mutations.")
    else:
        calls = _score_mutations(profiles, model, weights)
    calls = kinds.with_newcomers(calls, profiles, model, weights)
    return calls.assign(burden_assumed=calls["burden_assumed"].fillna(False).astype(bool))


def _score_mutations(profiles: Profiles, model: CohortModel, weights: Weights) -> pd.DataFrame:
    calls = as_newcomers(profiles, model)
    scored = score_calls(calls, model, weights)
    scored["burden_assumed"] = among(scored["patient"], calls["patient"][calls["burden_assumed"]])
    return (
        _with_own_expression(scored, profiles.expression, model.genes, weights)
        if profiles.expression
        else scored
    )


def as_newcomers(profiles: Profiles, model: CohortModel) -> pd.DataFrame:
    """The coding calls, ready for `score_calls`."""
    genes = model.genes
    calls, coverage = events.located(events.coding_calls(profiles.mutations), profiles, genes.index)
    calls = calls if model.skipped_exons is None else at_skipped_exons(calls, model.skipped_exons)
    calls = with_variants(calls, model.variants.at(calls)) if model.variants else calls
    sharing = calls[["gene", "channel", "site"]].merge(model.artefacts, how="left")["sharing"].fillna(1)
    stable_frameshift = (calls["channel"] == events.FRAMESHIFT) & ~artefacts.may_have_slipped(calls)
    calls["sharing"] = sharing.mask(stable_frameshift, 1)
    bases = 3 * genes["codons"].to_numpy()
    counted = calls.assign(
        channel=calls["channel"].mask(artefacts.showered(calls, bases, coverage), events.SILENT)
    )
    burden, _ = events.burdens(counted, coverage, bases, genes["passenger"].to_numpy(), model.typical)
    undeclared = coverage.design == 0
    partial = (burden[:, events.MISSENSE] < FEW_FOR_AN_EXOME) & undeclared
    burden[partial] = 1
    if model.variants:
        on_panel = _burden_in_cancer_genes(calls, model, len(burden)) * undeclared
        burden = np.maximum(burden, on_panel[:, None])
    return events.weighed(calls, burden).assign(counted=False, burden_assumed=partial[calls["tumour"]])


def _burden_in_cancer_genes(calls: pd.DataFrame, model: CohortModel, tumours: int) -> Floats:
    """For a tumour whose calls crowd into cancer genes, as a panel's do, the least burden that explains them."""
    cancer_gene, rate = model.genes["cancer_gene"].to_numpy(), model.genes["missense_rate"].to_numpy()
    inside = np.bincount(calls["tumour"], cancer_gene[calls["row"]], tumours)
    crowded = inside > np.bincount(calls["tumour"], minlength=tumours) / 3
    typical = model.typical.sum() * (cancer_gene * rate).sum() / rate.sum()
    return np.asarray(crowded * (inside - MOST_DRIVERS) / max(typical, 1e-9))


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

"""The record of the default method."""

from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd

from drivergraph.analytics.atlas.builtin import built_in, chosen_atlas
from drivergraph.analytics.atlas.lengths import with_lengths
from drivergraph.analytics.integrated import kinds, with_atlas
from drivergraph.analytics.integrated.evidence import Evidence, calls_of_people, gather
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.newcomers import as_newcomers
from drivergraph.analytics.integrated.notes import describe
from drivergraph.analytics.integrated.scoring import (
    GENE_EVIDENCE,
    Weights,
    gene_parts,
    parts_of,
    score_calls,
    total,
)
from drivergraph.analytics.integrated.unmutated import rank_unmutated
from drivergraph.analytics.method import Method
from drivergraph.analytics.ranks import rank_genes
from drivergraph.analytics.threads import meanwhile
from drivergraph.model.atlas import BUILT_IN, Atlas
from drivergraph.model.inputs import Inputs
from drivergraph.model.lookup import among
from drivergraph.model.ranking import Ranking

CONTEXT = [
    *("degree", "effective_size", "neighbour_support", "expected_support", "constraint", "expression_level"),
    "driven_cancers",
]


def _rank(inputs: Inputs, settings: Weights, seed: int) -> Ranking:
    if inputs.profiles.nonsilent.empty and (inputs.has("copy_changes") or inputs.has("fusions")):
        return rank_unmutated(inputs, settings)
    inputs = inputs.stage("integrated inputs", (), partial(_with_gene_lengths, inputs)) or inputs
    evidence, model, coding, atlas, notes = inputs.stage(
        "integrated model", settings.atlas, lambda: _fit(inputs, settings.atlas)
    )
    genes = model.genes.join(gene_parts(model.genes, settings))
    if inputs.known is not None:
        from drivergraph.analytics.integrated.learned import learned_correction

        genes["from_known"] = settings.known * learned_correction(
            genes, evidence.adjacency, inputs.known, seed
        )
    model = replace(model, genes=genes)
    calls = score_calls(coding, model, settings)

    by_gene = calls[["gene", "confident"]][among(calls["patient"], evidence.design.people.sequenced)].groupby(
        "gene"
    )
    listed = genes.loc[
        genes["observed"] > 0, [*genes.columns.intersection([*GENE_EVIDENCE, *CONTEXT]), *parts_of(genes)]
    ]
    listed = listed.assign(
        score=total(listed),
        carriers=by_gene.size(),
        confident_carriers=by_gene["confident"].sum(),
        listed=listed["q_value"] <= settings.fdr,
    )
    of_mutations = Ranking(
        calls=calls,
        # A gene with a significant excess goes before any without, however good that one's network context.
        genes=rank_genes(listed.reset_index(), first="listed"),
        summary={
            "sequenced": len(evidence.design.people.sequenced),
            "patients_with_confident_driver": int(calls.loc[calls["confident"], "patient"].nunique()),
            "listed_genes": int(listed["listed"].sum()),
            **({"atlas": atlas.name, "left_out_of_atlas": list(atlas.left_out)} if atlas else {}),
        },
        notes=[*describe(inputs, evidence, calls, with_atlas=atlas is not None), *notes],
    )
    return kinds.with_other_kinds(of_mutations, model, inputs, atlas, settings)


def _preload(settings: Weights) -> None:
    if settings.atlas == BUILT_IN:
        built_in()
    # Scoring against a fitted model never needs it, so it is not imported at the top.
    import_module("scipy.optimize")


def _with_gene_lengths(inputs: Inputs) -> Inputs | None:
    """Lengths are no evidence, so an atlas lends them even to a run that uses none. None if it has none to add."""
    if inputs.covariates is not None and inputs.covariates.length.notna().any():
        return None
    covariates = with_lengths(
        inputs.covariates, inputs.atlas or built_in(), inputs.profiles.nonsilent["gene"]
    )
    return None if covariates is inputs.covariates else replace(inputs, covariates=covariates)


def _fit(
    inputs: Inputs, atlas_name: str
) -> tuple[Evidence, CohortModel, pd.DataFrame, Atlas | None, list[str]]:
    """All that no weight changes: the evidence, the model, every patient's coding calls, and the atlas used."""
    borrowing = meanwhile(partial(_borrow, inputs, atlas_name, calls_of_people(inputs)))
    evidence = gather(inputs)
    borrowed, notes = borrowing.result()
    model, calls = (
        with_atlas.informed(evidence, borrowed) if borrowed else (evidence.model, evidence.fit.calls)
    )
    genes = model.genes.assign(own_q_value=evidence.model.genes["q_value"])
    if not evidence.testable:
        genes[["q_value", "own_q_value", "missense_chance", "truncating_chance"]] = np.nan
    model = replace(model, genes=genes)
    return (
        evidence,
        model,
        _with_repeats(calls.assign(counted=~calls["neutral"]), evidence, model),
        borrowed.atlas if borrowed else None,
        notes,
    )


def _borrow(
    inputs: Inputs, atlas_name: str, calls: pd.DataFrame
) -> tuple[with_atlas.Borrowed | None, list[str]]:
    if (atlas := chosen_atlas(atlas_name, inputs.atlas)) is None:
        return None, []
    usable, notes = with_atlas.applicable(atlas, kinds.in_people(inputs, atlas).beside(calls))
    return with_atlas.Borrowed.of(usable, calls) if usable else None, notes


def _with_repeats(calls: pd.DataFrame, evidence: Evidence, model: CohortModel) -> pd.DataFrame:
    """Add a person's further samples. They are no evidence, and their person's own calls are no recurrence."""
    design = evidence.design
    repeats = design.profiles.sequenced.difference(design.people.sequenced)
    if repeats.empty:
        return calls
    more = as_newcomers(design.profiles.of_patients(repeats), model)
    same = ["patient", "gene", "site"]
    theirs = more[same].assign(patient=more["patient"].map(design.person_of))
    counted = theirs.merge(calls[[*same, "counted"]].drop_duplicates(same), how="left")["counted"].eq(True)
    return pd.concat([calls, more.assign(counted=counted)], ignore_index=True)


INTEGRATED = Method(
    name="integrated",
    summary="Ranks each patient's mutated, amplified, deleted and fused genes by selection and network context.",
    help=(
        "Compares each gene's mutations with a background that allows for its length, its silent calls, each "
        "tumour's burden and the sequenced panel. An atlas of other cohorts says which genes and residues are "
        "likely to drive before this cohort is seen. The gene's place in the network, its constraint and its "
        "expression add to the score, which is the sum of the from_ columns and orders a patient's genes. Where "
        "to stop is told by probability, the chance that such a mutation in such a tumour is in excess of "
        "background, and by each gene's q_value. No list of known drivers is used unless one is named; each "
        "gene is then scored by models that never saw its label, and probabilities and q-values stay as they are. "
        "Amplifications, deletions and fusions are ranked beside mutations, and either can stand in for them."
    ),
    needs=("mutations",),
    uses=(
        "network",
        "atlas",
        "expression",
        "normal",
        "covariates",
        "known",
        "copy_changes",
        "fusions",
        "positions",
    ),
    parameters=Weights,
    function=_rank,
    revision=2,
    preload=_preload,
)

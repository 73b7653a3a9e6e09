"""What a run lacked, and what looked wrong in its data."""

import pandas as pd

from drivergraph.analytics.integrated.artefacts import germline_warning
from drivergraph.analytics.integrated.events import SILENT
from drivergraph.analytics.integrated.evidence import Evidence
from drivergraph.analytics.integrated.recurrence import SITE_SHAPE
from drivergraph.model.errors import examples
from drivergraph.model.inputs import Inputs

FEW_PATIENTS = 30
HYPERMUTATED_FOLD = 10


def describe(inputs: Inputs, evidence: Evidence, calls: pd.DataFrame, *, with_atlas: bool) -> list[str]:
    sequenced, confident = len(inputs.profiles.sequenced), calls.loc[calls["confident"], "patient"].nunique()
    outcome = (
        f"{confident:,} of {sequenced:,} sequenced patients have a confident driver."
        if evidence.testable
        else "No probabilities or q-values: without gene lengths, protein positions or silent calls, a long "
        "gene cannot be told from a selected one. Give a table of genes with their lengths."
    )
    return [
        outcome,
        *_lacking(inputs, evidence, with_atlas),
        *_cautions(evidence),
        *germline_warning(evidence.fit.calls),
    ]


def _lacking(inputs: Inputs, evidence: Evidence, with_atlas: bool) -> list[str]:
    """An atlas stands in for gene lengths, constraint and the network."""
    calls, mutated = evidence.fit.calls, evidence.model.genes[evidence.model.genes["observed"] > 0]
    length = pd.Series() if inputs.covariates is None else inputs.covariates.length
    few_lengths = length.reindex(mutated.index).notna().mean() < 0.5
    z_scores = " (z-scores give none)" if inputs.profiles.expression else ""
    from_atlas = {
        "gene lengths, so they were estimated from mutated residues": few_lengths,
        "constraint, the gene covariates loeuf or pli": mutated["constraint"].isna().all(),
        "a network, so a gene's neighbours add nothing": inputs.network is None,
    }
    lacked = {
        **({} if with_atlas else from_atlas),
        "silent calls, so a gene's own mutability is unknown": (calls["channel"] != SILENT).all(),
        "protein positions, so recurrence is by genomic position at most": calls["residue"].isna().all(),
        f"expression levels{z_scores}, so unexpressed genes are not marked down": (
            mutated["expression_level"].isna().all()
        ),
    }
    notes = [f"Lacked {what}." for what, missing in lacked.items() if missing]
    if inputs.network and (outside := int((mutated["degree"] == 0).sum())):
        notes.append(
            f"{outside:,} of {len(mutated):,} mutated genes are outside the network, and were ranked without it."
        )
    if (patients := len(evidence.design.people.sequenced)) < FEW_PATIENTS and not with_atlas:
        notes.append(f"With {patients} sequenced and no atlas, only very frequent drivers can stand out.")
    return notes


def _cautions(evidence: Evidence) -> list[str]:
    calls, notes = evidence.fit.calls, []
    if errors := int(calls["error_prone"].sum()):
        notes.append(
            "Warning: one kind of base change floods a few genes, as PCR errors do in genes that were sequenced "
            f"again. Its {errors:,} calls are ranked, and are no evidence of selection."
        )
    if heavy := int((calls.groupby("patient")["burden"].median() >= HYPERMUTATED_FOLD).sum()):
        notes.append(
            f"Hypermutated tumours ({HYPERMUTATED_FOLD} times the median burden or more): {heavy:,}. "
            "They are ranked, and count for less as evidence."
        )
    if evidence.model.site_shape < SITE_SHAPE:
        notes.append(
            "Warning: passengers share residues far more often than is usual, so recurrence was trusted less. "
            "Check the calls for artefacts and germline variants."
        )
    suspect = calls[calls["suspect"]]
    if len(suspect):
        notes.append(
            f"Warning: {len(suspect):,} calls are alleles that recur together in the same patients, or always "
            "in few reads, as germline variants and artefacts do. Each such allele was counted once. "
            f"Genes: {examples(suspect['gene'].value_counts().index)}."
        )
    return notes

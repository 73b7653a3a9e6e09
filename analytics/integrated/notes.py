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


def describe(inputs: Inputs, evidence: Evidence, calls: pd.DataFrame) -> list[str]:
    sequenced, confident = len(inputs.profiles.sequenced), calls.loc[calls["confident"], "patient"].nunique()
    outcome = (
        f"{confident:,} of {sequenced:,} sequenced patients have a confident driver."
        if evidence.testable
        else "No probabilities or q-values: without gene lengths, protein positions or silent calls, a long "
        "gene cannot be told from a selected one. Load lengths with: load genes FILE."
    )
    return [outcome, *_lacking(inputs, evidence), *_cautions(evidence), *germline_warning(evidence.calls)]


def _lacking(inputs: Inputs, evidence: Evidence) -> list[str]:
    mutated = evidence.model.genes[evidence.model.genes["observed"] > 0]
    length = pd.Series() if inputs.covariates is None else inputs.covariates.length
    with_length = length.reindex(mutated.index).notna()
    no_levels, no_residues = mutated["expression_level"].isna().all(), evidence.calls["residue"].isna().all()
    lacked = {
        "gene lengths, so they were estimated from mutated residues (load genes FILE)": with_length.mean()
        < 0.5,
        "constraint, the columns loeuf or pli (load genes FILE)": mutated["constraint"].isna().all(),
        "silent calls, so a gene's own mutability is unknown": (evidence.calls["channel"] != SILENT).all(),
        "protein positions, so recurrence is by genomic position at most": no_residues,
        "expression levels (z-scores give none), so unexpressed genes are not marked down": no_levels,
    }
    notes = [f"Lacked {what}." for what, missing in lacked.items() if missing]
    if outside := int((mutated["degree"] == 0).sum()):
        notes.append(
            f"{outside:,} of {len(mutated):,} mutated genes are outside the network, and were ranked without it."
        )
    if (patients := len(inputs.profiles.sequenced)) < FEW_PATIENTS:
        notes.append(
            f"With {patients} sequenced, only very frequent drivers can stand out. To borrow the evidence of a "
            "larger cohort, use: score COHORT --mutations FILE."
        )
    return notes


def _cautions(evidence: Evidence) -> list[str]:
    calls, notes = evidence.calls, []
    if evidence.targeted:
        notes.append(
            f"The calls fall in only {calls['gene'].nunique():,} genes, so they were treated as a panel of those genes."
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

"""Explanations as text, JSON or TSV."""

import dataclasses
from collections.abc import Sequence

import pandas as pd

from drivergraph.cli.options import OutputFormat
from drivergraph.cli.output import note, say, show, show_json
from drivergraph.cli.rankings import show_calls
from drivergraph.model.explanation import Scored, TumourExplanation
from drivergraph.model.rows import Rows

VERDICTS_SHOWN = 20


def show_scored(scored: Scored, form: OutputFormat | None, *, evidence: bool) -> None:
    show_calls(Rows.of(scored.shown_ranking(evidence=evidence)), form, evidence=evidence)
    if len(scored.verdicts) <= VERDICTS_SHOWN:
        for patient, verdict in scored.verdicts.items():
            note(f"{patient}: {verdict}")
    else:
        driven = scored.ranking.loc[scored.ranking["confident"], "patient"].nunique()
        note(f"{driven:,} of {len(scored.verdicts):,} tumours have a confident driver.")
    note("For the reasons and any drug evidence, add --explain.")


def show_explanations(tumours: Sequence[TumourExplanation], form: OutputFormat | None) -> None:
    """Text, unless JSON (everything) or TSV (the parts of each score) is asked for."""
    if form == "json":
        show_json([dataclasses.asdict(tumour) for tumour in tumours])
    elif form == "tsv":
        rows = [
            (tumour.patient, gene.gene, *part)
            for tumour in tumours
            for gene in tumour.genes
            for part in gene.parts.to_numpy()
        ]
        show(pd.DataFrame(rows, columns=["patient", "gene", "evidence", "added", "why"]), form)
    else:
        for tumour in tumours:
            say(f"{tumour}\n")

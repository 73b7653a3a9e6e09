"""Why a tumour's genes rank as they do. Annotation is kept apart: no score rests on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from drivergraph.model.account import Account


@dataclass(frozen=True, eq=False)
class GeneExplanation:
    """`rank` and `score` are None if the run did not rank the gene. A table is empty where it does not apply."""

    gene: str
    rank: int | None
    score: float | None
    probability: float | None
    sentences: Sequence[str]  # the variant, the rank, and observed against expected counts
    parts: pd.DataFrame  # evidence, added, why; `added` sums to the score
    neighbours: pd.DataFrame  # neighbour, observed, expected, q_value, mutated_here
    rewired: pd.DataFrame  # neighbour, change
    other_runs: pd.DataFrame  # run, method, rank, mutated_rank, score
    annotation: Sequence[str]  # gene sets, hotspots and copy changes
    drugs: pd.DataFrame  # this gene's rows of TumourExplanation.drugs

    def tables(self) -> dict[str, pd.DataFrame]:
        """The evidence tables that have rows, by heading."""
        tables = {
            "What each kind of evidence added": self.parts,
            "Supporting neighbours": self.neighbours,
            "The patient's rewired edges": self.rewired,
            "Ranks under other runs": self.other_runs,
        }
        return {heading: table for heading, table in tables.items() if len(table)}


@dataclass(frozen=True, eq=False)
class TumourExplanation:
    """`ranking` has every gene that the run ranked for the patient, with its evidence and annotation.

    Its column `shown` marks the top genes, the confident ones, and known hotspots whatever their rank.
    """

    cohort: str
    run: str
    method: str
    patient: str
    verdict: str  # where the list stops, as in "No confident driver."
    ranking: pd.DataFrame
    genes: Sequence[GeneExplanation]
    hotspots: pd.DataFrame  # gene, protein_change, hotspot, tumours, rank
    copy_changes: pd.DataFrame  # gene, call, known_in
    drugs: pd.DataFrame  # the columns of the query patient-drugs, and also_resisted_by
    notes: Sequence[str]  # what was not assessed


@dataclass(frozen=True, eq=False)
class Scored:
    """New tumours ranked against a run, and the account of reading their files."""

    tumours: Sequence[TumourExplanation]
    account: Account

    @property
    def ranking(self) -> pd.DataFrame:
        return pd.concat([tumour.ranking for tumour in self.tumours], ignore_index=True)

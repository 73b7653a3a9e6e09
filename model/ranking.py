"""What a method returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from drivergraph.model.printing import Printable, Section, captioned, lines
from drivergraph.model.reference import PersonalEdges

# A run keeps this many genes per patient, and every mutated gene that it scored.
TOP_STORED = 100
_ROWS_PRINTED = 10
_COLUMNS_PRINTED = (
    "patient",
    "rank",
    "gene",
    "score",
    "protein_change",
    "probability",
    "q_value",
    "confident",
)


def ranks_first(ranked: pd.DataFrame) -> pd.DataFrame:
    """Calls or genes with their columns in the order of an exported table."""
    first = [name for name in ("patient", "rank", "gene", "score") if name in ranked]
    return ranked[[*first, *ranked.columns.drop(first)]]


@dataclass(frozen=True, eq=False)
class Embedding:
    """Vectors as rows, by gene and by patient. `key` fingerprints all that the gene vectors rest on."""

    genes: pd.DataFrame
    patients: pd.DataFrame
    key: str


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Printable):
    """`calls` has patient, gene, rank and score; `genes` has gene, rank and score, for the cohort.

    Further columns are evidence (numbers, booleans or text), stored as properties of the relationships.
    A method with a cohort list marks its members in a boolean column `listed` of `genes`.
    The runner adds `mutated` and `mutated_rank` to the calls.
    """

    calls: pd.DataFrame
    genes: pd.DataFrame
    rewired: PersonalEdges | None = None
    similar: pd.DataFrame | None = None  # gene_a, gene_b, score
    embedding: Embedding | None = None
    fitted: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # all that scoring a new tumour needs
    summary: Mapping[str, Any] = field(default_factory=dict)  # figures of the run, as JSON values
    notes: Sequence[str] = ()  # sentences for the run's account

    def sections(self) -> list[Section]:
        tables = {
            "genes": ("The cohort's best genes", self.genes),
            "calls": (
                "Each patient's first gene",
                self.calls[self.calls["rank"] == 1] if len(self.calls) else self.calls,
            ),
        }
        sections = lines(self.notes)
        for name, (caption, table) in tables.items():
            brief = table[[column for column in _COLUMNS_PRINTED if column in table]]
            sections += captioned(caption, brief, _ROWS_PRINTED, f"`.{name}` has every row and column")
        return sections

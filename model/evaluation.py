"""What evaluations and sweeps return, and the names of their settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from drivergraph.model.printing import Printable, Section, lines
from drivergraph.model.rows import Rows

if TYPE_CHECKING:
    import pandas as pd

    from drivergraph.model.reference import Variants

RANDOM = "random"
DEGREE = "degree"
FREQUENCY = "frequency"
FREQUENCY_X_DEGREE = "frequency x degree"
ATLAS_FREQUENCY = "atlas frequency"
RECURRENCE = "recurrence"
BASELINES = (RANDOM, DEGREE, FREQUENCY, FREQUENCY_X_DEGREE, ATLAS_FREQUENCY, RECURRENCE)
CEILING = "ceiling"

Protocol = Literal["patients", "personadrive", "lists", "genes", "variants"]
ShortLists = Literal["drop", "carry"]
Join = Literal["union", "intersection"]
GeneUniverse = Literal["ranked", "network", "mutated"]
Rule = Literal["borda", "condorcet"]

DEFAULT_KS = (1, 3, 5)
MIN_MUTATED = 5
DEFAULT_LIST_SIZE = 100
RARE_FREQUENCY = 0.05


@dataclass(frozen=True)
class Truth:
    """The known drivers to judge by. `name` says how they were chosen.

    A truth of single variants has `catalogues`, and its `genes` are those with a variant that is not neutral.
    """

    name: str
    genes: frozenset[str]
    catalogues: Mapping[str, "Variants"] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Printable):
    """Both tables start with the column run, which also names the baselines. `curves` is what a plot draws.

    Show the `notes` with them: they say who was judged, and whether a run beat the baselines.
    """

    protocol: Protocol
    truth: str
    table: "pd.DataFrame"
    curves: "pd.DataFrame"
    notes: Sequence[str]

    def sections(self) -> list[Section]:
        return [*lines(self.notes), Rows.of(self.table)]

"""The order of genes along the chromosomes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from drivergraph.analytics.arrays import Floats, Ints
from drivergraph.model.atlas import Atlas
from drivergraph.model.lookup import among
from drivergraph.model.positions import GenePositions

PLACE_COLUMNS = ["chromosome", "strand", "span"]
_USUAL_SPAN = 30_000
_LEAST_CODING = 0.85


@dataclass(frozen=True, eq=False)
class Genome:
    """`table` is indexed by gene, in order, and has PLACE_COLUMNS. A gene's place is its row number."""

    table: pd.DataFrame

    @classmethod
    def of_positions(cls, positions: GenePositions) -> "Genome":
        table = positions.table.set_index("gene")
        table = table.assign(
            strand=table["strand"].map({"+": 1, "-": -1}).fillna(0).astype("int64"),
            span=(table["end"] - table["start"] + 1).astype("float64"),
        )
        return cls(table[PLACE_COLUMNS])

    @classmethod
    def of_atlas(cls, atlas: Atlas) -> "Genome":
        places = atlas["places"].astype(
            {"gene": "str", "chromosome": "str", "strand": "int64", "span": "float64"}
        )
        return cls(places.sort_values("place").set_index("gene")[PLACE_COLUMNS])

    @property
    def genes(self) -> pd.Index:
        return self.table.index

    @cached_property
    def chromosome(self) -> Ints:
        """Numbered from 0, in order."""
        return np.asarray(pd.factorize(self.table["chromosome"])[0])

    @cached_property
    def span(self) -> Floats:
        """In bases, introns included."""
        return np.asarray(self.table["span"].fillna(_USUAL_SPAN), dtype=np.float64)

    @cached_property
    def bounds(self) -> Ints:
        """Each chromosome's first place, and lastly the number of genes."""
        return np.concatenate([[0], np.bincount(self.chromosome).cumsum()])

    @cached_property
    def from_end(self) -> Ints:
        """How many genes lie between each one and the nearer end of its chromosome."""
        place = np.arange(len(self.table))
        first, last = self.bounds[self.chromosome], self.bounds[self.chromosome + 1] - 1
        return np.asarray(np.minimum(place - first, last - place))

    def highest_within(self, values: Floats, reach: int) -> Floats:
        """For each row of `values`, the maximum over `reach` genes to either side on the chromosome."""
        return np.hstack([windows.max(axis=-1) for windows in self._windows(values, reach, -np.inf)])

    def sum_within(self, values: Floats, reach: int) -> Floats:
        return np.hstack([windows.sum(axis=-1) for windows in self._windows(values, reach, 0)])

    def _windows(self, values: Floats, reach: int, beyond_ends: float) -> Iterator[Floats]:
        for chromosome in np.split(values, self.bounds[1:-1], axis=1):
            padded = np.pad(chromosome, ((0, 0), (reach, reach)), constant_values=beyond_ends)
            yield sliding_window_view(padded, 2 * reach + 1, axis=1)


def choose_genome(positions: GenePositions | None, atlas: Atlas) -> Genome:
    """The loaded positions, or else the atlas's order. Of human genes only the coding ones count."""
    known = Genome.of_atlas(atlas)
    if positions is None:
        return known
    loaded = Genome.of_positions(positions)
    coding = among(loaded.genes, known.genes)
    mixed = coding.sum() > len(known.genes) / 2 and coding.mean() < _LEAST_CODING
    return Genome(loaded.table[coding]) if mixed else loaded

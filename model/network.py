"""A reference protein network."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.model.lookup import positions

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Network:
    """`edges` has gene_a, gene_b and, if the source gave one, score.

    A loaded network has no self-loops and holds each pair once, with gene_a < gene_b; a directed one holds
    each direction once, as gene_a acting on gene_b. Row order means nothing.
    """

    edges: pd.DataFrame
    directed: bool = False

    @cached_property
    def genes(self) -> pd.Index:
        """Every gene with an edge, sorted by symbol."""
        ends = pd.concat([self.edges["gene_a"], self.edges["gene_b"]])
        return pd.Index(ends.unique(), name="gene").sort_values()

    @cached_property
    def degree(self) -> pd.Series:
        """Distinct neighbours of each gene, whatever the direction."""
        return pd.Series(np.diff(self.adjacency().indptr), index=self.genes, name="degree")

    def ends(self, genes: pd.Index) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Positions in `genes` of both ends of each edge that lies within `genes`, without self-loops."""
        first, second = (positions(self.edges[end], genes) for end in ("gene_a", "gene_b"))
        inside = (first >= 0) & (second >= 0) & (first != second)
        return first[inside], second[inside]

    def adjacency(self, genes: pd.Index | None = None, *, keep_direction: bool = False) -> "csr_array":
        """The 0/1 matrix over `genes` (default: all); symmetric unless a direction exists and is kept."""
        from scipy.sparse import csr_array

        genes = self.genes if genes is None else genes
        rows, columns = self.ends(genes)
        if not (keep_direction and self.directed):
            rows, columns = np.concatenate([rows, columns]), np.concatenate([columns, rows])
        matrix = csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(genes), len(genes)))
        matrix.data[:] = 1.0
        return matrix

"""A reference protein network, and finding genes or patients among others."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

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


def positions(values: pd.Series | pd.Index, index: pd.Index) -> NDArray[np.intp]:
    """Where each text stands in `index`, or -1. Quicker than get_indexer, which makes a Python string of each."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return np.asarray(np.append(positions(values.dtype.categories, index), -1)[values.array.codes])
    found = pc.index_in(pa.array(values.astype("str")), pa.array(index.astype("str")), skip_nulls=True)
    return np.array(found.fill_null(-1), dtype=np.intp)


def among(values: pd.Series | pd.Index, others: pd.Series | pd.Index) -> NDArray[np.bool_]:
    """Like isin, which is slow on many `others` of text."""
    return positions(values, pd.Index(others)) >= 0

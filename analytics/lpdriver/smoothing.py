"""Stage 3, optional. A gene borrows from its network neighbours (WKNKN), as in the authors' program."""

import numpy as np

from drivergraph.analytics.arrays import Floats, Ints, Mask

LENDERS = 5
DECAY = 0.5


def smooth(matched: Mask, first: Ints, second: Ints) -> Floats:
    """Patients by genes. A gene borrows along the edges of which it is `second`, from the lowest `first`s."""
    borrower, lender = np.divmod(np.unique(second * matched.shape[1] + first), matched.shape[1])
    by_gene = np.ascontiguousarray(matched.T)
    smoothed = by_gene.astype(np.float64)
    genes, starts, counts = np.unique(borrower, return_index=True, return_counts=True)
    for gene, start, count in zip(genes, starts, np.minimum(counts, LENDERS), strict=True):
        borrowed = (by_gene[lender[start : start + count]] * DECAY ** np.arange(count)[:, None]).sum(axis=0)
        np.maximum(smoothed[gene], borrowed / count, out=smoothed[gene])
    return smoothed.T

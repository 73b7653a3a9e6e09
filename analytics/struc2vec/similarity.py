"""Links between genes whose propagated mutation profiles are alike."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import xlogy

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.bits import count_bits, pack_rows
from drivergraph.analytics.compiled import Turns, kernel, parallel_kernel
from drivergraph.model.errors import InputError

MAX_EDGES = 5_000_000
_BLOCK = 256


def binarise(spread: pd.DataFrame, share: float) -> pd.DataFrame:
    """In each patient's column, mark the positive scores that are among the top `share` of genes, or tied."""
    values = spread.to_numpy()
    place = len(values) - max(int(len(values) * share + 1e-9), 1)
    marked = np.empty(values.shape, dtype=bool)
    for first in range(0, values.shape[1], _BLOCK):
        block = values[:, first : first + _BLOCK]
        marked[:, first : first + _BLOCK] = (block >= np.partition(block, place, axis=0)[place]) & (block > 0)
    return pd.DataFrame(marked, index=spread.index, columns=spread.columns, copy=False)


def similar_pairs(marked: pd.DataFrame, threshold: float) -> pd.DataFrame:
    """Return gene_a, gene_b and score for the rows of a 0/1 table whose similarity exceeds `threshold`.

    The similarity is the symmetrised uncertainty coefficient of the two rows, with the patients marked in
    neither counted as one. Pairs that exclude each other more than they co-occur never qualify.
    """
    words, sizes = pack_rows(marked.to_numpy()), marked.to_numpy().sum(axis=1)
    counts = np.arange(marked.shape[1] + 2)
    x_log_x = xlogy(counts, counts)
    found, total = [], 0
    for first in range(0, len(marked), _BLOCK):
        scores = np.zeros((min(_BLOCK, len(marked) - first), len(words)))
        _block_similarity(len(scores), words, sizes, first, x_log_x, scores)
        rows, columns = np.nonzero(scores > threshold)
        found.append((rows + first, columns, scores[rows, columns]))
        total += len(rows)
        if total > MAX_EDGES:
            raise InputError(
                f"More than {MAX_EDGES:,} pairs of genes have a similarity above {threshold} in these "
                f"{marked.shape[1]:,} patients. Raise the setting threshold, pool more patients, "
                "or leave similarity out with the setting graph=network."
            )
    a, b, score = map(np.concatenate, zip(*found, strict=True))
    return pd.DataFrame({"gene_a": marked.index[a], "gene_b": marked.index[b], "score": score})


@parallel_kernel
def _block_similarity(
    turns: Turns,
    words: NDArray[np.uint64],
    sizes: NDArray[np.int64],
    first: int,
    x_log_x: Floats,
    scores: Floats,
) -> None:
    for row in turns:
        gene = first + row
        for other in range(gene + 1, len(words)):
            both = np.int64(0)
            for word in range(words.shape[1]):
                both += count_bits(words[gene, word] & words[other, word])
            a, b, c = both, sizes[gene] - both, sizes[other] - both
            if a * (a + c + 1) > c * (a + b + c) and a * (a + b + 1) > b * (a + b + c):
                scores[row, other] = _uncertainty(a, b, c, x_log_x)


@kernel
def _uncertainty(a: np.int64, b: np.int64, c: np.int64, x_log_x: Floats) -> float:
    """From the patients with both genes (a > 0), and with only one (b, c). The total cancels out."""
    whole = x_log_x[a + b + c + 1]
    first = whole - x_log_x[a + b] - x_log_x[c + 1]
    second = whole - x_log_x[a + c] - x_log_x[b + 1]
    shared = first + second - (whole - x_log_x[a] - x_log_x[b] - x_log_x[c])
    return float(shared / first + shared / second) / 2

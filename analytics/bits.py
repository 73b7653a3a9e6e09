"""Rows of 0/1 matrices as 64-bit words, for the kernels that intersect and join sets."""

import numpy as np
from numpy.typing import NDArray

from drivergraph.analytics.arrays import Mask
from drivergraph.analytics.compiled import kernel


def pack_rows(matrix: Mask) -> NDArray[np.uint64]:
    packed = np.packbits(matrix, axis=1, bitorder="little")
    return np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view(np.uint64)


@kernel
def count_bits(word: np.uint64) -> np.int64:
    """The compiler knows this form, and turns it into the processor's own instruction."""
    pairs, nibbles = np.uint64(0x5555555555555555), np.uint64(0x3333333333333333)
    word = word - ((word >> np.uint64(1)) & pairs)
    word = (word & nibbles) + ((word >> np.uint64(2)) & nibbles)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))

"""Where genes lie on the chromosomes."""

from dataclasses import dataclass

import pandas as pd

CHROMOSOMES = (*map(str, range(1, 23)), "X", "Y")


@dataclass(frozen=True, eq=False)
class GenePositions:
    """`table` has gene, chromosome, start, end and strand: each gene once, in the order of the genome.

    A chromosome is one of CHROMOSOMES, both ends count from 1, and a strand is "+", "-" or missing.
    `build` is GRCh37, GRCh38 or NCBI36, or None where it could not be told.
    """

    table: pd.DataFrame
    build: str | None = None

"""An atlas's gene lengths, for users who have loaded none."""

import numpy as np
import pandas as pd

from drivergraph.model.atlas import Atlas
from drivergraph.model.lookup import among
from drivergraph.model.reference import Covariates


def knows_most(atlas: Atlas, mutated: pd.Series) -> bool:
    """Whether half of the calls or more are in genes that the atlas has under these names."""
    return bool(len(mutated) and among(mutated, atlas.genes).mean() >= 0.5)


def with_lengths(covariates: Covariates | None, atlas: Atlas, mutated: pd.Series) -> Covariates | None:
    """The covariates as they are if they have lengths, or if the atlas names the `mutated` genes otherwise."""
    if covariates is not None and covariates.length.notna().any():
        return covariates
    atlas = atlas.named_like(pd.Index(mutated.unique()))
    if not knows_most(atlas, mutated):
        return covariates
    lengths = pd.DataFrame({"length": 3 * atlas["genes"]["codons"].to_numpy(np.float64)}, index=atlas.genes)
    return Covariates(lengths.combine_first(covariates.table) if covariates else lengths)

"""Rankings that need no method. A result is worth something only where it beats them."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from drivergraph.analytics.integrated.events import coding_calls
from drivergraph.analytics.integrated.with_atlas import applicable
from drivergraph.model.atlas import Atlas
from drivergraph.model.design import check_design
from drivergraph.model.evaluation import (
    ATLAS_FREQUENCY,
    CEILING,
    DEGREE,
    FREQUENCY,
    FREQUENCY_X_DEGREE,
    RANDOM,
)
from drivergraph.model.network import Network
from drivergraph.model.profiles import Profiles


def baseline_scores(
    genes: pd.Index,
    profiles: Profiles,
    network: Network | None,
    truth: Collection[str],
    atlas_frequency: pd.Series | None = None,
) -> pd.DataFrame:
    """Scores of `genes`, in one column for each baseline that the inputs allow, and for the ceiling.

    The random baseline is one great tie, so averaging over ties gives its exact expectation.
    """
    scores = pd.DataFrame({RANDOM: 0.0}, index=genes)
    if network is not None:
        scores[DEGREE] = network.degree.reindex(genes, fill_value=0)
    if len(profiles.sequenced):
        scores[FREQUENCY] = check_design(profiles).people.frequency.reindex(genes, fill_value=0)
    if DEGREE in scores and FREQUENCY in scores:
        # Rounded so that equal products, such as 2/n x 6 and 3/n x 4, tie.
        scores[FREQUENCY_X_DEGREE] = (scores[FREQUENCY] * scores[DEGREE]).round(10)
    if atlas_frequency is not None:
        scores[ATLAS_FREQUENCY] = atlas_frequency.reindex(genes, fill_value=0)
    scores[CEILING] = genes.isin(list(truth))
    return scores.astype("float64")


def frequency_in(atlas: Atlas, profiles: Profiles) -> tuple[pd.Series | None, list[str]]:
    """The share of the atlas's tumours with each gene mutated, without the sources that hold these patients."""
    if profiles.nonsilent.empty:
        return None, []
    others, notes = applicable(atlas, coding_calls(profiles.mutations))
    if others is None:
        return None, notes
    evidence, tumours = others["evidence"], others["sources"]["patients"].sum()
    carriers = np.bincount(evidence["gene"].cat.codes, evidence["carriers"], len(others.genes))
    left_out = ", ".join(others.left_out)
    without = f", without {left_out}, where some of these patients are" if left_out else ""
    note = f"Atlas frequency is that among {tumours:,} tumours of the atlas '{atlas.name}'{without}."
    return pd.Series(carriers / tumours, index=others.genes), [note]

"""How much one allele can say for its gene.

A mapping error or an inherited variant also puts the very same allele into several tumours. So a gene's
commonest allele counts only as far as such an artefact is the less likely cause.
"""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.integrated.events import SILENT

# At least this share of genes has an artefact that is an indel. No silent calls can measure it.
INDEL_ARTEFACT_SHARE = 0.02
# The weighted count from which a silent allele shows an artefact, and the non-silent calls per silent one.
EVIDENT_COUNT, NONSILENT_PER_SILENT = 3.5, 3.0
# An artefact's mean weighted count is this share of the patients, and at least this.
USUAL_SHARE, USUAL_COUNT = 0.01, 3.0


def repeated_alleles(calls: pd.DataFrame) -> pd.Series:
    """For each call of an allele that several have, that allele's number. `calls` have their `spot`."""
    spot = calls["spot"].to_numpy()
    columns = ["spot", "channel", "protein_change", "position", "alt"]
    calls = calls[[*columns, "row"]][(spot >= 0) & (np.bincount(spot + 1)[spot + 1] > 1)]
    # Selection shows in different changes of one residue. Without a protein change, the bases tell them apart.
    change = calls["protein_change"].fillna(calls["position"].astype("str") + calls["alt"])
    allele = calls.groupby(["row", "channel", "spot", change], dropna=False).ngroup()
    return allele[allele.duplicated(keep=False)]


def with_allele_weights(calls: pd.DataFrame, allele: pd.Series) -> pd.DataFrame:
    """The calls of the `repeated_alleles`, with `allele` and its weighted count."""
    repeated = calls.loc[allele.index].assign(allele=allele)
    return repeated.assign(allele_weight=repeated.groupby("allele")["weight"].transform("sum"))


def commonest(repeated: pd.DataFrame) -> pd.DataFrame:
    """Per gene's `row`, the calls of its heaviest non-silent allele among the `repeated`."""
    repeated = repeated[repeated["channel"] != SILENT]
    heaviest = repeated.sort_values(["allele_weight", "allele"]).groupby("row")["allele"].last()
    return repeated[repeated["allele"].isin(heaviest)]


def least_artefact_shares(repeated: pd.DataFrame, genes: int) -> Floats:
    """Of genes, with an artefact that is a substitution, as the silent calls show; and with one that is an indel."""
    evident = repeated["allele"][
        (repeated["channel"] == SILENT) & (repeated["allele_weight"] >= EVIDENT_COUNT)
    ]
    return np.array([NONSILENT_PER_SILENT * evident.nunique() / genes, INDEL_ARTEFACT_SHARE])


def log_artefact_chances(alleles: pd.DataFrame, patients: float) -> Floats:
    """For each allele, the log chance that an artefact is as common: as a substitution, and as an indel."""
    indel = alleles["indel"].to_numpy()
    size = alleles["allele_weight"].to_numpy() / max(USUAL_SHARE * patients, USUAL_COUNT)
    return np.where(np.column_stack([~indel, indel]), -np.maximum(size - 1, 0)[:, None], -np.inf)

"""What a run learned from its cohort: all that scoring one more tumour needs."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from drivergraph.analytics.integrated.events import CHANNELS, Floats


@dataclass(frozen=True, eq=False)
class CohortModel:
    """`genes` is indexed by gene. `sites` has gene, site, carriers, weight and elsewhere, for missense calls.

    `artefacts` has gene, channel, site and sharing. `typical` holds the median exome's calls per channel.
    """

    genes: pd.DataFrame
    sites: pd.DataFrame
    artefacts: pd.DataFrame
    typical: Floats
    site_shape: float

    def tables(self) -> dict[str, pd.DataFrame]:
        typical = pd.DataFrame({"channel": CHANNELS, "calls": self.typical, "site_shape": self.site_shape})
        return {
            "genes": self.genes.reset_index(),
            "sites": self.sites,
            "artefacts": self.artefacts,
            "typical": typical,
        }

    @classmethod
    def from_tables(cls, tables: Mapping[str, pd.DataFrame]) -> "CohortModel":
        genes, typical = tables["genes"].set_index("gene"), tables["typical"]["calls"].to_numpy()
        return cls(
            genes, tables["sites"], tables["artefacts"], typical, float(tables["typical"]["site_shape"][0])
        )

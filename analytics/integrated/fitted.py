"""What a run learned from its cohort and the atlas: all that scoring and explaining one more tumour needs."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.atlas.variant_prior import VariantPrior
from drivergraph.analytics.copy_number.model import CopyModel
from drivergraph.analytics.fusions.model import FusionModel
from drivergraph.analytics.integrated.events import CHANNELS

_ATLAS = "atlas_"


@dataclass(frozen=True, eq=False)
class CohortModel:
    """`genes` is indexed by gene. `sites` has gene, site, carriers, weight and elsewhere, for missense calls.

    `artefacts` has gene, channel, site and sharing. `typical` holds the median exome's calls per channel.
    With an atlas, there are `variants`, and `genes` has the columns that `with_atlas` describes.
    """

    genes: pd.DataFrame
    sites: pd.DataFrame
    artefacts: pd.DataFrame
    typical: Floats
    site_shape: float
    skipped_exons: pd.DataFrame | None = None
    variants: VariantPrior | None = None
    copies: CopyModel | None = None
    fusions: FusionModel | None = None

    def tables(self) -> dict[str, pd.DataFrame]:
        typical = pd.DataFrame({"channel": CHANNELS, "calls": self.typical, "site_shape": self.site_shape})
        of_atlas = self.variants.tables() if self.variants else {}
        return {
            "genes": self.genes.reset_index(),
            "sites": self.sites,
            "artefacts": self.artefacts,
            "typical": typical,
            **({} if self.skipped_exons is None else {"skipped_exons": self.skipped_exons}),
            **{_ATLAS + name: table for name, table in of_atlas.items()},
            **(self.copies.tables() if self.copies else {}),
            **(self.fusions.tables() if self.fusions else {}),
        }

    @classmethod
    def from_tables(cls, tables: Mapping[str, pd.DataFrame]) -> "CohortModel":
        of_atlas = {
            name.removeprefix(_ATLAS): table for name, table in tables.items() if name.startswith(_ATLAS)
        }
        return cls(
            tables["genes"].set_index("gene"),
            tables["sites"],
            tables["artefacts"],
            tables["typical"]["calls"].to_numpy(),
            float(tables["typical"]["site_shape"][0]),
            tables.get("skipped_exons"),
            VariantPrior.from_tables(of_atlas) if of_atlas else None,
            CopyModel.from_tables(tables) if "copy_genes" in tables else None,
            FusionModel.from_tables(tables) if "fusion_pairs" in tables else None,
        )

"""What mutations, the network and constraint say of each gene, for judging its other alterations."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats

# A suppressor's selected mutations are truncating at least this often. An oncogene's are hardly ever.
TRUNCATING_SHARE = 1 / 3
HUB = 0.2


@dataclass(frozen=True, eq=False)
class GeneContext:
    """`table`, by gene: the chances of being an `oncogene` and a `suppressor`, `nearby` and `constraint`.

    The last two are 0 for an ordinary gene, and for one of which nothing is known.
    """

    table: pd.DataFrame

    @classmethod
    def of_model(cls, genes: pd.DataFrame) -> "GeneContext":
        """From the genes of the integrated method's model, with or without a cohort or an atlas."""

        def known(column: str) -> pd.Series:
            return genes.get(column, pd.Series(0.0, genes.index)).astype("float64").fillna(0)

        truncating = known("atlas_truncating_excess")
        truncating = (truncating / (truncating + known("atlas_missense_excess")) / TRUNCATING_SHARE).fillna(0)
        lost = known("cancer_gene") * truncating.clip(upper=1)
        changed = known("missense_chance") * (1 - known("truncating_chance")) * (1 - lost)
        if "two_steps" in genes:
            nearby = known("two_steps")
        else:
            support = np.log((known("neighbour_support") + 1) / (known("expected_support") + 1))
            nearby = support / 2 + HUB * np.log1p(known("effective_size"))
        table = {
            "oncogene": np.maximum(known("cancer_gene") - lost, changed),
            "suppressor": np.maximum(lost, known("truncating_chance")),
            "nearby": nearby,
            "constraint": (genes["constraint"].astype("float64") - 0.5).fillna(0),
        }
        return cls(pd.DataFrame(table))

    @property
    def oncogene(self) -> pd.Series:
        return self.table["oncogene"]

    def of(self, genes: pd.Series | pd.Index) -> pd.DataFrame:
        return self.table.reindex(genes, fill_value=0.0).reset_index(drop=True)

    def fitting(self, genes: pd.Index) -> Floats:
        """Two rows: the mutation evidence that fits an amplification, and that which fits a deletion."""
        return np.asarray(self.of(genes)[["oncogene", "suppressor"]], dtype=np.float64).T

"""What the planted drivers do: to expression, and to survival."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from drivergraph.analytics.arrays import Mask

FOLLOW_UP_DAYS = 3650


def resting_levels(genes: pd.DataFrame, samples: int, random: Generator) -> NDArray[np.float32]:
    """Log2 expression, genes by samples. The genes of a pathway vary together."""
    pathway = genes["pathway"].to_numpy()
    levels = random.standard_normal((len(genes), samples), dtype=np.float32)
    levels += random.standard_normal((pathway.max() + 1, samples), dtype=np.float32)[pathway]
    levels *= 0.4
    levels += genes["level"].to_numpy(np.float32)[:, None]
    return levels


def respond(
    levels: NDArray[np.float32],
    hits: pd.DataFrame,
    genes: pd.DataFrame,
    edges: pd.DataFrame,
    random: Generator,
) -> None:
    """In its carriers, shift each driver's own level and that of half its neighbours, in place."""
    for gene, carriers in hits.groupby("gene")["patient"]:
        touching = edges[(edges["first"] == gene) | (edges["second"] == gene)].to_numpy()
        neighbours = touching[touching != gene]
        shift = random.choice([-2.0, 0.0, 0.0, 2.0], len(neighbours))
        levels[np.ix_(neighbours, carriers.unique())] += shift[:, None]
        levels[gene, carriers.unique()] += 1.0 if genes["oncogene"].iloc[gene] else -1.5


def as_abundance(levels: NDArray[np.float32]) -> NDArray[np.float32]:
    """Linear values such as TPM, in place."""
    return np.round(np.exp2(levels, out=levels), 3, out=levels)


def clinical_table(
    patients: pd.Index, subtype: NDArray[np.int64], at_risk: Mask, random: Generator
) -> pd.DataFrame:
    """Patients `at_risk` die at 2.5 times the rate of the rest."""
    death = random.exponential(np.where(at_risk, 800, 2000))
    last_seen = random.uniform(180, FOLLOW_UP_DAYS, len(patients))
    return pd.DataFrame(
        {
            "patient": patients,
            "subtype": np.array(["A", "B"])[subtype],
            "age": np.clip(random.normal(62, 11, len(patients)), 20, 90).astype(np.int64),
            "OS": (death <= last_seen).astype(np.int64),
            "OS.time": np.ceil(np.minimum(death, last_seen)).astype(np.int64),
        }
    )

"""Copy-number events and fusions. Tables here hold positions of patients and genes, not their names."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from drivergraph.analytics.arrays import Floats

PASSENGER_EVENTS, PASSENGER_FUSIONS = 3, 2
# The shares of patients in whom each target drives. The targets are never mutated beyond their background.
AMPLIFIED, DELETED, FUSED = (0.2, 0.08), (0.25, 0.08), (0.1, 0.05)
GENES_TO_EACH_SIDE = 3


def invent_targets(genes: pd.DataFrame, random: Generator) -> pd.DataFrame:
    """gene, alteration and share: one target in the middle of each of a few chromosomes."""
    shares = {"amplification": AMPLIFIED, "deletion": DELETED, "fusion": FUSED}
    rows = [(kind, share) for kind, each in shares.items() for share in each]
    passengers = genes[genes["share"] == 0].groupby("chromosome")
    middles = [on_one.index[len(on_one) // 2] for _, on_one in passengers]
    targets = pd.DataFrame(rows[: len(middles)], columns=["alteration", "share"])
    return targets.assign(gene=random.choice(middles, len(targets), replace=False))


def copy_changes(
    genes: pd.DataFrame, targets: pd.DataFrame, instability: Floats, random: Generator
) -> pd.DataFrame:
    """patient, gene, alteration and driver, which is true of an event's target alone."""
    planted = _carriers(targets[targets["alteration"] != "fusion"], len(instability), random)
    patient = np.repeat(np.arange(len(instability)), random.poisson(PASSENGER_EVENTS * instability))
    passengers = {
        "patient": patient,
        "gene": random.integers(len(genes), size=len(patient)),
        "alteration": random.choice(["amplification", "deletion"], len(patient)),
        "driver": False,
    }
    events = pd.concat([planted, pd.DataFrame(passengers)], ignore_index=True)
    order = genes.sort_values(["chromosome", "start"]).index.to_numpy()
    before, after = random.geometric(1 / GENES_TO_EACH_SIDE, (2, len(events))) - 1
    calls = events.loc[events.index.repeat(before + after + 1)]
    step = calls.groupby(level=0).cumcount().to_numpy() - before[calls.index]
    gene = order[np.clip(np.argsort(order)[calls["gene"]] + step, 0, len(genes) - 1)]
    chromosome = genes["chromosome"].to_numpy()
    inside = chromosome[gene] == chromosome[calls["gene"]]
    calls = calls.assign(gene=gene, driver=calls["driver"] & (step == 0))[inside]
    return calls.drop_duplicates(["patient", "gene"], ignore_index=True)


def fusions(
    genes: pd.DataFrame, targets: pd.DataFrame, instability: Floats, random: Generator
) -> pd.DataFrame:
    """patient, partner (at the 5' end), gene, frame and driver. Most carriers of a target have the same partner."""
    planted = _carriers(targets[targets["alteration"] == "fusion"], len(instability), random)
    patient = np.repeat(np.arange(len(instability)), random.poisson(PASSENGER_FUSIONS * instability))
    weight = np.sqrt(genes["codons"]) / np.sqrt(genes["codons"]).sum()

    def drawn(count: int) -> NDArray[np.int64]:
        return random.choice(len(genes), count, p=weight)

    usual = drawn(len(genes))[planted["gene"]]
    partner = np.where(random.random(len(planted)) < 0.8, usual, drawn(len(planted)))
    passengers = {
        "patient": patient,
        "gene": drawn(len(patient)),
        "partner": drawn(len(patient)),
        "frame": random.choice(["in_frame", "out_of_frame"], len(patient), p=[1 / 3, 2 / 3]),
        "driver": False,
    }
    table = pd.concat([planted.assign(partner=partner, frame="in_frame"), pd.DataFrame(passengers)])
    table = table.loc[table["gene"] != table["partner"], list(passengers)]
    return table.drop_duplicates(["patient", "gene", "partner"], ignore_index=True)


def _carriers(targets: pd.DataFrame, patients: int, random: Generator) -> pd.DataFrame:
    patient, target = np.nonzero(random.random((patients, len(targets))) < targets["share"].to_numpy())
    return targets.iloc[target][["gene", "alteration"]].assign(patient=patient, driver=True)

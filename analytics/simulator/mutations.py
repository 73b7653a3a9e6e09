"""Passenger and driver mutations. Tables here hold positions of patients and genes, not their names."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from drivergraph.analytics.arrays import Floats, Ints

PASSENGER_MIX = {
    "silent": 0.25,
    "missense": 0.64,
    "nonsense": 0.045,
    "splice": 0.02,
    "frameshift": 0.035,
    "inframe": 0.01,
}
SUPPRESSOR_MIX = {"missense": 0.3, "nonsense": 0.35, "splice": 0.1, "frameshift": 0.25}
HYPERMUTATOR_FOLD = 12
AMINO_ACIDS = np.array(list("ACDEFGHIKLMNPQRSTVWY"))
BASES = np.array(list("ACGT"))


def passengers(genes: pd.DataFrame, burden: Floats, uneven_rates: float, random: Generator) -> pd.DataFrame:
    rate = genes["codons"].to_numpy() * random.lognormal(0, uneven_rates, len(genes))
    patient = np.repeat(np.arange(len(burden)), random.poisson(burden))
    gene = random.choice(len(genes), len(patient), p=rate / rate.sum())
    return _calls(patient, gene, _draw(PASSENGER_MIX, len(gene), random), _anywhere(genes, gene, random))


def slippage(genes: pd.DataFrame, unstable: Ints, per_patient: float, random: Generator) -> pd.DataFrame:
    """Passenger frameshifts of unstable tumours. A tenth of the genes have a repeat at which they recur."""
    rate = np.zeros(len(genes))
    with_repeat = random.choice(len(genes), max(len(genes) // 10, 1), replace=False)
    rate[with_repeat] = random.lognormal(0, 1, len(with_repeat))
    repeat = _anywhere(genes, np.arange(len(genes)), random)
    patient = np.repeat(unstable, random.poisson(per_patient, len(unstable)))
    gene = random.choice(len(genes), len(patient), p=rate / rate.sum())
    return _calls(patient, gene, np.full(len(gene), "frameshift"), repeat[gene])


def planted(genes: pd.DataFrame, subtype: NDArray[np.int64], random: Generator) -> pd.DataFrame:
    """Oncogenes are hit mostly at two residues, suppressors mostly by truncation. Each favours a subtype."""
    drivers = np.flatnonzero(genes["share"] > 0)
    favoured = subtype[:, None] == genes["pathway"].to_numpy()[drivers] % 2
    chance = genes["share"].to_numpy()[drivers] * np.where(favoured, 1.5, 0.5)
    patient, driver = np.nonzero(random.random(chance.shape) < chance)
    gene = drivers[driver]
    oncogene = genes["oncogene"].to_numpy()[gene]
    hotspots = np.stack([_anywhere(genes, drivers, random) for _ in range(2)])
    hotspot = hotspots[(random.random(len(gene)) < 0.25).astype(int), driver]
    residue = np.where(oncogene & (random.random(len(gene)) < 0.8), hotspot, _anywhere(genes, gene, random))
    consequence = np.where(oncogene, "missense", _draw(SUPPRESSOR_MIX, len(gene), random))
    return _calls(patient, gene, consequence, residue).assign(driver=True)


def with_alleles(calls: pd.DataFrame, genes: pd.DataFrame, patients: int, random: Generator) -> pd.DataFrame:
    """Add the place, alleles, protein change and read counts. Drivers are clonal more often."""
    count, gene, residue = len(calls), calls["gene"].to_numpy(), calls["residue"].to_numpy()
    consequence = calls["consequence"]
    site = gene * 7919 + residue * 31
    position = genes["start"].to_numpy()[gene] + 3 * residue
    ref = pd.Series(BASES[site % 4], dtype="str")
    alt = pd.Series(BASES[(site + random.integers(1, 4, count)) % 4], dtype="str")
    before = pd.Series(AMINO_ACIDS[site % 20], dtype="str")
    after = pd.Series(AMINO_ACIDS[(site + random.integers(1, 4, count)) % 20], dtype="str")
    endings = {"nonsense": "*", "frameshift": "fs", "splice": "_splice", "inframe": "del", "silent": "="}
    after = after.mask(consequence != "missense", consequence.map(endings))
    clonal = random.random(count) < np.where(calls["driver"], 0.9, 0.6)
    cells = random.uniform(0.4, 0.95, patients)[calls["patient"]] * np.where(
        clonal, 1, random.uniform(0.2, 0.7, count)
    )
    depth = 20 + random.poisson(70, count)
    reads = np.maximum(random.binomial(depth, cells / 2), 3)
    return calls.assign(
        chromosome=genes["chromosome"].to_numpy()[gene],
        position=position,
        ref=ref.mask(consequence == "inframe", ref + "CT"),
        alt=alt.mask(consequence.isin(["frameshift", "inframe"]), "-"),
        protein_change=before + calls["residue"].astype("str") + after,
        depth=depth,
        reads=reads,
    )


def _calls(
    patient: Ints,
    gene: Ints,
    consequence: NDArray[np.str_],
    residue: NDArray[np.int64],
) -> pd.DataFrame:
    return pd.DataFrame(
        {"patient": patient, "gene": gene, "consequence": consequence, "residue": residue, "driver": False}
    )


def _draw(mix: dict[str, float], count: int, random: Generator) -> NDArray[np.str_]:
    return random.choice(np.array(list(mix)), count, p=list(mix.values()))


def _anywhere(genes: pd.DataFrame, gene: Ints, random: Generator) -> NDArray[np.int64]:
    return np.asarray(random.integers(2, genes["codons"].to_numpy()[gene]))

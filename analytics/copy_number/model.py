"""What a cohort and an atlas show of each gene's amplifications and deletions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats
from drivergraph.analytics.copy_number.events import KINDS, Events
from drivergraph.analytics.copy_number.peaks import find_peaks
from drivergraph.analytics.expression import FLAT, levels_at
from drivergraph.analytics.gene_context import GeneContext
from drivergraph.analytics.genome import PLACE_COLUMNS, Genome
from drivergraph.model.atlas import Atlas
from drivergraph.model.lookup import positions
from drivergraph.model.profiles import Expression

# What the sources of the cancer's own type count for, as a share of all.
OWN_TYPE = 0.4
# A gene's chance of being a target grows by these multiples of its mutation evidence and its rate in the atlas.
BY_MUTATIONS, BY_ATLAS = 0.02, 20
# The atlas's rate weighs as much as this many selected events, within PEAK_REACH genes, in the cohort.
ATLAS_EVENTS, PEAK_REACH = 2, 10
# The mean expression of this many carriers is trusted by half.
HALF_TRUSTED = 3


@dataclass(frozen=True, eq=False)
class CopyModel:
    """`genes` is in the genome's order, with PLACE_COLUMNS and, for each of KINDS, columns such as `deletion_rate`.

    `rate` is the share of tumours with an event that is selected for the gene. A cohort adds `assayed`,
    `frequency`, `focal` and, with expression, `follows`. An atlas adds `atlas_focal` and `atlas_rate`.
    """

    genes: pd.DataFrame
    peaks: pd.DataFrame | None = None

    @cached_property
    def genome(self) -> Genome:
        return Genome(self.genes[PLACE_COLUMNS])

    def has(self, measure: str) -> bool:
        return f"{KINDS[0]}_{measure}" in self.genes

    def __getitem__(self, measure: str) -> Floats:
        """Kinds by places."""
        return np.asarray(self.genes[_columns(measure)], dtype=np.float64).T

    def adding(self, **measures: Floats) -> "CopyModel":
        added = {
            column: row
            for measure, values in measures.items()
            for column, row in zip(_columns(measure), values.astype(np.float32), strict=True)
        }
        return CopyModel(self.genes.assign(**added), self.peaks)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"copy_genes": self.genes.reset_index()} | (
            {} if self.peaks is None else {"copy_peaks": self.peaks}
        )

    @classmethod
    def from_tables(cls, tables: Mapping[str, pd.DataFrame]) -> "CopyModel":
        return cls(tables["copy_genes"].set_index("gene"), tables.get("copy_peaks"))


def _columns(measure: str) -> list[str]:
    return [f"{kind}_{measure}" for kind in KINDS]


def before_cohort(genome: Genome, atlas: Atlas | None, cancer: str | None) -> CopyModel:
    """The atlas's sources, averaged by the root of their sizes."""
    model = CopyModel(genome.table)
    if atlas is None or not atlas["assays"]["with_copy_number"].any():
        return model
    assayed = atlas["assays"].groupby("source", observed=False)["with_copy_number"].sum().to_numpy(np.float64)
    weight = np.sqrt(assayed) / np.sqrt(assayed).sum()
    if (same := weight * (atlas["sources"]["cancer"] == cancer).to_numpy()).any():
        weight = (1 - OWN_TYPE) * weight + OWN_TYPE * same / same.sum()
    rows, place = atlas["copy_number"], atlas.genes.get_indexer(genome.genes)
    gene, weight = rows["gene"].cat.codes.to_numpy(), weight[rows["source"].cat.codes]

    def pooled(measure: str) -> Floats:
        # A gene that the atlas lacks reads the last sum, which is empty.
        sums = [
            np.bincount(gene, weight * rows[column], len(atlas.genes) + 1) for column in _columns(measure)
        ]
        return np.array(sums, dtype=np.float64)[:, place]

    rate = pooled("rate")
    return model.adding(atlas_focal=pooled("focal"), atlas_rate=rate, rate=rate)


def with_cohort(
    model: CopyModel, events: Events, context: GeneContext, expression: Expression | None
) -> CopyModel:
    """Its peaks have PEAK_COLUMNS, until `named_peaks` names them."""
    genome = model.genome
    elsewhere = model["rate"] if model.has("rate") else np.zeros_like(events.exposure)
    peaks, rate = find_peaks(
        events, genome, BY_MUTATIONS * context.fitting(genome.genes) + BY_ATLAS * elsewhere
    )
    # Where a cohort shows no peak, the larger it is, the less is left of the atlas's.
    predicted = events.exposure * genome.sum_within(elsewhere, PEAK_REACH)
    model = CopyModel(model.genes.assign(assayed=events.assayed.astype(np.int64)), peaks).adding(
        frequency=events.frequency(np.ones(len(events.table))),
        focal=events.focal,
        rate=rate + elsewhere / (1 + predicted / ATLAS_EVENTS),
    )
    return model.adding(follows=_follows(events, genome, expression)) if expression else model


def _follows(events: Events, genome: Genome, expression: Expression) -> Floats:
    """By how many standard deviations the carriers' expression moves with the copies. Unknown is NaN."""
    row = positions(genome.genes, expression.values.index)[events.place]
    column = positions(events.table["patient"], expression.values.columns)[events.event]
    known = (row >= 0) & (column >= 0)
    level, mean, spread = levels_at(expression, row[known], column[known])
    deviation = (level - mean) / np.maximum(spread, FLAT)
    kind = events.table["kind"].to_numpy()[events.event][known]
    cells = pd.Series(deviation * (1 - 2 * kind)).groupby(kind * len(genome.genes) + events.place[known])
    usual = cells.mean().median()
    follows = (cells.sum() + HALF_TRUSTED * usual) / (cells.count() + HALF_TRUSTED)
    return np.asarray(follows.reindex(range(2 * len(genome.genes)))).reshape(2, -1)

"""Events: runs of neighbouring genes with one call in one tumour, and how easily each arises by chance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Ints, Mask, distinct, sums
from drivergraph.analytics.genome import Genome
from drivergraph.model.lookup import positions
from drivergraph.model.profiles import Profiles

KINDS = ("amplification", "deletion")
# A table of calls lacks some genes, so an event may skip this many.
SKIPPED = 5
# On a panel, neighbours may be this many genes apart, and an event is taken to reach this many unseen ones.
PANEL_SKIPPED, PANEL_FLANKS = 30, 10
# An event that runs to a chromosome's end needs one break only. It is as likely as one of this many more genes.
END_GENES = 100
# Genes much longer than this, in bases, break within themselves: they are the fragile sites.
FRAGILE_SPAN, FRAGILE_POWER = 100_000, 2.5
# An inherited variant, or a gene that the table places wrongly, gives the same few genes again and again.
# So identical events of up to LONE_GENES count as LONE_COPIES events in all. A true target's events differ.
LONE_GENES, LONE_COPIES = 3, 2
# Most events are fragments of a gene or two, and few selected ones are. At this length both are as common.
TYPICAL_GENES = 10
# Other events on an event's chromosome count as if they were this much rarer, but as dense, on every other.
SHATTERED = 8
# A panel is made of cancer genes, so only this share of the events that it sees are taken for passengers.
PANEL_PASSENGERS = 0.5
USUAL_EVENTS = 4
_CALLS_TO_TELL_A_PANEL = 50


@dataclass(frozen=True, eq=False)
class Events:
    """`table` has patient, kind (a position in KINDS), the places first and last, genes, size, weight and lift.

    Were a gene the target in a share d of tumours, an event over it would be selected with odds d * lift.
    `event` and `place` list the called genes. `assayed` counts, by place, the tumours in which a gene was
    measured. `exposure`, by kind and place, counts those with unstable genomes for more.
    """

    table: pd.DataFrame
    event: Ints
    place: Ints
    assayed: Floats
    exposure: Floats

    def summed(self, values: Floats) -> Floats:
        """Kinds by places: the sum of `values` over the events that have the gene."""
        genes = len(self.assayed)
        cell = self.table["kind"].to_numpy()[self.event] * genes + self.place
        return sums(cell, values[self.event], 2 * genes).reshape(2, genes)

    def frequency(self, values: Floats) -> Floats:
        return self.summed(values) / np.maximum(self.assayed, 1)

    @property
    def focal(self) -> Floats:
        """The frequency with short events counting for more, and repeated fragments for less."""
        return self.frequency((self.table["weight"] / np.sqrt(self.table["size"])).to_numpy())


def find_events(profiles: Profiles, genome: Genome) -> Events:
    """Genes that `genome` lacks, such as non-coding ones, are passed over."""
    changes, genes = profiles.copy_changes, len(genome.genes)
    patients = profiles.with_copy_number.union(pd.Index(changes["patient"].unique()))
    place = positions(changes["gene"], genome.genes)
    group = 2 * positions(changes["patient"], patients) + (changes["call"] != "amplification").to_numpy()
    group, place = np.divmod(distinct((group * genes + place)[place >= 0]), max(genes, 1))
    design, covers = _designs(profiles, patients, genome, group, place)

    on_panel, seen = design[group // 2] > 0, covers.cumsum(axis=1)[design[group // 2], place]
    near = np.diff(place) <= 1 + np.where(on_panel[1:], PANEL_SKIPPED, SKIPPED)
    near &= ~on_panel[1:] | (np.diff(seen) <= 1)
    opens = np.ones(len(place), dtype=bool)
    opens[1:] = ~(near & (np.diff(group) == 0) & (np.diff(genome.chromosome[place]) == 0))
    event = np.cumsum(opens) - 1
    first, last, called = place[opens], place[np.roll(opens, -1)], np.bincount(event)
    group, on_panel = group[opens], on_panel[opens]

    burden = np.bincount(group, minlength=2 * len(patients)) + 1.0
    instability = np.sqrt(burden / USUAL_EVENTS)
    fragile = np.bincount(event, (genome.span[place] / FRAGILE_SPAN) ** FRAGILE_POWER) / called
    at_end = np.minimum(genome.from_end[first], genome.from_end[last]) <= SKIPPED
    width = np.where(on_panel, called, called + fragile + END_GENES * at_end)
    typical = np.sqrt(called) * np.where(on_panel, 1 / PANEL_PASSENGERS, TYPICAL_GENES**-0.5)
    # A shattered chromosome has many events, whatever the rest of the genome is like.
    chromosome = genome.chromosome[first]
    beside = pd.Series(group).groupby([group, chromosome]).transform("size").to_numpy() - 1
    measured = covers.sum(axis=1)[design[group // 2]]
    density = (
        burden[group] + beside * genes / np.bincount(genome.chromosome)[chromosome] / SHATTERED
    ) / measured
    alike = pd.Series(group).groupby([group % 2, first, last]).transform("size").to_numpy()
    table = pd.DataFrame(
        {
            "patient": patients[group // 2],
            "kind": group % 2,
            "first": first,
            "last": last,
            "genes": called,
            "size": called + PANEL_FLANKS * on_panel,
            "fragile": fragile,
            "at_end": at_end & ~on_panel,
            "tumour_events": burden[group].astype(np.int64) - 1,
            "weight": np.where(on_panel | (called > LONE_GENES), 1, np.minimum(LONE_COPIES / alike, 1)),
            "lift": instability[group] * typical / (density * width),
        }
    )
    by_design = [
        np.bincount(design, weights, len(covers)) for weights in (None, *instability.reshape(-1, 2).T)
    ]
    assayed, *exposure = np.array(by_design, dtype=np.float64) @ covers
    return Events(table, event, place, assayed, np.array(exposure))


def _designs(
    profiles: Profiles, patients: pd.Index, genome: Genome, group: Ints, place: Ints
) -> tuple[Ints, Mask]:
    """Each patient's row in a table of designs by places. The first design is the whole genome.

    A panel that was sequenced limits the copy calls too, unless they go beyond it, as those from segments do.
    """
    design, covers = np.zeros(len(patients), dtype=np.intp), [np.ones(len(genome.genes), dtype=bool)]

    def add(members: Mask, listed: Mask) -> None:
        design[members] = len(covers)
        listed[place[members[group // 2]]] = True
        covers.append(listed)

    panel_of = pd.Series({**profiles.panel_of, **profiles.copy_number_panel_of}, dtype="str").reindex(
        patients
    )
    for panel in sorted(panel_of.dropna().unique()):
        members, listed = (panel_of == panel).to_numpy(), genome.genes.isin(profiles.panels[panel])
        theirs = listed[place[members[group // 2]]]
        if 2 * theirs.sum() >= len(theirs):
            add(members, listed)
    # Calls of a whole genome come in runs. Those of a panel that nobody declared stand alone.
    rest = place[design[group // 2] == 0]
    if len(rest) >= _CALLS_TO_TELL_A_PANEL and np.mean(np.diff(rest) == 1) < 0.3:
        add(design == 0, np.zeros(len(genome.genes), dtype=bool))
    return design, np.array(covers)

"""What each sample was sequenced for. An exome keeps finding new genes; a panel soon runs out of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.model.lookup import positions

Mask = NDArray[np.bool_]

LARGEST_PANEL, LARGEST_BESIDE_EXOMES, EXOME_GENES = 1200, 2000, 20_000
LEAST_SAMPLES, LEAST_GENES = 5, 10
LEAST_OFF_PANEL = 3
# The share of mutations that may fall in new genes once a panel is well explored.
STRAY = 0.02


def beyond_their_panel(
    calls: pd.DataFrame, panel_of: Mapping[str, str], panels: Mapping[str, frozenset[str]]
) -> set[str]:
    """Patients with at least half of their mutated genes, and three or more, off their declared panel."""
    if not panel_of:
        return set()
    pairs = calls[["patient", "gene"]].drop_duplicates()
    beyond: set[str] = set()
    for panel, rows in pairs.groupby(pairs["patient"].map(panel_of)):
        off = (~rows["gene"].isin(panels[str(panel)])).groupby(rows["patient"]).agg(["sum", "mean"])
        beyond.update(off.index[(off["sum"] >= LEAST_OFF_PANEL) & (off["mean"] >= 0.5)])
    return beyond


@dataclass(frozen=True, eq=False)
class _Group:
    """Some samples, with one entry of `sample`, `gene` and `site` for each gene mutated in each."""

    patients: NDArray[np.intp]  # their places among all patients
    sample: NDArray[np.intp]
    gene: NDArray[np.intp]
    site: NDArray[np.intp]
    genes: int

    def only(self, kept: Mask) -> "_Group":
        rows = kept[self.sample]
        sample = np.cumsum(kept)[self.sample[rows]] - 1
        return _Group(self.patients[kept], sample, self.gene[rows], self.site[rows], self.genes)

    def per_sample(self, values: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.bincount(self.sample, values.astype(np.float64), len(self.patients)).astype(np.float64)

    @cached_property
    def burden(self) -> NDArray[np.intp]:
        return np.bincount(self.sample, minlength=len(self.patients))

    @cached_property
    def carriers(self) -> NDArray[np.intp]:
        return np.bincount(self.gene, minlength=self.genes)

    @cached_property
    def sites(self) -> NDArray[np.intp]:
        """Per gene. Hotspots, artefacts and unnoticed repeats of a sample raise its carriers, but not these."""
        return np.bincount(pd.unique(self.site * self.genes + self.gene) % self.genes, minlength=self.genes)

    @cached_property
    def novelty(self) -> float:
        """The chance that the next mutation falls in a new gene (Good and Turing)."""
        return float(np.count_nonzero(self.carriers == 1) + 1) / (len(self.gene) + 2)

    @cached_property
    def breadth(self) -> float:
        """How many genes were sequenced, seen or not (Chao 1984), erring on the high side."""
        once, twice = np.count_nonzero(self.sites == 1), np.count_nonzero(self.sites == 2)
        # A few drivers recur in any exome study, and say nothing of its breadth.
        unseen = once**2 / (2 * max(twice - 2 * twice**0.5 - 3, 0.5))
        return float(min(np.count_nonzero(self.carriers) + unseen, EXOME_GENES))

    @property
    def is_panel(self) -> bool:
        return bool(
            len(self.patients) >= LEAST_SAMPLES
            and np.count_nonzero(self.carriers) <= LARGEST_PANEL  # quick to count, and settles most exomes
            and self.breadth <= LARGEST_PANEL
            and np.count_nonzero(self.sites > 1) >= LEAST_GENES
        )

    @property
    def is_panel_beside_exomes(self) -> bool:
        """With exomes to compare with, a panel may be larger, or have a handful of genes and no more."""
        explored = np.count_nonzero(self.sites > 1) >= LEAST_GENES or self.novelty <= 2 * STRAY
        return bool(
            len(self.patients) >= LEAST_SAMPLES and self.breadth <= LARGEST_BESIDE_EXOMES and explored
        )


def undeclared_panels(
    calls: pd.DataFrame, patients: pd.Index, repeats: Mapping[str, str]
) -> list[tuple[list[str], frozenset[str]]]:
    """The patients and genes of each panel among `patients`, smallest panel first.

    `repeats` are further samples of someone. They would pass for recurrence, so they only join a panel that
    the others show.
    """
    sample = positions(calls["patient"], patients)
    gene, names = pd.factorize(calls["gene"])
    # Where a file gives no place, each sample's mutation is taken to have its own.
    site = calls["residue"].fillna(calls["position"]).to_numpy(dtype=np.intp, na_value=0)
    site = np.where(site > 0, site + len(patients), sample)
    cells = pd.Series(site)[sample >= 0].groupby((sample * len(names) + gene)[sample >= 0], sort=False).min()
    if cells.empty:
        return []
    sample, gene = np.divmod(cells.index.to_numpy(), len(names))
    everyone = _Group(np.arange(len(patients)), sample, gene, cells.to_numpy(), len(names))
    waiting = patients.isin(list(repeats))
    found = _panels(everyone.only(~waiting))
    panels = []
    for group in sorted(found, key=lambda group: np.count_nonzero(group.carriers)):
        on_panel = everyone.per_sample(group.carriers[everyone.gene] > 0)
        joins = waiting & (on_panel >= (1 - group.novelty) * everyone.burden * 2 / 3)
        waiting &= ~joins
        members = everyone.only(joins | np.isin(everyone.patients, group.patients))
        panels.append((list(patients[members.patients]), frozenset(names[members.carriers > 0])))
    return panels


def _panels(group: _Group, *, targeted: bool = False) -> list[_Group]:
    """Split the samples for as long as some of them keep to far fewer genes than the rest."""
    targeted = targeted or group.is_panel
    guesses = (_settled(group, seed, targeted=targeted) for seed in _seeds(group))
    splits = [narrow for narrow in guesses if _stands_apart(group, narrow, targeted=targeted)]
    if not splits:
        return [group] if targeted else []
    # Exomes are parted from all panels first, and then the panels from each other.
    narrow = max(splits, key=(lambda split: -group.only(split).novelty) if targeted else np.count_nonzero)
    return [*_panels(group.only(narrow), targeted=True), *_panels(group.only(~narrow), targeted=targeted)]


def _seeds(group: _Group) -> Iterator[Mask]:
    """First guesses at a panel's samples: those with few mutations, and those mutated in the usual genes."""
    if len(group.patients) <= LEAST_SAMPLES:
        return
    rarity = -group.per_sample(np.log(group.carriers[group.gene])) / np.maximum(group.burden, 1)
    for order in (group.burden, rarity):
        for limit in np.unique(np.quantile(order, [0.1, 0.25, 0.5, 0.75, 0.9], method="lower")):
            if _may_be_panel(group.only(seed := order <= limit)):
                yield seed


def _may_be_panel(group: _Group) -> bool:
    return bool(group.novelty < 0.8 and np.count_nonzero(group.carriers) <= 2 * LARGEST_PANEL)


def _settled(group: _Group, narrow: Mask, *, targeted: bool) -> Mask:
    """Move each sample to the side that better predicts its genes and their number, until none moves."""
    for _ in range(12):
        if not _may_be_panel(group.only(narrow)):
            break
        # Between two panels, a sample with a gene that only the wider one has shown belongs to the wider.
        novelty = min(group.only(narrow).novelty, STRAY if targeted else 1)
        moved = _log_likelihood(group, narrow, novelty) > _log_likelihood(
            group, ~narrow, group.only(~narrow).novelty
        )
        if (moved == narrow).all():
            break
        narrow = moved
    return narrow


def _log_likelihood(group: _Group, members: Mask, novelty: float) -> NDArray[np.float64]:
    """Of each sample, were it sequenced like the `members` other than itself."""
    side = group.only(members)
    others = side.carriers[group.gene] - members[group.sample]
    total = np.maximum(len(side.gene) - members * group.burden, 1)[group.sample]
    genes = group.per_sample(np.log((1 - novelty) * others / total + novelty / group.breadth))
    size = np.log1p(group.burden)
    typical = size[members].mean() if members.any() else np.log(LARGEST_PANEL)
    return np.asarray(genes - (size - typical) ** 2 / 2 + np.log(members.sum() + 1))


def _stands_apart(group: _Group, members: Mask, *, targeted: bool) -> bool:
    """Whether the `members` had a panel, and the rest something wider.

    In any study, some tumours have mutations in the commonest genes only. But then about as many have just one
    or two mutations elsewhere, whereas a panel leaves a gap between its samples and the rest.
    """
    narrow, rest = group.only(members), group.only(~members)
    if not len(rest.gene) or not (narrow.is_panel or (not targeted and narrow.is_panel_beside_exomes)):
        return False
    # A member's gene is new if no other member has a mutation elsewhere in it.
    off = group.per_sample(narrow.sites[group.gene] == members[group.sample])
    called, outside = group.burden > 0, off[~members].sum() / len(rest.gene)
    none, one, two = (np.count_nonzero(called & (off == count)) for count in range(3))
    if (
        narrow.is_panel
        and none >= 2 * one
        and np.count_nonzero(off > 2) >= max(int(one + two), LEAST_SAMPLES)
    ):
        return bool(outside >= 0.3)
    # A panel with few mutations so far is still finding new genes, so the rest must differ more plainly.
    near = np.count_nonzero(called & ~members & (off <= 2))
    wider = outside >= 0.7 and (not targeted or outside >= 3 * narrow.novelty)
    return bool(wider and near <= np.count_nonzero(narrow.burden) / 3)

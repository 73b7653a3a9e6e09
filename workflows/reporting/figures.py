"""The figures of a run, which `plot` saves singly and `report` puts together. Nothing here needs a graph."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from drivergraph.model.errors import InputError, UsageError, examples
from drivergraph.model.item import Item
from drivergraph.model.lookup import among
from drivergraph.model.profiles import Profiles
from drivergraph.reports.figures import Plot
from drivergraph.reports.genome_plot import MOST_PEAKS, genome_plot
from drivergraph.reports.lollipop import lollipop_plot
from drivergraph.reports.oncoplot import oncoplot
from drivergraph.reports.score_plot import score_plot
from drivergraph.workflows.core.census import Census
from drivergraph.workflows.core.conditions import clinical_column
from drivergraph.workflows.core.names import as_list

GENES_DRAWN = 20
PROTEINS_DRAWN = 5
PEAKS_NAMED = 15
# Past these, a figure is taller than any page or viewer can take.
MOST_ROWS, MOST_PROTEINS = 200, 30


class Proteins(NamedTuple):
    """What a lollipop plot draws. `bases` is each gene's coding length, and `hotspots` are those of `Findings`."""

    mutations: pd.DataFrame
    bases: pd.Series
    hotspots: pd.DataFrame
    domains: pd.DataFrame


class Figures(ABC):
    """The figures of a cohort and its run, wherever their data is. `run` may be None if each is given its genes."""

    def __init__(self, cohort: Item, run: Item | None, *, confident: bool = False) -> None:
        self.cohort, self._run, self._confident = cohort, run, confident

    @property
    @abstractmethod
    def census(self) -> Census: ...

    @property
    @abstractmethod
    def burden(self) -> pd.Series: ...

    @abstractmethod
    def _ranked_genes(self) -> pd.DataFrame: ...

    @abstractmethod
    def _fitted(self) -> Mapping[str, pd.DataFrame]: ...

    @abstractmethod
    def _proteins(self, genes: list[str]) -> Proteins: ...

    @property
    def profiles(self) -> Profiles:
        return self.census.design.profiles

    @cached_property
    def ranked(self) -> pd.DataFrame:
        return self._ranked_genes()

    def with_frequency(self, top: int) -> pd.DataFrame:
        """`ranked` and, for its `top` genes if anyone was assayed, the share of patients who are carriers."""
        genes = self.ranked["gene"]
        shares = self.census.carriers(genes.head(top)).counts["share"]
        return self.ranked.assign(frequency=genes.map(shares)) if shares.notna().any() else self.ranked

    def best_altered(self, top: int) -> list[str]:
        return self.census.commonly_altered(self.ranked["gene"])[:top]

    def commonest(self, top: int) -> list[str]:
        """The most often mutated of the best genes."""
        genes, frequency = self.ranked["gene"], self.census.design.people.frequency
        best = genes[among(genes, frequency.index)].head(max(top, GENES_DRAWN))
        return list(frequency[best].nlargest(top).index)

    def genes(self, top: int = GENES_DRAWN) -> Plot:
        if self.ranked.empty:
            raise InputError(f"The {self._run} has no ranking of the cohort's genes.")
        best = self.with_frequency(within(top, MOST_ROWS)).head(top)
        return score_plot(best, f"The top genes of {self.cohort.name}")

    def oncoplot(self, genes: Sequence[str], tracks: Sequence[str] = (), sort_by: str | None = None) -> Plot:
        clinical = self.profiles.clinical
        sort_by = sort_by and clinical_column(clinical, sort_by)
        named = [clinical_column(clinical, name) for name in filter(None, [sort_by, *tracks])]
        carriers = self.census.carriers(genes)
        self._check_drawable(genes, MOST_ROWS, carriers.altered.index)
        title = f"{'Confident drivers' if self._confident else 'Alterations'} in {self.cohort.name}"
        return oncoplot(self.profiles, carriers, self.burden, title, tracks=as_list(named), sort_by=sort_by)

    def lollipop(self, genes: Sequence[str]) -> Plot:
        self._check_drawable(genes, MOST_PROTEINS, self.profiles.sequenced)
        mutations, bases, hotspots, domains = self._proteins(list(genes))
        if mutations["residue"].isna().all():
            raise InputError(f"No non-silent mutation of {examples(genes)} has a protein position.")
        lengths = {gene: bases[gene] / 3 if gene in bases else None for gene in genes}
        keys = ["patient", "gene", "protein_change"]
        marked = mutations.merge(hotspots.drop_duplicates(keys)[[*keys, "hotspot"]], how="left")
        return lollipop_plot(marked.assign(known_hotspot=marked["hotspot"].notna()), lengths, domains)

    def copy_number(self, top: int = PEAKS_NAMED) -> Plot:
        fitted = self._fitted()
        if "copy_peaks" not in fitted:
            raise InputError(
                f"The {self._run} weighed no copy number. Add it with `drivergraph load cohort --name "
                f"{self.cohort.name} --copy-number FILE --append`, and run again."
            )
        title = f"Copy number in {self.cohort.name}"
        return genome_plot(fitted["copy_genes"], fitted["copy_peaks"], within(top, MOST_PEAKS), title)

    def _check_drawable(self, genes: Sequence[str], most: int, patients: pd.Index) -> None:
        if patients.empty:
            raise InputError(
                f"No patient of '{self.cohort.name}' was sequenced, so there is no mutation to draw."
            )
        if not genes:
            raise InputError(f"The {self._run} ranks no altered gene for the cohort. Name genes with --gene.")
        within(len(genes), most)


def within(count: int, most: int) -> int:
    if not 1 <= count <= most:
        raise UsageError(f"This figure holds 1 to {most} genes, and {count:,} were asked for.")
    return count

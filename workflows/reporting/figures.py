"""The figures of a run, which `plot` saves singly and `report` puts together."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Unpack

import pandas as pd

from drivergraph.analytics.knowledge.findings import Findings
from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.domains import read_domains
from drivergraph.cypher.store.knowledge import read_knowledge
from drivergraph.cypher.store.runs import read_fitted, read_ranked_genes
from drivergraph.cypher.subgraphs import read_gene_facts, read_residues
from drivergraph.model.errors import InputError, UsageError, examples
from drivergraph.model.item import Item
from drivergraph.model.knowledge import Knowledge
from drivergraph.model.profiles import Profiles
from drivergraph.model.reference import Hotspots
from drivergraph.reports.figures import Plot
from drivergraph.reports.genome_plot import MOST_PEAKS, genome_plot
from drivergraph.reports.lollipop import lollipop_plot
from drivergraph.reports.oncoplot import oncoplot
from drivergraph.reports.score_plot import score_plot
from drivergraph.workflows.core.carriers import Census, Counted, read_burden, take_census
from drivergraph.workflows.core.conditions import clinical_column
from drivergraph.workflows.core.names import as_list

GENES_DRAWN = 20
PROTEINS_DRAWN = 5
PEAKS_NAMED = 15
# Past these, a figure is taller than any page or viewer can take.
MOST_ROWS, MOST_PROTEINS = 200, 30


class Proteins(NamedTuple):
    """What a lollipop plot draws. `bases` is each gene's coding length."""

    mutations: pd.DataFrame
    bases: pd.Series
    hotspots: Mapping[str, Hotspots]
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
        """The run's best genes with their evidence and, if anyone was assayed, the share who are carriers."""
        ranked = self._ranked_genes()
        shares = self.census.carriers(ranked["gene"].head(MOST_ROWS)).counts["share"]
        return ranked.assign(frequency=ranked["gene"].map(shares)) if shares.notna().any() else ranked

    def best_altered(self, top: int) -> list[str]:
        return self.census.commonly_altered(self.ranked["gene"])[:top]

    def commonest(self, top: int) -> list[str]:
        """The most often mutated of the best genes."""
        genes, frequency = self.ranked["gene"], self.census.design.people.frequency
        best = genes[genes.isin(frequency.index)].head(max(top, GENES_DRAWN))
        return list(frequency[best].nlargest(top).index)

    def genes(self, top: int = GENES_DRAWN) -> Plot:
        if self.ranked.empty:
            raise InputError(f"The {self._run} has no ranking of the cohort's genes.")
        return score_plot(self.ranked.head(within(top, MOST_ROWS)), f"The top genes of {self.cohort.name}")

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
        at_hotspot = Findings(Knowledge(hotspots=hotspots), mutations).effects.index
        return lollipop_plot(
            mutations.assign(known_hotspot=mutations.index.isin(at_hotspot)), lengths, domains
        )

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


class CohortFigures(Figures):
    """Of a stored cohort. Each thing is read once, and only if a figure needs it."""

    def __init__(self, db: Database, cohort: str, run: Item | None, **counted: Unpack[Counted]) -> None:
        super().__init__(
            catalog.require(db, "cohort", cohort), run, confident=counted.get("confident", False)
        )
        self._db, self._counted = db, counted

    @cached_property
    def census(self) -> Census:
        return take_census(self._db, self.cohort, self._run, **self._counted)

    @cached_property
    def burden(self) -> pd.Series:
        return read_burden(self._db, self.cohort, self.profiles)

    def _ranked_genes(self) -> pd.DataFrame:
        return read_ranked_genes(self._db, self._run) if self._run else pd.DataFrame(columns=["gene"])

    def _fitted(self) -> Mapping[str, pd.DataFrame]:
        return read_fitted(self._db, self._run) if self._run else {}

    def _proteins(self, genes: list[str]) -> Proteins:
        analysed = self.census.design.people.nonsilent.groupby("patient")["sample"].first()
        return Proteins(
            read_residues(self._db, self.cohort.name, genes, analysed),
            read_gene_facts(self._db, genes)["length"].dropna(),
            read_knowledge(self._db, genes, simulated=self.cohort.simulated).hotspots,
            read_domains(self._db, genes).spans,
        )


def within(count: int, most: int) -> int:
    if not 1 <= count <= most:
        raise UsageError(f"This figure holds 1 to {most} genes, and {count:,} were asked for.")
    return count

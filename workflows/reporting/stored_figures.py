"""The figures of a cohort that is in the graph."""

from collections.abc import Mapping
from functools import cached_property
from typing import Unpack

import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.domains import read_domains
from drivergraph.cypher.store.knowledge import read_knowledge
from drivergraph.cypher.store.runs import read_fitted, read_ranked_genes
from drivergraph.cypher.subgraphs import read_gene_facts, read_residues
from drivergraph.model.item import Item
from drivergraph.model.knowledge import Knowledge
from drivergraph.workflows.core.carriers import Counted, read_burden, take_census
from drivergraph.workflows.core.census import Census
from drivergraph.workflows.reporting.figures import Figures, Proteins


class StoredFigures(Figures):
    """Each thing is read once, and only if a figure needs it. Without `evidence`, genes have only their rank."""

    def __init__(
        self,
        db: Database,
        cohort: str,
        run: Item | None,
        *,
        evidence: bool = True,
        **counted: Unpack[Counted],
    ) -> None:
        super().__init__(
            catalog.require(db, "cohort", cohort), run, confident=counted.get("confident", False)
        )
        self._db, self._evidence, self._counted = db, evidence, counted

    @cached_property
    def census(self) -> Census:
        return take_census(self._db, self.cohort, self._run, **self._counted)

    @cached_property
    def burden(self) -> pd.Series:
        return read_burden(self._db, self.cohort, self.profiles)

    def _ranked_genes(self) -> pd.DataFrame:
        if self._run is None:
            return pd.DataFrame(columns=["gene"])
        return read_ranked_genes(self._db, self._run, columns=None if self._evidence else [])

    def _fitted(self) -> Mapping[str, pd.DataFrame]:
        return read_fitted(self._db, self._run) if self._run else {}

    def _proteins(self, genes: list[str]) -> Proteins:
        from drivergraph.analytics.knowledge.findings import Findings

        db, analysed = self._db, self.census.design.people.nonsilent.groupby("patient")["sample"].first()
        mutations = read_residues(db, self.cohort.name, genes, analysed)
        knowledge = Knowledge(hotspots=read_knowledge(db, genes, simulated=self.cohort.simulated).hotspots)
        return Proteins(
            mutations,
            read_gene_facts(db, genes)["length"].dropna(),
            Findings(knowledge, mutations).hotspots,
            read_domains(db, genes).spans,
        )

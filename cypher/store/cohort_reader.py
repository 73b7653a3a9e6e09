"""A cohort, a subset or a pool out of the graph."""

from collections.abc import Collection
from itertools import chain
from typing import Literal

import numpy as np
import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.lookups import gene_ids
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.bulk import GENE, IN_SHARE, read_grouped, symbols_of, unpack
from drivergraph.cypher.store.cohort_writer import EXPRESSION_TYPE
from drivergraph.model.alterations import COPY_CHANGE_COLUMNS, FUSION_COLUMNS, alteration_table
from drivergraph.model.cohort import ORIGIN, PANEL_COLUMNS, PATIENT_KEYS, SAMPLE_COLUMNS, Cohort
from drivergraph.model.item import Item
from drivergraph.model.mutations import MUTATION_COLUMNS, with_columns
from drivergraph.model.profiles import Expression

# "nonsilent" is the quick part of "mutations": non-silent calls, with consequence and protein change only.
DataKind = Literal["mutations", "nonsilent", "expression", "normal", "copy_changes", "fusions", "clinical"]
WHOLE: tuple[DataKind, ...] = ("mutations", "expression", "normal", "copy_changes", "fusions", "clinical")

_MEMBERS = (
    "MATCH (:Cohort {name: $cohort})<-[member:IN_COHORT]-(p) WHERE $only IS NULL OR member.id IN $only "
)


def read_cohort(
    db: Database,
    item: Item,
    parts: Collection[DataKind] = WHOLE,
    *,
    only: list[str] | None = None,
    genes: list[str] | None = None,
) -> Cohort:
    """Samples and panels are always read, and of the rest the `parts` asked for.

    `only` names the patients, and `genes` those whose alterations are wanted.
    """
    reader = _Reader(db, item, only, genes)
    samples = reader.samples()
    cohort = Cohort(
        samples=samples,
        alterations=alteration_table(
            reader.mutations(parts),
            reader.copy_changes() if "copy_changes" in parts and samples["copy_number"].any() else None,
            reader.fusions() if "fusions" in parts and samples["fusions"].any() else None,
        ),
        expression=reader.expression("expression") if "expression" in parts else None,
        normal=reader.expression("normal") if "normal" in parts else None,
        clinical=reader.clinical() if "clinical" in parts else pd.DataFrame(),
        panels=reader.panels(),
        cancer=item.properties.get("cancer"),
        unrecorded=tuple(item.properties.get("unrecorded", ())),
        plain_design=item.properties.get("plain_design", False),
    )
    kind = item.properties.get("sample_kind")
    return cohort.of_tumour_kind(kind) if kind else cohort


class _Reader:
    def __init__(self, db: Database, item: Item, only: list[str] | None, genes: list[str] | None) -> None:
        self.db = db
        nodes = list(gene_ids(db, genes).values()) if genes else []
        self.scope = {
            "cohort": item.name,
            "only": only,
            "genes": nodes,
        }
        self.of_genes = "" if genes is None else "WHERE id(gene) IN $genes"
        self.sources: list[str] = item.properties.get("sources", [item.name])
        # Two cohorts of a pool may use one name for different samples or panels.
        self.prefix = "p.cohort + '/' + " if len(self.sources) > 1 else ""

    def _per_patient(self, pattern: str, columns: dict[str, str], **expressions: str) -> pd.DataFrame:
        """`pattern` binds `found` and may bind `gene`. A column is the property of that name, unless an
        expression over the properties x is given.
        """
        values = ", ".join(expressions.get(name, f"x.{name}") for name in columns if name != "patient")
        table = read_grouped(
            self.db,
            # Fetching all properties at once is twice as fast as one by one.
            f"{_MEMBERS} WITH member, p WHERE {IN_SHARE} RETURN member.id, "
            f"COLLECT {{ MATCH {pattern} WITH *, properties(found) AS x RETURN [{values}] }}",
            {"patient": "str", **columns},
            **self.scope,
        )
        return table[list(columns)]

    def _changes(self, pattern: str, columns: dict[str, str]) -> pd.DataFrame:
        table = self._per_patient(
            f"{pattern} {self.of_genes}",
            {**columns, "gene": GENE},
            gene="id(gene)",
            sample=f"{self.prefix}x.sample",
        )
        return _sorted(table)

    def samples(self) -> pd.DataFrame:
        names = {name: f"{self.prefix}x.{name}" for name in ("id", *PANEL_COLUMNS.values())}
        return self._per_patient("(p)-[:HAS_SAMPLE]->(found)", SAMPLE_COLUMNS, **names).sort_values(
            "id", ignore_index=True
        )

    def mutations(self, parts: Collection[DataKind]) -> pd.DataFrame | None:
        if "mutations" in parts:
            return self._changes("(p)-[found:HAS_MUTATION]->(gene)", MUTATION_COLUMNS)
        if "nonsilent" in parts:
            brief = dict.fromkeys(["patient", "sample", "gene", "consequence", "protein_change"], "str")
            return self._changes("(p)-[found:HAS_MUTATION {nonsilent: true}]->(gene)", brief)
        return None

    def copy_changes(self) -> pd.DataFrame:
        """A tumour has thousands, so they come as one list of genes for each sample and call."""
        groups = list(
            self.db.stream(
                f"{_MEMBERS} CALL (p) {{ MATCH (p)-[x:HAS_COPY_CHANGE]->(gene) {self.of_genes} "
                "RETURN x.sample AS sample, x.call AS change, collect(id(gene)) AS genes } "
                f"RETURN member.id, {self.prefix}sample, change, genes",
                **self.scope,
            )
        )
        table = pd.DataFrame(map(tuple, groups), columns=["patient", "sample", "call", "genes"])
        genes = symbols_of(self.db, np.fromiter(chain.from_iterable(table.pop("genes")), dtype=np.int64))
        table = table.astype("str").loc[table.index.repeat([len(group[3]) for group in groups])]
        table = with_columns(table.assign(gene=genes), COPY_CHANGE_COLUMNS).reset_index(drop=True)
        return _sorted(table)

    def fusions(self) -> pd.DataFrame:
        return self._changes("(p)-[found:HAS_FUSION]->(gene)", FUSION_COLUMNS)

    def clinical(self) -> pd.DataFrame:
        rows = dict(self.db.value(f"{_MEMBERS} RETURN collect([member.id, properties(p)])", **self.scope))
        hidden = set(PATIENT_KEYS) - ({ORIGIN} if len(self.sources) > 1 else set())
        names = sorted({name for row in rows.values() for name in row} - hidden)
        # pd.array keeps whole numbers and booleans as such beside missing values.
        columns = {name: pd.array([row.get(name) for row in rows.values()]) for name in names}
        table = pd.DataFrame(columns, index=pd.Index(list(rows), dtype="str", name="patient")).sort_index()
        return table.astype({name: "str" for name in names if table[name].dtype == "string"})

    def panels(self) -> dict[str, frozenset[str]]:
        records = self.db.read(
            "MATCH (p:Panel) WHERE p.cohort IN $sources "
            f"RETURN {self.prefix}p.name, [(p)-[:COVERS]->(gene) | gene.symbol]",
            sources=self.sources,
        )
        return {name: frozenset(genes) for name, genes in records}

    def expression(self, matrix: str) -> Expression | None:
        # Cohorts differ in platform, scale and genes, so their expression is never pooled.
        if len(self.sources) > 1:
            return None
        found = f"{_MEMBERS} MATCH (p)-[:HAS_SAMPLE]->()-[:HAS_EXPRESSION]->(x {{matrix: $matrix}}) "
        scales = dict(
            self.db.value(f"{found} RETURN collect([x.name, x.scale])", matrix=matrix, **self.scope)
        )
        if not scales:
            return None
        samples = pd.Index(sorted(scales), dtype="str")
        genes = unpack(self.db, catalog.require(self.db, "cohort", self.sources[0]), f"{matrix}_genes")[
            "gene"
        ]
        values = np.empty((len(samples), len(genes)), dtype=np.float32)
        for name, packed in self.db.stream(f"{found} RETURN x.name, x.values", matrix=matrix, **self.scope):
            values[samples.get_loc(name)] = np.frombuffer(packed, dtype=EXPRESSION_TYPE)
        return Expression(
            pd.DataFrame(values.T, index=pd.Index(genes), columns=samples, copy=False), scales[samples[0]]
        )


def _sorted(changes: pd.DataFrame) -> pd.DataFrame:
    """By every column. The first three, which are patient, sample and gene, leave few rows for the rest to decide."""
    group = changes.groupby(list(changes.columns[:3]), dropna=False).ngroup().to_numpy()
    tied = changes[np.bincount(group)[group] > 1].sort_values(list(changes.columns))
    place = np.zeros(len(changes), dtype=np.intp)
    place[tied.index] = np.arange(len(tied))
    return changes.take(np.lexsort((place, group))).reset_index(drop=True)

"""A run's results, to and from the graph."""

from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.bulk import (
    GENE,
    IN_SHARE,
    create_nodes,
    create_relationships,
    gene_nodes,
    nodes_of,
    pack,
    quoted,
    read_grouped,
    repeated,
    unpack,
)
from drivergraph.cypher.store.evidence import (
    first_patients,
    is_leading,
    nullable,
    pack_evidence,
    packed_columns,
    with_evidence,
)
from drivergraph.cypher.store.reference import write_gene_pairs
from drivergraph.model.item import Item
from drivergraph.model.ranking import Ranking
from drivergraph.model.reference import PersonalEdges
from drivergraph.model.run_record import RunRecord

# A pair's list of patients weighs on a transaction about as much as one value per this many entries.
PATIENTS_PER_VALUE = 4
FEW_PROPERTIES = 4


def with_results(record: RunRecord, ranking: Ranking) -> RunRecord:
    """Completed by what it takes to read the results back."""

    def types(table: pd.DataFrame, *keys: str) -> dict[str, str]:
        return {name: str(kind) for name, kind in table.dtypes.items() if name not in keys}

    return replace(
        record,
        call_columns=types(ranking.calls, "patient", "gene"),
        gene_columns=types(ranking.genes, "gene"),
        evidence_parts=first_patients(ranking.calls),
        personal_edges=len(ranking.rewired.edges) if ranking.rewired else None,
        fitted=list(ranking.fitted),
        embedding_key=ranking.embedding.key if ranking.embedding else None,
        summary=ranking.summary,
        patients=int(ranking.calls["patient"].nunique()),
    )


def write_ranking(db: Database, run: Item, cohort: Item, ranking: Ranking) -> None:
    # Packing is work for this process, and the relationships are work for the server.
    with ThreadPoolExecutor(1) as beside:
        packing = beside.submit(_pack_tables, db, run, ranking)
        _write_relationships(db, run, cohort, ranking)
    packing.result()


def _pack_tables(db: Database, run: Item, ranking: Ranking) -> None:
    pack_evidence(db, run, ranking.calls)
    for name, table in ranking.fitted.items():
        pack(db, run, name, table)


def _write_relationships(db: Database, run: Item, cohort: Item, ranking: Ranking) -> None:
    calls, ranked = ranking.calls, ranking.genes
    patients = pd.Series(catalog.members(db, cohort.name), dtype=object)
    genes = gene_nodes(db, calls["gene"], ranked["gene"])
    tag, indexed = {"run": run.key}, {"run": run.key, "cohort": cohort.name}
    leading = is_leading(calls)
    for chosen, left_out, tags in ((leading, [], indexed), (~leading, packed_columns(calls), tag)):
        rows = calls.drop(columns=left_out)[chosen]
        starts, ends = nodes_of(rows["gene"], genes), nodes_of(rows["patient"], patients)
        create_relationships(
            db, "CANDIDATE_DRIVER_OF", starts, ends, rows.drop(columns=["patient", "gene"]), tags
        )
    create_relationships(
        db,
        "RANKED_IN",
        ranked["gene"].map(genes),
        repeated(cohort, len(ranked)),
        ranked.drop(columns="gene"),
        indexed,
    )
    if ranking.rewired is not None and len(ranking.rewired.edges):
        pairs = _patients_per_pair(ranking.rewired.edges)
        weight = len(ranking.rewired.edges) // len(pairs) // PATIENTS_PER_VALUE
        write_gene_pairs(db, "REWIRED_WITH", pairs, weight, cohort=cohort.name, run=run.key)
    if ranking.similar is not None:
        write_gene_pairs(db, "SIMILAR_TO", ranking.similar, cohort=cohort.name, run=run.key)
    if embedding := ranking.embedding:
        _write_vectors(db, run, "gene", embedding.genes, gene_nodes(db, embedding.genes.index))
        _write_vectors(db, run, "patient", embedding.patients, patients)


def _patients_per_pair(edges: pd.DataFrame) -> pd.DataFrame:
    keys = ["gene_a", "gene_b", "change"]
    pair = edges.groupby(keys, observed=True).ngroup().to_numpy()
    patient, ids = pd.factorize(edges["patient"], sort=True)
    order = np.lexsort((patient, pair))
    starts = np.flatnonzero(np.diff(pair[order], prepend=-1))
    groups = np.split(np.asarray(ids, dtype=object)[patient[order]], starts[1:])
    return edges[keys].iloc[order[starts]].astype("str").assign(patients=[group.tolist() for group in groups])


def _write_vectors(db: Database, run: Item, of: str, vectors: pd.DataFrame, owners: pd.Series) -> None:
    table = pd.DataFrame({"name": vectors.index, "vector": vectors.to_numpy(dtype=np.float64).tolist()})
    table = table.assign(cohort=run.cohort, run=run.key, of=of)
    nodes = create_nodes(db, "Embedding", table, values_per_row=vectors.shape[1])
    create_relationships(db, "OF", nodes, owners[vectors.index])


def _columns(stored: Mapping[str, str], wanted: Collection[str] | None) -> tuple[dict[str, str], str]:
    columns = {name: kind for name, kind in stored.items() if wanted is None or name in wanted}
    return columns, "".join(f", x.{quoted(name)}" for name in columns)


def read_calls(
    db: Database, run: Item, *, columns: Collection[str] | None = None, only: list[str] | None = None
) -> pd.DataFrame:
    """Patient, gene, rank and `columns` (default: all), for the patients in `only` (default: all)."""
    types, values = _columns(run.record.call_columns, None if columns is None else {"rank", *columns})
    # Fetching all properties at once is faster than fetching many one by one.
    x = "properties(call)" if len(types) > FEW_PROPERTIES else "call"
    calls = read_grouped(
        db,
        "MATCH (:Cohort {name: $cohort})<-[member:IN_COHORT]-(p) WHERE $only IS NULL OR member.id IN $only "
        f"WITH member, p WHERE {IN_SHARE} "
        "RETURN member.id, COLLECT { MATCH (p)<-[call:CANDIDATE_DRIVER_OF {run: $key}]-(gene) "
        f"WITH gene, {x} AS x RETURN [id(gene){values}] }}",
        {"patient": "str", "gene": GENE, **{name: nullable(kind) for name, kind in types.items()}},
        cohort=run.cohort,
        key=run.key,
        only=only,
    )
    return with_evidence(db, run, calls).sort_values(["patient", "rank", "gene"], ignore_index=True)


def read_ranked_genes(db: Database, run: Item, *, columns: Collection[str] | None = None) -> pd.DataFrame:
    types, values = _columns(run.record.gene_columns, None if columns is None else {"rank", *columns})
    genes = read_grouped(
        db,
        "MATCH (gene)-[x:RANKED_IN {cohort: $cohort, run: $key}]->() WHERE x.rank IS NOT NULL "
        f"RETURN $key, collect([gene.symbol{values}])",
        {"run": "str", "gene": "str", **types},
        cohort=run.cohort,
        key=run.key,
    )
    return genes.drop(columns="run").sort_values(["rank", "gene"], ignore_index=True)


def read_ranking(db: Database, run: Item, *, columns: Collection[str] | None = None) -> Ranking:
    """Calls, cohort ranking and summary. Edges, vectors and fitted tables have readers of their own."""
    calls, genes = read_calls(db, run, columns=columns), read_ranked_genes(db, run, columns=columns)
    return Ranking(calls, genes, summary=run.record.summary)


def read_fitted(db: Database, run: Item) -> dict[str, pd.DataFrame]:
    return {name: unpack(db, run, name) for name in run.record.fitted}


def read_rewired(db: Database, run: Item, *, patient: str | None = None) -> PersonalEdges:
    edges = read_grouped(
        db,
        "MATCH (a)-[x:REWIRED_WITH {cohort: $cohort, run: $key}]->(b) USING INDEX x:REWIRED_WITH(cohort, run) "
        "WHERE $patient IS NULL OR $patient IN x.patients "
        "WITH a, collect([b.symbol, x.change, coalesce($patient, x.patients)]) AS edges RETURN a.symbol, edges",
        {"gene_a": "str", "gene_b": "str", "change": "str", "patient": "object"},
        cohort=run.cohort,
        key=run.key,
        patient=patient,
    )
    order = ["patient", "gene_a", "gene_b", "change"]
    return PersonalEdges(edges.explode("patient")[order].astype("str").sort_values(order, ignore_index=True))


def read_gene_vectors(db: Database, run: Item) -> pd.DataFrame:
    vectors = dict(
        db.value(
            "MATCH (x:Embedding {cohort: $cohort, run: $key, of: 'gene'}) RETURN collect([x.name, x.vector])",
            cohort=run.cohort,
            key=run.key,
        )
    )
    index = pd.Index(list(vectors), dtype="str", name="gene")
    return pd.DataFrame(np.array(list(vectors.values()), dtype=np.float32), index=index).sort_index()

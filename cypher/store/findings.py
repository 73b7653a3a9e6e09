"""What is known of a cohort's alterations, kept in the graph so that Cypher has the matcher's answers."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.lookups import gene_ids
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.batches import by_patients
from drivergraph.cypher.store.bulk import GENE, read_grouped, records
from drivergraph.cypher.store.kinds import ALTERATION_TYPES
from drivergraph.model.alterations import ALTERATION_COLUMNS
from drivergraph.model.item import Item
from drivergraph.model.knowledge import EFFECT_COLUMNS

EVIDENCE_PER_BATCH = 5_000

_ALTERED = f"(p)-[x:{'|'.join(ALTERATION_TYPES)}]->(g)"
_DESCRIBING = (
    "consequence",
    "protein_change",
    "residue",
    "position",
    "ref",
    "alt",
    "exon",
    "partner",
    "end",
    "frame",
)


def read_alterations(db: Database, cohort: Item, genes: list[str]) -> pd.DataFrame:
    """Every sample's alterations of `genes`, each with its relationship's `id` and whether it is `analysed`."""
    described = {name: ALTERATION_COLUMNS[name] for name in _DESCRIBING}
    return read_grouped(
        db,
        "MATCH (:Cohort {name: $cohort})<-[member:IN_COHORT]-(p) RETURN member.id, COLLECT { "
        f"MATCH {_ALTERED} WHERE id(g) IN $genes WITH x, g, CASE type(x) "
        "WHEN 'HAS_MUTATION' THEN ['mutation', member.sample] "
        "WHEN 'HAS_FUSION' THEN ['fusion', member.fusions_sample] "
        "ELSE [replace(x.call, 'deep_', ''), member.copy_number_sample] END AS kind "
        "RETURN [id(g), elementId(x), kind[0], coalesce(x.sample = kind[1], false), "
        f"{', '.join(f'x.`{name}`' for name in described)}] }}",
        {"patient": "str", "gene": GENE, "id": "str", "alteration": "str", "analysed": "bool", **described},
        cohort=cohort.name,
        genes=list(gene_ids(db, genes).values()),
    )


def read_confident(db: Database, run: Item, genes: list[str]) -> pd.DataFrame:
    """The patient and gene of the run's confident calls among `genes`."""
    return read_grouped(
        db,
        "MATCH (g)-[x:CANDIDATE_DRIVER_OF {cohort: $cohort, run: $key}]->(p) "
        "USING INDEX SEEK x:CANDIDATE_DRIVER_OF(cohort, run, rank) "
        "WHERE x.rank > 0 AND x.confident AND g.symbol IN $genes WITH p, collect([g.symbol]) AS genes "
        "MATCH (p)-[member:IN_COHORT]->(c) WHERE c.name = $cohort RETURN member.id, genes",
        {"patient": "str", "gene": "str"},
        cohort=run.cohort,
        key=run.key,
        genes=genes,
    )


def read_call_effects(db: Database, run: Item, only: list[str] | None) -> pd.DataFrame:
    """patient, gene and EFFECT_COLUMNS, for the calls of which something is known."""
    return read_grouped(
        db,
        "MATCH (:Cohort {name: $cohort})<-[member:IN_COHORT]-(p) "
        "WHERE $known AND ($only IS NULL OR member.id IN $only) "
        "RETURN member.id, COLLECT { MATCH (p)<-[x:CANDIDATE_DRIVER_OF {run: $key}]-(g) "
        "WHERE x.known_reason IS NOT NULL RETURN [g.symbol, x.known_effect, x.known_reason, x.known_source] }",
        {"patient": "str", "gene": "str", **EFFECT_COLUMNS},
        cohort=run.cohort,
        key=run.key,
        known="knowledge" in run.properties,
        only=only,
    )


def write_alteration_effects(db: Database, cohort: Item, effects: pd.DataFrame) -> None:
    """`effects` has patient, id and EFFECT_COLUMNS. Other alterations lose theirs."""
    _write_effects(db, cohort, effects, f"MATCH {_ALTERED} WITH x, found[elementId(x)] AS known")


def write_call_effects(db: Database, run: Item, effects: pd.DataFrame) -> None:
    """`effects` has patient, gene and EFFECT_COLUMNS. Other calls lose theirs."""
    calls = "MATCH (p)<-[x:CANDIDATE_DRIVER_OF {run: $key}]-(g) WITH x, found[toString(id(g))] AS known"
    nodes = effects["gene"].map(gene_ids(db, effects["gene"].unique().tolist()))
    _write_effects(db, run, effects.assign(id=nodes.astype("str")), calls)


def _write_effects(db: Database, item: Item, effects: pd.DataFrame, match: str) -> None:
    found: dict[str, dict[str, Any]] = {}
    for row in records(effects[["patient", "id", *EFFECT_COLUMNS]]):
        found.setdefault(row.pop("patient"), {})[row["id"]] = row
    changes = ", ".join(f"x.{name} = known.{name}" for name in EFFECT_COLUMNS)
    # What was never matched has nothing to lose, which spares reading every relationship's properties.
    losing = "x.known_reason IS NOT NULL" if "knowledge" in item.properties else "false"
    change = f"{match} WHERE known IS NOT NULL OR {losing} SET {changes}"
    _for_each_patient(db, item.cohort or item.name, found, change, key=item.key)


def write_drug_evidence(
    db: Database,
    cohort: Item,
    evidence: Mapping[str, Mapping[str, Any]],
    of_patients: Mapping[str, list[str]],
) -> None:
    """`evidence` is by an id that stands for its content, so the old ids hold until each patient has the new."""
    rows = [{**row, "cohort": cohort.key, "id": id, "name": row["drug"]} for id, row in evidence.items()]
    for start in range(0, len(rows), EVIDENCE_PER_BATCH):
        db.write(
            "UNWIND $rows AS row MERGE (e:DrugEvidence {cohort: row.cohort, id: row.id}) ON CREATE SET e = row",
            rows=rows[start : start + EVIDENCE_PER_BATCH],
        )
    _for_each_patient(
        db,
        cohort.name,
        of_patients,
        "MATCH (p)-[member:IN_COHORT]->(:Cohort {name: $cohort}) SET member.drug_evidence = found",
    )
    outdated = (
        "MATCH (e:DrugEvidence {cohort: $key}) WHERE NOT e.id IN $ids "
        "WITH e LIMIT $most DELETE e RETURN count(*)"
    )
    while db.write(outdated, key=cohort.key, ids=list(evidence), most=EVIDENCE_PER_BATCH)[0][0]:
        pass


def mark(db: Database, item: Item, basis: str | None) -> None:
    """Say which knowledge the item's answers now rest on."""
    db.write(
        "MATCH (item) WHERE elementId(item) = $node_id SET item.knowledge = $basis",
        node_id=item.node_id,
        basis=basis,
    )


def _for_each_patient(
    db: Database, cohort: str, found: Mapping[str, Any], change: str, **values: str
) -> None:
    """`change` is given each patient p, with what is `found` of that patient."""
    query = f"UNWIND $rows AS row MATCH (p) WHERE elementId(p) = row[0] WITH p, row[1] AS found {change}"
    rows = [[node, found.get(patient)] for patient, node in catalog.members(db, cohort).items()]
    by_patients(lambda some: db.write(query, rows=some, cohort=cohort, **values), rows)

"""What format 2 adds to cohorts and pools."""

import re

from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.batches import EACH_PATIENT, by_patients


def flag_analysed_samples(db: Database) -> None:
    """Format 1 left it to each query to choose a patient's sample, by this rule."""
    for assay, flag, name in (
        ("sequenced", "analysed", "sample"),
        ("copy_number", "analysed_copy_number", "copy_number_sample"),
    ):
        _for_each_patient(
            db,
            f"CALL (p) {{ MATCH (p)-[:HAS_SAMPLE]->(s {{kind: 'tumour', {assay}: true}}) "
            f"RETURN s ORDER BY s.priority, s.id LIMIT 1 }} SET s.{flag} = true "
            f"WITH p, s MATCH (p)-[member:IN_COHORT]->() SET member.{name} = s.id",
        )


def flag_calls_off_panel(db: Database) -> None:
    _for_each_patient(
        db,
        "MATCH (p)-[:HAS_SAMPLE]->(s)-[:SEQUENCED_WITH]->(panel) MATCH (p)-[m:HAS_MUTATION {sample: s.id}]->(g) "
        "WHERE NOT (panel)-[:COVERS]->(g) SET m.off_panel = true",
    )


def name_unrecorded_columns(db: Database) -> None:
    """The same files now give these columns too, which does not make them other data."""
    db.write(
        "MATCH (cohort:Cohort) WHERE cohort.sources IS NULL SET cohort.unrecorded = $columns",
        columns=["build", "transcript", "exon"],
    )


def name_selecting_columns(db: Database) -> None:
    """Only its account said which clinical columns chose a subset's patients."""
    for pool in catalog.items(db, "cohort"):
        if "sources" in pool.properties:
            db.write(
                "MATCH (pool:Cohort {name: $name}) SET pool.selected_by = $columns",
                name=pool.name,
                columns=re.findall(
                    r"are left with the chosen (.*)\.$", pool.properties["account"], re.MULTILINE
                ),
            )


def _for_each_patient(db: Database, change: str) -> None:
    patients = db.value("MATCH (p:Patient) RETURN collect(elementId(p))")
    by_patients(lambda some: db.write(f"{EACH_PATIENT} {change}", patients=some), patients)

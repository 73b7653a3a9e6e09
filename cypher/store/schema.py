"""Labels, their keys, and the version of the stored format."""

from drivergraph.cypher.database import Database
from drivergraph.model.errors import ConflictError

SCHEMA_VERSION = 2

# A call is leading if it is confident, or this high among the patient's genes or among the mutated ones.
# Only leading calls have all their evidence as properties, and `cohort`, which puts them in an index.
LEADING_RANKS = 20
ON_EVERY_CALL = (
    "rank",
    "score",
    "mutated",
    "mutated_rank",
    "protein_change",
    "other_changes",
    "probability",
    "alteration",
    "region",
    "event_genes",
    "fusion",
    "known_effect",
    "expression",
    "expression_z",
)

UNIQUE_KEYS = {
    "DriverGraphSchema": ("name",),
    "DriverGraphLock": ("name",),
    "Gene": ("symbol",),
    "GeneTable": ("name",),
    "Network": ("name",),
    "GeneSet": ("name",),
    "PathwayCollection": ("name",),
    "Pathway": ("collection", "name"),
    "DrugCollection": ("name",),
    "Drug": ("name",),
    "HotspotCollection": ("name",),
    "Hotspot": ("collection", "name"),
    "DomainCollection": ("name",),
    "Atlas": ("name",),
    "VariantCatalogue": ("name",),
    "DrugEvidence": ("cohort", "id"),
    "Cohort": ("name",),
    "Patient": ("cohort", "id"),
    "Sample": ("cohort", "id"),
    "Expression": ("cohort", "name"),
    "Panel": ("cohort", "name"),
    "Run": ("cohort", "name"),
    "Embedding": ("cohort", "run", "of", "name"),
    "Packed": ("uid",),
}
_INDEXES = {
    "patient_cohort": "(x:Patient) ON (x.cohort)",
    "interacts_network": "()-[x:INTERACTS_WITH]-() ON (x.network)",
    "leading_calls": "()-[x:CANDIDATE_DRIVER_OF]-() ON (x.cohort, x.run, x.rank)",
    "ranked_genes": "()-[x:RANKED_IN]-() ON (x.cohort, x.run, x.rank)",
    "rewired_run": "()-[x:REWIRED_WITH]-() ON (x.cohort, x.run)",
    "similar_run": "()-[x:SIMILAR_TO]-() ON (x.cohort, x.run)",
    "targets_collection": "()-[x:TARGETS]-() ON (x.collection)",
}
HOLDS_DATA = "MATCH (node:!DriverGraphSchema&!DriverGraphLock) RETURN true LIMIT 1"
_SCHEMA = "MATCH (schema:DriverGraphSchema) RETURN properties(schema)"


def ensure_schema(db: Database) -> None:
    """Set up an empty database, or upgrade an older one. Refuse, untouched, someone else's or a newer one."""
    schema = db.value(_SCHEMA)
    if schema is None:
        _create(db)
    elif schema["version"] > SCHEMA_VERSION:
        raise ConflictError(
            f"The graph at {db.uri} has format version {schema['version']}, and this drivergraph reads version "
            f"{SCHEMA_VERSION}. Nothing was changed. Upgrade drivergraph to open it."
        )
    elif schema["version"] < SCHEMA_VERSION or "upgrading" in schema:
        from drivergraph.cypher.migrations import upgrade

        _constrain(db)
        upgrade(db, SCHEMA_VERSION)


def _create(db: Database) -> None:
    taken = db.value(f"MATCH (node:{'|'.join(UNIQUE_KEYS)}) RETURN labels(node) LIMIT 1")
    # Asked again, since another command may have set the database up in between.
    if taken and db.value(_SCHEMA) is None:
        raise ConflictError(
            f"The database at {db.uri} has :{':'.join(taken)} nodes that drivergraph did not write. "
            "Nothing was changed. Use an empty database, named by DRIVERGRAPH_NEO4J_DATABASE."
        )
    _constrain(db)
    db.set_up(
        [
            "MERGE (:DriverGraphLock {name: 'writers'})",
            "MERGE (schema:DriverGraphSchema {name: 'drivergraph'}) "
            f"ON CREATE SET schema.version = {SCHEMA_VERSION}, schema.writes = 0, schema.removals = 0",
        ]
    )


def _constrain(db: Database) -> None:
    constraints = [
        f"CREATE CONSTRAINT drivergraph_{label} IF NOT EXISTS FOR (x:{label}) "
        f"REQUIRE ({', '.join(f'x.{key}' for key in keys)}) IS UNIQUE"
        for label, keys in UNIQUE_KEYS.items()
    ]
    indexes = [f"CREATE INDEX drivergraph_{name} IF NOT EXISTS FOR {on}" for name, on in _INDEXES.items()]
    db.set_up(constraints + indexes)

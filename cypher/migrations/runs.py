"""What format 2 adds to runs."""

from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.batches import EACH_PATIENT, by_patients
from drivergraph.cypher.store.schema import LEADING_RANKS
from drivergraph.model.item import Item
from drivergraph.model.progress import counted


def number_revisions(db: Database) -> None:
    """Every method was at its first revision."""
    db.write("MATCH (run:Run {origin: 'computed'}) SET run.revision = 1")


def index_rankings(db: Database) -> None:
    """Old calls keep all their properties, however far down they are."""
    for run in counted(catalog.items(db, "run"), "runs"):
        _index(db, run)
    # A query that names an index fails while the index is being filled.
    db.read("CALL db.awaitIndexes($seconds)", seconds=24 * 3600)


def _index(db: Database, run: Item) -> None:
    names = {"key": run.key, "cohort": run.cohort}
    db.write("MATCH (:Cohort {name: $cohort})<-[x:RANKED_IN {run: $key}]-() SET x.cohort = $cohort", **names)
    leading = (
        f"{EACH_PATIENT} MATCH (p)<-[x:CANDIDATE_DRIVER_OF {{run: $key}}]-() "
        "WHERE x.rank <= $top OR x.mutated_rank <= $top OR x.confident SET x.cohort = $cohort"
    )
    patients = list(catalog.members(db, run.record.cohort).values())
    by_patients(lambda some: db.write(leading, patients=some, top=LEADING_RANKS, **names), patients)

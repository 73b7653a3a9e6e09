"""The top of a run's rankings. Free of pandas, so that the commands that show them start quickly."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from drivergraph.cypher.database import Database
from drivergraph.cypher.lookups import gene_symbols
from drivergraph.cypher.store.schema import LEADING_RANKS, ON_EVERY_CALL
from drivergraph.model.item import Item
from drivergraph.model.rows import Rows

# A ranking that names no kinds of alteration holds mutations only.
_KINDS = "split(coalesce(x.alteration, CASE WHEN x.mutated THEN 'mutation' END), ',')"
LONGEST_LIST = 2**31 - 1
_MEMBER = "[(p)-[member:IN_COHORT]->(c) WHERE c.name = $cohort | member.id][0]"
# All the properties at once cost less than a dozen, one by one.
_CALLS = "WITH p, gene, properties(x) AS x WITH p, collect([x.rank, id(gene)] + [name IN $columns | x[name]]) AS calls"
_LEADING = (
    "MATCH (gene)-[x:CANDIDATE_DRIVER_OF {cohort: $cohort, run: $key}]->(p) "
    f"USING INDEX SEEK x:CANDIDATE_DRIVER_OF(cohort, run, rank) WHERE PASSING {_CALLS} RETURN {_MEMBER}, calls"
)
_OF_GENES = (
    "MATCH (gene:Gene)-[x:CANDIDATE_DRIVER_OF]->(p) USING INDEX SEEK gene:Gene(symbol) "
    f"WHERE x.run = $key AND PASSING {_CALLS} WITH {_MEMBER} AS patient, calls "
    "WHERE patient = coalesce($patient, patient) RETURN patient, calls"
)
_OF_PATIENTS = (
    "MATCH (:Cohort {name: $cohort})<-[member:IN_COHORT]-(p) WHERE $patient IS NULL OR member.id = $patient "
    "CALL (p) { MATCH (p)<-[x:CANDIDATE_DRIVER_OF]-(gene) WHERE x.run = $key AND PASSING "
    f"WITH * ORDER BY x.rank, gene.symbol LIMIT $top {_CALLS} RETURN calls }} RETURN member.id, calls"
)


def top_calls(
    db: Database,
    run: Item,
    columns: list[str],
    *,
    patient: str | None,
    top: int,
    mutated: bool = False,
    confident: bool = False,
    genes: Sequence[str] = (),
    kinds: Sequence[str] = (),
) -> Rows:
    """`top` counts among the calls that pass the filters."""
    filters = {
        "x.mutated": mutated,
        "x.confident": confident,
        "gene.symbol IN $genes": genes,
        f"any(kind IN {_KINDS} WHERE trim(kind) IN $kinds)": kinds,
    }
    passing = [test for test, wanted in filters.items() if wanted]
    # The index holds each patient's leading calls, and spares the pass over all calls of all runs.
    indexed = patient is None and (confident or (top <= LEADING_RANKS and not kinds))
    query = _OF_GENES if genes else _LEADING if indexed else _OF_PATIENTS
    records = db.read(
        query.replace("PASSING", " AND ".join(["x.rank <= $deepest", *passing])),
        genes=list(genes),
        kinds=list(kinds),
        cohort=run.cohort,
        key=run.key,
        patient=patient,
        top=min(top, LONGEST_LIST),
        deepest=LONGEST_LIST if passing else top,
        columns=columns,
    )
    nodes = list({call[1] for _, calls in records for call in calls})
    symbols = dict(zip(nodes, gene_symbols(db, nodes), strict=True))
    rows: list[list[Any]] = []
    for id, calls in sorted(records, key=itemgetter(0)):
        named = ([id, rank, symbols[gene], *values] for rank, gene, *values in calls)
        rows += sorted(named, key=itemgetter(1, 2))[:top]
    table = Rows(["patient", "rank", "gene", *columns], rows)
    narrow = any(row[1] > LEADING_RANKS for row in rows) and not confident
    if narrow and run.record.evidence_parts and set(columns) - set(ON_EVERY_CALL):
        from drivergraph.cypher.store.evidence import with_evidence

        return Rows.of(with_evidence(db, run, table.frame()))
    return table


def top_genes(db: Database, run: Item, columns: list[str], *, top: int) -> Rows:
    rows = db.value(
        "MATCH (gene)-[x:RANKED_IN {cohort: $cohort, run: $key}]->() WHERE x.rank <= $top "
        "WITH x, gene ORDER BY x.rank, gene.symbol "
        "RETURN collect([x.rank, gene.symbol] + [name IN $columns | x[name]])",
        cohort=run.cohort,
        key=run.key,
        top=top,
        columns=columns,
    )
    return Rows(["rank", "gene", *columns], rows)


def copy_changes(db: Database, cohort: str, patient: str) -> dict[str, list[str]]:
    """The genes with each call, in the patient's analysed sample."""
    records = db.read(
        "MATCH (:Cohort {name: $cohort})<-[member:IN_COHORT {id: $patient}]-(p) "
        "MATCH (p)-[x:HAS_COPY_CHANGE {sample: member.copy_number_sample}]->(gene) WITH x, gene ORDER BY gene.symbol "
        "RETURN x.call AS call, collect(gene.symbol) AS genes ORDER BY call",
        cohort=cohort,
        patient=patient,
    )
    return {record["call"]: record["genes"] for record in records}

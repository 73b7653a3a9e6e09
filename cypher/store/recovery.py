"""Doing what an item's status says is left to do. Every step can be repeated."""

from typing import Any

from drivergraph.cypher.database import LANES, Database
from drivergraph.cypher.store import catalog, extension
from drivergraph.cypher.store.batches import EACH_PATIENT, by_patients
from drivergraph.cypher.store.kinds import ANY_ITEM, PACKED, STORED_KINDS, Pattern
from drivergraph.model.item import Item
from drivergraph.model.progress import step

STAGED = "(staged) "


def unfinished(db: Database) -> list[Item]:
    """Newest first, which puts a run before its cohort."""
    records = db.read(
        f"MATCH (item:{ANY_ITEM}) WHERE item.status <> 'ready' RETURN item ORDER BY item.sequence DESC"
    )
    return [catalog.as_item(record["item"]) for record in records]


def finish(db: Database) -> None:
    items = unfinished(db)
    for item in items:
        if item.properties["status"] != "publishing":
            _erase(db, item)
    for item in items:
        if item.properties["status"] == "publishing":
            _publish(db, item)


@step("removing old data")
def _erase(db: Database, item: Item) -> None:
    if item.kind == "genes" and item.properties["status"] == "removing":
        from drivergraph.cypher.store.genes import withdraw_gene_table

        withdraw_gene_table(db, item)
    for pattern in (*STORED_KINDS[item.kind].patterns, PACKED):
        _each(db, item, pattern, "DETACH DELETE x")
    # Genes and drugs exist only for what refers to them.
    _each(db, item, Pattern("MATCH (x:Gene|Drug) WHERE NOT (x)--() AND size(keys(x)) <= 2"), "DELETE x")
    db.write("MATCH (item) WHERE elementId(item) = $node_id DETACH DELETE item", node_id=item.node_id)


def _publish(db: Database, item: Item) -> None:
    name, key = item.name.removeprefix(STAGED), item.key.removeprefix(STAGED)
    addition = item.properties.get("addition")
    for pattern, change in extension.FOLDS if addition else ():
        _each(db, item, pattern, change, final=key)
    for pattern in STORED_KINDS[item.kind].patterns if key != item.key else ():
        if pattern.tag:
            _each(db, item, pattern, f"SET x.{pattern.tag} = $final", final=key)
    if addition:
        db.write(extension.CONCLUSION, key=item.key, final=key)
        return
    if item.kind == "genes":
        from drivergraph.cypher.store.genes import publish_gene_table

        publish_gene_table(db, item)
    db.write(
        "MATCH (item) WHERE elementId(item) = $node_id SET item.name = $name, item.key = $key, item.status = 'ready'",
        node_id=item.node_id,
        name=name,
        key=key,
    )


def _each(db: Database, item: Item, pattern: Pattern, change: str, **parameters: Any) -> None:
    """Apply a change after which x no longer matches, in batches."""
    parameters |= {"node_id": item.node_id, "key": item.key, "cohort": item.cohort}
    query = f"{pattern.match} WITH * LIMIT {pattern.batch} {change} RETURN count(*)"

    def repeat(query: str, **more: Any) -> None:
        while db.write(query, **parameters, **more)[0][0] == pattern.batch:
            pass

    if pattern.by_patient:
        patients = list(catalog.members(db, item.cohort or item.name).values())
        # Deletions side by side would keep deadlocking on the genes that their patients share.
        lanes = 1 if "DELETE" in change else LANES
        by_patients(lambda some: repeat(f"{EACH_PATIENT} {query}", patients=some), patients, lanes)
    else:
        repeat(query)

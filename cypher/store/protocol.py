"""The one write protocol, behind every load, run, replacement and removal.

An item's status says what is left to do if its writer dies, and every step can be repeated:

    writing      data is going in               erase it
    publishing   complete, under a staged name  rename it, or join it to the cohort that it adds to
    removing     no longer wanted               erase it

A single transaction moves the new item on from 'writing' and marks all that it displaces as 'removing'.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.kinds import STORED_KINDS
from drivergraph.cypher.store.recovery import STAGED, finish, unfinished
from drivergraph.model.errors import ConflictError, DriverGraphError, UsageError
from drivergraph.model.item import Item, Kind, spoken

LONGEST_NAME = 200
PATIENCE_SECONDS = 2

log = logging.getLogger("drivergraph")

Result = TypeVar("Result")


@dataclass(frozen=True)
class Draft:
    """An item to be stored.

    `differences` says, line by line, how the graph's item of this name is another thing. It has the last
    word, since a checksum tells of what was once written, and of one release's way of reading it.
    """

    kind: Kind
    name: str
    checksum: str
    properties: Mapping[str, Any] = field(default_factory=dict)  # a run's include its cohort
    uses: Sequence[Item] = ()
    key: str | None = None  # the name, unless given
    differences: Callable[[Item], list[str]] = lambda _: ["its checksum"]


def check_name(name: str) -> None:
    if name != name.strip() or not name.isprintable() or not 0 < len(name) <= LONGEST_NAME or STAGED in name:
        raise UsageError(
            f"{name[:LONGEST_NAME]!r} cannot be a name. Use 1 to {LONGEST_NAME} printable characters, "
            f"with no space at either end and without '{STAGED.strip()}'."
        )


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """Take the writers' turn, and first clear up after any dead writer. May be nested."""
    if db.has_turn:
        yield
        return
    notice = threading.Timer(
        PATIENCE_SECONDS, log.info, ["Waiting for another drivergraph command to finish writing."]
    )
    notice.start()
    try:
        with db.turn():
            notice.cancel()
            finish(db)
            yield
    finally:
        notice.cancel()


def consistently(db: Database, read: Callable[[], Result]) -> Result:
    """Return what `read` sees of one state of the graph, reading again if something was removed meanwhile."""
    while True:
        before = _settle(db)
        try:
            result = read()
        except Exception:
            if _removals(db) == before:
                raise
        else:
            if _removals(db) == before:
                return result


def identical(db: Database, draft: Draft, *, replace: bool, drop_runs: bool) -> Item | None:
    """The stored item that `draft` would only repeat, unless `replace`. Raises if storing would be refused."""
    old, _ = _compared(db, draft, replace, drop_runs)
    return None if replace else old


def _compared(db: Database, draft: Draft, replace: bool, drop_runs: bool) -> tuple[Item | None, list[Item]]:
    """The stored item of the draft's name, and all that would go for the draft."""
    check_name(draft.name)
    old = catalog.find(db, draft.kind, draft.name, cohort=draft.properties.get("cohort"))
    if old is None:
        return None, []
    if not replace:
        if old.checksum != draft.checksum and (found := draft.differences(old)):
            raise ConflictError(
                f"The stored {old} differs:{_listed(found)}\n"
                "Nothing was changed. Add --replace to overwrite it, or --name to keep both."
            )
        return old, []
    dependents = catalog.dependents(db, old)
    if dependents and not draft.differences(old):
        # Nothing would be out of date. Results hang on a cohort's patients, so these stay too.
        return old, [] if old.kind == "cohort" else [old]
    return old, [old, *dropped(old, dependents, drop_runs)]


def store(
    db: Database, draft: Draft, fill: Callable[[Item], None], *, replace: bool, drop_runs: bool
) -> bool:
    """Store an item whole or not at all; `fill` writes its data. Return False if it was there already."""
    with writing(db):
        old, displaced = _compared(db, draft, replace, drop_runs)
        if old and not displaced:
            if replace:
                _describe(db, old, draft.properties)
                log.info("The data of the %s is unchanged, so all that rests on it is kept.", old)
            return replace
        kept = {(item.node_id, item.checksum) for item in catalog.items(db) if item not in displaced}
        for used in draft.uses:
            if (used.node_id, used.checksum) not in kept:
                raise ConflictError(
                    f"The {used} changed or would go while in use. Nothing was stored; run again."
                )
        _write(db, draft, fill, old, displaced)
        return True


def extend(
    db: Database,
    cohort: Item,
    checksum: str,
    properties: Mapping[str, Any],
    fill: Callable[[Item], None],
    outdated: list[Item],
    *,
    drop_runs: bool,
) -> None:
    """Add to a cohort, whole or not at all. `fill` writes the addition; the rest describes the result."""
    with writing(db):
        addition = Draft("cohort", cohort.name, checksum, {**properties, "addition": True})
        _write(db, addition, fill, cohort, dropped(cohort, outdated, drop_runs))


def _describe(db: Database, item: Item, properties: Mapping[str, Any]) -> None:
    """Change what is said of an item, such as its credit."""
    db.write(
        "MATCH (item) WHERE elementId(item) = $node_id SET item += $properties",
        node_id=item.node_id,
        properties=dict(properties),
    )


def _write(
    db: Database, draft: Draft, fill: Callable[[Item], None], old: Item | None, displaced: list[Item]
) -> None:
    try:
        new = _begin(db, draft, staged=old is not None)
        fill(new)
        _commit(db, displaced, new, old)
    except BaseException:
        # If this fails too, the next command clears up.
        with suppress(DriverGraphError):
            finish(db)
        raise
    finish(db)
    for dependent in displaced:
        if dependent != old:
            log.warning("Removed the %s, which rested on the old %s.", dependent, old)


def outcome(draft: Draft, stored: bool) -> str:
    """The last line of an account."""
    what = spoken(draft.kind, draft.name, draft.properties.get("cohort"))
    return f"Stored the {what}." if stored else f"The {what} is stored already. Nothing was changed."


def remove(db: Database, item: Item, *, drop_runs: bool) -> list[Item]:
    """Return all that went."""
    with writing(db):
        displaced = [item, *dropped(item, catalog.dependents(db, item), drop_runs)]
        _commit(db, displaced, None, item)
        finish(db)
        return displaced


def dropped(item: Item, outdated: list[Item], drop_runs: bool) -> list[Item]:
    """What a change to `item` outdates, if the user lets it go."""
    if outdated and not drop_runs:
        raise ConflictError(
            f"These rest on the {item}, and would be out of date:{_listed(outdated)}\n"
            "Nothing was changed. Add --drop-runs to remove them too."
        )
    return outdated


def _listed(lines: Sequence[object]) -> str:
    return "".join(f"\n  {line}" for line in lines)


def _begin(db: Database, draft: Draft, *, staged: bool) -> Item:
    prefix = STAGED if staged else ""
    identity = {
        "name": prefix + draft.name,
        "key": prefix + (draft.key or draft.name),
        "checksum": draft.checksum,
    }
    [record] = db.write(
        "MATCH (schema:DriverGraphSchema) SET schema.writes = schema.writes + 1 "
        f"CREATE (item:{STORED_KINDS[draft.kind].label}) "
        "SET item = $properties, item.status = 'writing', item.sequence = schema.writes, "
        "    item.created = toString(datetime.truncate('second', datetime())) "
        "WITH item OPTIONAL MATCH (used) WHERE elementId(used) IN $uses "
        "WITH item, collect(used) AS inputs FOREACH (used IN inputs | CREATE (item)-[:USED]->(used)) RETURN item",
        properties={**draft.properties, **identity},
        uses=[item.node_id for item in draft.uses],
    )
    return catalog.as_item(record["item"])


def _commit(db: Database, displaced: list[Item], new: Item | None, old: Item | None) -> None:
    """Whatever used the old item, and stays, now uses the new one. A change to `old` makes readers start again."""
    statuses = [[item.node_id, "removing"] for item in displaced] + (
        [[new.node_id, "publishing"]] if new else []
    )
    db.write(
        "MATCH (schema:DriverGraphSchema) SET schema.removals = schema.removals + $removed "
        "WITH schema UNWIND $statuses AS change MATCH (item) WHERE elementId(item) = change[0] "
        "SET item.status = change[1] WITH collect(item) AS changed "
        "UNWIND [item IN changed WHERE item.status = 'publishing'] AS new "
        "UNWIND [item IN changed WHERE item.status = 'removing'] AS old "
        "MATCH (user {status: 'ready'})-[:USED]->(old) CREATE (user)-[:USED]->(new)",
        removed=int(old is not None),
        statuses=statuses,
    )


def _removals(db: Database) -> int:
    return int(db.value("MATCH (schema:DriverGraphSchema) RETURN schema.removals"))


def _settle(db: Database) -> int:
    """Wait until no swap or removal is half done, and return the count of removals so far."""
    removals = _removals(db)
    statuses = set() if db.has_turn else {item.properties["status"] for item in unfinished(db)}
    # A live writer that is only adding data hides nothing, so it is not waited for.
    while statuses:
        if db.turn_is_free():
            with db.turn():
                finish(db)
        removals = _removals(db)
        statuses = {item.properties["status"] for item in unfinished(db)} - {"writing"}
    return removals

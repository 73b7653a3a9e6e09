"""The connection to Neo4j. Values travel as parameters, and failures come back as our own errors."""

import asyncio
import logging
import queue
import re
import textwrap
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Literal

import neo4j
from neo4j import exceptions

from drivergraph.model.errors import DriverGraphError, InputError, ServerError, UsageError
from drivergraph.model.rows import Rows

CONNECT_SECONDS = 10
NO_TIME_LIMIT = 0
PROBE_SECONDS = 0.4
LANES = 2  # transactions that one writer has under way at once

log = logging.getLogger("drivergraph")
# Without a handler, Python would print the driver's own long form of each warning too.
logging.getLogger("neo4j.notifications").addHandler(logging.NullHandler())

_LOCK = "UNWIND $names AS name MERGE (lock:DriverGraphLock {name: name}) SET lock.held = true"
_TURN = ["writers"]
# Each write holds a lane. A dead writer's last commits may still be under way, and the next waits for them there.
_LANES = [f"lane {number}" for number in range(LANES)]


class DatabaseDownError(ServerError):
    """The server answers, but its database does not."""


class Database:
    """`read` never changes the graph; `write` works only inside `turn`."""

    def __init__(
        self,
        uri: str,
        user: str,
        password: str,
        name: str | None,
        *,
        advice: Callable[[], str],
        check_room: Callable[[], None] = lambda: None,
    ) -> None:
        self.uri, self.user, self.password, self.name = uri, user, password, name
        self._advice, self._check_room = advice, check_room
        self.failed = False
        self._lock: neo4j.Transaction | None = None
        self._checking = threading.Lock()
        self._free_lanes: queue.SimpleQueue[str] = queue.SimpleQueue()
        for lane in _LANES:
            self._free_lanes.put(lane)
        self._driver = neo4j.GraphDatabase.driver(
            uri,
            auth=(user, password),
            connection_timeout=CONNECT_SECONDS,
            # A firewall or the server may have closed a connection that lay idle.
            liveness_check_timeout=0,
            telemetry_disabled=True,
        )

    def close(self) -> None:
        self._driver.close()

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self.stream(query, **parameters))

    def value(self, query: str, /, **parameters: Any) -> Any:
        """The first column of the first row, or None."""
        records = self.read(query, **parameters)
        return records[0][0] if records else None

    def stream(self, query: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        with self._errors(), self._session(neo4j.READ_ACCESS) as session:
            yield from session.run(query, parameters)

    def rows(
        self, query: str, parameters: Mapping[str, Any], *, write: bool = False, warn: bool = False
    ) -> Rows:
        """Run any query, a user's included. Nodes and relationships come back as their properties.

        `warn` logs the server's warnings of properties, labels and types that the graph does not have.
        """
        if write:
            self._check_room()
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        with self._errors(), self._session(mode, "WARNING" if warn else "OFF") as session:
            result = session.run(query, dict(parameters))
            table = Rows(result.keys(), [[_plain(value) for value in record] for record in result])
            statuses = result.consume().gql_status_objects
        unknown = (each for each in statuses if each.raw_classification == "UNRECOGNIZED")
        for text in dict.fromkeys(each.status_description for each in unknown):
            log.warning("Neo4j warns: %s", text.removeprefix("warn: "))
        return table

    def write(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """One transaction. Those of several threads run side by side."""
        if self._lock is None:
            raise RuntimeError("a write needs the writers' turn")
        with self._errors(), self._lane() as lane:
            while True:
                self._check_room()
                # Fails if the lock went with its connection, and keeps that connection from idling.
                with self._checking:
                    self._lock.run("RETURN 1").consume()
                try:
                    with self._session(neo4j.WRITE_ACCESS) as session:
                        transaction = session.begin_transaction()
                        transaction.run(_LOCK, names=[lane])
                        records = list(transaction.run(query, parameters))
                        transaction.commit()
                        return records
                except exceptions.TransientError as error:
                    # Of two transactions that wait for each other, Neo4j undoes one and lets the other end.
                    if not (error.code or "").endswith("DeadlockDetected"):
                        raise

    @contextmanager
    def _lane(self) -> Iterator[str]:
        lane = self._free_lanes.get()
        try:
            yield lane
        finally:
            self._free_lanes.put(lane)

    def set_up(self, statements: list[str]) -> None:
        """Run statements that are safe to repeat as one transaction, before there is a lock to take."""
        with self._errors(), self._session(neo4j.WRITE_ACCESS) as session:
            session.execute_write(
                lambda transaction: [transaction.run(text).consume() for text in statements]
            )

    @property
    def has_turn(self) -> bool:
        return self._lock is not None

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for the writers' lock, and hold it.

        The lock belongs to an open transaction, so it works across hosts and dies with its holder.
        """
        with self._errors(), self._session(neo4j.WRITE_ACCESS) as session:
            lock = session.begin_transaction(timeout=NO_TIME_LIMIT)
            lock.run(_LOCK, names=_TURN).consume()
            with self._session(neo4j.WRITE_ACCESS) as waiting:
                waiting.begin_transaction(timeout=NO_TIME_LIMIT).run(_LOCK, names=_LANES).consume()
            self._lock = lock
            try:
                yield
            finally:
                self._lock = None

    def turn_is_free(self) -> bool:
        with self._errors(), self._session(neo4j.WRITE_ACCESS) as session:
            # Planned first, so that the time limit is spent on waiting alone.
            session.run(f"EXPLAIN {_LOCK}", names=_TURN).consume()
            try:
                probe = session.begin_transaction(timeout=PROBE_SECONDS)
                probe.run(_LOCK, names=_TURN).consume()
                probe.rollback()
            except exceptions.Neo4jError as error:
                if (error.code or "").startswith("Neo.ClientError.Transaction."):
                    return False
                raise
        return True

    @contextmanager
    def _session(
        self, mode: str, notifications: Literal["OFF", "WARNING"] = "OFF"
    ) -> Iterator[neo4j.Session]:
        """What is not committed by the end is rolled back."""
        # The bookmarks make a cluster's readers see our own writes.
        bookmarks = self._driver.execute_query_bookmark_manager
        session = self._driver.session(
            database=self.name,
            default_access_mode=mode,
            bookmark_manager=bookmarks,
            notifications_min_severity=notifications,
        )
        try:
            yield session
        except KeyboardInterrupt:
            # Closing would wait for the query. A cancelled session drops its connection, which ends the query.
            session.__exit__(asyncio.CancelledError, None, None)  # type: ignore[no-untyped-call]
            raise
        finally:
            with suppress(exceptions.DriverError, exceptions.Neo4jError):
                session.close()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError:
            raise ServerError(
                f"Neo4j at {self.uri} refused the login of '{self.user}'. {self._advice()}"
            ) from None
        except exceptions.Neo4jError as error:
            raise self._refusal(error) from None
        except exceptions.DriverError as error:
            cause = str(error).splitlines()[0].rstrip(":.")
            raise ServerError(f"No connection to Neo4j at {self.uri}: {cause}. {self._advice()}") from None

    def _refusal(self, error: exceptions.Neo4jError) -> DriverGraphError:
        code = error.code or ""
        if code == "Neo.ClientError.Statement.AccessMode":
            return UsageError(
                "This query would change the graph, and queries are read-only. Add --write to allow it."
            )
        if "too large to index" in (error.message or ""):
            return _too_long(error.message or "")
        if code.startswith("Neo.ClientError.Statement."):
            return UsageError(f"Neo4j refused the query: {error.message}")
        if "OutOfMemory" in code:
            return ServerError(
                "Neo4j ran out of memory for this query. Ask for less at once, as with LIMIT or a shorter path, "
                "or give it more: for drivergraph's own server, "
                "run 'drivergraph db stop' and set DRIVERGRAPH_MEMORY, as in 6G."
            )
        self.failed = True
        kind = (
            DatabaseDownError
            if code.endswith(("TransactionStartFailed", "DatabaseUnavailable"))
            else ServerError
        )
        return kind(
            f"Neo4j at {self.uri} failed: {textwrap.shorten(error.message or code, 200)}\n{self._advice()}"
        )


def _too_long(message: str) -> InputError:
    """Neo4j's message describes the index, as in (:Patient {cohort, id})."""
    index = re.search(r":(\w+) \{(?:\w+, )*(\w+)\}", message)
    what = f"{index[1]} {index[2]}" if index else "name"
    return InputError(
        f"One {what} is longer than the 8 KB that Neo4j can index, so it cannot be stored. "
        "Look for a cell that holds several names, or a remark, and correct it."
    )


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, neo4j.graph.Path):
        return [_plain(node) for node in value.nodes]
    if isinstance(value, dict | neo4j.graph.Entity):
        return {key: _plain(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_plain(member) for member in value]
    return f"<{len(value):,} bytes>" if isinstance(value, bytes) else str(value)

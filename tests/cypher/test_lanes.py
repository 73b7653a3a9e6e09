"""One writer's transactions run side by side, and the next writer waits for all of them."""

import time
from concurrent.futures import ThreadPoolExecutor

import neo4j
import pandas as pd
import pytest

from drivergraph.cypher import database
from drivergraph.cypher.store import bulk

COUNT = "MATCH (n:Counter {name: $name}) SET n.times = n.times + 1"


@pytest.fixture
def other_client(workspace):
    db = workspace.db
    db.rows("UNWIND ['a', 'b'] AS name CREATE (:Counter {name: name, times: 0})", {}, write=True)
    with (
        neo4j.GraphDatabase.driver(db.uri, auth=(db.user, db.password)) as driver,
        driver.session() as session,
    ):
        yield session.begin_transaction()


def until_blocked(db, work):
    blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN count(*)"
    while not db.value(blocked):
        assert not work.done()
        time.sleep(0.01)


@pytest.mark.parametrize("lane", database._LANES)
def test_a_new_writer_sees_what_a_dead_one_was_still_committing(workspace, other_client, lane):
    db = workspace.db
    other_client.run(database._LOCK, names=[lane]).consume()
    other_client.run(COUNT, name="a").consume()

    def next_writer():
        with db.turn():
            return db.value("MATCH (n:Counter {name: 'a'}) RETURN n.times")

    with ThreadPoolExecutor() as pool:
        seen = pool.submit(next_writer)
        until_blocked(db, seen)
        other_client.commit()
        assert seen.result() == 1


def test_a_write_that_loses_a_deadlock_is_repeated_and_counts_once(workspace, other_client, monkeypatch):
    db, attempts = workspace.db, []
    monkeypatch.setattr(db, "_check_room", lambda: attempts.append(1))
    # Neo4j undoes the transaction that holds fewer locks.
    other_client.run("UNWIND range(1, 50) AS n CREATE (:Ballast)").consume()
    other_client.run(COUNT, name="b").consume()
    with db.turn(), ThreadPoolExecutor() as pool:
        write = pool.submit(db.write, f"UNWIND ['a', 'b'] AS name {COUNT.replace('$name', 'name')}")
        until_blocked(db, write)
        other_client.run(COUNT, name="a").consume()
        other_client.commit()
        write.result()
    assert len(attempts) == 2
    assert db.value("MATCH (n:Counter) RETURN collect(n.times)") == [2, 2]


def test_batches_that_share_their_nodes_all_arrive(workspace, monkeypatch):
    monkeypatch.setattr(bulk, "VALUES_PER_BATCH", 200)
    rows = pd.DataFrame(
        [(f"G{a}", f"G{b}", 40 * a + b) for a in range(40) for b in range(40)], columns=[*"abn"]
    )
    with workspace.db.turn():
        db = workspace.db
        genes = bulk.gene_nodes(db, rows["a"])
        bulk.create_relationships(db, "LINK", *(bulk.nodes_of(rows[end], genes) for end in "ab"), rows[["n"]])
    stored = db.value("MATCH (a)-[x:LINK]->(b) WITH * ORDER BY x.n RETURN collect([a.symbol, b.symbol, x.n])")
    assert stored == rows.to_numpy().tolist()

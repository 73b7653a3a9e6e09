"""Real processes, killed or interrupted with a transaction open, and a real disk that fills up."""

import signal
import subprocess
import sys
import threading

import psutil
import pytest
import small_graph
from graphs import snapshot
from processes import finish, launch

from drivergraph import DriverGraph
from drivergraph.analytics.simulator import simulate
from drivergraph.model.errors import InputError, ServerError
from drivergraph.server import local
from drivergraph.workflows.core.workspace import Workspace

# The real command, which halts before it commits the first transaction whose query holds a given text.
HALTING = """
import signal, sys, neo4j
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
from drivergraph.cli.main import main
run = neo4j.Transaction.run
def halting(transaction, query, *rest, **named):
    result = run(transaction, query, *rest, **named)
    if sys.argv[1] in query:
        neo4j.Transaction.run = run
        result.peek()
        print("halted", flush=True)
        input()
    return result
neo4j.Transaction.run = halting
main(sys.argv[2:])
"""

# The command, the query at which it halts, and whether that is past the point of no return.
COMMANDS = {
    "load": ("load cohort --name D --mutations {maf}", "CREATE (a)-[:HAS_MUTATION", False),
    "run": ("run C --method lpdriver --set p_value=0.7 --name second", "CREATE (a)-[:RANKED_IN", False),
    "replace": (
        "load cohort --name C --mutations {maf} --replace --drop-runs",
        "(x:Sample {cohort: $key})",
        True,
    ),
    "remove": ("remove cohort C --drop-runs", "x:HAS_MUTATION", True),
}
FAULTS = [(victim, command) for victim in ("command", "server") for command in COMMANDS]


@pytest.mark.parametrize(("victim", "command"), [*FAULTS, ("ctrl-c", "load"), ("ctrl-c", "replace")])
def test_the_graph_holds_the_old_state_or_the_new(graph, cli, tmp_path, victim, command):
    def with_run():
        small_graph.load_inputs(graph)
        small_graph.run(graph)

    text, halt_at, committed = COMMANDS[command]
    small_graph.mutations(2).to_csv(tmp_path / "other.maf", sep="\t", index=False)
    arguments = [word.format(maf=tmp_path / "other.maf") for word in text.split()]
    with_run()
    expected = snapshot(graph)
    if committed:
        cli(*arguments)
        expected = snapshot(graph)
        small_graph.load_cohort(graph, replace=True)
        with_run()

    process = launch(halt_at, *arguments, program=(sys.executable, "-c", HALTING))
    assert process.stdout.readline() == "halted\n"
    if victim == "server":
        psutil.Process(graph.status()["pid"]).kill()
        process.stdin.write("\n")
        error = finish(process, 1).err
        assert "No connection to Neo4j" in error
        assert graph.server.password not in error
    else:
        process.send_signal(signal.SIGKILL if victim == "command" else signal.SIGINT)
        if victim == "ctrl-c":
            process.stdin.write("\n")  # a batch that is on its way is waited for
        finish(process, -signal.SIGKILL if victim == "command" else 130)

    cli("list")
    assert snapshot(graph) == expected
    if not committed:
        assert "Stored" in cli(*arguments).out


def test_two_commands_that_write_the_same_run_store_it_once(graph):
    small_graph.load_inputs(graph)
    with graph.writing():
        commands = [launch("run", "C", "--method", "lpdriver", "--set", "p_value=0.5") for _ in range(2)]
        for command in commands:
            assert any(line.startswith("Waiting for another") for line in command.stderr)
    assert sorted("stored already" in finish(command).out for command in commands) == [False, True]
    assert (
        graph.query("MATCH (g)-[:CANDIDATE_DRIVER_OF]->(p) WITH g, p, count(*) AS n RETURN max(n) AS n")["n"][
            0
        ]
        == 1
    )


def transactions(db, text):
    query = "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery STARTS WITH $text RETURN count(*)"
    return db.value(query, text=text)


def interrupted(db, text, action):
    """Press Ctrl-C once, as soon as the query `text` runs, and wait until the server has let it go."""
    pause = threading.Event()

    def press():
        while not transactions(db, text):
            pause.wait(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            action()
    finally:
        signal.signal(signal.SIGINT, before)
    assert any(pause.wait(0.05) or not transactions(db, text) for _ in range(1000))


def test_one_ctrl_c_ends_a_long_query_and_a_wait_for_the_lock(workspace):
    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)"
    with Workspace(workspace.home) as other:
        interrupted(workspace.db, endless, lambda: other.db.rows(endless, {}))
        with workspace.writing():
            interrupted(workspace.db, "UNWIND $names", other.writing().__enter__)
        with other.writing() as db:
            assert db.write("RETURN 1")[0][0] == 1


def test_a_connection_that_was_closed_while_idle_is_replaced(workspace):
    with Workspace(workspace.home) as other:
        db = other.db
        own = db.value(
            "SHOW TRANSACTIONS YIELD connectionId AS own, currentQuery AS text WHERE text CONTAINS 'own' RETURN own"
        )
        assert workspace.db.value("CALL dbms.killConnection($id) YIELD message", id=own) == "Connection found"
        assert db.value("RETURN 1") == 1


def test_a_name_too_long_for_an_index_is_named_as_the_cause(graph):
    before = snapshot(graph)
    with pytest.raises(InputError, match="Gene symbol is longer than the 8 KB"):
        graph.load_gene_set(["TP53", "A" * 9000], "long")
    assert snapshot(graph) == before


def test_a_query_that_fills_the_heap_says_so_and_the_server_lives(workspace):
    before = workspace.server.running()
    with pytest.raises(ServerError, match="out of memory"):
        workspace.db.read("RETURN size(reduce(text = $seed, n IN range(1, 30) | text + text))", seed="x")
    assert workspace.db.value("RETURN 1") == 1
    assert workspace.server.running() == before


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if (
        sys.platform != "linux"
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk]).returncode
    ):
        pytest.skip("mounting a small disk needs root on Linux")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("next_command", [["list"], ["db", "stop"]], ids=" ".join)
def test_a_full_disk(small_disk, tmp_path, cli, monkeypatch, next_command):
    monkeypatch.setenv("DRIVERGRAPH_HOME", str(small_disk / "home"))
    simulate(patients=20, genes=3000, edges=40_000).network.to_csv(
        tmp_path / "large.tsv", sep="\t", index=False
    )
    load_large = ("load", "network", tmp_path / "large.tsv", "--name", "net", "--replace")
    filler = small_disk / "filler"
    with DriverGraph() as graph:
        try:
            graph.load_network(small_graph.network(), "net")
            before = snapshot(graph)

            def fail_and_recover():
                filler.write_bytes(bytes(psutil.disk_usage(str(small_disk)).free - 2**20))
                error = cli(*load_large, code=1).err
                assert "disk" in error
                assert "Free some space" in error
                filler.unlink()
                cli(*next_command)
                cli("list")
                assert snapshot(graph) == before

            fail_and_recover()
            assert not list(small_disk.rglob("corrupted-*"))

            # Another program may fill the disk after our check. The commit is then torn, and set aside.
            monkeypatch.setattr(local.LocalServer, "check_room", lambda _: None)
            fail_and_recover()
            assert "Stored" in cli(*load_large).out
        finally:
            filler.unlink(missing_ok=True)
            graph.stop()

"""Real processes, killed or interrupted with a transaction open, and a real disk that fills up."""

import signal
import subprocess
import sys

import psutil
import pytest
import small_graph
from graphs import snapshot
from processes import finish, launch

from drivergraph import DriverGraph
from drivergraph.analytics.simulator import simulate

# The real command, which halts before it commits the first transaction whose query holds a given text.
HALTING = """
import signal, sys, neo4j
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
from drivergraph.cli.main import main
run = neo4j.Transaction.run
def halting(transaction, query, *rest):
    result = run(transaction, query, *rest)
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


@pytest.mark.parametrize("stop_first", [False, True])
def test_a_full_disk(small_disk, tmp_path, cli, monkeypatch, stop_first):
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
            filler.write_bytes(bytes(psutil.disk_usage(str(small_disk)).free - 2**20))
            error = cli(*load_large, code=1).err
            assert "disk" in error
            assert "Free some space" in error
            filler.unlink()
            if stop_first:
                cli("db", "stop")
            cli("list")
            assert snapshot(graph) == before
            assert "Stored" in cli(*load_large).out
        finally:
            filler.unlink(missing_ok=True)
            graph.stop()

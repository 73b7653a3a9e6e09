"""Whole commands of this checkout beside those of an earlier release, each on a fresh server of its own.

python benchmarks/beside_release.py RELEASE_EXECUTABLE [DATA] [--cohort BRCA | --patients 10000]

The two take turns at each command, and take turns to go first. CPU is the command's and its server's together.
"""

import argparse
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import scale
from whole_commands import DRIVERGRAPH, compile_modules, measure, megabytes, throwaway_server

PARTS = {"neo4j/data/databases": "the store", "neo4j/data": "with its logs"}


def real_loads(data, cohort):
    return {
        "load genes (names)": ["load", "genes", data / "genes/hgnc.tsv.gz"],
        "load genes (covariates)": ["load", "genes", data / "genes/covariates.tsv.gz"],
        "load network": ["load", "network", data / "networks/string_v10.5_prodigy.tsv.gz", "--name", "net"],
        "load cohort": ["load", "cohort", data / "cohorts" / cohort, "--name", "C"],
    }


def simulated_loads(files):
    return {
        "load genes (covariates)": ["load", "genes", files["covariates"]],
        "load network": ["load", "network", files["network"], "--name", "net"],
        "load cohort": scale.words(f"load cohort --name C {scale.COHORT}", files),
    }


def steps(loads):
    return {
        "db start, a new graph": ["db", "start"],
        **loads,
        "run": ["run", "C"],
        "drivers": ["drivers", "C"],
        "drivers, again": ["drivers", "C"],
        "db stop": ["db", "stop"],
        "db start, this graph": ["db", "start"],
    }


def row(name, *pairs):
    cells = [f"{before:.2f} | {now:.2f} | {before / now:.2f}x" for before, now in pairs]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--cohort", default="BRCA")
    parser.add_argument("--patients", type=int, help="simulate this many, with mutations and expression")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the simulated files")
    arguments = parser.parse_args()
    os.environ.pop("DRIVERGRAPH_JAVA_OPTIONS", None)
    with ExitStack() as stack:
        if arguments.patients:
            folder = arguments.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            loads = simulated_loads(scale.write_cohort(folder, arguments.patients))
        else:
            loads = real_loads(arguments.data, arguments.cohort)
        sides = [
            (program, stack.enter_context(throwaway_server())) for program in (arguments.release, DRIVERGRAPH)
        ]
        for program, _ in sides:
            compile_modules(program)
        print(
            "| command | release, s | now, s | ratio | release, CPU s | now, CPU s | ratio |\n|---|"
            + "--:|" * 6
        )
        for turn, (name, words) in enumerate(steps(loads).items()):
            costs = {program: measure(server, words, program) for program, server in sides[:: (-1) ** turn]}
            before, now = (costs[program] for program, _ in sides)
            if name == "db stop":
                sizes = {part: [megabytes(server.home / part) for _, server in sides] for part in PARTS}
            else:
                row(name, (before.seconds, now.seconds), (before.cpu_seconds, now.cpu_seconds))
    print("\n| on disk, stopped | release, MB | now, MB | ratio |\n|---|--:|--:|--:|")
    for part, name in PARTS.items():
        row(name, sizes[part])


if __name__ == "__main__":
    main()

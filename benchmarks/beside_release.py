"""Whole commands of this checkout beside those of an earlier release, each on a fresh server of its own.

python benchmarks/beside_release.py RELEASE_EXECUTABLE [DATA] [--cohort BRCA | --patients 10000]

The two take turns at each command, and take turns to go first. CPU is the command's and its server's together.
"""

import argparse
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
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


def one_round(programs, loads, first):
    """Each figure as a pair, the release's and ours: by command, seconds and CPU seconds; by part, megabytes."""
    figures = {}
    with ExitStack() as stack:
        sides = [(program, stack.enter_context(throwaway_server())) for program in programs]
        for turn, (name, words) in enumerate(steps(loads).items(), first):
            costs = {program: measure(server, words, program) for program, server in sides[:: (-1) ** turn]}
            if name == "db stop":
                sizes = {
                    label: [[megabytes(s.home / part) for _, s in sides]] for part, label in PARTS.items()
                }
            else:
                figures[name] = np.transpose([costs[program][:2] for program in programs])
    return figures | sizes


def row(name, rounds):
    """The medians of each side, and of the ratios."""
    cells = [
        f"{np.median(before):.1f} | {np.median(now):.1f} | {np.median(before / now):.2f}x"
        for before, now in np.moveaxis([figures[name] for figures in rounds], 0, -1)
    ]
    print(f"| {name} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--cohort", default="BRCA")
    parser.add_argument("--patients", type=int, help="simulate this many, with mutations and expression")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the simulated files")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    os.environ.pop("DRIVERGRAPH_JAVA_OPTIONS", None)
    programs = (arguments.release, DRIVERGRAPH)
    for program in programs:
        compile_modules(program)
    with tempfile.TemporaryDirectory() as folder:
        if arguments.patients:
            loads = simulated_loads(scale.write_cohort(arguments.keep or Path(folder), arguments.patients))
        else:
            loads = real_loads(arguments.data, arguments.cohort)
        rounds = [one_round(programs, loads, first) for first in range(arguments.rounds)]
    print(
        "| command | release, s | now, s | ratio | release, CPU s | now, CPU s | ratio |\n|---|" + "--:|" * 6
    )
    for name in rounds[0]:
        if name not in PARTS.values():
            row(name, rounds)
    print("\n| on disk, stopped | release, MB | now, MB | ratio |\n|---|--:|--:|--:|")
    for name in PARTS.values():
        row(name, rounds)


if __name__ == "__main__":
    main()

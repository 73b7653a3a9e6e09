"""Time each named query on LUAD, once warm, from the API call to its rows; and again as runs accumulate.

python benchmarks/queries.py [DATA_FOLDER]
"""

import argparse
import logging
import statistics
import timeit
from collections.abc import Callable, Sized
from functools import partial
from pathlib import Path

from whole_commands import megabytes, throwaway_server

from drivergraph import DriverGraph
from drivergraph.cypher.library import library
from drivergraph.workflows.graph.query import query

REPEATS = 5
WARM_UP = 3
MORE_RUNS = ("second", "third", "fourth")
DRIVERS = {
    "drivers": {},
    "drivers --confident": {"confident": True},
    "drivers --gene KRAS": {"gene": "KRAS"},
    "drivers --top 50": {"top": 50},
}
VALUES = {"cohort": "LUAD", "patient": "TCGA-05-4244", "gene": "KRAS", "column": "gender"}
SPECIAL = {
    "personal-neighbours": {"gene": "ATM"},
    "path-to-known": {"gene": "RYR2"},
    "run-agreement": {"other_run": "lpdriver"},
}


def fill(graph: DriverGraph, data: Path) -> None:
    graph.load_genes(data / "genes/hgnc.tsv.gz")
    graph.load_network(data / "networks/cpdb_lpdriver.tsv.gz", "cpdb")
    graph.load_gene_set(data / "drivers/cgc_2024-06.tsv", "cgc")
    graph.load_pathways(data / "pathways/kegg_r101.gmt.gz", "kegg")
    graph.load_drugs(data / "drugs/civic_evidence_2020-03.tsv", "civic")
    graph.load_drugs(data / "drugs/dgidb_interactions.tsv.gz", "dgidb")
    for cohort in ("LUAD", "BRCA"):
        graph.load_cohort(data / "cohorts" / cohort, name=cohort)
    graph.run("LUAD", method="lpdriver")
    graph.run("LUAD", method="struc2vec", known="cgc")
    graph.run(["LUAD", "BRCA"])


def questions(graph: DriverGraph) -> dict[str, Callable[[], Sized]]:
    asked = {}
    for name, named in library().items():
        values = {**VALUES, **({} if named.needs else {"run": "integrated"}), **SPECIAL.get(name, {})}
        values = {key: value for key, value in values.items() if key in named.parameters}
        asked[name] = lambda name=name, values=values: query(graph, name, values).rows
    for words, options in DRIVERS.items():
        asked[words] = partial(graph.drivers, "LUAD", run="integrated", **options)
    return asked | {"genes": partial(graph.genes, "LUAD", run="integrated")}


def milliseconds(ask: Callable[[], Sized]) -> float:
    return 1000 * statistics.median(timeit.repeat(ask, number=1, repeat=WARM_UP + REPEATS)[WARM_UP:])


def store_megabytes(graph: DriverGraph) -> float:
    graph.stop()
    return megabytes(graph.home / "neo4j/data/databases")


def measure(graph: DriverGraph) -> None:
    asked = questions(graph)
    before = {name: milliseconds(ask) for name, ask in asked.items()}
    for name in MORE_RUNS:
        graph.run("LUAD", name=name)
    print(f"| query | rows | ms | with {len(MORE_RUNS)} more runs, ms |\n|---|--:|--:|--:|")
    for name, ask in asked.items():
        print(f"| `{name}` | {len(ask()):,} | {before[name]:.0f} | {milliseconds(ask):.0f} |", flush=True)
    full = store_megabytes(graph)
    graph.remove("run", MORE_RUNS[0])
    graph.run("LUAD", name=MORE_RUNS[0])
    print(
        f"\nThe store has {full:.0f} MB, and {store_megabytes(graph):.0f} once a run is removed and made again."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    logging.disable()
    with throwaway_server() as server, DriverGraph(server.home) as graph:
        fill(graph, data)
        measure(graph)


if __name__ == "__main__":
    main()

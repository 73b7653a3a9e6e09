"""LPDriver beside a plain numpy/scipy version, LIONESS beside netZooPy, and its memory on a large network.

    python benchmarks/lpdriver.py [DATA] [--only plain|lioness|inweb]... [--netzoopy PYTHON]

PYTHON is the interpreter of an environment with netZooPy (and setuptools<80, which it needs). Linux only.
"""

import argparse
import multiprocessing
import pickle
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from real_data import Data
from scipy import sparse, special
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.sparse.csgraph import maximum_bipartite_matching

from drivergraph.analytics.arrays import Floats, Ints, Mask
from drivergraph.analytics.control.builders import lioness_weights
from drivergraph.analytics.lpdriver.correlation import EdgeCorrelations
from drivergraph.analytics.lpdriver.expressed import expressed_network, expression_matrix
from drivergraph.analytics.lpdriver.matching import matched_genes
from drivergraph.analytics.lpdriver.method import LPDRIVER
from drivergraph.analytics.lpdriver.personal import leave_one_out_networks
from drivergraph.analytics.method import required
from drivergraph.analytics.simulator import simulate
from drivergraph.model.inputs import Inputs
from drivergraph.model.network import Network
from drivergraph.model.profiles import Expression

LIONESS_GENES = 300  # netZooPy takes over five minutes on 1,000

# Its fastest settings: the better of its two ways to correlate, on every core, with only per-gene sums kept.
NETZOOPY = """
import os, time, numpy, pandas
from netZooPy.lioness.lioness import Lioness
from netZooPy.panda.panda import Panda
values = numpy.load("values.npy")
names = [[f"{kind}{number:05}" for number in range(size)] for kind, size in zip("GP", values.shape)]
panda = Panda(pandas.DataFrame(values, *names), None, None, save_memory=False, keep_expression_matrix=True)
seconds = []
for online in (True, False):
    start = time.perf_counter()
    lioness = Lioness(panda, ncores=os.cpu_count(), output="gene_targeting", online_coexpression=online)
    seconds.append(time.perf_counter() - start)
numpy.savez("result.npz", seconds=min(seconds), sums=lioness.export_lioness_results.to_numpy())
"""


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def plain_flips(values: Floats, first: Ints, second: Ints) -> Mask:
    def significant(values: Floats) -> Any:
        with np.errstate(invalid="ignore", divide="ignore"):
            r = np.corrcoef(values)[first, second]
        return special.betainc((values.shape[1] - 2) / 2, 0.5, 1 - r**2) < 0.05

    whole = significant(values)
    return np.array(
        [significant(np.delete(values, left, axis=1)) != whole for left in range(values.shape[1])]
    )


def plain_matching_size(first: Ints, second: Ints) -> int:
    cells = np.concatenate([first, second]), np.tile(np.arange(len(first)), 2)
    return int((maximum_bipartite_matching(sparse.csr_array((np.ones(2 * len(first)), cells))) >= 0).sum())


def plain_scores(labels: Floats) -> Floats:
    """`labels` is genes by patients."""
    squares = (labels**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * labels @ labels.T
    np.fill_diagonal(distances, np.inf)
    similarity = np.zeros_like(distances)
    for gene, nearest in enumerate(np.argsort(distances, axis=1, kind="stable")[:, :50]):
        steps = labels[gene] - labels[nearest]
        root = cholesky(steps @ steps.T + np.eye(50))
        weights = nnls(root, solve_triangular(root, np.ones(50), trans="T"))[0]
        similarity[gene, nearest] = weights / weights.sum()
    return 0.5 * np.linalg.solve(np.eye(len(labels)) - 0.5 * similarity, labels)


def beside_plain(inputs: Inputs, expression: Expression, network: Network) -> str:
    ours, ranking = min(
        (timed(lambda: LPDRIVER.run(replace(inputs))) for _ in range(3)), key=lambda run: run[0]
    )
    networks = leave_one_out_networks(expression, network)
    first, second, matched = networks.first, networks.second, matched_genes(networks)

    def plain() -> None:
        flips = plain_flips(expression_matrix([expression], "log2", networks.genes), first, second)
        assert np.array_equal(flips, networks.members.toarray() != 0)
        assert [plain_matching_size(first[own], second[own]) for own in flips] == matched.sum(axis=1).tolist()
        # Maximum matchings are not unique, so the later stages start from ours, and can be compared.
        scores = plain_scores(matched.T.astype(np.float64))
        np.argsort(-scores, axis=0)
        genes, patients = ranking.calls["gene"], ranking.calls["patient"]
        expected = scores[networks.genes.get_indexer(genes), networks.patients.get_indexer(patients)]
        np.testing.assert_allclose(ranking.calls["score"], expected, rtol=0, atol=1e-9)

    return comparison("LPDriver, LUAD x CPDB", ours, "plain numpy/scipy", timed(plain)[0])


def beside_netzoopy(expression: Expression, network: Network, python: Path) -> str:
    """netZooPy weighs all pairs of genes, so both are given the complete graph on the best connected genes."""
    genes = network.degree[expressed_network(network, expression).genes].nlargest(LIONESS_GENES).index
    values = expression_matrix([expression], "log2", genes)
    first, second = (np.ascontiguousarray(ends) for ends in np.triu_indices(len(genes), 1))

    def gene_sums() -> Floats:
        correlations = EdgeCorrelations(values, np.ones(values.shape[1], dtype=bool), first, second)
        sums, done = np.ones(values.shape), 0  # a gene's weight with itself is 1
        for weights in lioness_weights(correlations):
            block = slice(done, done := done + len(weights))
            ends = np.column_stack([first[block], second[block]]).ravel()
            touches = (np.ones(len(ends)), ends, np.arange(0, len(ends) + 1, 2))
            sums += sparse.csc_array(touches, shape=(len(genes), len(weights))) @ weights
        return sums

    ours, sums = min((timed(gene_sums) for _ in range(2)), key=lambda run: run[0])
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "values.npy"), values)
        subprocess.run([python.absolute(), "-c", NETZOOPY], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        theirs = dict(np.load(Path(folder, "result.npz")))
    np.testing.assert_allclose(sums, theirs["sums"], rtol=0, atol=1e-6)
    return comparison(f"LIONESS, LUAD, {len(genes):,} genes", ours, "netZooPy", float(theirs["seconds"]))


def comparison(task: str, ours: float, peer: str, theirs: float) -> str:
    return f"| {task} | {ours:.2f} | {peer} | {theirs:.1f} | {theirs / ours:.0f}x |"


def run_stored(path: Path) -> tuple[float, float]:
    """Seconds, and the peak GB of the whole process, inputs included."""
    LPDRIVER.run(simulate().inputs())
    with path.open("rb") as file:
        inputs = pickle.load(file)
    seconds, _ = timed(lambda: LPDRIVER.run(inputs))
    return seconds, int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1e6


def in_own_process(name: str, inputs: Inputs) -> str:
    with tempfile.TemporaryDirectory() as folder, Path(folder, "inputs").open("wb") as file:
        pickle.dump(inputs, file, protocol=5)
        file.flush()
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, peak = pool.submit(run_stored, Path(file.name)).result()
    return f"| {name} | {seconds:.1f} | {peak:.2f} |"


def report(data: Data, parts: list[str], netzoopy: Path | None) -> Iterator[str]:
    profiles = data.profiles("LUAD")
    expression = required(profiles.expression, "this benchmark", "expression")
    cpdb = data.network("CPDB")
    yield "| task | drivergraph (s) | peer | peer (s) | ratio |\n|---|--:|---|--:|--:|"
    if "plain" in parts:
        yield beside_plain(Inputs(profiles, cpdb), expression, cpdb)
    if "lioness" in parts:
        yield (
            beside_netzoopy(expression, cpdb, netzoopy)
            if netzoopy
            else "| LIONESS | | needs --netzoopy | | |"
        )
    if "inweb" in parts:
        yield "\n| LPDriver on | seconds | peak GB |\n|---|--:|--:|"
        inweb = data.network("InBio Map")
        yield in_own_process("LUAD x InWeb", Inputs(profiles, inweb))


if __name__ == "__main__":
    PARTS = ["plain", "lioness", "inweb"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--netzoopy", type=Path, metavar="PYTHON")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for line in report(Data(arguments.data, Path(scratch)), arguments.only or PARTS, arguments.netzoopy):
            print(line, flush=True)

"""Load, run and query simulated pan-cancer cohorts of two sizes, each on a fresh server.

python benchmarks/scale.py [--patients 1000 10000] [--keep FOLDER]
"""

import argparse
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
from whole_commands import compile_modules, measure, throwaway_server

from drivergraph.analytics.simulator import simulate

COHORT_FILES = ("maf", "expression", "samples", "clinical", "copy_number", "fusions")
REFERENCES = ("network", "covariates", "positions", "drivers")
COHORT = "--mutations {maf} --expression {expression} --samples {samples} --clinical {clinical}"
EVERY_ASSAY = COHORT + " --copy-number {copy_number} --fusions {fusions}"
STEPS = {
    "load genes, covariates": "load genes {covariates}",
    "load genes, positions": "load genes {positions}",
    "load network": "load network {network} --name net",
    "load gene-set": "load gene-set {drivers} --name planted",
    "load cohort": f"load cohort --name C {EVERY_ASSAY}",
    "run": "run C",
    "drivers": "drivers C",
    "drivers --patient": "drivers C --patient {patient}",
    "genes": "genes C",
    "query recurrent-drivers": "query recurrent-drivers --param cohort=C",
    "explain": "explain C {patient}",
    "stats compare": "stats compare C --by subtype",
    "stats survival": "stats survival C",
    "evaluate": "evaluate C --truth planted",
    "plot oncoplot": "plot oncoplot C --out {out}/plot.png",
    "report": "report C --out {out}/report.html",
    "export drivers": "export drivers C --out {out}/calls.parquet",
    "remove run": "remove run integrated",
    "rank": f"rank {EVERY_ASSAY} --genes {{covariates}} --genes {{positions}} --network {{network}} --out {{out}}/r",
}


def write_cohort(folder, patients):
    """The files of a simulated cohort, by table, and the id of one `patient`."""
    files = {table: folder / f"{table}_{patients}.tsv" for table in (*COHORT_FILES, *REFERENCES)}
    if not all(path.exists() for path in files.values()):
        sizes = {"patients": patients, "genes": 20_000, "edges": 800_000, "mutations_per_patient": 200}
        simulation = simulate(**sizes, normals=0, rearranged=True, seed=7)
        options = pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none", quoting_header="none")
        for table, path in files.items():
            pyarrow.csv.write_csv(
                pa.Table.from_pandas(getattr(simulation, table), preserve_index=False), path, options
            )
    return {**files, "patient": files["clinical"].read_text().splitlines()[1].split("\t")[0]}


def words(line, values):
    return [word.format(**values) for word in line.split()]


def costs(patients, keep):
    with tempfile.TemporaryDirectory() as folder, throwaway_server() as server:
        values = {**write_cohort(keep or Path(folder), patients), "out": folder}
        measure(server, ["db", "start"])
        for label, line in STEPS.items():
            if label == "rank":
                server.stop()
            yield measure(server, words(line, values))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, nargs=2, default=[1_000, 10_000])
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the simulated files")
    options = parser.parse_args()
    compile_modules()
    few, many = options.patients
    before = list(costs(few, options.keep))
    print(
        f"| command | {few:,}, s | {many:,}, s | ratio | read / pull / compute / write | GB | with server, GB |"
    )
    print("|---|--:|--:|--:|---|--:|--:|")
    for label, small, large in zip(STEPS, before, costs(many, options.keep), strict=True):
        times = f"{small.seconds:.1f} | {large.seconds:.1f} | {large.seconds / small.seconds:.1f}x"
        sizes = f"{large.command_bytes / 1e9:.1f} | {large.total_bytes / 1e9:.1f}"
        print(f"| `{label}` | {times} | {large.split} | {sizes} |", flush=True)


if __name__ == "__main__":
    main()

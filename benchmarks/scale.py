"""Load, run and query simulated pan-cancer cohorts of growing size, each on a fresh server."""

import argparse
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
from whole_commands import measure, throwaway_server

from drivergraph.analytics.simulator import simulate

TABLES = ("maf", "expression", "samples", "clinical", "network", "covariates")
STEPS = {
    "load genes": "load genes {covariates}",
    "load network": "load network {network} --name net",
    "load cohort": "load cohort --name big --mutations {maf} --expression {expression} --samples {samples} "
    "--clinical {clinical}",
    "run integrated": "run big",
    "run lpdriver": "run big --method lpdriver",
    "drivers, one patient": "drivers big --patient {patient} --run integrated",
    "drivers, all patients": "drivers big --run integrated --top 3",
    "genes": "genes big",
}


def write_cohort(folder, patients):
    files = {table: folder / f"{patients}-{table}.tsv" for table in TABLES}
    if not all(path.exists() for path in files.values()):
        simulation = simulate(
            patients=patients, genes=20_000, edges=800_000, mutations_per_patient=200, normals=0, seed=7
        )
        options = pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none", quoting_header="none")
        for table, path in files.items():
            pyarrow.csv.write_csv(
                pa.Table.from_pandas(getattr(simulation, table), preserve_index=False), path, options
            )
    return {**files, "patient": files["clinical"].read_text().splitlines()[1].split("\t")[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the simulated files")
    options = parser.parse_args()
    print("| patients | command | seconds | read / pull / compute / write | command GB | with server GB |")
    print("|---|---|---|---|---|---|")
    for patients in options.patients:
        with tempfile.TemporaryDirectory() as folder, throwaway_server() as server:
            values = write_cohort(options.keep or Path(folder), patients)
            measure(server, ["db", "start"])
            for label, text in STEPS.items():
                cost = measure(server, [word.format(**values) for word in text.split()])
                sizes = f"{cost.command_bytes / 1e9:.2f} | {cost.total_bytes / 1e9:.2f}"
                print(f"| {patients:,} | {label} | {cost.seconds:.1f} | {cost.split} | {sizes} |", flush=True)


if __name__ == "__main__":
    main()

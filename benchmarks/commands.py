"""Every command and its API call, on a small and a large real cohort, each pass on a fresh server."""

import argparse
import contextlib
import tempfile
import time
from pathlib import Path

import pandas as pd
from whole_commands import compile_modules, measure, throwaway_server

import drivergraph
from drivergraph import DriverGraph

SIZES = {"small": ("KICH", "hint_hi2012"), "large": ("BRCA", "irefindex9")}


def steps(data, cohort, network, patient):
    """Each step is a command line and the same call on a DriverGraph g. Files are written to the working folder."""
    names, covariates = data / "genes/hgnc.tsv.gz", data / "genes/covariates.tsv.gz"
    edges, folder = data / f"networks/{network}.tsv.gz", data / f"cohorts/{cohort}"
    cgc, hotspots = data / "drivers/cgc_2024-06.tsv", data / "drivers/cancerhotspots_v3.tsv"
    kegg, civic = data / "pathways/kegg_r101.gmt.gz", data / "drugs/civic_evidence_2020-03.tsv"
    positions, pfam = data / "genes/positions_grch37.tsv.gz", data / "genes/pfam_domains.tsv.gz"
    cgi, copies = data / "variants/cgi_validated_2018.tsv.gz", data / f"copy_number/calls/{cohort}.tsv.gz"
    paths = (names, covariates, edges, folder, cgc, hotspots, kegg, civic, positions, pfam, cgi, copies)
    files = {path.name: path for path in paths}
    both = ["integrated", "lpdriver"]
    calls = {
        "db start": lambda g: g.start(),
        f"load genes {names.name}": lambda g: g.load_genes(names),
        f"load genes {covariates.name}": lambda g: g.load_genes(covariates),
        f"load genes {positions.name}": lambda g: g.load_genes(positions),
        f"load network {edges.name} --name net": lambda g: g.load_network(edges, "net"),
        f"load gene-set {cgc.name} --name cgc": lambda g: g.load_gene_set(cgc, "cgc"),
        f"load pathways {kegg.name} --name kegg": lambda g: g.load_pathways(kegg, "kegg"),
        f"load drugs {civic.name} --name civic": lambda g: g.load_drugs(civic, "civic"),
        f"load hotspots {hotspots.name} --name hot": lambda g: g.load_hotspots(hotspots, "hot"),
        f"load variants {cgi.name} --name cgi": lambda g: g.load_variants(cgi, "cgi"),
        f"load domains {pfam.name} --name pfam": lambda g: g.load_domains(pfam, "pfam"),
        f"load cohort {cohort} --name C": lambda g: g.load_cohort(folder, name="C"),
        f"load cohort --name C --append --copy-number {copies.name}": lambda g: g.load_cohort(
            name="C", append=True, copy_number=copies
        ),
        "cohort create S --from C --where gender=FEMALE": lambda g: g.create_cohort(
            "S", "C", where={"gender": "FEMALE"}
        ),
        **{
            f"run C --method {method}": lambda g, method=method: g.run("C", method=method)
            for method in ("lpdriver", "propagation", "personadrive", "dawnrank", "drivernet")
        },
        "run C --method struc2vec --known cgc": lambda g: g.run("C", method="struc2vec", known="cgc"),
        "consensus C --run lpdriver --run dawnrank": lambda g: g.consensus("C", ["lpdriver", "dawnrank"]),
        "run C": lambda g: g.run("C"),
        "methods": lambda g: g.methods(),
        "list": lambda g: g.list(),
        "db status": lambda g: g.status(),
        "drivers C": lambda g: g.drivers("C"),
        f"drivers C --patient {patient}": lambda g: g.drivers("C", patient=patient),
        "genes C": lambda g: g.genes("C"),
        "query recurrent-drivers --param cohort=C": lambda g: g.query("recurrent-drivers", {"cohort": "C"}),
        "browse --no-open": lambda g: g.browse(open_browser=False),
        f"explain C {patient}": lambda g: g.explain("C", patient),
        "score C --mutations one.maf": lambda g: g.score("C", mutations="one.maf"),
        "score --mutations one.maf": lambda g: drivergraph.score(mutations="one.maf"),
        "report --mutations one.maf --out one.html": lambda g: drivergraph.report(
            drivergraph.score("one.maf"), "one.html"
        ),
        f"rank {cohort} --out ranked": lambda g: drivergraph.rank(drivergraph.read_inputs(folder), "ranked"),
        "atlas build lab --from C": lambda g: g.build_atlas("lab", "C"),
        "atlas export lab --out lab.atlas": lambda g: g.export_atlas("lab", "lab.atlas"),
        "load atlas lab.atlas --name copy": lambda g: g.load_atlas("lab.atlas", "copy"),
        "atlas show --gene TP53": lambda g: g.show_atlas(gene="TP53"),
        "evaluate C --truth cgc": lambda g: g.evaluate("C", "cgc"),
        "sweep C --truth cgc --method lpdriver --vary alpha=0.3,0.5,0.7": lambda g: g.sweep(
            "C", "cgc", method="lpdriver", vary={"alpha": [0.3, 0.5, 0.7]}
        ),
        "stats enrichment C": lambda g: g.enrichment("C"),
        "stats overlap C --run integrated --run lpdriver": lambda g: g.overlap("C", both),
        "stats rare C": lambda g: g.rare("C"),
        "stats novel C --truth cgc": lambda g: g.novel("C", "cgc"),
        "stats cooccurrence C": lambda g: g.cooccurrence("C"),
        "stats survival C": lambda g: g.survival("C"),
        "stats compare C --by gender": lambda g: g.compare("C", "gender"),
        "plot lollipop C --gene TP53 --out plot.pdf": lambda g: g.plot(
            "lollipop", "C", "plot.pdf", gene="TP53"
        ),
        "plot copy-number C --out plot.pdf": lambda g: g.plot("copy-number", "C", "plot.pdf"),
        "plot oncoplot C --out plot.pdf": lambda g: g.plot("oncoplot", "C", "plot.pdf"),
        "report C --truth cgc --out cohort.html": lambda g: g.report("C", "cohort.html", truth=["cgc"]),
        f"report C --patient {patient} --out patient.html": lambda g: g.report(
            "C", "patient.html", patient=patient
        ),
        "export drivers C --out calls.parquet": lambda g: g.export("drivers", "C", "calls.parquet"),
        "export genes C --out genes.tsv": lambda g: g.export("genes", "C", "genes.tsv"),
        "export model C --out C.model": lambda g: g.export("model", "C", "C.model"),
        "load ranking genes.tsv --cohort C --name other": lambda g: g.load_ranking(
            "genes.tsv", "other", cohort="C"
        ),
        "export edges C --run lpdriver --out edges.tsv": lambda g: g.export(
            "edges", "C", "edges.tsv", run="lpdriver"
        ),
        "load personal-edges edges.tsv --cohort C --name own": lambda g: g.load_personal_edges(
            "edges.tsv", "own", cohort="C"
        ),
        "remove run lpdriver --drop-runs": lambda g: g.remove("run", "lpdriver", drop_runs=True),
        "demo": lambda g: g.demo(),
        "db backup graph.dump": lambda g: g.backup("graph.dump"),
        "db restore graph.dump --replace": lambda g: g.restore("graph.dump", replace=True),
    }
    return [(line, [files.get(word, word) for word in line.split()], call) for line, call in calls.items()]


@contextlib.contextmanager
def fresh_start(one_tumour):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), throwaway_server() as server:
        one_tumour.to_csv("one.maf", sep="\t", index=False)
        yield server


def api_seconds(graph, call):
    start = time.perf_counter()
    call(graph)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--size", choices=SIZES, action="append")
    options = parser.parse_args()
    data = options.data.resolve()
    compile_modules()
    for cohort, network in (SIZES[size] for size in options.size or SIZES):
        maf = pd.read_csv(data / f"cohorts/{cohort}/mutations.maf.gz", sep="\t", dtype="str")
        sample = maf["Tumor_Sample_Barcode"].iloc[0]
        one_tumour, plan = (
            maf[maf["Tumor_Sample_Barcode"] == sample],
            steps(data, cohort, network, sample[:12]),
        )
        with fresh_start(one_tumour) as server, DriverGraph(server.home) as graph:
            in_python = [api_seconds(graph, call) for _, _, call in plan]
        print(
            f"\n{cohort} on {network}\n\n| command | seconds | read / pull / compute / write | MB | API seconds |"
        )
        print("|---|---|---|---|---|")
        with fresh_start(one_tumour) as server:
            for (line, words, _), seconds in zip(plan, in_python, strict=True):
                cost = measure(server, words)
                costs = f"{cost.seconds:.1f} | {cost.split} | {cost.command_bytes / 1e6:.0f}"
                print(f"| `{line}` | {costs} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main()

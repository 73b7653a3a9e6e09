"""rank."""

from pathlib import Path
from typing import Annotated

import typer

from drivergraph.cli import file_options as files
from drivergraph.cli.file_options import file_option
from drivergraph.cli.options import Seed, Settings, pairs
from drivergraph.cli.output import note, say

commands = typer.Typer()

_OF_RANKING = ("gene_sets", "hotspots", "variants", "drugs", "atlas", "seed", "name", "save_model")


@commands.command()
def rank(
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write. It is made if need be.")],
    folder: Annotated[
        Path | None, typer.Argument(help="A cBioPortal study or a folder of files, as for `load cohort`.")
    ] = None,
    mutations: files.Mutations = None,
    copy_number: files.CopyNumber = None,
    fusions: files.Fusions = None,
    assayed_for_fusions: files.AssayedForFusions = None,
    expression: files.Expression = None,
    normal: files.Normal = None,
    clinical: files.Clinical = None,
    samples: files.Samples = None,
    sequenced: files.Sequenced = None,
    panels: files.Panels = None,
    expression_scale: files.ExpressionScale = None,
    keep_filters: files.KeepFilters = None,
    max_population_af: files.MaxPopulationAf = 0.01,
    cancer: files.Cancer = None,
    columns: files.Columns = None,
    genes: files.GeneTables = None,
    network: Annotated[Path | None, file_option("--network", "A protein network.")] = None,
    directed: files.Directed = False,
    min_score: files.MinScore = None,
    known: Annotated[Path | None, file_option("--known", "Known drivers to learn from.")] = None,
    gene_sets: files.GeneSets = None,
    hotspots: files.Hotspots = None,
    variants: files.Variants = None,
    drugs: files.Drugs = None,
    atlas: Annotated[str | None, file_option("--atlas", "An atlas's file, or none. Default: tcga.")] = None,
    settings: Settings = None,
    seed: Seed = 0,
    name: Annotated[
        str | None, typer.Option(help="What the report calls the cohort. Default: FOLDER.")
    ] = None,
    save_model: Annotated[
        bool, typer.Option("--save-model", help="Also write cohort.model, for `score --model`.")
    ] = False,
) -> None:
    """Rank a cohort from its files into a folder of tables and a report, with no server."""
    reading = files.given(locals(), "out", "settings")
    ranking = {name: reading.pop(name) for name in _OF_RANKING}
    parameters = pairs("--set", settings)

    from drivergraph.workflows.loading.inputs import read_inputs
    from drivergraph.workflows.standalone.rank import rank as use_case

    say(use_case(read_inputs(**reading), out, settings=parameters, **ranking))
    note(f"Wrote {out}. It holds patient data, so share it with care.")

"""atlas, and load atlas."""

from pathlib import Path
from typing import Annotated

import typer

from drivergraph.cli import options
from drivergraph.cli.commands.load import Name, load
from drivergraph.cli.output import say, show
from drivergraph.cli.session import open_workspace

commands = typer.Typer()
atlas = typer.Typer(help="Build, inspect and share the evidence of many cohorts.", no_args_is_help=True)
commands.add_typer(atlas, name="atlas")


@atlas.command()
def build(
    name: Annotated[str, typer.Argument(help="What to call the new atlas.")],
    cohorts: Annotated[
        list[str], typer.Option("--from", metavar="COHORT...", help="Loaded cohorts that share no patient.")
    ],
    further: options.FurtherCohorts = None,
    extend: Annotated[
        str | None, typer.Option(metavar="ATLAS", help="Start from this atlas, such as tcga.")
    ] = None,
    network: Annotated[
        str | None, typer.Option(help="Default: the only loaded network, or with --extend the atlas's own.")
    ] = None,
    scheduler: options.Scheduler = None,
    credit: options.Credit = None,
    replace: options.Replace = False,
    drop_runs: options.DropRuns = False,
) -> None:
    """Make an atlas of your own cohorts. It keeps no patient's id or calls."""
    from drivergraph.workflows.loading import atlas as use_case

    with open_workspace() as workspace:
        say(
            use_case.build_atlas(
                workspace,
                name,
                [*cohorts, *(further or ())],
                extend=extend,
                network=network,
                scheduler=scheduler,
                credit=credit,
                replace=replace,
                drop_runs=drop_runs,
            )
        )


@atlas.command()
def export(
    name: Annotated[str, typer.Argument(help="The atlas.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write, such as lab.atlas.")],
) -> None:
    """Write an atlas to one file, which `load atlas` reads."""
    from drivergraph.workflows.reporting import atlas as use_case

    with open_workspace() as workspace:
        say(f"Wrote {use_case.export_atlas(workspace, name, out)}.")


@atlas.command("show")
def show_atlas(
    name: Annotated[str, typer.Argument(help="The atlas. The built-in one needs no server.")] = "tcga",
    gene: Annotated[str | None, typer.Option(help="Show this gene's evidence in each source.")] = None,
    form: options.Format = None,
) -> None:
    """List an atlas's source cohorts, or what it knows of one gene."""
    from drivergraph.workflows.reporting import atlas as use_case

    with open_workspace() as workspace:
        show(use_case.show_atlas(workspace, name, gene=gene), form)


@load.command("atlas")
def load_atlas(
    file: Annotated[Path, typer.Argument(help="A file that `atlas export` wrote.")],
    name: Name,
    credit: options.Credit = None,
    dry_run: options.DryRun = False,
    replace: options.Replace = False,
    drop_runs: options.DropRuns = False,
) -> None:
    """A colleague's atlas, for run --atlas."""
    from drivergraph.workflows.loading import atlas as use_case

    with open_workspace() as workspace:
        say(
            use_case.load_atlas(
                workspace, file, name, credit=credit, replace=replace, drop_runs=drop_runs, dry_run=dry_run
            )
        )

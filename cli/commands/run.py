"""run and methods."""

from typing import Annotated

import typer

from drivergraph.cli import options
from drivergraph.cli.output import note, say, show
from drivergraph.cli.session import open_workspace

commands = typer.Typer()


@commands.command()
def run(
    cohorts: options.Cohorts,
    method: options.MethodName = "integrated",
    network: options.NetworkName = None,
    atlas: options.AtlasName = None,
    known: options.Known = None,
    pathways: options.PathwaysName = None,
    personal_edges: Annotated[
        str | None, typer.Option(metavar="NAME", help="Loaded personal networks to use.")
    ] = None,
    settings: options.Settings = None,
    name: Annotated[str | None, typer.Option(help="Default: the method's name.")] = None,
    seed: options.Seed = 0,
    bootstrap: Annotated[
        int, typer.Option(metavar="N", min=0, help="Resample patients N times for each call's stability.")
    ] = 0,
    scheduler: options.Scheduler = None,
    replace: options.Replace = False,
    drop_runs: options.DropRuns = False,
) -> None:
    """Rank each patient's genes and store the result."""
    from drivergraph.workflows.ranking import run as use_case

    with open_workspace() as workspace:
        say(
            use_case.run(
                workspace,
                cohorts,
                method=method,
                network=network,
                atlas=atlas,
                known=known,
                pathways=pathways,
                personal_edges=personal_edges,
                settings=options.pairs("--set", settings),
                name=name,
                seed=seed,
                bootstrap=bootstrap,
                scheduler=scheduler,
                replace=replace,
                drop_runs=drop_runs,
            )
        )


@commands.command()
def methods(
    method: Annotated[str | None, typer.Argument(help="Describe this one.")] = None,
    form: options.Format = None,
) -> None:
    """List the methods, or one's parameters."""
    from drivergraph.workflows.ranking import run as use_case

    if method:
        note(use_case.method_help(method) + "\n")
    show(use_case.methods(method), form)

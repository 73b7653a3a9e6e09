"""sweep."""

from typing import Annotated

import typer

from drivergraph.cli import judging_options as judging
from drivergraph.cli import options
from drivergraph.cli.output import show
from drivergraph.cli.session import open_workspace

commands = typer.Typer()


@commands.command()
def sweep(
    cohorts: options.Cohorts,
    truth: judging.Truth,
    method: options.MethodName = "integrated",
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=V1,V2", help="A parameter, or network, method, cohort or seed. Repeatable."
        ),
    ] = None,
    settings: options.Settings = None,
    network: options.NetworkName = None,
    atlas: options.AtlasName = None,
    known: options.Known = None,
    pathways: options.PathwaysName = None,
    where: judging.Where = None,
    join: judging.Joined = "union",
    top: judging.ListSize = None,
    seed: options.Seed = 0,
    scheduler: options.Scheduler = None,
    plot: judging.PlotFile = None,
    measure: Annotated[
        str | None, typer.Option(help="The column to plot. Default: P@3, or f if no mutations are read.")
    ] = None,
    form: options.Format = None,
) -> None:
    """Judge a method over a grid of parameters, networks and cohorts, storing nothing."""
    from drivergraph.workflows.statistics import sweep as use_case

    with open_workspace() as workspace:
        table = use_case.sweep(
            workspace,
            cohorts,
            truth,
            method=method,
            vary=options.pairs("--vary", vary),
            settings=options.pairs("--set", settings),
            network=network,
            atlas=atlas,
            known=known,
            pathways=pathways,
            where=where,
            join=join,
            top=top,
            seed=seed,
            scheduler=scheduler,
            plot=plot,
            measure=measure,
        )
    show(table, form)

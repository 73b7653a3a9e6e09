"""cohort create."""

from pathlib import Path
from typing import Annotated

import typer

from drivergraph.cli.options import DropRuns, FurtherCohorts, Replace
from drivergraph.cli.output import say
from drivergraph.cli.session import open_workspace

commands = typer.Typer()
cohort = typer.Typer(help="Make pools and subsets of loaded cohorts.", no_args_is_help=True)
commands.add_typer(cohort, name="cohort")


@cohort.command()
def create(
    name: str,
    sources: Annotated[
        list[str], typer.Option("--from", metavar="COHORT...", help="The cohorts to draw on.")
    ],
    further: FurtherCohorts = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CONDITION",
            help="As in stage=II, stage!=IV or 'age>65'. Repeat for each; several values of a column allow any.",
        ),
    ] = None,
    include: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep only these patients, one per line.")
    ] = None,
    exclude: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Patients to leave out, one per line.")
    ] = None,
    sample_kind: Annotated[
        str | None,
        typer.Option(
            metavar="KIND", help="Analyse the primary, recurrent or metastatic sample of those with one."
        ),
    ] = None,
    replace: Replace = False,
    drop_runs: DropRuns = False,
) -> None:
    """Make a cohort from the patients of others."""
    from drivergraph.workflows.loading.pools import create_cohort

    with open_workspace() as workspace:
        say(
            create_cohort(
                workspace,
                name,
                [*sources, *(further or ())],
                where=where,
                include=include,
                sample_kind=sample_kind,
                exclude=exclude,
                replace=replace,
                drop_runs=drop_runs,
            )
        )

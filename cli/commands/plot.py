"""plot."""

from pathlib import Path
from typing import Annotated

import typer

from drivergraph.cli.options import Alterations, CohortName, Confident, PathwaysName, RunName, Tracks
from drivergraph.cli.output import note
from drivergraph.cli.session import open_workspace

commands = typer.Typer()


@commands.command()
def plot(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND",
            help="Of the cohort: genes, oncoplot, lollipop, copy-number, pathways, evaluation. "
            "Of a patient: drivers, network.",
        ),
    ],
    cohort: CohortName,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Ends in .svg, .pdf or .png. The data goes to FILE.tsv.")
    ],
    run: RunName = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="How many of the run's best genes, or peaks.")
    ] = None,
    gene: Annotated[list[str] | None, typer.Option(help="Draw these genes instead. Repeat for each.")] = None,
    track: Tracks = None,
    sort_by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Order the oncoplot's patients by this track first.")
    ] = None,
    alteration: Alterations = None,
    confident: Confident = False,
    patient: Annotated[str | None, typer.Option(help="For drivers and network.")] = None,
    pathways: PathwaysName = None,
    truth: Annotated[list[str] | None, typer.Option(metavar="SET", help="For evaluation.")] = None,
) -> None:
    """Save one figure as SVG, PDF or PNG, with its data."""
    from drivergraph.workflows.reporting import plot as use_case

    with open_workspace() as workspace:
        use_case.plot(
            workspace,
            kind,
            cohort,
            out,
            run=run,
            top=top,
            gene=gene,
            track=track,
            sort_by=sort_by,
            alteration=alteration,
            confident=confident,
            patient=patient,
            pathways=pathways,
            truth=truth,
        )
    note(f"Wrote {out} and {out}.tsv.")

"""load: one command per kind of file."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from drivergraph.cli.options import DropRuns, Replace, pairs
from drivergraph.cli.output import say
from drivergraph.cli.session import open_workspace

commands = typer.Typer()
load = typer.Typer(help="Load files into the graph.", no_args_is_help=True)
commands.add_typer(load, name="load")

Name = Annotated[str, typer.Option("--name", help="What to call it in the graph.")]
OfCohort = Annotated[str, typer.Option("--cohort", help="The cohort whose patients it is about.")]
Column = Annotated[
    list[str] | None, typer.Option("--column", metavar="ROLE=NAME", help="The column that holds ROLE.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the account, and store nothing.")]


def _load(function: str, *arguments: Any, column: list[str] | None, **options: Any) -> None:
    from drivergraph import load as use_case

    with open_workspace() as workspace:
        say(getattr(use_case, function)(workspace, *arguments, columns=pairs("--column", column), **options))


@load.command()
def genes(
    file: Path,
    name: str | None = None,
    column: Column = None,
    replace: Replace = False,
    drop_runs: DropRuns = False,
    dry_run: DryRun = False,
) -> None:
    """HGNC's names, or a table of per-gene covariates."""
    _load("load_genes", file, name, column=column, replace=replace, drop_runs=drop_runs, dry_run=dry_run)


@load.command()
def network(
    file: Path,
    name: Name,
    directed: bool = False,
    min_score: float | None = None,
    column: Column = None,
    replace: Replace = False,
    drop_runs: DropRuns = False,
    dry_run: DryRun = False,
) -> None:
    """A protein network."""
    _load(
        "load_network",
        file,
        name,
        directed=directed,
        min_score=min_score,
        column=column,
        replace=replace,
        drop_runs=drop_runs,
        dry_run=dry_run,
    )


def _plain_command(command: str, summary: str) -> None:
    @load.command(command, help=summary)
    def _(
        file: Path,
        name: Name,
        column: Column = None,
        replace: Replace = False,
        drop_runs: DropRuns = False,
        dry_run: DryRun = False,
    ) -> None:
        _load(
            f"load_{command.replace('-', '_')}",
            file,
            name,
            column=column,
            replace=replace,
            drop_runs=drop_runs,
            dry_run=dry_run,
        )


_plain_command("gene-set", "A list of genes, such as known drivers.")
_plain_command("pathways", "A collection of pathways.")
_plain_command("drugs", "Drugs and their target genes or variants.")
_plain_command("hotspots", "Known mutation hotspots.")


@load.command()
def cohort(
    name: Name,
    folder: Annotated[Path | None, typer.Argument()] = None,
    mutations: Path | None = None,
    expression: Path | None = None,
    normal: Path | None = None,
    copy_number: Path | None = None,
    clinical: Path | None = None,
    samples: Path | None = None,
    expression_scale: Literal["counts", "linear", "log"] | None = None,
    append: bool = False,
    column: Column = None,
    replace: Replace = False,
    drop_runs: DropRuns = False,
    dry_run: DryRun = False,
) -> None:
    """Patients with their mutations, expression and clinical data."""
    _load(
        "load_cohort",
        folder,
        name=name,
        mutations=mutations,
        expression=expression,
        normal=normal,
        copy_number=copy_number,
        clinical=clinical,
        samples=samples,
        expression_scale=expression_scale,
        append=append,
        column=column,
        replace=replace,
        drop_runs=drop_runs,
        dry_run=dry_run,
    )


@load.command("personal-edges")
def personal_edges(
    file: Path,
    name: Name,
    cohort: OfCohort,
    column: Column = None,
    replace: Replace = False,
    drop_runs: DropRuns = False,
    dry_run: DryRun = False,
) -> None:
    """Personal networks made by another tool: patient, gene, gene."""
    _load(
        "load_personal_edges",
        file,
        name,
        cohort=cohort,
        column=column,
        replace=replace,
        drop_runs=drop_runs,
        dry_run=dry_run,
    )


@load.command()
def ranking(
    file: Path,
    name: Name,
    cohort: OfCohort,
    where: list[str] | None = None,
    column: Column = None,
    replace: Replace = False,
    drop_runs: DropRuns = False,
    dry_run: DryRun = False,
) -> None:
    """Another tool's ranking per patient, or its cohort list."""
    _load(
        "load_ranking",
        file,
        name,
        cohort=cohort,
        where=pairs("--where", where),
        column=column,
        replace=replace,
        drop_runs=drop_runs,
        dry_run=dry_run,
    )

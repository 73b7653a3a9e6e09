"""load: one command per kind of file."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from drivergraph.cli import file_options as files
from drivergraph.cli.file_options import file_option
from drivergraph.cli.options import Credit, DropRuns, DryRun, Replace, pairs
from drivergraph.cli.output import say
from drivergraph.cli.session import open_workspace

commands = typer.Typer()
load = typer.Typer(help="Load files into the graph, gene names first.", no_args_is_help=True)
commands.add_typer(load, name="load")

File = Annotated[Path, typer.Argument(help="Text, compressed text or a workbook.")]
Name = Annotated[str, typer.Option("--name", help="What to call it in the graph.")]
OfCohort = Annotated[str, typer.Option("--cohort", help="The cohort whose patients it is about.")]


def _shared_options(
    *,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=NAME", help="The column that holds ROLE; sheet=NAME picks a workbook's sheet."
        ),
    ] = None,
    credit: Credit = None,
    set_aside: Annotated[
        Path | None, file_option("--set-aside", "List the rows not kept, with line and reason.")
    ] = None,
    dry_run: DryRun = False,
    replace: Replace = False,
    drop_runs: DropRuns = False,
) -> None:
    """The signature of the options that every load has."""


def _command(declared: Callable[..., None]) -> None:
    """Make a command of a signature: it gains the shared options, and calls the use case of the same name."""

    @functools.wraps(declared)
    def command(**options: Any) -> None:
        from drivergraph.workflows.loading import load as use_cases

        source = options.pop("folder") if "folder" in options else options.pop("file")
        options["columns"] = pairs("--column", options.pop("column"))
        if "where" in options:
            options["where"] = pairs("--where", options["where"])
        with open_workspace() as workspace:
            say(getattr(use_cases, declared.__name__)(workspace, source, **options))

    parameters = [
        *inspect.signature(declared).parameters.values(),
        *inspect.signature(_shared_options).parameters.values(),
    ]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = declared.__annotations__ | _shared_options.__annotations__
    load.command(declared.__name__.removeprefix("load_").replace("_", "-"))(command)


@_command
def load_genes(
    file: File,
    name: Annotated[
        str | None, typer.Option(help="For covariates or positions. Default: the file's name.")
    ] = None,
) -> None:
    """HGNC's names, a table of per-gene covariates, or the genes' positions."""


@_command
def load_network(
    file: File,
    name: Name,
    directed: files.Directed = False,
    min_score: files.MinScore = None,
    info: Annotated[
        Path | None, file_option("--info", "STRING's protein.info. Default: the one beside FILE.")
    ] = None,
) -> None:
    """A protein network: an edge list, STRING, BioGRID, PSI-MITAB, HINT, SIF, Reactome FI or CPDB."""


@_command
def load_gene_set(file: File, name: Name) -> None:
    """A set of genes, such as known drivers: a list, CGC, NCG or IntOGen."""


@_command
def load_pathways(file: File, name: Name) -> None:
    """A collection of pathways: GMT, or a table of pathway and gene."""


@_command
def load_drugs(file: File, name: Name) -> None:
    """Drugs and their target genes or variants: DGIdb, CIViC or a table."""


@_command
def load_hotspots(file: File, name: Name) -> None:
    """Known mutation hotspots, by gene and residue."""


@_command
def load_variants(file: File, name: Name) -> None:
    """Variants of known effect: CGI's catalogue, OncoKB's annotations, or gene, change and effect."""


@_command
def load_domains(file: File, name: Name) -> None:
    """Protein domains for lollipop plots: a table of gene, domain, start and end."""


@_command
def load_cohort(
    name: Name,
    folder: Annotated[
        Path | None,
        typer.Argument(
            help="A cBioPortal study, or files named mutations.*, expression.* and so on; or an archive."
        ),
    ] = None,
    mutations: files.Mutations = None,
    expression: files.Expression = None,
    normal: files.Normal = None,
    copy_number: files.CopyNumber = None,
    fusions: files.Fusions = None,
    assayed_for_fusions: files.AssayedForFusions = None,
    clinical: files.Clinical = None,
    samples: files.Samples = None,
    sequenced: files.Sequenced = None,
    panels: files.Panels = None,
    expression_scale: files.ExpressionScale = None,
    keep_filters: files.KeepFilters = None,
    max_population_af: files.MaxPopulationAf = 0.01,
    cancer: files.Cancer = None,
    append: Annotated[
        bool, typer.Option("--append", help="Add patients or a kind of data to a cohort.")
    ] = False,
) -> None:
    """Patients with their mutations, expression, copy number, fusions and clinical data."""


@_command
def load_personal_edges(file: File, name: Name, cohort: OfCohort) -> None:
    """Personal networks made by another tool: patient, gene, gene."""


@_command
def load_ranking(
    file: File,
    name: Name,
    cohort: OfCohort,
    where: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Read only such rows.")
    ] = None,
) -> None:
    """Another tool's ranking per patient, or its cohort list."""

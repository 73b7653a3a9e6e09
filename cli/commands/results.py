"""drivers and genes."""

from typing import Annotated

import typer

from drivergraph.cli.options import Alterations, CohortName, Confident, Evidence, Format, RunName
from drivergraph.cli.rankings import show_calls, show_genes
from drivergraph.cli.session import open_workspace

commands = typer.Typer()


@commands.command()
def drivers(
    cohort: CohortName,
    patient: Annotated[str | None, typer.Option(help="Only this patient.")] = None,
    run: RunName = None,
    top: Annotated[int, typer.Option(help="Genes per patient, among those that pass the filters.")] = 10,
    mutated: Annotated[
        bool, typer.Option("--mutated", help="Only genes that are mutated in the patient.")
    ] = False,
    confident: Confident = False,
    gene: Annotated[list[str] | None, typer.Option(help="Only this gene. Repeat for each.")] = None,
    alteration: Alterations = None,
    evidence: Evidence = False,
    form: Format = None,
) -> None:
    """Show each patient's ranked genes."""
    with open_workspace() as workspace:
        from drivergraph.workflows.ranking import results

        calls = results.drivers(
            workspace,
            cohort,
            patient=patient,
            run=run,
            top=top,
            mutated=mutated,
            confident=confident,
            gene=gene,
            alteration=alteration,
            evidence=evidence,
        )
    show_calls(calls, form, evidence=evidence)


@commands.command()
def genes(
    cohort: CohortName,
    run: RunName = None,
    top: Annotated[int, typer.Option(help="How many genes.")] = 20,
    evidence: Evidence = False,
    form: Format = None,
) -> None:
    """Show the cohort's ranked genes, with their carriers."""
    with open_workspace() as workspace:
        from drivergraph.workflows.ranking import results

        ranked = results.genes(workspace, cohort, run=run, top=top, evidence=evidence)
    show_genes(ranked, form, evidence=evidence)

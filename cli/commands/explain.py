"""explain and score."""

from typing import Annotated

import typer

from drivergraph.cli import file_options as files
from drivergraph.cli.options import CohortName, Evidence, Format, OutputFormat, RunName
from drivergraph.cli.output import note
from drivergraph.cli.session import open_workspace

commands = typer.Typer()

Top = Annotated[
    int, typer.Option(min=1, help="Genes per tumour. Confident calls and known drivers are shown too.")
]


@commands.command()
def explain(
    cohort: CohortName,
    patient: Annotated[str, typer.Argument(metavar="PATIENT", help="A patient's id, or a sample's.")],
    genes: Annotated[
        list[str] | None, typer.Argument(metavar="[GENE]...", help="Default: the top genes.")
    ] = None,
    run: RunName = None,
    top: Top = 5,
    disease: files.Disease = None,
    form: Annotated[
        OutputFormat | None,
        typer.Option("--format", help="Default: text. tsv gives the parts of each score."),
    ] = None,
) -> None:
    """Say why a patient's genes rank as they do."""
    from drivergraph.cli.explanations import show_explanations
    from drivergraph.workflows.ranking.explain import explain as use_case

    with open_workspace() as workspace:
        tumour = use_case(workspace, cohort, patient, genes or None, run=run, top=top, disease=disease)
    show_explanations([tumour], form)


@commands.command()
def score(
    cohort: files.Cohort = None,
    mutations: files.Mutations = None,
    copy_number: files.CopyNumber = None,
    fusions: files.Fusions = None,
    cancer: files.Cancer = None,
    disease: files.Disease = None,
    expression: files.Expression = None,
    samples: files.Samples = None,
    panels: files.Panels = None,
    columns: files.Columns = None,
    keep_filters: files.KeepFilters = None,
    atlas: files.Atlas = None,
    model: files.Model = None,
    gene_tables: files.GeneTables = None,
    gene_sets: files.GeneSets = None,
    hotspots: files.Hotspots = None,
    variants: files.Variants = None,
    drugs: files.Drugs = None,
    run: Annotated[str | None, typer.Option(help="Default: the cohort's latest integrated run.")] = None,
    top: Top = 5,
    explained: Annotated[
        bool, typer.Option("--explain", help="Explain each gene, as `explain` does.")
    ] = False,
    genes: Annotated[list[str] | None, typer.Option("--gene", help="Explain this gene. Repeatable.")] = None,
    evidence: Evidence = False,
    form: Format = None,
) -> None:
    """Rank the genes of new tumours, against the atlas or a cohort. Nothing is stored."""
    options = files.given(locals(), "cohort", "run", "explained", "genes", "evidence", "form")
    options["genes"] = genes or (None if explained else [])
    if files.needs_graph(cohort, run):
        with open_workspace() as workspace:
            from drivergraph.workflows.scoring.score import score as with_graph

            scored = with_graph(workspace, cohort, run=run, **options)
    else:
        from drivergraph.workflows.standalone.tumours import score as alone

        scored = alone(**options)

    from drivergraph.cli.explanations import show_explanations, show_scored

    note(scored.account)
    if explained or genes:
        show_explanations(scored.tumours, form)
    else:
        show_scored(scored, form, evidence=evidence)

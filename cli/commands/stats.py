"""stats."""

from pathlib import Path
from typing import Annotated

import typer

from drivergraph.cli import judging_options as judging
from drivergraph.cli import options
from drivergraph.cli.output import show
from drivergraph.cli.session import open_workspace
from drivergraph.model.evaluation import DEFAULT_LIST_SIZE, RARE_FREQUENCY, GeneUniverse

commands = typer.Typer()
stats = typer.Typer(
    help="Compare groups, and test survival, co-occurrence and pathways; overlaps, rare and novel drivers."
)
commands.add_typer(stats, name="stats", no_args_is_help=True)

Patient = Annotated[str | None, typer.Option(help="Only this patient's list.")]
Top = Annotated[int, typer.Option(min=1, help="How many of the best genes.")]
Genes = Annotated[
    list[str] | None,
    typer.Option(
        "--gene", help="As in KRAS, KRAS:G12C or CDKN2A:deletion. Repeat for each. Default: the run's best."
    ),
]
Stratify = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="Compare patients only within this clinical column's values."),
]
MinCarriers = Annotated[int, typer.Option(min=1, help="Pass over a run's genes with fewer carriers.")]


@stats.command()
def enrichment(
    cohort: options.CohortName,
    run: judging.Runs = None,
    pathways: options.PathwaysName = None,
    patient: Patient = None,
    top: Top = DEFAULT_LIST_SIZE,
    rare: Annotated[bool, typer.Option("--rare", help="Test the genes that `stats rare` finds.")] = False,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="SET", help="Leave out these known drivers, to test novel ones."),
    ] = None,
    background: Annotated[
        GeneUniverse | None,
        typer.Option(help="What the list was drawn from. Default: all that the run ranked."),
    ] = None,
    network: Annotated[
        str | None, typer.Option(help="With --background network. Default: the run's.")
    ] = None,
    min_size: Annotated[int, typer.Option(min=1, help="Test pathways with this many background genes.")] = 5,
    ease: Annotated[
        bool, typer.Option("--ease", help="Take one from each overlap, a stricter test.")
    ] = False,
    plot: judging.PlotFile = None,
    form: options.Format = None,
) -> None:
    """Find the pathways that are rich in a run's best genes."""
    from drivergraph.workflows.statistics import stats as use_case

    with open_workspace() as workspace:
        table = use_case.enrichment(
            workspace,
            cohort,
            run=run,
            pathways=pathways,
            patient=patient,
            top=top,
            rare=rare,
            exclude=exclude,
            background=background,
            network=network,
            min_size=min_size,
            ease=ease,
            plot=plot,
        )
    show(table, form)


@stats.command()
def overlap(
    cohort: options.CohortName,
    run: Annotated[list[str], typer.Option("--run", help="Repeat for each.")],
    truth: Annotated[list[str] | None, typer.Option(metavar="SET", help="Count only these genes.")] = None,
    novel: Annotated[bool, typer.Option("--novel", help="Count only genes outside the truth.")] = False,
    top: judging.ListSize = None,
    where: judging.Where = None,
    join: judging.Joined = "union",
    plot: judging.PlotFile = None,
    form: options.Format = None,
) -> None:
    """Count the genes that each combination of runs shares, as in an UpSet plot."""
    from drivergraph.workflows.statistics import stats as use_case

    with open_workspace() as workspace:
        table = use_case.overlap(
            workspace, cohort, run, truth=truth, novel=novel, top=top, where=where, join=join, plot=plot
        )
    show(table, form)


@stats.command()
def rare(
    cohort: options.CohortName,
    run: options.RunName = None,
    patient: Patient = None,
    top: Annotated[
        int, typer.Option(min=1, help="How many of each patient's best genes.")
    ] = DEFAULT_LIST_SIZE,
    max_frequency: Annotated[
        float, typer.Option(help="The share of patients that is rare.")
    ] = RARE_FREQUENCY,
    form: options.Format = None,
) -> None:
    """List genes that rank high for a patient but are seldom altered in the cohort."""
    from drivergraph.workflows.statistics import stats as use_case

    with open_workspace() as workspace:
        table = use_case.rare(
            workspace, cohort, run=run, patient=patient, top=top, max_frequency=max_frequency
        )
    show(table, form)


@stats.command()
def novel(
    cohort: options.CohortName,
    truth: judging.Truth,
    run: options.RunName = None,
    top: Top = DEFAULT_LIST_SIZE,
    where: judging.Where = None,
    join: judging.Joined = "union",
    form: options.Format = None,
) -> None:
    """List the cohort's best genes that are not known drivers."""
    from drivergraph.workflows.statistics import stats as use_case

    with open_workspace() as workspace:
        show(use_case.novel(workspace, cohort, truth, run=run, top=top, where=where, join=join), form)


@stats.command()
def compare(
    cohort: options.CohortName,
    by: Annotated[
        str,
        typer.Option(
            metavar="COLUMN",
            help="A clinical column, a condition such as 'age>65', a pool's cohort, or sample_kind.",
        ),
    ],
    group: Annotated[
        list[str] | None,
        typer.Option(metavar="VALUE", help="Only these groups. The last of two is the reference."),
    ] = None,
    paired: Annotated[
        bool, typer.Option("--paired", help="By sample_kind: only patients with both kinds of sample.")
    ] = False,
    gene: Genes = None,
    run: options.RunName = None,
    top: Top = 20,
    min_carriers: MinCarriers = 5,
    alteration: options.Alterations = None,
    confident: options.Confident = False,
    oncoplot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the groups' oncoplots, side by side.")
    ] = None,
    stratify: Stratify = None,
    plot: judging.PlotFile = None,
    form: options.Format = None,
) -> None:
    """Find the drivers that differ between groups, allowing for burden and panels."""
    from drivergraph.workflows.statistics import compare as use_case

    with open_workspace() as workspace:
        table = use_case.compare(
            workspace,
            cohort,
            by,
            group=group,
            paired=paired,
            oncoplot=oncoplot,
            gene=gene,
            run=run,
            top=top,
            min_carriers=min_carriers,
            alteration=alteration,
            confident=confident,
            stratify=stratify,
            plot=plot,
        )
    show(table, form)


@stats.command()
def cooccurrence(
    cohort: options.CohortName,
    gene: Genes = None,
    run: options.RunName = None,
    top: Top = 20,
    min_carriers: MinCarriers = 5,
    alteration: options.Alterations = None,
    confident: options.Confident = False,
    stratify: Stratify = None,
    plot: judging.PlotFile = None,
    form: options.Format = None,
) -> None:
    """Test pairs of drivers for co-occurrence and exclusivity, allowing for burden."""
    from drivergraph.workflows.statistics import carriers as use_case

    with open_workspace() as workspace:
        table = use_case.cooccurrence(
            workspace,
            cohort,
            gene=gene,
            run=run,
            top=top,
            min_carriers=min_carriers,
            alteration=alteration,
            confident=confident,
            stratify=stratify,
            plot=plot,
        )
    show(table, form)


@stats.command()
def survival(
    cohort: options.CohortName,
    gene: Genes = None,
    run: options.RunName = None,
    top: Top = 20,
    min_carriers: MinCarriers = 5,
    alteration: options.Alterations = None,
    confident: options.Confident = False,
    time: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Time of follow-up; of several, the latest. Default: overall survival's."
        ),
    ] = None,
    event: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="1 for an event, 0 if censored.")
    ] = None,
    covariate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Allow for a clinical column, a condition or burden. Repeat for each."
        ),
    ] = None,
    terms: Annotated[
        bool, typer.Option("--terms", help="Show every term of each Cox model instead.")
    ] = False,
    stratify: Stratify = None,
    plot: judging.PlotFile = None,
    form: options.Format = None,
) -> None:
    """Compare the survival of each driver's carriers with the rest: curves, log-rank test and Cox model."""
    from drivergraph.workflows.statistics import carriers as use_case

    with open_workspace() as workspace:
        table = use_case.survival(
            workspace,
            cohort,
            time=time,
            event=event,
            covariate=covariate,
            terms=terms,
            gene=gene,
            run=run,
            top=top,
            min_carriers=min_carriers,
            alteration=alteration,
            confident=confident,
            stratify=stratify,
            plot=plot,
        )
    show(table, form)

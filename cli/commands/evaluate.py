"""evaluate and consensus."""

from typing import Annotated

import typer

from drivergraph.cli import judging_options as judging
from drivergraph.cli import options
from drivergraph.cli.output import say, show
from drivergraph.cli.session import open_workspace
from drivergraph.model.evaluation import DEFAULT_KS, MIN_MUTATED, Protocol, Rule, ShortLists

commands = typer.Typer()


@commands.command()
def evaluate(
    cohort: options.CohortName,
    truth: judging.Truth,
    run: judging.Runs = None,
    all_runs: Annotated[bool, typer.Option("--all-runs", help="Compare every run of the cohort.")] = False,
    protocol: Annotated[
        Protocol,
        typer.Option(
            help="patients: precision, recall and F1 at k. personadrive: that study's curves. "
            "lists: the cohort list's F-measure. genes: ROC AUC and average precision. "
            "variants: single mutations, against a loaded catalogue of variants."
        ),
    ] = "patients",
    network: Annotated[
        str | None,
        typer.Option(help="For the degree baselines. Default: the runs' network, or the only one."),
    ] = None,
    atlas: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="For the atlas baseline, or none. Default: the runs' atlas, or tcga."
        ),
    ] = None,
    where: judging.Where = None,
    join: judging.Joined = "union",
    against: Annotated[
        str | None, typer.Option(help="The run or baseline that gains are over. Default: the best baseline.")
    ] = None,
    k: Annotated[
        list[int] | None, typer.Option("--k", help="Repeat for several. Default: 1, 3 and 5.")
    ] = None,
    min_mutated: Annotated[
        int, typer.Option(min=1, help="Judge patients with at least this many mutated genes.")
    ] = MIN_MUTATED,
    all_patients: Annotated[
        bool, typer.Option("--all-patients", help="Keep patients whom a run did not rank, as its misses.")
    ] = False,
    short_lists: Annotated[
        ShortLists,
        typer.Option(help="With personadrive: drop a list where it ends, or carry its last value."),
    ] = "drop",
    top: judging.ListSize = None,
    resamples: Annotated[int, typer.Option(help="Bootstrap resamples behind each 95% interval.")] = 1000,
    seed: options.Seed = 0,
    curves: Annotated[bool, typer.Option("--curves", help="Print the whole curves instead.")] = False,
    plot: judging.PlotFile = None,
    form: options.Format = None,
) -> None:
    """See whether runs find known drivers better than plain baselines do."""
    from drivergraph.workflows.statistics import evaluate as use_case

    with open_workspace() as workspace:
        table = use_case.evaluate(
            workspace,
            cohort,
            truth,
            run=run,
            all_runs=all_runs,
            protocol=protocol,
            network=network,
            atlas=atlas,
            where=where,
            join=join,
            against=against,
            ks=k or DEFAULT_KS,
            min_mutated=min_mutated,
            all_patients=all_patients,
            short_lists=short_lists,
            top=top,
            resamples=resamples,
            seed=seed,
            curves=curves,
            plot=plot,
        )
    show(table, form)


@commands.command()
def consensus(
    cohort: options.CohortName,
    run: Annotated[list[str], typer.Option("--run", help="A run that votes. Repeat for each.")],
    rule: Annotated[Rule, typer.Option(help="Points by place, or contests between pairs.")] = "borda",
    all_genes: Annotated[
        bool, typer.Option("--all-genes", help="Also vote on genes that the patient has not mutated.")
    ] = False,
    by_patients: Annotated[
        bool,
        typer.Option("--by-patients", help="Rank the cohort's genes by the patients' votes, not the runs'."),
    ] = False,
    name: Annotated[str, typer.Option(help="The name of the new run.")] = "consensus",
    replace: options.Replace = False,
    drop_runs: options.DropRuns = False,
) -> None:
    """Merge runs into a new one by a vote."""
    from drivergraph.workflows.ranking import consensus as use_case

    with open_workspace() as workspace:
        say(
            use_case.consensus(
                workspace,
                cohort,
                run,
                rule=rule,
                all_genes=all_genes,
                by_patients=by_patients,
                name=name,
                replace=replace,
                drop_runs=drop_runs,
            )
        )

"""report."""

from pathlib import Path
from typing import Annotated

import typer

from drivergraph.cli import file_options as files
from drivergraph.cli.options import RunName, Tracks
from drivergraph.cli.output import note
from drivergraph.cli.session import open_workspace
from drivergraph.model.errors import UsageError

commands = typer.Typer()


@commands.command()
def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .html.")],
    cohort: files.Cohort = None,
    run: RunName = None,
    patient: Annotated[str | None, typer.Option(help="Report on this patient.")] = None,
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
    track: Tracks = None,
    truth: Annotated[
        list[str] | None, typer.Option(metavar="SET", help="Evaluate the run against these known drivers.")
    ] = None,
    pathways: Annotated[str | None, typer.Option(help="Default: every loaded collection.")] = None,
) -> None:
    """Write an HTML report on a cohort, on one of its patients, or on a new tumour as `score` ranks it."""
    options = files.given(locals(), "out", "cohort", "run", "patient", "track", "truth", "pathways")
    if not any([cohort, mutations, copy_number, fusions]):
        raise UsageError("Name a cohort, or give a tumour's --mutations, --copy-number or --fusions.")
    if files.needs_graph(cohort, run, track, truth, pathways):
        with open_workspace() as workspace:
            from drivergraph.workflows.reporting.report import report as with_graph

            with_graph(
                workspace,
                cohort,
                out,
                run=run,
                patient=patient,
                track=track,
                truth=truth,
                pathways=pathways,
                **options,
            )
    else:
        from drivergraph.workflows.standalone import tumours

        tumours.report(tumours.score(**options), out, patient=patient)
    note(f"Wrote {out}. It holds patient data, so share it with care.")

"""Arguments and options that several commands share."""

from collections.abc import Iterable
from typing import Annotated, Literal

import typer

from drivergraph.model.errors import UsageError

OutputFormat = Literal["table", "tsv", "json"]

Cohorts = Annotated[list[str], typer.Argument(metavar="COHORT...", help="One or more loaded cohorts.")]
# An option takes one value, so the cohorts after the first of `--from A B C` arrive as arguments.
FurtherCohorts = Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")]
CohortName = Annotated[str, typer.Argument(metavar="COHORT", help="A loaded cohort.")]
Format = Annotated[
    OutputFormat | None, typer.Option("--format", help="Default: a table on a terminal, TSV in a pipe.")
]
Evidence = Annotated[bool, typer.Option("--evidence", help="Show every column of evidence.")]
MethodName = Annotated[str, typer.Option(help="See: drivergraph methods")]
RunName = Annotated[str | None, typer.Option("--run", help="Default: the cohort's latest computed run.")]
NetworkName = Annotated[str | None, typer.Option("--network", help="Default: the only loaded network.")]
AtlasName = Annotated[
    str | None,
    typer.Option(
        "--atlas", metavar="NAME", help="The atlas to borrow evidence from, or none. Default: tcga."
    ),
]
PathwaysName = Annotated[str | None, typer.Option("--pathways", help="Default: the only loaded pathways.")]
Alterations = Annotated[
    list[str] | None,
    typer.Option(
        "--alteration",
        metavar="KIND",
        help="Only mutation, amplification, deletion or fusion. Repeat for each.",
    ),
]
Confident = Annotated[bool, typer.Option("--confident", help="Only the run's confident calls.")]
Known = Annotated[str | None, typer.Option("--known", metavar="SET", help="Known drivers to learn from.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A parameter of the method.")
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster.")
]
Replace = Annotated[bool, typer.Option("--replace", help="Overwrite what is stored under this name.")]
DropRuns = Annotated[
    bool, typer.Option("--drop-runs", help="Also remove the runs and pools that this outdates.")
]
Credit = Annotated[str | None, typer.Option(help="The data's source and terms, kept with it.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the account, and store nothing.")]
Tracks = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="A clinical column under the oncoplot.")
]


def pairs(option: str, texts: Iterable[str] | None) -> dict[str, str]:
    """The KEY=VALUE texts of a repeated option."""
    parsed: dict[str, str] = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        if not equals or not key.strip():
            raise UsageError(f"{option} takes KEY=VALUE, and '{text}' is not of that form.")
        if key.strip() in parsed:
            raise UsageError(f"{option} names '{key.strip()}' twice. Give it once.")
        parsed[key.strip()] = value
    return parsed

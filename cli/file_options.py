"""The options that name tumours' files and the reference files, for load, score, report and rank."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from drivergraph.cli.options import pairs
from drivergraph.model.errors import UsageError

_KNOWLEDGE = "Shown beside the ranking. Repeatable."


def file_option(flag: str, text: str, metavar: str = "FILE") -> Any:
    return typer.Option(flag, metavar=metavar, help=text)


Cohort = Annotated[
    str | None,
    typer.Argument(metavar="[COHORT]", help="A loaded cohort. Without one, the atlas judges a tumour."),
]
Mutations = Annotated[
    Path | None, file_option("--mutations", "A MAF, annotated VCF or table, or a folder.", "PATH")
]
CopyNumber = Annotated[
    Path | None,
    file_option("--copy-number", "Calls from -2 to 2, absolute numbers or segments, or a folder.", "PATH"),
]
Fusions = Annotated[
    Path | None, file_option("--fusions", "Arriba, STAR-Fusion, cBioPortal or a table, or a folder.", "PATH")
]
AssayedForFusions = Annotated[
    Path | None, file_option("--assayed-for-fusions", "Samples searched for fusions, with or without one.")
]
Expression = Annotated[Path | None, file_option("--expression", "A matrix, or a folder of counts.", "PATH")]
Samples = Annotated[
    Path | None, file_option("--samples", "Columns: file, sample, patient, kind, panel.", "SHEET")
]
Panels = Annotated[
    list[Path] | None, file_option("--panel", "The genes sequenced, if not an exome. Repeatable.")
]
Normal = Annotated[Path | None, file_option("--normal", "The expression of normal tissue.", "PATH")]
Clinical = Annotated[
    list[Path] | None, file_option("--clinical", "A table by patient or sample. Repeatable.")
]
Sequenced = Annotated[
    Path | None, file_option("--sequenced", "Samples sequenced, with or without a mutation.")
]
ExpressionScale = Annotated[
    Literal["counts", "linear", "log"] | None, typer.Option(help="Default: told from the values.")
]
KeepFilters = Annotated[
    list[str] | None,
    typer.Option("--keep-filter", metavar="TAG", help="Keep calls with this FILTER tag or status, or 'all'."),
]
MaxPopulationAf = Annotated[
    float, typer.Option(min=0, max=1, help="Set aside calls that are more common in the population.")
]
Columns = Annotated[list[str] | None, file_option("--column", "The column that holds ROLE.", "ROLE=NAME")]
Cancer = Annotated[str | None, file_option("--cancer", "The cancer type, such as LUAD.", "CODE")]
Disease = Annotated[
    str | None, file_option("--disease", "Put its drug evidence first. Default: the cancer type's.", "TEXT")
]
Atlas = Annotated[
    str | None,
    file_option("--atlas", "An atlas's file, or its name in a running graph. Default: tcga.", "ATLAS"),
]
Model = Annotated[Path | None, file_option("--model", "A cohort's saved model, in place of the atlas.")]
GeneTables = Annotated[
    list[Path] | None, file_option("--genes", "HGNC's names, or genes' positions or covariates. Repeatable.")
]
Directed = Annotated[bool, typer.Option("--directed", help="The first gene acts on the second.")]
MinScore = Annotated[float | None, typer.Option(help="Keep edges with at least this score.")]
GeneSets = Annotated[list[Path] | None, file_option("--gene-set", f"Known driver genes. {_KNOWLEDGE}")]
Hotspots = Annotated[list[Path] | None, file_option("--hotspots", f"Known hotspots. {_KNOWLEDGE}")]
Variants = Annotated[list[Path] | None, file_option("--variants", f"A catalogue of variants. {_KNOWLEDGE}")]
Drugs = Annotated[list[Path] | None, file_option("--drugs", f"Drug evidence. {_KNOWLEDGE}")]


def given(arguments: Mapping[str, Any], *but: str) -> dict[str, Any]:
    """A command's locals() as a workflow's arguments, without those that the command handles itself."""
    options = {name: value for name, value in arguments.items() if name not in but}
    return options | {"columns": pairs("--column", options["columns"]) or None}


def needs_graph(*names: object) -> bool:
    """A graph is asked if anything in it is named, or if it is running anyway."""
    from drivergraph.workflows.core.running import graph_is_running

    try:
        return any(name is not None for name in names) or graph_is_running()
    except UsageError:  # without a home folder there is no graph
        return False

"""Options that evaluate, sweep and stats share."""

from pathlib import Path
from typing import Annotated

import typer

from drivergraph.model.evaluation import Join

Truth = Annotated[
    list[str], typer.Option("--truth", metavar="SET", help="Known drivers to judge by. Repeat to join sets.")
]
Where = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="COLUMN=VALUE", help="Filter the truth; COLUMN~TEXT matches any part."),
]
Joined = Annotated[Join, typer.Option("--join", help="How several truths are joined.")]
Runs = Annotated[
    list[str] | None, typer.Option("--run", help="Repeat for several. Default: the latest computed run.")
]
ListSize = Annotated[
    int | None,
    typer.Option("--top", min=1, help="The cohort list's size. Default: the method's own list, or else 100."),
]
PlotFile = Annotated[
    Path | None,
    typer.Option("--plot", metavar="FILE", help="Draw it as .svg, .pdf or .png, with its data in FILE.tsv."),
]

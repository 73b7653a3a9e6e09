"""query."""

from typing import Annotated

import typer

from drivergraph.cli.options import Format, pairs
from drivergraph.cli.output import show
from drivergraph.cli.session import open_workspace

commands = typer.Typer()


@commands.command()
def query(
    cypher: Annotated[str, typer.Argument(metavar="CYPHER")],
    param: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="The value of $KEY.")] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow the query to change the graph.")] = False,
    form: Format = None,
) -> None:
    """Run Cypher."""
    with open_workspace() as workspace:
        from drivergraph import query as use_case

        show(use_case.query(workspace, cypher, pairs("--param", param), write=write), form)

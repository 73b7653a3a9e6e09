"""Cypher of the user's own."""

from collections.abc import Mapping
from typing import Any

from drivergraph.cypher import protocol
from drivergraph.model.rows import Rows
from drivergraph.workspace import Workspace


def query(
    workspace: Workspace, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
) -> Rows:
    """Run Cypher. The server refuses any change unless `write` is set."""
    if write:
        with workspace.writing() as db:
            return db.rows(cypher, parameters or {}, write=True)
    return protocol.consistently(workspace.db, lambda: workspace.db.rows(cypher, parameters or {}))

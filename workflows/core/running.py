"""Whether a graph is there for the asking. Finding out starts nothing, writes nothing and imports no driver."""

import os

from drivergraph.server import settings
from drivergraph.server.local import LocalServer


def graph_is_running() -> bool:
    """Of the graph that the command line uses. A user's own server is taken to be up."""
    return bool(os.environ.get("DRIVERGRAPH_NEO4J_URI") or LocalServer(settings.home_folder()).running())

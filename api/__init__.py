"""Which genes drive each patient's tumour, and why."""

from typing import TYPE_CHECKING

from drivergraph.model.errors import DriverGraphError

if TYPE_CHECKING:
    from drivergraph.facade import DriverGraph

__all__ = ["DriverGraph", "DriverGraphError"]


def __getattr__(name: str) -> "type[DriverGraph]":
    # Imported on first use, so that the command line does not pay for pandas.
    if name != "DriverGraph":
        raise AttributeError(f"module 'drivergraph' has no attribute '{name}'")
    from drivergraph.facade import DriverGraph

    return DriverGraph

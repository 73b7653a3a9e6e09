"""The one place for numba's settings. Kernels are compiled once and cached on disk.

They are written as plain loops: an array expression can add seconds to that first compilation.
"""

import logging
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

prange: Callable[..., range] = numba.prange

# Numba's portable thread pool aborts the process if two threads enter it at once, as a Dask worker's may.
ONE_TASK_AT_A_TIME = threading.Lock()


class _Announcer(event.Listener):
    """Explains the pause when the first kernel is not in the cache."""

    said = False

    def on_start(self, started: event.Event) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("drivergraph."):
            self.said = True
            logging.getLogger("drivergraph").info(
                "Compiling this method for your machine. That is done once."
            )

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def parallel_kernel(function: Function) -> Function:
    """Spread `prange` loops over the cores. Each turn must own its output, or threads change results."""
    return cast(Function, numba.njit(cache=True, nogil=True, parallel=True)(function))

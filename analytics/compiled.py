"""The one place for numba's settings. Kernels are compiled once and cached on disk.

They are written as plain loops: an array expression can add seconds to that first compilation.
"""

import functools
import logging
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from drivergraph.analytics.arrays import Ints
from drivergraph.analytics.threads import in_threads, thread_count

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Turns = Ints

# Several, so that a thread whose turns were short takes over others.
_SHARES_PER_THREAD = 8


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
    """Numba caches beside the source, or else in the user's cache. On a cluster's node both may be read-only."""
    compiled = functools.partial(numba.njit, function, nogil=True, no_cfunc_wrapper=True)
    try:
        return cast(Function, compiled(cache=True))
    except RuntimeError:
        return cast(Function, compiled())


def parallel_kernel(
    function: Callable[Concatenate[Turns, Arguments], None],
) -> Callable[Concatenate[int, Arguments], None]:
    """A kernel that loops over `turns`. It is called with their number, and they are shared among threads.

    Each turn must own its output, or threads change results. Numba's own parallel loops would take twice as
    long to compile.
    """
    compiled = kernel(function)

    def in_parallel(turns: int, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        shares = np.array_split(np.arange(turns), max(1, min(turns, _SHARES_PER_THREAD * thread_count())))
        in_threads(lambda share: compiled(shares[share], *args, **kwargs), len(shares))

    return in_parallel

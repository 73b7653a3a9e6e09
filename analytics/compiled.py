"""The one place for numba's settings. Kernels are compiled once and cached on disk."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

prange: Callable[..., range] = numba.prange

# Numba's portable thread pool aborts the process if two threads enter it at once, as a Dask worker's may.
ONE_TASK_AT_A_TIME = threading.Lock()


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def parallel_kernel(function: Function) -> Function:
    """Spread `prange` loops over the cores. Each turn must own its output, or threads change results."""
    return cast(Function, numba.njit(cache=True, nogil=True, parallel=True)(function))

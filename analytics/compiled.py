"""The one place for numba's settings. Kernels are compiled once and cached on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

prange: Callable[..., range] = numba.prange


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def parallel_kernel(function: Function) -> Function:
    """Spread `prange` loops over the cores. Each turn must own its output, or threads change results."""
    return cast(Function, numba.njit(cache=True, nogil=True, parallel=True)(function))

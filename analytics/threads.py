"""Independent tasks that spend their time in kernels or solvers, outside the interpreter's lock."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numba

Result = TypeVar("Result")


def in_threads(task: Callable[[int], Result], count: int) -> list[Result]:
    """Return task(0) .. task(count - 1), on as many threads as kernels use. Tasks call no parallel kernel."""
    with ThreadPoolExecutor(numba.get_num_threads()) as pool:
        return list(pool.map(task, range(count)))

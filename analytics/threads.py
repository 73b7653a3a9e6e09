"""Independent tasks that spend their time in kernels or solvers, outside the interpreter's lock."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from threadpoolctl import threadpool_limits

from drivergraph.model.progress import counted

Result = TypeVar("Result")

_limit: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(_limit.get() or cores, cores)


@contextmanager
def limited_to(threads: int) -> Iterator[None]:
    """Keep kernels, tasks and linear algebra to this many threads."""
    before = _limit.set(threads)
    try:
        with threadpool_limits(threads):
            yield
    finally:
        _limit.reset(before)


def meanwhile(task: Callable[[], Result]) -> "Future[Result]":
    """Start a task beside the caller's work, or finish it first where only one thread may run."""
    pool = ThreadPoolExecutor(1)
    started = pool.submit(task)
    pool.shutdown(wait=thread_count() == 1)
    return started


def in_threads(task: Callable[[int], Result], count: int) -> list[Result]:
    """Return task(0) .. task(count - 1). Tasks call no parallel kernel."""
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(counted(pool.map(task, range(count)), "this step", count))

"""Where a command's time goes, logged at debug level for `--timings` and the benchmarks."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from drivergraph.model.progress import step

_DOING = {
    "read": "reading files",
    "pull": "reading the graph",
    "compute": "computing",
    "write": "writing",
}

log = logging.getLogger("drivergraph.timings")


@contextmanager
def phase(name: Literal["read", "pull", "compute", "write"]) -> Iterator[None]:
    start = time.perf_counter()
    with step(_DOING[name]):
        yield
    log.debug("%s: %.2f s", name, time.perf_counter() - start)

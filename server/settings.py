"""Where drivergraph keeps things and how much of the machine it takes, from the environment."""

import os
import re
from collections.abc import Callable
from pathlib import Path

import platformdirs
import psutil

from drivergraph.model.errors import UsageError

MEBIBYTE = 2**20
GIBIBYTE = 2**30
CGROUP_ROOT = Path("/sys/fs/cgroup")
OWN_CGROUP = Path("/proc/self/cgroup")


def home_folder() -> Path:
    return _folder("DRIVERGRAPH_HOME", platformdirs.user_data_path)


def cache_folder() -> Path:
    return _folder("DRIVERGRAPH_CACHE", platformdirs.user_cache_path)


def _folder(variable: str, default: Callable[[str], Path]) -> Path:
    try:
        return Path(os.environ.get(variable) or default("drivergraph")).expanduser().resolve()
    except RuntimeError:  # a container may run under a user who has no account
        raise UsageError(f"You have no home folder. Set {variable} to the full path of a folder.") from None


def threads() -> int:
    """DRIVERGRAPH_THREADS, or the cores that affinity and the control group allow."""
    if text := os.environ.get("DRIVERGRAPH_THREADS"):
        if not text.isdecimal() or int(text) < 1:
            raise UsageError(f"DRIVERGRAPH_THREADS is '{text}'. Set it to a whole number, such as 4.")
        return int(text)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [tuple(text.split()) for text in _cgroup_values("", "cpu.max")]
    quotas += zip(
        _cgroup_values("cpu", "cpu.cfs_quota_us"), _cgroup_values("cpu", "cpu.cfs_period_us"), strict=True
    )
    return min([cores, *(max(1, int(quota) // int(period)) for quota, period in quotas if quota.isdecimal())])


def server_memory() -> int:
    """Bytes for heap and page cache together: DRIVERGRAPH_MEMORY, or an eighth of what we may use."""
    if text := os.environ.get("DRIVERGRAPH_MEMORY"):
        size = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([MG])i?B?\s*", text, re.IGNORECASE)
        memory = int(float(size[1]) * (GIBIBYTE if size[2] in "Gg" else MEBIBYTE)) if size else 0
        if memory < GIBIBYTE:
            raise UsageError(f"DRIVERGRAPH_MEMORY is '{text}'. Set it to 1G or more, as in 1536M or 4G.")
        return memory
    limits = _cgroup_values("", "memory.max") + _cgroup_values("memory", "memory.limit_in_bytes")
    allowed: int = min(
        [psutil.virtual_memory().total, *(int(limit) for limit in limits if limit.isdecimal())]
    )
    return min(max(allowed // 8, GIBIBYTE), 16 * GIBIBYTE)


def idle_minutes() -> float:
    """How long a server that a command started by itself outlasts its last use. With 0 it stays."""
    text = os.environ.get("DRIVERGRAPH_IDLE_MINUTES") or "30"
    if not re.fullmatch(r"\d*\.?\d+", text):
        raise UsageError(f"DRIVERGRAPH_IDLE_MINUTES is '{text}'. Set it to a number, or to 0 for no limit.")
    return float(text)


def _cgroup_values(controller: str, file: str) -> list[str]:
    """A limit as set on our control group and on each above it. Version 2 has the controller ""."""
    values = []
    for line in OWN_CGROUP.read_text().splitlines() if OWN_CGROUP.exists() else []:
        _, controllers, group = line.split(":", 2)
        if controller in controllers.split(","):
            own = Path(group.lstrip("/"))
            files = (CGROUP_ROOT / controller / level / file for level in (own, *own.parents))
            values += [path.read_text().strip() for path in files if path.exists()]
    return values

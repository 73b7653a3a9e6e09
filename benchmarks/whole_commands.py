"""Timing whole commands against a throw-away server."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from drivergraph.server.local import LocalServer

DRIVERGRAPH = Path(sys.executable).with_name("drivergraph")
PHASES = ("read", "pull", "compute", "write")
# As pip does on installing. A checkout would otherwise compile its modules within the timed commands.
_COMPILE = """
import compileall, os, drivergraph
for folder, _, _ in os.walk(drivergraph.__path__[0], followlinks=True):
    compileall.compile_dir(folder, maxlevels=0, quiet=1)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the command and the server
    phases: Counter
    command_bytes: int  # peak resident size
    total_bytes: int  # the same, with the server's at that moment

    @property
    def split(self):
        return " / ".join(f"{self.phases[name]:.1f}" if name in self.phases else "-" for name in PHASES)


@contextmanager
def throwaway_server():
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home).resolve())
        try:
            yield server
        finally:
            server.stop()


def compile_modules(program=DRIVERGRAPH):
    subprocess.run([program.with_name("python"), "-c", _COMPILE], check=True)


def megabytes(folder):
    return sum(path.stat().st_blocks * 512 for path in folder.rglob("*") if path.is_file()) / 1e6


def _cpu_seconds(server):
    """Of all commands that have ended, and of the server."""
    state, ended = server.running(), os.times()
    own = psutil.Process(state.pid).cpu_times()[:2] if state else ()
    return ended.children_user + ended.children_system + sum(own)


def measure(server, arguments, program=DRIVERGRAPH):
    inherited = {name: value for name, value in os.environ.items() if "DRIVERGRAPH_NEO4J" not in name}
    state, cpu_before = server.running(), _cpu_seconds(server)
    with tempfile.TemporaryFile("w+") as notes:
        start = time.perf_counter()
        command = psutil.Popen(
            [program, "--timings", *map(str, arguments)],
            env=inherited | {"DRIVERGRAPH_HOME": str(server.home)},
            stdout=subprocess.DEVNULL,
            stderr=notes,
        )
        own = total = 0
        while command.poll() is None:
            with suppress(psutil.Error):
                own = max(own, now := command.memory_info().rss)
                total = max(total, now + (psutil.Process(state.pid).memory_info().rss if state else 0))
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        notes.seek(0)
        text = notes.read()
    if command.returncode:
        raise SystemExit(f"drivergraph {' '.join(map(str, arguments))} failed:\n{text}")
    phases = Counter()
    for name, spent in re.findall(rf"^({'|'.join(PHASES)}): ([\d.]+) s$", text, re.MULTILINE):
        phases[name] += float(spent)
    return Cost(seconds, _cpu_seconds(server) - cpu_before, phases, own, total)

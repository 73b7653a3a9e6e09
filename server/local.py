"""Starting, finding and stopping the one Neo4j of a home folder."""

import json
import logging
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from drivergraph.model.errors import ServerError
from drivergraph.server.installation import Installation

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOOPBACK = "127.0.0.1"
START_SECONDS = 300
STOP_SECONDS = 120
START_ATTEMPTS = 3
NEARLY_FULL_BYTES = 20 * 2**20

log = logging.getLogger("drivergraph")


@dataclass(frozen=True)
class State:
    """Kept after a stop, without a host, so that the next start can have the same ports."""

    bolt: int = 0
    http: int = 0
    host: str | None = None
    pid: int | None = None  # set once the server listens

    @property
    def bolt_uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self.bolt}"

    @property
    def browser_url(self) -> str:
        return f"http://{LOOPBACK}:{self.http}/browser/"


class LocalServer:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.installation = Installation(home)
        self._state_file = home / "server.json"

    @property
    def password(self) -> str:
        return self.installation.password_file.read_text().strip()

    def advice(self) -> str:
        """What to do about a failure of the server."""
        if psutil.disk_usage(str(self.home)).free < NEARLY_FULL_BYTES:
            return f"The disk that holds {self.home} is full. Free some space and run the command again."
        return f"Run the command again. The server's logs are in {self.installation.logs}."

    def running(self) -> State | None:
        """The state of the server, if it is up."""
        state = self._state()
        return state if state.pid and self._is_ours(state.pid) else None

    def start(self, *, announce: bool = True) -> State:
        """Return the running server, after starting it if need be."""
        if (state := self.running()) and self.installation.password_file.exists():
            return state
        with self.alone():
            if not self.installation.password_file.exists():
                self.stop()
            if state := self.running():
                return state
            if announce:
                log.info("Starting Neo4j in %s. It stays up until: drivergraph db stop", self.home)
            return self._start()

    def stop(self, *, kill: bool = False) -> bool:
        """Return whether there was a server to stop. One that has failed must be killed: see neo4j.conf."""
        with self.alone():
            if process := self._find_process():
                self._end(process, kill=kill)
            self._save(replace(self._state(), host=None, pid=None))
            return process is not None

    @contextmanager
    def paused(self) -> Iterator[Installation]:
        """Keep the server down and other commands waiting, for work on its files."""
        with self.alone():
            self.stop()
            yield self.installation

    def _start(self) -> State:
        # A command that died while starting the server may have left it on its way up.
        process = self._find_process()
        for _ in range(START_ATTEMPTS):
            state = self._state()
            if process is None:
                bolt, http = _free_ports(state.bolt, state.http)
                self.installation.configure(bolt=bolt, http=http)
                self._save(state := State(bolt, http, socket.gethostname()))
                self._child = self.installation.launch()
                process = psutil.Process(self._child.pid)
            if self._comes_up(process, state):
                self._save(state := replace(state, pid=process.pid))
                return state
            self._end(process)
            self._save(replace(state, host=None, pid=None))
            process = None
            if "already in use" not in self.installation.failure():
                break
        raise ServerError(f"Neo4j did not start: {self.installation.failure()}\n{self.advice()}")

    def _comes_up(self, process: psutil.Process, state: State) -> bool:
        # Its own sockets are asked, since a stranger who answers on the port must not be sent the password.
        deadline = time.monotonic() + START_SECONDS
        with suppress(psutil.Error):
            while time.monotonic() < deadline and process.status() != psutil.STATUS_ZOMBIE:
                listening = {c.laddr.port for c in process.net_connections() if c.status == "LISTEN"}
                if {state.bolt, state.http} <= listening:
                    return True
                time.sleep(0.1)
        return False

    def _end(self, process: psutil.Process, *, kill: bool = False) -> None:
        with suppress(psutil.NoSuchProcess):
            for signal in [process.kill] if kill else [process.terminate, process.kill]:
                signal()
                deadline = time.monotonic() + STOP_SECONDS
                while time.monotonic() < deadline:
                    # Its files are open until the last thread is gone.
                    if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
                        return
                    time.sleep(0.05)

    def _is_ours(self, pid: int) -> bool:
        """A process id alone proves nothing, as ids are reused."""
        try:
            return self.installation.home_argument in psutil.Process(pid).cmdline()
        except psutil.Error:
            return False

    def _find_process(self) -> psutil.Process | None:
        state = self._state()
        for pid in [state.pid, *psutil.pids()]:
            if pid and self._is_ours(pid):
                return psutil.Process(pid)
        if state.host not in (None, socket.gethostname()):
            raise ServerError(
                f"The graph in {self.home} is served from the host {state.host}, and two servers would damage it.\n"
                "Work on that host, or run 'drivergraph db stop' there. "
                f"If that host is gone or was renamed, delete {self._state_file}."
            )
        return None

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.home / "server.lock")

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep other commands from starting or stopping the server."""
        self.home.mkdir(parents=True, exist_ok=True)
        self.home.chmod(0o700)
        with self._lock:
            yield

    def _state(self) -> State:
        try:
            return State(**json.loads(self._state_file.read_text()))
        except (FileNotFoundError, ValueError):
            return State()

    def _save(self, state: State) -> None:
        draft = self._state_file.with_suffix(".new")
        draft.write_text(json.dumps(asdict(state)))
        draft.replace(self._state_file)


def _free_ports(*preferred: int) -> list[int]:
    """Each preferred port if it is free, and otherwise one that the system picks."""
    ports = []
    with ExitStack() as held:
        for port in preferred:
            try:
                listener = socket.create_server((LOOPBACK, port))
            except OSError:
                listener = socket.create_server((LOOPBACK, 0))
            ports.append(held.enter_context(listener).getsockname()[1])
    return ports

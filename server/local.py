"""Starting, finding and stopping the one Neo4j of a home folder."""

import json
import logging
import os
import shutil
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from drivergraph.model.errors import ConflictError, ServerError
from drivergraph.model.progress import step
from drivergraph.server import processes, settings
from drivergraph.server.home import LOCK_FILE, STATE_DRAFT, STATE_FILE, TRIAL_HOME, check_trial_home, claim
from drivergraph.server.installation import Installation

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOOPBACK = "127.0.0.1"
START_SECONDS = 300
START_ATTEMPTS = 3
# More than the largest of our transactions adds to Neo4j's log.
ROOM_TO_WRITE_BYTES = 64 * 2**20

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
        self._state_file = home / STATE_FILE
        self._stay_file = self.installation.folder / "stays"
        self._use_file = self.installation.folder / "last-used"

    @property
    def password(self) -> str:
        return self.installation.password_file.read_text().strip()

    @property
    def stays(self) -> bool:
        """Whether the user asked for the server, so that it is not stopped when idle."""
        return self._stay_file.exists()

    def last_use(self) -> int | None:
        """A value that changes whenever a command asks for the server."""
        with suppress(FileNotFoundError):
            return self._use_file.stat().st_mtime_ns
        return None

    def advice(self) -> str:
        """What to do about a failure of the server."""
        return (
            self._lack_of_room()
            or f"Run the command again. The server's logs are in {self.installation.logs}."
        )

    def check_room(self) -> None:
        """A disk that fills during a commit tears Neo4j's log, so a write needs room before it begins."""
        if lack := self._lack_of_room():
            raise ServerError(lack)

    def _lack_of_room(self) -> str | None:
        with suppress(FileNotFoundError):
            if (free := psutil.disk_usage(str(self.installation.data)).free) < ROOM_TO_WRITE_BYTES:
                return (
                    f"The disk that holds {self.home} is full: {free / 1e6:.0f} MB are left. "
                    "Free some space and run the command again."
                )
        return None

    def running(self) -> State | None:
        """The state of the server, if it is up."""
        state = self._state()
        return state if state.pid and processes.serves(state.pid, self.installation.folder) else None

    def start(self, *, stay: bool = False, announce: bool = True) -> State:
        """Return the running server, after starting it if need be. Unless it is to `stay`, it stops when idle."""
        with suppress(OSError):
            os.utime(self._use_file)
        if not stay and (state := self.running()) and self.installation.password_file.exists():
            return state
        with self.alone():
            if not self.installation.password_file.exists():
                self.halt()
            if stay:
                self._stay_file.touch()
            elif self._state().pid and not self.running():
                self._stay_file.unlink(missing_ok=True)  # the server that was asked for has died
            return self.running() or self._start(announce)

    def stop(self, *, kill: bool = False) -> bool:
        """Return whether there was a server to stop, be it one that a killed restore or a move left behind."""
        if not self.home.exists():
            return self._end_processes()
        with self.alone():
            was_up = self.halt(kill=kill)
            self._stay_file.unlink(missing_ok=True)
            return self._clear_killed_restore() or was_up

    def halt(self, *, kill: bool = False) -> bool:
        """Stop the server until it is next needed. One that has failed must be killed: see neo4j.conf."""
        with self.alone():
            if not (ended := self._end_processes(kill=kill)):
                self._refuse_other_host()
            self._save(replace(self._state(), host=None, pid=None))
            return ended

    def stop_unless(self, is_used: Callable[[], bool]) -> None:
        """A command marks its use and then looks for the server. We hide the server and then look for uses.

        So the command is either seen here, or waits for the lock and starts the server again.
        """
        with self.alone():
            state = self._state()
            self._save(replace(state, pid=None))
            if is_used():
                self._save(state)
            else:
                self.halt()

    @contextmanager
    def paused(self) -> Iterator[Installation]:
        """Keep the server down and other commands waiting, for work on its files."""
        with self.alone():
            self.halt()
            yield self.installation

    def trial(self) -> "LocalServer":
        """The temporary server on which a backup is opened before it is restored."""
        return LocalServer(self.home / TRIAL_HOME)

    def discard_trial(self) -> bool:
        """Return whether its server was up."""
        check_trial_home(self.home)
        trial = self.trial()
        if not trial.home.exists():
            return False
        was_up = trial._end_processes(kill=True)
        shutil.rmtree(trial.home)
        return was_up

    def _clear_killed_restore(self) -> bool:
        with suppress(ConflictError):  # the folder is somebody else's
            return self.discard_trial()
        return False

    @step("starting Neo4j")
    def _start(self, announce: bool) -> State:
        idle_minutes = 0 if self.stays else settings.idle_minutes()
        if announce:
            end = f"stops after {idle_minutes:g} idle minutes, or with" if idle_minutes else "stays up until"
            log.info("Starting Neo4j in %s. It %s: drivergraph db stop", self.home, end)
        process = self._on_its_way()
        for _ in range(START_ATTEMPTS):
            process = process or self._launch(idle_minutes)
            state = self._state()
            if _comes_up(process, state):
                self._save(state := replace(state, pid=process.pid))
                self._use_file.touch()
                self.installation.archive_classes(process)
                return state
            self.halt()
            process = None
            if "already in use" not in self.installation.failure():
                break
        raise ServerError(f"Neo4j did not start: {self.installation.failure()}\n{self.advice()}")

    def _on_its_way(self) -> psutil.Process | None:
        """A command that died while starting the server may have left it on its way up."""
        for process in self._processes():
            if processes.serves(process.pid, self.installation.folder) and self._state().bolt:
                return process
        self.halt()
        return None

    def _launch(self, idle_minutes: float) -> psutil.Process:
        last = self._state()
        bolt, http = _free_ports(last.bolt, last.http)
        self.installation.configure(bolt=bolt, http=http)
        self._save(State(bolt, http, socket.gethostname()))
        process = self.installation.launch()
        if idle_minutes:
            processes.in_background("drivergraph.server.idle", self.home, process.pid, idle_minutes * 60)
        return process

    def _processes(self) -> list[psutil.Process]:
        return processes.servers_of(self.installation.folder, self._state().pid)

    def _end_processes(self, *, kill: bool = False) -> bool:
        found = self._processes()
        for process in found:
            # In shutting down, a server whose files were moved would write to their old place.
            processes.end(process, kill=kill or not processes.serves(process.pid, self.installation.folder))
        return bool(found)

    def _refuse_other_host(self) -> None:
        if (host := self._state().host) not in (None, socket.gethostname()):
            raise ServerError(
                f"The graph in {self.home} is served from the host {host}, and two servers would damage it.\n"
                "Work on that host, or run 'drivergraph db stop' there. "
                f"If that host is gone or was renamed, delete {self._state_file}."
            )

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.home / LOCK_FILE)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep other commands from starting or stopping the server."""
        try:
            claim(self.home)
        except (PermissionError, NotADirectoryError) as error:
            raise ServerError(
                f"The graph cannot be kept in {self.home}: {error.strerror}. "
                "Set DRIVERGRAPH_HOME to a folder that you may write to."
            ) from None
        with self._lock:
            yield

    def _state(self) -> State:
        try:
            return State(**json.loads(self._state_file.read_text()))
        except (FileNotFoundError, NotADirectoryError, PermissionError, ValueError, TypeError):
            return State()

    def _save(self, state: State) -> None:
        draft = self.home / STATE_DRAFT
        draft.write_text(json.dumps(asdict(state)))
        draft.replace(self._state_file)


def _comes_up(process: psutil.Process, state: State) -> bool:
    # Its own sockets are asked, since a stranger who answers on the port must not be sent the password.
    deadline = time.monotonic() + START_SECONDS
    with suppress(psutil.Error):
        while time.monotonic() < deadline and processes.is_alive(process):
            if {state.bolt, state.http} <= processes.local_ports(process, psutil.CONN_LISTEN):
                return True
            time.sleep(0.1)
    return False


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

"""Telling drivergraph's files in a home folder from anybody else's, before anything is written there."""

import json
import re
from contextlib import suppress
from pathlib import Path

from drivergraph.model.errors import ConflictError

SERVER_FOLDER = "neo4j"
TRIAL_HOME = "restoring"
STATE_FILE = "server.json"
STATE_DRAFT = ".drivergraph-state"
LOCK_FILE = "server.lock"
MARK = "made-by-drivergraph"
PRIVATE = 0o700

_NAMES = {SERVER_FOLDER, STATE_FILE, STATE_DRAFT, LOCK_FILE}


def claim(home: Path) -> None:
    """Mark the server's folder as ours, and make it private. A home that holds other things keeps its mode."""
    folder = home / SERVER_FOLDER
    if not _is_our_server(folder):
        _refuse(home, _foreign(home))
        check_trial_home(home)
    home.mkdir(parents=True, exist_ok=True)
    if {entry.name for entry in home.iterdir()} <= _NAMES:
        home.chmod(PRIVATE)
    folder.mkdir(exist_ok=True)
    folder.chmod(PRIVATE)
    (folder / MARK).touch()


def check_trial_home(home: Path) -> None:
    """A restore deletes this folder whole, so all that is in it must be ours."""
    trial = home / TRIAL_HOME
    if trial.is_symlink() or trial.is_file():
        _refuse(home, [trial])
    if trial.is_dir():
        _refuse(home, [entry for entry in trial.iterdir() if entry.name not in _NAMES] or _foreign(trial))


def _refuse(home: Path, foreign: list[Path]) -> None:
    if foreign:
        raise ConflictError(
            f"drivergraph did not write {foreign[0]}, and would overwrite it. Nothing was changed.\n"
            f"Set DRIVERGRAPH_HOME to a new folder, or move that out of {home}."
        )


def _foreign(home: Path) -> list[Path]:
    folder, state, lock = home / SERVER_FOLDER, home / STATE_FILE, home / LOCK_FILE
    taken = {
        folder: folder.is_file() or (folder.is_dir() and any(folder.iterdir())),
        state: state.exists() and not _is_our_state(state),
        lock: lock.exists() and lock.stat().st_size > 0,
    }
    # Asked last, since another command may have claimed the home meanwhile.
    return [] if _is_our_server(folder) else [path for path, is_taken in taken.items() if is_taken]


def _is_our_server(folder: Path) -> bool:
    """Release 0.1 left no mark. It wrote the settings at each start, and only the data at a restore."""
    return (
        (folder / MARK).exists()
        or _start_of(folder / "conf" / "neo4j.conf").startswith(b"# drivergraph writes this file")
        or (
            _is_our_state(folder.parent / STATE_FILE)
            and re.fullmatch(rb"[0-9a-f]{32}", _start_of(folder / "data" / "password")) is not None
        )
    )


def _is_our_state(file: Path) -> bool:
    with suppress(ValueError, TypeError):
        return set(json.loads(_start_of(file))) == {"bolt", "http", "host", "pid"}
    return False


def _start_of(file: Path) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as content:
        return content.read(1000)

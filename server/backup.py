"""Neo4j's own dump and load, arranged so that a failure leaves the old file or the old graph."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from drivergraph.model.errors import InputError, ServerError
from drivergraph.server.installation import Installation
from drivergraph.server.local import LocalServer


def dump(installation: Installation, file: Path) -> None:
    """The server must be stopped, and the folder of `file` empty and private."""
    installation.administer("database", "dump", "neo4j", f"--to-path={file.parent}")
    (file.parent / "neo4j.dump").replace(file)
    file.chmod(0o600)


@contextmanager
def loaded_aside(server: LocalServer, file: Path) -> Iterator[LocalServer]:
    """A second, temporary server inside the home of `server`, holding the dump."""
    with server.alone():
        trial = LocalServer(server.home / "restoring")
        _discard(trial)
        try:
            with trial.paused() as installation, file.open("rb") as stream:
                installation.configure(bolt=0, http=0)
                try:
                    installation.administer("database", "load", "neo4j", "--from-stdin", stdin=stream)
                except ServerError as error:
                    raise InputError(
                        f"{file} cannot be loaded as a backup. Nothing was changed.\n{error}"
                    ) from None
            trial.start(announce=False)
            yield trial
        finally:
            _discard(trial)


def take_over(server: LocalServer, trial: LocalServer) -> None:
    with trial.paused() as source, server.paused() as target:
        target.swap_data(source.data)


def _discard(trial: LocalServer) -> None:
    trial.stop()
    shutil.rmtree(trial.home)

"""The files of one Neo4j under a home folder, and the Java commands that run on them."""

import hashlib
import os
import re
import secrets
import shutil
import subprocess
import sys
import zipfile
from functools import cached_property
from pathlib import Path
from string import Template
from typing import IO

import psutil

from drivergraph.model.errors import ServerError
from drivergraph.model.progress import step
from drivergraph.server import class_archive, java, processes, settings
from drivergraph.server.home import SERVER_FOLDER

OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch", "java.lang")
HEAP_SHARE = 0.65
PASSWORD_ROUNDS = 1024
TUNING = (
    # This collector writes about 1.2x faster than the default one.
    "-XX:+UseParallelGC",
    # Neo4j underrates the size of some results, such as paths. Such a query must fail once the heap is
    # full. By its own limits, Java would instead collect garbage for hours.
    "-XX:GCTimeLimit=80",
    "-XX:GCHeapFreeLimit=100",
    # Left alone, Java's optimiser takes as much CPU as the writes do. With these it takes half that.
    "-XX:MaxInlineLevel=6",
    "-XX:FreqInlineSize=100",
    "-XX:InlineSmallCode=1000",
    "-XX:LoopOptsCount=5",
    *(["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []),
)


class Installation:
    def __init__(self, home: Path, *, cache: Path | None = None) -> None:
        self.home = home
        self._cache = cache or settings.cache_folder()
        self.folder = home / SERVER_FOLDER
        # The login lives with the data, so that a restore swaps both.
        self.data = self.folder / "data"
        self.password_file = self.data / "password"
        self.logs = self.folder / "logs"
        # Browser is unpacked, so that our guide and style can be put among its pages at any time.
        self._web_root = self.folder / "web"
        self.browser_pages = self._web_root / "browser" / "drivergraph"
        self.class_list = self.logs / "classes.log"

    @cached_property
    def _jars(self) -> list[Path]:
        from drivergraph.server.jars import locked_jars, provide_jars

        return provide_jars(self._cache, locked_jars())

    @property
    def server_jars(self) -> list[Path]:
        return [jar for jar in self._jars if "neo4j-browser" not in jar.name]

    def configure(self, *, bolt: int, http: int) -> None:
        self._finish_swap()
        page_cache = int(settings.server_memory() * (1 - HEAP_SHARE))
        template = Template(Path(__file__).with_name("neo4j.conf").read_text())
        for name in ("conf", "data", "logs"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        (self.folder / "conf" / "neo4j.conf").write_text(
            template.substitute(bolt=bolt, http=http, page_cache=page_cache)
        )
        self._unpack_browser()
        self._set_password()

    def swap_data(self, other: Path) -> None:
        """Take over the data folder `other`. After its first rename the swap is certain, even if we die."""
        self._finish_swap()
        other.rename(self.folder / "data.arriving")
        self._finish_swap()

    def _finish_swap(self) -> None:
        arriving = self.folder / "data.arriving"
        if not arriving.exists():
            return
        # Entry by entry, so that a file which the user keeps among the data stays.
        self.data.mkdir(exist_ok=True)
        for entry in list(arriving.iterdir()):
            if (self.data / entry.name).is_dir():
                shutil.rmtree(self.data / entry.name)
            entry.replace(self.data / entry.name)
        arriving.rmdir()

    def _unpack_browser(self) -> None:
        [jar] = set(self._jars) - set(self.server_jars)
        finished = self._web_root / f"{jar.stem}.unpacked"
        if not finished.exists():
            shutil.rmtree(self._web_root, ignore_errors=True)
            with zipfile.ZipFile(jar) as archive:
                archive.extractall(
                    self._web_root, [name for name in archive.namelist() if name.startswith("browser/")]
                )
            self.browser_pages.mkdir()
            finished.touch()

    def _set_password(self) -> None:
        if self.password_file.exists():
            return
        # The system database holds only the login here, so a lost password costs no data.
        for stale in ("databases/system", "transactions/system", "dbms"):
            shutil.rmtree(self.data / stale, ignore_errors=True)
        password = secrets.token_hex(16)
        (self.data / "dbms").mkdir()
        (self.data / "dbms" / "auth.ini").write_text(_initial_login(password))
        draft = self.password_file.with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(password)
        draft.replace(self.password_file)

    def administer(self, *arguments: str, stdin: IO[bytes] | int = subprocess.DEVNULL) -> None:
        """Run Neo4j's admin tool."""
        command = [*self._java("-XX:TieredStopAtLevel=1"), "org.neo4j.cli.AdminTool", *arguments]
        with step(f"Neo4j's {' '.join(arguments[:2])}"):
            done = subprocess.run(
                command, env=self._environment(), stdin=stdin, capture_output=True, text=True
            )
        if done.returncode:
            raise ServerError(f"Neo4j's '{' '.join(arguments[:2])}' failed: {done.stderr.strip()[-600:]}")

    def launch(self) -> psutil.Process:
        heap = int(settings.server_memory() * HEAP_SHARE) // settings.MEBIBYTE
        options = [f"-Xmx{heap}m", f"-Xms{heap // 2}m", *TUNING]
        options += os.environ.get("DRIVERGRAPH_JAVA_OPTIONS", "").split()
        for log in (self.logs / "neo4j.log", self.class_list):
            log.unlink(missing_ok=True)
        if class_archive.is_wanted(class_archive.archive_of(self.server_jars)):
            options.append(f"-XX:DumpLoadedClassList={self.class_list.relative_to(self.folder)}")
        command = [
            *self._java(*options),
            processes.ENTRY_POINT,
            processes.home_argument(self.folder),
            f"--config-dir={self.folder / 'conf'}",
        ]
        with (self.logs / "console.log").open("wb") as output:
            return processes.detach(
                command, env=self._environment(), cwd=self.folder, stdout=output, stderr=output
            )

    def archive_classes(self, server: psutil.Process) -> None:
        """Make later starts quicker, if this server is listing its classes."""
        if self.class_list.exists():
            processes.in_background(class_archive.__name__, self.home, server.pid, self._cache)

    def failure(self) -> str:
        """The most telling lines that the last start logged."""
        logs = (self.logs / "console.log", self.logs / "neo4j.log")
        lines = [
            line for log in logs if log.exists() for line in log.read_text(errors="replace").splitlines()
        ]
        causes = [line for line in lines if re.search("Exception|Error|ERROR", line) and line[0] != "\t"]
        return "\n".join(causes[-1:] or lines[-3:])

    def _java(self, *options: str) -> list[str]:
        common = [
            *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED_PACKAGES),
            f"-XX:ActiveProcessorCount={settings.threads()}",
            *class_archive.options(class_archive.archive_of(self.server_jars)),
        ]
        # The archive holds only if its jars come first.
        return java.command([*common, *options], [*self.server_jars, self._web_root], self.folder / "conf")

    def _environment(self) -> dict[str, str]:
        return java.environment() | {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self.folder / "conf")}


def _initial_login(password: str) -> str:
    """What Neo4j's `set-initial-password` writes. To start Java for that would add a fifth to the first start."""
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(PASSWORD_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"neo4j:SHA-256,{digest.hex()},{salt.hex()},{PASSWORD_ROUNDS}:\n"

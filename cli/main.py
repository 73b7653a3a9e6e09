"""The `drivergraph` command."""

import errno
import gc
import logging
import os
import pkgutil
import sys
import threading
from collections import Counter
from importlib import import_module
from typing import Annotated, Any

import typer

from drivergraph.cli import commands, progress
from drivergraph.cli.advice import error_message, with_flags
from drivergraph.cli.output import note, say
from drivergraph.model.errors import DriverGraphError, UsageError

SHORT_COMMAND_SECONDS = 2

app = typer.Typer(
    help="Which genes drive each patient's tumour, and why. For research, not diagnosis.\n\n"
    "Start with: drivergraph demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{module.name}").commands)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(with_flags(record.getMessage()))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(version("drivergraph"))
        raise typer.Exit


@app.callback()
def _set_up(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
    timings: Annotated[bool, typer.Option("--timings", help="Say how long each phase takes.")] = False,
) -> None:
    log = logging.getLogger("drivergraph")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)
    logging.getLogger("drivergraph.timings").setLevel(logging.DEBUG if timings else logging.INFO)
    # The driver's own complaints about a lost connection would come before ours.
    logging.getLogger("neo4j").addHandler(logging.NullHandler())
    # Under a read-only home, Matplotlib's notes on its font cache read like failures.
    logging.getLogger("matplotlib").addHandler(logging.NullHandler())


def _refuse_repeated_options(command: Any, words: list[str]) -> None:
    """The parser would keep the last value, and so silently drop the first of two files."""
    for word in words:
        command = getattr(command, "commands", {}).get(word, command)
    given = Counter(word.partition("=")[0] for word in words if word.startswith("--"))
    for option in command.params:
        if not option.multiple and not getattr(option, "is_flag", False) and given[option.opts[0]] > 1:
            more = (
                " For several files, name their folder, or add each with --append."
                if command.name == "cohort"
                else ""
            )
            raise UsageError(f"{option.opts[0]} is given more than once, and takes one value.{more}")


def main(arguments: list[str] | None = None) -> None:
    try:
        command = typer.main.get_command(app)
        _refuse_repeated_options(command, sys.argv[1:] if arguments is None else arguments)
        with progress.shown():
            command(arguments, prog_name="drivergraph")
    except DriverGraphError as error:
        note(f"Error: {error_message(error)}")
        sys.exit(error.exit_code)
    except MemoryError:
        note("Error: out of memory. Use a smaller cohort or network, or a larger machine.")
        sys.exit(1)
    except OSError as error:
        advice = (
            " Free some space and run the command again."
            if error.errno in (errno.ENOSPC, errno.EDQUOT)
            else ""
        )
        place = (
            f"{os.fsdecode(error.filename)}: "
            if isinstance(error.filename, str | bytes | os.PathLike)
            else ""
        )
        note(f"Error: {place}{error.strerror or error}.{advice}")
        sys.exit(1)


def as_process() -> None:
    """Searching for cycles during imports and at exit would take a quarter of a short command's time.

    A long command needs that search now and then, or large tables would outlive their use.
    """
    gc.disable()

    def collect_again() -> None:
        gc.freeze()  # what has been imported stays
        gc.set_threshold(5_000)
        gc.enable()

    resume = threading.Timer(SHORT_COMMAND_SECONDS, collect_again)
    resume.daemon = True
    resume.start()
    try:
        main()
    finally:
        gc.freeze()

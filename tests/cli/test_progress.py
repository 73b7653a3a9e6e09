"""The line that a slow command draws on a terminal."""

import os
import sys

import pytest

from drivergraph.cli import progress
from drivergraph.cli.output import note
from drivergraph.model.progress import counted, step, under_way
from drivergraph.model.stopwatch import phase


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0.01)


def screen(written):
    """What stays on a terminal, where a carriage return goes back to the start of the line."""
    lines = []
    for line in written.split("\n"):
        shown = ""
        for text in line.split("\r"):
            shown = text + shown[len(text) :]
        lines.append(shown.rstrip())
    return lines


def test_steps_nest_count_and_end_with_an_error_too():
    with pytest.raises(KeyError), phase("write"):
        seen = [under_way() for _ in counted("abcd", "Gene nodes")]
        raise KeyError
    assert seen == [f"writing: Gene nodes {share}%" for share in (0, 25, 50, 75)]
    assert under_way() == ""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_sees_the_phase_and_keeps_only_the_notes(monkeypatch):
    outer, inner = os.openpty()
    written = ""

    def wait_for(text):
        nonlocal written
        while text not in written:
            written += os.read(outer, 4096).decode()

    with os.fdopen(inner, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        with progress.shown(), phase("compute"), step("tasks", 4) as tasks:
            tasks.done = 1
            wait_for(" s, computing: tasks 25%")
            note("A note.")
            tasks.done = 2
            wait_for("tasks 50%")
        print("$", end="", file=terminal, flush=True)
        wait_for("$")
    os.close(outer)
    assert screen(written) == ["A note.", "$"]


def test_a_pipe_sees_only_the_notes(capsys, monkeypatch):
    monkeypatch.setattr(progress.threading, "Thread", None)  # nothing may be started to draw
    with progress.shown(), phase("compute"):
        note("A note.")
    assert capsys.readouterr().err == "A note.\n"

"""The real command, as a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

from graphs import Finished

DRIVERGRAPH = Path(sys.executable).with_name("drivergraph")


def launch(*arguments, program=(DRIVERGRAPH,), **environment):
    return subprocess.Popen(
        [*program, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process, code=0):
    out, err = process.communicate(timeout=300)
    assert process.returncode == code, err
    assert "Traceback" not in err
    return Finished(process.returncode, out, err)

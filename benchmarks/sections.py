"""The command line of a benchmark whose sections each yield the rows of one Markdown table."""

import argparse
import tempfile
from pathlib import Path

from real_data import Data


def print_sections(description, sections, *, before=lambda: None):
    by_name = {section.__name__: section for section in sections}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--section", action="append", choices=by_name, help="default: all")
    parser.add_argument(
        "--scratch", type=Path, help="an existing folder that keeps parsed files between runs"
    )
    arguments = parser.parse_args()
    before()
    with tempfile.TemporaryDirectory() as scratch:
        data = Data(arguments.data, arguments.scratch or Path(scratch))
        for name in arguments.section or by_name:
            print(f"\n## {name}\n\n{by_name[name].__doc__}\n")
            for number, row in enumerate(by_name[name](data)):
                if number == 0:
                    print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
                print("|", " | ".join(map(_cell, row.values())), "|", flush=True)


def _cell(value):
    if isinstance(value, float):
        return f"{value:.3f}" if value < 1 else f"{value:.1f}"
    return f"{value:,}" if isinstance(value, int) else str(value)

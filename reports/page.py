"""One HTML file that needs nothing else: figures, style and script are inside it."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from drivergraph.reports.figures import Plot, as_svg
from drivergraph.reports.templating import FOLDER, environment

_SHARES = ("frequency", "share", "stability", "vaf")
_CAPITALS = ("fdr", "vaf")


@dataclass(frozen=True, eq=False)
class Table:
    kind: ClassVar[str] = "table"
    frame: pd.DataFrame
    caption: str = ""

    @property
    def headings(self) -> list[tuple[str, bool]]:
        """Each column's title, and whether it holds numbers."""
        numeric = self.frame.select_dtypes("number").columns
        return [
            (name.upper() if name in _CAPITALS else name.replace("_", " "), name in numeric)
            for name in self.frame.columns
        ]

    @property
    def rows(self) -> list[list[tuple[str, float | None]]]:
        """Each cell's text, and for a number the exact value to sort by."""
        values = self.frame.to_numpy(dtype=object, na_value=None).tolist()
        return [
            [_cell(name, value) for name, value in zip(self.frame.columns, row, strict=True)]
            for row in values
        ]


@dataclass(frozen=True, eq=False)
class Picture:
    """`command` saves the figure by itself."""

    kind: ClassVar[str] = "picture"
    plot: Plot
    caption: str
    command: str = ""

    @property
    def source(self) -> str:
        # As an image, an SVG can run no script and share no id with another.
        return "data:image/svg+xml;base64," + base64.b64encode(as_svg(self.plot.figure).encode()).decode()


@dataclass(frozen=True)
class Listing:
    """Lines under a title, as bullets or, if `verbatim`, as they were printed."""

    kind: ClassVar[str] = "listing"
    title: str
    lines: Sequence[str]
    verbatim: bool = False
    folded: bool = False


@dataclass(frozen=True)
class Group:
    kind: ClassVar[str] = "group"
    title: str
    blocks: "Sequence[Block]"
    folded: bool = False


Block = str | Table | Picture | Listing | Group


def render_page(
    title: str,
    subtitle: str,
    facts: Mapping[str, str],
    sections: Mapping[str, Sequence[Block]],
    simulated: bool,
) -> str:
    script = (FOLDER / "report.js").read_text(encoding="utf-8")
    return environment.get_template("report.html").render(
        title=title,
        subtitle=subtitle,
        facts=facts,
        sections={heading: blocks for heading, blocks in sections.items() if blocks},
        simulated=simulated,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _cell(column: str, value: Any) -> tuple[str, float | None]:
    if value is None:
        return "", None
    if isinstance(value, bool):
        return "yes" if value else "no", None
    if isinstance(value, int):
        return f"{value:,}", value
    if isinstance(value, float):
        return f"{value:.1%}" if column in _SHARES else _decimal(value), value
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value), None


def _decimal(value: float) -> str:
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    if value == 0 or abs(value) >= 0.1:
        return f"{value:.2f}"
    return f"{value:#.2g}" if abs(value) >= 0.001 else f"{value:.1e}"

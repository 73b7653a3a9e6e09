"""One HTML file that needs nothing else: figures, style and script are inside it."""

import base64
import gzip
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from drivergraph.model.text import for_terminal
from drivergraph.reports.templating import FOLDER, environment

if TYPE_CHECKING:
    from drivergraph.reports.figures import Plot

_SHARES = ("frequency", "share", "stability", "vaf")
_P_VALUES = ("p", "fdr", "q_value", "own_q_value")
_CAPITALS = ("fdr", "vaf")
_ROWS_PREVIEWED = 50


@dataclass(frozen=True, eq=False)
class PlainTable:
    kind: ClassVar[str] = "table"
    frame: pd.DataFrame
    caption: str = ""
    filter: bool = True

    @property
    def headings(self) -> list[tuple[str, bool]]:
        """Each column's title, and whether it holds numbers."""
        numeric = self.frame.select_dtypes("number").columns
        return [(_title(name), name in numeric) for name in self.frame.columns]

    @property
    def rows(self) -> list[list[tuple[str, float | None]]]:
        """Each cell's text, and for a number the exact value to sort by."""
        columns = [_cells(column) for _, column in self.frame.items()]
        return [list(row) for row in zip(*columns, strict=True)]


@dataclass(frozen=True, eq=False)
class PagedTable:
    """A long table that the page's script pages, sorts and filters by column. It needs a page with `data`."""

    kind: ClassVar[str] = "grid"
    name: str
    frame: pd.DataFrame
    caption: str

    @property
    def preview(self) -> PlainTable:
        """What a viewer that runs no script shows."""
        return PlainTable(self.frame.head(_ROWS_PREVIEWED))


@dataclass(frozen=True)
class GeneLinks:
    """A sentence that ends in genes, each of which leads to its view."""

    kind: ClassVar[str] = "genes"
    text: str
    genes: Sequence[str]


@dataclass(frozen=True, eq=False)
class Picture:
    """`command` saves the figure by itself."""

    kind: ClassVar[str] = "picture"
    plot: "Plot"
    caption: str
    command: str = ""

    @property
    def source(self) -> str:
        from drivergraph.reports.figures import as_svg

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


Block = str | PlainTable | PagedTable | GeneLinks | Picture | Listing | Group


def render_page(
    title: str,
    subtitle: str,
    facts: Mapping[str, str],
    sections: Mapping[str, Sequence[Block]],
    simulated: bool,
    *,
    caveat: str = "",
    data: Mapping[str, pd.DataFrame] | None = None,
) -> str:
    """`caveat` stands out at the top. With `data`, the tables that explorer.js reads, the page can be explored."""
    names = ["report.js"] if data is None else ["report.js", "grid.js", "explorer.js"]
    script = "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in names)
    packed = {}
    if data is not None:
        grids = {
            each.name: each.frame
            for part in sections.values()
            for each in part
            if isinstance(each, PagedTable)
        }
        tables = {name: _encoded(frame) for name, frame in {**data, **grids}.items()}
        # pandas writes arrays several times as fast as the json module does lists.
        packed = {"data": _packed(pd.Series(tables).to_json().encode()), "library": _library()}
    return environment.get_template("report.html").render(
        title=title,
        subtitle=subtitle,
        facts=facts,
        sections={heading: blocks for heading, blocks in sections.items() if blocks},
        simulated=simulated,
        caveat=caveat,
        packed=packed,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _library() -> str:
    """DataTables, as ITables ships it. Importing that package would read its settings from the user's folders."""
    script = distribution("itables").locate_file("itables/html/dt_bundle.js")
    return _packed(Path(str(script)).read_bytes())


def _packed(content: bytes) -> str:
    """In base64, no text can end the element that holds it."""
    return base64.b64encode(gzip.compress(content, compresslevel=4, mtime=0)).decode()


def _encoded(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Each column's distinct texts, and for each row the place of its text among them."""
    columns = []
    for name, column in frame.items():
        hashable = column.map(_joined) if column.dtype == object else column
        codes, distinct = pd.factorize(hashable, use_na_sentinel=False)
        values = pd.Series(distinct, name=name)
        written = (
            values.fillna("").tolist() if values.dtype == "str" else [text for text, _ in _cells(values)]
        )
        texts = written if values.dtype.kind in "fiu" else list(map(for_terminal, written))
        columns.append({"name": name, "title": for_terminal(_title(name)), "texts": texts, "codes": codes})
    return columns


def _title(name: str) -> str:
    return name.upper() if name in _CAPITALS else name.replace("_", " ")


def _joined(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def _cells(column: pd.Series) -> list[tuple[str, float | None]]:
    decimal = _decimal_format(column) if column.dtype.kind == "f" else "g"

    def cell(value: Any) -> tuple[str, float | None]:
        if isinstance(value, bool):
            return "yes" if value else "no", None
        if isinstance(value, int):
            return f"{value:,}", value
        if isinstance(value, float):
            return "≈0" if value == 0 and column.name in _P_VALUES else format(value, decimal), value
        return "" if value is None else str(_joined(value)), None

    return [cell(value) for value in column.to_numpy(dtype=object, na_value=None).tolist()]


def _decimal_format(column: pd.Series) -> str:
    """One for a whole column, so that its points line up."""
    largest = max(column.dropna().abs(), default=1)
    if column.name in _SHARES:
        return ".1%"
    if column.name in _P_VALUES or 0 < largest < 0.1:
        return "#.2g"
    if largest > 1:
        return "z,.2f"
    return "#.3g" if column.name == "score" else "z.3f"

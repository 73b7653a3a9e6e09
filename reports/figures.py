"""What every figure shares: its style, its colours, and how it is saved. No pyplot, so no window or global state."""

import functools
import io
import re
import textwrap
import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, ParamSpec, TypeVar

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter
from numpy.typing import ArrayLike

from drivergraph.model.text import for_terminal
from drivergraph.reports.files import file_type, table_beside, write_text, written_whole

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, VERMILLION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PINK, SKY, YELLOW, BLACK = "#CC79A7", "#56B4E9", "#F0E442", "#222222"
PALETTE = (BLUE, VERMILLION, GREEN, ORANGE, PINK, SKY, YELLOW, BLACK)
GREY, LIGHT_GREY = "#8A8A8A", "#E6E6E6"

FIGURE_TYPES = ("svg", "pdf", "png")
PAGE_WIDTH = 7.2  # inches: two columns of a journal
_TITLE_LETTERS_PER_INCH = 13

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a dollar sign in a user's text is a dollar sign
    "text.usetex": False,
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    "legend.fontsize": 7,
    "legend.title_fontsize": 7,
    "savefig.dpi": 300,
    # Text stays text, which journals ask for, and one figure always gives the same bytes.
    "svg.fonttype": "none",
    "svg.hashsalt": "drivergraph",
    "pdf.fonttype": 42,
}
_UNDATED: dict[str, dict[str, Any]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
_CLIP_PATH = re.compile(r'<clipPath id="(\w+)">(.*?)</clipPath>', re.DOTALL)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Plot:
    """A matplotlib figure and the table that it shows."""

    figure: Figure
    data: pd.DataFrame

    def save(self, path: str | Path) -> list[Path]:
        """Write the figure, and its data beside it as FILE.tsv. Returns both paths."""
        file_type(path, FIGURE_TYPES)
        with table_beside(self.data, path) as mark:
            save_figure(self.figure, path, mark)
        return [Path(path), Path(f"{path}.tsv")]

    def _repr_svg_(self) -> str:
        return as_svg(self.figure)


def styled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Wrap every function that draws: matplotlib reads its settings as each part is made."""

    @functools.wraps(function)
    def in_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with matplotlib.rc_context(_STYLE):
            return function(*args, **kwargs)

    return in_style


def new_figure(width: float = PAGE_WIDTH, height: float = 3.0) -> Figure:
    """Sizes are in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def add_title(figure: Figure, title: str) -> None:
    """Over all panels. Matplotlib's own wrapping would read text between two dollar signs as a formula."""
    lines = textwrap.fill(title, int(_TITLE_LETTERS_PER_INCH * figure.get_figwidth()))
    figure.suptitle(lines, x=0.01, ha="left", fontsize=9, fontweight="bold")


def add_boxes(
    axes: Axes, left: ArrayLike, right: ArrayLike, middle: ArrayLike, height: float, **look: Any
) -> None:
    """As one collection, which is drawn far faster than a bar for each."""
    top, bottom = np.asarray(middle) - height / 2, np.asarray(middle) + height / 2
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]]).transpose(2, 0, 1)
    axes.add_collection(PolyCollection(list(corners), **look))


def plain_log_labels(axis: Axis) -> None:
    """Call after making an axis logarithmic: its usual labels need the mathtext that we turn off."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def shortened(text: object, longest: int) -> str:
    """A label on one line that leaves room for the figure."""
    line = for_terminal(" ".join(str(text).split()))
    return line if len(line) <= longest else f"{line[: longest - longest // 3 - 1]}…{line[-(longest // 3) :]}"


def save_figure(figure: Figure, path: str | Path, keywords: str | None = None) -> None:
    """As SVG, PDF or PNG, by the file's ending. `keywords` go into its metadata."""
    ending = file_type(path, FIGURE_TYPES)
    if ending == "svg":
        write_text(as_svg(figure, keywords), path)
        return
    with written_whole(path) as draft:
        _render(figure, draft, ending, keywords)


def as_svg(figure: Figure, keywords: str | None = None) -> str:
    text = io.StringIO()
    with warnings.catch_warnings():
        # The viewer's own fonts draw this text.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        _render(figure, text, "svg", keywords)
    svg = text.getvalue()
    # Matplotlib names a clip path by its unrounded place, whose last bits vary from one run to the next.
    for number, (name, shape) in enumerate(_CLIP_PATH.findall(svg)):
        svg = svg.replace(name, f"clip{number}-{zlib.crc32(shape.encode()):x}")
    return for_terminal(svg)  # XML forbids control characters too


@styled
def _render(figure: Figure, target: Path | IO[str], ending: str, keywords: str | None) -> None:
    metadata = _UNDATED[ending] | ({"Keywords": keywords} if keywords else {})
    figure.savefig(target, format=ending, metadata=metadata)

"""Colour keys under a figure. Each label is measured, so none runs into the next."""

import warnings
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from drivergraph.reports.figures import GREY, shortened

_POINTS = 6.5
_LINE, _SWATCH, _GAP = 0.15, 0.1, 0.14  # inches


def add_keys(figure: Figure, keys: Sequence[tuple[str, Mapping[str, str]]]) -> None:
    """Each key is a title, and colours by label. The figure grows by the height that they need."""
    width, height = figure.get_size_inches()
    axes = figure.add_axes((0, 0, 1, 1), in_layout=False)
    axes.set_axis_off()
    left = max(_inches(shortened(title, 24)) for title, _ in keys) + 2 * _GAP
    y = 0.6 * _LINE
    for title, key in keys:
        axes.text(left - _GAP, y, shortened(title, 24), ha="right", va="center", size=_POINTS)
        x = left
        for label, colour in key.items():
            text = shortened(label, 48)
            needed = 1.4 * _SWATCH + _inches(text)
            if x > left and x + needed > width - _GAP:
                x, y = left, y + _LINE
            axes.add_patch(Rectangle((x, y - _SWATCH / 2), _SWATCH, _SWATCH, fc=colour, ec=GREY, lw=0.3))
            axes.text(x + 1.4 * _SWATCH, y, text, va="center", size=_POINTS)
            x += needed + _GAP
        y += 1.3 * _LINE
    figure.set_size_inches(width, height + y)
    share = y / (height + y)
    axes.set(xlim=(0, width), ylim=(y, 0), position=(0, 0, 1, share))
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))


def _inches(text: str) -> float:
    """With a little to spare, as a viewer draws an SVG's text in a font of its own."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        width, *_ = text_to_path.get_text_width_height_descent(text, FontProperties(size=_POINTS), False)
    return 1.08 * width / 72

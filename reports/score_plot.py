"""Ranked genes as bars, each split into the kinds of evidence that make up its score."""

import itertools

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from drivergraph.reports.evidence_words import PART, is_part
from drivergraph.reports.figures import (
    BLACK,
    BLUE,
    GREY,
    PAGE_WIDTH,
    PALETTE,
    Plot,
    add_boxes,
    new_figure,
    shortened,
    styled,
)

DRIVERS_DRAWN = 10
# Each kind of evidence keeps its colour from one figure to the next.
_ORDER = (
    *("excess", "truncation", "consequence", "recurrence"),
    *("hub", "neighbours", "constraint", "expression"),
)
_COLOURS = (*PALETTE[:-1], "#BBBBBB", "#332288", "#882255", "#999933")


@styled
def score_plot(ranked: pd.DataFrame, title: str) -> Plot:
    """`ranked` has gene and score, best first. Parts (from_...), protein_change and frequency are drawn if there."""
    parts = [name for name in ranked if is_part(name) and ranked[name].fillna(0).any()]
    side = next(
        (name for name in ("frequency", "probability") if name in ranked and ranked[name].notna().any()), None
    )
    figure = new_figure(PAGE_WIDTH, (1.3 if parts else 0.85) + 0.18 * len(ranked))
    widths = [4, 1] if side else [1]
    [panels] = figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)
    axes, rows = panels[0], np.arange(len(ranked))
    if parts:
        _draw_parts(axes, ranked, parts)
        total = Line2D([], [], marker="D", markersize=3, linestyle="", color=BLACK, label="score")
        handles = [*axes.get_legend_handles_labels()[0], total]
        figure.legend(handles=handles, loc="outside lower center", ncols=5)
    else:
        axes.barh(rows, ranked["score"], 0.75, color=BLUE)
    changes = ranked["protein_change"].fillna("") if "protein_change" in ranked else ""
    axes.set_yticks(
        rows, [shortened(text, 30) for text in ranked["gene"] + " " + changes], fontstyle="italic"
    )
    axes.set(title=title, xlabel="Score", ylim=(len(ranked) - 0.4, -0.6))
    if side:
        _draw_side(panels[1], ranked[side])
    return Plot(figure, ranked.filter(["rank", "gene", "protein_change", "score", *parts, side]))


def _draw_parts(axes: Axes, ranked: pd.DataFrame, parts: list[str]) -> None:
    """Evidence for a gene stacks to the right of zero, and evidence against it to the left."""
    names = dict.fromkeys([*(PART + name for name in _ORDER), *parts])
    rows = np.arange(len(ranked))
    right, left = np.zeros(len(ranked)), np.zeros(len(ranked))
    for name, colour in zip(names, itertools.cycle(_COLOURS)):
        if name in parts:
            values = ranked[name].fillna(0).to_numpy(dtype=float)
            label = name.removeprefix(PART).replace("_", " ")
            start = np.where(values < 0, left, right)
            add_boxes(axes, start, start + values, rows, 0.75, facecolors=colour, linewidths=0, label=label)
            right, left = right + values.clip(min=0), left + values.clip(max=0)
    axes.axvline(0, color=BLACK, linewidth=0.6)
    axes.scatter(ranked["score"], rows, 14, BLACK, marker="D", edgecolors="white", linewidths=0.5, zorder=3)
    axes.margins(x=0.02)


def _draw_side(axes: Axes, shares: pd.Series) -> None:
    bars = axes.barh(np.arange(len(shares)), shares.fillna(0), 0.75, color=GREY)
    if shares.name == "frequency":
        labels = [f"{share:.1%}" for share in shares]
        axes.set(xlabel="Carriers", xlim=(0, 1.45 * max(shares.max(), 0.01)))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.locator_params("x", nbins=3)
    else:
        labels = ["" if pd.isna(share) else ">0.99" if share > 0.99 else f"{share:.2f}" for share in shares]
        axes.set(xlabel="Probability", xlim=(0, 1.4), xticks=[0, 0.5, 1])
        axes.spines["bottom"].set_bounds(0, 1)
    axes.bar_label(bars, labels, padding=2, fontsize=6.5)
    axes.tick_params("y", length=0)

"""Amplifications and deep deletions along the genome, with the gene that each peak is named for."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from drivergraph.reports.figures import (
    BLUE,
    GREY,
    PAGE_WIDTH,
    VERMILLION,
    Plot,
    new_figure,
    shortened,
    styled,
)

# Each kind's direction from the axis, its colour and its name.
_KINDS = {"amplification": (1, VERMILLION, "Amplified"), "deletion": (-1, BLUE, "Deeply deleted")}
MOST_PEAKS = 40
# As shares of the axes: the room that a name needs beside the next, and the band kept for names.
_NAME_WIDTH, _NAME_BAND = 0.02, 0.17
_NARROWEST_NAMED = 0.018
# As lines, the steps of a whole genome take megabytes.
_MOST_VECTOR_GENES = 2000


@styled
def genome_plot(genes: pd.DataFrame, peaks: pd.DataFrame, top: int, title: str) -> Plot:
    """`genes` is in the genome's order, with gene, chromosome and a KIND_frequency of each kind.

    `peaks` has gene, alteration and log_factor. The `top` strongest of each kind are named.
    """
    data = genes[["gene", "chromosome", *(f"{kind}_frequency" for kind in _KINDS)]].reset_index(drop=True)
    figure = new_figure(PAGE_WIDTH, 4.0)
    axes = figure.subplots()
    highest = {kind: max(float(data[f"{kind}_frequency"].fillna(0).max()), 0.02) for kind in _KINDS}
    span = sum(highest.values()) / (1 - 2 * _NAME_BAND - 0.08)
    limits = {kind: height + (_NAME_BAND + 0.04) * span for kind, height in highest.items()}
    axes.set(title=title, xlim=(-0.5, len(data) - 0.5), ylim=(-limits["deletion"], limits["amplification"]))
    for kind, (sign, colour, words) in _KINDS.items():
        heights = sign * data[f"{kind}_frequency"].fillna(0)
        # A peak of one gene is thinner than a dot of ink, and shows by its outline.
        filled = axes.fill_between(data.index, heights, step="mid", color=colour, linewidth=0.4, label=words)
        filled.set_rasterized(len(data) > _MOST_VECTOR_GENES)
        of_kind = peaks[peaks["alteration"] == kind].sort_values("log_factor", ascending=False)
        data[f"{kind}_peak"] = data["gene"].isin(of_kind["gene"])
        named = data["gene"][data["gene"].isin(of_kind["gene"].drop_duplicates().head(top))]
        _name_peaks(axes, named, heights, sign * (highest[kind] + 0.04 * span), colour)
    _draw_chromosomes(axes, data["chromosome"])
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(-highest["deletion"], highest["amplification"])
    axes.set_yticks(
        [tick for tick in ticks if -limits["deletion"] < tick < limits["amplification"] and abs(tick) <= 1]
    )
    axes.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * abs(share):.3g}%"))
    axes.set(
        xlabel="Genes in the order of the chromosomes", ylabel="Share of the tumours profiled for the gene"
    )
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
    return Plot(figure, data)


def _name_peaks(axes: Axes, named: pd.Series, heights: pd.Series, level: float, colour: str) -> None:
    """The names stand in a row, each as near to its peak as the others allow."""
    from scipy.optimize import isotonic_regression

    if named.empty:
        return
    steps = _NAME_WIDTH * len(heights) * np.arange(len(named))
    margin = _NAME_WIDTH * len(heights) / 2
    packed = isotonic_regression(named.index.to_numpy() - steps).x
    places = np.clip(packed, margin, len(heights) - margin - steps[-1]) + steps
    bend = level - np.sign(level) * 0.03 * np.ptp(axes.get_ylim())
    for place, summit, gene in zip(places, named.index, named, strict=True):
        axes.plot(
            [summit, summit, place], [heights[summit], bend, level], color=GREY, linewidth=0.3, zorder=0.8
        )
        side = "bottom" if level > 0 else "top"
        axes.text(
            place,
            level,
            f" {shortened(gene, 10)} ",
            rotation=90,
            ha="center",
            va=side,
            color=colour,
            size=6.5,
            style="italic",
        )


def _draw_chromosomes(axes: Axes, chromosomes: pd.Series) -> None:
    ends = chromosomes.index.to_series().groupby(chromosomes.astype("str"), sort=False).agg(["min", "max"])
    for first, last in ends.to_numpy()[1::2]:
        axes.axvspan(first - 0.5, last + 0.5, color="#F3F3F3", linewidth=0, zorder=0)
    wide = ends[ends["max"] - ends["min"] + 1 >= _NARROWEST_NAMED * len(chromosomes)]
    axes.set_xticks(wide.mean(axis="columns"), wide.index, size=6.5)
    axes.tick_params(axis="x", length=0)
    axes.axhline(0, color=GREY, linewidth=0.4)

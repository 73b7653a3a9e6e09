"""Kaplan-Meier curves, over the numbers of patients at risk."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from drivergraph.model.errors import examples
from drivergraph.model.statistics import Survival
from drivergraph.reports.figures import (
    BLUE,
    PAGE_WIDTH,
    VERMILLION,
    Plot,
    add_title,
    new_figure,
    shortened,
    styled,
)

_GENES, _COLUMNS = 6, 3
_LETTERS_PER_INCH = 17
_COLOURS = {"carriers": VERMILLION, "others": BLUE}


@styled
def survival_plot(survival: Survival) -> Plot:
    """The six genes with the lowest p, with 95% bands."""
    shown = survival.table.head(_GENES)
    curves = survival.curves[survival.curves["gene"].isin(shown["gene"])]
    columns, rows = min(len(shown), _COLUMNS), -(-len(shown) // _COLUMNS)
    figure = new_figure(min(PAGE_WIDTH, 1.4 + 2.6 * columns), 0.4 + 3.0 * rows)
    grid = figure.add_gridspec(2 * rows, columns, height_ratios=[4.5, 1] * rows)
    end = max(curves["time"].max(), 1e-9)
    ticks = MaxNLocator(4, steps=[1, 2, 3, 5, 6, 10]).tick_values(0, end)
    for place, gene in enumerate(shown.itertuples()):
        row, column = divmod(place, _COLUMNS)
        axes = figure.add_subplot(grid[2 * row, column])
        at_risk = figure.add_subplot(grid[2 * row + 1, column], sharex=axes)
        axes.set(
            xlim=(-0.08 * end, 1.03 * end), ylim=(0, 1.02), xticks=[tick for tick in ticks if tick <= end]
        )
        for line, (group, colour) in enumerate(_COLOURS.items()):
            curve = curves[(curves["gene"] == gene.gene) & (curves["group"] == group)]
            _draw_curve(axes, curve, colour, f"{group} ({getattr(gene, group):,})")
            for time in axes.get_xticks():
                count = max(curve.loc[curve["time"] >= time, "at_risk"], default=0)
                at_risk.text(time, line, f"{count:,}", color=colour, size=7, ha="center", va="center")
        ratio = f"HR {gene.cox_hazard_ratio:.2f} ({gene.cox_low:.2f} to {gene.cox_high:.2f})\n"
        test = f"Cox p {gene.p_cox:.2g}" if survival.covariates else f"Log-rank p {gene.p_unadjusted:.2g}"
        result = f"{ratio if np.isfinite(gene.p_cox) else ''}{test}, FDR {gene.fdr:.2g}"
        axes.set_title(shortened(gene.gene, 24), pad=22, fontstyle="italic")
        axes.text(0, 1.02, result if np.isfinite(gene.fdr) else "No test", size=7, transform=axes.transAxes)
        axes.set_xlabel(shortened(survival.time, 38), fontsize=7)
        axes.set_ylabel("" if column else "Share without the event")
        axes.legend(loc="best")
        at_risk.set_title("At risk", fontsize=7, fontweight="normal", pad=2)
        at_risk.set_yticks(range(len(_COLOURS)), ["" if column else name for name in _COLOURS], fontsize=7)
        at_risk.set_ylim(2.3, -0.5)
        at_risk.tick_params(length=0, labelbottom=False)
        at_risk.spines[:].set_visible(False)
    allowed = examples(shortened(name, 24) for name in survival.covariates)
    title = "Survival" if allowed else "Unadjusted survival"
    if len(shown) < len(survival.table):
        title += f": the lowest {len(shown)} p of {len(survival.table)} genes"
    if allowed:
        caveat = f"Hazard ratios allow for {allowed}. The curves do not."
        figure.supxlabel(textwrap.fill(caveat, int(_LETTERS_PER_INCH * figure.get_figwidth())), size=7)
    add_title(figure, title)
    return Plot(figure, curves)


def _draw_curve(axes: Axes, curve: pd.DataFrame, colour: str, label: str) -> None:
    axes.step([0, *curve["time"]], [1, *curve["survival"]], where="post", color=colour, label=label)
    axes.fill_between(curve["time"], curve["low"], curve["high"], step="post", color=colour, alpha=0.15, lw=0)
    censored = curve[curve["censored"]]
    axes.plot(censored["time"], censored["survival"], "|", color=colour, markersize=3, markeredgewidth=0.5)

"""Figures of the cohort statistics."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from drivergraph.model.errors import InputError
from drivergraph.reports.figures import (
    BLACK,
    BLUE,
    GREY,
    LIGHT_GREY,
    PAGE_WIDTH,
    VERMILLION,
    Plot,
    add_title,
    new_figure,
    plain_log_labels,
    shortened,
    styled,
)

_FDR = 0.05
_PATHWAYS, _COMBINATIONS, _COMPARISONS = 10, 25, 40
_STRONGEST = 5  # the -log10 p at which a pair's colour is full


def _strength(p: pd.Series) -> pd.Series:
    return -np.log10(p.clip(lower=np.finfo(float).tiny))


def _add_significance_key(figure: Figure, measure: str) -> None:
    key = [Patch(color=BLUE, label=f"{measure} below {_FDR}"), Patch(color=GREY, label="not significant")]
    figure.legend(handles=key, loc="outside lower right", ncols=2)


def _refuse_empty(table: pd.DataFrame) -> None:
    if table.empty:
        raise InputError("The table is empty, so there is nothing to draw. Leave out --plot.")


@styled
def enrichment_plot(table: pd.DataFrame) -> Plot:
    """The best ten pathways of each run."""
    _refuse_empty(table)
    best = table.groupby("run", sort=False).head(_PATHWAYS)
    runs = best.groupby("run", sort=False)
    figure = new_figure(PAGE_WIDTH, 0.7 + 0.35 * len(runs) + 0.19 * len(best))
    grid = figure.subplots(len(runs), sharex=True, squeeze=False, height_ratios=runs.size().tolist())
    for axes, (run, rows) in zip(grid.flat, runs, strict=True):
        colours = [BLUE if fdr < _FDR else GREY for fdr in rows["fdr"]]
        bars = axes.barh(range(len(rows)), _strength(rows["p"]), color=colours)
        axes.bar_label(
            bars, [f"{row.hits} of {row.size}" for row in rows.itertuples()], padding=2, fontsize=7
        )
        axes.set_yticks(range(len(rows)), [shortened(name, 60) for name in rows["pathway"]])
        axes.set(title=run, ylim=(len(rows) - 0.4, -0.6))
        axes.margins(x=0.15)
    axes.set_xlabel("-log10 p")
    _add_significance_key(figure, "FDR")
    return Plot(figure, best)


@styled
def overlap_plot(table: pd.DataFrame, counted: str = "Genes") -> Plot:
    """An UpSet plot: a bar per run for its total, and one per combination for the genes of just those runs."""
    _refuse_empty(table)
    runs, shown = list(table.columns[1:-1]), table.head(_COMBINATIONS)
    figure = new_figure(min(PAGE_WIDTH, 3.2 + 0.25 * len(shown)), 2.2 + 0.22 * len(runs))
    (corner, counts), (totals, dots) = figure.subplots(
        2, 2, sharex="col", width_ratios=[1, 1 + 0.2 * len(shown)], height_ratios=[2, 0.22 * len(runs)]
    )
    corner.set_axis_off()
    counts.bar_label(counts.bar(range(len(shown)), shown["count"], color=BLUE), fontsize=7)
    counts.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    counts.tick_params(bottom=False)
    counts.set_ylabel("In just these runs")
    cut = f" (largest {len(shown)} of {len(table)} combinations)" if len(shown) < len(table) else ""
    add_title(figure, counted + cut)
    sizes = [table.loc[table[run], "count"].sum() for run in runs]
    totals.set(xlabel="In all", xlim=(1.45 * max(sizes), 0), xticks=[], yticks=[])
    totals.bar_label(totals.barh(range(len(runs)), sizes, height=0.6, color=GREY), fontsize=7, padding=2)
    for place, inside in enumerate(shown[runs].to_numpy()):
        dots.plot([place] * len(runs), range(len(runs)), "o", color=LIGHT_GREY, markersize=6)
        dots.plot([place] * inside.sum(), np.flatnonzero(inside), "o-", color=BLACK, markersize=6)
    dots.set_yticks(range(len(runs)), runs)
    dots.set_xticks([])
    for axes in (totals, dots):
        axes.set_ylim(len(runs) - 0.5, -0.5)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
    return Plot(figure, table)


@styled
def cooccurrence_plot(table: pd.DataFrame) -> Plot:
    """A triangle of the pairs, with the most often altered gene first."""
    carriers = (
        pd.concat([table.set_index(f"gene_{end}")[f"with_{end}"] for end in "ab"]).groupby(level=0).max()
    )
    carriers = carriers.sort_values(ascending=False, kind="stable")
    ends = [carriers.index.get_indexer(table[f"gene_{end}"]) for end in "ab"]
    column, row = np.minimum(*ends), np.maximum(*ends) - 1
    cells = np.full((len(carriers) - 1,) * 2, np.nan)
    cells[row, column] = _strength(table["p"]) * np.sign(table["both"] - table["expected"])
    side = max(3.0, 1.8 + 0.17 * len(carriers))
    figure = new_figure(side + 1.2, side)
    axes = figure.subplots()
    colours = LinearSegmentedColormap.from_list("pairs", [VERMILLION, "#F4F4F4", BLUE])
    mesh = axes.pcolormesh(cells, cmap=colours, vmin=-_STRONGEST, vmax=_STRONGEST, edgecolors="white")
    significant = (table["fdr"] < _FDR).to_numpy()
    axes.plot(column[significant] + 0.5, row[significant] + 0.5, "*", color=BLACK, markersize=4)
    labels, centres = [f"{gene} ({count:,})" for gene, count in carriers.items()], np.arange(len(cells)) + 0.5
    axes.set_xticks(centres, labels[:-1], rotation=90)
    axes.set_yticks(centres, labels[1:])
    axes.set(ylim=(len(cells), 0), aspect="equal", title=f"Allowing for burden (* FDR below {_FDR})")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    bar = figure.colorbar(mesh, shrink=0.5, extend="both", label="-log10 p")
    bar.set_ticks(
        [-_STRONGEST, 0, _STRONGEST], labels=[f"{_STRONGEST} exclusive", "0", f"{_STRONGEST} together"]
    )
    return Plot(figure, table)


@styled
def comparison_plot(table: pd.DataFrame) -> Plot:
    """A forest plot of the rows with the lowest p, ordered by their odds ratios."""
    tested = table.dropna(subset="odds_ratio")
    _refuse_empty(tested)
    shown = tested.head(_COMPARISONS).sort_values("odds_ratio", ascending=False, kind="stable")
    group, versus = (shortened(shown[name].iloc[0], 22) for name in ("group", "versus"))
    labels = shown["gene"]
    if table["group"].nunique() > 1:
        group, labels = "Group", labels + " in " + shown["group"]
    figure = new_figure(PAGE_WIDTH, 1.3 + 0.19 * len(shown))
    axes, numbers = figure.subplots(1, 2, width_ratios=[1, 1.15])
    colours = [BLUE if q < _FDR else GREY for q in shown["q_value"]]
    _draw_ratios(axes, shown[["odds_ratio", "low", "high"]], labels, colours)
    axes.set_xlabel(f"Odds ratio of {group} to {versus}, with 95% interval")
    rows = list(shown.itertuples())
    columns = {
        group: [f"{row.carriers:,} of {row.patients:,}" for row in rows],
        versus: [f"{row.versus_carriers:,} of {row.versus_patients:,}" for row in rows],
        "Odds ratio": [f"{row.odds_ratio:.3g}" for row in rows],
        "q": [f"{row.q_value:.2g}" for row in rows],
    }
    for x, (heading, cells) in zip((0.26, 0.58, 0.82, 1.0), columns.items(), strict=True):
        numbers.text(x, -0.7, textwrap.fill(heading, 12), ha="right", va="bottom", size=7, weight="bold")
        for y, cell in enumerate(cells):
            numbers.text(x, y, cell, ha="right", va="center", size=7)
    numbers.set_ylim(axes.get_ylim())
    numbers.set_axis_off()
    if len(shown) < len(tested):
        axes.set_title(f"The lowest {len(shown)} p of {len(tested):,}")
    _add_significance_key(figure, "q")
    return Plot(figure, shown)


def _draw_ratios(axes: Axes, ratios: pd.DataFrame, labels: Sequence[str], colours: Sequence[str]) -> None:
    """`ratios` has an estimate and the ends of its interval. An estimate off the scale is an arrowhead."""
    values = ratios.to_numpy()
    widest = np.abs(np.log10(values[(values > 0) & (values < np.inf)])).max(initial=0)
    limit = 10 ** float(np.clip(np.ceil(widest), 1, 3))
    for y, ((ratio, low, high), colour) in enumerate(
        zip(values.clip(1 / limit, limit), colours, strict=True)
    ):
        axes.plot([low, high], [y, y], color=colour, linewidth=1)
        marker = {limit: ">", 1 / limit: "<"}.get(ratio, "s")
        axes.plot(ratio, y, marker, color=colour, markersize=4, clip_on=False)
    axes.axvline(1, color=BLACK, linewidth=0.6)
    axes.set(xscale="log", xlim=(1 / limit, limit), ylim=(len(values) - 0.4, -0.6))
    plain_log_labels(axes.xaxis)
    axes.set_yticks(range(len(values)), [shortened(label, 34) for label in labels])
    axes.spines["left"].set_visible(False)
    axes.tick_params("y", length=0, pad=6)

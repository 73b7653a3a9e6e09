"""The curves of an evaluation, and the outcome of a sweep."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from drivergraph.model.evaluation import (
    ATLAS_FREQUENCY,
    CEILING,
    DEGREE,
    FREQUENCY,
    FREQUENCY_X_DEGREE,
    RANDOM,
    RECURRENCE,
    Evaluation,
)
from drivergraph.reports.figures import (
    BLACK,
    GREY,
    LIGHT_GREY,
    PAGE_WIDTH,
    PALETTE,
    Plot,
    add_title,
    new_figure,
    plain_log_labels,
    styled,
)

_BASELINE_STYLES: dict[str, dict[str, Any]] = {
    RANDOM: {"color": GREY, "linestyle": ":", "linewidth": 0.9},
    DEGREE: {"color": GREY, "linestyle": "-.", "linewidth": 0.9},
    FREQUENCY: {"color": GREY, "linestyle": "--", "linewidth": 0.9},
    FREQUENCY_X_DEGREE: {"color": BLACK, "linestyle": "--", "linewidth": 0.9},
    ATLAS_FREQUENCY: {"color": BLACK, "linestyle": ":", "linewidth": 0.9},
    RECURRENCE: {"color": BLACK, "linestyle": "-.", "linewidth": 0.9},
    CEILING: {"color": LIGHT_GREY, "linewidth": 2.5, "zorder": 1},
}
_PER_PATIENT = (("k", "precision"), ("k", "recall"), ("k", "f1"))
_PANELS = {
    "patients": _PER_PATIENT,
    "personadrive": (*_PER_PATIENT, ("k", "patients")),
    "lists": (("size", "precision"), ("size", "recall"), ("size", "f")),
    "genes": (("false_positive_rate", "recall"), ("recall", "precision")),
    "variants": (("calls", "oncogenic_found"), ("calls", "neutral_called")),
}
_AXIS_LABELS = {"k": "Top k mutated genes", "size": "Genes in the list", "f": "F-measure"}
_AXIS_LABELS |= {"auc": "ROC AUC", "ap": "Average precision", "calls": "Mutations called"}
_MARKERS = "osD^v"
_PANELS_PER_ROW = 3


@styled
def evaluation_plot(evaluation: Evaluation) -> Plot:
    """Runs are in colour, with their 95% intervals where they have any, and baselines in grey."""
    curves = evaluation.curves
    panels = [(x, y) for x, y in _PANELS[evaluation.protocol] if curves[y].notna().any()]
    styles = _styles(name for name in curves["run"].unique() if name not in _BASELINE_STYLES)
    figure = new_figure(PAGE_WIDTH, 3.1)
    for axes, (x, y) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        lines = {}
        for name, rows in curves.groupby("run", sort=False):
            style = styles.get(name) or _BASELINE_STYLES[name]
            [lines[name]] = axes.plot(*_points(rows, x, y), **style)
            if name in styles and f"{y}_low" in rows:
                band = rows[f"{y}_low"], rows[f"{y}_high"]
                axes.fill_between(rows[x], *band, color=style["color"], alpha=0.15, linewidth=0)
            if name in styles and x == "size":
                own = evaluation.table[evaluation.table["run"] == name]
                axes.plot(own[x], own[y], "o", color=style["color"], markersize=4)
        _label_axes(axes, x, y)
        if y == "f":  # the ceiling peaks at 1, which would flatten the rest
            axes.set_ylim(top=1.25 * curves.loc[curves["run"] != CEILING, y].max() + 0.01)
    add_title(figure, _title(evaluation))
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=5, handlelength=2.8)
    return Plot(figure, curves)


def _points(rows: pd.DataFrame, x: str, y: str) -> tuple[Any, Any]:
    if x == "false_positive_rate":
        return [0, *rows[x]], [0, *rows[y]]
    if x == "recall":
        # Steps, as average precision counts them: a straight line between two points would flatter.
        return np.repeat([0, *rows[x]], 2)[1:-1], np.repeat(rows[y], 2)
    return rows[x], rows[y]


def _label_axes(axes: Axes, x: str, y: str) -> None:
    axes.set(xlabel=_label(x), ylabel=_label(y))
    axes.set_ylim(bottom=0)
    if x == "k":
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    if x in ("size", "calls"):
        axes.set_xscale("log")
        plain_log_labels(axes.xaxis)


def _title(evaluation: Evaluation) -> str:
    counted = [name for name in ("patients", "genes") if name in evaluation.table]
    scope = "".join(f", on {evaluation.table[name].iloc[0]:,} {name}" for name in counted)
    return f"Known drivers of {evaluation.truth}{scope}"


def _label(column: str) -> str:
    return _AXIS_LABELS.get(column, column[:1].upper() + column[1:].replace("_", " "))


def _styles(names: Iterable[Any]) -> dict[Any, dict[str, Any]]:
    """Past the palette's darker colours, markers tell the lines apart."""
    looks = itertools.cycle(itertools.product([None, *_MARKERS], PALETTE[:6]))
    return {
        name: {"color": colour, "marker": marker, "markersize": 3, "markevery": 0.15}
        for name, (marker, colour) in zip(names, looks, strict=False)
    }


@styled
def sweep_plot(table: pd.DataFrame, keys: Sequence[str], measure: str) -> Plot:
    """A panel per cohort, with the first of `keys` along the axis and a colour per combination of the rest."""
    along, *others = [key for key in keys if key != "cohort"] or ["cohort"]
    series = pd.Series([", ".join(f"{key}={row[key]}" for key in others) for _, row in table.iterrows()])
    series = series.replace("", "the method").set_axis(table.index)
    styles = _styles(series.unique())
    panels = [("", table)] if along == "cohort" else list(table.groupby("cohort", sort=False))
    columns, rows = min(len(panels), _PANELS_PER_ROW), -(-len(panels) // _PANELS_PER_ROW)
    figure = new_figure(min(PAGE_WIDTH, 2.2 + 2.3 * columns), 0.7 + 2.2 * rows)
    legend: dict[str, Any] = {}
    numeric = table[along].dtype.kind in "if"
    for place, (cohort, panel) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, place, sharey=figure.axes[0] if figure.axes else None)
        for name, points in panel.groupby(series, sort=False):
            x = (
                panel[along]
                if numeric
                else _places(axes, panel[along], (list(styles).index(name) + 0.5) / len(styles) - 0.5)
            )
            legend |= _draw_series(
                axes, points.assign(x=x).sort_values("x"), measure, name, styles[name], numeric
            )
        axes.set(title=cohort, xlabel=along, ylabel=_label(measure) if (place - 1) % columns == 0 else "")
    names = sorted(legend, key=lambda name: name not in styles)
    figure.legend([legend[name] for name in names], names, loc="outside lower center", ncols=columns + 1)
    return Plot(figure, table)


def _places(axes: Axes, values: pd.Series, shift: float) -> pd.Series:
    """Lay out named values along the axis, each series a little aside so that none hides another."""
    codes, names = pd.factorize(values.astype("str"))
    axes.set_xticks(range(len(names)), names, rotation=30 if sum(map(len, names)) > 25 else 0)
    axes.set_xlim(-0.5, len(names) - 0.5)
    return pd.Series(codes + 0.6 * shift, index=values.index)


def _draw_series(
    axes: Axes, points: pd.DataFrame, measure: str, name: str, style: dict[str, Any], joined: bool
) -> dict[str, Any]:
    style = {**style, "marker": style["marker"] or "o", "markersize": 4, "markevery": None}
    [line] = axes.plot(points["x"], points[measure], **style, linestyle="-" if joined else "")
    if f"{measure}_baseline" not in points:
        return {name: line}
    look: dict[str, Any] = {"linestyle": "--" if joined else "", "linewidth": 0.8}
    look |= {"marker": "_", "markersize": 4 if joined else 10}
    axes.plot(points["x"], points[f"{measure}_baseline"], color=style["color"], **look)
    [key] = axes.plot([], [], color=GREY, **look)
    return {name: line, "its best baseline": key}

"""Genes by patients: who carries which alteration, under each tumour's burden and over clinical tracks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.ticker import MaxNLocator

from drivergraph.model.carriers import Carriers, Target
from drivergraph.model.profiles import Profiles
from drivergraph.reports.alterations import (
    COPY_COLOURS,
    FUSION_COLOURS,
    MUTATION_COLOURS,
    SEVERAL,
    alteration_names,
)
from drivergraph.reports.figures import (
    GREY,
    LIGHT_GREY,
    PAGE_WIDTH,
    Plot,
    add_boxes,
    add_title,
    new_figure,
    plain_log_labels,
    shortened,
    styled,
)
from drivergraph.reports.keys import add_keys

# Paul Tol's muted colours: safe for colour-blind readers, and unlike those of the alterations.
_TRACK_COLOURS = (
    *("#332288", "#DDCC77", "#44AA99", "#882255", "#88CCEE"),
    *("#999933", "#CC6677", "#117733", "#AA4499"),
)
_OFF_PANEL, _UNASSAYED = "Not on the panel", "Not assayed"
_BLANKS = {_OFF_PANEL: "white", _UNASSAYED: "white"}
_ROW_INCHES = 0.165
# Up to this many patients, cells are parted by a gap, and named; past the last they are drawn as an image.
_GAPPED, _NAMED, _VECTOR = 120, 60, 2000
_SIDE_BY_SIDE = 4


@styled
def oncoplot(
    profiles: Profiles,
    carriers: Carriers,
    burden: pd.Series,
    title: str,
    *,
    tracks: Sequence[str] = (),
    sort_by: str | None = None,
    groups: pd.Series | None = None,
) -> Plot:
    """Every patient with an assay is a column. Up to four categorical `groups` stand side by side."""
    if groups is not None:
        carriers = carriers.of_patients(groups.dropna().index)
    clinical = profiles.clinical.reindex(index=carriers.altered.index, columns=tracks)
    first = clinical[sort_by] if sort_by else None
    if groups is not None:
        first = clinical[groups.name] = groups
    genes = carriers.counts["share"].sort_values(ascending=False, kind="stable").index
    patients = _patients(carriers, genes, burden, first)
    cells = _cells(profiles, carriers)
    facets = {"": patients}
    if groups is not None and groups.nunique() <= _SIDE_BY_SIDE:
        facets = {str(name): members for name, members in patients.groupby(groups, observed=True)}
    painted = {name: _track_colours(clinical[name]) for name in (clinical if len(facets) == 1 else tracks)}

    heights = [0.75, _ROW_INCHES * (len(genes) + len(painted))]
    figure = new_figure(PAGE_WIDTH, sum(heights) + (1.4 if len(patients) <= _NAMED else 0.75))
    add_title(figure, title)
    # A small group gets more than its share of the width, so that it can be read.
    sizes = np.maximum([len(members) for members in facets.values()], len(patients) / 4)
    widths = [width for size in 8 * sizes / sizes.sum() for width in (size, 1)]
    tops, bodies = figure.subplots(2, len(widths), width_ratios=widths, height_ratios=heights)
    for at, (name, members) in enumerate(facets.items()):
        (top, corner), (grid, bars) = tops[2 * at : 2 * at + 2], bodies[2 * at : 2 * at + 2]
        place = pd.Series(range(len(members)), index=members.index)
        own, drawn = carriers.of_patients(members.index), cells[cells["patient"].isin(members.index)]
        _draw_burden(top, members["burden"], patients["burden"].max(), str(burden.name))
        top.set_title(shortened(name, 56 // len(facets)), fontsize=8)
        corner.text(0, 0, "Carriers", size=6.5)
        corner.set_axis_off()
        drawn = drawn.assign(x=drawn["patient"].map(place), y=genes.get_indexer(drawn["gene"]))
        _draw_cells(grid, drawn, len(genes), len(members))
        for row, (fill, _) in enumerate(painted.values()):
            _boxes(grid, place, len(genes) + 0.4 + row, fill[members.index].tolist(), len(members))
        _label_grid(grid, genes, list(painted), members.index, named=len(patients) <= _NAMED)
        grid.set_xlabel(_caption(own, brief=len(facets) > 1), fontsize=7)
        _draw_shares(bars, own.counts["share"][genes])
        bars.set_ylim(grid.get_ylim())
        if at:
            top.set(ylabel="", yticklabels=[])
            grid.set_yticks([])
    add_keys(figure, [("", _key(cells)), *((name, key) for name, (_, key) in painted.items())])
    return Plot(figure, with_clinical(cells.merge(patients.reset_index(), how="right"), clinical))


def with_clinical(table: pd.DataFrame, clinical: pd.DataFrame) -> pd.DataFrame:
    """Add the clinical columns of each row's patient. One that is named like ours gives way."""
    renamed = clinical.rename(columns={name: f"{name} (clinical)" for name in table.columns})
    return table.join(renamed, on="patient")


def _cells(profiles: Profiles, carriers: Carriers) -> pd.DataFrame:
    """patient, gene, mutation, copy_change, fusion and assayed, wherever there is something to draw."""
    rows = carriers.alterations.assign(gene=carriers.alterations["target"]).set_index(["patient", "gene"])
    kinds, keys = rows["alteration"], ["patient", "gene"]
    names = alteration_names(rows.loc[kinds == "mutation", "consequence"]).groupby(keys)
    copies = kinds.map({"amplification": "Amplification", "deletion": "Deep deletion"}).dropna()
    assayed = carriers.assayed.rename_axis(columns="gene").stack()
    cells = pd.DataFrame(index=assayed.index[~assayed | carriers.altered.stack().to_numpy()]).assign(
        mutation=names.first().where(names.size() == 1, SEVERAL),
        copy_change=copies.groupby(keys).first(),
        fusion=kinds[kinds == "fusion"].str.capitalize().groupby(keys).first(),
    )
    cells = cells.astype("str").assign(assayed=assayed).reset_index()
    blank = cells[cells[["mutation", "copy_change", "fusion"]].isna().all(axis="columns")]
    genes = {target: Target.parse(target).gene for target in carriers.altered}
    cells.loc[blank.index, "mutation"] = [
        _OFF_PANEL if panel and genes[target] not in profiles.panels[panel] else _UNASSAYED
        for panel, target in zip(map(profiles.panel_of.get, blank["patient"]), blank["gene"], strict=True)
    ]
    return cells.sort_values(keys, ignore_index=True)


def _key(cells: pd.DataFrame) -> dict[str, str]:
    shown = {*cells["mutation"], *cells["copy_change"], *cells["fusion"]}
    colours = MUTATION_COLOURS | COPY_COLOURS | FUSION_COLOURS
    key = {name: colour for name, colour in colours.items() if name in shown} | {"Unaltered": LIGHT_GREY}
    blanks = " or ".join(name.lower() for name in _BLANKS if name in shown).capitalize()
    return key | ({blanks: "white"} if blanks else {})


def _patients(
    carriers: Carriers, genes: pd.Index, burden: pd.Series, first: pd.Series | None
) -> pd.DataFrame:
    """By the values `first`; then carriers of the first gene, of the second, and so on; then by burden.

    Those who were not assayed for most of the genes stand together, after the rest.
    """
    altered, unassayed = carriers.altered[genes], carriers.assayed.mean(axis="columns") < 0.5
    burden = burden.reindex(altered.index)
    ids = altered.index[np.lexsort([-burden.to_numpy(dtype=float), *~altered.to_numpy().T[::-1], unassayed])]
    if first is not None:
        ids = first[ids].sort_values(kind="stable").index
    return pd.DataFrame({"column": range(1, len(ids) + 1), "burden": burden[ids]}, index=ids)


def _track_colours(values: pd.Series) -> tuple[pd.Series, dict[str, str]]:
    """A colour per patient, and the key to them. Many distinct numbers make a gradient."""
    present = values.dropna()
    if pd.api.types.is_numeric_dtype(values) and present.nunique() > len(_TRACK_COLOURS):
        low, high = float(present.min()), float(present.max())

        def shade(value: float) -> str:
            return to_hex(colormaps["cividis"]((value - low) / (high - low)))

        marks = [low, *(value for value in MaxNLocator(4).tick_values(low, high) if low < value < high), high]
        fill, key = present.map(shade), {f"{value:.4g}": shade(value) for value in marks}
    else:
        counts = present.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        kept = dict(zip(sorted(counts.index[: len(_TRACK_COLOURS)]), _TRACK_COLOURS, strict=False))
        fill, key = present.map(lambda value: kept.get(value, GREY)), {str(k): c for k, c in kept.items()}
        key |= {f"{len(counts) - len(kept):,} other values": GREY} if len(counts) > len(kept) else {}
    key |= {"No value": "white"} if len(present) < len(values) else {}
    return fill.astype(object).reindex(values.index, fill_value="white"), key


def _boxes(axes: Axes, x: object, y: object, colours: object, columns: int, height: float = 0.84) -> None:
    cells = pd.DataFrame({"x": x, "y": y, "colour": colours}).sort_values(["y", "x"])
    # Touching cells of one colour become one box, or viewers would show seams between them.
    before = cells.shift().assign(x=lambda table: table["x"] + 1)
    starts = (cells != before).any(axis="columns") | (columns <= _GAPPED)
    first, last = cells[starts], cells[starts.shift(-1, fill_value=True)]
    half_width = 0.43 if columns <= _GAPPED else 0.5
    left, right = first["x"].to_numpy() - half_width, last["x"].to_numpy() + half_width
    look = {"color": first["colour"].tolist(), "linewidths": min(0.15, 60 / columns)}
    add_boxes(axes, left, right, first["y"], height, **look, rasterized=columns > _VECTOR)


def _draw_cells(axes: Axes, cells: pd.DataFrame, rows: int, columns: int) -> None:
    if columns <= _GAPPED:
        y, x = np.indices((rows, columns)).reshape(2, -1)
        _boxes(axes, x, y, LIGHT_GREY, columns)
    else:
        add_boxes(axes, [-0.5] * rows, [columns - 0.5] * rows, range(rows), 0.84, color=LIGHT_GREY, lw=0)
    # With copy changes behind them, mutations take only the middle of a cell.
    inner = 0.45 if cells["copy_change"].notna().any() or cells["fusion"].notna().any() else 0.84
    for column, colours, height, drop in (
        ("mutation", _BLANKS, 0.84, 0),
        ("copy_change", COPY_COLOURS, 0.84, 0),
        ("fusion", FUSION_COLOURS, 0.42, 0.21),
        ("mutation", MUTATION_COLOURS, inner, 0),
    ):
        if len(layer := cells[cells[column].isin(list(colours))]):
            _boxes(axes, layer["x"], layer["y"] + drop, layer[column].map(colours).tolist(), columns, height)


def _label_grid(
    axes: Axes, genes: pd.Index, tracks: Sequence[str], patients: pd.Index, *, named: bool
) -> None:
    places = [*range(len(genes)), *(len(genes) + 0.4 + row for row in range(len(tracks)))]
    axes.set_yticks(places, [shortened(name, 24) for name in (*genes, *tracks)], fontsize=7)
    for label in axes.get_yticklabels()[: len(genes)]:
        label.set_fontstyle("italic")
    names = [shortened(name, 18) for name in patients] if named else []
    axes.set_xticks(range(len(names)), names, rotation=90, fontsize=5.5)
    axes.set(xlim=(-0.5, len(patients) - 0.5), ylim=(places[-1] + 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _caption(carriers: Carriers, *, brief: bool) -> str:
    some = carriers.altered.any(axis="columns")
    if brief:
        return f"{len(some):,} tumours"
    share = f" ({some.mean():.0%})" if carriers.assayed.all(axis=None) else ""
    return f"{len(some):,} patients, of whom {some.sum():,}{share} have one of these alterations"


def _draw_burden(axes: Axes, burden: pd.Series, highest: float, unit: str) -> None:
    axes.stairs(burden.fillna(0), np.arange(len(burden) + 1) - 0.5, fill=True, color=GREY, linewidth=0)
    decades = int(np.ceil(np.log10(max(10, highest))))
    axes.set(xlim=(-0.5, len(burden) - 0.5), ylim=(0.7, 10**decades), xticks=[])
    axes.set_yscale("log")
    axes.set_yticks(10 ** np.arange(decades + 1))
    axes.set_ylabel(unit.replace("non-silent ", "Non-silent\n"), fontsize=7)
    axes.tick_params(labelsize=6)
    axes.minorticks_off()
    plain_log_labels(axes.yaxis)


def _draw_shares(axes: Axes, share: pd.Series) -> None:
    bars = axes.barh(range(len(share)), share.fillna(0), 0.84, color=GREY)
    labels = ["" if np.isnan(value) else "<1%" if 0 < value < 0.005 else f"{value:.0%}" for value in share]
    axes.bar_label(bars, labels, padding=2, fontsize=6.5)
    axes.set(xlim=(0, 1.5), yticks=[])
    axes.set_axis_off()

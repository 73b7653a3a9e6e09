"""Genes by patients: who carries which alteration, under each tumour's burden and over clinical tracks."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex
from matplotlib.ticker import MaxNLocator

from drivergraph.model.profiles import Profiles
from drivergraph.reports.alterations import COPY_COLOURS, MUTATION_COLOURS, SEVERAL, alteration_names
from drivergraph.reports.figures import (
    GREY,
    LIGHT_GREY,
    PAGE_WIDTH,
    Plot,
    new_figure,
    plain_log_labels,
    shortened,
    styled,
)

# Paul Tol's muted colours: safe for colour-blind readers, and unlike those of the alterations.
_TRACK_COLOURS = (
    "#332288",
    "#DDCC77",
    "#44AA99",
    "#882255",
    "#88CCEE",
    "#999933",
    "#CC6677",
    "#117733",
    "#AA4499",
)
_OFF_PANEL = "Not on the panel"
_ROW_INCHES, _KEY_INCHES, _KEYS_PER_LINE = 0.165, 0.15, 5
# Up to this many patients, cells are parted by a gap, and named; past the last they are drawn as an image.
_GAPPED, _NAMED, _VECTOR = 120, 60, 2000


@styled
def oncoplot(
    profiles: Profiles, burden: pd.Series, genes: Sequence[str], tracks: Sequence[str], title: str
) -> Plot:
    """Every sequenced patient is a column. Shares are of the patients sequenced for the gene."""
    cells = _cells(profiles, genes)
    share = profiles.frequency.reindex(genes, fill_value=0.0).sort_values(ascending=False, kind="stable")
    patients = _patients(burden, cells, share.index)
    clinical = profiles.clinical.reindex(index=patients.index, columns=tracks)
    cells = cells.assign(x=cells["patient"].map(patients["column"]), y=share.index.get_indexer(cells["gene"]))

    shown = {*cells["mutation"], *cells["copy_change"]}
    colours = {**MUTATION_COLOURS, **COPY_COLOURS, _OFF_PANEL: "white"}
    painted = {name: _track_colours(clinical[name]) for name in tracks}
    keys = [("", {name: colour for name, colour in colours.items() if name in shown})]
    keys += [(name, key) for name, (_, key) in painted.items()]
    key_lines = [-(-len(key) // _KEYS_PER_LINE) + 0.5 for _, key in keys]
    heights = [0.75, _ROW_INCHES * (len(share) + len(tracks)), _KEY_INCHES * sum(key_lines)]
    figure = new_figure(PAGE_WIDTH, sum(heights) + (1.4 if len(patients) <= _NAMED else 0.65))
    (top, corner), (grid, bars), (legend, other_corner) = figure.subplots(
        3, 2, width_ratios=[8, 1], height_ratios=heights
    )
    corner.text(0, 0, "Mutated", size=7)
    corner.set_axis_off()
    other_corner.set_axis_off()

    _draw_burden(top, patients["burden"], str(burden.name))
    top.set_title(title)
    _draw_cells(grid, cells, len(share), len(patients))
    for row, (fill, _) in enumerate(painted.values()):
        _boxes(grid, patients["column"], len(share) + 0.4 + row, fill.tolist(), len(patients))
    _label_grid(grid, share.index, tracks, patients.index, cells)
    _draw_shares(bars, share)
    bars.set_ylim(grid.get_ylim())
    _draw_keys(legend, keys, key_lines)

    table = cells.drop(columns=["x", "y"]).merge(patients.reset_index(), how="right")
    table = with_clinical(table, clinical)
    return Plot(figure, table.assign(column=table["column"] + 1))


def with_clinical(table: pd.DataFrame, clinical: pd.DataFrame) -> pd.DataFrame:
    """Add the clinical columns of each row's patient. One that is named like ours gives way."""
    renamed = clinical.rename(columns={name: f"{name} (clinical)" for name in table.columns})
    return table.join(renamed, on="patient")


def _cells(profiles: Profiles, genes: Sequence[str]) -> pd.DataFrame:
    """patient, gene, mutation and copy_change, wherever there is something to draw."""
    calls = profiles.nonsilent[profiles.nonsilent["gene"].isin(genes)]
    names = alteration_names(calls["consequence"]).groupby([calls["patient"], calls["gene"]])
    mutation = names.first().where(names.size() == 1, SEVERAL)
    off_panel = pd.DataFrame(
        [
            (patient, gene, _OFF_PANEL)
            for patient, panel in profiles.panel_of.items()
            for gene in genes
            if gene not in profiles.panels[panel]
        ],
        columns=["patient", "gene", "mutation"],
        dtype="str",
    )
    cells = pd.concat([mutation.rename("mutation").reset_index(), off_panel]).drop_duplicates(
        ["patient", "gene"]
    )
    copies = profiles.copy_changes
    copies = copies[copies["gene"].isin(genes) & copies["patient"].isin(profiles.sequenced)]
    copies = copies[["patient", "gene"]].assign(copy_change=alteration_names(copies["call"]))
    return cells.merge(copies, how="outer")


def _patients(burden: pd.Series, cells: pd.DataFrame, genes: pd.Index) -> pd.DataFrame:
    """Carriers of the first gene come first, within them those of the second, and so on; then by burden."""
    burden = burden.sort_index().rename_axis("patient")
    ids = burden.index
    altered = cells[(cells["mutation"] != _OFF_PANEL) | cells["copy_change"].notna()]
    spared = np.ones((len(genes), len(ids)), dtype=bool)
    spared[genes.get_indexer(altered["gene"]), ids.get_indexer(altered["patient"])] = False
    order = np.lexsort([-burden.to_numpy(), *spared[::-1]])
    return pd.DataFrame({"column": range(len(ids)), "burden": burden.iloc[order]}, index=ids[order])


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
    reach = 0.43 if columns <= _GAPPED else 0.5
    left, right = first["x"].to_numpy() - reach, last["x"].to_numpy() + reach
    top, bottom = first["y"].to_numpy() - height / 2, first["y"].to_numpy() + height / 2
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]]).transpose(2, 0, 1)
    boxes = PolyCollection(list(corners), color=first["colour"].tolist(), linewidths=min(0.15, 60 / columns))
    boxes.set_rasterized(columns > _VECTOR)
    axes.add_collection(boxes)


def _draw_cells(axes: Axes, cells: pd.DataFrame, rows: int, columns: int) -> None:
    if columns <= _GAPPED:
        y, x = np.indices((rows, columns)).reshape(2, -1)
        _boxes(axes, x, y, LIGHT_GREY, columns)
    else:
        axes.barh(range(rows), columns, 0.84, left=-0.5, color=LIGHT_GREY)
    # With copy changes behind them, mutations take only the middle of a cell.
    inner = 0.45 if cells["copy_change"].notna().any() else 0.84
    for column, colours, height in (
        ("mutation", {_OFF_PANEL: "white"}, 0.84),
        ("copy_change", COPY_COLOURS, 0.84),
        ("mutation", MUTATION_COLOURS, inner),
    ):
        if len(layer := cells[cells[column].isin(list(colours))]):
            _boxes(axes, layer["x"], layer["y"], layer[column].map(colours).tolist(), columns, height)


def _label_grid(
    axes: Axes, genes: pd.Index, tracks: Sequence[str], patients: pd.Index, cells: pd.DataFrame
) -> None:
    places = [*range(len(genes)), *(len(genes) + 0.4 + row for row in range(len(tracks)))]
    axes.set_yticks(places, [shortened(name, 24) for name in (*genes, *tracks)], fontsize=7)
    for label in axes.get_yticklabels()[: len(genes)]:
        label.set_fontstyle("italic")
    named = patients if len(patients) <= _NAMED else []
    axes.set_xticks(range(len(named)), [shortened(name, 18) for name in named], rotation=90, fontsize=5.5)
    carriers = cells.loc[cells["mutation"].isin(list(MUTATION_COLOURS)), "patient"].nunique()
    axes.set(xlim=(-0.5, len(patients) - 0.5), ylim=(places[-1] + 0.5, -0.5))
    axes.set_xlabel(
        f"{len(patients):,} sequenced patients, of whom {carriers:,} ({carriers / len(patients):.0%}) "
        "have one of these genes mutated"
    )
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _draw_burden(axes: Axes, burden: pd.Series, unit: str) -> None:
    axes.stairs(burden, np.arange(len(burden) + 1) - 0.5, fill=True, color=GREY, linewidth=0)
    axes.set_yscale("log")
    decades = int(np.ceil(np.log10(max(burden.max(), 10))))
    axes.set(xlim=(-0.5, len(burden) - 0.5), ylim=(0.7, 10**decades), xticks=[])
    axes.set_yticks(10 ** np.arange(decades + 1))
    axes.set_ylabel(unit.replace("non-silent ", "Non-silent\n"), fontsize=7)
    axes.tick_params(labelsize=6)
    axes.minorticks_off()
    plain_log_labels(axes.yaxis)


def _draw_shares(axes: Axes, share: pd.Series) -> None:
    bars = axes.barh(range(len(share)), 100 * share, 0.84, color=GREY)
    labels = ["<1%" if 0 < value < 0.005 else f"{value:.0%}" for value in share]
    axes.bar_label(bars, labels, padding=2, fontsize=6.5)
    axes.set(xlim=(0, 150 * max(share.max(), 0.01)), yticks=[])
    axes.set_axis_off()


def _draw_keys(axes: Axes, keys: Sequence[tuple[str, Mapping[str, str]]], lines: Sequence[float]) -> None:
    axes.set(xlim=(0, _KEYS_PER_LINE), ylim=(sum(lines) - 0.5, -0.5), xticks=[])
    starts = np.cumsum([0, *lines[:-1]])
    axes.set_yticks(starts, [shortened(name, 24) for name, _ in keys], fontsize=7)
    for start, (_, key) in zip(starts, keys, strict=True):
        for place, (label, colour) in enumerate(key.items()):
            line, x = divmod(place, _KEYS_PER_LINE)
            axes.barh(start + line, 0.09, 0.7, left=x + 0.01, color=colour, edgecolor=GREY, linewidth=0.3)
            axes.text(
                x + 0.14, start + line, shortened(label, 20), va="center", fontsize=6.5, in_layout=False
            )
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)

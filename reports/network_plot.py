"""A patient's top genes among their neighbours."""

import itertools
import math
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from drivergraph.reports.figures import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    PAGE_WIDTH,
    VERMILLION,
    Plot,
    new_figure,
    shortened,
    styled,
)

_MOST_NEIGHBOURS = 20
_LABEL_INCHES = (0.85, 0.26)
_HIDDEN_COST = 8  # inches of edge
_EDGES: dict[str, dict[str, Any]] = {
    "reference": {"color": "#BDBDBD", "linestyle": "-", "label": "Interaction"},
    "gained": {"color": VERMILLION, "linestyle": "-", "label": "Edge gained with the patient"},
    "lost": {"color": BLUE, "linestyle": (0, (3, 2)), "label": "Edge lost with the patient"},
    "given": {"color": GREY, "linestyle": "-", "label": "Personal edge"},
}
_NODES = {
    "Top gene, mutated": (ORANGE, BLACK),
    "Top gene": ("white", BLACK),
    "Mutated neighbour": ("#FAE6B8", "#D9B45B"),
    "Neighbour": ("#F2F2F2", "#BDBDBD"),
}


@styled
def network_plot(graph: nx.Graph, top: int, title: str) -> Plot:
    """Nodes may have rank and mutated, and edges have kind. Only edges that touch a top gene are drawn."""
    graph = nx.Graph(graph)
    ranked = sorted((rank, gene) for gene, rank in graph.nodes(data="rank") if rank is not None)
    best = [gene for _, gene in ranked[:top]]
    around = _neighbours(graph, best)
    drawn = nx.Graph()
    drawn.add_nodes_from([*best, *around])
    drawn.add_edges_from((a, b, data) for a in best for b, data in sorted(graph[a].items()) if b in drawn)
    places, lines = _places(drawn)

    figure = new_figure(PAGE_WIDTH, 0.9 + 0.52 * lines)
    axes = figure.subplots()
    key = []
    for kind, look in _EDGES.items():
        if ends := [(places[a], places[b]) for a, b, each in drawn.edges(data="kind") if each == kind]:
            axes.add_collection(LineCollection(ends, linewidths=0.7, zorder=1, **look))
            key.append(Line2D([], [], linewidth=0.9, **look))
    roles = {gene: _role(graph, gene, gene in best) for gene in drawn}
    for gene, (x, y) in places.items():
        fill, outline = _NODES[roles[gene]]
        box = {"boxstyle": "round,pad=0.3", "facecolor": fill, "edgecolor": outline, "linewidth": 0.7}
        text = (f"{graph.nodes[gene]['rank']}. " if gene in best else "") + shortened(gene, 14)
        size, weight = (7.5, "bold") if gene in best else (6.5, "normal")
        axes.text(x, y, text, ha="center", va="center", size=size, weight=weight, bbox=box, in_layout=False)
    key += [
        Line2D([], [], marker="s", linestyle="", markersize=7, mfc=fill, mec=outline, mew=0.7, label=role)
        for role, (fill, outline) in _NODES.items()
        if role in roles.values()
    ]
    axes.set(title=title, xlim=(-0.09, 1.09), ylim=(lines - 0.5, -0.5))
    axes.set_axis_off()
    figure.legend(handles=key, loc="outside lower center", ncols=3 if len(key) > 5 else 5)
    rows: list[tuple[str | None, ...]] = [
        (a, b, kind, roles[a], roles[b]) for a, b, kind in drawn.edges(data="kind")
    ]
    rows += [(gene, None, None, roles[gene], None) for gene in nx.isolates(drawn)]
    return Plot(figure, pd.DataFrame(rows, columns=["gene_a", "gene_b", "kind", "role_a", "role_b"]))


def _role(graph: nx.Graph, gene: str, is_top: bool) -> str:
    if graph.nodes[gene].get("mutated"):
        return "Top gene, mutated" if is_top else "Mutated neighbour"
    return "Top gene" if is_top else "Neighbour"


def _neighbours(graph: nx.Graph, best: list[str]) -> list[str]:
    """The top genes take turns to add their best neighbour, so that one hub cannot fill the picture."""

    def merit(gene: str) -> tuple[float, float, str]:
        facts = graph.nodes[gene]
        return min(facts.get("rank", math.inf), facts.get("cohort_rank", math.inf)), -graph.degree(gene), gene

    turns = itertools.zip_longest(*(sorted(set(graph[gene]) - set(best), key=merit) for gene in best))
    return list(dict.fromkeys(gene for turn in turns for gene in turn if gene))[:_MOST_NEIGHBOURS]


def _places(graph: nx.Graph) -> tuple[dict[str, tuple[float, float]], int]:
    """Each gene's place, with x from 0 to 1 and y in lines, and the number of lines.

    A force layout is snapped to a staggered grid, so that no two labels overlap. Lone genes go below it.
    """
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    linked, per_line = [gene for gene in graph if graph.degree(gene)], 8
    places, lines = {}, 0
    if linked:
        lines = math.ceil(1.6 * math.sqrt(len(linked)))
        steps = dict(nx.all_pairs_shortest_path_length(graph))
        apart = 1 + max(max(row.values()) for row in steps.values())
        distances = {a: {b: steps[a].get(b, apart) for b in linked} for a in linked}
        layout = nx.kamada_kawai_layout(nx.path_graph(linked), dist=distances)
        free = np.array([layout[gene] for gene in linked])
        free = (free - free.min(axis=0)) / np.ptp(free, axis=0).clip(min=1e-9) * [1, lines - 1]
        # The slight bow keeps an edge along a line from running through the genes between its ends.
        grid = np.array(
            [
                ((x + y % 2 / 2) / (per_line - 0.5), y + 0.22 * math.cos(2.3 * x + y))
                for y in range(lines)
                for x in range(per_line)
            ]
        )
        _, chosen = linear_sum_assignment(cdist(free * [per_line, 1], grid * [per_line, 1], "sqeuclidean"))
        ends = np.array([[linked.index(gene) for gene in edge] for edge in graph.edges])
        chosen = _untangled(chosen, ends, grid * [per_line, 0.6])
        # Lines that no edge reaches are closed up.
        line = chosen // per_line
        used = np.unique(np.concatenate([np.arange(min(pair), max(pair) + 1) for pair in line[ends]]))
        heights, lines = grid[chosen, 1] - line + np.searchsorted(used, line), len(used)
        places = {gene: (x, y) for gene, x, y in zip(linked, grid[chosen, 0], heights, strict=True)}
    lone = list(nx.isolates(graph))
    places |= {gene: (at % 7 / 6, lines + at // 7) for at, gene in enumerate(lone)}
    return places, max(1, lines + math.ceil(len(lone) / 7))


def _untangled(
    slots: NDArray[np.intp], ends: NDArray[np.intp], grid: NDArray[np.float64]
) -> NDArray[np.intp]:
    """Move genes among the grid's slots while that shortens edges or takes one out from behind a label.

    An edge that passed behind a label would seem to end there. `grid` is in about inches.
    """
    points = grid / _LABEL_INCHES
    start, step = points[:, None, None], points[None, :, None] - points[:, None, None]
    along = ((points - start) * step).sum(axis=-1) / (step**2).sum(axis=-1).clip(min=1e-9)
    gap = np.linalg.norm(start + along[..., None] * step - points, axis=-1)
    hides = (gap < 0.5) & (along > 0.01) & (along < 0.99)  # by the edge's two slots and the label's
    length = np.linalg.norm(grid[:, None] - grid, axis=-1)

    def cost(slots: NDArray[np.intp]) -> float:
        first, second = slots[ends.T]
        return float(_HIDDEN_COST * hides[first, second][:, slots].sum() + length[first, second].sum())

    def moved(gene: int, slot: int) -> NDArray[np.intp]:
        trial = np.where(slots == slot, slots[gene], slots)
        trial[gene] = slot
        return trial

    for gene in list(range(len(slots))) * 3:
        slots = min((moved(gene, slot) for slot in range(len(grid))), key=cost)
    return slots

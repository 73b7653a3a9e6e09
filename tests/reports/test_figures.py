import itertools
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from drivergraph.model.burden import burden
from drivergraph.model.carriers import find_carriers
from drivergraph.model.mutations import MUTATION_COLUMNS, with_columns
from drivergraph.model.profiles import Profiles
from drivergraph.reports.alterations import MUTATION_COLOURS
from drivergraph.reports.figures import as_svg, new_figure, save_figure
from drivergraph.reports.files import written_whole
from drivergraph.reports.network_plot import network_plot
from drivergraph.reports.oncoplot import oncoplot
from drivergraph.reports.score_plot import score_plot

RANKED = pd.DataFrame({"gene": ["$a_$ <b>"], "score": [1.5], "from_excess": [2.0], "from_hub": [-0.5]})


@pytest.mark.parametrize(("ending", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("PNG", b"\x89PNG")])
def test_a_figure_is_saved_as_its_ending_says_and_always_alike(tmp_path, ending, start):
    files = [tmp_path / f"{name}.{ending}" for name in "ab"]
    for file in files:
        save_figure(score_plot(RANKED, "title").figure, file)
    assert files[0].read_bytes().startswith(start)
    assert files[0].read_bytes() == files[1].read_bytes()


def test_an_svg_does_not_depend_on_the_last_bits_of_its_layout():
    def drawn(left):
        figure = new_figure()
        figure.set_layout_engine("none")
        figure.add_axes((left, 0.1, 0.8, 0.8)).plot([0, 1])
        return as_svg(figure)

    assert drawn(0.1) == drawn(0.1 + 1e-15) != drawn(0.11)
    root = ElementTree.fromstring(drawn(0.1))
    used = {each.get("clip-path") for each in root.iter()} - {None}
    assert used == {f"url(#{each.get('id')})" for each in root.findall(".//{*}clipPath")} != set()


def test_text_is_drawn_as_written(tmp_path):
    save_figure(score_plot(RANKED, "bell\x07").figure, tmp_path / "a.svg")
    assert {"$a_$ <b>", "bell\\x07"} <= set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (file := tmp_path / "a.tsv").write_text("old")
    with pytest.raises(OSError, match="full"), written_whole(file) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.tsv", "old")]


def test_evidence_against_a_gene_lies_left_of_zero():
    parts = score_plot(RANKED, "title").figure.axes[0].collections[:2]
    assert [tuple(part.get_paths()[0].get_extents().intervalx) for part in parts] == [(0, 2), (-0.5, 0)]


@pytest.mark.parametrize("patients", [30, 300])  # with and without gaps between the cells
def test_each_cell_of_an_oncoplot_has_the_colour_of_its_data(patients):
    random = np.random.default_rng(0)
    ids = pd.Index([f"P{number}" for number in range(patients)])
    calls = pd.DataFrame(
        {
            "patient": random.choice(ids, patients),
            "gene": random.choice(["A", "B"], patients, p=[0.8, 0.2]),
            "consequence": random.choice(["missense", "nonsense"], patients),
        }
    )
    profiles = Profiles(with_columns(calls, MUTATION_COLUMNS), ids)
    plot = oncoplot(profiles, find_carriers(profiles, "BA"), burden(profiles), "title")
    boxes = plot.figure.axes[2].collections[-1]
    painted = {
        (x + 1, gene): to_hex(colour).upper()
        for path, colour in zip(boxes.get_paths(), boxes.get_facecolor(), strict=True)
        for x, (y, gene) in itertools.product(range(patients), enumerate("AB"))
        if path.contains_point((x, y))
    }
    cells = plot.data.dropna(subset="gene").itertuples()
    assert painted == {(cell.column, cell.gene): MUTATION_COLOURS[cell.mutation] for cell in cells}


def test_an_oncoplot_sorts_by_a_track_and_no_two_labels_of_its_keys_overlap():
    ids = pd.Index([f"P{number}" for number in range(18)])
    wide = [f"{'WM' * length} {length}" for length in range(18, 0, -2)] * 2
    clinical = pd.DataFrame({"A long name for a histology": wide, "age": range(100, 10, -5)}, ids)
    calls = pd.DataFrame({"patient": ids[:4], "gene": "A", "consequence": "missense"})
    profiles = Profiles(calls, ids, clinical=clinical)
    carriers = find_carriers(profiles, "A")
    plot = oncoplot(profiles, carriers, burden(profiles), "", tracks=list(clinical), sort_by="age")
    assert list(plot.data["patient"]) == list(ids[::-1])
    plot.figure.draw_without_rendering()
    grid, keys = plot.figure.axes[2], plot.figure.axes[-1]
    boxes = [each.get_window_extent() for each in (*keys.texts, *keys.patches) if each is not keys.texts[0]]
    assert not any(a.overlaps(b) for a, b in itertools.combinations([*boxes, grid.get_tightbbox()], 2))
    assert all(plot.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_an_oncoplot_draws_a_cohort_that_has_only_fusions():
    fusions = pd.DataFrame({"patient": ["a", "a", "b"], "gene": ["A", "B", "A"], "alteration": "fusion"})
    profiles = Profiles(fusions, with_fusions=pd.Index(list("abcd")))
    plot = oncoplot(profiles, find_carriers(profiles, "AB"), burden(profiles), "title")
    plot.figure.draw_without_rendering()
    assert list(plot.data["fusion"].fillna("")) == ["Fusion"] * 3 + [""] * 2
    assert [text.get_text() for text in plot.figure.axes[3].texts] == ["50%", "25%"]


def test_no_two_labels_of_a_network_overlap():
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(80, 2, seed=0), "GENE{}".format)
    nx.set_edge_attributes(graph, "reference", "kind")
    nx.set_node_attributes(graph, {gene: rank for rank, gene in enumerate(graph, 1)}, "rank")
    figure = network_plot(graph, 10, "title").figure
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) == 30
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))

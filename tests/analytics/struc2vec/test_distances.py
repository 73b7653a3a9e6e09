from collections import Counter

import networkx as nx
import numpy as np
import pytest

from drivergraph.analytics.struc2vec.distances import pairs_of_like_degree, structural_distances
from drivergraph.analytics.struc2vec.rings import rings_by_distance


def two_components(size):
    return nx.disjoint_union(nx.barabasi_albert_graph(size - 4, 2, seed=0), nx.path_graph(4))


def plain_rings(graph, node, compress=True):
    rings = [sorted(graph.degree[other] for other in layer) for layer in nx.bfs_layers(graph, node)]
    return [list(Counter(ring).items()) if compress else [(degree, 1) for degree in ring] for ring in rings]


def plain_warp(first, second):
    best = {(-1, -1): 0.0}
    for i, (x, x_count) in enumerate(first):
        for j, (y, y_count) in enumerate(second):
            cost = ((max(x, y) + 0.5) / (min(x, y) + 0.5) - 1) * max(x_count, y_count)
            best[i, j] = cost + min(
                best.get(cell, np.inf) for cell in [(i - 1, j), (i, j - 1), (i - 1, j - 1)]
            )
    return best[i, j]


def by_layer_and_pair(graph, **options):
    pairs = np.stack(np.triu_indices(len(graph), 1))
    layers = structural_distances(nx.to_scipy_sparse_array(graph, range(len(graph))), pairs, **options)
    return {
        (number, u, v): distance
        for number, layer in enumerate(layers)
        for u, v, distance in zip(layer.first, layer.second, layer.distance, strict=True)
    }


@pytest.mark.parametrize("size", [20, 64, 128, 150])
def test_rings_match_breadth_first_search(size):
    graph = two_components(size)
    layers = list(rings_by_distance(nx.to_scipy_sparse_array(graph)))
    for node in graph:
        spans = [(rings, slice(*rings.indptr[node : node + 2])) for rings in layers]
        found = [list(zip(rings.degrees[span], rings.counts[span], strict=True)) for rings, span in spans]
        assert [ring for ring in found if ring] == plain_rings(graph, node)


@pytest.mark.parametrize(("compress", "max_layer"), [(True, 99), (False, 99), (True, 1)])
def test_distances_match_plain_dynamic_time_warping(compress, max_layer):
    graph = two_components(40)
    rings = [plain_rings(graph, node, compress)[: max_layer + 1] for node in graph]
    expected = {
        (layer, u, v): distance
        for u in graph
        for v in range(u + 1, 40)
        for layer, distance in enumerate(np.cumsum(list(map(plain_warp, rings[u], rings[v]))))
    }
    assert by_layer_and_pair(graph, compress=compress, max_layer=max_layer) == pytest.approx(
        expected, rel=1e-5
    )


def test_mirror_images_are_at_distance_zero_in_every_layer():
    found = by_layer_and_pair(nx.barbell_graph(5, 4), compress=True, max_layer=99)
    mirrored = [distance for (_, u, v), distance in found.items() if u + v == 13]
    assert len(mirrored) > 40
    assert not any(mirrored)


def test_partners_are_the_nearest_in_degree_and_a_tie_goes_up():
    # 64 nodes give 13 partners. Node 0 takes the 3 of degree 11 and 10 of degree 12, and nobody takes it back
    # from degree 8, whose class is big enough for itself.
    degree = np.repeat([10, 11, 12, 8], [1, 3, 30, 30])
    pairs = pairs_of_like_degree(degree, np.random.default_rng(0))
    graph = nx.Graph(pairs.T.tolist())
    assert Counter(degree[list(graph[0])]) == {11: 3, 12: 10}
    assert graph.number_of_edges() == pairs.shape[1]
    assert not nx.number_of_selfloops(graph)
    assert min(dict(graph.degree).values()) >= 13


def test_no_node_of_a_large_class_becomes_a_hub():
    pairs = pairs_of_like_degree(np.ones(1000, dtype=int), np.random.default_rng(0))
    links = np.bincount(pairs.ravel())
    assert 20 <= links.min() <= links.max() < 60

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

from drivergraph.analytics.struc2vec import similarity
from drivergraph.analytics.struc2vec.similarity import binarise, similar_pairs
from drivergraph.model.errors import InputError


def plain_similarity(first, second):
    a, b, c = (first & second).sum(), (first & ~second).sum(), (~first & second).sum()
    if a == 0 or not a / (a + b + c) > max(c / (a + c + 1), b / (a + b + 1)):
        return 0.0
    of_first, of_second = entropy([a + b, c + 1]), entropy([a + c, b + 1])
    shared = of_first + of_second - entropy([a, b, c, 1])
    return (shared / of_first + shared / of_second) / 2


@pytest.mark.parametrize(
    ("a", "b", "c", "expected"),
    [(5, 0, 0, 1), (3, 1, 0, 0.388744), (10, 1, 1, 0.151205), (100, 1, 0, 0.591710), (100, 5, 5, 0.022983)],
)
def test_similarity_of_known_tables(a, b, c, expected):
    rows = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [a, b, c, 7], axis=1).astype(bool)
    assert similar_pairs(pd.DataFrame(rows), 0.0)["score"].tolist() == pytest.approx([expected], abs=1e-6)


@pytest.mark.parametrize("threshold", [0.0, 0.1, 0.5])
def test_pairs_match_a_plain_loop(threshold, monkeypatch):
    monkeypatch.setattr(similarity, "_BLOCK", 16)
    rng = np.random.default_rng(0)
    rows = (rng.random((4, 130)) < [[0], [0.05], [0.3], [1]]).repeat(10, axis=0) ^ (
        rng.random((40, 130)) < 0.01
    )
    scores = {(a, b): plain_similarity(rows[a], rows[b]) for a, b in combinations(range(40), 2)}
    expected = {pair: score for pair, score in scores.items() if score > threshold}
    found = similar_pairs(pd.DataFrame(rows), threshold).set_index(["gene_a", "gene_b"])["score"]
    assert expected
    assert found.to_dict() == pytest.approx(expected)


def test_binarising_keeps_ties_and_never_marks_a_zero():
    spread = pd.DataFrame({"plain": [5, 4, 3, 2, 1], "tied": [1, 2, 2, 3, 0], "sparse": [0, 0, 1, 0, 0]})
    assert binarise(spread, 0.4).T.to_numpy().tolist() == [[1, 1, 0, 0, 0], [0, 1, 1, 1, 0], [0, 0, 1, 0, 0]]


def test_a_flood_of_links_is_refused(monkeypatch):
    monkeypatch.setattr(similarity, "MAX_EDGES", 40)
    with pytest.raises(InputError, match="graph=network"):
        similar_pairs(pd.DataFrame(np.ones((10, 3), dtype=bool)), 0.5)

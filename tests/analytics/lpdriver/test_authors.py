"""The authors profile against every stage's output from the authors' own program."""

import numpy as np
import pandas as pd
import pytest

from drivergraph.analytics.lpdriver.authors import authors_profile
from drivergraph.model.errors import InputError


def golden_case(shared_data, case):
    def read(name, **options):
        path = shared_data / "lpdriver_golden" / case / f"{name}.tsv.gz"
        return pd.read_csv(path, sep="\t", **options)

    return read, authors_profile(read("expression", index_col=0), read("network"))


@pytest.mark.parametrize("case", ["kich_400x40", "example_5000x5"])
def test_networks_matching_and_smoothing(shared_data, case):
    read, stages = golden_case(shared_data, case)
    edges = read("1_personal_edges")
    edges["change"] = edges["significant_in"].map({"all": "gained", "without": "lost"})
    pd.testing.assert_frame_equal(stages.personal_edges, edges[["patient", "gene_a", "gene_b", "change"]])
    np.testing.assert_array_equal(stages.matched, read("2_matched", index_col=0))
    np.testing.assert_allclose(stages.smoothed, read("3_wknkn", index_col=0), rtol=0, atol=1e-12)


def test_similarity_scores_and_ranking(shared_data):
    read, stages = golden_case(shared_data, "kich_400x40")
    genes = stages.scores.index
    weights = read("4_similarity").pivot(index="gene", columns="neighbour", values="weight")
    expected = weights.reindex(index=genes, columns=genes).fillna(0)
    np.testing.assert_allclose(stages.similarity.toarray(), expected, rtol=0, atol=1e-8)
    np.testing.assert_allclose(stages.scores, read("5_scores", index_col=0), rtol=0, atol=1e-8)

    ranking = read("6_ranking")
    both = stages.ranking.merge(ranking, on=["patient", "gene"], suffixes=("", "_golden"))
    assert len(both) == len(ranking) == len(stages.ranking)
    # Genes may swap places only where their golden scores are all but equal.
    displaced = both.merge(ranking, on=["patient", "rank"], suffixes=("", "_there"))
    np.testing.assert_allclose(displaced["score_golden"], displaced["score_there"], rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("values", "genes", "message"),
    [
        (np.eye(2, 3), ["A", "B"], "at least 4 tumours"),
        (np.eye(2, 4), ["A", "A"], "several rows for A"),
        ([[1, 2, 3, 4], [1, 2, 3, np.nan]], ["A", "B"], "missing values for B"),
    ],
)
def test_unusable_expression_is_refused(values, genes, message):
    with pytest.raises(InputError, match=message):
        authors_profile(pd.DataFrame(values, genes), pd.DataFrame({"gene_a": ["A"], "gene_b": ["B"]}))

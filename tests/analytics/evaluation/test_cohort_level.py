import numpy as np
import pandas as pd
import pytest
from judged import case_of, genes_of, network_of, profiles_of
from sklearn.metrics import average_precision_score, roc_auc_score

from drivergraph.analytics.evaluation.genes import areas_table, evaluate_genes
from drivergraph.analytics.evaluation.lists import evaluate_lists
from drivergraph.analytics.ranks import rank_genes
from drivergraph.model.network import Network
from drivergraph.model.profiles import Profiles

PROFILES = profiles_of(p="Ax", q="Ax", r="Ex")
NETWORK = network_of("AB", "Ax", "Bx", "xy", "yz")


def listed(genes, **rules):
    return evaluate_lists(case_of({"run": genes}, PROFILES, NETWORK, **rules)).table.iloc[0]


def test_a_list_and_baselines_of_its_size_worked_by_hand():
    row = listed(genes_of("AyBz").assign(listed=[True, False, True, False]))
    assert row[["size", "hits", "precision", "recall", "f"]].tolist() == pytest.approx([2, 2, 1, 1 / 3, 0.5])
    # Degree has x first, then one of A, B and y. F is 2 hits / (2 listed + 6 known).
    beside = row[["f_random", "f_degree", "f_frequency", "f_ceiling"]]
    assert beside.tolist() == pytest.approx([2 * 2 / 5 / 4, 2 / 3 / 4, 1 / 4, 2 / 4])


def test_a_cut_through_a_tie_takes_its_share():
    assert listed(genes_of("ABxy").assign(score=[2, 1, 1, 1]), top=2)["hits"] == pytest.approx(4 / 3)


def test_an_empty_list_scores_nothing():
    assert listed(genes_of("AB").assign(listed=False))[["size", "precision", "f"]].tolist() == [0, 0, 0]


def classified(seed, size=400):
    random = np.random.default_rng(seed)
    genes = pd.Series([f"G{number:03}" for number in range(size)])
    known = random.random(size) < 0.2
    scores = np.round(random.normal(known), 1)
    ranked = rank_genes(pd.DataFrame({"gene": genes, "score": scores})[scores > -0.5])
    network = Network(pd.DataFrame({"gene_a": genes[:-1], "gene_b": genes.shift(-1)[:-1]}))
    return case_of({"run": ranked}, Profiles(), network, genes[known]), known, np.maximum(scores, -0.5)


@pytest.mark.parametrize("seed", range(3))
def test_areas_match_scikit_learn_with_ties_and_unranked_genes(seed):
    case, known, scores = classified(seed)
    table = evaluate_genes(case).table.set_index("run")
    expected = [roc_auc_score(known, scores), average_precision_score(known, scores)]
    assert table.loc["run", "area"].tolist() == pytest.approx(expected)
    assert areas_table(case).loc["run"].tolist() == pytest.approx(expected)
    assert table.loc["random", "area"].tolist() == pytest.approx([0.5, known.mean()])
    assert table.loc["run", "ranked"].eq((scores > -0.5).sum()).all()


def test_the_interval_of_the_auc_matches_delong_and_its_curve_has_that_area():
    case, known, scores = classified(0)
    wins = (np.sign(scores[known, None] - scores[~known]) + 1) / 2
    error = np.sqrt(wins.mean(axis=1).var() / known.sum() + wins.mean(axis=0).var() / (~known).sum())
    result = evaluate_genes(case)
    row, curve = result.table.iloc[0], result.curves[result.curves["run"] == "run"]
    assert row["area_high"] - row["area_low"] == pytest.approx(2 * 1.96 * error, rel=0.1)
    assert np.trapezoid([0, *curve["recall"]], [0, *curve["false_positive_rate"]]) == pytest.approx(
        row["area"]
    )


def test_a_list_is_judged_without_mutations_or_a_network():
    row = evaluate_lists(case_of({"run": genes_of("Ax")}, Profiles())).table.iloc[0]
    assert row["f"] == 0.25
    assert "f_degree" not in row

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from judged import calls_of, genes_of, profiles_of

from drivergraph.analytics.consensus import borda, condorcet, merge_runs, penalised_condorcet
from drivergraph.model.ranking import Ranking


def scores(table):
    return dict(zip(table["gene"], table["score"], strict=True))


def vote_pair_by_pair(values, mutated):
    won, lost = np.zeros((2, len(values)))
    for a, b in itertools.permutations(np.flatnonzero(mutated.any(axis=1)), 2):
        for patient in np.flatnonzero(mutated[a] | mutated[b]):
            vote = (np.sign(values[a, patient] - values[b, patient]) + 1) / 2
            won[a] += vote
            lost[a] += 1 - vote
    with np.errstate(invalid="ignore"):
        return won / (won + lost)


def random_votes(seed):
    random = np.random.default_rng(seed)
    return random.integers(1, 5, (9, 6)).astype(float), random.random((9, 6)) < 0.3


def as_ballots(values, listed):
    gene, patient = np.nonzero(listed)
    return pd.DataFrame({"patient": patient, "gene": gene, "score": values[listed]})


def test_borda_worked_by_hand():
    ballots = pd.DataFrame(
        [
            ("p", "A", 1, 9),
            ("p", "B", 2, 5),
            ("p", "C", 3, 5),
            ("p", "D", 4, 1),
            ("q", "D", 7, 3),
            ("q", "A", 9, 2),
        ],
        columns=["patient", "gene", "rank", "score"],
    )
    assert scores(borda(ballots)) == {"A": 1.5, "B": 0.625, "C": 0.625, "D": 1.25}


@pytest.mark.parametrize("seed", range(5))
def test_penalised_condorcet_matches_a_vote_pair_by_pair(seed):
    values, mutated = random_votes(seed)
    expected = vote_pair_by_pair(np.where(mutated, values, 0.5 * values), mutated)
    np.testing.assert_allclose(penalised_condorcet(values, mutated, penalty=0.5), expected)


@pytest.mark.parametrize("seed", range(5))
def test_condorcet_matches_a_vote_pair_by_pair(seed):
    values, listed = random_votes(seed)
    expected = pd.Series(vote_pair_by_pair(values * listed, listed)).dropna()
    assert scores(condorcet(as_ballots(values, listed))) == pytest.approx(expected.to_dict())


@pytest.mark.parametrize("rule", [borda, condorcet])
def test_elections_do_not_affect_each_other(rule):
    ballots = [as_ballots(*random_votes(seed)).assign(election=seed) for seed in range(3)]
    together = rule(pd.concat(ballots).sample(frac=1, random_state=0), within=["election"])
    for seed, alone in enumerate(ballots):
        assert scores(together[together["election"] == seed]) == scores(rule(alone))


def runs_of(**lists):
    return {name: Ranking(calls_of(p=genes), genes_of(genes)) for name, genes in lists.items()}


def test_runs_vote_on_mutated_genes_unless_told_otherwise():
    runs, profiles = runs_of(one="xAB", two="xBA", three="BA"), profiles_of(p="AB")
    merged = merge_runs(runs, profiles)
    assert scores(merged.calls) == {"B": 2.5, "A": 2.0}
    assert merged.genes["gene"].tolist() == ["B", "x", "A"]
    assert merge_runs(runs, profiles, all_genes=True).calls["mutated"].tolist() == [True, False, True]
    assert merge_runs(runs, profiles, by_patients=True).genes["gene"].tolist() == ["B", "A"]


@pytest.mark.parametrize("rule", ["borda", "condorcet"])
def test_cohort_lists_alone_can_be_merged(rule):
    runs = {name: replace(run, calls=run.calls[:0]) for name, run in runs_of(one="AB", two="Ax").items()}
    merged = merge_runs(runs, profiles_of(p="AB"), rule)
    assert merged.calls.empty
    assert merged.genes["gene"].tolist() == ["A", "B", "x"]

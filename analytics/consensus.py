"""Votes that merge ranked lists: patients' lists into a cohort's, or several runs' into one."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Mask
from drivergraph.analytics.evaluation.ties import merit
from drivergraph.analytics.people import further_samples
from drivergraph.analytics.ranks import mark_mutated, rank_calls, rank_genes
from drivergraph.model.design import check_design
from drivergraph.model.errors import InputError, UsageError, unknown_name
from drivergraph.model.evaluation import Rule
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import TOP_STORED, Ranking

UNMUTATED_PENALTY = 0.85


def merge_runs(
    runs: Mapping[str, Ranking],
    profiles: Profiles,
    rule: Rule = "borda",
    *,
    all_genes: bool = False,
    by_patients: bool = False,
) -> Ranking:
    """The runs vote on each patient's mutated genes or, with `all_genes`, on all that they stored.

    The cohort's ranking is a vote of the runs' own or, with `by_patients`, of each person's merged list.
    """
    rules = {"borda": borda, "condorcet": condorcet}
    if rule not in rules:
        raise unknown_name("rule", rule, rules)
    if len(runs) < (1 if by_patients else 2):
        raise UsageError(
            "A consensus needs two or more runs, each named with `run=`; or one with `by_patients=True`."
        )
    vote = rules[rule]
    lists = _ballots({name: run.calls for name, run in runs.items()}, ["patient"])
    if not all_genes:
        lists = lists.merge(profiles.mutated)
    if lists.empty and (by_patients or any(len(run.calls) for run in runs.values())):
        raise InputError(
            "These runs rank no patient's mutated gene. Vote on the others with `all_genes=True`."
        )
    calls = mark_mutated(rank_calls(vote(lists, "run", ["patient"])), profiles)
    calls = calls[(calls["rank"] <= TOP_STORED) | calls["mutated"].fillna(False)].reset_index(drop=True)
    if by_patients:
        repeats = further_samples(check_design(profiles), pd.Index(calls["patient"].unique()))
        genes = vote(calls[~calls["patient"].isin(repeats)])
    else:
        genes = vote(_ballots({name: run.genes for name, run in runs.items()}), "run")
    voters = lists.groupby("patient")["run"].nunique()
    note = (
        f"{len(voters):,} patients have a merged list; all the runs voted on {(voters == len(runs)).sum():,}."
    )
    return Ranking(calls, rank_genes(genes), notes=[note])


def _ballots(tables: Mapping[str, pd.DataFrame], within: Sequence[str] = ()) -> pd.DataFrame:
    return pd.concat(
        table[[*within, "gene"]].assign(run=name, score=merit(table, within))
        for name, table in tables.items()
    )


def borda(ballots: pd.DataFrame, voter: str = "patient", within: Sequence[str] = ()) -> pd.DataFrame:
    """Give the gene at place r of a list of L (L - r + 1) / L points, and sum them over the voters.

    `ballots` has the column `voter`, gene, and rank or score. Tied genes share their mean place. Each value
    of the columns `within` is an election of its own. Returns those columns, gene, score and voters.
    """
    ballots = _placed(ballots, voter, within)
    ballots["score"] = (ballots["length"] - ballots["place"] + 1) / ballots["length"]
    totals = ballots.groupby([*within, "gene"]).agg(score=("score", "sum"), voters=("score", "size"))
    # Rounded so that equal sums tie, whatever the order of their terms.
    return totals.round(10).reset_index()


def condorcet(ballots: pd.DataFrame, voter: str = "patient", within: Sequence[str] = ()) -> pd.DataFrame:
    """Score each gene by its share of the votes in contests with every other. Arguments as for `borda`.

    A voter who lists at least one gene of a pair votes for the better one, or half for each if they tie.
    """
    ballots = _placed(ballots, voter, within)
    elections = ballots.groupby(list(within) or np.zeros(len(ballots)))
    candidates = elections["gene"].transform("nunique")
    # A gene meets every rival before a voter who lists it, and only the listed ones before any other.
    ballots = ballots.assign(
        won=candidates - ballots["place"],
        extra_contests=candidates - 1 - ballots["length"],
        contests_if_unlisted=elections["gene"].transform("size"),
    )
    totals = ballots.groupby([*within, "gene"]).agg(
        won=("won", "sum"),
        extra=("extra_contests", "sum"),
        base=("contests_if_unlisted", "first"),
        voters=("won", "size"),
    )
    score = (totals["won"] / (totals["base"] + totals["extra"])).fillna(1.0)  # a lone gene has no contest
    return pd.DataFrame({"score": score, "voters": totals["voters"]}).reset_index()


def penalised_condorcet(values: Floats, mutated: Mask, penalty: float = UNMUTATED_PENALTY) -> Floats:
    """DawnRank's vote, in which unmutated genes have values too. Both matrices are genes by patients.

    A value is multiplied by `penalty` where the gene is not mutated. For each pair of genes, every patient
    with a mutation in either votes for the higher value. Returns each gene's share of the votes in its
    contests, or NaN for a gene that no one has mutated and that is therefore no candidate.
    """
    candidate = mutated.any(axis=1)
    won, contests = np.zeros((2, candidate.sum()))
    for value, hit in zip(values[candidate].T, mutated[candidate].T, strict=True):
        value = np.where(hit, value, penalty * value)
        wins = _beaten(value, value[hit])
        wins[hit] = _beaten(value[hit], value) - 0.5  # less the tie with itself
        won += wins
        contests += np.where(hit, len(hit) - 1, hit.sum())
    score = np.full(len(values), np.nan)
    score[candidate] = np.divide(won, contests, out=np.ones_like(won), where=contests > 0)
    return score


def _beaten(values: Floats, rivals: Floats) -> Floats:
    """How many rivals lie below each value, with a tie as half."""
    rivals = np.sort(rivals)
    return (np.searchsorted(rivals, values, "left") + np.searchsorted(rivals, values, "right")) / 2


def _placed(ballots: pd.DataFrame, voter: str, within: Sequence[str]) -> pd.DataFrame:
    """Add each gene's place in its list, and the list's length."""
    lists = [*within, voter]
    placed = ballots[[*lists, "gene"]].assign(merit=merit(ballots, lists)).reset_index(drop=True)
    merits = placed.groupby(lists)["merit"]
    return placed.assign(place=merits.rank(ascending=False), length=merits.transform("size"))

"""Stage 6. Each patient's list, the cohort ranking and the cohort list."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Floats, Mask
from drivergraph.analytics.lpdriver.personal import PersonalNetworks
from drivergraph.analytics.lpdriver.propagation import propagate
from drivergraph.analytics.lpdriver.similarity import Labels
from drivergraph.analytics.ranks import calls_from_matrix, rank_genes
from drivergraph.model.errors import InputError, examples
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import Ranking

_PATIENTS_PER_BLOCK = 1024


def rank_propagated(
    networks: PersonalNetworks,
    labels: Labels,
    counted: Mask,
    similarity: csr_array,
    profiles: Profiles,
    *,
    alpha: float,
    top_k: int,
    cohort_share: float,
) -> Ranking:
    """Rank every gene by its propagated score, and the cohort by the mean score of the `counted` patients."""
    total, counts = np.zeros(len(networks.genes)), np.zeros(len(networks.genes))

    def score(block: slice) -> Floats:
        scores = propagate(similarity, labels[block], alpha)
        total[:] += scores.sum(axis=0, where=counted[block, None])
        counts[:] += _in_top(scores, top_k)[counted[block]].sum(axis=0)
        scores[~scores.any(axis=1)] = np.nan
        return scores

    calls = _calls(networks, score, profiles)
    return _ranking(
        networks, counted, calls, total / counted.sum(), counts / counted.sum(), cohort_share, top_k=top_k
    )


def rank_selected(
    networks: PersonalNetworks, selected: Mask, counted: Mask, profiles: Profiles, *, cohort_share: float
) -> Ranking:
    """Without propagation, a selected gene scores its degree in the patient's network, and no other does."""
    total = np.zeros(len(networks.genes))

    def score(block: slice) -> Floats:
        degree = selected[block] * [networks.degree_in(patient) for patient in range(len(selected))[block]]
        total[:] += degree[counted[block]].sum(axis=0)
        return np.where(selected[block], degree, np.nan)

    calls = _calls(networks, score, profiles)
    return _ranking(
        networks, counted, calls, total / counted.sum(), selected[counted].mean(axis=0), cohort_share
    )


def _in_top(scores: Floats, top_k: int) -> Mask:
    """Each patient's best genes, ties to the earlier gene. A score of zero identifies nothing."""
    top_k = min(top_k, scores.shape[1])
    cut = np.sort(scores, axis=1)[:, -top_k, None]  # np.partition is slower, by far, among many ties
    above, tied = scores > cut, (scores == cut) & (cut > 0)
    room = top_k - above.sum(axis=1, keepdims=True)
    chosen: Mask = above | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= room))
    return chosen


def _calls(networks: PersonalNetworks, score: Callable[[slice], Floats], profiles: Profiles) -> pd.DataFrame:
    """Scores exist for one block of patients at a time, which bounds the memory."""
    if networks.members.nnz == 0:
        raise InputError(
            "No patient has a personal edge, so there is nothing to rank. A larger network may give some."
        )
    calls = []
    for start in range(0, len(networks.patients), _PATIENTS_PER_BLOCK):
        block = slice(start, start + _PATIENTS_PER_BLOCK)
        scores = pd.DataFrame(score(block).T, networks.genes, networks.patients[block], copy=False)
        calls.append(calls_from_matrix(scores, profiles))
    return pd.concat(calls, ignore_index=True)


def _ranking(
    networks: PersonalNetworks,
    counted: Mask,
    calls: pd.DataFrame,
    score: Floats,
    share: Floats,
    cohort_share: float,
    **settings: int,
) -> Ranking:
    genes = {"gene": networks.genes, "score": score.round(12), "share": share, "listed": share > cohort_share}
    sizes = np.diff(networks.members.indptr)
    summary = {
        "genes": len(networks.genes),
        "edges": len(networks.first),
        "personal_edges": int(sizes.sum()),
        "median_personal_edges": float(np.median(sizes)),
        "listed": int(np.sum(genes["listed"])),
        **settings,
    }
    among = f"among the top {settings['top_k']:,}" if settings else "selected"
    notes = [
        *networks.notes,
        f"The cohort list has {summary['listed']:,} genes: those {among} in more than "
        f"{100 * cohort_share:g}% of patients.",
    ]
    if len(repeats := networks.patients[~counted]):
        notes.append(
            f"{len(repeats):,} samples share passenger mutations with another, which stands for their person. "
            f"They are ranked, and are no evidence: {examples(repeats)}."
        )
    if len(empty := networks.patients[sizes == 0]):
        notes.append(f"{len(empty):,} patients have no personal edge, and so no list: {examples(empty)}.")
    return Ranking(calls, rank_genes(pd.DataFrame(genes)), summary=summary, notes=notes)

"""From scores to ranks. Higher scores come first, and ties go by gene symbol."""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Mask
from drivergraph.model.lookup import among, positions
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import TOP_STORED

_PATIENTS_PER_BLOCK = 256
_KEYS = ["patient", "gene"]


def rank_genes(genes: pd.DataFrame, *, first: str | None = None) -> pd.DataFrame:
    """Sort a table with gene and score, and number it. Rows that are true in the column `first` lead."""
    falling = [first, "score"] if first else ["score"]
    genes = genes.sort_values(
        [*falling, "gene"], ascending=[False] * len(falling) + [True], ignore_index=True
    )
    return genes.assign(rank=np.arange(1, len(genes) + 1))


def rank_calls(calls: pd.DataFrame) -> pd.DataFrame:
    """Sort a table with patient, gene and score, and number each patient's rows."""
    patient, gene = (pd.factorize(calls[name], sort=True)[0] for name in ("patient", "gene"))
    order = np.lexsort([gene, -calls["score"].to_numpy(np.float64), patient])
    rank = np.arange(1, len(calls) + 1) - np.searchsorted(patient[order], patient[order])
    return calls.iloc[order].reset_index(drop=True).assign(rank=rank)


def pairs_among(rows: pd.DataFrame, others: pd.DataFrame) -> Mask:
    """Which rows have a patient and a gene that one of the `others` has."""
    (patient, _), (gene, genes) = (
        pd.factorize(pd.concat([rows[name], others[name]])) for name in ("patient", "gene")
    )
    pair = patient * len(genes) + gene
    return np.asarray(pd.Index(pair[: len(rows)]).isin(pair[len(rows) :]))


def calls_from_matrix(scores: pd.DataFrame, profiles: Profiles, *, top: int = TOP_STORED) -> pd.DataFrame:
    """From genes by patients, keep each patient's `top` genes and all their mutated ones, with true ranks.

    NaN marks a gene that is not in the patient's list. Ties go to the earlier row.
    """
    values = scores.to_numpy()
    rows = positions(profiles.mutated["gene"], scores.index)
    columns = positions(profiles.mutated["patient"], scores.columns)
    mutated = np.zeros(values.shape[::-1], dtype=bool)
    inside = (rows >= 0) & (columns >= 0)
    mutated[columns[inside], rows[inside]] = True
    kept = []
    for start in range(0, values.shape[1], _PATIENTS_PER_BLOCK):
        block = np.ascontiguousarray(values[:, start : start + _PATIENTS_PER_BLOCK].T)
        order = np.argsort(-block, axis=1, kind="stable")
        wanted = np.take_along_axis(mutated[start : start + len(block)], order, axis=1)
        wanted[:, :top] = True
        patient, place = np.nonzero(wanted)
        kept.append((patient + start, order[patient, place], place + 1))
    patient, gene, rank = map(np.concatenate, zip(*kept, strict=True))
    calls = {"patient": scores.columns[patient], "gene": scores.index[gene], "rank": rank}
    return pd.DataFrame({**calls, "score": values[gene, patient]}).dropna(ignore_index=True)


def mark_mutated(calls: pd.DataFrame, profiles: Profiles) -> pd.DataFrame:
    """Add `mutated`, missing for a patient who was not sequenced, `mutated_rank` and `protein_change`.

    Where the method names the one change that it scored, the gene's `other_changes` are added instead.
    """
    calls = calls.drop(columns=["mutated", "mutated_rank"], errors="ignore")
    calls = calls.sort_values(["patient", "rank"], ignore_index=True)
    hit = pd.Series(pairs_among(calls, profiles.nonsilent))
    calls = calls.assign(
        mutated=hit.astype("boolean").where(among(calls["patient"], profiles.sequenced)),
        mutated_rank=hit.groupby(calls["patient"]).cumsum().astype("Int64").where(hit),
    )
    if "protein_change" in calls:
        return calls.assign(other_changes=_other_changes(calls, profiles.nonsilent))
    return calls if calls.empty else calls.merge(_joined_changes(profiles.nonsilent), on=_KEYS, how="left")


def _other_changes(calls: pd.DataFrame, mutations: pd.DataFrame) -> pd.Series:
    several = mutations.loc[mutations.duplicated(_KEYS, keep=False), [*_KEYS, "protein_change"]]
    named = calls.loc[pairs_among(calls, several), [*_KEYS, "protein_change"]].reset_index(names="call")
    others = several.merge(named.rename(columns={"protein_change": "named"}), on=_KEYS)
    joined = _joined_changes(others[others["protein_change"] != others["named"]]).merge(
        named[[*_KEYS, "call"]]
    )
    return joined.set_index("call")["protein_change"].reindex(calls.index).astype("str")


def _joined_changes(mutations: pd.DataFrame) -> pd.DataFrame:
    """The protein changes of each patient's gene, joined by commas."""
    changes = mutations[[*_KEYS, "protein_change"]].dropna().drop_duplicates().sort_values("protein_change")
    several = changes.duplicated(_KEYS, keep=False)
    ended = changes[several].assign(protein_change=changes["protein_change"][several] + ",")
    joined = ended.groupby(_KEYS, as_index=False).sum()
    joined["protein_change"] = joined["protein_change"].str.rstrip(",")
    return pd.concat([changes[~several], joined])

"""The protocol of the PersonaDrive study: rank, evaluate per patient, then average."""

import numpy as np
import pandas as pd

from drivergraph.analytics.evaluation.case import Case
from drivergraph.analytics.evaluation.hits import Candidates, Hits
from drivergraph.analytics.method import required
from drivergraph.model.errors import InputError
from drivergraph.model.evaluation import Evaluation, ShortLists
from drivergraph.model.lookup import among

MIN_DRIVERS = 3


def evaluate_as_personadrive(case: Case) -> Evaluation:
    candidates, left_out = case.candidates(_eligible_pairs(case))
    depth = 2 * int(np.median(candidates.drivers))
    hits = candidates.compare(case.calls, case.profiles, case.network, depth, case.atlas_frequency)
    curves = {name: _curve(one, candidates, case.short_lists) for name, one in hits.items()}
    table = pd.DataFrame(
        {"run": name, "patients": len(candidates.patients), "last_k": depth, **_areas(curve)}
        for name, curve in curves.items()
    )
    notes = [
        f"{len(candidates.patients):,} of {len(case.profiles.sequenced):,} sequenced patients are judged, "
        f"each with at least {MIN_DRIVERS} known drivers among their mutated genes in the network.",
        *left_out,
    ]
    if (table["patients_at_last_k"] < table["patients"]).any():
        notes.append(
            "The protocol drops a patient from a curve where the list ends, so the rows may rest on other "
            "patients, which flatters short lists. An area ends with its last patient. `curves=True` shows the "
            'counts, and `short_lists="carry"` keeps everyone.'
        )
    joined = pd.concat(curves, names=["run"]).reset_index("run").reset_index(drop=True)
    return Evaluation("personadrive", case.truth.name, table, joined, notes)


def _eligible_pairs(case: Case) -> pd.DataFrame:
    network = required(case.network, "The PersonaDrive protocol", "network")
    pairs = case.profiles.mutated[among(case.profiles.mutated["gene"], network.genes)]
    drivers = pairs["gene"].isin(case.truth.genes).groupby(pairs["patient"]).transform("sum")
    if not (drivers >= MIN_DRIVERS).any():
        raise InputError(
            f"No patient has {MIN_DRIVERS} mutated genes that are in both {case.truth.name} and the network, "
            'as the PersonaDrive protocol requires. Use a wider truth, or `protocol="patients"`.'
        )
    return pairs[drivers >= MIN_DRIVERS]


def _curve(hits: Hits, candidates: Candidates, short_lists: ShortLists) -> pd.DataFrame:
    ks = np.arange(1, hits.found.shape[1] + 1)
    length = hits.length[:, None]
    counted = (length >= ks) | (short_lists == "carry")
    patients = counted.sum(axis=0)
    precision, recall = (
        (hits.found / divisor).sum(axis=0, where=counted) / np.where(patients > 0, patients, np.nan)
        for divisor in (np.clip(length, 1, ks), candidates.drivers[:, None])
    )
    curve = pd.DataFrame({"k": ks, "patients": patients, "precision": precision, "recall": recall})
    return curve.assign(f1=2 * precision * recall / np.where(precision + recall == 0, 1, precision + recall))


def _areas(curve: pd.DataFrame) -> dict[str, float]:
    drawn = curve.dropna()
    return {
        "patients_at_last_k": curve["patients"].iloc[-1],
        "precision_at_1": curve["precision"].iloc[0],
        **{f"{name}_area": float(np.trapezoid(drawn[name], drawn["k"])) for name in curve.columns[2:]},
    }

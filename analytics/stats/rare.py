"""Candidates that a count of mutations would miss."""

import pandas as pd

from drivergraph.analytics.method import lacking
from drivergraph.model.carriers import assayed_for, counted_alterations
from drivergraph.model.errors import UsageError
from drivergraph.model.evaluation import RARE_FREQUENCY
from drivergraph.model.lookup import among
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import TOP_STORED


def top_of_patients(calls: pd.DataFrame, top: int) -> pd.DataFrame:
    if not 1 <= top <= TOP_STORED:
        raise UsageError(f"`top=` must lie between 1 and {TOP_STORED}, as a run stores no more per patient.")
    return calls[calls["rank"] <= top]


def carrier_shares(profiles: Profiles) -> pd.Series:
    """Per altered gene, its carriers' share of the patients who had every assay that finds it altered."""
    rows, assayed = counted_alterations(profiles), assayed_for(profiles)
    found_as = rows.groupby(["gene", "alteration"]).size().unstack(fill_value=0) > 0
    shares = [pd.Series(dtype="float64")]
    for _, alike in found_as.groupby(list(found_as.columns)) if len(rows) else ():
        kinds = alike.columns[alike.iloc[0]]
        patients = set.intersection(*(set(assayed[kind]) for kind in kinds))
        carriers = rows[rows["patient"].isin(patients)].groupby("gene")["patient"].nunique()
        looked_at = (
            profiles.of_patients(patients).sequenced_count(alike.index)
            if "mutation" in kinds
            else len(patients)
        )
        shares.append(carriers.reindex(alike.index, fill_value=0) / looked_at)
    return pd.concat(shares)


def rare_drivers(
    calls: pd.DataFrame, profiles: Profiles, *, top: int = TOP_STORED, max_frequency: float = RARE_FREQUENCY
) -> pd.DataFrame:
    """Genes in some patient's `top` that are altered in the cohort, but in at most `max_frequency` of it.

    `patients` have the gene in their top, and `mutated_patients` of those carry a mutation in it.
    """
    if not 0 < max_frequency <= 1:
        raise UsageError("`max_frequency=` is a share of the patients, such as 0.05 for 5%.")
    if not len(profiles.sequenced):
        raise lacking("Finding rare drivers", "mutations")
    frequency = carrier_shares(profiles)
    rare = frequency[frequency <= max_frequency]
    calls = top_of_patients(calls[among(calls["gene"], rare.index)], top).sort_values(["rank", "patient"])
    table = calls.groupby("gene").agg(
        patients=("patient", "size"),
        mutated_patients=("mutated", "sum"),
        best_rank=("rank", "first"),
        best_patient=("patient", "first"),
    )
    table.insert(0, "frequency", rare.reindex(table.index))
    order = ["mutated_patients", "patients", "best_rank", "gene"]
    return table.reset_index().sort_values(order, ascending=[False, False, True, True], ignore_index=True)

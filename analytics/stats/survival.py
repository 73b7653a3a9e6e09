"""Survival of a gene's carriers against the other sequenced patients, adjusted for nothing."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import CensoredData, ecdf, false_discovery_control, norm

from drivergraph.analytics.stats.carriers import carrier_table
from drivergraph.model.cohort import ORIGIN
from drivergraph.model.errors import InputError, UsageError, examples, unknown_name
from drivergraph.model.evaluation import Survival
from drivergraph.model.profiles import Profiles

# Overall survival as TCGA's clinical resource, cBioPortal and maftools name it.
_USUAL_COLUMNS = (
    ("OS.time", "OS"),
    ("OS_MONTHS", "OS_STATUS"),
    ("days_to_last_followup", "Overall_Survival_Status"),
)
_SMALL_GROUP = 5
_EVENTS = dict.fromkeys(["1", "1.0", "true", "yes", "dead", "deceased"], 1.0) | dict.fromkeys(
    ["0", "0.0", "false", "no", "alive", "living"], 0.0
)


def survival(
    profiles: Profiles, genes: Sequence[str], *, time: str | None = None, event: str | None = None
) -> Survival:
    """Kaplan-Meier curves and a log-rank test per gene. `time` and `event` name clinical columns."""
    time, event = _columns(profiles.clinical, time, event)
    followed = _follow_up(profiles.clinical.reindex(profiles.sequenced), time, event)
    origins = pd.Series(profiles.clinical.get(ORIGIN, ""), index=profiles.sequenced)
    followed = followed.assign(origin=origins)
    rows, curves = [], []
    for gene, carrier in carrier_table(profiles, genes).reindex(followed.index).items():
        groups = {"carriers": followed[carrier == 1], "others": followed[carrier == 0]}
        drawn = {name: _kaplan_meier(group) for name, group in groups.items() if len(group)}
        medians = {f"median_{name}": _median(drawn[name]) if name in drawn else np.nan for name in groups}
        counts = {name: len(group) for name, group in groups.items()}
        events = {f"events_{name}": int(group["event"].sum()) for name, group in groups.items()}
        rows.append({"gene": gene, **counts, **events, **medians, **_log_rank(**groups)})
        curves += [curve.assign(gene=gene, group=name) for name, curve in drawn.items()]
    table = pd.DataFrame(rows)
    tested = table["p_unadjusted"].dropna()
    table["fdr"] = pd.Series(false_discovery_control(tested), index=tested.index, dtype="float64")
    notes = [
        f"{len(followed):,} of {len(profiles.sequenced):,} sequenced patients have a value of {event}, and one of "
        f"{time} that is not negative.",
        "Unadjusted: age, stage, subtype and treatment are not allowed for, so this shows association only.",
    ]
    if followed["origin"].nunique() > 1:
        notes.append(
            "The test compares patients within each cohort of the pool. Curves and medians mix them."
        )
    if absent := sorted(set(origins) - set(followed["origin"])):
        notes.append(
            f"No patient of {examples(absent)} has both {time} and {event}. Test these on their own."
        )
    if len(few := table.loc[table[["carriers", "others"]].min(axis="columns") < _SMALL_GROUP, "gene"]):
        notes.append(
            f"A group has fewer than {_SMALL_GROUP} patients, so p is unreliable, for {examples(few)}."
        )
    table = table.sort_values(["p_unadjusted", "gene"], ignore_index=True)
    return Survival(table, pd.concat(curves or [pd.DataFrame()], ignore_index=True), time, notes)


def _columns(clinical: pd.DataFrame, time: str | None, event: str | None) -> tuple[str, str]:
    if clinical.columns.empty:
        raise InputError("Survival needs clinical data (load cohort --append --clinical FILE).")
    if time is None and event is None:
        time, event = next((pair for pair in _USUAL_COLUMNS if set(pair) <= set(clinical)), (None, None))
    if time is None or event is None:
        raise UsageError(
            f"Name both columns of survival, with --time and --event, from: {examples(clinical.columns, 40)}."
        )
    for column in (time, event):
        if column not in clinical:
            raise unknown_name("clinical column", column, clinical.columns)
    return time, event


def _follow_up(clinical: pd.DataFrame, time: str, event: str) -> pd.DataFrame:
    given = clinical[[time, event]].dropna().set_axis(["time", "event"], axis="columns")
    # cBioPortal writes "1:DECEASED" and "0:LIVING".
    words = given["event"].astype("str").str.lower().str.replace(":.*", "", regex=True).str.strip()
    parsed = pd.DataFrame(
        {"time": pd.to_numeric(given["time"], errors="coerce"), "event": words.map(_EVENTS)}
    )
    wanted = {"time": f"{time} must hold numbers", "event": f"{event} must hold 1 (event) or 0 (censored)"}
    for column, rule in wanted.items():
        if len(bad := given.loc[parsed[column].isna(), column]):
            raise InputError(f"The clinical column {rule}, but {bad.index[0]} has '{bad.iloc[0]}'.")
    parsed = parsed.astype("float64")
    followed = parsed[parsed["time"].between(0, np.inf, inclusive="left")].sort_index()
    if not followed["event"].any():
        raise InputError(f"No sequenced patient has an event in {event} with a time in {time}.")
    return followed


def _censored(group: pd.DataFrame) -> CensoredData:
    return CensoredData.right_censored(group["time"].to_numpy(), group["event"].to_numpy() == 0)


def _kaplan_meier(group: pd.DataFrame) -> pd.DataFrame:
    curve = ecdf(_censored(group)).sf
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # no interval exists where survival is 0 or 1
        band = curve.confidence_interval(method="log-log")
    return pd.DataFrame(
        {
            "time": curve.quantiles,
            "survival": curve.probabilities,
            "low": band.low.probabilities,
            "high": band.high.probabilities,
            "censored": np.isin(curve.quantiles, group.loc[group["event"] == 0, "time"]),
        }
    )


def _median(curve: pd.DataFrame) -> float:
    """The first time at which at most half survive; NaN if that is never reached."""
    return float(curve.loc[curve["survival"].round(12) <= 0.5, "time"].min())


def _log_rank(carriers: pd.DataFrame, others: pd.DataFrame) -> dict[str, float]:
    """Stratified by origin, which scipy's is not. The hazard ratio is that of observed to expected events."""
    both = pd.concat([carriers.assign(carriers=1), others.assign(carriers=0)]).assign(patients=1)
    at_time = both.groupby(["origin", "time"]).sum()[::-1]
    at_risk, events = at_time.groupby("origin").cumsum(), at_time["event"]
    patients, share = at_risk["patients"], at_risk["carriers"] / at_risk["patients"]
    variance = (events * share * (1 - share) * (patients - events) / (patients - 1).clip(lower=1)).sum()
    if variance == 0:
        return {"hazard_ratio": np.nan, "p_unadjusted": np.nan}
    observed, expected = carriers["event"].sum(), (events * share).sum()
    with np.errstate(divide="ignore"):
        ratio = observed / expected / (others["event"].sum() / (events.sum() - expected))
    return {"hazard_ratio": ratio, "p_unadjusted": 2 * norm.sf(abs(observed - expected) / np.sqrt(variance))}

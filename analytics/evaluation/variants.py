"""Single mutations against a catalogue of oncogenic and neutral changes, with intervals over distinct changes."""

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Floats, Mask
from drivergraph.analytics.evaluation.baselines import baseline_scores
from drivergraph.analytics.evaluation.case import Case
from drivergraph.analytics.evaluation.genes import areas
from drivergraph.analytics.evaluation.intervals import compared, resampling_weights, verdict
from drivergraph.analytics.knowledge.effects import DRIVING
from drivergraph.analytics.knowledge.findings import Findings
from drivergraph.model.alterations import alteration_table
from drivergraph.model.errors import InputError, UsageError
from drivergraph.model.evaluation import CEILING, RECURRENCE, Evaluation
from drivergraph.model.knowledge import Knowledge

FOUND, RARE_FOUND, NEUTRAL_CALLED, AUC = "oncogenic found", "rare found", "neutral called", "ROC AUC"
_PAIR = ["patient", "gene"]
_CURVE_POINTS = 60
# With fewer distinct changes, a percentile interval is too narrow to support a verdict.
_CHANGES_FOR_VERDICT = 10


def evaluate_variants(case: Case) -> Evaluation:
    mutations, ambiguous = _mutations(case)
    merits, confident = _merits(case, mutations)
    size = _size(case, mutations, confident)
    called = pd.DataFrame({name: _among_best(merits[name].to_numpy(), size) for name in merits})
    called = called.assign(**(confident if case.top is None else {})).astype("float64")
    judged, resampled = _resampled(case, mutations, merits, called)
    rows = compared(resampled, case.against, "value")
    table = pd.concat(
        [
            pd.concat([judged.assign(calls=round(called[name].sum())), own], axis="columns").assign(run=name)
            for name, own in rows.items()
        ],
        ignore_index=True,
    )
    table = table[["run", *table.columns[:-1]]]
    if case.against is None:
        # Fewer is better here, and a baseline that finds nothing calls fewest.
        table.loc[table["measure"] == NEUTRAL_CALLED, ["against", "gain", "gain_low", "gain_high"]] = None
    oncogenic, neutral = (int(mutations["oncogenic"].eq(value).sum()) for value in (True, False))
    notes = [
        f"Of {len(mutations):,} non-silent mutations, the truth has {oncogenic:,} as oncogenic and {neutral:,} as "
        f"neutral. {ambiguous:,} more are left out, as the tumour has another alteration of that gene.",
        f"Each baseline calls its best {size:,} mutations."
        + (" A run calls its confident ones." if confident and case.top is None else ""),
        *_verdicts(case, judged, rows),
    ]
    curves = pd.concat([_curve(merits[name], mutations, size) for name in merits], ignore_index=True)
    return Evaluation("variants", case.truth.name, table, curves, notes)


def _mutations(case: Case) -> tuple[pd.DataFrame, int]:
    """A run has one verdict per patient and gene, so only a gene's one alteration can be held to it."""
    profiles = case.profiles
    calls = profiles.nonsilent.assign(oncogenic=_oncogenic(case))
    change = calls["protein_change"].fillna(calls["position"].astype("str"))
    calls = calls.assign(change=calls.groupby(["gene", change], dropna=False).ngroup())
    calls = calls.assign(
        carriers=calls.groupby("change")["patient"].transform("nunique").where(change.notna(), 1)
    )
    others = pd.concat([profiles.copy_changes[_PAIR], profiles.fusions[_PAIR]])
    alone = ~pd.concat([calls[_PAIR], others]).duplicated(keep=False).to_numpy()[: len(calls)]
    if calls.loc[alone, "oncogenic"].isna().all():
        raise InputError(f"No mutation of the cohort is in {case.truth.name}, so there is nothing to judge.")
    return calls[alone].reset_index(drop=True), int((~alone).sum())


def _oncogenic(case: Case) -> pd.arrays.BooleanArray:
    """Of each non-silent mutation. It is missing where the catalogues are silent, or disagree."""
    mutations = alteration_table(case.profiles.nonsilent)
    effect = Findings(Knowledge(variants=case.truth.catalogues), mutations).effects["known_effect"]
    said = effect.map({**dict.fromkeys(DRIVING, True), "neutral": False})
    return said.astype("boolean").reindex(mutations.index).array


def _merits(case: Case, mutations: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, pd.Series]]:
    """A column per run and baseline, and the confident calls of the runs that make any."""
    merits, confident = {}, {}
    for name, calls in case.calls.items():
        own = calls.get("probability", calls.get("score", -calls["rank"]))
        found = mutations[_PAIR].merge(calls.assign(merit=own).drop_duplicates(_PAIR), how="left", on=_PAIR)
        merits[name] = found["merit"].astype("float64").fillna(-np.inf)
        if "confident" in calls:
            confident[name] = found["confident"].eq(True).fillna(False)
    genes = pd.Index(mutations["gene"].unique())
    baselines = baseline_scores(genes, case.profiles, case.network, (), case.atlas_frequency)
    baselines = baselines.drop(columns=CEILING).loc[mutations["gene"]].reset_index(drop=True)
    ceiling = mutations["oncogenic"].astype("float64").fillna(0.5)
    more = {RECURRENCE: mutations["carriers"], CEILING: ceiling}
    return pd.DataFrame({**merits, **dict(baselines.items()), **more}, dtype="float64"), confident


def _size(case: Case, mutations: pd.DataFrame, confident: dict[str, pd.Series]) -> int:
    if case.top is not None and case.top < 1:
        raise UsageError("`top=` must be at least 1.")
    sizes = [int(calls.sum()) for calls in confident.values()] or [len(case.profiles.sequenced)]
    return min(case.top or sizes[0], len(mutations))


def _among_best(merits: Floats, size: int) -> Floats:
    """Each one's chance of being among the best `size`, with ties in random order. The unranked never are."""
    _, tie, count = np.unique(-merits, return_inverse=True, return_counts=True)
    return np.asarray(np.clip((size - (count.cumsum() - count)) / count, 0, 1)[tie] * np.isfinite(merits))


def _resampled(
    case: Case, mutations: pd.DataFrame, merits: pd.DataFrame, called: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, Floats]]:
    """The measures that the truth allows, and their values by resample. A hotspot's calls are drawn together."""
    random, change = np.random.default_rng(case.seed), mutations["change"]
    known, oncogenic = mutations["oncogenic"].notna(), mutations["oncogenic"].fillna(False).astype(bool)
    groups = {
        FOUND: oncogenic,
        RARE_FOUND: oncogenic & (mutations["carriers"] == 1),
        NEUTRAL_CALLED: known & ~oncogenic,
    }
    judged, values, weights = [], [], {}
    for measure, among in groups.items():
        if among.any():
            by_change = called[among].groupby(change)
            draws = weights[measure] = resampling_weights(by_change.ngroups, case.resamples, random)
            values.append(
                draws.T @ by_change.sum().to_numpy() / (draws.T @ by_change.size().to_numpy())[:, None]
            )
            judged.append((measure, among.sum(), by_change.ngroups))
    if FOUND in weights and NEUTRAL_CALLED in weights:
        # A mean over a change's carriers would be lost to one unranked carrier.
        typical = merits[known].groupby(change).agg(_lower_median)
        labels: Mask = oncogenic[known].groupby(change).any().to_numpy()
        draws_of = weights[FOUND], weights[NEUTRAL_CALLED]
        values.append(
            np.column_stack([areas(typical[name].to_numpy(), labels, *draws_of)[0] for name in merits])
        )
        judged.append((AUC, known.sum(), len(labels)))
    by_run = np.stack(values, axis=1)
    return (
        pd.DataFrame(judged, columns=["measure", "mutations", "changes"]),
        {name: by_run[:, :, at] for at, name in enumerate(merits)},
    )


def _lower_median(values: pd.Series) -> float:
    return float(np.sort(values)[(len(values) - 1) // 2])


def _verdicts(case: Case, judged: pd.DataFrame, rows: dict[str, pd.DataFrame]) -> list[str]:
    enough = judged["changes"] >= _CHANGES_FOR_VERDICT
    # An area needs enough of both kinds.
    enough &= (judged["measure"] != AUC) | enough[judged["measure"].isin([FOUND, NEUTRAL_CALLED])].all()
    told = enough & (judged["measure"] != NEUTRAL_CALLED)
    notes = [
        verdict(name, rows[name][told], list(judged["measure"][told]))
        for name in case.runs
        if told.any() and name != case.against
    ]
    if not enough.all():
        notes.append(
            f"With fewer than {_CHANGES_FOR_VERDICT} changes of a kind, these intervals are not to be trusted: "
            f"{', '.join(judged['measure'][~enough])}."
        )
    return notes


def _curve(merits: pd.Series, mutations: pd.DataFrame, size: int) -> pd.DataFrame:
    sizes = np.unique(np.geomspace(1, min(5 * size + 1, len(merits)), _CURVE_POINTS).round().astype(np.intp))
    kinds = np.column_stack([mutations["oncogenic"].eq(value).fillna(False) for value in (True, False)])
    counts = pd.DataFrame(kinds, dtype="float64").assign(calls=1).groupby(-merits.to_numpy()).sum()
    ranked = counts[np.isfinite(counts.index)].cumsum()
    shares = {
        name: np.interp(sizes, [0, *ranked["calls"]], [0, *ranked[column]]) / (counts[column].sum() or np.nan)
        for column, name in enumerate(["oncogenic_found", "neutral_called"])
    }
    return pd.DataFrame({"run": merits.name, "calls": sizes, **shares})

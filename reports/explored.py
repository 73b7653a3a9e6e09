"""The tables behind a cohort report's views of one gene and one patient, cut to a size that a browser can hold."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.model.carriers import assayed_for, counted_alterations
from drivergraph.model.change_words import in_words
from drivergraph.model.lookup import among
from drivergraph.model.profiles import Profiles
from drivergraph.reports.evidence_words import EVIDENCE_WORDS, is_part
from drivergraph.reports.oncoplot import with_clinical

# The best genes are held in every patient until they fill this many rows. Each patient's best are held too.
# Alterations with no rank have their own limit, or the bystanders of copy changes would crowd out the calls.
MOST_CALLS, MOST_UNRANKED = 150_000, 50_000
BEST_PER_PATIENT = 10
_NAMED_PER_PATIENT = 3

_PAIR = ["patient", "gene"]
_CALL_COLUMNS = ("rank", "score", "probability", "confident", "mutated", "stability", "known_effect")
_REASON_COLUMNS = (
    "scored_as", "protein_change", "same_residue", "atlas_tumours", "atlas_cancers", "event_genes", "region",
    "other_genes", "expression_z", "known_reason", "known_source",
)  # fmt: skip
_GENE_COLUMNS = (
    "rank", "score", "significant", "q_value", "own_q_value", "frequency", "observed", "expected",
    "observed_truncating", "expected_truncating", "atlas_prior", "known_in", "description",
)  # fmt: skip
_TOLD_BY = ("alteration", "consequence", "protein_change", "residue", "partner", "end", "frame")
# The script gives these names a meaning, so a clinical column gives way to them.
_TAKEN = (*_CALL_COLUMNS, *_REASON_COLUMNS, "gene", "genes", "variant", "kind", "vaf", "altered", "explained")


@dataclass(frozen=True, eq=False)
class Explored:
    """`patients` has a row for everyone with an assay or a ranking. `tables` are the rest, by explorer.js's names."""

    patients: pd.DataFrame
    tables: dict[str, pd.DataFrame]


def shown_columns(call_columns: Iterable[str]) -> list[str]:
    """Those of a ranking's calls that the report shows."""
    return [name for name in call_columns if name in (*_CALL_COLUMNS, *_REASON_COLUMNS) or is_part(name)]


def explore(
    profiles: Profiles, calls: pd.DataFrame, genes: pd.DataFrame, burden: pd.Series, clinical: pd.DataFrame
) -> Explored:
    """`calls` and `genes` are a whole ranking. Only the columns of `clinical` go into the page."""
    calls = calls[[*_PAIR, *shown_columns(calls.columns)]].sort_values(["patient", "rank"], ignore_index=True)
    altered = counted_alterations(profiles)
    carried = altered[_PAIR].drop_duplicates()
    unranked = carried[carried.merge(calls[[*_PAIR, "rank"]], how="left")["rank"].isna().to_numpy()]
    sizes = pd.concat([calls["gene"], unranked["gene"]]).value_counts().sort_index()
    order = pd.Index(genes["gene"]).append(sizes.index).unique().rename("gene")

    best = (calls["rank"] <= BEST_PER_PATIENT) | _is_true(calls, "confident")
    best |= calls.get("known_effect", pd.Series(index=calls.index)).isin(["oncogenic", "likely_oncogenic"])
    held = calls.assign(explained=best)[best | _of_best_genes(calls, order, MOST_CALLS)]
    wanted = pd.concat([held[_PAIR], unranked[_of_best_genes(unranked, order, MOST_UNRANKED)]])
    alterations = _alterations(altered[[*_PAIR, *_TOLD_BY, "vaf"]].merge(wanted))

    of_genes = genes.set_index("gene")
    of_genes = of_genes[[name for name in of_genes if name in _GENE_COLUMNS or is_part(name)]]
    of_genes = _rounded(of_genes).convert_dtypes().reindex(order)
    of_genes = of_genes.assign(
        pairs=sizes.astype("Int64"), carriers=carried["gene"].value_counts().astype("Int64")
    )

    ids = pd.Index(
        sorted(set(calls["patient"].unique()).union(*assayed_for(profiles).values())), name="patient"
    )
    totals = pd.DataFrame(
        {
            "calls": calls["patient"].value_counts().reindex(ids, fill_value=0),
            "unranked": unranked["patient"].value_counts().reindex(ids, fill_value=0),
            "sequenced": ids.isin(profiles.sequenced),
        }
    )
    tables = {
        "calls": _calls(held),
        "alterations": alterations,
        "genes": of_genes.reset_index(),
        "totals": totals.reset_index(),
        "evidence": pd.DataFrame(EVIDENCE_WORDS.items(), columns=["part", "words"]),
    }
    return Explored(_patients(ids, held, alterations, burden, clinical), tables)


def _of_best_genes(rows: pd.DataFrame, order: pd.Index, most: int) -> NDArray[np.bool_]:
    """Which rows are those of the first genes in `order`, taking whole genes up to `most` rows."""
    so_far = rows["gene"].value_counts().reindex(order, fill_value=0).cumsum()
    return among(rows["gene"], order[so_far <= most])


def _is_true(table: pd.DataFrame, column: str) -> pd.Series:
    return table.get(column, pd.Series(False, index=table.index)).fillna(False).astype(bool)


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    """Digits that the page does not show would only make it larger."""
    digits = {"probability": 3, "expression_z": 1} | dict.fromkeys(filter(is_part, table.columns), 2)
    return table.round(digits | ({"score": 2} if "score" in table and table["score"].abs().max() > 1 else {}))


def _calls(held: pd.DataFrame) -> pd.DataFrame:
    """Only each patient's best calls keep their reasons."""
    reasons = [name for name in held if name in _REASON_COLUMNS or is_part(name)]
    kept = held.loc[held["explained"], reasons].convert_dtypes()
    for count in kept.columns.intersection(["same_residue", "atlas_tumours"]):
        kept[count] = kept[count].replace(0, pd.NA)
    if "known_effect" in held:
        held = held.assign(known_effect=held["known_effect"].astype("str").str.replace("_", " "))
    return _rounded(held.drop(columns=reasons).join(kept))


def _alterations(rows: pd.DataFrame) -> pd.DataFrame:
    """The variant is the protein change, unless that would say too little."""
    variant = rows["protein_change"].mask(rows["consequence"] == "splice")
    unnamed = rows.loc[variant.isna(), ["gene", *_TOLD_BY]]
    distinct = unnamed.drop_duplicates()
    worded = unnamed.merge(distinct.assign(words=in_words(distinct)), how="left")
    variant[unnamed.index] = worded["words"].array
    kind = rows["consequence"].fillna(rows["alteration"]).str.replace("_", " ")
    table = rows[[*_PAIR, "alteration"]].assign(variant=variant, kind=kind, vaf=rows["vaf"].round(3))
    return table.sort_values([*_PAIR, "vaf"], ascending=[True, True, False]).drop_duplicates(
        [*_PAIR, "variant"]
    )


def _patients(
    ids: pd.Index, calls: pd.DataFrame, alterations: pd.DataFrame, burden: pd.Series, clinical: pd.DataFrame
) -> pd.DataFrame:
    calls = calls[(calls["rank"] <= _NAMED_PER_PATIENT) | _is_true(calls, "confident")]
    named = alterations.merge(calls[_PAIR])
    variants = _joined(named["variant"], [named["patient"], named["gene"]], " + ").to_dict()
    # A join fails in pandas where both sides are empty, as they are for a list of the cohort's genes.
    pairs = zip(calls["patient"], calls["gene"], strict=True)
    calls = calls.assign(variant=pd.array([variants.get(pair) for pair in pairs], dtype="str"))
    unmutated = calls["variant"].isna() & ~_is_true(calls.fillna({"mutated": True}), "mutated")
    label = (calls["gene"] + " " + calls["variant"].mask(unmutated, "(unmutated)").fillna("")).str.strip()
    first, confident = calls.drop_duplicates("patient").set_index("patient"), _is_true(calls, "confident")

    table = pd.DataFrame(index=ids)
    table[str(burden.name).removeprefix("non-silent ")] = burden.round(1).convert_dtypes()
    table["top gene"] = first["gene"]
    if "probability" in calls:
        table["probability"] = first["probability"]
    if "confident" in calls:
        table["confident drivers"] = _joined(label[confident], calls["patient"], ", ")
    others = "other top genes" if "confident" in calls else "top genes"
    table[others] = _joined(label[~confident], calls["patient"], ", ")
    # As text, so that a year or a code is shown as it was written.
    clinical = clinical.convert_dtypes().astype("str")
    clinical = clinical.rename(columns={name: f"{name} (clinical)" for name in _TAKEN})
    return with_clinical(table.reset_index(), clinical)


def _joined(texts: pd.Series, by: object, separator: str) -> pd.Series:
    return (texts + separator).groupby(by).sum().astype("str").str.removesuffix(separator)

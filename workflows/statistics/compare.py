"""Which drivers differ between groups of patients, a pool's cohorts, or metastases and primaries."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

import pandas as pd

from drivergraph.cypher.store import catalog
from drivergraph.model.carriers import assayed_for, find_carriers
from drivergraph.model.cohort import TUMOUR_KINDS
from drivergraph.model.design import check_design
from drivergraph.model.errors import InputError, UsageError, examples
from drivergraph.model.profiles import Profiles
from drivergraph.workflows.core.carriers import read_burden
from drivergraph.workflows.core.census import Census
from drivergraph.workflows.core.conditions import chosen_values, column_or_condition, one_spelling
from drivergraph.workflows.core.names import Names, as_list
from drivergraph.workflows.core.workspace import Workspace
from drivergraph.workflows.statistics.carriers import Genes, pull_targets, someone_has, strata_of
from drivergraph.workflows.statistics.judging import check_plot, with_notes

SAMPLE_KIND = "sample_kind"
_MOST_GROUPS, _MOST_NUMBERS = 50, 10
_ASSAYED_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class _Tumours:
    """`values` says each tumour's group. `person` is given where someone may have two tumours."""

    profiles: Profiles
    values: pd.Series
    person: pd.Series | None = None


def compare(
    workspace: Workspace,
    cohort: str,
    by: str,
    *,
    group: Names = None,
    paired: bool = False,
    stratify: str | None = None,
    plot: str | Path | None = None,
    oncoplot: str | Path | None = None,
    **which: Unpack[Genes],
) -> pd.DataFrame:
    """Carriers in the groups of `by`: a clinical column, a condition on one, a pool's cohort, or sample_kind."""
    from drivergraph.analytics.stats.compare import compare as test_groups

    check_plot(plot)
    check_plot(oncoplot)
    census, targets = pull_targets(workspace, cohort, **which)
    by_kind = by.strip().lower().replace("-", "_") == SAMPLE_KIND
    if paired and not by_kind:
        raise UsageError(f"--paired compares a patient's own samples. Use it with --by {SAMPLE_KIND}.")
    people = census.design.people
    tumours = _by_kind(census) if by_kind else _Tumours(people, column_or_condition(people.clinical, by))
    values = tumours.values.reindex(find_carriers(tumours.profiles, []).altered.index)
    groups, pairs = _groups(values, as_list(group)), None
    if tumours.person is not None:
        groups, pairs = _paired(groups, tumours.person, paired)
    kinds, narrowed = (census.kinds, []) if census.kinds else _comparable_kinds(tumours.profiles, groups)
    census = replace(census, kinds=kinds)
    carriers = find_carriers(tumours.profiles, targets, kinds, census.calls)
    if which.get("gene"):
        someone_has(carriers)
    strata = strata_of(tumours.profiles.clinical, stratify).drop(columns=values.name, errors="ignore")
    table, cautions = test_groups(tumours.profiles, carriers, groups, strata, pairs=pairs)
    if oncoplot:
        from drivergraph.reports.oncoplot import oncoplot as draw

        burden = read_burden(workspace.db, catalog.require(workspace.db, "cohort", cohort), tumours.profiles)
        draw(tumours.profiles, carriers, burden, f"{cohort} by {values.name}", groups=groups).save(oncoplot)
    if plot:
        from drivergraph.reports.stats_plots import comparison_plot

        comparison_plot(table).save(plot)
    return with_notes(
        table, [*narrowed, *census.notes(carriers), *_described(groups, pairs, strata), *cautions]
    )


def _by_kind(census: Census) -> _Tumours:
    """Each person's primary, recurrence and metastasis stand as patients of their own."""
    if census.calls is not None:
        raise UsageError(
            "A run judges one sample per patient, so --confident cannot compare kinds of sample."
        )
    cohort = census.cohort
    samples = cohort.samples.assign(kind_name=cohort.tumour_kinds).dropna(subset="kind_name")
    person = samples["patient"].replace(dict(census.design.person_of))
    samples = samples.assign(person=person, tumour=person + " " + samples["kind_name"])
    tumours = samples.drop_duplicates("tumour").set_index("tumour").rename_axis("patient")
    rows = cohort.alterations
    apart = replace(
        cohort,
        samples=samples.assign(patient=samples["tumour"])[list(cohort.samples)],
        alterations=rows.assign(patient=rows["sample"].map(samples.set_index("id")["tumour"])),
        clinical=cohort.clinical.reindex(tumours["patient"]).set_axis(tumours.index),
    )
    kinds = pd.Categorical(tumours["kind_name"], TUMOUR_KINDS[::-1])
    values = pd.Series(kinds, index=tumours.index, name=SAMPLE_KIND)
    return _Tumours(check_design(apart.profiles()).profiles, values, tumours["person"])


def _groups(values: pd.Series, chosen: list[str]) -> pd.Series:
    """Categories in the order of comparison. Tumours outside them have no value."""
    name, text = values.name, one_spelling(values)
    order = list(text[values.dropna().sort_values(kind="stable").index].unique())
    if chosen:
        order = as_list(chosen_values(text, chosen))
        if len(order) == 1:
            order.append(f"not {order[0]}")
            text = text.mask(text.notna() & (text != order[0]), order[1])
    elif pd.api.types.is_bool_dtype(values):
        order, text = [str(name), f"not {name}"], text.map({"True": name, "False": f"not {name}"})
    elif len(order) > (_MOST_NUMBERS if pd.api.types.is_numeric_dtype(values) else _MOST_GROUPS):
        example = f", or a condition such as --by '{name}>{order[len(order) // 2]}'"
        raise UsageError(
            f"{name} has {len(order):,} values, too many for groups. Choose some with --group"
            f"{example if pd.api.types.is_numeric_dtype(values) else ''}."
        )
    elif name == SAMPLE_KIND and len(order) > 2:
        order = [order[0], order[-1]]
    groups = text.where(text.isin(order)).astype(pd.CategoricalDtype(order))
    if groups.nunique() < 2:
        found = f"only {examples(groups.dropna().unique())}" if groups.notna().any() else "no value"
        raise InputError(f"A comparison needs two groups, and by {name} the assayed tumours have {found}.")
    return groups


def _comparable_kinds(profiles: Profiles, groups: pd.Series) -> tuple[list[str], list[str]]:
    """Else one deletion, in the only group with copy number, would leave the other with nobody assayed."""
    had = pd.DataFrame(
        {kind: groups.index.isin(ids) for kind, ids in assayed_for(profiles).items()}, groups.index
    )
    shares = had.groupby(groups, observed=True).mean()
    kinds = list(shares.columns[shares.min() >= _ASSAYED_SHARE])
    if not kinds or len(kinds) == shares.any().sum():
        return [], []
    return kinds, [
        f"Only {' or '.join(kinds)} is compared, as most of a group lacks the other assays. "
        "`alteration=` chooses otherwise."
    ]


def _paired(groups: pd.Series, person: pd.Series, only: bool) -> tuple[pd.Series, pd.Series]:
    if groups.nunique() > 2:
        raise UsageError("Kinds of sample are compared two at a time. Choose them with --group.")
    person = person[groups.dropna().index]
    pairs = person[person.duplicated(keep=False)]
    if only and pairs.empty:
        raise InputError(
            f"No patient has both a {' and a '.join(groups.cat.categories)} sample. Leave out --paired."
        )
    return groups.where(groups.index.isin(pairs.index)) if only else groups, pairs


def _described(groups: pd.Series, pairs: pd.Series | None, strata: pd.DataFrame) -> list[str]:
    sizes = examples((f"{name} {size:,}" for name, size in groups.value_counts(sort=False).items()), 12)
    outside = f"; in none {groups.isna().sum():,}" if groups.hasnans else ""
    within = f"compared with those of {' and the same '.join(['like burden', *strata])}"
    if pairs is None or pairs.empty:
        return [f"Groups: {sizes}{outside}. Tumours are {within}."]
    rest = f" The other tumours are {within}." if len(pairs) < groups.count() else ""
    return [
        f"Groups: {sizes}{outside}. {pairs.nunique():,} patients have both, and are their own controls.{rest}"
    ]

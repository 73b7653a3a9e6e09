"""Whom and what a ranking left out, and why."""

from collections.abc import Collection

import pandas as pd

from drivergraph.analytics.ranks import pairs_among
from drivergraph.model.errors import examples
from drivergraph.model.inputs import Inputs, Need
from drivergraph.model.lookup import among
from drivergraph.model.ranking import Ranking


def coverage(ranking: Ranking, inputs: Inputs, needs: Collection[Need], patients: pd.Index) -> list[str]:
    """Lines for a run's account. `patients` are all of the cohort, those with only a clinical row too."""
    profiles = inputs.profiles
    used = pd.Index(ranking.calls["patient"].unique())
    expression = None if "mutations" in needs and "expression" not in needs else profiles.expression
    having: dict[str, pd.Index | None] = {
        "were not sequenced": profiles.sequenced if "mutations" in needs else None,
        "have no personal edges": pd.Index(inputs.personal_edges.edges["patient"].unique())
        if inputs.personal_edges
        else None,
        "have no tumour expression": expression.values.columns if expression else None,
        "have no non-silent mutation": pd.Index(profiles.mutated["patient"].unique())
        if "mutations" in needs
        else None,
    }
    skipped = patients.difference(used)
    lines = [f"Patients: {len(used):,} ranked, {len(skipped):,} skipped."]
    lines += _by_reason(skipped, having, "have no gene that the method can score")

    mutated = profiles.mutated[among(profiles.mutated["patient"], used)]
    missed = mutated["gene"][~pairs_among(mutated, ranking.calls)]
    if len(mutated):
        lines.append(
            f"Mutated genes of ranked patients: {len(mutated) - len(missed):,} scored, {len(missed):,} not."
        )
    having = {
        "are not in the network": inputs.network.genes if inputs.network else None,
        "have no expression": expression.values.index if expression else None,
    }
    return lines + _by_reason(pd.Index(missed), having, "are not in the method's list for their patient")


def _by_reason(left_out: pd.Index, having: dict[str, pd.Index | None], otherwise: str) -> list[str]:
    """Each name counts under the first thing that it lacks, and the commonest are the examples."""
    lines = []
    for reason, present in {**having, otherwise: left_out[:0]}.items():
        if present is not None and (lacking := ~among(left_out, present)).any():
            commonest = left_out[lacking].sort_values().value_counts().index
            lines.append(f"  {lacking.sum():,} {reason}: {examples(commonest)}")
            left_out = left_out[~lacking]
    return lines

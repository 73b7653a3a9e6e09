"""A call's evidence in plain sentences."""

import pandas as pd

from drivergraph.analytics.integrated.events import CHANNEL_OF, MISSENSE

SUPPORTING = 0.1
NEIGHBOURS_SHOWN = 10


def verdict(calls: pd.DataFrame, threshold: float) -> str:
    """Where one patient's list stops."""
    if calls.empty:
        return "No confident driver: there is no non-silent mutation."
    if calls["probability"].isna().all():
        return "The run gives no probabilities, so it cannot say where this list stops."
    confident = calls[calls["confident"]]
    if confident.empty:
        best = calls.loc[calls["probability"].idxmax()]
        return (
            f"No confident driver: the likeliest, {best['gene']} (rank {best['rank']}), has probability "
            f"{_chance(best['probability'])}."
        )
    return f"Confident drivers (probability {threshold:g} or more): {', '.join(confident['gene'])}."


def findings(call: pd.Series, sequenced: int) -> list[str]:
    tested = "" if pd.isna(call["q_value"]) else f" The gene's q-value is {_small(call['q_value'])}."
    sentences = [
        f"Non-silent mutations of {call['gene']} in the cohort's {sequenced:,} sequenced patients: "
        f"{_counts(call, '')}. Truncating ones: {_counts(call, '_truncating')}.{tested}",
        "This tumour has too few calls to tell its burden, so a typical one was assumed."
        if call.get("burden_assumed")
        else f"This tumour has {call['burden']:.1f} times the typical burden of mutations of this kind.",
    ]
    if pd.notna(call["probability"]):
        sentences.append(
            "The probability that such a mutation in such a tumour is in excess of background is "
            f"{_chance(call['probability'])}"
            f": {'' if call['confident'] else 'not '}a confident call."
        )
    return sentences


def parts(call: pd.Series, gene: pd.Series) -> pd.DataFrame:
    """evidence, added and why, the largest first. `gene` is the gene's row of the fitted model."""
    missense = CHANNEL_OF[call["consequence"]] == MISSENSE
    kind = "missense" if missense else "truncating"
    hub = f"{gene['degree']:,.0f} neighbours, worth {gene['effective_size']:,.0f} that are not linked to each other"
    around = f"{gene['neighbour_support']:.1f} neighbours in excess, against {gene['expected_support']:.1f} by chance"
    same = f"other patients with a missense mutation at this residue: {call['same_residue']:,}"
    why = {
        "excess": f"{_counts(gene, '')}; with their kinds and places, {_factor(gene['log_factor'])}",
        "truncation": f"{_counts(gene, '_truncating')}; {_factor(gene['truncating_log_factor'])}",
        "consequence": f"counted as {kind}; for an excess of that kind, {_factor(gene[f'{kind}_log_factor'])}",
        "recurrence": same if missense else "counted for missense mutations only",
        "hub": hub if gene["degree"] else "not in the network",
        "neighbours": around if gene["degree"] else "not in the network",
        "constraint": _above("less tolerant of loss than {} of genes", gene["constraint"]),
        "expression": _expression(call, gene),
        "known": "learned from known drivers, by a model that never saw this gene's label",
    }
    rows = [(name, call[f"from_{name}"], text) for name, text in why.items() if f"from_{name}" in call]
    table = pd.DataFrame(rows, columns=["evidence", "added", "why"])
    return table.sort_values("added", ascending=False, kind="stable", ignore_index=True)


def supporting(neighbours: pd.DataFrame, mutated: pd.Series) -> pd.DataFrame:
    """Of these rows of the fitted model, the ones that lend most support."""
    best = (
        neighbours[neighbours["support"] >= SUPPORTING].sort_index().nlargest(NEIGHBOURS_SHOWN, "log_factor")
    )
    table = best[["observed", "expected", "q_value"]].assign(mutated_here=best.index.isin(mutated))
    return table.rename_axis("neighbour").reset_index()


def _counts(gene: pd.Series, kind: str) -> str:
    return f"{gene[f'observed{kind}']:,.0f} observed against {gene[f'expected{kind}']:.1f} expected"


def _expression(call: pd.Series, gene: pd.Series) -> str:
    cohort = _above("above {} of genes in the cohort", gene["expression_level"])
    if pd.isna(own := call.get("own_expression")):
        return cohort
    here = _above("above {} of genes in this tumour", own)
    return here if pd.isna(gene["expression_level"]) else f"{here}; {cohort}"


def _above(template: str, share: float) -> str:
    return "not available" if pd.isna(share) else template.format(f"{int(100 * share)}%")


def _factor(log_factor: float) -> str:
    return f"log Bayes factor {log_factor:.1f}"


def _small(value: float) -> str:
    return "under 1e-10" if value < 1e-10 else f"{value:.2g}"


def _chance(value: float) -> str:
    return "over 0.99" if value > 0.99 else "under 0.01" if value < 0.01 else f"{value:.2f}"

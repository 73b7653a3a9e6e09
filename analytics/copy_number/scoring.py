"""Each event's likeliest target, its probability and the parts of its score."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from drivergraph.analytics.arrays import Floats, Ints
from drivergraph.analytics.copy_number.events import KINDS, Events
from drivergraph.analytics.copy_number.model import PEAK_REACH, CopyModel
from drivergraph.analytics.gene_context import GeneContext
from drivergraph.model.lookup import positions

COHORT, ATLAS, ATLAS_PEAK, SUMMIT = 0.3, 0.8, 0.55, 0.6
MUTATIONS, NEIGHBOURS, CONSTRAINT, EXPRESSION, SECOND_HIT = 3.0, 2.4, 4.0, 0.7, 1.0
LENGTH, FRAGILE, AT_END, SHOULDER = 0.1, 0.1, 1.0, 0.8
# The weights of the event's probability, and of the part of it that the peaks give to this gene.
PROBABILITY, OWN_PROBABILITY = 6.0, 5.0
# Below these, one focal frequency or rate is as good as another.
NEGLIGIBLE_FOCAL, NEGLIGIBLE_RATE = 0.001, 0.0002
OTHERS_LISTED = 10
NAMED_PEAK_COLUMNS = {
    **dict.fromkeys(["gene", "alteration", "chromosome", "first_gene", "last_gene"], "str"),
    **{"carriers": "int64", "frequency": "float64", "confident_carriers": "int64", "log_factor": "float64"},
}


def score_events(
    events: Events, model: CopyModel, context: GeneContext, mutated: pd.DataFrame
) -> pd.DataFrame:
    """A row for each event, in their order. `mutated` has patient, gene and the mutation's probability."""
    table, event, place, genes = events.table, events.event, events.place, model.genome.genes
    kind = table["kind"].to_numpy()
    cell = kind[event] * len(genes) + place
    rate = model["rate"].ravel()[cell] if model.has("rate") else np.full(len(cell), np.nan)
    odds = rate * table["lift"].to_numpy()[event]
    all_odds = np.bincount(event, odds, len(table))
    probability = all_odds / (1 + all_odds)

    parts = {name: values.ravel()[cell] for name, values in _gene_parts(model, context).items()}
    parts["from_variant"] = np.nan_to_num(
        PROBABILITY * probability[event] ** 3 + OWN_PROBABILITY * odds / (1 + all_odds[event])
    )
    parts["from_second_hit"] = SECOND_HIT * _second_hits(events, genes, mutated)
    # By event, and then by falling score to six decimals. One whole number sorts far quicker than two keys.
    order = np.argsort(event * 2**32 - np.rint(sum(parts.values()) * 1e6).astype(np.int64), kind="stable")
    behind = np.arange(len(order)) - np.searchsorted(event, table.index)[event]
    target, listed = order[behind == 0], order[(behind > 0) & (behind <= OTHERS_LISTED)]
    parts = {name: values[target] for name, values in parts.items()}
    parts["from_focality"] -= LENGTH * np.log(table["size"].to_numpy())

    first, last = genes[table["first"]], genes[table["last"]]
    chromosome = pd.Index(model.genes["chromosome"])[table["first"]]
    others = pd.Series(genes[place[listed]] + ",").groupby(event[listed]).sum().str.rstrip(",")
    return pd.DataFrame(
        {
            "patient": table["patient"],
            "gene": genes[place[target]],
            "alteration": pd.Index(KINDS)[kind],
            "probability": probability,
            "event_genes": table["genes"],
            "other_genes": others.reindex(table.index).astype("str"),
            "region": chromosome + ": " + first.where(first == last, first + " to " + last),
            "tumour_events": table["tumour_events"],
            **_evidence(model, kind, place[target]),
            **parts,
        }
    )


def _gene_parts(model: CopyModel, context: GeneContext) -> dict[str, Floats]:
    """Kinds by places."""
    genome, gene = model.genome, context.of(model.genome.genes)
    parts = {
        "from_mutations": MUTATIONS * context.fitting(genome.genes),
        "from_neighbours": NEIGHBOURS * gene["nearby"].to_numpy(),
        "from_constraint": CONSTRAINT * gene["constraint"].to_numpy(),
        "from_focality": -FRAGILE * np.log1p(genome.span / 300_000) - AT_END * np.exp(-genome.from_end / 5),
    }
    weights = {"focal": ("from_excess", COHORT), "atlas_focal": ("from_prior", ATLAS)}
    present = [measure for measure in weights if model.has(measure)]
    for measure in present:
        # Either kind of recurrence stands in for the other.
        name, weight = weights[measure] if len(present) == 2 else (weights[measure][0], COHORT + ATLAS)
        height = np.log(model[measure] + NEGLIGIBLE_FOCAL)
        parts[name] = weight * (
            height - np.log(model[measure].mean(axis=1, keepdims=True) + NEGLIGIBLE_FOCAL)
        )
        below_summit = height - genome.highest_within(height, PEAK_REACH)
        parts["from_focality"] = parts["from_focality"] + SUMMIT / len(present) * below_summit
    if model.has("atlas_rate"):
        height = np.log1p(model["atlas_rate"] / NEGLIGIBLE_RATE)
        parts["from_prior"] += ATLAS_PEAK * height
        parts["from_focality"] += SHOULDER * (height - genome.highest_within(height, PEAK_REACH))
    if model.has("follows"):
        follows = pd.DataFrame(model["follows"].T).clip(0, 2)
        parts["from_expression"] = EXPRESSION * (follows - follows.median()).fillna(0).to_numpy().T
    return {name: np.broadcast_to(values, (len(KINDS), len(gene))) for name, values in parts.items()}


def _second_hits(events: Events, genes: pd.Index, mutated: pd.DataFrame) -> Floats:
    """For each called gene, the probability of the same tumour's mutation in it."""
    tumour, patients = pd.factorize(events.table["patient"])
    theirs, place = positions(mutated["patient"], patients), positions(mutated["gene"], genes)
    known = (theirs >= 0) & (place >= 0)
    hits = pd.Series(mutated["probability"].to_numpy(np.float64), theirs * len(genes) + place)[known]
    return np.asarray(hits.reindex(tumour[events.event] * len(genes) + events.place).fillna(0))


def _evidence(model: CopyModel, kind: Ints, place: Ints) -> dict[str, ArrayLike]:
    """What a call repeats of its target's row, so that one relationship explains it."""
    evidence: dict[str, ArrayLike] = {}
    if model.has("frequency"):
        assayed = model.genes["assayed"].to_numpy()[place]
        carriers = np.round(model["frequency"][kind, place] * assayed).astype(np.int64)
        evidence |= {"copy_carriers": carriers, "copy_assayed": assayed}
    if model.has("atlas_focal"):
        focal = model["atlas_focal"]
        evidence["atlas_fold"] = focal[kind, place] / np.maximum(focal.mean(axis=1), 1e-12)[kind]
    if model.has("follows"):
        evidence["expression_follows"] = model["follows"][kind, place]
    return evidence


def named_peaks(model: CopyModel, events: Events, scored: pd.DataFrame, confident: float) -> pd.DataFrame:
    """The peaks, each named for the gene that its events most often name. `scored` is of these `events`."""
    assert model.peaks is not None
    genes, rows = model.genome.genes, []
    kind, first, last, size = events.table[["kind", "first", "last", "size"]].to_numpy().T
    place, probability = positions(scored["gene"], genes), scored["probability"].to_numpy()
    for peak in model.peaks.sort_values("log_factor", ascending=False).itertuples():
        over = (kind == peak.kind) & (first <= peak.summit) & (last >= peak.summit)
        votes = probability[over] / (size[over] + np.abs(place[over] - peak.summit))
        target = int(np.bincount(place[over], votes).argmax())
        frequency = model.genes[f"{KINDS[peak.kind]}_frequency"].iloc[target]
        named = (kind == peak.kind) & (place == target)
        rows.append(
            (
                *(genes[target], KINDS[peak.kind], model.genes["chromosome"].iloc[target]),
                *(genes[peak.first], genes[peak.last], round(frequency * events.assayed[target]), frequency),
                *((probability[named] >= confident).sum(), peak.log_factor),
            )
        )
    peaks = pd.DataFrame(rows, columns=list(NAMED_PEAK_COLUMNS)).astype(NAMED_PEAK_COLUMNS)
    return peaks.drop_duplicates(["gene", "alteration"], ignore_index=True)

"""Amplifications, deletions and fusions, joined with mutations into one ranking.

A patient's gene keeps one row. Its score and parts are those of its best-scoring alteration, `scored_as`, and
its probability is that at least one of them is selected.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from drivergraph.analytics.atlas.rearrangements import Rearrangements, genome_of
from drivergraph.analytics.copy_number.model import CopyModel, before_cohort, with_cohort
from drivergraph.analytics.copy_number.scoring import named_peaks, score_events
from drivergraph.analytics.fusions.model import FusionModel
from drivergraph.analytics.fusions.scoring import score_fusions
from drivergraph.analytics.gene_context import GeneContext
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.scoring import Weights, parts_of, total
from drivergraph.analytics.ranks import rank_calls, rank_genes
from drivergraph.model.atlas import Atlas
from drivergraph.model.errors import examples
from drivergraph.model.inputs import Inputs
from drivergraph.model.lookup import among
from drivergraph.model.profiles import Profiles
from drivergraph.model.ranking import Ranking

ALTERATIONS = ("mutation", "amplification", "deletion", "fusion")
# A gene joins the cohort's list when it is the confident target in this many patients.
LISTED_CARRIERS = 2
_CARRIERS = {"amplification": "amplified", "deletion": "deleted", "fusion": "fused"}
_KEYS = ["patient", "gene"]
_NO_CALLS = {
    "patient": "str",
    "gene": "str",
    "protein_change": "str",
    "probability": "float64",
    "score": "float64",
}


def no_calls() -> pd.DataFrame:
    return pd.DataFrame(columns=list(_NO_CALLS)).astype(_NO_CALLS)


def in_people(inputs: Inputs, atlas: Atlas | None) -> Rearrangements:
    """The events and fusions that count as evidence."""
    return inputs.stage(
        "rearrangements",
        atlas and atlas.name,
        lambda: Rearrangements.of(inputs.design.people, inputs.positions, atlas),
    )


def with_atlas_models(model: CohortModel, atlas: Atlas, cancer: str | None) -> CohortModel:
    """Able to judge copy number and fusions by the atlas alone."""
    copies = before_cohort(genome_of(None, atlas), atlas, cancer)
    return replace(model, copies=copies, fusions=FusionModel.fit(None, atlas))


def with_other_kinds(
    ranking: Ranking, model: CohortModel, inputs: Inputs, atlas: Atlas | None, weights: Weights
) -> Ranking:
    """`ranking` is of the cohort's mutations, and `atlas` lacks the sources that share its patients."""
    design, found = inputs.design, in_people(inputs, atlas)
    if found.genome is None:
        model = with_atlas_models(model, atlas, design.profiles.cancer) if atlas else model
        calls, genes = (table.assign(alteration="mutation") for table in (ranking.calls, ranking.genes))
        return replace(ranking, calls=calls, genes=genes, fitted=model.tables())
    context = GeneContext.of_model(model.genes)
    copies = before_cohort(found.genome, atlas, design.profiles.cancer)
    if found.events:
        copies = with_cohort(copies, found.events, context, design.people.expression)
    model = replace(model, copies=copies, fusions=FusionModel.fit(found.ends, atlas))
    counted = _scored(found, model, ranking.calls, counted=True)
    if found.events:
        peaks = named_peaks(copies, found.events, counted[0], weights.confident)
        model = replace(model, copies=replace(copies, peaks=peaks))
    others = _weighed(counted, model, weights)
    genes = _ranked_genes(ranking.genes, others, weights)
    if design.repeats:
        others = pd.concat([others, _of_repeats(inputs, found, model, ranking.calls, weights)])
    calls = _joined(ranking.calls, others, weights)
    people = calls[["gene", "confident"]][~calls["patient"].isin(design.repeats)].groupby("gene")
    genes = genes.assign(
        carriers=genes["gene"].map(people.size()).fillna(0).astype("int64"),
        confident_carriers=genes["gene"].map(people["confident"].sum()).fillna(0).astype("int64"),
    )
    confident = int(calls.loc[calls["confident"], "patient"].nunique())
    assayed = design.profiles.assayed.union(calls["patient"].unique())
    summary = {"patients_with_confident_driver": confident, "listed_genes": int(genes["listed"].sum())}
    notes = [
        f"{confident:,} of {len(assayed):,} assayed patients have a confident driver.",
        *_notes(design.profiles, found, others, weights),
        *(note for note in ranking.notes if not note.endswith("have a confident driver.")),
    ]
    return Ranking(calls, genes, fitted=model.tables(), summary={**ranking.summary, **summary}, notes=notes)


def with_newcomers(
    calls: pd.DataFrame, profiles: Profiles, model: CohortModel, weights: Weights
) -> pd.DataFrame:
    """`calls` are those of the new tumours' mutations."""
    found = Rearrangements.of(profiles, genome=model.copies.genome if model.copies else None)
    if found.genome is None:
        return calls.assign(alteration="mutation")
    model = replace(
        model,
        copies=model.copies or CopyModel(found.genome.table),
        fusions=model.fusions or FusionModel.fit(None, None),
    )
    return _joined(calls, _weighed(_scored(found, model, calls, counted=False), model, weights), weights)


def _of_repeats(
    inputs: Inputs, found: Rearrangements, model: CohortModel, calls: pd.DataFrame, weights: Weights
) -> pd.DataFrame:
    """A person's further samples are no evidence, and their person's own fusions are no recurrence."""
    design = inputs.design
    more = Rearrangements.of(design.profiles.of_patients(design.repeats), genome=found.genome)
    counted: pd.Series | bool = False
    if more.ends is not None and found.ends is not None:
        same = ["patient", "gene", "partner"]
        theirs = more.ends[same].assign(patient=more.ends["patient"].map(design.person_of))
        counted = (
            theirs.merge(found.ends[same].drop_duplicates(), how="left", indicator=True)["_merge"] == "both"
        )
    return _weighed(_scored(more, model, calls, counted=counted), model, weights)


def _scored(
    found: Rearrangements, model: CohortModel, mutated: pd.DataFrame, *, counted: pd.Series | bool
) -> list[pd.DataFrame]:
    """The events' rows and the fusions' rows, of those that there are."""
    assert model.copies and model.fusions
    context, tables = GeneContext.of_model(model.genes), []
    if found.events:
        tables.append(score_events(found.events, model.copies, context, mutated))
    if found.ends is not None:
        ends = found.ends.assign(counted=counted)
        tables.append(score_fusions(ends, model.fusions, model.copies.genome, context))
    return tables


def _weighed(tables: list[pd.DataFrame], model: CohortModel, weights: Weights) -> pd.DataFrame:
    """A weight that is not at its default scales the part of that name in every kind."""
    table = pd.concat([no_calls().assign(alteration=""), *map(_nullable, tables)], ignore_index=True)
    for name, field in Weights.model_fields.items():
        if f"from_{name}" in table:
            table[f"from_{name}"] *= getattr(weights, name) / field.default
    if "from_known" in model.genes:
        table["from_known"] = table["gene"].map(model.genes["from_known"])
    return table.assign(score=total(table))


def _nullable(table: pd.DataFrame) -> pd.DataFrame:
    """Whole numbers and booleans stay such beside the missing values of another kind's rows."""
    kinds = {"int64": "Int64", "bool": "boolean"}
    return table.astype({name: kinds[str(kind)] for name, kind in table.dtypes.items() if str(kind) in kinds})


def _joined(mutations: pd.DataFrame, others: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    mutations = _nullable(mutations.drop(columns=["rank", "confident"], errors="ignore"))
    calls = _one_row_each(
        pd.concat([mutations.assign(alteration="mutation"), others], ignore_index=True), _KEYS
    )
    return rank_calls(calls.assign(confident=calls["probability"] >= weights.confident))


def _one_row_each(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Evidence comes from whichever of a gene's rows has it."""
    rows = rows.fillna(dict.fromkeys(parts_of(rows), 0.0)).assign(scored_as=rows["alteration"])
    several = rows.duplicated(keys, keep=False)
    shared = rows[several].sort_values("score", ascending=False, kind="stable")
    merged = shared.groupby(keys).first()
    kinds = pd.get_dummies(shared["alteration"]).groupby([shared[key] for key in keys]).any()
    kinds = kinds.reindex(columns=list(ALTERATIONS), fill_value=False)
    merged["alteration"] = pd.array(
        [",".join(kinds.columns[row]) for row in kinds.to_numpy(bool)], dtype="str"
    )
    if "probability" in rows:
        merged["probability"] = 1 - (1 - shared.set_index(keys)["probability"]).groupby(keys).prod(
            min_count=1
        )
    rows = rows[~several]  # frees the whole table, which is large, before the next copy is made
    return pd.concat([rows, merged.reset_index()], ignore_index=True)


def _ranked_genes(mutated: pd.DataFrame, others: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    """A gene's row for another kind has the mean parts of its calls. It stands if it is listed or not mutated."""
    others = others.assign(listed=others["probability"] >= weights.confident)
    parts = [part for part in parts_of(others) if part != "from_variant"]
    by_kind = others.groupby(["gene", "alteration"])
    rows = by_kind[parts].mean().assign(listed=by_kind["listed"].sum() >= LISTED_CARRIERS).reset_index()
    rows = rows[rows["listed"] | ~among(rows["gene"], mutated["gene"])].assign(score=total)
    mutated = _nullable(mutated.drop(columns="rank", errors="ignore")).assign(alteration="mutation")
    rows = pd.concat([mutated, rows], ignore_index=True)
    genes = _one_row_each(rows, ["gene"])
    genes["listed"] = among(genes["gene"], rows["gene"][rows["listed"].astype(bool)])
    for kind, column in _CARRIERS.items():
        if len(theirs := others.loc[others["alteration"] == kind, "gene"]):
            genes[column] = theirs.value_counts().reindex(genes["gene"], fill_value=0).to_numpy(np.int64)
    return rank_genes(genes, first="listed")


def _notes(profiles: Profiles, found: Rearrangements, others: pd.DataFrame, weights: Weights) -> list[str]:
    assert found.genome
    notes, fused = [], others["alteration"] == "fusion"
    confident = others["probability"] >= weights.confident
    if found.events:
        notes.append(
            f"Copy number: {len(found.events.place):,} calls of {len(profiles.with_copy_number):,} patients form "
            f"{len(found.events.table):,} events, of which {(confident & ~fused).sum():,} are confident."
        )
        called = pd.Index(profiles.copy_changes["gene"].unique())
        if len(unplaced := called.difference(found.genome.genes)):
            advice = " Load the genes' positions." if 2 * len(unplaced) > len(called) else ""
            notes.append(
                f"{len(unplaced):,} genes with copy calls are non-coding or have no known position, and are not "
                f"ranked: {examples(unplaced)}.{advice}"
            )
    if found.ends is not None:
        notes.append(
            f"Fusions: {fused.sum():,} in {len(profiles.with_fusions):,} patients, of which "
            f"{(confident & fused).sum():,} are confident."
        )
    return notes

"""New tumours from their files, judged by a fitted model or by an atlas. Nothing here may import Neo4j's driver."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from drivergraph.analytics.atlas.builtin import CREDIT
from drivergraph.analytics.integrated.alone import model_for
from drivergraph.analytics.integrated.artefacts import germline_warning
from drivergraph.analytics.integrated.events import coding_calls
from drivergraph.analytics.integrated.newcomers import score_newcomers, with_genes
from drivergraph.analytics.integrated.saved import FittedModel
from drivergraph.analytics.integrated.scoring import Weights
from drivergraph.analytics.ranks import mark_mutated
from drivergraph.loaders.names import Resolver
from drivergraph.loaders.reading import NO_NAME_TABLE, listing
from drivergraph.loaders.reference.knowledge import Sources
from drivergraph.loaders.tables.files import Source
from drivergraph.model.account import Account
from drivergraph.model.atlas import BUILT_IN, Atlas
from drivergraph.model.design import check_design
from drivergraph.model.errors import InputError, UsageError, examples
from drivergraph.model.explanation import Explanations, Origin, Scored
from drivergraph.model.profiles import Profiles
from drivergraph.model.reference import GeneNames
from drivergraph.model.run_record import RunRecord
from drivergraph.model.stopwatch import phase
from drivergraph.workflows.core.names import Names, as_list
from drivergraph.workflows.core.unstored import unstored, unstored_run
from drivergraph.workflows.loading.inputs import LoadedInputs, read_inputs
from drivergraph.workflows.ranking.explainer import Explainer, GraphFacts
from drivergraph.workflows.scoring.references import KnowledgeFiles, References, atlas_at, with_files

ALTERATION_FILES = ("mutations", "copy_number", "fusions")


class TumourOptions(KnowledgeFiles, total=False):
    """The files of new tumours, and what to judge them by."""

    mutations: Source | None
    expression: Source | None
    copy_number: Source | None
    fusions: Source | None
    samples: Source | None
    panels: str | Path | Sequence[str | Path] | None
    columns: Mapping[str, str] | None
    keep_filters: str | Sequence[str] | None
    gene_tables: Sources
    cancer: str | None
    disease: str | None
    atlas: str | Path | None
    model: str | Path | FittedModel | None


@dataclass(frozen=True, eq=False)
class Newcomers:
    explainer: Explainer
    fitted: FittedModel
    names: GeneNames | None
    origin: Origin
    account: Account

    def scored(self, genes: list[str] | None, facts: GraphFacts | None = None) -> Scored:
        explainer = self.explainer
        tumours = Explanations(list(explainer.verdicts), partial(explainer.tumour, genes=genes, facts=facts))
        return Scored(tumours, self.account, explainer.ranking, explainer.verdicts, self.origin)

    def genes_called(self, names: Names) -> list[str]:
        """The symbols that these names would have in a file."""
        resolver = Resolver(self.names)
        known = self.fitted.evidence.genes.index.union(self.explainer.profiles.alterations["gene"].unique())
        symbols = []
        for name in as_list(names):
            symbol = resolver.resolve(pd.Series([name])).fillna("").iloc[0]
            found = [*known[known.str.upper() == symbol.upper()]] or resolver.candidates(symbol)
            if symbol not in found and len(found) != 1:
                advice = f"It may mean {examples(found)}." if found else "Check its spelling."
                raise UsageError(f"There is no gene '{name}'. {advice}")
            symbols.append(symbol if symbol in found else found[0])
        return as_list(symbols)


def score_alone(
    options: TumourOptions,
    genes: Names = None,
    top: int = 5,
    stored: References | None = None,
    atlas: Atlas | None = None,
) -> Scored:
    """Against the `model` or `atlas` of the options. A graph may lend its `stored` references, and that `atlas`."""
    model, named = options.get("model"), options.get("atlas")
    if model is not None and named is not None:
        raise UsageError("A model has its own atlas. Give `model=` or `atlas=`, and not both.")
    with phase("pull"):
        judge = (
            FittedModel.read(model) if isinstance(model, str | Path) else model or atlas or atlas_at(named)
        )
    found = rank_newcomers(options, judge, top, stored)
    return found.scored(None if genes is None else found.genes_called(genes))


def rank_newcomers(
    options: TumourOptions,
    judge: FittedModel | Atlas,
    top: int,
    stored: References | None = None,
    members: Collection[str] = (),
) -> Newcomers:
    """`members` are the patients that a fitted model rests on, where they are known."""
    with phase("read"):
        stored = stored or References()
        loaded = _read_tumours(options, stored)
        profiles, account = loaded.data.profiles, loaded.account
        if NO_NAME_TABLE in account.notes:
            account.notes.remove(NO_NAME_TABLE)
            account.notes += _unknown_genes(profiles, judge)
        references = with_files(stored, options, loaded.names, account)
        if used := [str(item) for item in references.items if item.node_id]:
            account.notes.append(f"From the graph: the {examples(used, 10)}.")
    with phase("compute"):
        profiles = _with_panels(profiles, account)
        coding = coding_calls(profiles.mutations)
        fitted = _of_atlas(profiles, judge, account) if isinstance(judge, Atlas) else judge
        fitted = replace(fitted, evidence=with_genes(fitted.evidence, coding["gene"], fitted.weights))
        calls = mark_mutated(score_newcomers(profiles, fitted.evidence, fitted.weights), profiles)
        account.notes += [*germline_warning(coding), *_cautions(profiles, calls, members)]
    explainer = Explainer(
        fitted.run,
        fitted,
        list(profiles.assayed),
        profiles,
        calls,
        references.knowledge,
        top,
        options.get("disease"),
    )
    return Newcomers(
        explainer, fitted, loaded.names, Origin(fitted.run, fitted.inputs, references.items), account
    )


def _read_tumours(options: TumourOptions, stored: References) -> LoadedInputs:
    if all(options.get(kind) is None for kind in ALTERATION_FILES):
        raise UsageError("Give the tumour's `mutations=`, `copy_number=` or `fusions=`.")
    named = (*ALTERATION_FILES, "expression", "samples", "panels", "columns", "keep_filters", "cancer")
    given: dict[str, Any] = {
        key: value for key, value in options.items() if key in named and value is not None
    }
    tables = options.get("gene_tables")
    loaded = read_inputs(**given, genes=list(stored.gene_tables) if tables is None else tables)
    if loaded.data.profiles.assayed.empty:
        raise InputError(f"The files are of no tumour sample.\n{loaded.account}")
    return loaded


def _unknown_genes(profiles: Profiles, judge: FittedModel | Atlas) -> list[str]:
    """The lack of a name table matters only for names that the judge has never met."""
    what, known = (
        ("atlas", judge.genes) if isinstance(judge, Atlas) else ("model", judge.evidence.genes.index)
    )
    unknown = sorted(set(profiles.alterations["gene"]).difference(known))
    advice = " If some are old symbols, give HGNC's name table with --genes FILE."
    return [listing(f"Genes that the {what} does not know", unknown) + advice] if unknown else []


def _with_panels(profiles: Profiles, account: Account) -> Profiles:
    """Each tumour is judged by itself, so samples of one person do no harm. An undeclared panel would."""
    checked = check_design(profiles).profiles
    inferred = [patient for patient in checked.panel_of if patient not in profiles.panel_of]
    if inferred:
        account.notes.append(
            f"The calls of {examples(inferred)} keep to few genes, so they count as a gene panel's. "
            "To declare the panel, give its genes with --panel FILE."
        )
    if lifted := [patient for patient in profiles.panel_of if patient not in checked.panel_of]:
        account.notes.append(
            f"Most calls of {examples(lifted)} are off the panel, so they count as an exome's."
        )
    return checked


def _of_atlas(profiles: Profiles, atlas: Atlas, account: Account) -> FittedModel:
    weights = Weights.model_validate({"atlas": atlas.name})
    evidence, notes = model_for(profiles, atlas, weights)
    account.notes += notes
    if profiles.cancer is None:
        account.notes.append("No cancer type was named (--cancer CODE), so all types count alike.")
    parameters = {**weights.model_dump(mode="json"), "cancer": profiles.cancer}
    run = unstored_run(atlas.name, RunRecord("", "integrated", "computed", parameters=parameters))
    credit = CREDIT if atlas.name == BUILT_IN else None
    return FittedModel(evidence, run, [unstored("atlas", atlas.name, credit=credit)])


def _cautions(profiles: Profiles, calls: pd.DataFrame, members: Collection[str]) -> list[str]:
    notes = []
    if len(inside := profiles.assayed.intersection(list(members))):
        notes.append(
            f"The cohort also has {examples(inside)}. A tumour in both counts as its own recurrence."
        )
    if len(sparse := calls.loc[calls["burden_assumed"], "patient"].unique()):
        notes.append(
            f"{examples(sparse)} had too few calls for an exome, so a typical burden was assumed. "
            "If a panel was sequenced, give its genes with --panel FILE."
        )
    return notes

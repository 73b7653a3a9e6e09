"""A cohort from its files to a folder of results, with no server and no state."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from drivergraph.analytics.coverage import coverage
from drivergraph.analytics.expression import with_expression
from drivergraph.analytics.integrated.method import INTEGRATED
from drivergraph.analytics.integrated.saved import FittedModel
from drivergraph.analytics.knowledge.diseases import cancer_named
from drivergraph.analytics.knowledge.findings import Findings
from drivergraph.loaders.reference.knowledge import Sources
from drivergraph.model.account import Account
from drivergraph.model.atlas import BUILT_IN, NO_ATLAS
from drivergraph.model.burden import burden
from drivergraph.model.domains import DOMAIN_COLUMNS
from drivergraph.model.errors import ConflictError, UsageError, examples
from drivergraph.model.explanation import Origin
from drivergraph.model.inputs import Inputs
from drivergraph.model.item import Item
from drivergraph.model.knowledge import EFFECT_COLUMNS
from drivergraph.model.mutations import with_columns
from drivergraph.model.ranking import Ranking, ranks_first
from drivergraph.model.run_record import RunRecord
from drivergraph.model.stopwatch import phase
from drivergraph.reports.files import check_writable, write_text, write_tsv, written_whole
from drivergraph.workflows.core.census import Census
from drivergraph.workflows.core.unstored import unstored, unstored_run
from drivergraph.workflows.loading.inputs import LoadedInputs
from drivergraph.workflows.reporting.cohort_page import cohort_page
from drivergraph.workflows.reporting.figures import Figures, Proteins
from drivergraph.workflows.scoring.references import KnowledgeFiles, References, atlas_at, with_files

DRIVERS, GENES, REPORT, ACCOUNT = "drivers.tsv", "genes.tsv", "report.html", "account.txt"
DRUGS, MODEL = "drugs.tsv", "cohort.model"
_FIRST_LINE = "The account of drivergraph rank"


def rank(
    inputs: LoadedInputs,
    out: str | Path,
    *,
    gene_sets: Sources = None,
    hotspots: Sources = None,
    variants: Sources = None,
    drugs: Sources = None,
    atlas: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    name: str | None = None,
    save_model: bool = False,
) -> Account:
    """Rank a cohort with the integrated method, and write its tables and report. No graph is opened.

    Args:
        inputs: What `read_inputs` returned.
        out: The folder for drivers.tsv, genes.tsv, report.html and account.txt. It is made if need be.
        gene_sets, hotspots, variants, drugs: Curated knowledge to show beside the ranking. No score rests on it.
            With `drugs`, each patient's evidence is written to drugs.tsv.
        atlas: The file of an atlas, or "none". Default: the built-in one.
        settings, seed: As in `DriverGraph.run`.
        name: What the report calls the cohort. Default: the folder's name.
        save_model: Also write cohort.model, which `score` takes.

    Returns:
        The account of the files and of the run.

    Example:
        >>> rank(read_inputs(mutations="lung.maf", cancer="LUAD"), "lung")
    """
    folder = _checked_folder(out)
    with phase("read"):
        read = Account([*inputs.account.files], [*inputs.account.notes])
        files = KnowledgeFiles(gene_sets=gene_sets, hotspots=hotspots, variants=variants, drugs=drugs)
        references = with_files(References(), files, inputs.names, read)
        data, checked = _with_atlas(inputs.data, settings or {}, atlas)
    with phase("compute"):
        ranking = INTEGRATED.run(data, seed=seed, **checked)
        patients = pd.Index(inputs.cohort.patients)
        notes = [*coverage(ranking, data, INTEGRATED.needs, patients), *ranking.notes]
        ranking = replace(ranking, calls=with_expression(ranking.calls, data.profiles.expression))
    account = Account(read.files, [*read.notes, *notes])
    contents = f"{len(patients):,} patients"
    cohort = unstored("cohort", name or folder.name, contents=contents, account=str(read))
    record = RunRecord(cohort.name, INTEGRATED.name, "computed", INTEGRATED.revision, seed, checked)
    record = replace(record, summary=ranking.summary, patients=ranking.calls["patient"].nunique())
    run = unstored_run(INTEGRATED.name, record, account="\n".join(notes))
    confident = ranking.calls[ranking.calls["confident"]]
    disease = data.profiles.cancer or cancer_named(cohort.name)
    findings = Findings(references.knowledge, data.profiles.alterations, confident, disease)
    calls = ranking.calls.merge(findings.genes[["patient", "gene", *EFFECT_COLUMNS]], how="left")
    with phase("write"), _replacing(folder) as drafts:
        write_text(f"{_FIRST_LINE}\n\n{account}\n", drafts / ACCOUNT)
        write_tsv(ranks_first(calls), drafts / DRIVERS)
        write_tsv(ranks_first(ranking.genes), drafts / GENES)
        figures = _Figures(cohort, run, inputs, data, ranking, findings)
        facts = _gene_facts(inputs, references, ranking.genes["gene"])
        write_text(
            cohort_page(figures, Origin(run, [cohort], references.items), calls, facts), drafts / REPORT
        )
        if references.knowledge.drugs:
            write_tsv(findings.drugs, drafts / DRUGS)
        if save_model:
            (drafts / MODEL).write_bytes(FittedModel.from_tables(ranking.fitted, run, [cohort]).to_bytes())
        left = [each for each in (DRUGS, MODEL) if (folder / each).exists() and not (drafts / each).exists()]
        account.notes += [f"Left as an earlier run wrote it: {folder / each}." for each in left]
    return account


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """A folder for drafts. None takes its place until all are written, so a failure loses nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".drivergraph-") as scratch:
        yield Path(scratch)
        for draft in sorted(Path(scratch).iterdir()):
            with written_whole(folder / draft.name) as final:
                shutil.move(draft, final)


def _checked_folder(out: str | Path) -> Path:
    """Nobody named the files in it, so only those of an earlier `rank` are replaced."""
    folder = Path(out).expanduser().resolve()
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{out} is a file. Name a folder.")
    check_writable(next(each for each in (folder, *folder.parents) if each.exists()))
    taken = [name for name in (DRIVERS, GENES, REPORT, ACCOUNT, DRUGS, MODEL) if (folder / name).exists()]
    ours = ACCOUNT in taken and (folder / ACCOUNT).read_bytes().startswith(_FIRST_LINE.encode())
    if taken and not ours:
        raise ConflictError(
            f"{out} holds {examples(taken)}, and no {ACCOUNT} shows that `rank` wrote there. Name another folder, "
            "or move what is in this one. Nothing was written."
        )
    return folder


def _with_atlas(
    inputs: Inputs, settings: Mapping[str, Any], atlas: str | Path | None
) -> tuple[Inputs, dict[str, Any]]:
    """The inputs with an atlas that is in a file, and the checked settings, which name it."""
    named = settings.get("atlas", BUILT_IN) if atlas is None else atlas
    if named not in (BUILT_IN, NO_ATLAS):
        own = atlas_at(named)
        inputs, named = replace(inputs, atlas=own), own.name
    return inputs, INTEGRATED.settings({**settings, "atlas": named}).model_dump(mode="json")


def _gene_facts(inputs: LoadedInputs, references: References, genes: pd.Series) -> pd.DataFrame:
    described = inputs.names.table.set_index("symbol")["description"] if inputs.names else None
    return pd.DataFrame(
        {"known_in": references.knowledge.known_in, "description": described}, index=pd.Index(genes)
    )


class _Figures(Figures):
    def __init__(
        self,
        cohort: Item,
        run: Item,
        loaded: LoadedInputs,
        data: Inputs,
        ranking: Ranking,
        findings: Findings,
    ) -> None:
        super().__init__(cohort, run)
        self._loaded, self._data, self._ranking, self._findings = loaded, data, ranking, findings
        self._bases = data.covariates.length.dropna() if data.covariates else pd.Series(dtype="float64")

    @cached_property
    def census(self) -> Census:
        return Census(self._loaded.cohort, self._data.design, [], None)

    @cached_property
    def burden(self) -> pd.Series:
        return burden(self.profiles, self._bases)

    def _ranked_genes(self) -> pd.DataFrame:
        return self._ranking.genes

    def _fitted(self) -> Mapping[str, pd.DataFrame]:
        return self._ranking.fitted

    def _proteins(self, genes: list[str]) -> Proteins:
        mutations = self.census.design.people.nonsilent
        mutations = mutations[mutations["gene"].isin(genes)].reset_index(drop=True)
        return Proteins(mutations, self._bases, self._findings.hotspots, with_columns(None, DOMAIN_COLUMNS))

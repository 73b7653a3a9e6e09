"""The report on a cohort."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from drivergraph.model.evaluation import Evaluation
from drivergraph.model.profiles import Profiles
from drivergraph.reports.evaluation_plots import evaluation_plot
from drivergraph.reports.evidence_words import is_part
from drivergraph.reports.explored import explore
from drivergraph.reports.figures import Plot
from drivergraph.reports.page import Block, GeneLinks, Listing, PagedTable, Picture, PlainTable, render_page
from drivergraph.reports.provenance import Provenance
from drivergraph.reports.stats_plots import enrichment_plot

GENES_LISTED = 200
_GENE_COLUMNS = (
    "rank", "gene", "score", "significant", "listed", "q_value", "own_q_value", "frequency", "confident_carriers",
    "alteration", "known_in", "description",
)  # fmt: skip
_MEANINGS = {
    "significant": "Significant: by the q-value of the gene's mutations.",
    "listed": "Listed: in the method's own list for the cohort.",
    "own_q_value": "Own q value: from this cohort alone, without the atlas.",
    "frequency": "Frequency: the share of carriers among the patients assayed for the gene.",
    "known_in": "Known in: the loaded gene sets that have the gene.",
}
_USUAL_FDR = 0.1
_PATHWAYS_LISTED = 100


@dataclass(frozen=True, eq=False)
class CohortFindings:
    """Where a figure or a result could not be made, a sentence that says why stands in its place."""

    provenance: Provenance
    profiles: Profiles
    burden: pd.Series  # named by its unit
    genes: pd.DataFrame  # the whole ranking; frequency, known_in and description for the first GENES_LISTED
    calls: pd.DataFrame  # all of them, with explored.shown_columns
    gene_plot: Plot | str
    oncoplot: Plot | str
    tracks: Sequence[str]
    lollipop: Plot | str
    pathways: Mapping[str, pd.DataFrame | str]
    evaluation: Evaluation | str | None
    copy_number_plot: Plot | str | None = None


def cohort_report(found: CohortFindings) -> str:
    source = found.provenance
    tracks = [word for track in found.tracks for word in ("--track", track)]
    fdr = source.run.record.parameters.get("fdr", _USUAL_FDR)
    genes = _with_significance(found.genes, fdr)
    clinical = found.profiles.clinical[list(found.tracks)]
    explored = explore(found.profiles, found.calls, genes, found.burden, clinical)
    caption = "Choose a patient to see the calls and their reasons. Mutations are non-silent."
    if "probability" in explored.patients:
        caption += " The probability is the top gene's."
    sections: dict[str, Sequence[Block]] = {
        "Ranked genes": [*_significant(genes, fdr), *_genes(found, genes)],
        "Patients": [PagedTable("patients", explored.patients, caption)],
        "Oncoplot": _picture(
            found.oncoplot,
            "The best-ranked genes that are altered, in order of frequency. Each column is a patient's analysed "
            "tumour. All alterations but silent ones are shown, whether or not they were ranked as drivers.",
            source.plot_command("oncoplot", *tracks),
        ),
        "Protein positions": _picture(
            found.lollipop,
            "Non-silent mutations along the most often mutated of those genes, as patients per residue and kind.",
            source.plot_command("lollipop"),
        ),
        "Copy number": _picture(
            found.copy_number_plot,
            "The share of patients in whom each gene is amplified or deeply deleted, along the genome.",
            source.plot_command("copy-number"),
        ),
        "Pathways": [block for pair in found.pathways.items() for block in _pathways(source, *pair)],
        "Evaluation": _evaluation(found.evaluation),
        "Data": source.accounts(),
        "Methods": source.methods(),
    }
    title = f"Candidate drivers in {source.run.cohort}"
    return render_page(
        title,
        source.subtitle,
        _facts(found),
        sections,
        source.run.simulated,
        caveat=source.caveat,
        data=explored.tables,
    )


def _picture(plot: Plot | str | None, caption: str, command: str) -> list[Block]:
    if plot is None:
        return []
    return [plot if isinstance(plot, str) else Picture(plot, caption, command)]


def _facts(found: CohortFindings) -> dict[str, str]:
    run, sequenced = found.provenance.run, found.profiles.sequenced
    summary = run.record.summary
    counts = {
        "patients ranked": run.record.patients,
        "patients sequenced": len(sequenced),
        f"median {found.burden.name}": round(found.burden.median(), 1) if len(sequenced) else None,
        "genes in the cohort's list": summary.get("listed_genes"),
        "patients with a confident driver": summary.get("patients_with_confident_driver"),
    }
    return {label: f"{count:,.10g}" for label, count in counts.items() if count is not None}


def _with_significance(genes: pd.DataFrame, fdr: float) -> pd.DataFrame:
    """`listed` and `own_q_value` stay only where they say something else."""
    if "atlas_prior" not in genes:
        genes = genes.drop(columns="own_q_value", errors="ignore")
    if "q_value" not in genes or genes["q_value"].isna().all():
        return genes
    genes = genes.assign(significant=(genes["q_value"] <= fdr).fillna(False))
    repeated = "listed" in genes and genes["significant"].eq(genes["listed"]).all()
    return genes.drop(columns="listed") if repeated else genes


def _significant(genes: pd.DataFrame, fdr: float) -> list[Block]:
    """Which genes are significant, or why none can be."""
    if genes.empty:
        return []

    def links(text: str, chosen: pd.Series) -> list[Block]:
        names = list(genes.loc[chosen.fillna(False).astype(bool), "gene"])
        more = f", of which the first {GENES_LISTED}" if len(names) > GENES_LISTED else ""
        return [GeneLinks(f"{text} ({len(names):,}){more}:", names[:GENES_LISTED])] if names else []

    listed = genes.get("listed", pd.Series(False, index=genes.index))
    if "significant" not in genes:
        untested = "This run gives no q-values, so no gene is shown to be significant."
        return [untested, *links("In the method's own list for the cohort", listed)]
    significant = genes["significant"]
    blocks = links(f"Significantly mutated genes, with a q-value of at most {fdr:g}", significant)
    blocks = blocks or [f"No gene is significantly mutated: every q-value is above {fdr:g}."]
    if "atlas_prior" in genes:
        borrowed = significant & ~(genes["own_q_value"] <= fdr).fillna(False)
        blocks += links("Of these, significant only with the atlas's evidence from other cohorts", borrowed)
    return [*blocks, *links("Listed for their amplifications, deletions or fusions", listed & ~significant)]


def _genes(found: CohortFindings, genes: pd.DataFrame) -> list[Block]:
    caption = "The run's best genes."
    if any(map(is_part, genes)):
        caption += " A score is the sum of its parts; evidence against a gene lies left of zero."
    blocks = _picture(found.gene_plot, caption, found.provenance.plot_command("genes"))
    if genes.empty:
        return blocks
    table = genes.filter(_GENE_COLUMNS).head(GENES_LISTED)
    table = table.replace("", None).dropna(axis="columns", how="all")
    if "alteration" in table and table["alteration"].eq("mutation").all():
        table = table.drop(columns="alteration")
    notes = [f"The top {len(table):,} genes. Choose one to see its carriers and variants."]
    notes += [text for column, text in _MEANINGS.items() if column in table]
    return [PagedTable("top genes", table, " ".join(notes)), *blocks]


def _pathways(source: Provenance, name: str, table: pd.DataFrame | str) -> list[Block]:
    if isinstance(table, str):
        return [f"{name}: {table}"]
    if table.empty:
        return [f"No pathway of '{name}' holds one of the top genes."]
    caption = f"Pathways of '{name}' that are rich in the top genes, by a hypergeometric test. "
    command = source.plot_command("pathways", "--pathways", name)
    shown = table.drop(columns="run").head(_PATHWAYS_LISTED)
    return [
        Picture(enrichment_plot(table), caption + " ".join(table.attrs["notes"]), command),
        PagedTable(
            f"pathways {name}",
            shown,
            f"The best {len(shown):,} pathways of '{name}'. The FDR is Benjamini and Hochberg's.",
        ),
    ]


def _evaluation(judged: Evaluation | str | None) -> list[Block]:
    if not isinstance(judged, Evaluation):
        return [judged] if judged else []
    alike = [name for name in judged.table if judged.table[name].nunique(dropna=False) == 1]
    return [
        Picture(
            evaluation_plot(judged), "The run in colour, with its 95% interval, and the baselines in grey."
        ),
        PlainTable(
            judged.table.drop(columns=alike),
            "; ".join(f"{name}: {judged.table[name].iloc[0]}" for name in alike),
            filter=False,
        ),
        Listing("How to read this", judged.notes),
    ]

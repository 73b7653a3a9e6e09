"""The report on one tumour, stored or new, for a molecular tumour board: findings first, then their grounds."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from drivergraph.model.explanation import GeneExplanation, TumourExplanation
from drivergraph.reports.evidence_words import EVIDENCE_WORDS
from drivergraph.reports.page import Block, Group, Listing, Picture, PlainTable, render_page
from drivergraph.reports.patient_drugs import best_evidence, drug_blocks, levels_used, unassessed_blocks
from drivergraph.reports.provenance import Provenance

if TYPE_CHECKING:
    import networkx as nx

_RANKING_COLUMNS = (
    *("rank", "gene", "change", "vaf", "score", "probability", "confident"),
    *("q_value", "stability", "known_effect", "known_in"),
)
_HOW_TO_READ = (
    "Probability is the model's estimate that the alteration helps to drive this tumour. It rests on how often such "
    "changes occur in other tumours, and on no curated list. Known effect and drug evidence come from curated "
    "sources, and never change the probability."
)


def patient_report(
    tumour: TumourExplanation, network: "nx.Graph | None", source: Provenance, account: Sequence[str] | None
) -> str:
    """`account` is that of reading a new tumour's files, and None for a stored patient.

    The cohort's own accounts are left out, since they name other patients. Figures come with a `network`.
    """
    stored = account is None
    scores, drawn = _figures(tumour, network, source, stored) if network is not None else ([], [])
    sections: dict[str, Sequence[Block]] = {
        "Drivers": _drivers(tumour),
        "Why": [_explained(gene, tumour.changes.get(gene.gene)) for gene in tumour.genes],
        "Drugs": drug_blocks(tumour),
        "Not assessed": [*_not_assessed(tumour), *unassessed_blocks(tumour.unassessed)],
        "All genes": [*scores, *_all_genes(tumour)],
        "Network": drawn,
        "Data": [Listing("Reading the tumour's files", account, verbatim=True)] if account else [],
        "Methods": source.methods(),
    }
    subtitle = source.subtitle
    if tumour.cohort and not stored:
        subtitle += " This tumour was ranked against the run, and is not part of it."
    return render_page(
        f"Candidate drivers of {tumour.patient}",
        subtitle,
        _facts(tumour),
        sections,
        source.run.simulated,
        caveat=source.caveat,
    )


def _facts(tumour: TumourExplanation) -> dict[str, str]:
    ranking, facts = tumour.ranking, {}
    if "confident" in ranking and ranking["probability"].notna().any():
        facts["confident drivers"] = f"{ranking['confident'].sum():,}"
    if known := (tumour.summary["known_effect"] == "oncogenic").sum():
        facts["known to be oncogenic"] = f"{known:,}"
    if mutated := ranking["mutated"].sum() + len(tumour.unranked):
        facts["genes with a protein-changing mutation"] = f"{mutated:,}"
    return facts | ({"disease": tumour.disease} if tumour.disease else {})


def _drivers(tumour: TumourExplanation) -> list[Block]:
    """Where a method gives no probabilities, its top genes stand in for the confident ones."""
    shown = tumour.summary
    judged = shown["probability"].notna().any()
    leading = shown["confident"].fillna(False) | shown["known_driver"] | (not judged)
    # Certain findings lead, whether the certainty is the model's or a curator's.
    certain = shown["confident"].fillna(False) | (shown["known_effect"] == "oncogenic")
    order = shown.assign(certain=certain).sort_values(
        ["certain", "probability"], ascending=False, kind="stable"
    )
    drivers, others = order[leading[order.index]], shown[~leading]
    table = pd.DataFrame(
        {
            "gene": drivers["gene"],
            "alteration": drivers["change"].fillna("none found"),
            **(
                {"probability": drivers["probability"].map(_percent)} if judged else {"rank": drivers["rank"]}
            ),
            "known effect": [_known_effect(row) for row in drivers.itertuples()],
        }
    )
    if tumour.drugs_assessed:
        table["best drug evidence"] = [best_evidence(tumour, gene) for gene in drivers["gene"]]
    of_model, *of_knowledge = re.split(r"(?<=\.) (?=[A-Z])", tumour.verdict)
    blocks: list[Block] = [
        of_model,
        *([PlainTable(table, filter=False)] if len(table) else []),
        *of_knowledge,
    ]
    if len(others):
        listed = (f"{row.gene} {row.change}, {_percent(row.probability)}" for row in others.itertuples())
        blocks.append(f"Next in rank, and not confident: {'; '.join(listed)}.")
    guide = ([_HOW_TO_READ] if judged else []) + levels_used(tumour.drugs)
    return [*blocks, *([Listing("How to read this", guide)] if guide and len(shown) else [])]


def _percent(probability: float) -> str:
    if pd.isna(probability):
        return "not scored"
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"


def _known_effect(row: pd.Series) -> str:
    if pd.isna(row.known_reason):
        return "None on record"
    effect = "not known" if pd.isna(row.known_effect) else row.known_effect.replace("_", " ")
    return f"{effect.capitalize()}: {row.known_reason} ({row.known_source})"


def _explained(gene: GeneExplanation, change: str | None) -> Group:
    blocks: list[Block] = [" ".join(gene.sentences)]
    if gene.annotation:
        blocks.append(f"From curated sources, and no part of the score: {' '.join(gene.annotation)}")
    for heading, table in gene.tables().items():
        if table is gene.parts:
            table = table.assign(evidence=table["evidence"].replace(EVIDENCE_WORDS))
            table = table.rename(columns={"added": "added to the score"})
        blocks.append(PlainTable(table, heading, filter=False))
    title = " ".join(filter(None, [f"{gene.rank}." if gene.rank else None, gene.gene, change]))
    return Group(title, blocks, folded=gene.rank != 1 and (gene.probability or 0) < 0.5)


def _not_assessed(tumour: TumourExplanation) -> list[Block]:
    title = f"Mutated genes that the run did not rank ({len(tumour.unranked):,})"
    return [*tumour.notes, *([Listing(title, [", ".join(tumour.unranked)])] if tumour.unranked else [])]


def _all_genes(tumour: TumourExplanation) -> list[Block]:
    ranking = _in_words(tumour).assign(known_effect=tumour.ranking["known_effect"].str.replace("_", " "))
    ranking = ranking.filter(_RANKING_COLUMNS).rename(columns={"known_in": "listed in"})
    copies = tumour.copy_changes.set_axis(["gene", "change", "listed in"], axis="columns")
    hotspots = tumour.hotspots.rename(columns={"tumours": "tumours at the hotspot"})
    tables = {
        "Every gene that was ranked for this tumour. VAF is the share of reads that show a mutation.": ranking,
        "Mutations at known hotspots, whatever their rank.": hotspots.drop(columns="protein_change"),
        "All amplifications and deep deletions.": copies.assign(
            change=copies["change"].str.replace("_", " ")
        ),
    }
    return [
        PlainTable(table.dropna(axis="columns", how="all"), caption, filter=len(table) > 10)
        for caption, table in tables.items()
        if len(table)
    ]


def _in_words(tumour: TumourExplanation) -> pd.DataFrame:
    return tumour.ranking.assign(change=tumour.ranking["gene"].map(tumour.changes).astype("str"))


def _figures(
    tumour: TumourExplanation, network: "nx.Graph", source: Provenance, stored: bool
) -> tuple[list[Block], list[Block]]:
    from drivergraph.reports.network_plot import network_plot
    from drivergraph.reports.score_plot import DRIVERS_DRAWN, score_plot

    def command(kind: str) -> str:
        return source.plot_command(kind, "--patient", tumour.patient) if stored else ""

    if tumour.ranking.empty:
        return [], []
    top = _in_words(tumour).head(DRIVERS_DRAWN)
    top = top.assign(protein_change=top["change"].str.replace(r" \(.*?\)", "", regex=True))
    scores = score_plot(top, f"The top genes of {tumour.patient}")
    drawn = network_plot(network, DRIVERS_DRAWN, f"The network of {tumour.patient}")
    caption = (
        "The top genes, numbered by rank, with their best neighbours. Only edges at a top gene are drawn."
    )
    return (
        [Picture(scores, "The best-ranked genes.", command("drivers"))],
        [Picture(drawn, caption, command("network"))],
    )

"""The drug evidence of a patient's report, in plain words."""

import pandas as pd

from drivergraph.model.drug_effects import DRUG_HEADINGS, LEVELS
from drivergraph.model.errors import examples
from drivergraph.model.explanation import TumourExplanation
from drivergraph.reports.page import Block, Group, PlainTable

_DRUGS_NAMED = 3
_COLUMNS = {
    "drug": "drug",
    "gene": "gene",
    "variant": "in this tumour",
    "evidence_for": "reported for",
    "level": "level",
    "diseases": "disease",
    "also_resisted_by": "but resisted by",
    "disputed": "in dispute",
    "sources": "source",
    "pubmed": "PubMed",
    "evidence_ids": "evidence ids",
}
_CLAIMS = {
    "sensitivity": "response",
    "resistance": "resistance",
    "conflicting": "conflicting reports",
    "no_sensitivity": "lack of response",
    "no_resistance": "lack of resistance",
    "adverse": "adverse response",
}


def best_evidence(tumour: TumourExplanation, gene: str) -> str:
    """A gene's strongest claims of response and of resistance. Those in the patient's own disease go first."""
    drugs = tumour.drugs
    claims = drugs[drugs["gene"] == gene]
    # A drug that this tumour may resist, or that failed in this disease, is never the headline.
    failed = drugs.loc[drugs["own_disease"] & drugs["effect"].isin(["resistance", "no_sensitivity"]), "drug"]
    doubted = claims["also_resisted_by"].notna() | (claims["drug"].isin(failed) & ~claims["own_disease"])
    kinds = {
        "Response to": claims[(claims["effect"] == "sensitivity") & ~doubted],
        "Resistance to": claims[claims["effect"] == "resistance"],
    }
    sentences = [f"{words} {_strongest(rows, tumour.disease)}." for words, rows in kinds.items() if len(rows)]
    return " ".join(sentences) or (
        "Only doubtful or negative reports: see Drugs" if len(claims) else "None found"
    )


def _strongest(claims: pd.DataFrame, disease: str | None) -> str:
    """Drugs are named together only if they share their level and their disease."""
    claims = claims.assign(level=claims["level"].fillna("~"), diseases=claims["diseases"].map("; ".join))
    best = claims.sort_values(["own_disease", "level"], ascending=[False, True], kind="stable").iloc[0]
    alike = claims[(claims["level"] == best["level"]) & (claims["diseases"] == best["diseases"])]
    level = "no level" if best["level"] == "~" else f"level {best['level']}"
    elsewhere = "another disease: " if disease and best["diseases"] and not best["own_disease"] else ""
    where = f"in {elsewhere}{best['diseases']}" if best["diseases"] else "disease not stated"
    # A combination has commas of its own.
    drugs = [f"[{drug}]" if "," in drug else drug for drug in alike["drug"].unique()]
    return f"{examples(drugs, _DRUGS_NAMED)} ({level}, {where})"


def levels_used(drugs: pd.DataFrame) -> list[str]:
    if not drugs["level"].isin(list(LEVELS)).any():
        return []
    return [f"Levels of drug evidence: {'; '.join(f'{level}, {words}' for level, words in LEVELS.items())}."]


def drug_blocks(tumour: TumourExplanation) -> list[Block]:
    if not tumour.drugs_assessed:
        return []
    drugs = tumour.drugs
    if drugs.empty:
        return ["None of the drug evidence at hand fits this tumour's alterations."]
    drugs = drugs.assign(
        diseases=["; ".join(names) or "not stated" for names in drugs["diseases"]],
        variant=drugs["variant"].str.replace("deep_deletion", "deep deletion"),
        evidence_for=drugs["evidence_for"].fillna("any variant"),
    )
    first = f" Evidence in the patient's disease, {tumour.disease}, comes first." if tumour.disease else ""
    blocks: list[Block] = [
        f"Published claims, not advice. Evidence from one disease need not hold in another.{first}"
    ]
    for effect, heading in DRUG_HEADINGS.items():
        if len(claims := drugs[drugs["effect"] == effect]):
            table = claims[list(_COLUMNS)].rename(columns=_COLUMNS).dropna(axis="columns", how="all")
            blocks.append(
                Group(heading, [PlainTable(table)], folded=effect not in ("sensitivity", "resistance"))
            )
    return blocks


def unassessed_blocks(claims: pd.DataFrame) -> list[Block]:
    if claims.empty:
        return []
    table = claims.assign(effect=claims["effect"].replace(_CLAIMS)).rename(
        columns=_COLUMNS | {"effect": "claim"}
    )
    title = f"Drug evidence on this tumour's driver genes that could not be matched ({len(claims):,} claims)"
    return [Group(title, [PlainTable(table.dropna(axis="columns", how="all"))], folded=True)]

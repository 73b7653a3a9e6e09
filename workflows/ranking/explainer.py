"""Putting together the explanation of a tumour, stored or new. Nothing here may import Neo4j's driver."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import pandas as pd

from drivergraph.analytics.integrated import wording
from drivergraph.analytics.integrated.saved import FittedModel
from drivergraph.analytics.knowledge.diseases import cancer_named
from drivergraph.analytics.knowledge.findings import Findings
from drivergraph.model.change_words import in_words
from drivergraph.model.errors import UsageError
from drivergraph.model.explanation import GeneExplanation, TumourExplanation
from drivergraph.model.item import Item
from drivergraph.model.knowledge import EFFECT_COLUMNS, Knowledge
from drivergraph.model.mutations import NONSILENT
from drivergraph.model.profiles import Profiles
from drivergraph.workflows.ranking.headline import headlines, swept_along

_CALL = ["patient", "gene"]
_SAID_ELSEWHERE = [*_CALL, "rank", "score", "mutated", "mutated_rank", "protein_change", "stability"]
_OTHER_RUNS = ["gene", "run", "method", "rank", "mutated_rank", "score"]


@dataclass(frozen=True, eq=False)
class GraphFacts:
    """What only a graph knows: each gene's neighbours, and a stored patient's other ranks and personal edges."""

    neighbours: Mapping[str, list[str]] = field(default_factory=dict)
    other_runs: pd.DataFrame = field(default_factory=partial(pd.DataFrame, columns=_OTHER_RUNS))
    rewired: pd.DataFrame = field(
        default_factory=partial(pd.DataFrame, columns=["gene", "neighbour", "change"])
    )


@dataclass(frozen=True, eq=False)
class Explainer:
    """`profiles` and `calls` are those of the `patients`. `fitted` is None for methods other than integrated.

    The ranking and the verdicts are made for all patients at once, and an explanation when it is asked for.
    """

    run: Item
    fitted: FittedModel | None
    patients: Sequence[str]
    profiles: Profiles
    calls: pd.DataFrame
    knowledge: Knowledge
    top: int
    disease: str | None = None

    def __post_init__(self) -> None:
        if self.top < 1:
            raise UsageError(f"--top is {self.top}. Give 1 or more.")

    @cached_property
    def ranking(self) -> pd.DataFrame:
        calls, known = self.calls, self._findings.genes

        def beside(values: pd.DataFrame, column: str) -> pd.Series:
            return calls[_CALL].merge(values, how="left")[column].set_axis(calls.index)

        hotspots = beside(_joined(self._findings.hotspots, "hotspot"), "hotspot")
        return calls.drop(columns="other_changes", errors="ignore").assign(
            # A stored call names one mutation, and a gene may have several, each at a hotspot of its own.
            protein_change=beside(_joined(self.profiles.nonsilent, "protein_change"), "protein_change"),
            hotspot=hotspots,
            known_in=calls["gene"].map(self.knowledge.known_in).astype("str"),
            **{column: beside(known, column) for column in EFFECT_COLUMNS},
            shown=(calls["rank"] <= self.top)
            | hotspots.notna()
            | beside(known, "known_driver").eq(True)
            | calls.get("confident", False),
        )

    @cached_property
    def verdicts(self) -> dict[str, str]:
        judge = self.fitted or self.run.record.method
        return headlines(self.patients, self.profiles, self.calls, self._findings, judge)

    def shown_genes(self, patient: str | None = None) -> list[str]:
        """The top genes, the confident calls, and the known drivers and hotspots, ranked or not."""
        known = self._findings.genes
        known = known[known["known_driver"]].merge(self._swept_along.assign(swept=True), how="left")
        shown = [self.ranking[self.ranking["shown"]], known[known["swept"].isna()], self._findings.hotspots]
        pairs = pd.concat(table[_CALL] for table in shown)
        return list((pairs if patient is None else _of(pairs, patient))["gene"].unique())

    def tumour(
        self, patient: str, genes: list[str] | None = None, facts: GraphFacts | None = None
    ) -> TumourExplanation:
        """Explain `genes`, which are symbols; by default, the `shown_genes`."""
        profiles, calls = self.profiles.of_patients([patient]), _of(self.calls, patient)
        ranking = _of(self.ranking, patient)
        if list(self.patients) == [patient]:
            profiles, findings = self.profiles, self._findings
        else:
            findings = self._findings_of(profiles, calls)
        altered = profiles.alterations
        words = in_words(altered)
        counts = (altered["alteration"] != "mutation") | altered["consequence"].isin(NONSILENT)
        changes = _joined(altered.assign(change=words)[counts], "change", "; ").set_index("gene")["change"]
        tumour = _Tumour(self, patient, profiles, calls, findings, facts or GraphFacts(), words)
        shown, copies = self.shown_genes(patient), profiles.copy_changes
        hotspots = findings.hotspots.merge(calls[[*_CALL, "rank"]].astype({"rank": "Int64"}), how="left")
        treatable = _of(self._swept_along, patient).merge(findings.drugs[findings.drugs["own_disease"]])[
            "gene"
        ]
        has_drugs = genes is None or findings.drugs["gene"].isin(genes).any()
        return TumourExplanation(
            cohort=self.run.cohort or None,
            run=self.run.name,
            method=self.run.record.method,
            patient=patient,
            verdict=self.verdicts[patient],
            ranking=ranking,
            genes=[tumour.gene(gene) for gene in (shown if genes is None else genes)],
            hotspots=hotspots.drop(columns="patient").sort_values(["rank", "gene"], ignore_index=True),
            copy_changes=copies[["gene", "call"]]
            .assign(known_in=copies["gene"].map(self.knowledge.known_in))
            .sort_values(["known_in", "gene"], ignore_index=True),
            drugs=findings.drugs.drop(columns="patient"),
            notes=[*self._not_assessed(profiles), *(findings.notes if has_drugs else [])],
            overview=not genes,
            summary=_summary(list(dict.fromkeys([*shown, *treatable])), changes, calls, findings),
            changes=changes.to_dict(),
            unranked=sorted(set(profiles.mutated["gene"]) - set(calls["gene"])),
            unassessed=findings.unassessed.drop(columns="patient"),
            drugs_assessed=bool(self.knowledge.drugs and len(profiles.assayed)),
            disease=self._disease,
        )

    @cached_property
    def _disease(self) -> str | None:
        return self.disease or self.profiles.cancer or cancer_named(self.run.cohort or "")

    @cached_property
    def _findings(self) -> Findings:
        return self._findings_of(self.profiles, self.calls)

    @cached_property
    def _swept_along(self) -> pd.DataFrame:
        return swept_along(self.calls, self._findings)

    def _findings_of(self, profiles: Profiles, calls: pd.DataFrame) -> Findings:
        confident = calls[calls["confident"].fillna(False)] if "confident" in calls else None
        return Findings(self.knowledge, profiles.alterations, confident, self._disease)

    def _not_assessed(self, profiles: Profiles) -> list[str]:
        """Of one tumour."""
        assays = {
            "small mutations": profiles.sequenced,
            "copy number": profiles.with_copy_number,
            "fusions": profiles.with_fusions,
        }
        lacking = [name for name, patients in assays.items() if patients.empty]
        notes = [f"Not assessed, as there is no data of it: {', '.join(lacking)}."] if lacking else []
        unscored = [
            name for name in list(assays)[1:] if name not in lacking and "alteration" not in self.calls
        ]
        notes += [f"Shown, but not scored by this run: {', '.join(unscored)}."] if unscored else []
        for panel in profiles.panel_of.values():
            notes.append(f"Not sequenced: all but the {len(profiles.panels[panel]):,} genes of '{panel}'.")
        notes.append("Never assessed: methylation, non-coding mutations and inherited variants.")
        for kind, what in self.knowledge.absent.items():
            how = f"drivergraph load {kind} FILE --name NAME" if self.run.node_id else f"--{kind} FILE"
            notes.append(f"Not assessed: {what} ({how}).")
        return notes


@dataclass(frozen=True, eq=False)
class _Tumour:
    """One patient's share of an explainer's data. `words` has a phrase for each of the profiles' alterations."""

    explainer: Explainer
    patient: str
    profiles: Profiles
    calls: pd.DataFrame
    findings: Findings
    facts: GraphFacts
    words: pd.Series

    def gene(self, gene: str) -> GeneExplanation:
        def own(table: pd.DataFrame) -> pd.DataFrame:
            return table[table["gene"] == gene].reset_index(drop=True)

        fitted = self.explainer.fitted
        call = next((row for _, row in own(self.calls).iterrows()), None)
        sentences = [*self._alterations(gene), self._placing(call)]
        parts = neighbours = pd.DataFrame()
        if call is not None and fitted:
            genes = fitted.evidence.genes
            sentences += wording.findings(call, fitted.sequenced)
            parts = wording.parts(call, genes.reindex([gene]).iloc[0])
            if "support" in genes and (around := self.facts.neighbours.get(gene)):
                neighbours = wording.supporting(
                    genes.loc[genes.index.intersection(around)], self.profiles.mutated["gene"]
                )
        elif call is not None and len(stored := call.drop(_SAID_ELSEWHERE, errors="ignore").dropna()):
            shown = (
                f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
                for name, value in stored.items()
            )
            sentences.append(f"The run also stored: {', '.join(shown)}.")
        if call is not None and "stability" in call:
            sentences.append(f"It is in the patient's top five in {call['stability']:.0%} of the resamples.")
        return GeneExplanation(
            gene=gene,
            rank=None if call is None else int(call["rank"]),
            score=_number(call, "score"),
            probability=_number(call, "probability"),
            sentences=sentences,
            parts=parts,
            neighbours=neighbours,
            rewired=own(self.facts.rewired).drop(columns="gene"),
            other_runs=own(self.facts.other_runs).drop(columns="gene"),
            annotation=self._known_facts(gene),
            drugs=own(self.findings.drugs).drop(columns="patient"),
        )

    def _alterations(self, gene: str) -> list[str]:
        profiles = self.profiles
        found = profiles.alterations.assign(words=self.words)
        found = found[found["gene"] == gene].sort_values(["position", "protein_change", "words"])
        sentences = [_alteration(row.dropna()) for _, row in found.iterrows()]
        mutated, panel = (found["alteration"] == "mutation").any(), profiles.panel_of.get(self.patient)
        if profiles.sequenced.empty:
            sentences.append("The patient was not sequenced.")
        elif panel and gene not in profiles.panels[panel]:
            so = "so check this call" if mutated else "so it was not sequenced"
            sentences.append(f"{gene} is not on the patient's panel, {panel}, {so}.")
        elif not mutated:
            sentences.append(f"No mutation of {gene} was loaded for this tumour.")
        return sentences

    def _placing(self, call: pd.Series | None) -> str:
        run, fitted = self.explainer.run, self.explainer.fitted
        if call is None and fitted and (len(self.calls) or not run.node_id):
            return "It has no rank: only genes with an alteration that could drive the tumour are ranked."
        if self.calls.empty:
            return (
                f"The run '{run.name}' skipped this patient. Its account says why: "
                f"drivergraph list run {run.name} --cohort {run.cohort}"
            )
        if call is None:
            return f"The run '{run.name}' has no rank for it in this patient: it is not among the genes kept."
        scored = "" if pd.isna(call["score"]) else f", with a score of {call['score']:.4g}"
        if fitted:
            which = "mutated" if self.calls["mutated"].fillna(False).all() else "altered"
            return f"It ranks {call['rank']:,} of the tumour's {len(self.calls):,} {which} genes{scored}."
        among = (
            "" if pd.isna(call["mutated_rank"]) else f" ({call['mutated_rank']:,} among the mutated genes)"
        )
        return f"It ranks {call['rank']:,}{among}{scored}."

    def _known_facts(self, gene: str) -> list[str]:
        sets, findings = self.explainer.knowledge.known_in.get(gene), self.findings
        facts = [f"Listed in the gene sets: {sets}."] if sets else []
        for site in findings.hotspots[findings.hotspots["gene"] == gene].itertuples():
            seen = "" if pd.isna(site.tumours) else f", seen in {site.tumours:,} tumours"
            facts.append(f"Mutated at the known hotspot {site.hotspot}{seen}.")
        for known in findings.effects[findings.effects["gene"] == gene].itertuples():
            effect = "not known" if pd.isna(known.known_effect) else known.known_effect.replace("_", " ")
            facts.append(
                f"Effect of {self.words[known.Index]}: {effect}; {known.known_reason} ({known.known_source})."
            )
        return [*facts, *findings.genes.loc[findings.genes["gene"] == gene, "disagreement"].dropna()]


def _summary(genes: list[str], changes: pd.Series, calls: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    of_model = calls.reindex(columns=["gene", "rank", "probability", "confident"])
    table = pd.DataFrame({"gene": genes}, dtype="str")
    table = table.assign(change=table["gene"].map(changes).astype("str")).merge(of_model, how="left")
    table = table.merge(findings.genes.drop(columns="patient"), how="left")
    return table.astype({"rank": "Int64", "confident": "boolean"}).assign(
        known_driver=table["known_driver"].eq(True)
    )


def _joined(table: pd.DataFrame, column: str, separator: str = ",") -> pd.DataFrame:
    """The distinct texts of each patient and gene. Few have more than one, and only those are grouped."""
    texts = table[[*_CALL, column]].dropna().drop_duplicates()
    several = texts.duplicated(_CALL, keep=False)
    ended = texts[several].assign(**{column: texts[column][several] + separator}).sort_values(column)
    joined = ended.groupby(_CALL, as_index=False)[column].sum()
    return pd.concat([texts[~several], joined.assign(**{column: joined[column].str.removesuffix(separator)})])


def _of(table: pd.DataFrame, patient: str) -> pd.DataFrame:
    return table[table["patient"] == patient].reset_index(drop=True)


def _number(call: pd.Series | None, column: str) -> float | None:
    return None if call is None or pd.isna(call.get(column)) else float(call[column])


def _alteration(known: pd.Series) -> str:
    if known["alteration"] != "mutation":
        return f"{'Fusion' if known['alteration'] == 'fusion' else 'Copy number'}: {known['words']}."
    facts = [f"{known['gene']} {known['words']}"]
    if {"chromosome", "position", "ref", "alt"} <= set(known.index):
        facts.append(f"at {known['chromosome']}:{known['position']} {known['ref']}>{known['alt']}")
    if "vaf" in known:
        facts.append(f"in {known['vaf']:.0%} of {known.get('depth', 'the')} reads")
    return f"Variant: {', '.join(facts)}."

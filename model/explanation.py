"""Why a tumour's genes rank as they do. Annotation is kept apart: no score rests on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import overload

import pandas as pd

from drivergraph.model.account import Account
from drivergraph.model.calls_table import for_reading
from drivergraph.model.drug_effects import DRUG_HEADINGS
from drivergraph.model.errors import examples
from drivergraph.model.item import Item
from drivergraph.model.printing import Heading, Paragraph, Printable, Section, captioned, lines
from drivergraph.model.rows import Rows

_RANKING_COLUMNS = (
    *("patient", "rank", "gene", "score", "mutated", "protein_change", "consequence", "probability"),
    *("q_value", "confident", "stability", "hotspot", "known_in", "alteration", "known_effect"),
)
_DRUG_COLUMNS = (
    *("effect", "drug", "also_resisted_by", "gene", "variant", "match", "evidence_for", "level", "sources"),
    *("diseases", "disputed", "pubmed"),
)
_COPY_CHANGES_SHOWN, _DRUGS_SHOWN, _TUMOURS_SHOWN, _ROWS_SHOWN = 20, 8, 20, 30
_THE_REST = "the JSON format lists them all, as does `.{}` in Python"


@dataclass(frozen=True, eq=False, repr=False)
class GeneExplanation(Printable):
    """`rank` and `score` are None if the run did not rank the gene. A table is empty where it does not apply."""

    gene: str
    rank: int | None
    score: float | None
    probability: float | None
    sentences: Sequence[str]  # the variant, the rank, and observed against expected counts
    parts: pd.DataFrame  # evidence, added, why; `added` sums to the score
    neighbours: pd.DataFrame  # neighbour, observed, expected, q_value, mutated_here
    rewired: pd.DataFrame  # neighbour, change
    other_runs: pd.DataFrame  # run, method, rank, mutated_rank, score
    annotation: Sequence[str]  # gene sets, hotspots and known effects
    drugs: pd.DataFrame  # this gene's rows of TumourExplanation.drugs

    def tables(self) -> dict[str, pd.DataFrame]:
        """The evidence tables that have rows, by heading."""
        tables = {
            "What each kind of evidence added": self.parts,
            "Supporting neighbours": self.neighbours,
            "The patient's rewired edges": self.rewired,
            "Ranks under other runs": self.other_runs,
        }
        return {heading: table for heading, table in tables.items() if len(table)}

    def sections(self) -> list[Section]:
        sections: list[Section] = [Heading(self.gene), *map(Paragraph, self.sentences)]
        for heading, table in self.tables().items():
            if table is self.parts:
                total = pd.DataFrame({"evidence": ["score"], "added": [self.score]})
                table = pd.concat([table, total], ignore_index=True)
                # Larger values are rounded when printed, and to round twice could change their last digit.
                table["added"] = table["added"].mask(table["added"].abs() < 1, table["added"].round(3))
            sections += captioned(heading, table)
        if self.annotation or len(self.drugs):
            sections += lines(["\nAnnotation (not evidence):"])
        return [*sections, *map(Paragraph, self.annotation), *_drug_sections(self.drugs)]


@dataclass(frozen=True, eq=False, repr=False)
class TumourExplanation(Printable):
    """`ranking` has every gene that the run ranked for the patient, with its evidence and annotation.

    Its column `shown` marks the top genes, the confident ones, and known drivers whatever their rank.
    `cohort` is None for a tumour that an atlas judged by itself; `run` is then the atlas's name.
    """

    cohort: str | None
    run: str
    method: str
    patient: str
    verdict: str  # where the list stops, as in "No confident driver."
    ranking: pd.DataFrame
    genes: Sequence[GeneExplanation]
    hotspots: pd.DataFrame  # gene, protein_change, hotspot, tumours, rank
    copy_changes: pd.DataFrame  # gene, call, known_in
    drugs: pd.DataFrame  # the columns of the query patient-drugs
    notes: Sequence[str]  # what was not assessed
    summary: pd.DataFrame  # the genes of a first screen, with change, rank, probability and known effect
    changes: Mapping[str, str]  # each altered gene's alterations, in words
    unranked: Sequence[str]  # mutated genes that the run did not rank
    unassessed: pd.DataFrame  # claims about drugs and its driver genes that could not be matched, with why
    drugs_assessed: bool  # false without drug evidence, or without any assay of the tumour
    disease: str | None  # whose drug evidence comes first
    overview: bool = True  # false where `genes` were asked for by name, so that printing keeps to them

    def shown_ranking(self, *, evidence: bool = False) -> pd.DataFrame:
        """The rows marked `shown`, with the main columns or, with `evidence`, all."""
        return _shown(self.ranking, evidence)

    def sections(self) -> list[Section]:
        judge = f"run '{self.run}' of {self.cohort}" if self.cohort else f"atlas '{self.run}'"
        sections = lines([f"Patient {self.patient}, by the {judge}"])
        sections.append(Paragraph(self.verdict))
        if self.overview:
            ranking = _readable(self.shown_ranking().drop(columns="patient"))
            sections += captioned("Ranking", ranking)
        for gene in self.genes:
            sections += gene.sections()
        if annotation := self._annotation():
            sections += [Heading("Annotation of the whole tumour (not evidence)"), *annotation]
        closing = "\n".join(["", *self.notes, "For research, not for diagnosis or treatment."])
        return [*sections, *lines([closing])]

    def _annotation(self) -> list[Section]:
        elsewhere = self.drugs[~self.drugs["gene"].isin([gene.gene for gene in self.genes])]
        return [
            *captioned("Known hotspots, whatever their rank", self.hotspots),
            *captioned(
                "Amplifications and deep deletions",
                self.copy_changes,
                _COPY_CHANGES_SHOWN,
                _THE_REST.format("copy_changes"),
            ),
            *(_drug_sections(elsewhere) if self.overview else []),
            *captioned(
                "Drug evidence on driver genes that could not be assessed",
                self.unassessed if self.overview else self.unassessed[:0],
                _DRUGS_SHOWN,
                _THE_REST.format("unassessed"),
            ),
        ]


class Explanations(Sequence[TumourExplanation]):
    """Each is made when it is first asked for, as a file may hold thousands of tumours."""

    def __init__(self, patients: Sequence[str], explain: Callable[[str], TumourExplanation]) -> None:
        self._patients, self._explain = patients, explain
        self._made: dict[str, TumourExplanation] = {}

    def __len__(self) -> int:
        return len(self._patients)

    @overload
    def __getitem__(self, place: int) -> TumourExplanation: ...
    @overload
    def __getitem__(self, place: slice) -> list[TumourExplanation]: ...
    def __getitem__(self, place: int | slice) -> TumourExplanation | list[TumourExplanation]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        if (patient := self._patients[place]) not in self._made:
            self._made[patient] = self._explain(patient)
        return self._made[patient]

    def __repr__(self) -> str:
        return f"<Explanations of {examples(self._patients)}>"


@dataclass(frozen=True)
class Origin:
    """The run behind a result, the `inputs` that it used, and the `annotations` that are only shown."""

    run: Item
    inputs: Sequence[Item]
    annotations: Sequence[Item]


@dataclass(frozen=True, eq=False, repr=False)
class Scored(Printable):
    """New tumours ranked against a run or an atlas, and the account of reading their files.

    `ranking` joins those of the `tumours`, and `verdicts` has each one's by its id.
    """

    tumours: Sequence[TumourExplanation]
    account: Account
    ranking: pd.DataFrame
    verdicts: Mapping[str, str]
    origin: Origin

    def shown_ranking(self, *, evidence: bool = False) -> pd.DataFrame:
        """The rows marked `shown`, with the main columns or, with `evidence`, all."""
        return _shown(self.ranking, evidence)

    def sections(self) -> list[Section]:
        sections = self.account.sections()
        if len(self.tumours) > _TUMOURS_SHOWN:
            rest = "`.ranking` has every row, and `.tumours` the explanations"
            return [*sections, *captioned("Ranking", _readable(self.shown_ranking()), _ROWS_SHOWN, rest)]
        for tumour in self.tumours:
            sections += [*lines([""]), *tumour.sections()]
        return sections


def _shown(ranking: pd.DataFrame, evidence: bool) -> pd.DataFrame:
    ranking = ranking[ranking["shown"]].drop(columns="shown")
    first = [column for column in _RANKING_COLUMNS if column in ranking]
    return ranking[first + [column for column in ranking if evidence and column not in first]]


def _readable(ranking: pd.DataFrame) -> pd.DataFrame:
    return for_reading(Rows.of(ranking)).frame()


def _drug_sections(drugs: pd.DataFrame) -> list[Section]:
    sections = []
    for effect, claims in drugs.groupby("effect", sort=False):
        diseases = ["; ".join(names) or "not stated" for names in claims["diseases"]]
        claims = claims.assign(diseases=diseases, evidence_for=claims["evidence_for"].fillna("any variant"))
        shown = claims[list(_DRUG_COLUMNS)].dropna(axis="columns", how="all")
        limit = None if effect == "resistance" else _DRUGS_SHOWN
        sections += captioned(DRUG_HEADINGS[effect], shown, limit, _THE_REST.format("drugs"))
    return sections

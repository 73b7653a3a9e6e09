"""The one matcher from tumours' alterations to knowledge. It never changes a score."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from drivergraph.analytics.knowledge.diseases import is_own
from drivergraph.analytics.knowledge.drugs import Carried, Claim, Claims, FittingClaim
from drivergraph.analytics.knowledge.effects import DRIVING, KNOWN_EFFECTS, Curated
from drivergraph.analytics.knowledge.numbering import Numbering
from drivergraph.analytics.knowledge.variants import Variant, distinct_variants, plain_rows
from drivergraph.model.alterations import alteration_table
from drivergraph.model.knowledge import EFFECT_COLUMNS, EVIDENCE_COLUMNS, Knowledge
from drivergraph.model.mutations import NONSILENT
from drivergraph.model.reference import DRUG_EFFECTS
from drivergraph.model.variant_terms import SCOPES

_CALL = ["patient", "gene"]
_UNASSESSED = [
    "gene",
    "drug",
    "effect",
    "evidence_for",
    "level",
    "disease",
    "why",
    "source",
    "pubmed",
    "evidence_ids",
]
_DISAGREEMENTS = {
    "oncogenic": "It is known to be oncogenic, although the model is not confident of it in this tumour.",
    "likely_oncogenic": "It is likely to be oncogenic, although the model is not confident of it in this tumour.",
    "neutral": "The model is confident of it, although a catalogue calls it neutral.",
}


class Findings:
    """What `knowledge` says of `alterations`. Each table has patient and gene, and is made when first asked for.

    `confident` has the patient and gene of the confident calls, if the method names any. `disease` is the
    tumours' own, as a code such as LUAD or in words.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        alterations: pd.DataFrame,
        confident: pd.DataFrame | None = None,
        disease: str | None = None,
    ) -> None:
        self._knowledge, self._confident, self._disease = knowledge, confident, disease
        self._alterations = alterations

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The alterations of which something is known: alteration, protein_change, variant and EFFECT_COLUMNS.

        Each keeps the label of its row in `alterations`.
        """
        rows = self._rows[self._rows["known_reason"].notna()]
        return rows[[*_CALL, "alteration", "protein_change", "variant", *EFFECT_COLUMNS]]

    @cached_property
    def genes(self) -> pd.DataFrame:
        """EFFECT_COLUMNS for each call, with known_driver, and a sentence of disagreement with the model."""
        order = self._rows["known_effect"].map({effect: place for place, effect in enumerate(KNOWN_EFFECTS)})
        rows = self._rows.assign(order=order.array).reset_index(drop=True)
        # One neutral mutation does not speak for a gene that has another of unknown effect.
        unknown = rows["known_effect"].isna().groupby([rows["patient"], rows["gene"]]).transform("any")
        several = rows.duplicated(_CALL, keep=False)
        rows = rows.assign(
            known_effect=rows["known_effect"].mask(unknown & (rows["known_effect"] == "neutral")),
            known_reason=rows["known_reason"].mask(several, rows["variant"] + ": " + rows["known_reason"]),
        ).dropna(subset="known_reason")
        best = rows.sort_values([*_CALL, "order", "variant"]).drop_duplicates(_CALL, ignore_index=True)
        driving = best["known_effect"].isin(DRIVING)
        disagrees = (driving != best["confident"]) & (self._confident is not None)
        return best[[*_CALL, *EFFECT_COLUMNS]].assign(
            known_driver=driving,
            disagreement=best["known_effect"].map(_DISAGREEMENTS).astype("str").where(disagrees),
        )

    @cached_property
    def hotspots(self) -> pd.DataFrame:
        """protein_change, hotspot and tumours."""
        rows = self._rows[self._rows["hotspot"].notna()]
        return rows[[*_CALL, "protein_change", "hotspot", "tumours"]].drop_duplicates(ignore_index=True)

    @cached_property
    def drugs(self) -> pd.DataFrame:
        """EVIDENCE_COLUMNS. In a patient, the own disease is first, then sensitivity, then the best level."""
        patients, numbers, evidence = self.distinct_evidence
        rows = evidence.take(numbers).assign(patient=patients.array)[["patient", *EVIDENCE_COLUMNS]]
        rows = rows.sort_index(kind="stable").sort_values(["patient", "own_disease"], ascending=[True, False])
        return rows.reset_index(drop=True)

    @cached_property
    def distinct_evidence(self) -> tuple[pd.Series, list[int], pd.DataFrame]:
        """`drugs` as pairs of a patient and a row's number, and the rows, best first whatever the disease."""
        pairs = [(patient, row) for patient, (fits, _) in self._judged.items() for row in self._merged(fits)]
        rows = sorted({row for _, row in pairs}, key=_strength)
        number = {row: place for place, row in enumerate(rows)}
        listed = [[list(cell) if isinstance(cell, tuple) else cell for cell in row] for row in rows]
        return (
            pd.Series([patient for patient, _ in pairs], dtype="str"),
            [number[row] for _, row in pairs],
            pd.DataFrame(listed, columns=list(EVIDENCE_COLUMNS), dtype=object).astype(EVIDENCE_COLUMNS),
        )

    @cached_property
    def unassessed(self) -> pd.DataFrame:
        """The claims on a tumour's driver genes that could not be matched, each with `why`."""
        rows = [
            (
                patient,
                each.gene,
                each.drug,
                each.effect,
                each.variant,
                each.level,
                each.disease,
                why,
                each.source,
                each.pubmed,
                each.evidence_ids,
            )
            for patient, (_, claims) in self._judged.items()
            for each, why in claims.items()
        ]
        table = pd.DataFrame(rows, columns=["patient", *_UNASSESSED], dtype="str").drop_duplicates()
        return table.sort_values([*_CALL, "level", *_UNASSESSED[1:4], "disease"], ignore_index=True)

    @cached_property
    def notes(self) -> list[str]:
        if not self._disease or self.drugs.empty or self.drugs["own_disease"].any():
            return []
        return [f"None of this drug evidence comes from the disease '{self._disease}'."]

    @cached_property
    def _relevant(self) -> pd.DataFrame:
        table = self._alterations[self._alterations["gene"].isin(self._knowledge.genes)]
        table = alteration_table(table).set_axis(table.index)
        return table[(table["alteration"] != "mutation") | table["consequence"].isin(NONSILENT)]

    @cached_property
    def _genes(self) -> list[str]:
        return list(self._relevant["gene"].unique())

    @cached_property
    def _numbering(self) -> Numbering:
        return Numbering(self._genes)

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, list[Variant]]:
        return distinct_variants(self._relevant, self._numbering)

    @cached_property
    def _rows(self) -> pd.DataFrame:
        places, variants = self._distinct
        curated = Curated(self._knowledge, self._genes, self._numbering)
        facts = []
        for variant in variants:
            site = curated.hotspot(variant)
            effect = curated.effect(variant, site) or (None, None, None)
            facts.append((variant.label, *effect, *(site[:2] if site else (None, None))))
        columns = {"variant": "str", **EFFECT_COLUMNS, "hotspot": "str", "tumours": "Int64"}
        known = pd.DataFrame(facts, columns=list(columns), dtype=object).astype(columns).take(places)
        rows = self._relevant[[*_CALL, "alteration", "protein_change"]]
        confident = set() if self._confident is None else set(plain_rows(self._confident[_CALL]))
        return rows.assign(
            **{name: column.array for name, column in known.items()},
            place=places,
            confident=np.array([call in confident for call in plain_rows(rows[_CALL])], dtype=bool),
        )

    @cached_property
    def _judged(self) -> dict[str, tuple[list[FittingClaim], dict[Claim, str]]]:
        claims = Claims(self._knowledge, self._genes, self._numbering)
        rows = self._rows[self._rows["gene"].isin(claims.genes)].reset_index(drop=True)
        driving = rows["known_effect"].isin(DRIVING)
        # A confident call is owed to the gene's known driver, if it has one, and not to a passenger beside it.
        explained = driving.groupby([rows["patient"], rows["gene"]]).transform("any")
        neutral = rows["known_effect"] == "neutral"
        drives = driving | (rows["confident"] & ~explained & ~neutral)
        tumours: dict[str, dict[str, list[Carried]]] = defaultdict(lambda: defaultdict(list))
        variants = self._distinct[1]
        carried = rows[[*_CALL, "place"]].assign(drives=drives, neutral=neutral)
        for patient, gene, place, *flags in plain_rows(carried):
            tumours[patient][gene].append(Carried(variants[place], *flags))
        return {
            patient: claims.of_tumour(
                [tuple(sorted(each, key=lambda one: one.variant.label)) for each in genes.values()]
            )
            for patient, genes in tumours.items()
        }

    def _merged(self, fits: list[FittingClaim]) -> list[tuple[Any, ...]]:
        """Claims that differ only in their disease or source are one row."""
        alike: dict[tuple[tuple[Any, ...], tuple[Any, ...]], list[Claim]] = defaultdict(list)
        for claim, variant, evidence_for, match, resisted in fits:
            head = (claim.effect, claim.drug, claim.gene, variant, evidence_for, match, claim.level)
            tail = (
                is_own(claim.disease, self._disease),
                resisted,
                claim.disputed,
                claim.pubmed,
                claim.evidence_ids,
            )
            alike[head, tail].append(claim)
        return [
            (
                *head,
                tuple(sorted({claim.disease for claim in claims if claim.disease})),
                tuple(sorted({claim.source for claim in claims})),
                *tail,
            )
            for (head, tail), claims in alike.items()
        ]


def _strength(row: tuple[Any, ...]) -> tuple[object, ...]:
    named = dict(zip(EVIDENCE_COLUMNS, row, strict=True))
    return (
        DRUG_EFFECTS.index(named["effect"]),
        named["also_resisted_by"] is not None,
        (named["level"] is None, named["level"] or ""),
        SCOPES.index(named["match"]),
        (named["gene"], named["drug"], str(row)),
    )

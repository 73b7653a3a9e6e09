"""The distinct alterations of a table, in the terms in which curators speak of them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from drivergraph.analytics.arrays import Ints
from drivergraph.analytics.knowledge.exons import SKIPPED_EXON, skips_exon
from drivergraph.analytics.knowledge.numbering import Numbering, Written
from drivergraph.model.variant_terms import Spelling, spelling

_IDENTITY = [
    *("gene", "alteration", "consequence", "protein_change", "residue", "position", "ref", "alt"),
    *("exon", "partner", "end", "frame"),
]


class Variant(NamedTuple):
    gene: str
    form: str  # what it does, as model.variant_terms names it
    label: str
    spelling: Spelling | None = None
    shift: int = 0  # from its residue numbers to the atlas's
    allele: tuple[int, str, str] | None = None  # position, ref and alt
    exon: int | None = None
    partner: str | None = None


def distinct_variants(alterations: pd.DataFrame, numbering: Numbering) -> tuple[Ints, list[Variant]]:
    """Each row's place in the list, and the list."""
    places = alterations.groupby(_IDENTITY, dropna=False, sort=False).ngroup().to_numpy()
    distinct = alterations[_IDENTITY].iloc[np.unique(places, return_index=True)[1]]
    variants = [_variant(*row) for row in plain_rows(distinct)]
    # The atlas numbers all of a skipped exon's mutations alike, which says nothing of their transcript.
    written: dict[int, Written] = {
        place: (
            each.gene,
            each.spelling,
            each.allele[0] if each.allele else None,
            each.allele[2] if each.allele else None,
        )
        for place, each in enumerate(variants)
        if each.spelling and each.form != "skipping"
    }
    for place, shift in zip(written, numbering.shifts(list(written.values())), strict=True):
        if shift:
            variants[place] = variants[place]._replace(shift=shift)
    return places, variants


def plain_rows(table: pd.DataFrame) -> list[tuple[Any, ...]]:
    """With None for what is missing."""
    return list(zip(*(column.to_numpy(object, na_value=None) for _, column in table.items()), strict=True))


def _variant(gene: str, alteration: str, *facts: Any) -> Variant:
    *mutation, partner, end, frame = facts
    if alteration == "mutation":
        return _mutation(gene, *mutation)
    if alteration != "fusion":
        form = "deep_deletion" if alteration == "deletion" else alteration
        return Variant(gene, form, form)
    pair = list(filter(None, [partner, gene] if end == "3'" else [gene, partner]))
    # A::B says that A is the 5' gene, which a file may not tell.
    genes = "::".join(pair) if end else "/".join(sorted(pair))
    return Variant(
        gene, "broken_fusion" if frame == "out_of_frame" else "fusion", f"{genes} fusion", partner=partner
    )


def _mutation(
    gene: str,
    consequence: str,
    change: str | None,
    residue: int | None,
    position: int | None,
    ref: str | None,
    alt: str | None,
    exon: int | None,
) -> Variant:
    spelled = (spelling(change) if change else None) or (
        Spelling(None, residue, residue) if residue else None
    )
    residue = spelled.first if spelled else None
    form, label = consequence, change or consequence
    if skips_exon(gene, consequence, residue, position, len(ref or "-")):
        form, label = "skipping", f"exon {SKIPPED_EXON} skipping"
    elif consequence == "splice":
        label = f"splice site at codon {residue}" if residue else "splice site"
    elif consequence in ("inframe", "nonsilent"):
        form = _form_of(spelled, ref, alt) or consequence
    allele = (position, ref or "", alt or "") if position else None
    return Variant(gene, form, label, spelled, 0, allele, exon)


def _form_of(spelled: Spelling | None, ref: str | None, alt: str | None) -> str | None:
    """Where the file's class does not say."""
    if spelled and spelled.kind == "delins" and spelled.new:
        gained = len(spelled.new) - (spelled.last - spelled.first + 1)
    elif spelled and spelled.kind not in (None, "delins", "silent"):
        return "missense" if spelled.kind == "substitution" else spelled.kind
    else:
        bases = len(alt.strip("-")) - len(ref.strip("-")) if ref and alt else 0
        gained = 0 if bases % 3 else bases // 3
    return "insertion" if gained > 0 else "deletion" if gained < 0 else None

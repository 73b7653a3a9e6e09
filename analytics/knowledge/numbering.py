"""Residue numbers that can be compared across transcripts: BRAF V640E in one file is V600E in another."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from drivergraph.analytics.atlas.alignment import Landmarks, aligned
from drivergraph.analytics.atlas.builtin import built_in
from drivergraph.analytics.atlas.pooling import landmarks, numbered
from drivergraph.model.protein_change import parse_changes
from drivergraph.model.variant_terms import Spelling

# A gene, a change and, for a tumour's mutation, its position and allele.
Written = tuple[str, Spelling, int | None, str | None]

_SITE = ["gene", "residue", "ref_aa"]


class Numbering:
    """The atlas's, for these genes. It says where residues are, and nothing of their effect."""

    def __init__(self, genes: Sequence[str]) -> None:
        self._wanted = genes

    def shifts(self, written: Sequence[Written]) -> list[int]:
        """What to add to each residue. One source's changes go together, since they share transcripts."""
        if not written:
            return []
        genes, spellings, positions, alleles = zip(*written, strict=True)
        substituted = [each.new if each.kind == "substitution" else None for each in spellings]
        variants = pd.DataFrame(
            {
                "gene": built_in().genes.get_indexer(pd.Index(genes)),
                "residue": np.array([each.first for each in spellings], dtype=float),
                "ref_aa": pd.array([each.first_aa or None for each in spellings], dtype="str"),
                "alt_aa": pd.array(substituted, dtype="str"),
                "position": np.array(positions, dtype=float),
                "alt": pd.array(alleles, dtype="str"),
            }
        )
        inside = variants[variants["gene"] >= 0]
        if inside.empty:
            return [0] * len(written)
        placed = inside.assign(residue=aligned(inside, self._landmarks)["residue"].fillna(inside["residue"]))
        further = placed.merge(self._twins, how="left", on=_SITE)["further"].fillna(0).to_numpy()
        shift = placed["residue"] + further - inside["residue"]
        return [int(each) for each in shift.reindex(variants.index).fillna(0)]

    @cached_property
    def _named(self) -> pd.DataFrame:
        """The residues that go by two numbers: the other number, and how much `further` the customary one is."""
        table = pd.read_csv(Path(__file__).with_name("transcripts.tsv"), sep="\t", comment="#")
        customary, other = parse_changes(table["customary"]), parse_changes(table["other"])
        return other.astype({"residue": "float64"}).assign(
            gene=built_in().genes.get_indexer(pd.Index(table["gene"])),
            further=(customary["residue"] - other["residue"]).astype("float64"),
        )[[*_SITE, "further"]]

    @cached_property
    def _twins(self) -> pd.DataFrame:
        """`_named`, and the other residues that the atlas has under both of a gene's numberings."""
        residues = self._landmarks.residues[[*_SITE, "tumours"]].astype(
            {"residue": "float64", "ref_aa": "str"}
        )
        moved = residues.merge(self._named[["gene", "further"]])
        moved = moved.assign(to=moved["residue"] + moved["further"])
        both = moved.merge(residues.rename(columns={"residue": "to", "tumours": "there"}))
        # One tumour at each of two like amino acids is chance.
        both = both[both["there"] > 1]
        return pd.concat([self._named, both[[*_SITE, "further"]]]).drop_duplicates(_SITE)

    @cached_property
    def _landmarks(self) -> Landmarks:
        tables = (built_in()[name] for name in ("residues", "alleles", "offsets"))
        kept = (table[table["gene"].isin(self._wanted)] for table in tables)
        known = landmarks(*map(numbered, kept))
        named = self._named.assign(residue=self._named["residue"] + self._named["further"])
        # A gene is moved off its customary numbers only if the atlas does not have them.
        unusual = named[named.merge(known.residues, how="left", on=_SITE)["tumours"].isna()]
        offsets = [
            known.offsets,
            named[["gene"]].assign(offset=-named["further"]),
            unusual[["gene"]].assign(offset=unusual["further"]),
        ]
        return replace(known, offsets=pd.concat(offsets).drop_duplicates())

"""The rows of any mutation format in the terms of the model."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.loaders.tables.cells import as_text, each_distinct, trimmed, where_distinct
from drivergraph.loaders.tables.table import Table
from drivergraph.loaders.variants.builds import build_in
from drivergraph.loaders.variants.consequences import consequence_of, implied_consequences, residues
from drivergraph.model.errors import InputError, examples
from drivergraph.model.mutations import maf_alleles
from drivergraph.model.protein_change import short_changes

_LARGEST_POSITION = 2**32 - 1


def read_alleles_and_support(table: Table) -> None:
    """Put the variant allele in `alt`, and make numbers of `alt_count`, `depth` and `vaf`."""
    ref, alt, other = (each_distinct(table[role], _allele) for role in ("ref", "alt", "other_allele"))
    if "other_allele" in table:
        # Some MAFs put the variant allele first.
        alt = as_text(alt).mask(alt.isna() | (as_text(alt) == as_text(ref)) & other.notna(), as_text(other))
    ref_count, alt_count, depth = (read_counts(table, role) for role in ("ref_count", "alt_count", "depth"))
    vaf = table.numbers("vaf", strict=False)
    depth = np.where(depth > 0, depth, ref_count + alt_count)
    depth = np.where((depth > 0) & (depth < 1e9), depth.round(), np.nan)
    vaf = np.where(np.isnan(vaf), alt_count / depth, vaf)
    vaf = np.where((vaf >= 0) & (vaf <= 1), vaf, np.nan)
    table.rows = table.rows.assign(
        ref=ref, alt=alt.astype("category"), alt_count=alt_count, depth=depth, vaf=vaf
    )


def read_counts(table: Table, role: str) -> NDArray[np.float64]:
    """Reads are whole, so the comma of 1,250 can only mark thousands."""
    is_text = role in table and table[role].dtype != np.float64
    if is_text and (text := as_text(table[role])).str.contains(",", regex=False).any():
        grouped = text.str.fullmatch(r"[1-9]\d?,\d{3}")
        table.rows[role] = text.mask(grouped, text.str.replace(",", "")).array
    return table.numbers(role, strict=False)


def standardise(table: Table) -> None:
    """Put consequence, protein change, transcript, place and alleles into the model's terms."""
    changes = short_changes(as_text(table["protein_change"]))
    residue = residues(changes)
    if "residue" in table:
        residue = np.where(np.isnan(residue), residues(as_text(table["residue"])), residue)
    is_mane, is_canonical = (
        where_distinct(
            table[role], lambda flag: ~flag.str.strip().str.lower().isin(["", "-", "0", "no", "false"])
        )
        for role in ("mane", "canonical")
    )
    rows = pd.DataFrame(
        {
            "sample": table["sample"],
            "gene": table["gene"],
            "consequence": _consequences(table, changes),
            "protein_change": changes,
            "residue": residue,
            "transcript": _transcripts(table["transcript"]),
            "exon": _exons(table["exon"]),
            "build": each_distinct(table["build"], lambda names: names.map(build_in).astype("str")),
            "chromosome": each_distinct(table["chromosome"], _chromosome),
            "position": _positions(table),
            "ref": as_text(table["ref"]),
            "alt": as_text(table["alt"]),
            "vaf": table["vaf"],
            "depth": table["depth"],
            "transcript_rank": 2 * ~is_mane + ~is_canonical,
        },
        copy=False,
    )
    table.rows = maf_alleles(rows)


def _allele(written: pd.Series) -> pd.Series:
    """R reads a column of T as logical, and writes it back as TRUE."""
    return trimmed(written).str.upper().replace("TRUE", "T")


def _transcripts(written: pd.Series) -> pd.Series:
    def unversioned(names: pd.Series) -> pd.Series:
        names = names.str.strip().str.replace(r"\.\d.*$", "", regex=True)
        return names.where(names.str.fullmatch(r"[A-Za-z]+_?\d+[a-z]*"))

    return each_distinct(written, unversioned)


def _exons(written: pd.Series) -> NDArray[np.float64]:
    """8 from 8, 8/11, 8-9/11 or exon8. A spreadsheet's 11-Aug could be either number."""

    def first(text: pd.Series) -> pd.Series:
        return text.str.extract(r"(?i)^\s*(?:exon ?)?([1-9]\d{0,2})(?:\.0|(?:-\d+)?(?:/\d+)?)\s*$")[0]

    exons = each_distinct(written, first).cat
    return np.asarray(np.append(exons.categories.to_numpy(dtype=np.float64), np.nan)[exons.codes.to_numpy()])


def _chromosome(written: pd.Series) -> pd.Series:
    plain = trimmed(written).str.upper().str.removeprefix("CHR").str.removesuffix(".0")
    return plain.replace({"23": "X", "24": "Y", "M": "MT"})


def _positions(table: Table) -> NDArray[np.float64]:
    positions = table.numbers("position")
    odd = (positions != np.floor(positions.clip(-1, _LARGEST_POSITION))) & ~np.isnan(positions)
    if odd.any():
        raise InputError(
            f"{table.place(table.rows.index[odd][0])}: {positions[odd][0]:g} is not a position on a chromosome. "
            "Write whole numbers, without separators."
        )
    round_ones = as_text(table["position"][positions % 100 == 0])
    # R writes a position that happens to be round in this way too, but those are rare.
    if len(rounded := round_ones[round_ones.str.contains("[eE]")]) > max(1, len(positions) / 100):
        raise InputError(
            f"{table.place(rounded.index[0])}: the position {rounded.iloc[0]} has lost digits, as have "
            f"{len(rounded) - 1:,} more. Format the column as a whole number, and save the file again."
        )
    return np.where(positions > 0, positions, np.nan)


def _consequences(table: Table, changes: pd.Series) -> pd.Series:
    if "class" not in table:
        table.notes.append(
            f"{table.name} has no column of variant classes (--column class=NAME), so every row counts as "
            "non-silent unless its protein change shows otherwise."
        )
        return implied_consequences(changes).fillna("nonsilent")
    classes = table["class"].astype("category")
    classes = classes.cat.add_categories("(empty)").fillna("(empty)") if classes.hasnans else classes
    stated = each_distinct(classes, lambda distinct: distinct.map(consequence_of).astype("str"))
    consequences, unknown = as_text(stated), (stated == "unknown").to_numpy()
    if not unknown.any():
        return consequences
    consequences[unknown] = implied_consequences(changes[unknown]).fillna("unknown").array
    left = (consequences == "unknown").to_numpy()
    if left.all():
        raise InputError(
            f"{table.name}: none of the variant classes is known: {_counted(classes)}. Name the column that "
            "holds terms such as Missense_Mutation or missense_variant with --column class=NAME."
        )
    for what, which in (
        ("Unknown variant classes, read from the protein change", unknown & ~left),
        ("Unknown variant classes count neither as silent nor as non-silent", left),
    ):
        if which.any():
            table.notes.append(f"{what}: {_counted(classes[which])}.")
    return consequences


def _counted(classes: pd.Series) -> str:
    counts = as_text(classes).value_counts().sort_index()
    return examples([f"{name} ({count:,})" for name, count in counts.items()], 10)

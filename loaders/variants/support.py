"""Read counts and allele fractions, under the many names that pipelines and people give their columns."""

import re
from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from drivergraph.loaders.tables.cells import as_text, key
from drivergraph.loaders.tables.table import Table

_COUNT = r"(?:allele)?(?:(?:read)?counts?|reads|depth|dp)"
_MEASURES = {
    "ref_count": rf"ref(?:erence)?{_COUNT}",
    "alt_count": rf"(?:alt(?:ernate|ernative)?|var(?:iant)?|mut(?:ant)?){_COUNT}|ao",
    "depth": r"(?:total|read)?depth|total(?:reads|count)|coverage|dp",
    "vaf": r"vaf|(?:variant|mutant|alt)allel(?:e|ic)(?:freq(?:uency)?|fraction)|allel(?:e|ic)fraction|varfreq",
    "allele_depths": r"ad|allelicdepths?",
    "genotype": r"gt|genotype",
}
_FRACTION = r"m?af|allelefreq(?:uency)?"
_SAMPLES = {"": r"t|tumou?rs?", "normal_": r"n|normal|control"}
_NAMES = {
    prefix + role: re.compile(
        rf"i?(?:(?:{sample})(?:{named})|(?:{named})(?:in)?(?:{sample}))" + ("" if prefix else f"|{measure}")
    )
    for prefix, sample in _SAMPLES.items()
    for role, measure in _MEASURES.items()
    for named in [f"{measure}|{_FRACTION}" if role == "vaf" else measure]
} | {"plain_af": re.compile(_FRACTION)}


def support_columns(free: Mapping[int, str], taken: Collection[str]) -> dict[str, int]:
    """The place of each role that is not `taken`, among the `free` columns."""
    found: dict[str, int] = {}
    for place, name in free.items():
        role = next((role for role, pattern in _NAMES.items() if pattern.fullmatch(key(name))), None)
        if role and role not in taken:
            found.setdefault(role, place)
    return found


def read_support(table: Table) -> None:
    """Leave the counts and fractions of the tumour and of the normal under their own roles."""
    for sample in _SAMPLES:
        if f"{sample}allele_depths" in table and f"{sample}alt_count" not in table:
            counts = as_text(table[f"{sample}allele_depths"]).str.extract(r"^\s*(\d+) ?, ?(\d+)\s*$")
            table.rows[f"{sample}ref_count"] = counts[0].array
            table.rows[f"{sample}alt_count"] = counts[1].array
    percentages = _read_fractions(table)
    if "normal_vaf" in table:
        normal = table.numbers("normal_vaf", strict=False)
        table.rows["normal_vaf"] = normal / 100 if percentages or _are_percentages(normal) else normal


def _are_percentages(values: NDArray[np.float64]) -> bool:
    """A stray value above 1 is a slip, and does not turn the whole column into percentages."""
    plausible = values[(values > 0) & (values <= 100)]
    return bool(np.count_nonzero(plausible > 1) >= max(1, min(2, len(plausible) / 2), len(plausible) / 20))


def _read_fractions(table: Table) -> bool:
    """Return whether they were percentages."""
    if "vaf" not in table:
        return False
    vaf = table.numbers("vaf", strict=False)
    if table.written["vaf"] == "i_TumorVAF_WU":
        # TCGA's leukaemia MAF has 0 for published mutations whose fraction it does not give.
        vaf = np.where(vaf == 0, np.nan, vaf)
    if percentages := _are_percentages(vaf):
        vaf = vaf / 100
        table.notes.append(f"{table.name}: allele fractions exceed 1, so they are read as percentages.")
    if (odd := (vaf < 0) | (vaf > 1)).any():
        place = table.place(table.rows.index[odd][0])
        table.notes.append(f"{odd.sum():,} allele fractions are out of range and count as missing ({place}).")
    table.rows["vaf"] = np.where(odd, np.nan, vaf)
    return percentages

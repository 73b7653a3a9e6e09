"""The population frequency of each row of a table, from all the columns that state one."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from drivergraph.loaders.tables.cells import as_text, to_numbers, where_distinct
from drivergraph.loaders.tables.table import Columns, Table
from drivergraph.loaders.variants.populations import (
    IS_SET,
    flagged_frequency,
    highest_frequency,
    is_database,
    is_frequency,
)
from drivergraph.loaders.variants.rows import Filters
from drivergraph.model.errors import InputError

# VEP and ANNOVAR write these beside their AF, which is that of all populations together.
_BESIDE_POPULATION_AF = r"AFR_AF|AF_afr|AF_popmax|AF_grpmax"
# Most somatic calls are in no population at all, whereas each of them has a fraction of the tumour's reads.
_FILLED, _LEAST_TYPICAL_VAF = 0.9, 0.02
# A caller's estimate of the fraction is about this close to that of the reads.
_SAME_FRACTION = 0.03


def frequency_columns(free: Mapping[int, str]) -> dict[str, int]:
    return {
        f"population_af {place}": place
        for place, name in free.items()
        if is_frequency(name) or is_database(name) or flagged_frequency(name)
    }


def take_highest_frequency(table: Table, roles: list[str]) -> None:
    if roles:
        highest = np.fmax.reduce([_frequencies(table, role) for role in roles])
        table.rows = table.rows.drop(columns=roles).assign(population_af=highest)


def _frequencies(table: Table, role: str) -> NDArray[np.float64]:
    name, cells = table.written[role], as_text(table[role])
    if flagged := flagged_frequency(name):
        return np.where(cells.str.fullmatch(IS_SET), flagged, np.nan)
    values, composite = to_numbers(cells)
    if composite.any():
        values = values.copy()
        values[composite] = list(map(highest_frequency, cells[composite], as_text(table["alt"])[composite]))
    if "%" in name:
        return np.where(cells.str.contains("%"), values, values / 100)
    if is_database(name) and ((values > 1).any() or not ((values > 0) & (values < 1)).any()):
        return np.full(len(values), np.nan)  # counts of carriers, or flags
    return values


def read_plain_af(table: Table, names: Sequence[str], chosen: Columns) -> None:
    """A column called just AF holds the tumour's allele fraction or a population's frequency. Tell which."""
    if "plain_af" not in table:
        return
    values, own = _frequencies(table, "plain_af"), _own_fractions(table)
    given = ~np.isnan(values)
    if not given.any():
        return
    is_full = given.mean() > _FILLED and np.median(values[given]) >= _LEAST_TYPICAL_VAF
    compared = given & (own > 0)
    differs = compared.any() and _differ(values[compared], own[compared])
    is_beside = any(re.fullmatch(_BESIDE_POPULATION_AF, name) for name in names)
    # VEP gives a frequency only to a variant that it knows.
    is_annotation = is_beside or where_distinct(table["known_variant"], lambda ids: ids != "-")[given].all()
    if (values > 1).any() or "population_af" in chosen:
        is_population = False
    elif is_full:
        is_population = bool(is_annotation and differs)
    elif is_annotation or compared.any():
        is_population = bool(is_annotation or differs)
    elif not (values > Filters.max_population_af).any():
        return
    else:
        name = table.written["plain_af"]
        raise InputError(
            f"{table.name}: the column {name} may hold each call's allele fraction in the tumour, or its frequency "
            f"in a population. Say which with --column vaf={name} or --column population_af={name}."
        )
    if is_population:
        table.rows["population_af"] = np.fmax(table.numbers("population_af", strict=False), values)
    elif is_full and not is_beside and "vaf" not in table and "alt_count" not in table:
        table.rows["vaf"], table.written["vaf"] = to_numbers(table["plain_af"])[0], table.written["plain_af"]


def _own_fractions(table: Table) -> NDArray[np.float64]:
    vaf, ref, alt, depth = (to_numbers(table[role])[0] for role in ("vaf", "ref_count", "alt_count", "depth"))
    depth = np.where(depth > 0, depth, ref + alt)
    vaf = vaf / 100 if (vaf > 1).any() else vaf
    return np.where(np.isnan(vaf), alt / np.where(depth > 0, depth, np.nan), vaf)


def _differ(values: NDArray[np.float64], fractions: NDArray[np.float64]) -> bool:
    return bool(np.mean(np.abs(values - fractions) > np.minimum(_SAME_FRACTION, fractions / 2)) > 0.5)

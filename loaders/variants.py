"""From rows of any mutation format to one row per event: filters, one vocabulary, no repeats."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.loaders.cells import each_distinct, key, where_distinct
from drivergraph.loaders.consequences import consequence_of, residues, short_changes
from drivergraph.loaders.table import Table
from drivergraph.model.errors import InputError, examples
from drivergraph.model.mutations import CONSEQUENCES, NONSILENT

# FILTER tags that describe the sample or the capture kit, and say nothing against the call.
_HARMLESS_TAGS = (
    "PASS",
    "wga",
    "native_wga_mix",
    "nonpreferredpair",
    "gapfiller",
    "contest",
    "NonExonic",
    "bitgt",
    "ok",
    "keep",
)
_NOT_SOMATIC = ("germline", "loh", "wildtype")
_FATES = (
    "repeats of a variant, or its other transcripts",
    "repeats of a variant under a neighbouring gene",
    "joined to a substitution in the same codon",
)
_LARGEST_POSITION = 2**32 - 1


@dataclass(frozen=True)
class Filters:
    """`keep` names FILTER tags and mutation statuses to keep after all, or is "all"."""

    keep: Collection[str] = ()
    max_population_af: float = 0.01

    def objection(self, tags: str) -> str | None:
        allowed = {key(tag) for tag in (*_HARMLESS_TAGS, *self.keep, "")}
        failed = sorted(tag.strip() for tag in re.split("[,;|]", tags) if key(tag) not in allowed)
        return failed[0] if failed and "all" not in allowed else None


def apply_filters(table: Table, filters: Filters) -> None:
    before = len(table.rows)
    for role, label in (("filter", "FILTER"), ("status", "status")):
        if role not in table:
            continue
        tags = table[role]
        if role == "status":
            tags = each_distinct(tags, lambda status: status.where(status.map(key).isin(_NOT_SOMATIC)))
        table.rows["objection"] = each_distinct(tags, lambda distinct: distinct.map(filters.objection))
        for tag in table["objection"].cat.categories:
            table.set_aside(table["objection"] == tag, f"with the {label} {tag}", "gene")
    if len(table.rows) < before:
        table.notes.append("To keep calls with a FILTER tag or status, add --keep-filter TAG (or all).")
    common = table.numbers("population_af", strict=False) > filters.max_population_af
    table.set_aside(common, f"with a population frequency above {filters.max_population_af:g}", "gene")


def standardise(table: Table) -> None:
    """Put consequence, protein change, place, alleles and read support into the model's terms."""
    changes = each_distinct(table["protein_change"], short_changes)
    residue = np.append(residues(pd.Series(changes.cat.categories.astype("str"))), np.nan)[changes.cat.codes]
    ref, alt, other = (each_distinct(table[role], _allele) for role in ("ref", "alt", "other_allele"))
    if "other_allele" in table:
        # Some MAFs put the variant allele first.
        alt = alt.astype("str").mask(
            alt.isna() | (alt.astype("str") == ref.astype("str")), other.astype("str")
        )
    depth, vaf = _read_support(table)
    table.rows = pd.DataFrame(
        {
            "sample": table["sample"],
            "gene": table["gene"],
            "consequence": _consequences(table, changes),
            "protein_change": changes,
            "residue": residue,
            "chromosome": each_distinct(table["chromosome"], _chromosome),
            "position": _positions(table),
            "ref": ref,
            "alt": alt.astype("category"),
            "vaf": vaf,
            "depth": depth,
            "transcript": 2 * table["mane"].isna().to_numpy() + table["canonical"].isna().to_numpy(),
        },
        copy=False,
    )


def _allele(written: pd.Series) -> pd.Series:
    """R reads a column of T as logical, and writes it back as TRUE."""
    return written.str.upper().replace("TRUE", "T")


def _chromosome(written: pd.Series) -> pd.Series:
    plain = written.str.upper().str.removeprefix("CHR").str.removesuffix(".0")
    return plain.replace({"23": "X", "24": "Y", "M": "MT"})


def _positions(table: Table) -> NDArray[np.float64]:
    positions = table.numbers("position")
    odd = (positions != np.floor(positions.clip(-1, _LARGEST_POSITION))) & ~np.isnan(positions)
    if odd.any():
        raise InputError(
            f"{table.place(table.rows.index[odd][0])}: {positions[odd][0]:g} is not a position on a chromosome. "
            "Write whole numbers, without separators."
        )
    return np.where(positions > 0, positions, np.nan)


def _read_support(table: Table) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    ref, alt, depth, vaf = (
        table.numbers(role, strict=False) for role in ("ref_count", "alt_count", "depth", "vaf")
    )
    depth = np.where(depth > 0, depth, ref + alt)
    depth = np.where((depth > 0) & (depth < 1e9), depth.round(), np.nan)
    if (vaf > 1).any():
        vaf = vaf / 100
        table.notes.append(f"{table.name}: allele fractions exceed 1, so they are read as percentages.")
    vaf = np.where(np.isnan(vaf), alt / depth, vaf)
    return depth, np.where((vaf >= 0) & (vaf <= 1), vaf, np.nan)


def _consequences(table: Table, changes: pd.Series) -> pd.Series:
    if "class" not in table:
        table.notes.append(
            f"{table.name} has no column of variant classes (--column class=NAME), so every row counts as "
            "non-silent unless its protein change shows otherwise."
        )
        return each_distinct(changes, _implied).astype("str").fillna("nonsilent").astype("category")
    classes = table["class"].astype("category")
    classes = classes.cat.add_categories("(empty)").fillna("(empty)") if classes.hasnans else classes
    consequences = each_distinct(classes, lambda distinct: distinct.map(consequence_of).astype("str"))
    unknown = classes[(consequences == "unknown").to_numpy()].astype("str").value_counts().sort_index()
    listed = examples([f"{name} ({count:,})" for name, count in unknown.items()], 10)
    if len(classes) and unknown.sum() == len(classes):
        raise InputError(
            f"{table.name}: none of the variant classes is known: {listed}. Name the column that holds terms "
            "such as Missense_Mutation or missense_variant with --column class=NAME."
        )
    if len(unknown):
        table.notes.append(f"Unknown variant classes count neither as silent nor as non-silent: {listed}.")
    return consequences


def _implied(changes: pd.Series) -> pd.Series:
    """The consequence that a protein change spells out."""
    letters = changes.str.extract(r"^([A-Z*])\d+([A-Z=*])$")
    return pd.Series(np.nan, index=changes.index, dtype="str").case_when(
        [
            ((letters[0] == letters[1]) | (letters[1] == "="), "silent"),
            (changes.str.contains("fs"), "frameshift"),
            (changes.str.contains("splice"), "splice"),
            (changes.str.startswith("*"), "stop_lost"),
            (changes.str.endswith(("*", "X")), "nonsense"),
            (changes.str.fullmatch(r"M1\D"), "start_lost"),
            (changes.str.contains("del|ins|dup"), "inframe"),
            (letters[1].notna(), "missense"),
        ]
    )


def merge_events(table: Table) -> None:
    """Sort by sample and place; keep one row per variant and gene, and one per changed codon."""
    sample, chromosome = (
        table[role].cat.codes.to_numpy().astype(np.int64) for role in ("sample", "chromosome")
    )
    site = (sample * (chromosome.max(initial=0) + 2) + chromosome + 1) << 32
    site += np.nan_to_num(table["position"].to_numpy()).astype(np.int64)
    order = np.argsort(site, kind="stable")
    # Only rows within two bases of another can be repeats or share a codon, and they are few.
    close = np.diff(site[order]) <= 2
    crowded = np.flatnonzero(np.append(close, False) | np.insert(close, 0, False)) if len(site) else order
    crowd = _best_first(table.rows.take(order[crowded]).assign(site=site[order[crowded]], row=order[crowded]))
    order[crowded] = crowd["row"]
    repeat, bystander = _repeats(crowd)
    joined, leaders = _shared_codons(crowd[~repeat & ~bystander])
    table.rows = table.rows.take(order)
    for role, values in leaders.items():
        column = table[role].cat.add_categories(
            sorted(set(values.dropna()) - set(table[role].cat.categories))
        )
        column.iloc[crowded[leaders.index]] = values.to_numpy()
        table.rows[role] = column
    fate = np.zeros(len(order), dtype=np.int8)
    fate[crowded[repeat]], fate[crowded[bystander]], fate[crowded[joined]] = 1, 2, 3
    for code, reason in enumerate(_FATES, 1):
        table.set_aside(fate == code, reason, "gene")
        fate = fate[fate != code]


def _best_first(rows: pd.DataFrame) -> pd.DataFrame:
    """Within each site: MANE, canonical, worst, deepest, and then whatever else tells two rows apart."""
    severity = each_distinct(rows["consequence"], lambda names: names.map(CONSEQUENCES.index))
    rows = rows.assign(severity=severity.astype("int64"), shallow=-rows["depth"]).reset_index(drop=True)
    rows["alt"] = each_distinct(rows["alt"], lambda alleles: alleles)
    by = ["site", "ref", "alt", "transcript", "severity", "gene", "shallow", "protein_change", "vaf"]
    return rows.sort_values(by, ignore_index=True)


def _repeats(rows: pd.DataFrame) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which rows repeat a variant in a gene, and which name a further gene whose protein it leaves alone."""
    placed, variant = rows["position"].notna(), ["site", "ref", "alt"]
    repeat = rows.duplicated([*variant, "gene"]).where(
        placed, rows.duplicated([*variant, "gene", "protein_change", "consequence"])
    )
    further = rows[placed & ~repeat].sort_values("severity", kind="stable").duplicated(variant)
    bystander = further.reindex(rows.index, fill_value=False) & ~rows["consequence"].isin(NONSILENT)
    return repeat.to_numpy(dtype=bool), bystander.to_numpy(dtype=bool)


def _shared_codons(rows: pd.DataFrame) -> tuple[pd.Index, pd.DataFrame]:
    """Substitutions that join an earlier one in their codon, and the new values of those earlier rows."""
    single = [where_distinct(rows[role], lambda allele: allele.isin(list("ACGT"))) for role in ("ref", "alt")]
    rows = rows[single[0] & single[1] & rows["residue"].notna() & rows["position"].notna()]
    codon = ["sample", "gene", "residue"]
    # Two alleles at one base are two events.
    rows = rows[~rows.duplicated([*codon, "site"], keep=False)]
    rows = rows[rows["site"] - rows.groupby(codon)["site"].transform("min") <= 2]
    rows = rows[rows.duplicated(codon, keep=False)]
    groups = defaultdict(list)
    for row in rows[[*codon, "site", "ref", "alt", "consequence"]].astype(object).itertuples():
        groups[row.sample, row.gene, row.residue].append(row)
    leaders = {}
    for group in groups.values():
        bases = {row.site: row for row in group}
        span = [bases.get(site) for site in range(group[0].site, group[-1].site + 1)]
        ref, alt = ("".join(getattr(row, role, "N") for row in span) for role in ("ref", "alt"))
        leaders[group[0].Index] = (ref, alt, _joint_consequence({row.consequence for row in group}), None)
    columns = ["ref", "alt", "consequence", "protein_change"]
    table = pd.DataFrame(
        list(leaders.values()), pd.Index(list(leaders), dtype="int64"), columns, dtype=object
    )
    return rows.index.difference(table.index), table


def _joint_consequence(alone: set[str]) -> str:
    """A stop codon that one base would make is usually undone by the other."""
    if "nonsense" in alone and len(alone) > 1:
        return "nonsilent"
    return min(alone, key=CONSEQUENCES.index)

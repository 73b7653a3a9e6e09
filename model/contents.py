"""What a stored thing says, as named tables. Its checksum is theirs, and so are two things' differences.

The names of these tables and of their columns are part of the stored format. An empty table or column counts
for nothing, so a release may add either.
"""

import hashlib
from collections.abc import Collection

import pandas as pd

from drivergraph.model.atlas import Atlas
from drivergraph.model.cohort import ASSAYS, Cohort
from drivergraph.model.domains import Domains
from drivergraph.model.errors import examples
from drivergraph.model.fingerprint import canonical, fingerprint, row_keys
from drivergraph.model.mutations import maf_alleles
from drivergraph.model.network import Network
from drivergraph.model.positions import GenePositions
from drivergraph.model.profiles import Expression
from drivergraph.model.ranking import Ranking
from drivergraph.model.reference import Covariates, Drugs, GeneNames, GeneSet, Hotspots, Pathways, Variants
from drivergraph.model.text import amount

Tables = dict[str, pd.DataFrame]

_VALUES_SHOWN = 5
_SAMPLES_AT_ONCE = 32  # few enough to be transposed within the processor's cache


def checksum(data: object, *, simulated: bool = False) -> str:
    return fingerprint({name: table for name, table in tables_of(data).items() if len(table)}, simulated)


def tables_of(data: object) -> Tables:
    match data:
        case Cohort():
            return _of_cohort(data)
        case Network():
            return {"directed edges" if data.directed else "edges": data.edges}
        case GeneNames():
            return {"names": data.table}
        case Covariates():
            return {"covariates": data.table.reset_index(names="gene")}
        case GenePositions():
            return {"positions": data.table.assign(build=data.build)}
        case GeneSet() | Pathways():
            return {"members": data.members}
        case Drugs():
            return {"claims": data.targets}
        case Hotspots():
            return {"hotspots": data.sites.drop_duplicates(["gene", "label"])}
        case Variants():
            return {"variants": data.entries}
        case Domains():
            return {"domains": data.spans}
        case Atlas():
            return dict(data.tables)
        case Ranking():
            edges = data.rewired.edges if data.rewired else pd.DataFrame()
            return {"patients' ranks": data.calls, "cohort ranks": data.genes, "personal edges": edges}
    raise TypeError(f"no tables are defined for {type(data).__name__}")


def _of_cohort(cohort: Cohort) -> Tables:
    samples = cohort.samples
    assays = [(sample, assay) for assay in ASSAYS for sample in samples["id"][samples[assay]]]
    covered = [(panel, gene) for panel, genes in cohort.panels.items() for gene in genes]
    return {
        "patients": cohort.clinical.reindex(cohort.patients).reset_index(names="id"),
        "samples": samples.drop(columns=list(ASSAYS)),
        "assays": pd.DataFrame(assays, columns=["sample", "assay"]),
        "mutations": cohort.mutations,
        "copy changes": cohort.copy_changes,
        "fusions": cohort.fusions,
        "tumour expression": _of_expression(cohort.expression),
        "normal expression": _of_expression(cohort.normal),
        "panel genes": pd.DataFrame(covered, columns=["panel", "gene"]),
        "cancer type": pd.DataFrame({"cancer": [cohort.cancer]}).dropna(),
    }


def _of_expression(expression: Expression | None) -> pd.DataFrame:
    """A row per sample, with a digest in place of its thousands of values."""
    if expression is None:
        return pd.DataFrame()
    genes, order = expression.values.index.sort_values(return_indexer=True)
    values, digests = expression.values.to_numpy(), []
    for start in range(0, values.shape[1], _SAMPLES_AT_ONCE):
        block = values[order, start : start + _SAMPLES_AT_ONCE].T.astype("<f4", order="C")
        digests += [hashlib.sha256(sample).hexdigest() for sample in canonical(block)]
    table = pd.DataFrame({"sample": expression.values.columns, "scale": expression.scale})
    return table.assign(_values=digests, _genes=fingerprint(genes))


def as_recorded(mutations: pd.DataFrame, unrecorded: Collection[str]) -> pd.DataFrame:
    """Mutations as far as they can be compared with those of a cohort that lacks the `unrecorded` columns.

    Such a cohort also keeps its indels as its files wrote them.
    """
    return maf_alleles(mutations).drop(columns=list(unrecorded))


def differences(stored: object, new: object, unrecorded: Collection[str] = ()) -> list[str]:
    """A line for each table in which the two differ."""
    before, after = tables_of(stored), tables_of(new)
    if unrecorded:
        for tables in (before, after):
            tables["mutations"] = as_recorded(tables["mutations"], unrecorded)
    nothing = pd.DataFrame()
    return [
        f"{name}: {difference}"
        for name in before | after
        if (difference := _difference(before.get(name, nothing), after.get(name, nothing)))
    ]


def _difference(stored: pd.DataFrame, new: pd.DataFrame) -> str | None:
    gone, come = unmatched(stored, new)
    counts = [
        f"{amount(len(rows), 'row')} only {where} (such as {_shown(rows)})"
        for where, rows in (("stored", gone), ("in the new", come))
        if len(rows)
    ]
    if len(gone) == len(come) > 0:
        changed = [name for name in gone if len(unmatched(gone[[name]], come[[name]])[0])]
        if changed and len(changed) < gone.notna().any().sum():
            names = examples(name.lstrip("_") for name in changed)
            return f"{names} changed in {amount(len(gone), 'row')} (such as {_shown(gone)})"
    return "; ".join(counts) or None


def unmatched(first: pd.DataFrame, second: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of each that the other lacks. A row that stands twice needs two to match it."""
    both = pd.concat([first, second], ignore_index=True)
    keys = pd.Series(row_keys(both)[0])
    in_first = both.index < len(first)
    alone = ~pd.DataFrame({"key": keys, "copy": keys.groupby([keys, in_first]).cumcount()}).duplicated(
        keep=False
    )
    return both[alone & in_first], both[alone & ~in_first]


def _shown(rows: pd.DataFrame) -> str:
    row = rows.iloc[0].dropna()
    return " ".join([str(value) for name, value in row.items() if not name.startswith("_")][:_VALUES_SHOWN])

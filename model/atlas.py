"""What many cohorts showed, source by source, so that any of them can be left out again."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from drivergraph.model.errors import InputError
from drivergraph.model.lookup import among, positions
from drivergraph.model.table_archive import archive, read_archive

BUILT_IN, NO_ATLAS = "tcga", "none"
_VERSION = 1

# `gene` and `source` are categories, the same in every table. A weight counts hypermutated tumours for less.
ATLAS_TABLES = {
    "sources": ["source", "cancer", "patients", "effective_patients", "frameshift_share"],
    "genes": ["gene", "codons", "constraint", "effective_size", "one_step", "two_steps"],
    # Expected counts rest on covariates alone. All but the silent ones are weighted.
    "evidence": [
        *("gene", "source", "log_factor", "carriers"),
        *("silent", "missense", "truncating"),
        *("silent_expected", "missense_expected", "truncating_expected"),
    ],
    # What leaving a source out adds to the genes' one_step and two_steps.
    "neighbourhoods": ["gene", "source", "one_step", "two_steps"],
    "residues": ["gene", "residue", "ref_aa", "source", "tumours", "weight"],
    # No allele, and no position, that was seen once.
    "alleles": ["gene", "residue", "alt_aa", "position", "alt", "source", "tumours", "weight"],
    # By how much a source's transcript numbers residues higher than the atlas does.
    "offsets": ["gene", "offset", "source"],
    "substitutions": ["source", "ref_aa", "alt_aa", "passengers", "selected"],
    "spellings": ["gene", "spelling"],
    "fingerprints": ["source", "hash"],
    # The coding genes' order, and their spans in bases, rounded.
    "places": ["gene", "place", "chromosome", "strand", "span"],
    "assays": ["source", "with_copy_number", "fusions"],
    # Focal frequencies, of genes with two carriers or more; and the shares of tumours in which a gene is the target.
    "copy_number": [
        "gene",
        "source",
        "amplification_focal",
        "deletion_focal",
        "amplification_rate",
        "deletion_rate",
    ],
    # No pair that was seen once. Both tables count by the tumours' numbers of fusions.
    "fusion_pairs": ["one", "other", "source", "alone", "among_few", "among_many", "forward"],
    "fusion_partners": ["gene", "end", "source", "alone", "among_few", "among_many"],
}


@dataclass(frozen=True, eq=False)
class Atlas:
    """`tables` has ATLAS_TABLES. `left_out` names the sources that were taken out of it."""

    name: str
    tables: Mapping[str, pd.DataFrame]
    left_out: tuple[str, ...] = ()

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.tables[table]

    @property
    def genes(self) -> pd.Index:
        return pd.Index(self["genes"]["gene"].cat.categories, name="gene")

    @property
    def sources(self) -> list[str]:
        return list(self["sources"]["source"])

    def without(self, sources: Collection[str]) -> "Atlas":
        if not sources:
            return self
        kept = pd.Index([source for source in self.sources if source not in sources], dtype="str")
        tables = {name: _of_sources(table, kept) for name, table in self.tables.items() if "source" in table}
        changes = self["neighbourhoods"]
        change = (
            changes[changes["source"].isin(sources)]
            .groupby("gene", observed=False)[["one_step", "two_steps"]]
            .sum()
        )
        tables["genes"] = self["genes"].assign(
            **{step: self["genes"][step] + change[step].to_numpy() for step in change}
        )
        return Atlas(self.name, {**self.tables, **tables}, (*self.left_out, *sorted(sources)))

    def named_like(self, genes: pd.Index) -> "Atlas":
        """With the old symbols among `genes` in the place of the current ones."""
        old = self["spellings"]
        old = old[among(old["spelling"], genes) & ~among(old["gene"], genes)].drop_duplicates("gene")
        if old.empty:
            return self
        symbols = self.genes.array.copy()
        symbols[old["gene"].array.codes] = old["spelling"].tolist()
        renamed = pd.CategoricalDtype(pd.Index(symbols))
        tables = {
            name: table.assign(gene=pd.Categorical.from_codes(table["gene"].array.codes, dtype=renamed))
            for name, table in self.tables.items()
            if "gene" in table
        }
        return replace(self, tables={**self.tables, **tables})

    @classmethod
    def of_tables(cls, name: str, tables: Mapping[str, pd.DataFrame]) -> "Atlas":
        """Give every table the same categories."""
        shared = {
            "gene": pd.CategoricalDtype(pd.Index(tables["genes"]["gene"], dtype="str")),
            "source": pd.CategoricalDtype(pd.Index(tables["sources"]["source"], dtype="str")),
        }

        def recoded(table: pd.DataFrame) -> pd.DataFrame:
            columns = {
                column: table[column].astype("category").cat.set_categories(kind.categories)
                for column, kind in shared.items()
                if column in table
            }
            return table.assign(**columns).reset_index(drop=True)

        return cls(name, {key: recoded(table) for key, table in tables.items()})

    def to_bytes(self) -> bytes:
        return archive("atlas", _VERSION, self.tables)

    @classmethod
    def read(cls, path: str | Path, name: str) -> "Atlas":
        tables = read_archive(path, "atlas", _VERSION)
        for key, columns in ATLAS_TABLES.items():
            if key not in tables or not set(columns) <= set(tables[key]):
                raise InputError(
                    f"{path} is a damaged atlas: its table of {key} is incomplete. Export it again."
                )
        return cls.of_tables(name, tables)


def _of_sources(table: pd.DataFrame, sources: pd.Index) -> pd.DataFrame:
    places = positions(table["source"], sources)
    kept = places >= 0
    return table[kept].assign(source=pd.Categorical.from_codes(places[kept], sources))

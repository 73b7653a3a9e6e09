"""Joining the summaries of cohorts into an atlas, which keeps no patient's calls."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from drivergraph.analytics.atlas.alignment import aligned
from drivergraph.analytics.atlas.gene_prior import GenePrior
from drivergraph.analytics.atlas.overlap import shared_patients
from drivergraph.analytics.atlas.pooling import ALLELE, landmarks
from drivergraph.analytics.atlas.rearrangements import tidied
from drivergraph.analytics.atlas.summary import Summary
from drivergraph.analytics.integrated.topology import known_nearby
from drivergraph.model.atlas import ATLAS_TABLES, Atlas
from drivergraph.model.errors import InputError, examples
from drivergraph.model.lookup import among
from drivergraph.model.network import Network

# A residue that was mutated once is kept, without its change, only in a gene this likely to be a cancer gene.
KEEPS_EVERY_RESIDUE = 0.05
_STEPS = ["one_step", "two_steps"]
_COUNTED = ["tumours", "weight"]


def assemble(
    name: str,
    summaries: Sequence[Summary],
    *,
    base: Atlas | None = None,
    network: Network | None = None,
    spellings: Mapping[str, str] | None = None,
) -> Atlas:
    """Add cohorts to `base`, or to nothing. Earlier cohorts decide how residues are numbered.

    Without a `network`, the genes keep the base's network scores. `spellings` maps old symbols to current ones.
    """
    atlas = _with_gene_evidence(name, summaries, base)
    residues, alleles, offsets = _on_one_numbering(atlas, summaries)
    atlas = Atlas.of_tables(
        name, {**atlas.tables, "residues": residues, "alleles": _repeated(alleles), "offsets": offsets}
    )
    evident = GenePrior(atlas).table["cancer_gene"].to_numpy() >= KEEPS_EVERY_RESIDUE
    residues, offsets = atlas["residues"], atlas["offsets"]
    repeated = residues.groupby(["gene", "residue"], observed=True)["tumours"].transform("sum") > 1
    # An extension takes nothing away from its base.
    inherited = base.sources if base else []
    repeated |= residues["source"].isin(inherited)
    old = pd.DataFrame([(gene, old) for old, gene in (spellings or {}).items()], columns=["gene", "spelling"])
    old = old[among(old["gene"], atlas.genes[evident]) & ~among(old["spelling"], atlas.genes)]
    tables = {
        **atlas.tables,
        **tidied(atlas.tables),
        "residues": residues[repeated | evident[residues["gene"].cat.codes]],
        "offsets": offsets[offsets["source"].isin(inherited) | evident[offsets["gene"].cat.codes]],
        "spellings": pd.concat([atlas["spellings"].astype("str"), old.astype("str")]).drop_duplicates(
            "spelling"
        ),
    }
    atlas = Atlas.of_tables(name, {key: _compact(key, table) for key, table in tables.items()})
    return _with_neighbourhoods(atlas, network) if network else atlas


def _with_gene_evidence(name: str, summaries: Sequence[Summary], base: Atlas | None) -> Atlas:
    names = pd.Index([*(base.sources if base else []), *(summary.name for summary in summaries)])
    if names.has_duplicates:
        raise InputError(
            f"The atlas would have two sources named {examples(names[names.duplicated()])}. Rename one."
        )
    genes = pd.concat(
        [
            *([base["genes"].astype({"gene": "str"})] if base else []),
            *(s.genes.reset_index() for s in summaries),
        ]
    )
    genes = genes.reindex(columns=ATLAS_TABLES["genes"]).groupby("gene", as_index=False).first()
    tables = {"genes": genes.astype(dict.fromkeys(ATLAS_TABLES["genes"][1:], "float64"))}
    for key in ATLAS_TABLES.keys() - tables.keys():
        parts = [*([base[key]] if base else []), *(s.tables[key] for s in summaries if key in s.tables)]
        # The first order of genes stands.
        parts = [part for part in parts if len(part)][: 1 if key == "places" else None] or parts
        tables[key] = (
            pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=ATLAS_TABLES[key])
        )
    atlas = Atlas.of_tables(name, {key: tables[key][columns] for key, columns in ATLAS_TABLES.items()})
    for summary in summaries:
        if len(shared := shared_patients(atlas, summary.calls).drop(summary.name, errors="ignore")):
            raise InputError(
                f"{summary.name} shares patients with {examples(shared.index)}, so they would count twice. "
                "Build the atlas from cohorts that do not overlap."
            )
    return atlas


def _on_one_numbering(atlas: Atlas, summaries: Sequence[Summary]) -> tuple[pd.DataFrame, ...]:
    """The tables of residues, alleles and offsets, with everything that was seen once still in them."""
    tables = {
        key: [atlas[key].assign(gene=atlas[key]["gene"].cat.codes)]
        for key in ("residues", "alleles", "offsets")
    }

    def joined(key: str) -> pd.DataFrame:
        return pd.concat([table for table in tables[key] if len(table)] or tables[key], ignore_index=True)

    for summary in summaries:
        written = summary.variants.assign(gene=atlas.genes.get_indexer(summary.variants["gene"]))
        placed = aligned(written, landmarks(*map(joined, tables))).assign(tumours=1, source=summary.name)
        placed = placed.assign(offset=written["residue"] - placed["residue"]).dropna(subset="residue")
        shifted = placed[placed["offset"].fillna(0) != 0]
        tables["offsets"].append(
            shifted.loc[shifted.duplicated(["gene", "offset"]), ATLAS_TABLES["offsets"]].drop_duplicates()
        )
        for key in ("residues", "alleles"):
            tables[key].append(_summed(placed, key))
    return tuple(
        table.assign(gene=pd.Categorical.from_codes(table["gene"], atlas.genes))
        for table in map(joined, tables)
    )


def _summed(table: pd.DataFrame, key: str) -> pd.DataFrame:
    keys = [column for column in ATLAS_TABLES[key] if column not in _COUNTED]
    return table.groupby(keys, as_index=False, dropna=False, observed=True)[_COUNTED].sum()


def _repeated(alleles: pd.DataFrame) -> pd.DataFrame:
    """Drop each change of a protein that was seen once, and each position and base that was."""

    def seen_again(keys: list[str]) -> pd.Series:
        return alleles.groupby(keys, observed=True)["tumours"].transform("sum") > 1

    alleles = alleles[seen_again(ALLELE)]
    position = alleles["position"].where(seen_again([*ALLELE, "position"]))
    alt = alleles["alt"].where(seen_again([*ALLELE, "position", "alt"]))
    return _summed(alleles.assign(position=position, alt=alt), "alleles")


def _compact(key: str, table: pd.DataFrame) -> pd.DataFrame:
    """Sorted, and rounded to what matters, a table packs into a fraction of its size."""
    order = [
        column
        for column in ATLAS_TABLES[key]
        if column in (*ALLELE, "one", "other", "end", "position", "source", "hash", "offset", "spelling")
    ]
    table = table[ATLAS_TABLES[key]]
    if key == "sources":
        return table
    measures = table.select_dtypes("float64").columns.difference(["residue", "position", "offset", "codons"])
    return table.assign(**{column: _rounded(table[column]) for column in measures}).sort_values(order)


def _rounded(values: pd.Series) -> pd.Series:
    """To five binary digits, which is within 3%."""
    fraction, exponent = np.frexp(values)
    return np.ldexp(np.round(fraction * 32) / 32, exponent).astype("float32")


def _with_neighbourhoods(atlas: Atlas, network: Network) -> Atlas:
    """The network cannot be shipped, so its scores are kept as they are with each source left out."""
    adjacency = network.adjacency(atlas.genes)

    def scores(left_out: list[str]) -> pd.DataFrame:
        chance = GenePrior(atlas.without(left_out)).table["cancer_gene"].to_numpy()
        steps = np.column_stack(known_nearby(adjacency, chance, np.ones(len(chance))))
        return pd.DataFrame(np.round(steps * 16) / 16, columns=_STEPS, dtype="float32")

    whole, changes = scores([]), []
    for source in atlas.sources if len(atlas.sources) > 1 else []:
        change = scores([source]) - whole
        changes.append(change.assign(gene=atlas.genes, source=source)[change.any(axis="columns")])
    tables = {**atlas.tables, "genes": atlas["genes"].assign(**whole)}
    if changes:
        tables["neighbourhoods"] = pd.concat(changes)[ATLAS_TABLES["neighbourhoods"]].sort_values(
            ["gene", "source"]
        )
    return Atlas.of_tables(atlas.name, tables)

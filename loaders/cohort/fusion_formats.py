"""The layouts of fusion tables, each turned into the columns first, second, ordered and frame."""

from functools import reduce

import numpy as np
import pandas as pd

from drivergraph.loaders.cohort.fusion_names import is_bracketed, says_none, split_names
from drivergraph.loaders.names import SYMBOL_COLUMNS, Resolver
from drivergraph.loaders.samples.identifiers import PATIENT_NAMES, SAMPLE_NAMES
from drivergraph.loaders.tables.cells import as_text, each_distinct, key
from drivergraph.loaders.tables.table import Layout, Table

_FRAME = ("frame", "reading_frame", "PROT_FUSION_TYPE", "Site2_Effect_On_Frame", "fusion_frame", "in_frame")
_NAME = ("fusion", "FusionName", "fusion_gene", "fusion_genes", "gene_fusion", "gene_pair", "fusions")
_SHARED = {"sample": (*SAMPLE_NAMES, *PATIENT_NAMES), "frame": _FRAME, "filter": ("FILTER",)}


def _of_end(digit: str, word: str, *others: str) -> tuple[str, ...]:
    ends = (digit, f"{digit}p", f"{digit}prime", f"{digit}end", f"{word}_prime")
    nouns = ("gene", "partner", "symbol", "gene_name", "gene_symbol")
    return (
        *(name for end in ends for noun in nouns for name in (noun + end, end + noun)),
        *ends[1:],
        *others,
    )


ARRIBA = Layout(
    "Arriba",
    {"gene1": ("gene1", "X.gene1"), "gene2": ("gene2",), "direction": ("direction1",)},
    {**_SHARED, "type": ("type",), "confidence": ("confidence",), "id1": ("gene_id1",), "id2": ("gene_id2",)},
)
STAR_FUSION = Layout(
    "STAR-Fusion", {"gene1": ("LeftGene",), "gene2": ("RightGene",), "reads": ("JunctionReadCount",)}, _SHARED
)
_VARIANTS = Layout(
    "cBioPortal structural variants",
    {"gene1": ("Site1_Hugo_Symbol", "Site1_Entrez_Gene_Id")},
    {
        **_SHARED,
        "gene2": ("Site2_Hugo_Symbol", "Site2_Entrez_Gene_Id"),
        **{f"id{site}": (f"Site{site}_Entrez_Gene_Id",) for site in "12"},
        **{f"region{site}": (f"Site{site}_Region", f"Site{site}_Description") for site in "12"},
        "fusion": ("Event_Info",),
        "class": ("Class", "Variant_Class"),
        "status": ("SV_Status",),
    },
)
_ORDERED = Layout(
    "fusions, by 5' and 3' gene",
    {
        "gene5": _of_end(
            "5", "five", "left_gene", "head_gene", "upstream_gene", "Gene_1_symbol(5end_fusion_partner)"
        ),
        "gene3": _of_end(
            "3", "three", "right_gene", "tail_gene", "downstream_gene", "Gene_2_symbol(3end_fusion_partner)"
        ),
    },
    _SHARED,
)
_PAIRS = Layout(
    "fusions, by gene pair",
    {
        "gene1": ("gene1", "gene_a", "partner1", "partner_a", *SYMBOL_COLUMNS, "genes"),
        "gene2": ("gene2", "gene_b", "partner2", "partner_b", "partner", "partner_gene", "fusion_partner"),
    },
    {**_SHARED, "fusion": _NAME, "end": ("end",)},
)
_NAMED = Layout(
    "fusions, by name",
    {"fusion": _NAME},
    {**_SHARED, "gene": SYMBOL_COLUMNS, "status": ("Fusion_Status",)},
)
MAF = Layout(
    "MAF",
    {"class": ("Variant_Classification",), "fusion": (*_NAME, "HGVSp_Short", "Protein_Change")},
    _NAMED.optional,
)
LAYOUTS = (ARRIBA, STAR_FUSION, _VARIANTS, _ORDERED, _PAIRS, MAF, _NAMED)

_REARRANGED_DNA = r"(?i)del|dup|inv|tra|ins|bnd"


def standardise(table: Table, resolver: Resolver) -> None:
    """Where the genes are `ordered`, the first is the 5' one. Either may be missing."""
    table.rows = table.rows.rename(columns={"gene5": "gene1", "gene3": "gene2"})
    table.rows["frame"] = _frames(table)
    table.rows = table.rows.assign(**{role: as_text(table[role]) for role in table.rows})
    shown = reduce(pd.Series.fillna, (_text(table, role) for role in ("fusion", "gene1", "gene2", "gene")))
    table.rows["shown"] = shown
    table.set_aside(says_none(shown) | shown.isna(), "marked as without a fusion", "sample")
    if table.format == ARRIBA.name:
        _from_arriba(table)
    elif table.format == STAR_FUSION.name:
        _from_star_fusion(table)
    elif table.format == _ORDERED.name:
        _set_pairs(table, _text(table, "gene1"), _text(table, "gene2"), True)
    elif "gene1" in table:
        _from_pairs(table, resolver)
    else:
        _from_names(table, resolver)


def _text(table: Table, role: str) -> pd.Series:
    return as_text(table[role])


def _set_pairs(table: Table, first: pd.Series, second: pd.Series, ordered: pd.Series | bool) -> None:
    table.rows = table.rows.assign(first=first, second=second, ordered=ordered)


def _frames(table: Table) -> pd.Series:
    yes, no = "inframe", "outofframe|outframe|frameshift|stopcodon"
    if key(table.written.get("frame", "")) == "inframe":
        yes, no = f"{yes}|^(yes|true|1)$", f"{no}|^(no|false|0)$"

    def named(words: pd.Series) -> pd.Series:
        words = words.map(key).astype("str")
        is_out = words.str.count(f"{no}|notinframe") > 0
        frames = np.select([is_out, words.str.count(yes) > 0], ["out_of_frame", "in_frame"], "")
        return pd.Series(frames, dtype="str").where(frames != "")

    return each_distinct(table["frame"], named)


def _from_arriba(table: Table) -> None:
    # For a breakpoint between genes, Arriba lists the nearest ones with their distances.
    first, second = (table[role].mask(table[role].str.contains(r"\(\d+\)")) for role in ("gene1", "gene2"))
    _set_pairs(table, first, second, ~_text(table, "type").str.contains("5'-5'|3'-3'"))


def _from_star_fusion(table: Table) -> None:
    for site in "12":
        written = table[f"gene{site}"]
        table.rows[f"id{site}"] = written.str.extract(r"\^(ENSG[\d.]+)", expand=False)
        # The loci of immunoglobulins are written as in IGH.g@-ext.
        table.rows[f"gene{site}"] = written.str.replace(r"(\.g)?[@^].*", "", regex=True)
    _set_pairs(table, table["gene1"], table["gene2"], True)


def _from_pairs(table: Table, resolver: Resolver) -> None:
    """The columns' order says nothing. A name or the column `end` may."""
    one, other, names = _text(table, "gene1"), _text(table, "gene2"), _text(table, "fusion")
    named = split_names(names, one, resolver)
    first, second, own, partner = map(resolver.resolve, (named["first"], named["second"], one, other))
    # For rearranged DNA, a bare "A-B fusion" only repeats the sites.
    telling = is_bracketed(names) | ~_text(table, "class").str.match(_REARRANGED_DNA)
    end = _text(table, "end")
    forward = (telling & (first == own) & (second == partner)) | end.str.fullmatch(r"5\D*")
    backward = ~forward & ((telling & (first == partner) & (second == own)) | end.str.fullmatch(r"3\D*"))
    within = one == other
    other = other.mask(other.isna() & (first == own) & (second == own), one)
    between = [_text(table, f"region{site}").str.match(r"(?i)IGR|intergenic") for site in "12"]
    one = one.mask(between[0] & (between[1] | ~within))
    other = other.mask(between[1] & (between[0] | ~within))
    ids = _text(table, "id1"), _text(table, "id2")
    table.rows = table.rows.assign(id1=ids[0].mask(backward, ids[1]), id2=ids[1].mask(backward, ids[0]))
    _set_pairs(table, one.mask(backward, other), other.mask(backward, one), forward | backward)


def _from_names(table: Table, resolver: Resolver) -> None:
    """A name begins with its 5' gene. cBioPortal and MAFs also give each of the two genes a row."""
    if "gene" not in table:
        table.explode("fusion", table["fusion"].str.split(r"[;,](?![^(]*\))", regex=True))
    gene = _text(table, "gene")
    pairs = split_names(_text(table, "fusion"), gene, resolver)
    is_pair = pairs.notna().all(axis="columns")
    unclear = pairs.isna().all(axis="columns") & gene.isna() & _text(table, "fusion").notna()
    _set_pairs(
        table,
        pairs["first"].where(is_pair | gene.isna(), gene),
        pairs["second"].where(is_pair | gene.isna()),
        is_pair,
    )
    table.set_aside(unclear, "names that are not clearly two genes (write them as A::B)", "shown")

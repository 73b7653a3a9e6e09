"""Tables of genes: HGNC's names, positions, and numbers per gene."""

import re

import numpy as np
import pandas as pd

from drivergraph.loaders.names import GENE_COLUMNS, GENE_ID_COLUMNS, Resolver
from drivergraph.loaders.reading import Reading, listing, refuse_empty
from drivergraph.loaders.reference.positions import FORMATS, POSITIONS, guess_positions, positions_in
from drivergraph.loaders.tables.cells import as_text, is_number, is_text, key, to_numbers, where_distinct
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.table import Columns, Header, Layout, Source, Table
from drivergraph.model.account import Loaded
from drivergraph.model.errors import InputError
from drivergraph.model.positions import GenePositions
from drivergraph.model.reference import NAME_COLUMNS, READ_COVARIATES, Covariates, GeneNames

_NAMES = Layout(
    "HGNC names",
    {"symbol": ("symbol", "approved_symbol"), "previous": ("prev_symbol", "previous_symbols", "previous")},
    {
        "hgnc": ("hgnc_id", "hgnc"),
        "description": ("name", "approved_name", "description"),
        "locus_group": ("locus_group",),
        "entrez": ("entrez_id", "ncbi_gene_id", "entrez_gene_id", "entrez"),
        "ensembl": ("ensembl_gene_id", "ensembl"),
        "aliases": ("alias_symbol", "alias_symbols", "synonyms", "aliases"),
        "uniprot": ("uniprot_ids", "UniProt ID(supplied by UniProt)", "uniprot"),
        "status": ("status",),
    },
    varied=NAME_COLUMNS,
)
_BY_HGNC_ID = Layout(
    _NAMES.name,
    {"symbol": _NAMES.required["symbol"], "hgnc": ("hgnc_id",), "aliases": _NAMES.optional["aliases"]},
    _NAMES.optional,
    varied=NAME_COLUMNS,
)
_COVARIATES = Layout(
    "gene covariates",
    {"gene": (*GENE_COLUMNS, "preferred_name")},
    {"gene_id": GENE_ID_COLUMNS, "mane": ("mane_select",), "canonical": ("canonical",)},
    others=True,
)
_GNOMAD = Layout(
    "gnomAD constraint",
    {"gene": ("gene",), "loeuf": ("oe_lof_upper", "lof.oe_ci.upper")},
    {
        **_COVARIATES.optional,
        "pli": ("pLI", "lof.pLI"),
        "cds_length": ("cds_length",),
        **{f"{kind}_z": (f"{kind}_z", f"{kind}.z_score") for kind in ("mis", "syn", "lof")},
        **{f"mu_{kind}": (f"mu_{kind}", f"{kind}.mu") for kind in ("mis", "syn", "lof")},
    },
)
# Properties that a Gene node has already, and columns that hold numbers without measuring anything.
_NOT_COVARIATES = {
    *NAME_COLUMNS,
    "name",
    "chr",
    "chrom",
    "chromosome",
    "hgnc_id",
    *map(str.lower, GENE_ID_COLUMNS),
}
# Numbers that tables of positions carry besides.
_NOT_MEASURES = (
    r"(.*id|entrez.*|bin|score|width|tss|level|.*version|cds(start|end)|exon(count|starts|ends|frames))?"
)


def read_gene_table(
    source: Source, resolver: Resolver, *, columns: Columns | None = None
) -> Loaded[GeneNames] | Loaded[Covariates] | Loaded[GenePositions]:
    reading = Reading(resolver, columns)
    grid, header = reading.header(
        source, [_NAMES, _BY_HGNC_ID, _GNOMAD, POSITIONS, _COVARIATES], guess_positions
    )
    # The word "gene" in a GTF file's first row is no header.
    header = guess_positions(grid) or header
    if header.layout is POSITIONS and "chromosome" not in reading.columns and _has_measures(grid, header):
        reading.notes.append(
            "The table has positions and other numbers, and is read as covariates. To read its positions, load it "
            f"again with --column chromosome={header.names[header.places['chromosome']]}."
        )
        grid, header = reading.header(source, [_COVARIATES])
    # HGNC adds columns at the end, and people append rows of a newer release.
    grid.allows_long_rows = header.layout.name == _NAMES.name and grid.separator == "\t"
    table = reading.add(reading.read(grid, header))
    if table.format == _NAMES.name:
        return reading.finish(_names(table))
    if table.format in FORMATS:
        return reading.finish(positions_in(table, reading))
    return reading.finish(_covariates(table, reading))


def _has_measures(grid: Grid, header: Header) -> bool:
    return any(
        is_number(cell) and place not in header.places.values() and not re.fullmatch(_NOT_MEASURES, key(name))
        for row in grid.body
        if row.line > header.line
        for place, (name, cell) in enumerate(zip(header.names, row.cells, strict=False))
    )


def _names(table: Table) -> GeneNames:
    table.require("symbol", "hgnc")
    withdrawn = where_distinct(table["status"], lambda status: status.str.contains("withdrawn", case=False))
    table.set_aside(withdrawn, "withdrawn", "symbol")
    if table["symbol"].nunique() < len(table.rows):
        table.set_aside(table.rows.duplicated(), "repeats", "symbol")
        if len(twice := table["symbol"][table["symbol"].duplicated()]):
            raise InputError(
                f"{table.place(twice.index[0])}: {twice.iloc[0]} has a second, different row. Keep one per symbol."
            )
    refuse_empty(table, "gene names")
    names = pd.DataFrame({role: as_text(table[role]) for role in NAME_COLUMNS})
    for role in ("previous", "aliases", "uniprot"):
        names[role] = names[role].str.replace(r",\s+", "|", regex=True)
    names["entrez"] = names["entrez"].str.removesuffix(".0")
    return GeneNames(names.sort_values("symbol", ignore_index=True))


def _covariates(table: Table, reading: Reading) -> Covariates:
    table.rows["written"] = table["gene"]
    reading.resolve(table)
    refuse_empty(table, "genes")
    values = _numeric_columns(table)
    if values.empty:
        raise InputError(
            f"{table.name} has neither HGNC's columns (symbol, prev_symbol...) nor a column of numbers. "
            "A list of genes is loaded with `drivergraph load gene-set`."
        )
    is_mane, is_canonical = (
        where_distinct(table[role], lambda flag: flag.str.lower() == "true") for role in ("mane", "canonical")
    )
    preference = 4 * (as_text(table["written"]) == as_text(table["gene"])) + 2 * is_mane + is_canonical
    superseded = preference < preference.groupby(table["gene"]).transform("max")
    table.set_aside(
        superseded, "rows of a gene that has one under its own symbol or main transcript", "written"
    )
    genes = as_text(table["gene"])
    if repeated := sorted(set(genes[genes.duplicated()])):
        table.notes.append(listing("Genes with several rows, which get the median", repeated))
    read = [name for name in READ_COVARIATES if name in values]
    table.notes.append(
        f"Columns that the methods read: {', '.join(read)}."
        if read
        else f"Warning: the methods read none of these columns. They know: {', '.join(READ_COVARIATES)}."
    )
    return Covariates(values[~superseded].groupby(genes).median().sort_index(axis="columns"))


def _numeric_columns(table: Table) -> pd.DataFrame:
    values, skipped = {}, []
    for column in table.written.keys() - _COVARIATES.roles.keys():
        numbers, bad = to_numbers(table[column])
        name = re.sub(r"\W+", "_", column).strip("_").lower()
        words = sum(map(is_text, table[column][bad].tolist()))
        if (
            words > np.isfinite(numbers).sum()
            or table[column].isna().all()
            or name in _NOT_COVARIATES
            or not name
        ):
            skipped.append(column)
        elif name in values:
            raise InputError(f"{table.name}: two columns would both be named '{name}'. Rename one.")
        else:
            numbers = table.numbers(column) if bad.any() else numbers  # refuses, and names the first bad cell
            values[name] = np.where(np.isfinite(numbers), numbers, np.nan)
    if skipped:
        table.notes.append(listing("Columns that are not numeric covariates, left out", sorted(skipped)))
    return pd.DataFrame(values, index=table.rows.index)

"""The layouts of network files, and what each needs before it is a list of gene pairs."""

import re
from collections.abc import Callable

import pandas as pd

from drivergraph.loaders.names import Resolver
from drivergraph.loaders.tables.cells import each_distinct, is_number, is_text, where_distinct
from drivergraph.loaders.tables.files import has_ending
from drivergraph.loaders.tables.grid import Grid
from drivergraph.loaders.tables.table import Header, Layout, Table

ENDS = ("gene_a", "gene_b")

_STEMS = ("gene", "genes", "symbol", "gene_symbol", "protein", "node", "interactor", "preferredName", "name")
_SCORE = {"score": ("combined_score", "score", "weight", "confidence", "LLS", "interaction_confidence")}

BIOGRID = Layout(
    "BioGRID",
    {
        "gene_a": ("Official Symbol Interactor A",),
        "gene_b": ("Official Symbol Interactor B",),
        "taxon_a": ("Organism ID Interactor A", "Organism Interactor A"),
        "taxon_b": ("Organism ID Interactor B", "Organism Interactor B"),
        "type": ("Experimental System Type",),
    },
    {"id_a": ("Entrez Gene Interactor A",), "id_b": ("Entrez Gene Interactor B",)},
)
MITAB = Layout("PSI-MITAB", {"gene_a": ("ID(s) interactor A",), "gene_b": ("ID(s) interactor B",)})
_MITAB_PLACES = {
    **{"gene_a": 0, "gene_b": 1, "alt_a": 2, "alt_b": 3, "alias_a": 4, "alias_b": 5},
    **{"taxon_a": 9, "taxon_b": 10, "type": 11, "score": 14, "negative": 35},
}
HINT = Layout(
    "HINT", {"gene_a": ("Gene_A",), "gene_b": ("Gene_B",), "id_a": ("Uniprot_A",), "id_b": ("Uniprot_B",)}
)
REACTOME_FI = Layout(
    "Reactome FI",
    {"gene_a": ("Gene1",), "gene_b": ("Gene2",), "direction": ("Direction",), "type": ("Annotation",)},
    _SCORE,
    varied=["score"],
)
CPDB = Layout(
    "CPDB",
    {
        "gene_a": ("interaction_participants__genename", "interaction_participants"),
        "from": ("source_databases",),
    },
    _SCORE,
    varied=["score"],
)
SIF = Layout(
    "SIF", {"gene_a": ("PARTICIPANT_A",), "gene_b": ("PARTICIPANT_B",), "type": ("INTERACTION_TYPE",)}
)
EDGES = Layout(
    "edge list",
    {
        "gene_a": (
            *(f"{stem}_{end}" for stem in _STEMS for end in "a1"),
            "source_genesymbol",
            "source",
            "from",
            "tf",
        ),
        "gene_b": (
            *(f"{stem}_{end}" for stem in _STEMS for end in "b2"),
            "target_genesymbol",
            "target",
            "to",
        ),
    },
    _SCORE,
    varied=["score"],
)
LAYOUTS = (BIOGRID, HINT, REACTOME_FI, CPDB, SIF, EDGES)

_RELATION = r"(?i)p[pdrmn]|gl|[a-z]+(-[a-z]+)+|interacts( with)?|binds|activates|inhibits|-[>|]"
_COLUMN_NAME = (
    r"(?i)V[12]|X[12]|[ab]|.*(gene|protein|node|source|target|partner|bait|prey|interactor)s?[ _.]?[12ab]?"
)


def guess_layout(grid: Grid, resolver: Resolver) -> Header | None:
    """Tell MITAB, SIF and bare edge lists by their cells."""
    rows = grid.body
    if not rows or rows[0].filled < 2:
        return None
    width, first = max(len(row.cells) for row in rows), rows[0]
    last = next(row for row in reversed(rows) if row.filled > 1).cells
    if width >= 15 and any(row.cells[9:10] and row.cells[9].startswith("taxid:") for row in rows):
        places = {role: place for role, place in _MITAB_PLACES.items() if place < width}
        return Header(MITAB, first.line - (":" in first.cells[0]), [""] * width, places)
    related = sum(bool(re.fullmatch(_RELATION, row.cells[1])) for row in rows if row.filled > 2)
    if width > 2 and (has_ending(grid.name, ".sif") or 2 * related > len(rows)):
        return _sif_header(grid, width)
    if width > 3 or (width == 3 and any(is_text(row.cells[2]) for row in rows[1:] if len(row.cells) > 2)):
        return None
    if any(is_number(cell) and not cell.isdecimal() for row in rows for cell in row.cells[:2]):
        return None
    places = {"gene_a": 0, "gene_b": 1} | ({"score": 2} if width == 3 else {})
    known = [resolver.explain(pd.Series(cells[:2]))["how"].ne("unknown") for cells in (first.cells, last)]
    has_header = (
        any(is_text(cell) for cell in first.cells[2:])
        or (all(map(is_number, last[:2])) and not any(map(is_number, first.cells[:2])))
        or (
            known[1].all()
            and not known[0].any()
            and all(re.fullmatch(_COLUMN_NAME, cell) for cell in first.cells[:2])
        )
        or first.cells[:2] in (["V1", "V2"], ["bait", "prey"], ["Bait", "Prey"])
    )
    return Header(EDGES, first.line - (not has_header), [""] * width, places)


def _sif_header(grid: Grid, width: int) -> Header:
    """Cells after the third are further targets, unless they hold what no gene name does."""
    extended = any(re.search(r"[\s/;]", cell) for row in grid.body for cell in row.cells[3:])
    if not extended:
        width = max(line.count(grid.separator) for _, line in grid.text.lines()) + 1
    targets = {} if extended else {f"target {place}": place for place in range(3, width)}
    first = next(row for row in grid.top if not row.is_comment and row.filled > 2)
    return Header(SIF, first.line - 1, [""] * width, {"gene_a": 0, "type": 1, "gene_b": 2, **targets})


def _keep_human_physical(table: Table) -> None:
    for taxon in ("taxon_a", "taxon_b"):
        human = where_distinct(table[taxon], lambda text: text.str.match(r"(taxid:)?9606\b"))
        table.set_aside(~human, "not between human proteins", taxon)
    genetic = r"(?i)genetic|synthetic|suppress|colocali[sz]ation"
    table.set_aside(
        where_distinct(table["type"], lambda text: text.str.contains(genetic)), "not physical", "type"
    )


def _prepare_mitab(table: Table) -> None:
    _keep_human_physical(table)
    table.set_aside(table["negative"] == "true", "reports that two proteins do not interact", "gene_a")
    for end in "ab":
        ids, others, aliases = (
            table[f"{role}_{end}"].astype("str").fillna("") for role in ("gene", "alt", "alias")
        )
        everything = ids + "|" + others + "|" + aliases
        accession = _first_match(
            everything, r"^(?:[^|]*\|)??uniprot(?:kb)?:([A-Z]\d[A-Z\d]{3,7}\d)\b", r"entrez[^:|]*:(\d+)"
        )
        symbol = _first_match(everything, r":([^:|()]+)\(gene name\)", r"hgnc:([A-Za-z][^:|()]*)")
        alias = _first_match(aliases, r"^uniprotkb:([^:|()]+)$")
        table.rows[f"gene_{end}"] = symbol.fillna(alias).fillna(accession)
        table.rows[f"id_{end}"] = accession
    scores = table["score"].astype("str")
    table.rows["score"] = _first_match(scores, r"miscore:([\d.]+)", r"^(?:score:)?(\d*\.?\d+)(?:\||$)")


def _first_match(values: pd.Series, *patterns: str) -> pd.Series:
    def extract(distinct: pd.Series) -> pd.Series:
        found = distinct.str.extract(patterns[0])[0]
        for pattern in patterns[1:]:
            found = found.fillna(distinct.str.extract(pattern)[0])
        return found

    return each_distinct(values, extract).astype("str")


def _prepare_sif(table: Table) -> None:
    if targets := [role for role in table.rows if role.startswith("target ")]:
        cells = table.rows[["gene_b", *targets]].astype("str").stack().dropna()
        table.rows = table.rows.drop(columns=targets)
        table.explode("gene_b", cells.groupby(level=0).agg(list))
    for end in ENDS:
        chemical = where_distinct(table[end], lambda name: name.str.upper().str.startswith("CHEBI:"))
        table.set_aside(chemical, "with a small molecule", end)


def _prepare_cpdb(table: Table) -> None:
    """A complex of three or more says nothing of who binds whom."""
    members = table["gene_a"].astype("str").fillna("").str.replace("_HUMAN", "").str.split(",")
    table.set_aside(members.str.len() > 2, "complexes of more than two proteins", "gene_a")
    table.rows = table.rows.assign(gene_a=members.str[0], gene_b=members.str[-1])


def orient(table: Table) -> None:
    """Point Reactome FI's edges along their arrows. One with no arrow, or two, goes both ways."""
    arrow = table["direction"].astype("str").fillna("-")
    forward, backward = arrow.str.contains(r"[>|]$"), arrow.str.contains(r"^[<|]")
    turns = [
        [ahead < back] if ahead != back else [False, True]
        for ahead, back in zip(forward, backward, strict=True)
    ]
    table.explode("turned", pd.Series(turns, index=arrow.index, dtype=object))
    first, second = (table[end].astype("str") for end in ENDS)
    turned = table["turned"].astype(bool)
    table.rows = table.rows.assign(gene_a=first.mask(turned, second), gene_b=second.mask(turned, first))


PREPARE: dict[str, Callable[[Table], None]] = {
    BIOGRID.name: _keep_human_physical,
    MITAB.name: _prepare_mitab,
    SIF.name: _prepare_sif,
    CPDB.name: _prepare_cpdb,
}

"""Gene names of any vintage, and ids, to approved symbols."""

import copy
import re
from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from drivergraph.loaders.tables.cells import MISSING, each_distinct
from drivergraph.model.lookup import among, positions
from drivergraph.model.reference import GeneNames

SYMBOL_COLUMNS = (
    "Hugo_Symbol",
    "gene_symbol",
    "symbol",
    "hgnc_symbol",
    "approved_symbol",
    "gene_name",
    "gene",
)
GENE_COLUMNS = (
    *SYMBOL_COLUMNS,
    "genes",
    *("gene_id", "ensembl_gene_id", "ensembl_id", "ensembl", "entrez_gene_id", "entrez_id", "entrez"),
)
GENE_ID_COLUMNS = ("entrez_gene_id", "entrez_id", "entrez", "locus_id", "ensembl_gene_id", "gene_id")

# Earlier sources win. An id comes before an alias because a few aliases are bare numbers.
_SOURCES = ("symbol", "entrez", "ensembl", "hgnc", "previous", "aliases", "uniprot")
# How a name was found, by its source. The last two are for a name of several genes, and of none.
_HOWS = ("symbol", "id", "id", "id", "renamed", "renamed", "id", "ambiguous", "unknown")
_NO_NAME = [*MISSING, "-", "--", "---", "?", "0", "Unknown", "UNKNOWN", "unknown", "NONE", "None"]
_WITH_ID = r"^(\S+) \((\d+|ENSG[\d.]+|Unknown)\)$|^([^|]+)\|(\d+|ENSG[\d.]+)$"
_VERSIONED = r"^(ENSG\d+)\.\d+(?:_\d+)?(?:_PAR_Y)?$|^(\d+)\.0$|^([A-Z]\d[A-Z\d]{3}\d)-(?:\d+|PRO_\d+)$"

# How other species' genes are spelled: Gpi1 in the mouse and the rat, pagA in bacteria, gH in viruses.
_RODENT = r"[A-Z][\d.-]*[a-z][a-z\d.-]*"
_MICROBE = r"[a-z]{1,3}[A-Z]\d?"
_OPEN_READING_FRAME = r"(?i)C[\dXY]+orf\d"
# Families of the mouse's names that show even in capitals, as in 4930444G20RIK, GM10024, OLFR56 and H2-K1.
_MOUSE_FAMILIES = (
    r"(?i)[A-Z\d]\d{6}[A-Z]\d\dRIK\d?|GM\d{3,5}|(OLFR|VMN[12]R|ZFP)\d+|TRP[567]3\w*|H2-[A-Z]+\d*"
)
_LEAST_MOUSE_SHARE = 0.005
OTHER_SPECIES = "other species"

# The symbols that a spreadsheet reads as a day of each month.
_DATE_STEMS = {3: ("MARCH", "MARC"), 9: ("SEPT",), 10: ("OCT",), 12: ("DEC",)}
_MONTHS = {"MAR": 3, "SEP": 9, "OCT": 10, "DEC": 12}
_DATE = (
    r"(?i)\d\d?[-. ]+(mar|sep|oct|dec)t?([- ]\d{2,4})?|(mar|sep|oct|dec)[- ]\d\d?"
    r"|(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4})( 0?0:00(:00)?)?"
)


class Resolver:
    """Resolves by approved symbol, previous symbol, alias or id, ignoring case, where that is unambiguous."""

    def __init__(self, names: GeneNames | None) -> None:
        self.names = names
        self._not_human: Collection[str] = ()

    def without(self, not_human: Collection[str]) -> "Resolver":
        """A resolver that leaves these names as written, since their file shows them to be another species'."""
        other = copy.copy(self)
        other._not_human = not_human
        return other

    def resolve(self, names: pd.Series) -> pd.Series:
        """Approved symbols. An unknown or ambiguous name stays as written; a blank one becomes missing."""
        return each_distinct(names, lambda distinct: self.explain(distinct)["gene"]).astype("str")

    def explain(self, written: pd.Series, ids: pd.Series | None = None) -> pd.DataFrame:
        """Per name, its `gene` and `how` it was found: symbol, id, renamed or date.

        A name that is ambiguous, unknown or of another species stays as written.
        An id decides wherever the name beside it is not an approved symbol.
        """
        written = written.astype("str").str.strip().reset_index(drop=True)
        ids = pd.Series(np.nan, index=written.index, dtype="str") if ids is None else ids
        ids = ids.astype("str").reset_index(drop=True)
        if written.str.contains("[(|]").any():
            both = written.str.fullmatch(_WITH_ID)
            ids = ids.mask(both, written.str.replace(_WITH_ID, r"\2\4", regex=True))
            written = written.mask(both, written.str.replace(_WITH_ID, r"\1\3", regex=True))
        written, ids = written.mask(written.isin(_NO_NAME)), ids.mask(ids.isin(_NO_NAME))
        found = self._find(written)
        if (foreign := self._of_other_species(written, found["how"])).any():
            found.loc[foreign] = [np.nan, OTHER_SPECIES]
        unsure = found.index[~found["how"].isin(["symbol", "id"]) & ids.notna()]
        if len(unsure):
            by_id = self._find(ids[unsure]).dropna(subset="gene")
            found.loc[by_id.index, "gene"] = by_id["gene"]
            found.loc[by_id.index, "how"] = np.where(written[by_id.index].isna(), "id", "renamed")
        unfound = written[found["gene"].isna()]
        if len(dates := unfound[unfound.str.fullmatch(_DATE)]):
            genes = self._find(dates.map(_symbols_behind).explode().astype("str"))["gene"].groupby(level=0)
            certain = genes.nunique() == 1
            found.loc[dates.index, "gene"] = genes.first().where(certain)
            found.loc[dates.index, "how"] = np.where(certain, "date", "ambiguous date")
        return found.assign(gene=found["gene"].fillna(written).fillna(ids), written=written.fillna(ids))

    def candidates(self, name: str) -> list[str]:
        """The genes that have `name`, in any letter case, as a symbol, an old name or an id."""
        if self.names is None:
            return []
        entries = self._entries
        return sorted(set(self.names.table["symbol"].iloc[entries["gene"][entries["key"] == name.upper()]]))

    def is_previous_symbol(self, names: pd.Series) -> pd.Series:
        """Whether HGNC once approved each name, in this very spelling."""
        if self.names is None:
            return pd.Series(False, index=names.index)
        entries = self._entries
        previous = entries["name"][entries["source"] == _SOURCES.index("previous")]
        return pd.Series(among(names, previous), index=names.index)

    def share_of_genes(self, names: pd.Index) -> float:
        """How many of the names are surely genes. An alias or a small number could as well name a sample."""
        written = pd.Series(names, dtype="str")
        how = self._find(written)["how"]
        by_id = (how == "id") & ~written.str.fullmatch(r"\d{1,3}")
        return float(((how == "symbol") | by_id | written.str.match(rf"ENSG\d|{_WITH_ID}")).mean())

    def _of_other_species(self, written: pd.Series, how: pd.Series) -> pd.Series:
        """Names that fit a human gene only by chance: the mouse's Gpi1 is not PIGQ, whose alias is GPI1."""
        renamed = how == "renamed"
        known = renamed | (how == "symbol")
        if not known.any():
            return known
        rodent = written.str.fullmatch(_RODENT) & ~written.str.match(_OPEN_READING_FRAME)
        foreign = (rodent & renamed) | (written.str.fullmatch(_MICROBE) & known)
        if rodent.any() or foreign.any():
            human_spelling = among(written, self._entries["name"])
            foreign &= ~human_spelling
            # In a list of a rodent's genes, even an alias that HGNC spells alike is a coincidence.
            if 2 * (rodent & ~human_spelling).sum() > written.count():
                foreign |= renamed & rodent
        if _is_mouse(written, of_mouse := (how == "unknown") & written.str.fullmatch(_MOUSE_FAMILIES)):
            foreign |= renamed | of_mouse
        return foreign | written.isin(self._not_human)

    def _find(self, names: pd.Series) -> pd.DataFrame:
        if self.names is None:
            return pd.DataFrame({"gene": np.nan, "how": "unknown"}, index=names.index, dtype="str")
        upper = names.str.upper()
        genes, hows = self._look_up(upper)
        unknown = np.flatnonzero(hows == _HOWS.index("unknown"))
        if len(versioned := unknown[upper.iloc[unknown].str.fullmatch(_VERSIONED)]):
            bare = upper.iloc[versioned].str.replace(_VERSIONED, r"\1\2\3", regex=True)
            genes[versioned], hows[versioned] = self._look_up(bare)
        symbols = self.names.table["symbol"].astype("str").array.take(genes, allow_fill=True)
        return pd.DataFrame({"gene": symbols, "how": pd.array(_HOWS, "str").take(hows)}, names.index)

    def _look_up(self, keys: pd.Series) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For each name in upper case, the row of its gene or -1, and its place in _HOWS."""
        codes, distinct = pd.factorize(keys)
        # The names asked for are fewer than the table's, so it is they that are hashed.
        asked = positions(self._entries["key"], distinct)
        matches = np.flatnonzero(asked >= 0)
        asked = asked[matches]
        gene, source = (self._entries[name].to_numpy()[matches] for name in ("gene", "source"))
        # One place more, at the end, answers the missing names.
        genes, hows = np.full(len(distinct) + 1, -1), np.full(len(distinct) + 1, _HOWS.index("unknown"))
        np.minimum.at(hows, asked, source)
        best = source == hows[asked]
        genes[asked[best]] = gene[best]
        ambiguous = asked[best & (gene != genes[asked])]
        genes[ambiguous], hows[ambiguous] = -1, _HOWS.index("ambiguous")
        return genes[codes], hows[codes]

    @cached_property
    def _entries(self) -> pd.DataFrame:
        """Every `name` as HGNC spells it and in upper case as a `key`, with the row of its `gene` and its `source`."""
        assert self.names is not None
        parts = []
        for level, source in enumerate(_SOURCES):
            lists = pc.split_pattern(pa.array(self.names.table[source].astype("str")), "|")
            name, gene = pd.Series(pc.list_flatten(lists), dtype="str"), pc.list_parent_indices(lists)
            parts.append(pd.DataFrame({"name": name, "gene": np.asarray(gene), "source": level}))
        entries = pd.concat(parts, ignore_index=True)
        return entries.assign(key=entries["name"].str.upper())


def _is_mouse(written: pd.Series, of_mouse: pd.Series) -> bool:
    """Whether a list is a mouse's, by the names `of_mouse` alone. One of those may be a stray."""
    names = set(written[of_mouse].str.upper())
    if "TRP53" in names and not (written.str.upper() == "TP53").any():
        return True
    return len(names) >= max(2, _LEAST_MOUSE_SHARE * len(written))


def _symbols_behind(date: str) -> list[str]:
    """The gene symbols that a spreadsheet may have turned into this date."""
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    if month := re.search("[A-Z]{3}", date.upper()):
        readings = [(_MONTHS[month[0]], numbers[0])]
    elif numbers[0] > 31:
        # In some locales SEPT2 becomes the first of September 2002.
        in_year = numbers[2] == 1 and 2000 < numbers[0] <= 2015
        readings = [(numbers[1], numbers[2])] + [(numbers[1], numbers[0] - 2000)] * in_year
    else:
        readings = [(numbers[0], numbers[1]), (numbers[1], numbers[0])]
    symbols = [f"{stem}{day}" for month_number, day in readings for stem in _DATE_STEMS.get(month_number, ())]
    return ["SEP15" if symbol == "SEPT15" else symbol for symbol in symbols]

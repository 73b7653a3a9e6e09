"""What the text of a cell means: nothing, a number, or the name of a column."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

MISSING = ["", ".", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "null", "NULL"]
_NO_NUMBER = [*MISSING, "-", "--", "?", "None", "none", "#DIV/0!", "#NUM!", "#VALUE!", "#REF!"]
_NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[-+]?(inf|Inf|INF|Infinity)"
_WITH_COMMA = r"[-+]?\d*,\d+([eE][-+]?\d+)?"
GROUPED = r"[-+]?[1-9]\d{0,2}[,.]\d{3}"
# Spellings whose thousands cannot be taken for decimals: the pattern, and the mark between the thousands.
_THOUSANDS = (
    (r"[-+]?\d{1,3}(,\d{3})+(\.\d+)?", ","),
    (r"[-+]?\d{1,3}(\.\d{3})+(,\d+)?", "."),
)
_SPACED = "[ '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\N{RIGHT SINGLE QUOTATION MARK}]"
# First cells of rows that are not data.
COMMENT_OR_TOTAL = r"(?i)#.*|```.*|(grand |sub)?totals?:?"
_NOTE = r"(?is)(notes?|sources?|legend|abbreviations?)(:.*)?|[*†‡].*"
_SENTENCE = r"(?s)\S+\s+\S+\s+\S.*|[^\d\s]+\s+[^\d\s]+|.*:(\s.*)?"


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What column names are matched by: a name without case, spaces or punctuation.

    GENEA is how people spell an invented gene, so it does not match the column gene_a.
    """
    return name if re.fullmatch("GENE[AB]", name) else re.sub(r"[\W_]+", "", name.casefold())


def is_number(cell: str) -> bool:
    return re.fullmatch(_NUMBER, cell.strip().replace(",", ".")) is not None


def is_text(cell: str) -> bool:
    """Whether it is a name or a word, rather than a number in any spelling."""
    return cell.strip() not in _NO_NUMBER and not is_number(cell) and any(map(str.isalpha, cell))


def trimmed(values: pd.Series) -> pd.Series:
    """Without the spaces around each text, and missing where it says so."""
    text = pa.array(values.astype("str"))
    text = pc.utf8_trim_whitespace(pc.replace_substring(text, "\N{NO-BREAK SPACE}", " "))
    text = pc.utf8_trim(text, "\N{ZERO WIDTH SPACE}\N{BOM}")
    text = pc.if_else(pc.is_in(text, pa.array(MISSING)), None, text)
    return pd.Series(text, values.index, "str", values.name)


def as_text(values: pd.Series) -> pd.Series:
    """Like astype("str"), which is ten times slower on categories."""
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return values.astype("str")
    codes, texts = coded(values)
    return pd.Series(texts.array.take(codes, allow_fill=True), index=values.index, name=values.name)


def coded(values: pd.Series) -> tuple[NDArray[np.signedinteger], pd.Series]:
    """Each value's place among the distinct texts, or -1 if it is missing; and those texts."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.array.codes, pd.Series(values.dtype.categories, dtype="str")
    codes, distinct = pd.factorize(values)
    return codes, pd.Series(distinct, dtype="str")


def categorical(codes: NDArray[np.signedinteger], texts: pd.Series) -> pd.Categorical:
    """The `texts` at the places `codes`, with sorted categories. The texts may repeat, or be missing."""
    places, distinct = pd.factorize(texts, sort=True)
    return pd.Categorical.from_codes(np.append(places, -1).astype(np.int32)[codes], distinct, validate=False)


def each_distinct(values: pd.Series, convert: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """Convert each distinct text once. The result is categorical, with its categories sorted."""
    codes, texts = coded(values)
    return pd.Series(categorical(codes, convert(texts)), index=values.index)


def where_distinct(values: pd.Series, test: Callable[[pd.Series], pd.Series]) -> NDArray[np.bool_]:
    """Test each distinct text once. Missing values fail."""
    codes, texts = coded(values)
    return np.asarray(np.append(test(texts).to_numpy(dtype=bool, na_value=False), False)[codes])


def are_notes(first: pd.Series, alone: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which rows are a person's remarks, by their `first` cells: words that stand `alone` in a column of ids."""
    notes = where_distinct(first, lambda text: text.str.fullmatch(_NOTE))
    if alone.any():
        wordy = where_distinct(first, lambda text: text.str.fullmatch(_SENTENCE))
        notes |= wordy & alone & (2 * wordy.sum() <= len(first))
    return notes


def has_stray_quote(values: pd.Series) -> pd.Series:
    quoted = values.str.contains('"', regex=False)
    return values.str.fullmatch(r'\s*"[^"]*|[^"]*"\s*') if quoted.any() else quoted


def stray_quote(place: str) -> str:
    return (
        f"{place}: a double quote opens a cell and does not close it, or only closes one. "
        "Remove the quote, or quote the whole cell and double the quotes inside it."
    )


def to_numbers(values: pd.Series) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return the numbers, NaN for other cells, and which cells hold something that is not a number.

    A comma is a decimal mark if some cell proves it (0,25) and none has a point; 1,234 alone could be either.
    """
    values = as_text(values)
    try:
        numbers = pc.cast(pa.array(values), pa.float64()).to_numpy(zero_copy_only=False)
        return numbers, np.zeros(len(values), dtype=bool)
    except pa.ArrowInvalid:
        values = values.str.strip().str.replace("\N{MINUS SIGN}", "-")
    values = values.mask(values.isin(_NO_NUMBER))
    percent = values.str.endswith("%").to_numpy()
    values = values.str.rstrip("% ")
    values = _without_thousands(values)
    commas = values[values.str.fullmatch(_WITH_COMMA)]
    if not commas.str.fullmatch(GROUPED).all() and not values.str.contains(".", regex=False).any():
        values = values.str.replace(",", ".")
    valid = values.str.fullmatch(_NUMBER)
    numbers = pc.cast(pa.array(values.where(valid)), pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(percent, numbers / 100, numbers), (values.notna() & ~valid).to_numpy()


def _without_thousands(values: pd.Series) -> pd.Series:
    """1 250 is plain. A comma or a point marks thousands if some cell proves it, as 1,250,000 and 1.250,5 do."""
    spaced = values.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}({_SPACED}\d{{3}})+([.,]\d+)?")
    if spaced.any():
        values = values.mask(spaced, values.str.replace(_SPACED, "", regex=True))
    for pattern, mark in _THOUSANDS:
        marked = values[values.str.contains(mark, regex=False)]
        if marked.str.fullmatch(pattern).all() and not marked.str.fullmatch(GROUPED + r"|[-+]?0.*").all():
            values = values.str.replace(mark, "", regex=False)
            return values.str.replace(",", ".")
    return values


def not_a_number(place: str, cell: str) -> str:
    return (
        f"{place}: '{cell}' is not a plain number. Write numbers with a decimal point and without "
        "thousands separators or units, and leave a missing value empty or NA."
    )

"""Text as it is shown: counts with their nouns, and users' text kept harmless."""

import re

# Control characters, and those that turn the text around them or end its line.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"[=+@\t]|-(?!$)")
_NEEDS_QUOTES = re.compile(r'[\t\n"]')
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def amount(number: float, noun: str) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def for_terminal(text: str) -> str:
    """Spell out the characters that a terminal or a browser would obey, as \\x1b or \\u202e."""
    return _CONTROL.sub(_spelled, text)


def for_spreadsheet(text: str) -> str:
    """As for a terminal, with an apostrophe before text that a spreadsheet would run as a formula."""
    text = for_terminal(text)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def for_tsv(text: str) -> str:
    """As for a spreadsheet, and in quotes if it holds a tab, a line break or a quote."""
    text = for_spreadsheet(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _spelled(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"

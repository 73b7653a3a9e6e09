"""Markdown for the page."""

import textwrap
from typing import NamedTuple

import numpy as np
import pandas as pd


class Claim(NamedTuple):
    claim: str
    ours: str
    baseline: str
    held: str


def held(outcomes):
    """Yes if every part of a claim came true, no if none did."""
    outcomes = np.ravel(outcomes)
    return "yes" if outcomes.all() else "partly" if outcomes.any() else "**no**"


def paragraph(text):
    return textwrap.fill(" ".join(text.split()), 110, break_long_words=False, break_on_hyphens=False)


def table(rows):
    frame = pd.DataFrame(rows)
    lines = [frame.columns, ["---"] * frame.shape[1], *frame.itertuples(index=False)]
    return "\n".join("| " + " | ".join(map(_cell, line)) + " |" for line in lines)


def _cell(value):
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def figures(values, form=".3f"):
    """ "a 0.100, b 0.200" from a mapping."""
    return ", ".join(f"{name} {value:{form}}" for name, value in values.items())


def section(title, introduction, experiments):
    """Each experiment gives its claims, and then the blocks of text that support them."""
    claims = [claim for own, _ in experiments for claim in own]
    summary = table(pd.DataFrame(claims).set_axis(["The paper", "Here", "Baseline", "Held"], axis="columns"))
    return [
        f"## {title}",
        paragraph(introduction),
        summary,
        *(block for _, own in experiments for block in own),
    ]

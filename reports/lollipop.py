"""Where along a protein the cohort's mutations fall."""

import itertools
from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from drivergraph.model.protein_change import parse_changes
from drivergraph.reports.alterations import MUTATION_COLOURS, alteration_names
from drivergraph.reports.figures import (
    BLACK,
    GREY,
    LIGHT_GREY,
    PAGE_WIDTH,
    VERMILLION,
    Plot,
    new_figure,
    shortened,
    styled,
)
from drivergraph.reports.keys import add_keys

_LABELS = 6
_LETTER_WIDTH, _LABEL_HEIGHT = 0.0095, 0.13  # shares of a panel
_DOMAIN_COLOURS = ("#BBCCEE", "#CCDDAA", "#EEEEBB", "#FFCCCC", "#CCEEFF", "#DDCCEE")  # pale, to bear a label


@styled
def lollipop_plot(
    mutations: pd.DataFrame, lengths: Mapping[str, float | None], domains: pd.DataFrame
) -> Plot:
    """A panel for each gene of `lengths`, which are in residues where known.

    `mutations` has patient, gene, consequence, protein_change, residue, transcript and known_hotspot.
    """
    sites = _sites(mutations)
    figure = new_figure(PAGE_WIDTH, 0.55 + 1.55 * len(lengths))
    panels = figure.subplots(len(lengths), squeeze=False)[:, 0]
    sites["domain"], unnamed = "", []
    for axes, (gene, length) in zip(panels, lengths.items(), strict=True):
        own, in_gene = mutations[mutations["gene"] == gene], sites["gene"] == gene
        spans = _on_one_transcript(domains[domains["gene"] == gene], own["transcript"])
        for span in spans.itertuples():
            sites.loc[in_gene & sites["residue"].between(span.residue, span.last_residue), "domain"] = (
                span.name
            )
        end = max([length or 1, *sites.loc[in_gene, "residue"], *spans["last_residue"]])
        bar = _draw_gene(axes, sites[in_gene], end)
        unnamed.append((gene, _draw_domains(axes, spans, end, bar)))
        _draw_hotspots(axes, own[own["known_hotspot"]].dropna(subset="residue"), bar)
        axes.set_title(shortened(gene, 30), fontstyle="italic")
        axes.set_title(_account(own, length), loc="right", fontsize=7, fontweight="normal")
    panels[-1].set_xlabel("Residue")
    kinds = {name: colour for name, colour in MUTATION_COLOURS.items() if name in set(sites["alteration"])}
    kinds |= {"Known hotspot": VERMILLION} if sites["known_hotspot"].any() else {}
    add_keys(figure, [("", kinds), *((f"Domains of {gene}", key) for gene, key in unnamed if key)])
    return Plot(figure, sites)


def _on_one_transcript(domains: pd.DataFrame, transcripts: pd.Series) -> pd.DataFrame:
    """That of most mutations, or else the one with most domains. Long domains first, so that short ones show."""
    by_transcript = domains["transcript"].fillna("")
    ranked = [*transcripts.value_counts().index[:1], *by_transcript.value_counts().index]
    chosen = domains[by_transcript == next((each for each in ranked if each in set(by_transcript)), "")]
    return chosen.loc[(chosen["residue"] - chosen["last_residue"]).sort_values(kind="stable").index]


def _sites(mutations: pd.DataFrame) -> pd.DataFrame:
    """A row per residue and kind of alteration. A patient counts once in each."""
    placed = mutations.dropna(subset="residue").assign(
        alteration=lambda t: alteration_names(t["consequence"])
    )
    return placed.groupby(["gene", "residue", "alteration"], as_index=False).agg(
        patients=("patient", "nunique"),
        changes=("protein_change", lambda changes: ",".join(sorted(set(changes.dropna())))),
        known_hotspot=("known_hotspot", "any"),
    )


def _account(mutations: pd.DataFrame, length: float | None) -> str:
    facts = [f"{mutations['patient'].nunique():,} patients", f"{len(mutations):,} mutations"]
    if unplaced := mutations["residue"].isna().sum():
        facts.append(f"{unplaced:,} without a position not drawn")
    return ", ".join(facts if length else [*facts, "protein length unknown"])


def _draw_domains(axes: Axes, spans: pd.DataFrame, end: float, bar: float) -> dict[str, str]:
    """Returns the colours of the domains that are too short to bear their name."""
    colours = dict(zip(spans["name"].unique(), itertools.cycle(_DOMAIN_COLOURS)))
    unnamed = dict(colours)
    taken: list[tuple[int, int]] = []
    for span in spans.itertuples():
        first, last = span.residue, span.last_residue
        axes.barh(
            -bar / 2, last - first + 1, bar, left=first - 0.5, color=colours[span.name], ec=GREY, lw=0.4
        )
        room = len(span.name) * _LETTER_WIDTH * end
        if room < last - first and not any(first < b and a < last for a, b in taken):
            axes.text((first + last) / 2, -0.55 * bar, span.name, ha="center", va="center", size=6)
            taken.append((first, last))
            unnamed.pop(span.name, None)
    return unnamed


def _draw_hotspots(axes: Axes, mutations: pd.DataFrame, bar: float) -> None:
    """Under the mutations' own residues, as a list of hotspots may number them on another transcript."""
    ends = parse_changes(mutations["protein_change"])["last_residue"].fillna(mutations["residue"])
    spans = sorted(set(zip(mutations["residue"], ends - mutations["residue"], strict=True)))
    axes.broken_barh(spans, (-1.5 * bar, 0.3 * bar), color=VERMILLION, lw=0.9)


def _draw_gene(axes: Axes, sites: pd.DataFrame, end: float) -> float:
    """Returns the height of the protein's bar."""
    sites = sites.astype({"residue": float})
    tallest = max([3, *sites["patients"]])
    bar: float = 0.18 * tallest
    axes.barh(-bar / 2, end, 0.6 * bar, color=LIGHT_GREY, edgecolor=GREY, linewidth=0.4)
    axes.vlines(sites["residue"], -bar / 2, sites["patients"], color=GREY, linewidth=0.5, zorder=0.5)
    colours = sites["alteration"].map(MUTATION_COLOURS).tolist()
    axes.scatter(
        sites["residue"], sites["patients"], 18, colours, edgecolors="white", linewidths=0.3, zorder=3
    )
    _label_peaks(axes, sites, end, tallest)
    axes.set(xlim=(-0.02 * end, 1.02 * end), ylim=(-1.7 * bar, 1.22 * tallest), ylabel="Patients")
    ticks = MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]).tick_values(0, tallest)
    axes.set_yticks([tick for tick in ticks if 0 <= tick <= 1.2 * tallest])
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    return bar


def _label_peaks(axes: Axes, sites: pd.DataFrame, end: float, tallest: float) -> None:
    """The tallest first, each only where it is clear of other labels and of taller stems."""
    labelled: list[tuple[float, float, float]] = []
    places, heights = sites["residue"].to_numpy() / end, sites["patients"].to_numpy()
    recurrent = sites[(heights > 1) & (sites["changes"] != "")]
    for site in recurrent.nlargest(30, "patients").itertuples():
        text = _label(site.changes, site.residue)
        x, y, half_width = site.residue / end, site.patients / tallest, (len(text) + 1) * _LETTER_WIDTH / 2
        clear = all(abs(x - a) > half_width + other or abs(y - b) > _LABEL_HEIGHT for a, b, other in labelled)
        under = (abs(places - x) < half_width) & (heights > site.patients)
        if clear and not under.any() and len(labelled) < _LABELS:
            labelled.append((x, y, half_width))
            place = (site.residue, site.patients)
            axes.annotate(text, place, (0, 4), textcoords="offset points", ha="center", size=6.5, color=BLACK)


def _label(changes: str, residue: float) -> str:
    """The change, or for several the residue, as in G12."""
    if "," not in changes:
        return shortened(changes, 14)
    return f"{changes[0] if changes[0].isalpha() else ''}{residue:.0f}"

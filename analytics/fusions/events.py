"""Fusions as the model sees them: each pair of genes once per tumour, with the kind of tumour that has it."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.analytics.arrays import Mask
from drivergraph.analytics.genome import Genome
from drivergraph.analytics.ranks import pairs_among
from drivergraph.model.lookup import among, positions
from drivergraph.model.profiles import Profiles

FIVE, THREE, UNKNOWN = "5'", "3'", ""
# Tumours by their number of fusions: one, two or three, and more. Passengers are mostly in the last.
BURDENS = ["alone", "among_few", "among_many"]
_MOST_FUSIONS = [1, 3]
# Genes up to this many apart are joined by read-through, or by one small deletion or duplication.
NEAR = 30
PAIR = ["one", "other"]
_RECEPTOR_SEGMENT = r"(?:IG[HKL]|TR[ABDG])(?:[VDJ]\d.*|C\d?)|IGH[ADEGM]\d?"


def may_drive(genome: Genome) -> pd.Index:
    """The coding genes. A segment of an antigen receptor only lends its enhancer, and lymphocytes make it abundant."""
    return genome.genes[~genome.genes.str.fullmatch(_RECEPTOR_SEGMENT)]


def fusion_ends(profiles: Profiles, genome: Genome) -> pd.DataFrame:
    """`profiles.fusions`, with PAIR (sorted), fusions (of the tumour), burden (a position in BURDENS) and more."""
    ends = profiles.fusions.drop(columns="sample").fillna({"partner": UNKNOWN, "end": UNKNOWN})
    ends = ends.drop_duplicates(ignore_index=True)
    gene, partner = ends["gene"], ends["partner"]
    ends = ends.assign(one=gene.where(gene <= partner, partner), other=partner.where(gene <= partner, gene))
    fusions = ends["patient"].map(ends.drop_duplicates(["patient", *PAIR])["patient"].value_counts())
    amplified = _amplified(ends, profiles.copy_changes)
    # A panel sees few of a tumour's fusions. An amplicon is rearranged many times, whatever the rest is like.
    on_panel = ends["patient"].isin([*profiles.panel_of, *profiles.fusions_panel_of])
    burden = np.maximum(np.searchsorted(_MOST_FUSIONS, fusions), np.maximum(on_panel, 2 * amplified))
    return ends.assign(
        fusions=fusions.astype("int64"),
        burden=burden,
        on_panel=on_panel,
        amplified=amplified,
        **relative_places(ends, genome),
    )


def _amplified(ends: pd.DataFrame, changes: pd.DataFrame) -> Mask:
    changes = changes[among(changes["gene"], ends["gene"]) & (changes["call"] == "amplification")]
    own = pd.Series(pairs_among(ends, changes))
    return np.asarray(
        own.groupby([ends[column] for column in ("patient", *PAIR)]).transform("any"), dtype=bool
    )


def relative_places(ends: pd.DataFrame, genome: Genome) -> dict[str, NDArray[np.generic]]:
    """`apart` is 1 for neighbours, 0 within a gene and infinite across chromosomes. Also `same_strand`."""
    here, there = (positions(ends[column], genome.genes) for column in ("gene", "partner"))
    # A gene with no place reads the value that is appended.
    chromosome, strand = np.append(genome.chromosome, -1), np.append(genome.table["strand"], 0)
    linked = (here >= 0) & (chromosome[here] == chromosome[there])
    within = (ends["partner"] == ends["gene"]) | (ends["partner"] == UNKNOWN)
    return {
        "apart": np.where(within, 0, np.where(linked, np.abs(here - there), np.inf)),
        "same_strand": strand[here] * strand[there] >= 0,
    }


def pair_counts(ends: pd.DataFrame) -> pd.DataFrame:
    """PAIR, its carriers by BURDENS, and `forward`: how many more times `one` is the 5' partner than the 3'."""
    sign = ends["end"].map({FIVE: 1, THREE: -1}).fillna(0) * np.where(ends["gene"] == ends["one"], 1, -1)
    carriers = ends.assign(forward=sign / 2).groupby(["patient", *PAIR], as_index=False)
    carriers = carriers.agg(burden=("burden", "max"), forward=("forward", "sum"))
    return _by_burden(carriers, 1.0).groupby(PAIR, as_index=False)[[*BURDENS, "forward"]].sum()


def partner_counts(ends: pd.DataFrame) -> pd.DataFrame:
    """gene, end, and by BURDENS its distant partners at that end. A recurrent pair counts as one partner.

    Panels are left out, since they look for the partners of a few genes.
    """
    keys = ["gene", "end", "partner"]
    ends = ends[(ends["apart"] > NEAR) & ~ends["on_panel"]].drop_duplicates(["patient", *keys])
    share = 1 / ends.groupby(keys)["patient"].transform("size")
    return _by_burden(ends, share).groupby(["gene", "end"], as_index=False)[BURDENS].sum()


def _by_burden(rows: pd.DataFrame, weight: pd.Series | float) -> pd.DataFrame:
    return rows.assign(**{name: weight * (rows["burden"] == burden) for burden, name in enumerate(BURDENS)})

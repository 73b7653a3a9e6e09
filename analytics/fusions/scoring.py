"""Each fusion's driving partner, its probability and the parts of its score."""

import numpy as np
import pandas as pd

from drivergraph.analytics.fusions.events import BURDENS, FIVE, PAIR, THREE, UNKNOWN, may_drive
from drivergraph.analytics.fusions.model import FusionModel
from drivergraph.analytics.fusions.selection import FRAME_ODDS, judged
from drivergraph.analytics.gene_context import GeneContext
from drivergraph.analytics.genome import Genome
from drivergraph.model.lookup import among

RECURRENCE, PROBABILITY, MUTATIONS, NEIGHBOURS, CONSTRAINT, FRAME = 1.5, 14.0, 2.0, 1.0, 3.0, 0.7
# In choosing the partner that drives: the weights of an oncogene's mutations, many partners, and its own 3' end.
ONCOGENE, PROMISCUOUS, AT_THREE = 4.0, 4.0, 3.0
CODING = 4.0


def score_fusions(
    ends: pd.DataFrame, model: FusionModel, genome: Genome, context: GeneContext
) -> pd.DataFrame:
    """A row for each patient and driving partner. `ends` are `fusion_ends`, with `counted`."""
    ends = judged(ends, model, genome, context.oncogene)
    gene, pair = context.of(ends["gene"]), ends[PAIR].merge(model.pairs, how="left").fillna(0)
    others = pair[BURDENS].sum(axis="columns") - ends["counted"]
    by_fusion = ends.groupby(["patient", *PAIR])
    # A recurrent pair counts as one partner of its genes, so the two lines of evidence hardly overlap.
    probability = 1 - (1 - by_fusion["by_pair"].transform("max")) * (
        1 - by_fusion["by_gene"].transform("max")
    )
    ends = ends.assign(
        alteration="fusion",
        probability=probability if model.fusions else np.nan,
        fusion=_named(ends),
        pair_in_cohort=(others - pair["in_atlas"]).astype("int64"),
        pair_in_atlas=pair["in_atlas"].astype("int64"),
        gene_partners=ends["partners"].round().astype("int64"),
        tumour_fusions=ends["fusions"],
        in_amplicon=ends["amplified"],
        neighbouring=ends["apart"].between(1, 3),
        from_recurrence=RECURRENCE * ends["by_pair"] * np.log1p(others),
        from_variant=PROBABILITY * probability**3,
        from_mutations=MUTATIONS * gene["oncogene"],
        from_neighbours=NEIGHBOURS * gene["nearby"],
        from_constraint=CONSTRAINT * gene["constraint"],
        from_frame=FRAME * np.log(ends["frame"].map(FRAME_ODDS).fillna(1).astype("float64")),
    )
    leads = (
        ONCOGENE * gene["oncogene"]
        + gene["nearby"]
        + gene["constraint"]
        + PROMISCUOUS * ends["by_gene"]
        + AT_THREE * (ends["usual_end"] == THREE)
        + CODING * among(ends["gene"], may_drive(genome))
    )
    # Of a fusion and its reciprocal, the usual one is named.
    ends = ends.assign(leads=leads.round(9), usual=ends["end"] == ends["usual_end"])
    order = ["probability", "leads", "usual", "from_frame", "gene", "partner", "end"]
    ends = ends.sort_values(order, ascending=[False] * 4 + [True] * 3).drop_duplicates(["patient", *PAIR])
    return _one_per_gene(ends)


def _named(ends: pd.DataFrame) -> pd.Series:
    gene, partner = ends["gene"], ends["partner"].replace(UNKNOWN, "?")
    joint = pd.Series("::", ends.index).where(ends["end"] != UNKNOWN, "/")
    # Where the order is not given, the driving partner is written last unless it usually comes first.
    first = ends["end"].replace(UNKNOWN, None).fillna(ends["usual_end"]) == FIVE
    return (gene + joint + partner).where(first, partner + joint + gene)


def _one_per_gene(fusions: pd.DataFrame) -> pd.DataFrame:
    """The likeliest of a gene's fusions speaks for it. They are pieces of one rearrangement, and no more evidence."""
    keys = ["patient", "gene"]
    fusions = fusions.assign(partner=fusions["partner"].mask(fusions["partner"] == UNKNOWN))
    best = fusions.drop_duplicates(keys).set_index(keys)
    several = fusions[fusions.duplicated(keys, keep=False)].groupby(keys)[["partner", "fusion"]]
    best.update(several.agg(lambda names: ",".join(names.dropna())))
    evidence = [
        "pair_in_cohort",
        "pair_in_atlas",
        "gene_partners",
        "tumour_fusions",
        "in_amplicon",
        "neighbouring",
    ]
    columns = [
        "alteration",
        "probability",
        "partner",
        "fusion",
        "frame",
        *evidence,
        *best.filter(regex="^from_"),
    ]
    return best[columns].reset_index()

"""Tumours with no cohort. The atlas judges each one by itself."""

from dataclasses import replace

import pandas as pd

from drivergraph.analytics.atlas.rearrangements import Rearrangements
from drivergraph.analytics.integrated import kinds
from drivergraph.analytics.integrated.events import coding_calls
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.scoring import Weights, gene_parts
from drivergraph.analytics.integrated.with_atlas import applicable, atlas_alone
from drivergraph.model.atlas import Atlas
from drivergraph.model.errors import InputError, unknown_name
from drivergraph.model.profiles import Profiles


def model_for(profiles: Profiles, atlas: Atlas, weights: Weights) -> tuple[CohortModel, list[str]]:
    """The model to score these tumours against as newcomers, and notes on what it rests on."""
    cancers = atlas["sources"]["cancer"].unique()
    if profiles.cancer and profiles.cancer not in cancers:
        raise unknown_name("cancer type in the atlas called", profiles.cancer, cancers)
    calls = coding_calls(profiles.mutations)
    usable, notes = applicable(atlas, Rearrangements.of(profiles, atlas=atlas).beside(calls))
    if usable is None:
        raise InputError(" ".join(notes))
    model = atlas_alone(usable, pd.Index(calls["gene"].unique()), profiles.cancer)
    model = kinds.with_atlas_models(model, usable, profiles.cancer)
    return replace(model, genes=model.genes.join(gene_parts(model.genes, weights))), notes

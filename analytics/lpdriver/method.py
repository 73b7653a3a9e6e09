"""LPDriver as its paper describes it, with ties broken by gene symbol."""

from dataclasses import replace
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from drivergraph.analytics.lpdriver.matching import matched_genes
from drivergraph.analytics.lpdriver.pipeline import (
    LeaveOneOutSettings,
    RankingSettings,
    leave_one_out,
    rank_labels,
    users_networks,
)
from drivergraph.analytics.lpdriver.similarity import Labels
from drivergraph.analytics.lpdriver.smoothing import smooth
from drivergraph.analytics.method import Method, required
from drivergraph.model.inputs import Inputs
from drivergraph.model.ranking import Ranking


class _LabelSettings(LeaveOneOutSettings):
    smoothing: bool = Field(
        False, description="Let genes borrow labels from network neighbours, a step of the authors' program."
    )


class LPDriverSettings(RankingSettings, _LabelSettings):
    @model_validator(mode="after")
    def _smoothing_feeds_propagation(self) -> Self:
        if self.smoothing and not self.propagate:
            raise ValueError("smoothing needs propagate=true; alpha=0 ranks by the smoothed labels alone")
        return self


def _lpdriver(inputs: Inputs, settings: LPDriverSettings, seed: int) -> Ranking:
    given = inputs.personal_edges is not None
    networks = (
        users_networks(inputs, "lpdriver") if given else leave_one_out(inputs, settings, seed, "lpdriver")
    )
    matched = matched_genes(networks)
    labels: Labels = matched
    if settings.smoothing:
        a, b = required(inputs.network, "lpdriver with smoothing", "network").ends(networks.genes)
        labels = smooth(matched, np.minimum(a, b), np.maximum(a, b))
    ranking = rank_labels(inputs, networks, labels, ("matching", settings.smoothing), settings)
    return ranking if given else replace(ranking, rewired=networks.rewired())


LPDRIVER = Method(
    name="lpdriver",
    summary="Personal networks from expression, matching and label propagation (LPDriver, 2024).",
    help=(
        "Needs tumour expression and a network, or else your own personal edges. A patient's network holds "
        "the edges whose correlation is significant only with, or only without, that patient. A matching "
        "picks genes from it, and their labels spread to genes picked in the same patients.\n\n"
        "LPDriver scores no mutations. A gene with many edges has more chances that one of them changes, so "
        "it is picked in nearly every patient: most top genes are unmutated network hubs. To see only the "
        "genes that a patient has mutated, ask `drivers` for the mutated ones."
    ),
    needs=(),
    uses=("expression", "network", "personal_edges"),
    parameters=LPDriverSettings,
    function=_lpdriver,
)

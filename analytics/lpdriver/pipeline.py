"""The stages in order. The control methods swap the first two and share the rest."""

from collections.abc import Hashable

import pandas as pd
from pydantic import Field

from drivergraph.analytics.lpdriver.expressed import expressed_network
from drivergraph.analytics.lpdriver.personal import PersonalNetworks, given_networks, leave_one_out_networks
from drivergraph.analytics.lpdriver.ranking import rank_propagated, rank_selected
from drivergraph.analytics.lpdriver.similarity import Labels, neighbourhood_similarity
from drivergraph.analytics.method import Parameters, required
from drivergraph.analytics.people import further_samples
from drivergraph.model.inputs import Inputs
from drivergraph.model.profiles import Transform
from drivergraph.model.ranking import Ranking

# Settings come in the order of the stages, so that a sweep changes the costly ones least often. A class
# with several bases takes the fields of its last base first.


class NetworkSettings(Parameters):
    transform: Transform = Field("log2", description="log2(x + 1) of expression, or none as in the papers.")
    p_value: float = Field(0.05, gt=0, lt=1, description="An edge is significant below this p-value.")


class LeaveOneOutSettings(NetworkSettings):
    reference_fraction: float = Field(
        1.0, gt=0, le=1, description="Share of the tumours, drawn by the seed, behind leave-one-out networks."
    )


class PropagationSettings(Parameters):
    propagate: bool = Field(
        True, description="Propagate labels. If false, only selected genes are ranked, by personal degree."
    )
    neighbours: int = Field(50, ge=1, le=500, description="Nearest genes from which each gene is rebuilt.")
    alpha: float = Field(
        0.5, ge=0, le=0.999, description="Weight of the neighbours against a gene's own label."
    )
    top_k: int = Field(
        2000, ge=1, description="After propagation, a patient's best genes that count toward the cohort list."
    )


class ListSettings(Parameters):
    cohort_share: float = Field(
        0.8, ge=0, lt=1, description="The cohort list holds genes found in more than this share of patients."
    )


class RankingSettings(ListSettings, PropagationSettings):
    pass


def leave_one_out(inputs: Inputs, settings: LeaveOneOutSettings, seed: int, method: str) -> PersonalNetworks:
    expression = required(inputs.profiles.expression, method, "expression")
    network = required(inputs.network, method, "network")
    transform, p_value, fraction = settings.transform, settings.p_value, settings.reference_fraction
    return inputs.stage(
        "leave-one-out networks",
        (transform, p_value, fraction, seed if fraction < 1 else None),
        lambda: leave_one_out_networks(
            expression,
            network,
            transform=transform,
            p_value=p_value,
            reference_fraction=fraction,
            seed=seed,
            repeats=further_samples(inputs.design, expression.values.columns),
        ),
    )


def users_networks(inputs: Inputs, method: str) -> PersonalNetworks:
    """They stand in for the first stage alone, so the genes that it would have ranked are still ranked."""
    given = required(inputs.personal_edges, method, "personal_edges")

    def build() -> PersonalNetworks:
        if inputs.network is None or inputs.profiles.expression is None:
            return given_networks(given, pd.Index([], dtype="str"))
        return given_networks(given, expressed_network(inputs.network, inputs.profiles.expression).genes)

    return inputs.stage("given networks", None, build)


def rank_labels(
    inputs: Inputs,
    networks: PersonalNetworks,
    labels: Labels,
    labelled_by: Hashable,
    settings: RankingSettings,
) -> Ranking:
    """Stages 4 to 6. `labelled_by` holds all that `labels` depend on besides the networks."""
    counted = ~networks.patients.isin(further_samples(inputs.design, networks.patients))
    if not settings.propagate:
        return rank_selected(
            networks, labels > 0, counted, inputs.profiles, cohort_share=settings.cohort_share
        )
    similarity = inputs.stage(
        "neighbourhood similarity",
        (networks, labelled_by, settings.neighbours),
        lambda: neighbourhood_similarity(labels[counted], settings.neighbours),
    )
    return rank_propagated(
        networks,
        labels,
        counted,
        similarity,
        inputs.profiles,
        alpha=settings.alpha,
        top_k=settings.top_k,
        cohort_share=settings.cohort_share,
    )

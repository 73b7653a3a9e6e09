"""Any builder with any selector. PNC and WMDS.netP are two such pairs."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from drivergraph.analytics.control import selectors
from drivergraph.analytics.control.builders import Normals, SingleSample, lioness_networks
from drivergraph.analytics.control.cover import Effort
from drivergraph.analytics.control.selectors import ControlSets
from drivergraph.analytics.control.settings import ControlSettings, PNCSettings, WMDSSettings
from drivergraph.analytics.lpdriver.matching import matched_genes
from drivergraph.analytics.lpdriver.personal import PersonalNetworks
from drivergraph.analytics.lpdriver.pipeline import leave_one_out, rank_labels, users_networks
from drivergraph.analytics.method import Method, Parameters, required
from drivergraph.analytics.people import further_samples
from drivergraph.model.inputs import Inputs
from drivergraph.model.ranking import Ranking


def _control(inputs: Inputs, settings: ControlSettings, seed: int) -> Ranking:
    networks = _networks(inputs, settings, seed)
    chosen_by = settings.selector, settings.gamma, settings.exact_genes, settings.time_limit
    selection = inputs.stage(
        "selection", (networks, chosen_by), lambda: _select(inputs, networks, settings, seed)
    )
    ranking = rank_labels(inputs, networks, selection.selected, chosen_by, settings)
    if selection.gap is None:
        return ranking
    return _with_gaps(ranking, pd.Series(selection.gap, networks.patients), selection.timed_out)


def _networks(inputs: Inputs, settings: ControlSettings, seed: int) -> PersonalNetworks:
    if inputs.personal_edges is not None:
        return users_networks(inputs, "control")
    if settings.builder == "leave-one-out":
        return leave_one_out(inputs, settings, seed, "control")

    def build() -> PersonalNetworks:
        if settings.builder != "lioness":
            return _single_sample(inputs, settings, seed).networks(settings.p_value)
        expression = required(inputs.profiles.expression, "control", "expression")
        return lioness_networks(
            expression,
            required(inputs.network, "control", "network"),
            settings.transform,
            further_samples(inputs.design, expression.values.columns),
        )

    built_by = settings.builder, settings.transform, settings.p_value, settings.normals, seed
    return inputs.stage("single-sample networks", built_by, build)


def _single_sample(inputs: Inputs, settings: ControlSettings, seed: int) -> SingleSample:
    method = f"control with builder={settings.builder}"
    tumours = required(inputs.profiles.expression, method, "expression")
    normal = required(inputs.profiles.normal, method, "normal")
    return SingleSample(
        tumours,
        Normals(normal, settings.normals, seed, further_samples(inputs.design, normal.values.columns)),
        required(inputs.network, method, "network"),
        settings.transform,
        paired=settings.builder == "paired-ssn",
    )


def _select(inputs: Inputs, networks: PersonalNetworks, settings: ControlSettings, seed: int) -> ControlSets:
    effort = Effort(settings.exact_genes, settings.time_limit)
    match settings.selector:
        case "matching":
            return ControlSets(matched_genes(networks))
        case "ncua":
            return selectors.vertex_covers(networks, effort)
        case "mds":
            return selectors.dominating_sets(networks, effort)
        case "mms":
            return selectors.unmatched_targets(networks, inputs.network)
        case "wmds":
            has_p_values = settings.builder == "ssn" and inputs.personal_edges is None
            evidence = _single_sample(inputs, settings, seed).evidence() if has_p_values else None
            return selectors.weighted_dominating_sets(networks, evidence, settings.gamma, effort)


def _with_gaps(ranking: Ranking, gap: pd.Series, timed_out: int) -> Ranking:
    optimal = int((gap == 0).sum())
    notes = [f"The selection is proven optimal for {optimal:,} of {len(gap):,} patients."]
    if optimal < len(gap):
        notes.append(
            f"The others are approximate: their gap to a lower bound is {gap[gap > 0].mean():.1%} on average "
            f"and {gap.max():.1%} at most. Raise exact_genes to give more of them to the solver."
        )
    if timed_out:
        notes.append(
            f"The solver met its time limit for {timed_out:,} patients, so another run may differ. "
            "Lower exact_genes or raise time_limit for a repeatable result."
        )
    summary = {"optimal_patients": optimal, "largest_gap": float(gap.max()), "timed_out_patients": timed_out}
    return replace(
        ranking,
        calls=ranking.calls.assign(gap=ranking.calls["patient"].map(gap)),
        summary={**ranking.summary, **summary},
        notes=[*ranking.notes, *notes],
    )


def _preset(**fixed: Any) -> Callable[[Inputs, Parameters, int], Ranking]:
    def run(inputs: Inputs, settings: Parameters, seed: int) -> Ranking:
        # A preset is defined by its builder, so a user's own networks do not replace it.
        own = inputs if inputs.personal_edges is None else replace(inputs, personal_edges=None)
        return _control(own, ControlSettings(**settings.model_dump(), **fixed), seed)

    return run


_SOLVING = (
    "Covers and dominating sets are reduced exactly, and what remains goes to HiGHS if it has at most "
    "exact_genes genes, or else to a greedy rule. Each call's `gap` is 0 where the patient's set is proven "
    "optimal. Only a run that meets time_limit, which it reports, can differ when repeated."
)

CONTROL = Method(
    name="control",
    summary="Any personal-network builder with any control-based selector, with or without propagation.",
    help=(
        "Needs tumour expression and a network, or else your own personal edges; ssn and paired-ssn also "
        "need normal samples. The selectors are LPDriver's matching, a minimum vertex cover (ncua), a "
        "minimum dominating set (mds), a weighted one (wmds) and the genes that a maximum matching leaves "
        "unmatched (mms). The defaults are LPDriver, so changing one setting gives one of its ablations. "
        f"Mutations add nothing to a score.\n\n{_SOLVING}"
    ),
    needs=(),
    uses=("expression", "normal", "network", "personal_edges"),
    parameters=ControlSettings,
    function=_control,
)

PNC = Method(
    name="pnc",
    summary="Paired single-sample networks and a minimum vertex cover (PNC).",
    help=(
        "The same as control with builder=paired-ssn, selector=ncua and propagate=false. Only patients with "
        "a matched normal are ranked: their selected genes, by degree in their own network. Mutations add "
        f"nothing to a score.\n\n{_SOLVING}"
    ),
    needs=("expression", "normal", "network"),
    uses=(),
    parameters=PNCSettings,
    function=_preset(builder="paired-ssn", selector="ncua", propagate=False),
)

WMDS = Method(
    name="wmds",
    summary="Single-sample networks and a weighted minimum dominating set (WMDS.netP).",
    help=(
        "The same as control with builder=ssn, normals=40, selector=wmds and propagate=false. A patient's "
        f"selected genes are ranked by degree in their own network. "
        f"Mutations add nothing to a score.\n\n{_SOLVING}"
    ),
    needs=("expression", "normal", "network"),
    uses=(),
    parameters=WMDSSettings,
    function=_preset(builder="ssn", selector="wmds", propagate=False),
)

"""A person's second sample under another id is ranked, and changes nothing for anyone else."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from drivergraph.analytics.consensus import merge_runs
from drivergraph.analytics.control.builders import lioness_weights
from drivergraph.analytics.lpdriver.correlation import EdgeCorrelations
from drivergraph.analytics.methods import get_method
from drivergraph.analytics.people import further_samples
from drivergraph.analytics.simulator import simulate
from drivergraph.model.design import Design
from drivergraph.model.profiles import Expression, Profiles

ONCE = simulate(patients=40, genes=400, normals=12, mutations_per_patient=25).inputs()
COPIED = ONCE.profiles.sequenced[:8]


@pytest.fixture(scope="module")
def twice():
    def with_copies(table):
        copies = table.values[COPIED].add_suffix(" again")
        return Expression(table.values.join(copies), table.scale)

    profiles = ONCE.profiles
    calls = profiles.of_patients(COPIED).alterations
    profiles = replace(
        profiles,
        alterations=pd.concat([profiles.alterations, calls.assign(patient=calls["patient"] + " again")]),
        sequenced=profiles.sequenced.append(COPIED + " again"),
        expression=with_copies(profiles.expression),
        normal=with_copies(profiles.normal),
    )
    return replace(ONCE, profiles=profiles)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("lpdriver", {}),
        ("lpdriver", {"reference_fraction": 0.7, "propagate": False}),
        ("control", {"builder": "lioness"}),
        ("pnc", {}),
        ("wmds", {"normals": 9}),
    ],
)
def test_personal_networks_and_the_cohort_s_ranking_count_people(twice, method, settings):
    alone, beside = (get_method(method).run(inputs, **settings) for inputs in (ONCE, twice))
    copy = beside.calls["patient"].str.endswith("again")
    assert beside.calls["patient"][copy].nunique() == len(COPIED)
    pd.testing.assert_frame_equal(beside.calls[~copy].reset_index(drop=True), alone.calls)
    pd.testing.assert_frame_equal(beside.genes, alone.genes)
    assert any("8 samples share passenger mutations" in note for note in beside.notes)


def test_a_person_has_one_vote_on_the_cohort_s_ranking(twice):
    def voted(inputs):
        runs = {"run": get_method("propagation").run(inputs)}
        return merge_runs(runs, inputs.profiles, by_patients=True).genes

    pd.testing.assert_frame_equal(voted(twice), voted(ONCE))


def test_a_person_counts_whichever_of_their_samples_a_method_sees():
    design = Design(Profiles(), {"A1": "A1", "A2": "A1", "A3": "A1", "B": "B"}, Profiles(), ())
    assert further_samples(design, pd.Index(["A3", "A2", "A1", "B"])) == ["A2", "A3"]
    assert further_samples(design, pd.Index(["A3", "A2", "B"])) == ["A3"]


def test_lioness_judges_a_further_sample_as_if_it_alone_had_joined_the_reference():
    values, ends = np.random.default_rng(0).normal(size=(2, 7)), (np.array([0]), np.array([1]))
    (outside,) = lioness_weights(EdgeCorrelations(values, np.arange(7) < 6, *ends))
    with_it, without = np.corrcoef(values)[0, 1], np.corrcoef(values[:, :6])[0, 1]
    assert outside[0, 6] == pytest.approx(7 * (with_it - without) + without)

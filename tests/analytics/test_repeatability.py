"""On seeded random cohorts, neither the order of rows nor the number of threads changes a result."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_inputs import assert_repeatable

from drivergraph.analytics.methods import METHOD_NAMES, get_method
from drivergraph.analytics.simulator import simulate


# struc2vec needs a cohort too large to be quick, and has such a test of its own.
@pytest.mark.parametrize("name", [name for name in METHOD_NAMES if name != "struc2vec"])
@settings(max_examples=3)
@given(patients=st.integers(12, 30), genes=st.integers(60, 150), seed=st.integers(0, 1000))
def test_row_order_and_threads_change_nothing(name, patients, genes, seed):
    simulation = simulate(patients=patients, genes=genes, mutations_per_patient=15, seed=seed)
    assert_repeatable(get_method(name), simulation.inputs())

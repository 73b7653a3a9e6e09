"""Checksums rest on values alone, and differences are named."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from worked_graph import LUNG

from drivergraph.model.contents import checksum, differences, unmatched
from drivergraph.model.fingerprint import fingerprint
from drivergraph.model.profiles import Expression

TABLE = pd.DataFrame({"gene": ["B", "Å", None], "count": [1, 2, 0], "flag": [True, False, True]})
VALUES = pd.DataFrame({"PAT1-T": [1.0, np.nan], "PAT2-T": [0.0, 2.0]}, index=["AAA", "BBB"], dtype="float32")
COHORT = replace(LUNG, expression=Expression(VALUES, "linear"))


def test_checksums_are_the_ones_that_graphs_hold():
    """A change here sends every repeated load the slow way, through a comparison with the stored data."""
    assert fingerprint(TABLE)[:16] == "4c3e4a682ac2290f"
    assert checksum(COHORT)[:16] == "7733eefd5b06f392"


@pytest.mark.parametrize(
    "same",
    [
        TABLE[::-1],
        TABLE[TABLE.columns[::-1]],
        TABLE.assign(later=None),
        TABLE.assign(count=[1.0, 2.0, -0.0]),
        TABLE.astype({"gene": "category", "count": "Int8", "flag": "boolean"}),
        TABLE.astype(object),
    ],
)
def test_order_types_and_empty_columns_do_not_count(same):
    assert fingerprint(same) == fingerprint(TABLE)


def test_values_names_repeats_and_who_has_which_value_count():
    others = [
        TABLE.assign(count=[2, 1, 0]),
        TABLE.assign(count=[1, 2, None]),
        TABLE.assign(count=["1", "2", "0"]),
        TABLE.rename(columns={"count": "depth"}),
        pd.concat([TABLE, TABLE[:1]]),
    ]
    assert len({*map(fingerprint, [TABLE, *others])}) == 1 + len(others)


ROWS = st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.integers(0, 2)), max_size=6)


@given(ROWS, ROWS)
def test_unmatched_rows_are_the_difference_of_two_multisets(first, second):
    found = unmatched(*(pd.DataFrame(rows, columns=["x", "y"], dtype=object) for rows in (first, second)))
    left, right = (Counter(map(tuple, rows.to_numpy())) for rows in found)
    assert (left, right) == (Counter(first) - Counter(second), Counter(second) - Counter(first))


def test_wide_rows_do_not_overflow_their_keys():
    wide = pd.DataFrame(np.tile(np.arange(255)[:, None], 12)).add_prefix("c")
    assert list(unmatched(wide, wide.assign(c0=wide["c0"].replace(7, 8)))[0].index) == [7]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"expression": Expression(VALUES[::-1].astype("float64"), "linear")}, None),
        (
            {"expression": Expression(VALUES.fillna(0), "linear")},
            "tumour expression: values changed in 1 row",
        ),
        ({"expression": Expression(VALUES, "log")}, "tumour expression: scale changed in 2 rows"),
        (
            {"alterations": LUNG.alterations[1:]},
            "mutations: 1 row only stored (such as PAT1 PAT1-T AAA missense G12D)",
        ),
        ({"clinical": LUNG.clinical.assign(age=60)}, "patients: age changed in 5 rows"),
        ({"samples": LUNG.samples.assign(fusions=False)}, None),
        ({"samples": LUNG.samples.assign(fusions=True)}, "assays: 5 rows only in the new"),
        ({"cancer": "LUAD"}, "cancer type: 1 row only in the new (such as LUAD)"),
    ],
)
def test_a_cohort_differs_exactly_when_its_checksum_does(change, said):
    other = replace(COHORT, **change)
    assert [line[: len(said or "")] for line in differences(COHORT, other)] == ([said] if said else [])
    assert (checksum(other) == checksum(COHORT)) == (said is None)

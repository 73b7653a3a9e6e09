from itertools import combinations

import numpy as np
import pytest
from scipy.stats import norm
from toy_inputs import expression_of, network_of, random_expression

from drivergraph.analytics.control.builders import Normals, SingleSample, lioness_networks
from drivergraph.model.profiles import Expression

COMPLETE = network_of(combinations("ABCDEFGH", 2))
UPPER = np.triu_indices(8, 1)


def plain_z(normals, sample):
    r = np.corrcoef(normals)[UPPER]
    added = np.corrcoef(np.column_stack([normals, sample]))[UPPER]
    return abs(added - r) * (normals.shape[1] - 1) / (1 - r**2)


def test_ssn_worked_by_hand():
    # Over the normals r(A, B) = 0. Adding (5, 5) makes it 20 / 24, so z = 3 * 20 / 24; adding (0, 0) leaves it.
    # C is constant until a tumour is added, and D follows A perfectly, which leaves z undefined.
    normals = expression_of(
        {"A": [1, -1, 1, -1], "B": [1, 1, -1, -1], "C": [0] * 4, "D": [1, -1, 1, -1]}, "N"
    )
    tumours = expression_of({"A": [5, 0], "B": [5, 0], "C": [1, 0], "D": [0, 0]})
    builder = SingleSample(tumours, Normals(normals), network_of("AB AC AD"), "none", paired=False)
    ((_, z),) = builder.z_scores()
    np.testing.assert_allclose(z, [[2.5, 0], [3 * np.sqrt(20 / 24), 0], [0, 0]], atol=1e-12)
    assert builder.networks(0.05).members.toarray().tolist() == [[True, True, False], [False] * 3]


def test_ssn_and_its_evidence_match_full_correlation_matrices():
    tumours, normals = random_expression(9, seed=1), random_expression(10, seed=2, prefix="N")
    builder = SingleSample(tumours, Normals(normals), COMPLETE, "none", paired=False)
    p = norm.sf([plain_z(normals.values, tumours.values[patient]) for patient in tumours.values])
    np.testing.assert_array_equal(builder.networks(0.05).members.toarray(), p < 0.05)
    touches = np.eye(8)[UPPER[0]] + np.eye(8)[UPPER[1]]
    np.testing.assert_allclose(builder.evidence(), -np.log(np.maximum(p, 2.2e-16)) @ touches)


def test_paired_ssn_keeps_edges_significant_in_just_one_sample():
    tumours = random_expression(9, seed=1)
    normals = Expression(random_expression(10, seed=2).values.drop(columns=["P0", "P4"]), "log")
    networks = SingleSample(tumours, Normals(normals), COMPLETE, "none", paired=True).networks(0.05)
    assert list(networks.patients) == ["P1", "P2", "P3", "P5", "P6", "P7", "P8"]
    assert networks.notes == ["2 patients were skipped: they have no matched normal."]
    in_tumour, in_normal = (
        norm.sf([plain_z(normals.values, table.values[patient]) for patient in networks.patients]) < 0.05
        for table in (tumours, normals)
    )
    assert in_normal.any()
    np.testing.assert_array_equal(networks.members.toarray(), in_tumour != in_normal)


def test_a_limit_on_normals_uses_a_subset_of_that_size():
    tumours, normals = random_expression(1, seed=1), random_expression(6, seed=2, prefix="N")
    ((_, z),) = SingleSample(tumours, Normals(normals, 4), COMPLETE, "none", paired=False).z_scores()
    subsets = [normals.values[list(subset)] for subset in combinations(normals.values, 4)]
    assert sum(z[:, 0] == pytest.approx(plain_z(subset, tumours.values["P0"])) for subset in subsets) == 1


def test_lioness_matches_full_correlation_matrices():
    tumours = random_expression(10)
    whole = np.corrcoef(tumours.values)[UPPER]
    without = np.array(
        [np.corrcoef(tumours.values.drop(columns=patient))[UPPER] for patient in tumours.values]
    )
    weights = abs(10 * (whole - without) + without)
    expected = weights >= (weights.mean(axis=1) + 2 * weights.std(axis=1, ddof=1))[:, None]
    assert expected.any()
    np.testing.assert_array_equal(lioness_networks(tumours, COMPLETE, "none").members.toarray(), expected)

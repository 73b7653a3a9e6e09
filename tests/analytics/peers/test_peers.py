"""Each peer on a case worked by hand, and against its formulas written as plain loops."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from toy_inputs import assert_repeatable, expression_of, network_of, profiles_of

from drivergraph.analytics.peers import personadrive
from drivergraph.analytics.peers.dawnrank import DAWNRANK
from drivergraph.analytics.peers.drivernet import DRIVERNET
from drivergraph.analytics.peers.personadrive import PERSONADRIVE
from drivergraph.analytics.simulator import simulate
from drivergraph.model.errors import InputError
from drivergraph.model.inputs import Inputs
from drivergraph.model.network import Network
from drivergraph.model.reference import Pathways

PEERS = pytest.mark.parametrize("method", [PERSONADRIVE, DAWNRANK, DRIVERNET], ids=lambda method: method.name)


@pytest.fixture(scope="module")
def simulated():
    return simulate(patients=40, genes=200, normals=10).inputs()


@pytest.fixture
def by_hand():
    """X is an outlier in P0 and P1, and Y in P0. Z is constant where it is known. P99 has no expression."""
    expression = expression_of(
        {"X": [9, 9] + [0] * 10, "Y": [-9] + [0] * 10 + [None], "Z": [1] * 11 + [None]}
    )
    profiles = profiles_of({"P0": "ABC", "P1": "AD", "P2": "B", "P99": "A"}, expression=expression)
    members = pd.DataFrame({"pathway": list("1112222"), "gene": list("AXYAXBQ")})
    return Inputs(profiles, network_of("AX AY BY CZ DX"), pathways=Pathways(members))


def rows(table, *columns):
    return table[list(columns)].to_numpy().tolist()


def sets_of(inputs):
    """Each patient's mutated genes and outliers within the network, and each gene's neighbours."""
    values = inputs.profiles.expression.transformed("log2", inputs.network.genes).T
    far = (values - values.mean()).abs() >= 2 * values.std()
    mutated = inputs.profiles.mutated.groupby("patient")["gene"].agg(set)
    neighbours = {gene: set() for gene in inputs.network.genes}
    for a, b in rows(inputs.network.edges, "gene_a", "gene_b"):
        neighbours[a].add(b)
        neighbours[b].add(a)
    outlying = {patient: set(far.columns[far.loc[patient]]) for patient in mutated.index}
    return {patient: genes & set(neighbours) for patient, genes in mutated.items()}, outlying, neighbours


def test_personadrive_worked_by_hand(by_hand):
    # P0 reaches {X, Y} and P1 {X}, so they are alike by 1/2. A shares two pathways with X and one with Y.
    result = PERSONADRIVE.run(by_hand)
    assert rows(result.calls, "patient", "gene", "score") == [
        ["P0", "A", 3 + 2 / 2],
        ["P0", "B", 0],
        ["P1", "A", 2 + 3 / 2],
        ["P1", "D", 0],
        ["P2", "B", 0],
    ]
    assert result.genes["gene"][0] == "A"
    assert result.notes == ["1 sequenced patients have no expression, and were skipped."]


def test_personadrive_matches_plain_loops(simulated, monkeypatch):
    monkeypatch.setattr(personadrive, "_PATIENTS_PER_BLOCK", 16)
    monkeypatch.setattr(personadrive, "_EDGES_PER_BLOCK", 100)
    mutated, outlying, neighbours = sets_of(simulated)
    pathways = simulated.pathways.members.groupby("pathway")["gene"].agg(set).tolist()
    reached = {i: {v for u in mutated[i] for v in neighbours[u] & outlying[i]} for i in mutated}
    expected = {}
    for i in mutated:
        for j in mutated:
            alike = len(reached[i] & reached[j]) ** 2 / max(len(reached[i]) * len(reached[j]), 1)
            for u in mutated[i] & mutated[j]:
                for v in neighbours[u] & outlying[j]:
                    expected[i, u] = expected.get((i, u), 0) + alike * sum(
                        {u, v} <= genes for genes in pathways
                    )
    scores = PERSONADRIVE.run(simulated, deviations=2).calls.set_index(["patient", "gene"])["score"]
    assert scores.to_dict() == pytest.approx(expected, abs=1e-9)


def test_drivernet_worked_by_hand(by_hand):
    # With the edge from A to Y gone, A explains X twice, B explains Y, and nothing is left for D.
    result = DRIVERNET.run(replace(by_hand, network=network_of("AX YA BY CZ DX", directed=True)))
    assert rows(result.genes, "gene", "score") == [["A", 2], ["B", 1]]
    assert rows(result.calls, "patient", "gene") == [
        ["P0", "A"],
        ["P0", "B"],
        ["P1", "A"],
        ["P2", "B"],
        ["P99", "A"],
    ]
    assert result.summary == {"outliers": 3, "outliers_explained": 3}


def test_drivernet_p_values_approach_those_of_every_relabelling():
    # When the mutated label lands on the one source, it covers two events if X's outliers land on the
    # target, and one if Y's do. So half of the null drivers cover more than one.
    expression = expression_of({"X": [9, 9] + [0] * 10, "Y": [9] + [0] * 11})
    profiles = profiles_of({"P0": "X", "P1": "X"}, expression=expression)
    genes = DRIVERNET.run(Inputs(profiles, network_of("XY", directed=True)), permutations=1000).genes
    assert rows(genes, "gene", "score", "listed") == [["X", 1, False]]
    assert genes["p_value"][0] == pytest.approx(0.5, abs=0.07)


def test_drivernet_matches_a_plain_greedy_cover(simulated):
    mutated, outlying, neighbours = sets_of(simulated)
    covers = {
        u: {(p, v) for p in mutated if u in mutated[p] for v in neighbours[u] & outlying[p]}
        for u in neighbours
    }
    expected = []
    while any(covers.values()):
        best = max(sorted(covers), key=lambda gene: len(covers[gene]))
        expected.append([best, len(covers[best])])
        covers = {gene: events - covers[best] for gene, events in covers.items()}
    assert rows(DRIVERNET.run(simulated, permutations=1).genes, "gene", "score") == expected


def test_dawnrank_worked_by_hand():
    # P0 less its own normal is (0, 0, 3), and P9 less the mean normal is too: so e = (1/4, 1/4, 1/2).
    # With A -> B -> C and mu = 1: C = 1/4, B = 1/8 + C/2 = 1/4 and A, which nothing acts on, keeps 1/4.
    # With mu = 3: C = 3/8, B = 3/16 + C/4 = 9/32 and A = 1/4.
    tumours = expression_of({"A": [0] + [1] * 9, "B": [1] * 10, "C": [4] * 10})
    normals = expression_of({"A": [0, 2], "B": [1, 1], "C": [1, 1]})
    profiles = profiles_of({"P0": "AB", "P9": "C"}, expression=tumours, normal=normals)
    inputs = Inputs(profiles, network_of("AB BC", directed=True))
    result = DAWNRANK.run(inputs)
    assert rows(result.calls, "gene", "score", "percentile") == [
        ["B", 9 / 32, 50],
        ["A", 1 / 4, 25],
        ["C", 3 / 8, 75],
    ]
    assert "".join(result.genes["gene"]) == "CBA"
    assert rows(DAWNRANK.run(inputs, mu=1).calls, "score", "percentile") == [[1 / 4, 50]] * 3


def test_dawnrank_matches_a_dense_iteration(simulated):
    inputs = replace(simulated, network=Network(simulated.network.edges, directed=True))
    genes, profiles = inputs.network.genes, inputs.profiles
    tumours, normals = (table.transformed("log2", genes) for table in (profiles.expression, profiles.normal))
    acts_on = inputs.network.adjacency(keep_direction=True).toarray()
    incoming = acts_on.sum(axis=0)
    damping = incoming / (incoming + 3)
    for patient, calls in DAWNRANK.run(inputs).calls.groupby("patient"):
        difference = tumours[patient] - normals.get(patient, normals.mean(axis="columns"))
        z = abs((difference - difference.mean()) / difference.std()).to_numpy()
        start = rank = z / z.sum()
        change = 1
        while change >= 1e-4:
            following = (1 - damping) * start + damping * (acts_on @ (rank / np.maximum(incoming, 1)))
            change, rank = np.linalg.norm(following - rank), following
        np.testing.assert_allclose(calls["score"], rank[genes.get_indexer(calls["gene"])])


@PEERS
def test_row_order_and_threads_change_nothing(simulated, method):
    assert_repeatable(method, simulated, **({"permutations": 20} if method is DRIVERNET else {}))


@PEERS
def test_patients_need_both_mutations_and_expression(by_hand, method):
    expression = by_hand.profiles.expression
    profiles = profiles_of({"other": "A"}, expression=expression, normal=expression)
    with pytest.raises(InputError, match="needs patients with both mutations and expression"):
        method.run(replace(by_hand, profiles=profiles))


def test_each_says_which_input_it_lacks(by_hand):
    with pytest.raises(InputError, match="dawnrank needs expression of normal samples"):
        DAWNRANK.run(by_hand)
    with pytest.raises(InputError, match="personadrive needs pathways"):
        PERSONADRIVE.run(replace(by_hand, pathways=None))
    with pytest.raises(InputError, match="drivernet needs a network"):
        DRIVERNET.run(replace(by_hand, network=None))

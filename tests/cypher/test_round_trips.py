"""What is written to the graph comes back the same."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from drivergraph.cypher.store import bulk, catalog, protocol, reference, runs
from drivergraph.cypher.store.cohort_reader import read_cohort
from drivergraph.cypher.store.cohort_writer import write_cohort
from drivergraph.model.alterations import COPY_CHANGE_COLUMNS, FUSION_COLUMNS, alteration_table
from drivergraph.model.cohort import SAMPLE_COLUMNS, Cohort
from drivergraph.model.mutations import MUTATION_COLUMNS, with_columns
from drivergraph.model.network import Network
from drivergraph.model.profiles import Expression
from drivergraph.model.ranking import Embedding, Ranking
from drivergraph.model.reference import (
    DRUG_COLUMNS,
    HOTSPOT_COLUMNS,
    Drugs,
    GeneSet,
    Hotspots,
    Pathways,
    PersonalEdges,
)
from drivergraph.workflows.core.run_store import run_draft, store_run


def stored(db, kind, name, write, data, version="1", **properties):
    draft = protocol.Draft(kind, name, version, properties)
    protocol.store(db, draft, lambda item: write(db, item, data), replace=True, drop_runs=False)
    return catalog.require(db, kind, name)


def table(columns, *rows):
    return with_columns(pd.DataFrame([dict(zip(columns, row, strict=False)) for row in rows]), columns)


def small_cohort():
    values = pd.DataFrame(
        {"a-T": [1.5, np.nan], "b-T": [0.0, 7.25]}, index=pd.Index(["G1", "G2"], name="gene")
    )
    return Cohort(
        samples=table(
            SAMPLE_COLUMNS,
            ("a-M", "a", "tumour", 1, True, False, None),
            ("a-N", "a", "normal", 0, False, False, None),
            ("a-T", "a", "tumour", 0, True, True, None, True),
            ("b-T", "b", "tumour", 0, True, False, "small"),
        ),
        alterations=alteration_table(
            table(
                MUTATION_COLUMNS,
                ("a", "a-M", "G2", "nonsense", "R5*", 5, "2", 50, "C", "T", 0.5, 10),
                (
                    "a",
                    "a-T",
                    "G1",
                    "missense",
                    "G12D",
                    12,
                    "X",
                    3_000_000_000,
                    "G",
                    "A",
                    0.25,
                    80,
                    "GRCh38",
                    "ENST1",
                    2,
                ),
                ("b", "b-T", "G1", "silent", None, None, None, None, None, None, None, None),
            ),
            table(COPY_CHANGE_COLUMNS, ("a", "a-T", "G2", "amplification")),
            table(FUSION_COLUMNS, ("a", "a-T", "G1", "G3", "5'", "in_frame"), ("a", "a-T", "G3", "G1", "3'")),
        ),
        expression=Expression(values.astype("float32"), "linear"),
        normal=Expression(values[["b-T"]].set_axis(["a-N"], axis=1).astype("float32"), "log"),
        clinical=pd.DataFrame(
            {"age": pd.array([61, None, 40], dtype="Int64"), "stage `x`": ["I", None, "II"]},
            index=pd.Index(["a", "b", "c"], name="patient"),
        ),
        panels={"small": frozenset({"G1", "G3"})},
    )


# The second version goes in under a staged name and is renamed.
@pytest.mark.parametrize("versions", ["1", "12"])
class TestFirstWriteAndReplacement:
    def test_cohort(self, workspace, versions):
        cohort = small_cohort()
        for version in versions:
            item = stored(workspace.db, "cohort", "C", write_cohort, cohort, version)
        back = read_cohort(workspace.db, item)
        for name in ("samples", "mutations", "copy_changes", "fusions", "clinical"):
            assert_frame_equal(getattr(back, name), getattr(cohort, name))
        for name in ("expression", "normal"):
            assert_frame_equal(getattr(back, name).values, getattr(cohort, name).values)
            assert getattr(back, name).scale == getattr(cohort, name).scale
        assert back.panels == cohort.panels
        assert back.profiles().mutated.to_numpy().tolist() == [["a", "G1"]]
        assert list(back.profiles().with_fusions) == list(back.profiles().with_copy_number) == ["a"]
        flagged = "MATCH (s:Sample) WHERE s[$flag] WITH s ORDER BY s.id RETURN collect(s.id)"
        assert workspace.db.value(flagged, flag="analysed") == ["a-T", "b-T"]
        assert workspace.db.value(flagged, flag="analysed_fusions") == ["a-T"]

    def test_reference_data(self, workspace, versions, monkeypatch):
        monkeypatch.setattr(bulk, "VALUES_PER_BATCH", 10)
        db = workspace.db
        edges = pd.DataFrame(
            {"gene_a": ["A", "B", "B"], "gene_b": ["B", "A", "C"], "score": [0.5, np.nan, 1.0]}
        )
        members = pd.DataFrame({"gene": ["A", "A"], "role": ["TSG", None], "cancer_type": ["lung", "skin"]})
        pathways = pd.DataFrame({"pathway": ["p", "p", "q"], "gene": ["A", "B", "A"]})
        drugs = table(DRUG_COLUMNS, ("d", "A", "s", "V600E", None, "resistance", "B"))
        sites = table(HOTSPOT_COLUMNS, ("A", "G12", 12, 12, None))
        for version in versions:
            network = stored(
                db,
                "network",
                "x",
                reference.write_network,
                Network(edges, True),
                version,
                directed=True,
                scored=True,
            )
            gene_set = stored(db, "gene-set", "x", reference.write_gene_set, GeneSet(members), version)
            collection = stored(db, "pathways", "x", reference.write_pathways, Pathways(pathways), version)
            claims = stored(db, "drugs", "x", reference.write_drugs, Drugs(drugs), version)
            hotspots = stored(db, "hotspots", "x", reference.write_hotspots, Hotspots(sites), version)
        assert_frame_equal(reference.read_network(db, network).edges, edges)
        assert_frame_equal(reference.read_gene_set(db, gene_set).members, members)
        assert_frame_equal(reference.read_pathways(db, collection).members, pathways)
        assert_frame_equal(reference.read_responses(db, claims, ["A"]).targets, drugs)
        assert_frame_equal(reference.read_hotspot_collection(db, hotspots).sites, sites)
        assert db.value("MATCH (:Gene {symbol: 'A'})-[m:MEMBER_OF]->() RETURN properties(m)") == {
            "role": "TSG",
            "cancer_type": "lung, skin",
        }

    def test_run(self, workspace, versions):
        db, cohort = workspace.db, small_cohort()
        item = stored(db, "cohort", "C", write_cohort, cohort)
        calls = pd.DataFrame(
            {
                "patient": ["a", "a", "b"],
                "gene": ["G1", "NEW", "G1"],
                "rank": [1, 2, 1],
                "score": [2.0, 1.0, 0.5],
            }
        )
        calls["mutated"] = pd.array([True, False, None], dtype="boolean")
        genes = pd.DataFrame(
            {"gene": ["G1", "NEW"], "rank": [1, 2], "score": [1.0, np.nan], "listed": [True, False]}
        )
        edges = pd.DataFrame(
            {"patient": ["a", "b", "b"], "gene_a": "G1", "gene_b": ["G2", "G2", "G3"], "change": "lost"}
        )
        vectors = pd.DataFrame([[0.5, 1.0]], index=pd.Index(["G1"], name="gene"), dtype="float32")
        ranking = Ranking(
            calls,
            genes,
            rewired=PersonalEdges(edges),
            similar=pd.DataFrame({"gene_a": ["G1"], "gene_b": ["G2"], "score": [0.7]}),
            embedding=Embedding(vectors, vectors.set_axis(["a"]), "key"),
            fitted={"model": genes},
            summary={"auc": np.float32(0.5)},
        )
        for version in versions:
            draft = run_draft(db, item, "r", method="m", seed=int(version))
            assert store_run(db, draft, ranking, "", replace=True)
        run = catalog.require(db, "run", "r", cohort="C")
        back = runs.read_ranking(db, run)
        assert_frame_equal(back.calls, calls)
        assert_frame_equal(back.genes, genes)
        assert back.summary == {"auc": 0.5}
        assert_frame_equal(runs.read_rewired(db, run).edges, edges)
        assert_frame_equal(runs.read_rewired(db, run, patient="a").edges, edges[:1])
        assert_frame_equal(runs.read_gene_vectors(db, run), vectors)
        assert_frame_equal(runs.read_fitted(db, run)["model"], genes)
        assert db.value("MATCH ()-[s:SIMILAR_TO]->() RETURN collect(s.run)") == ["r"]


def test_column_names_stay_text_in_the_queries_that_write_them(graph):
    names = [
        "a`b",
        "`}) DETACH DELETE node //",
        "$rows",
        r"C:\users",
        r"\u0060 x",
        r"\u005Cu0060",
        "end\\",
        "é",
    ]
    clinical = pd.DataFrame({"patient": ["P1"]} | {name: [f"value {at}"] for at, name in enumerate(names)})
    graph.load_cohort(name="C", clinical=clinical)
    stored = graph.db.value("MATCH (p:Patient) RETURN properties(p)")
    assert [stored[name] for name in names] == [f"value {at}" for at in range(len(names))]

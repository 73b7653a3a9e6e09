import json
import subprocess
import sys

import pytest
import worked_graph
from pytest import approx

from drivergraph.cypher.library import library
from drivergraph.model.errors import UsageError
from drivergraph.workflows.graph.query import query, typed_value
from drivergraph.workflows.statistics.stats import rare

UNKNOWN = [None, None, None]


def claim(*cells, own=False):
    return [*cells, ["lab"], own, None, None, None, None, None]


ANSWERS = [
    (
        "patient-drivers",
        {"patient": "PAT1"},
        [
            [1, "AAA", 12, True, "G12D", ["ends"], *UNKNOWN, "mutation", None],
            [2, "BBB", 9, True, "R5*", [], *UNKNOWN, "mutation", None],
        ],
    ),
    (
        "patient-drivers",
        {"patient": "pat1-t", "run": "old", "top": 1},
        [[1, "DDD", 12, False, None, [], *UNKNOWN, None, None]],
    ),
    (
        "patient-drivers",
        {"patient": "pat1", "run": "old", "top": "1", "mutated": "yes"},
        [[2, "BBB", 9, True, "R5*", [], *UNKNOWN, "mutation", None]],
    ),
    (
        "patient-drivers",
        {"cohort": "BOTH", "patient": "LUNG/PAT1"},
        [[1, "BBB", 12, True, "R5*", [], *UNKNOWN, "mutation", None]],
    ),
    (
        "gene-patients",
        {"gene": "aaa"},
        [["PAT1", 1, 12, True, "G12D", "mutation", None], ["PAT2", 2, 9, True, "G12V", "mutation", None]],
    ),
    ("gene-patients", {"gene": "CCC"}, [["PAT2", 1, 12, True, "L8P", "mutation", None]]),
    (
        "gene-patients",
        {"cohort": "BOTH", "gene": "CCC"},
        [["PAT2", 1, 12, True, "L8P", "mutation", None], ["SKIN/PAT1", 1, 12, True, "A2T", "mutation", None]],
    ),
    (
        "gene-in-atlas",
        {"gene": "aaa"},
        [["others", "LUAD", "s2", 0.9, 5, 20, 0.25], ["others", "SKCM", "s1", 0.1, 1, 50, 0.02]],
    ),
    ("recurrent-drivers", {"limit": 2}, [["AAA", 2, 2 / 3, 2, 1, 2], ["BBB", 2, 2 / 3, 2, 1, 2]]),
    ("recurrent-drivers", {"run": "old", "top": 1}, [["AAA", 1, 0.5, 1, 1, 1], ["DDD", 1, 0.5, 0, 1, 0]]),
    # CCC is off PAT3's panel, and PAT1 has it only in a metastasis that is not analysed.
    ("rare-drivers", {"max_frequency": "0.4"}, [["CCC", 1 / 3, 1, 1, "PAT2", 1, 1]]),
    (
        "rare-drivers",
        {"max_frequency": 0.5, "limit": 2},
        [["AAA", 0.5, 2, 1, "PAT1", 2, 2], ["BBB", 0.5, 2, 1, "PAT3", 2, 2]],
    ),
    (
        "rare-drivers",
        {"cohort": "BOTH", "max_frequency": 1},
        [["CCC", 0.5, 2, 1, "PAT2", 2, 2], ["BBB", 0.4, 1, 1, "LUNG/PAT1", 1, 1]],
    ),
    (
        "cohorts-and-runs",
        {},
        [
            ["BONE", 4, ["first"], "TCGA-AA-0001", 4, 3, 2],
            ["BOTH", 6, ["new"], "LUNG/PAT1", 5, 1, 0],
            ["LUNG", 5, ["old", "new"], "PAT1", 4, 1, 0],
            ["SKIN", 1, ["new"], "PAT1", 1, 0, 0],
        ],
    ),
    (
        "patient-alterations",
        {"patient": "PAT1"},
        [["AAA", "mutation", "G12D", 1], ["BBB", "mutation", "R5*", 2], ["BBB", "mutation", "splice", 2]],
    ),
    (
        "patient-alterations",
        {"cohort": "BONE", "patient": "TCGA-AA-0001"},
        [
            ["FFF", "amplification", None, 1],
            ["HHH", "fusion", "GGG::HHH", 2],
            ["GGG", "fusion", "GGG::HHH", None],
        ],
    ),
    (
        "gene-alterations",
        {"cohort": "BONE", "gene": "FFF"},
        [["amplification", None, 2, 1], ["mutation", "V2E", 1, 1]],
    ),
    ("gene-alterations", {"gene": "CCC"}, [["mutation", "L8P", 1, 1]]),
    ("recurrent-copy-changes", {"cohort": "BONE"}, [["FFF", "amplification", 1, 2, 2 / 3]]),
    ("recurrent-fusions", {"cohort": "BONE"}, [["GGG::HHH", 2, 1, 1, ["HHH"]]]),
    ("recurrent-drivers", {"cohort": "BONE"}, [["FFF", 2, 1, 1, 2, 2], ["HHH", 1, 0.5, 0, 0, 1]]),
    # FFF is mutated in one of four, but the fourth has no copy number, and two of the other three have it amplified.
    ("rare-drivers", {"cohort": "BONE", "max_frequency": 0.5}, []),
    (
        "rare-drivers",
        {"cohort": "BONE", "max_frequency": 1},
        [["FFF", 2 / 3, 2, 1, "TCGA-AA-0001", 1, 2], ["HHH", 1, 1, 2, "TCGA-AA-0001", 0, 1]],
    ),
    ("patient-in-atlas", {"patient": "PAT2"}, [[1, "CCC", "L8P", []], [2, "AAA", "G12V", ["LUAD"]]]),
    ("drivers-in-atlas", {"limit": 2}, [[1, "AAA", 12, ["LUAD"]], [2, "BBB", 9, ["SKCM"]]]),
    ("novel-drivers", {}, [[2, "BBB", 9, 2, None], [3, "CCC", 6, 1, None]]),
    ("personal-network", {"patient": "PAT1"}, [["AAA", "BBB", "lost", 2], ["BBB", "CCC", "gained", 1]]),
    ("personal-neighbours", {"patient": "PAT2", "gene": "BBB"}, [["AAA", "lost", 2]]),
    ("path-to-known", {"gene": "BBB"}, [["AAA", 1, ["BBB", "AAA"]]]),
    (
        "path-to-known",
        {"gene": "CCC"},
        [["AAA", 2, ["CCC", "BBB", "AAA"]], ["EEE", 2, ["CCC", "DDD", "EEE"]]],
    ),
    ("path-to-known", {"gene": "AAA"}, [["EEE", 4, ["AAA", "BBB", "CCC", "DDD", "EEE"]]]),
    ("run-agreement", {}, [["PAT1", 1, 0.5, ["BBB"]], ["PAT2", 2, 1, ["CCC", "AAA"]]]),
    ("run-agreement", {"top": 1}, [["PAT1", 0, 0, []], ["PAT2", 0, 0, []]]),
    ("drivers-by-group", {"column": "stage", "limit": 1}, [["I", 2, "AAA", 2, 1], ["II", 1, "BBB", 1, 1]]),
    ("shared-drivers", {}, [["CCC", 3, "SKIN", 1]]),
    ("shared-drivers", {"top": 2}, []),
    ("pathways-hit", {}, [["wide", 3, 3, 2, ["AAA", "BBB"]], ["narrow", 1, 2, 1, ["BBB"]]]),
    ("patient-pathways", {"patient": "PAT3"}, [["narrow", 1, ["BBB"]], ["wide", 3, ["BBB"]]]),
    (
        "patient-drugs",
        {"patient": "PAT1", "disease": "LUAD"},
        [
            claim("sensitivity", "exact", "AAA", "G12D", "G12D", "variant", "B", ["lung"], own=True),
            claim("sensitivity", "loss", "BBB", "R5*", "LOSS-OF-FUNCTION", "kind", "C", ["lung"], own=True),
            claim(
                "sensitivity",
                "loss",
                "BBB",
                "splice site",
                "LOSS-OF-FUNCTION",
                "kind",
                "C",
                ["lung"],
                own=True,
            ),
            claim("resistance", "codon", "AAA", "G12D", "G12/G13", "codon", "B", ["lung"], own=True),
            claim("sensitivity", "exact", "AAA", "G12D", "G12D", "variant", "A", ["colon"]),
        ],
    ),
    (
        "patient-drugs",
        {"patient": "PAT2", "interactions": True},
        [
            claim("sensitivity", "copies", "EEE", "amplification", "AMPLIFICATION", "kind", "A", ["lung"]),
            claim("resistance", "codon", "AAA", "G12V", "G12/G13", "codon", "B", ["lung"]),
            claim("interaction", "binder", "CCC", "L8P", None, "gene", None, []),
        ],
    ),
    ("patient-drugs", {"patient": "PAT3"}, []),
    ("similar-genes", {"gene": "AAA"}, [["BBB", approx(0.5**0.5, abs=1e-6)], ["CCC", approx(-1)]]),
    ("similar-patients", {"patient": "PAT1"}, [["PAT2", approx(24 / 25, abs=1e-6)]]),
    ("similar-patients", {"patient": "PAT4"}, []),
]


@pytest.fixture(scope="module")
def graph(module_workspace):
    return worked_graph.add_bone(worked_graph.fill(module_workspace))


@pytest.mark.parametrize(("name", "parameters", "expected"), ANSWERS)
def test_the_answer_is_the_one_worked_by_hand(graph, name, parameters, expected):
    answer = query(graph, name, {"cohort": "LUNG", **parameters})
    assert list(answer.columns) == library()[name].columns
    assert answer.rows == expected


def test_the_statistic_of_rare_drivers_counts_the_same_carriers(graph):
    found = rare(graph, "BONE", max_frequency=1)
    assert dict(zip(found["gene"], found["frequency"], strict=True)) == {"FFF": 2 / 3, "HHH": 1}


def test_every_query_has_a_worked_answer():
    assert {name for name, _, expected in ANSWERS if expected} == set(library())


@pytest.mark.parametrize("name", library())
def test_the_plan_starts_from_an_index(graph, name):
    def leaves(plan):
        below = [leaf for child in plan.get("children", []) for leaf in leaves(child)]
        return below or [plan["operatorType"].partition("@")[0]]

    named = library()[name]
    values = {key: each.type(1) for key, each in named.parameters.items()}
    with graph.db._session("READ") as session:
        starts = set(leaves(session.run(f"EXPLAIN {named.cypher}", values).consume().plan)) - {"Argument"}
    assert starts
    assert all("Index" in start for start in starts), starts


def test_items_that_are_still_being_written_are_not_shown(graph):
    items = (
        "MATCH (x) WHERE x:DrugCollection OR x:GeneSet OR x:Run AND x.cohort = 'SKIN' SET x.status = $status"
    )
    with graph.writing() as db:
        db.write(items, status="writing")
        try:
            assert query(graph, "patient-drugs", {"cohort": "LUNG", "patient": "PAT1"}).rows == []
            assert query(graph, "shared-drivers", {"cohort": "LUNG"}).rows == []
            assert query(graph, "patient-drivers", {"cohort": "LUNG", "patient": "PAT1"}).rows[0][5] == []
        finally:
            db.write(items, status="ready")


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("patient-driver", {}, "Choose from: patient-drivers"),
        ("patient-drivers", {}, "needs --param patient="),
        ("recurrent-drivers", {"cohort": None}, "--param cohort=NAME from: LUNG, SKIN, BOTH, BONE"),
        ("recurrent-drivers", {"tops": 1}, "Choose from: top"),
        ("recurrent-drivers", {"top": "-1"}, "whole number"),
        ("recurrent-drivers", {"mutated": "maybe"}, "true or false"),
        ("rare-drivers", {"max_frequency": "5"}, "share from 0 to 1"),
        ("gene-patients", {"gene": "' OR true //"}, "no gene"),
        ("drivers-by-group", {"column": "Stage"}, "Choose from: stage"),
        ("patient-drivers", {"patient": "PAT1-M"}, "not the analysed sample.* those of PAT1-T"),
        ("personal-network", {"patient": "PAT1", "run": "new"}, "has no personal edges"),
        ("similar-genes", {"cohort": "SKIN", "gene": "AAA"}, "--method struc2vec"),
        ("run-agreement", {"cohort": "SKIN"}, "no other run"),
    ],
)
def test_a_wrong_call_says_what_to_do(graph, name, parameters, message):
    with pytest.raises(UsageError, match=message):
        query(graph, name, {"cohort": "LUNG", **parameters})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[
            ("5", 5),
            ("-3", -3),
            ("0.10", 0.1),
            ("1e-3", 0.001),
            ("true", True),
            ('["a", 2]', ["a", 2]),
            ('"5"', "5"),
        ],
        *[(text, text) for text in ("007", "1E5", "TP53", "NaN", "1e+999", "9" * 30, "a,b", " 5", "")],
    ],
)
def test_values_for_raw_cypher_are_typed_without_harming_ids(text, value):
    assert (typed_value(text), type(typed_value(text))) == (value, type(value))


def test_raw_cypher_takes_typed_parameters_and_writes_only_when_told(graph, cli):
    text = "MATCH (g:Gene) WHERE g.symbol IN $genes RETURN g.symbol AS gene, $id AS id ORDER BY gene LIMIT $n"
    done = cli(
        "query",
        text,
        "--param",
        'genes=["CCC","BBB"]',
        "--param",
        "n=1",
        "--param",
        "id=007",
        "--format",
        "json",
    )
    assert json.loads(done.out) == [{"gene": "BBB", "id": "007"}]
    change = "MATCH (g:Gene {symbol: 'EEE'}) SET g.note = 'mine' RETURN g.note AS note"
    assert "--write" in cli("query", change, code=2).err
    assert cli("query", change, "--write").rows == [{"note": "mine"}]


def test_the_list_and_the_text_name_the_parameters(cli):
    listed = {row["name"]: row["parameters"] for row in cli("query", "--list").rows}
    assert listed["patient-drivers"] == "[cohort] patient [run] [top=10] [mutated=false]"
    assert (
        "// $run: A run of the cohort. Default: the latest." in cli("query", "patient-drivers", "--show").out
    )


def test_a_named_query_runs_without_pandas(graph):
    script = (
        "import sys\nfrom drivergraph.cli.main import main\n"
        "try: main(['query', 'recurrent-drivers', '--param', 'cohort=LUNG'])\n"
        "finally: print('pandas' in sys.modules)"
    )
    lines = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split("\n")
    assert lines[1].startswith("AAA\t2\t")
    assert lines[-2] == "False"

"""Tables of calls and of genes on a narrow terminal."""

import sys

import pytest

from drivergraph.cli.rankings import show_calls, show_genes
from drivergraph.model.rows import Rows

COLUMNS = ["patient", "rank", "gene", "score", "mutated", "protein_change", "mutated_rank", "alteration"]
COLUMNS += ["probability", "confident", "known_effect", "known_reason"]
REASON = "at the hotspot L858, seen in 144 tumours"
CALLS = Rows(
    COLUMNS,
    [
        ["PATIENT-0001", 1, "EGFR", 20.5, True, "L858R,T790M", 1, "mutation,amplification",
         0.99981, True, "oncogenic", REASON],
        ["PATIENT-0001", 2, "CDKN2A", 9.25, False, None, None, "deletion", 0.9, True, "likely_oncogenic", None],
        ["PATIENT-0002", 1, "TTN", 1.5, True, None, 1, "mutation", 2e-7, False, None, None],
    ],
)  # fmt: skip


@pytest.fixture
def shown(capsys, monkeypatch):
    def show(calls, width, form=None, *, terminal=True, by=show_calls):
        monkeypatch.setenv("COLUMNS", str(width))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        by(calls, form, evidence=False)
        out, err = capsys.readouterr()
        return out.splitlines(), err

    return show


def test_a_narrow_terminal_gets_the_findings_and_is_told_what_is_missing(shown):
    lines, note = shown(CALLS, 80)
    assert lines == [
        "rank  gene    change         score  probability  confident  known_effect",
        "----  ------  -------------  -----  -----------  ---------  ----------------",
        "PATIENT-0001",
        "   1  EGFR    L858R, T790M,   20.5            1  true       oncogenic",
        "              amplification",
        "   2  CDKN2A  deletion        9.25          0.9  true       likely_oncogenic",
        "PATIENT-0002",
        "   1  TTN     mutation         1.5            0  false",
    ]
    assert "No room for mutated, mutated_rank, known_reason." in note


def test_a_wide_terminal_loses_only_columns_that_say_nothing(shown):
    lines, note = shown(CALLS, 200)
    assert (lines[0].split(), note) == (COLUMNS, "")
    lines, note = shown(Rows(COLUMNS, CALLS.rows[2:]), 80)
    assert (lines[0].split(), note) == (["patient", "rank", "gene", "score", "probability", "confident"], "")


@pytest.mark.parametrize(("form", "terminal"), [(None, False), ("table", False), ("tsv", True)])
def test_a_program_gets_every_column(shown, form, terminal):
    lines, note = shown(Rows(COLUMNS, CALLS.rows[2:]), 40, form, terminal=terminal)
    assert (lines[0].split(), note) == (COLUMNS, "")
    assert "2e-07" in lines[-1]


def test_a_genes_other_changes_follow_the_one_that_was_scored(shown):
    names = ["patient", "rank", "gene", "protein_change", "other_changes"]
    lines, note = shown(Rows(names, [["P1", 1, "PIK3CA", "H1047R", "E726K"]]), 40)
    assert (lines[-1], note) == ("   1  PIK3CA  H1047R, E726K", "")


def test_genes_give_up_their_counts_of_the_assayed_first(shown):
    names = ["gene", "alteration", "carriers", "assayed", "assayed_carriers"]
    lines, note = shown(Rows(names, [["TP53", "mutation", 5, 36, 5]]), 30, by=show_genes)
    assert lines[0].split() == names[:3]
    assert "No room for assayed, assayed_carriers." in note


def test_no_calls_still_print_their_heading(shown):
    assert shown(Rows(COLUMNS, []), 80)[0][0].split()[:3] == ["rank", "gene", "change"]

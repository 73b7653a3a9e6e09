"""What is written overwrites only what was named, and shows hidden characters."""

import csv
import json

import numpy as np
import pandas as pd
import pytest

from drivergraph.cli.output import say, show
from drivergraph.model.errors import ConflictError
from drivergraph.model.rows import Rows
from drivergraph.reports.figures import Plot, new_figure
from drivergraph.reports.files import write_tsv
from drivergraph.reports.page import PlainTable, render_page

HIDDEN, SHOWN = "P\x1b[31m\u202e1", r"P\x1b[31m\u202e1"


def plot(value):
    return Plot(new_figure(0.5, 0.5), pd.DataFrame({"value": [value]}))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("ending", ["svg", "pdf", "png"])
def test_a_figure_replaces_its_own_data_and_no_other_file(tmp_path, ending):
    figure, table = plot(1).save(tmp_path / f"a.{ending}")
    plot(2).save(figure)
    assert table.read_text() == "value\n2\n"
    table.write_text("value\n2\nmy remark\n")
    for _ in ("beside our figure", "alone"):
        before = contents(tmp_path)
        with pytest.raises(ConflictError, match=f"would overwrite .*a.{ending}.tsv"):
            plot(3).save(figure)
        assert contents(tmp_path) == before
        figure.unlink(missing_ok=True)


def test_hidden_characters_are_spelled_out(tmp_path, capsys):
    table = pd.DataFrame({HIDDEN: [HIDDEN], "list": [[HIDDEN]]})
    write_tsv(table, tmp_path / "a.tsv")
    texts = [(tmp_path / "a.tsv").read_text(), render_page(HIDDEN, "", {}, {"a": [PlainTable(table)]}, False)]
    for form in ("table", "tsv"):
        show(table, form)
        say(HIDDEN)
        texts.append(capsys.readouterr().out)
    for text in texts:
        assert text.count(SHOWN) >= 3
        assert not {"\x1b", "\u202e"} & set(text)


def test_json_has_no_nan_at_any_depth(capsys):
    show(
        Rows(["a", "b"], [[[1.5, float("nan")], {"c": float("inf"), "d": np.int64(2), "e": HIDDEN}]]), "json"
    )
    assert json.loads(capsys.readouterr().out) == [{"a": [1.5, None], "b": {"c": None, "d": 2, "e": HIDDEN}}]


@pytest.mark.parametrize("width", [1, 3])
def test_any_text_comes_back_from_a_tsv(tmp_path, width):
    texts = ["plain", "", "a\tb", "two\nlines", '"quoted"', "5' end", " padded "]
    write_tsv(pd.DataFrame({f'"{at}\t': texts for at in range(width)}), tmp_path / "a.tsv")
    with (tmp_path / "a.tsv").open(newline="") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    assert (header, rows) == ([f'"{at}\t' for at in range(width)], [[text] * width for text in texts])


@pytest.mark.parametrize("kind", ["float64", "float32", "Float64"])
def test_a_tsv_spells_numbers_as_python_does(tmp_path, kind):
    random = np.random.default_rng(0)
    numbers = [
        0,
        1,
        -3,
        1e-4,
        1e6,
        np.inf,
        *(random.normal(size=30_000) * 10.0 ** random.integers(-9, 19, 30_000)),
    ]
    column = pd.Series([None, *numbers], dtype=kind)
    flags, counts = (column > 0).astype("boolean").mask(column.isna()), pd.array([None, *range(len(numbers))])
    write_tsv(pd.DataFrame({"a": column, "b": flags, "c": counts}), tmp_path / "a.tsv")
    expected = [f"{x!s}\t{str(x > 0).lower()}\t{at}" for at, x in enumerate(np.array(numbers, kind.lower()))]
    assert (tmp_path / "a.tsv").read_text().splitlines() == ["a\tb\tc", "\t\t", *expected]

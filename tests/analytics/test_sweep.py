import pickle
from dataclasses import replace

import pandas as pd
import pytest

from drivergraph.analytics.evaluation.hits import precision_table
from drivergraph.analytics.lpdriver import pipeline
from drivergraph.analytics.methods import get_method
from drivergraph.analytics.simulator import simulate
from drivergraph.analytics.sweep import grid, sweep
from drivergraph.model.errors import InputError, UsageError
from drivergraph.model.evaluation import Truth

SIMULATION = simulate(patients=30, genes=200, normals=0)
INPUTS = SIMULATION.inputs()
TRUTH = Truth("planted", frozenset(SIMULATION.drivers["gene"]))
DATASETS = {("cohort", "network"): INPUTS}
POINTS = grid("lpdriver", {"alpha": ["0.2", "0.8"], "p_value": [0.05, 0.2]}, {"top_k": 40}, 0)


class Isolated:
    """Each task on its own copy, last first, as a cluster may run them."""

    def map(self, task, shared, items):
        return [task(*pickle.loads(pickle.dumps((shared, item)))) for item in items[::-1]][::-1]


def test_each_row_is_what_a_run_of_its_own_gives():
    for row in sweep(DATASETS, POINTS, TRUTH).to_dict("records"):
        ranking = get_method("lpdriver").run(
            replace(INPUTS), alpha=row["alpha"], p_value=row["p_value"], top_k=40
        )
        alone = precision_table({"run": ranking.calls}, INPUTS.profiles, INPUTS.network, TRUTH.genes)["P@3"]
        assert (row["P@3"], row["size"]) == (alone["run"], ranking.genes["listed"].sum())
        assert row["P@3_baseline"] == alone.drop(["run", "ceiling"]).max()


def test_a_costly_stage_runs_once_per_setting_that_it_depends_on(monkeypatch):
    calls, real = [], pipeline.neighbourhood_similarity
    monkeypatch.setattr(pipeline, "neighbourhood_similarity", lambda *given: calls.append(1) or real(*given))
    assert (len(sweep(DATASETS, POINTS, TRUTH)), len(calls)) == (4, 2)


def test_isolated_tasks_give_the_same_table():
    elsewhere = sweep(DATASETS, POINTS, TRUTH, executor=Isolated())
    pd.testing.assert_frame_equal(elsewhere, sweep(DATASETS, POINTS, TRUTH), check_exact=True)


def test_a_point_that_fails_costs_only_its_row():
    table = sweep(DATASETS, grid("", {"method": ["dawnrank", "propagation"]}, {}, 0), TRUTH)
    assert "normal samples" in table.loc[0, "error"]
    assert table["P@1"].notna().tolist() == [False, True]
    with pytest.raises(InputError, match="normal samples"):
        sweep(DATASETS, grid("dawnrank", {}, {}, 0), TRUTH)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"alpha": [0.5, 2]}, "alpha=2"),
        ({"alfa": [1]}, "alpha"),
        ({"seed": ["x"]}, "seed"),
        ({"top_k": [1]}, "both"),
    ],
)
def test_the_whole_grid_is_checked_first(vary, message):
    with pytest.raises(UsageError, match=message):
        grid("lpdriver", vary, {"top_k": 5}, 0)

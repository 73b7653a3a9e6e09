import pandas as pd
import pytest

from drivergraph.analytics.bootstrap import with_stability
from drivergraph.analytics.method import Method, Parameters
from drivergraph.analytics.methods import get_method
from drivergraph.analytics.ranks import rank_calls
from drivergraph.analytics.simulator import simulate
from drivergraph.model.errors import UsageError
from drivergraph.model.executor import LocalExecutor
from drivergraph.model.ranking import Ranking

STUDY = simulate(patients=80, genes=400, mutations_per_patient=20)


def stable(method, resamples, seed=0):
    inputs = STUDY.inputs()
    return with_stability(
        method.run(inputs),
        method,
        inputs,
        settings={},
        seed=seed,
        resamples=resamples,
        executor=LocalExecutor(),
    ).calls


def test_stability_is_the_share_of_a_patients_resamples_and_no_one_is_drawn_twice():
    seen = []

    def by_frequency(inputs, *_):
        profiles = inputs.profiles
        assert profiles.sequenced.is_unique
        assert profiles.expression.values.columns.equals(profiles.sequenced)
        seen.append(
            rank_calls(profiles.mutated.assign(score=profiles.mutated["gene"].map(profiles.frequency)))
        )
        return Ranking(seen[-1], pd.DataFrame())

    calls = stable(Method("frequency", "", "", (), (), Parameters, by_frequency), 8).set_index(
        ["patient", "gene"]
    )
    in_top = (
        pd.concat(seen[1:]).assign(top=lambda rows: rows["rank"] <= 5).groupby(["patient", "gene"])["top"]
    )
    assert set(in_top.size()) == {5}
    assert calls["stability"].to_dict() == in_top.mean().to_dict()
    assert calls["stability"].nunique() == 6


def test_planted_drivers_are_steadier_than_passengers_and_the_seed_decides():
    calls = stable(get_method("integrated"), 6)
    top = calls[calls["rank"] <= 5].merge(STUDY.truth, how="left", indicator=True)
    planted = top["_merge"] == "both"
    assert top["stability"][planted].mean() > 0.97 > top["stability"][~planted].mean()
    assert calls.equals(stable(get_method("integrated"), 6))
    assert not calls.equals(stable(get_method("integrated"), 6, seed=1))


def test_a_method_that_reads_expression_is_resampled_too():
    stability = stable(get_method("lpdriver"), 3)["stability"]
    assert set(stability) == {0, 0.5, 1}


def test_one_resample_is_refused():
    with pytest.raises(UsageError, match="at least 2"):
        stable(get_method("integrated"), 1)

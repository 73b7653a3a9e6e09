"""No protein change of a called gene is lost."""

import pandas as pd

from drivergraph.analytics.ranks import mark_mutated
from drivergraph.model.profiles import Profiles

MUTATIONS = pd.DataFrame(
    [
        *(("a", "EGFR", change, "missense") for change in ("T790M", "L858R", "C797S")),
        ("a", "KRAS", "G12D", "missense"),
        ("a", "KRAS", "G60G", "silent"),
        ("b", "EGFR", None, "splice"),
        ("b", "EGFR", "L858R", "missense"),
    ],
    columns=["patient", "gene", "protein_change", "consequence"],
)
PROFILES = Profiles(MUTATIONS, pd.Index(["a", "b"]))
CALLS = pd.DataFrame({"patient": list("aabb"), "gene": ["EGFR", "KRAS", "EGFR", "MYC"], "rank": [1, 2, 1, 2]})


def test_a_method_that_names_no_change_gets_them_all():
    calls = mark_mutated(CALLS, PROFILES)
    assert list(calls["protein_change"].fillna("")) == ["C797S,L858R,T790M", "G12D", "L858R", ""]
    assert "other_changes" not in calls


def test_a_method_that_names_one_gets_the_others_beside_it():
    named = CALLS.assign(protein_change=["L858R", "G12D", None, None])
    assert list(mark_mutated(named, PROFILES)["other_changes"].fillna("")) == ["C797S,T790M", "", "L858R", ""]
    assert mark_mutated(named[1:2], PROFILES)["other_changes"].isna().all()
    assert mark_mutated(named[:0], PROFILES).empty

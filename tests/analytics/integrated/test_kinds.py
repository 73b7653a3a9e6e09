"""Mutations, copy number and fusions in one ranking: of a simulated study, and of a tumour written by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from drivergraph.analytics.atlas.assembly import assemble
from drivergraph.analytics.atlas.builtin import built_in
from drivergraph.analytics.atlas.summary import summarise
from drivergraph.analytics.integrated import wording
from drivergraph.analytics.integrated.alone import model_for
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.method import INTEGRATED
from drivergraph.analytics.integrated.newcomers import score_newcomers, with_genes
from drivergraph.analytics.integrated.scoring import Weights
from drivergraph.analytics.simulator import simulate
from drivergraph.model.errors import InputError
from drivergraph.model.profiles import Profiles

STUDY = simulate(patients=400, genes=4400, normals=0, rearranged=True, seed=3)
WHOLE = STUDY.inputs()
PATIENTS = WHOLE.profiles.sequenced
PLANTED = STUDY.rearranged.query("driver")[["patient", "gene"]]
COPIES = ("amplification", "deletion")


def inputs_of(patients, *kinds, **more):
    profiles = WHOLE.profiles.of_patients(patients)
    if kinds:
        profiles = replace(
            profiles,
            alterations=profiles.alterations[profiles.alterations["alteration"].isin(kinds)],
            sequenced=profiles.sequenced if "mutation" in kinds else PATIENTS[:0],
        )
    return replace(WHOLE, profiles=profiles, **more)


@pytest.fixture(scope="module")
def ranking():
    return INTEGRATED.run(inputs_of(PATIENTS[:300]), atlas="none")


@pytest.fixture(scope="module")
def atlas():
    sources = {"A": PATIENTS[:150], "B": PATIENTS[150:300]}
    return assemble("sim", [summarise(name, inputs_of(own)) for name, own in sources.items()])


def assert_finds_planted(calls):
    confident = calls[calls["confident"] & (calls["alteration"] != "mutation")]
    found = len(confident.merge(PLANTED))
    assert found > 0.9 * len(confident)
    assert found > 0.7 * PLANTED["patient"].isin(calls["patient"]).sum()


def test_planted_targets_are_named_confident_listed_and_at_the_peaks(ranking):
    assert_finds_planted(ranking.calls)
    assert set(ranking.genes.query("listed and alteration != 'mutation'")["gene"]) == set(PLANTED["gene"])
    copied = STUDY.rearranged.query("driver and alteration != 'fusion'")
    peaks = ranking.fitted["copy_peaks"].set_index("gene")
    assert peaks["alteration"].to_dict() == dict(zip(copied["gene"], copied["alteration"], strict=True))


def test_a_gene_has_one_row_whose_score_is_the_sum_of_its_parts(ranking):
    calls, genes = ranking.calls, ranking.fitted["genes"].set_index("gene")
    assert not calls.duplicated(["patient", "gene"]).any()
    assert calls["alteration"].str.startswith("mutation").tolist() == calls["mutated"].tolist()
    for table in (calls, ranking.genes):
        assert np.allclose(table.filter(regex="^from_").sum(axis="columns", skipna=False), table["score"])
    for _, call in calls.drop_duplicates(["alteration", "scored_as"]).iterrows():
        assert wording.parts(call, genes.loc[call["gene"]])["added"].sum() == pytest.approx(call["score"])


def test_mutations_keep_their_scores_and_probabilities(ranking):
    alone = INTEGRATED.run(inputs_of(PATIENTS[:300], "mutation"), atlas="none").calls
    both = alone.merge(ranking.calls, on=["patient", "gene"], suffixes=("", "_joined"))
    only = both["alteration_joined"] == "mutation"
    assert len(both) == len(alone)
    for column in ("score", "probability"):
        assert both.loc[only, column].tolist() == both.loc[only, f"{column}_joined"].tolist()
        assert (both[f"{column}_joined"] >= both[column] - 1e-9).all()


def test_new_tumours_are_judged_by_the_fitted_tables_and_by_an_atlas(ranking, atlas):
    profiles = replace(inputs_of(PATIENTS[300:]).profiles, expression=None)
    for model in (CohortModel.from_tables(ranking.fitted), model_for(profiles, atlas, Weights())[0]):
        model = with_genes(model, profiles.mutations["gene"], Weights())
        assert_finds_planted(score_newcomers(profiles, model, Weights()))


@pytest.mark.parametrize("kinds", [COPIES, ("fusion",)])
def test_one_kind_is_enough_and_shows_which_source_has_its_patients(atlas, kinds):
    ranking = INTEGRATED.run(inputs_of(PATIENTS[:150], *kinds, atlas=atlas))
    assert ranking.summary["left_out_of_atlas"] == ["A"]
    planted = STUDY.rearranged.query("driver and alteration in @kinds")
    assert set(ranking.genes.query("listed")["gene"]) == set(planted["gene"])
    assert ranking.calls["mutated"].isna().all()


def test_patients_who_were_not_assayed_do_not_dilute_a_peak():
    inputs = inputs_of(PATIENTS[:100], *COPIES)
    more = replace(inputs, profiles=replace(inputs.profiles, sequenced=PATIENTS, with_fusions=PATIENTS))
    one, other = (INTEGRATED.run(each, atlas="none").fitted["copy_peaks"] for each in (inputs, more))
    assert len(one) > 1
    pd.testing.assert_frame_equal(one, other)


def test_genes_of_no_known_position_are_refused_with_the_fix():
    with pytest.raises(InputError, match="Load a table of genes with their positions"):
        INTEGRATED.run(inputs_of(PATIENTS[:20], *COPIES, positions=None))


def test_an_atlas_keeps_no_pair_that_was_seen_once(atlas):
    for pairs in (atlas["fusion_pairs"], built_in()["fusion_pairs"]):
        carriers = pairs.groupby(["one", "other"])[["alone", "among_few", "among_many"]].sum()
        assert carriers.sum(axis="columns").min() > 1


def test_one_tumour_is_explained_by_the_built_in_atlas_with_no_positions():
    rows = [
        *(("amplification", gene, None, None) for gene in ("PGAP3", "ERBB2", "MIEN1", "GRB7")),
        *(("deletion", gene, None, None) for gene in ("MTAP", "CDKN2A", "CSMD1")),
        ("fusion", "EML4", "ALK", None),
        ("fusion", "ALK", "EML4", None),
        ("mutation", "CDKN2A", None, "nonsense"),
    ]
    table = pd.DataFrame(rows, columns=["alteration", "gene", "partner", "consequence"]).assign(patient="T")
    one = pd.Index(["T"])
    profiles = Profiles(table, one, with_copy_number=one, with_fusions=one)
    model = model_for(profiles, built_in(), Weights())[0]
    calls = score_newcomers(profiles, model, Weights()).set_index("gene", drop=False)
    assert calls["confident"].to_dict() == {"CDKN2A": True, "ALK": True, "ERBB2": True, "CSMD1": False}
    assert calls.loc["CDKN2A", "alteration"] == "mutation,deletion"
    assert "among 4 genes that are amplified together" in wording.findings(calls.loc["ERBB2"], 0)[0]
    assert "driving partner of the fusion EML4/ALK" in wording.findings(calls.loc["ALK"], 0)[0]

    def chance(kinds):
        some = replace(profiles, alterations=table[table["alteration"].isin(kinds)])
        return score_newcomers(some, model, Weights()).set_index("gene").loc["CDKN2A", "probability"]

    neither = (1 - chance(["mutation"])) * (1 - chance(["deletion"]))
    assert 1 - calls.loc["CDKN2A", "probability"] == pytest.approx(neither)


def test_copy_number_and_fusions_are_judged_by_their_own_panels():
    inputs, genes = inputs_of(PATIENTS[:100]), pd.Index(STUDY.positions["gene"])
    on_panel, listed = PATIENTS[:40], genes[::2]
    calls = inputs.profiles.alterations
    unseen = calls["alteration"].isin(COPIES) & calls["patient"].isin(on_panel) & ~calls["gene"].isin(listed)
    whole = replace(inputs.profiles, alterations=calls[~unseen], panels={"half": frozenset(listed)})

    def fitted(**panels):
        return INTEGRATED.run(replace(inputs, profiles=replace(whole, **panels)), atlas="none").fitted

    declared = dict.fromkeys(on_panel, "half")
    of_copies, of_fusions = fitted(copy_number_panel_of=declared), fitted(fusions_panel_of=declared)
    assayed = of_copies["copy_genes"].set_index("gene")["assayed"]
    assert assayed.to_dict() == {gene: 100 if gene in listed else 60 for gene in genes}
    assert (of_fusions["copy_genes"]["assayed"] == 100).all()
    # A panel looks for the partners of a few genes, so it cannot show which genes take many.
    others = INTEGRATED.run(inputs_of(PATIENTS[40:100], "fusion"), atlas="none").fitted["fusion_partners"]
    pd.testing.assert_frame_equal(of_fusions["fusion_partners"][["gene", "end"]], others[["gene", "end"]])
    assert len(of_copies["fusion_partners"]) > len(others)

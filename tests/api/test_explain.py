"""explain and score, through the API and the command line, on a real server."""

import json

import pandas as pd
import pytest
from graphs import snapshot

import drivergraph
from drivergraph.analytics.simulator import simulate
from drivergraph.model.errors import UsageError
from drivergraph.model.knowledge import EFFECT_COLUMNS
from drivergraph.workflows.loading import load
from drivergraph.workflows.ranking.explain import explain
from drivergraph.workflows.ranking.run import run
from drivergraph.workflows.scoring.score import score

STUDY = simulate(patients=60, genes=300, mutations_per_patient=20, hypermutators=0)
ONCOGENE = STUDY.drivers["gene"][1]
PLANTED = STUDY.mutations[STUDY.mutations["driver"] & (STUDY.mutations["gene"] == ONCOGENE)]
AT_HOTSPOT = PLANTED[PLANTED["residue"] == PLANTED["residue"].mode()[0]]
CALL = AT_HOTSPOT.iloc[0]
PATIENT, CHANGE = CALL["patient"], CALL["protein_change"]
OWN = STUDY.mutations[STUDY.mutations["patient"] == PATIENT]
PASSENGER = OWN[~OWN["gene"].isin(STUDY.drivers["gene"]) & (OWN["consequence"] == "missense")].iloc[0]
HOTSPOTS = pd.DataFrame({"gene": [PASSENGER["gene"]], "residue": [PASSENGER["protein_change"][:-1]]})
UNMUTATED = sorted(set(STUDY.network["gene_a"]) - set(OWN["gene"]))[0]


@pytest.fixture(scope="module", autouse=True)
def graph(module_workspace):
    space = module_workspace
    copies = pd.DataFrame({"Hugo_Symbol": [UNMUTATED, ONCOGENE], CALL["sample"]: [2, 0]})
    load.load_genes(space, STUDY.covariates)
    load.load_network(space, STUDY.network, "net")
    load.load_gene_set(space, STUDY.drivers, "planted")
    load.load_cohort(
        space,
        name="sim",
        mutations=STUDY.maf,
        expression=STUDY.expression,
        copy_number=copies,
        samples=STUDY.samples,
    )
    load.load_hotspots(space, HOTSPOTS, "sites")
    drugs = [
        ("Helpinib", ONCOGENE, CHANGE, "Lung cancer", "sensitivity"),
        ("Failinib", ONCOGENE, CHANGE, "Colon cancer", "resistance"),
        ("Bothinib", ONCOGENE, CHANGE, "Lung cancer", "sensitivity"),
        ("Bothinib", ONCOGENE, "T790M", "Lung cancer", "resistance"),
        ("Otherinib", ONCOGENE, "Q9999K", "Lung cancer", "sensitivity"),
        ("Bindinib", ONCOGENE, None, None, "interaction"),
    ]
    load.load_drugs(
        space, pd.DataFrame(drugs, columns=["drug", "gene", "variant", "disease", "effect"]), "drugs"
    )
    run(space, "sim", method="lpdriver")
    run(space, "sim", bootstrap=3)
    return space


@pytest.fixture
def new_maf(tmp_path):
    maf = STUDY.maf[STUDY.maf["Tumor_Sample_Barcode"] == CALL["sample"]].assign(Tumor_Sample_Barcode="NEW")
    maf.to_csv(tmp_path / "new.maf", sep="\t", index=False)
    return tmp_path / "new.maf"


def test_an_explanation_agrees_with_the_data_and_the_relationship(graph):
    [gene] = explain(graph, "sim", PATIENT, ONCOGENE.lower()).genes
    stored = graph.db.value(
        "MATCH (:Gene {symbol: $gene})-[d:CANDIDATE_DRIVER_OF {run: 'integrated'}]->(:Patient {id: $id}) "
        "RETURN properties(d)",
        gene=ONCOGENE,
        id=PATIENT,
    )
    parts = gene.parts.set_index("evidence")
    assert parts["added"].sum() == pytest.approx(stored["score"])
    # The parts of other kinds of alteration are stored as 0, and are not shown for a mutation.
    of_other_kinds = dict.fromkeys(["from_focality", "from_mutations", "from_second_hit", "from_variant"], 0)
    assert parts["added"].add_prefix("from_").to_dict() | of_other_kinds == {
        key: stored[key] for key in stored if key.startswith("from_")
    }
    assert parts.loc["recurrence", "why"].endswith(f": {len(AT_HOTSPOT) - 1}")
    observed = (STUDY.inputs().profiles.nonsilent["gene"] == ONCOGENE).sum()
    text = " ".join(gene.sentences)
    assert f"{ONCOGENE} {CHANGE} (missense" in text
    assert f"patients: {observed} observed against {stored['expected']:.1f} expected" in text
    assert "top five in 100% of the resamples" in text
    assert gene.other_runs["run"].tolist() == ["lpdriver"]
    assert gene.annotation[0] == "Listed in the gene sets: planted."


def test_supporting_neighbours_are_linked_drivers(graph):
    edges = STUDY.network[STUDY.network.isin(STUDY.drivers["gene"].tolist()).all(axis=1)]
    gene, neighbour = edges.iloc[0]
    carrier = STUDY.truth.loc[STUDY.truth["gene"] == gene, "patient"].iloc[0]
    shown = set(explain(graph, "sim", carrier, gene).genes[0].neighbours["neighbour"])
    assert neighbour in shown
    assert shown <= set(STUDY.network[(STUDY.network == gene).any(axis=1)].to_numpy().ravel())


def test_drugs_come_with_variant_disease_and_direction(cli):
    text = cli("explain", "sim", PATIENT, ONCOGENE).out
    evidence, annotation = text.split("Annotation (not evidence)")
    sensitivity, resistance = annotation.split("RESISTANCE")
    assert ["Helpinib" in part for part in (evidence, sensitivity, resistance)] == [False, True, False]
    [line] = [line for line in text.splitlines() if "Failinib" in line]
    assert line in resistance
    assert all(word in line for word in ("resistance", CHANGE, "Colon cancer"))
    assert "Otherinib" not in text
    assert "Bindinib" not in text


def test_a_second_mutation_is_shown_and_marks_the_drug_that_it_resists(graph):
    calls = {"gene": ONCOGENE, "sample": "NEW", "Variant_Classification": "Missense_Mutation"}
    [tumour] = score(
        graph, "sim", mutations=pd.DataFrame({**calls, "HGVSp_Short": [CHANGE, "T790M"]})
    ).tumours
    assert set(tumour.ranking["protein_change"][0].split(",")) == {CHANGE, "T790M"}
    sensitive = tumour.drugs.query("effect == 'sensitivity'")[["drug", "also_resisted_by"]].fillna("")
    assert sensitive.to_numpy().tolist() == [["Helpinib", ""], ["Bothinib", f"{ONCOGENE} T790M"]]


def test_a_known_hotspot_is_shown_whatever_its_rank_and_copy_changes_beside_it(graph, cli, new_maf):
    tumour = explain(graph, "sim", PATIENT, top=1)
    [hotspot] = tumour.hotspots.itertuples()
    assert (hotspot.gene, hotspot.rank > 1) == (PASSENGER["gene"], True)
    assert PASSENGER["gene"] in [gene.gene for gene in tumour.genes]
    assert tumour.copy_changes[["gene", "call"]].to_numpy().tolist() == [[UNMUTATED, "amplification"]]
    rows = cli("score", "sim", "--mutations", new_maf, "--top", 1).rows
    assert [row["gene"] for row in rows if row["hotspot"]] == [PASSENGER["gene"]]


def test_drivers_does_not_call_copy_changes_unscored_in_a_run_that_scores_them(cli):
    assert f"All genes with amplification: {UNMUTATED}." in cli("drivers", "sim", "--patient", PATIENT).err


def test_another_method_shows_its_rewired_edges(graph):
    one, other, patient = graph.db.read(
        "MATCH (a)-[x:REWIRED_WITH]->(b) RETURN a.symbol, b.symbol, x.patients[0] LIMIT 1"
    )[0]
    [gene] = explain(graph, "sim", patient, other, run="lpdriver").genes
    assert one in set(gene.rewired["neighbour"])
    assert gene.parts.empty


def test_an_unmutated_gene_is_said_to_be_so_and_an_unknown_one_refused(cli):
    assert f"No mutation of {UNMUTATED} was loaded" in cli("explain", "sim", PATIENT, UNMUTATED).out
    assert "no gene 'NOSUCH'" in cli("explain", "sim", PATIENT, "NOSUCH", code=2).err


def test_json_and_tsv_hold_the_parts(cli):
    [tumour] = json.loads(cli("explain", "sim", PATIENT, ONCOGENE, "--format", "json").out)
    rows = cli("explain", "sim", PATIENT, ONCOGENE, "--format", "tsv").rows
    assert sum(float(row["added"]) for row in rows) == pytest.approx(tumour["genes"][0]["score"])


def test_scoring_explains_as_for_a_member_and_changes_nothing(graph, new_maf):
    before = snapshot(graph)
    own = STUDY.expression[["gene", CALL["sample"]]].set_axis(["gene", "NEW"], axis="columns")
    [tumour] = score(graph, "sim", mutations=new_maf, expression=own, genes=ONCOGENE).tumours
    assert snapshot(graph) == before
    member = explain(graph, "sim", PATIENT, ONCOGENE)
    assert set(tumour.ranking["gene"]) == set(member.ranking["gene"])
    assert ONCOGENE in tumour.verdict
    new, old = (each.genes[0].parts.set_index("evidence") for each in (tumour, member))
    assert new.drop(["recurrence", "expression"]).equals(old.drop(["recurrence", "expression"]))
    assert "in this tumour" in new.loc["expression", "why"]
    assert new["added"].sum() == pytest.approx(tumour.genes[0].score)


@pytest.mark.parametrize("classes", [["Silent"], ["Silent", "Missense_Mutation"]])
def test_no_confident_driver_is_an_answer(cli, new_maf, classes):
    maf = pd.read_csv(new_maf, sep="\t")
    maf = maf[maf["Variant_Classification"].isin(classes) & ~maf["Hugo_Symbol"].isin(STUDY.drivers["gene"])]
    maf.to_csv(new_maf, sep="\t", index=False)
    assert "NEW: No confident driver" in cli("score", "sim", "--mutations", new_maf).err
    assert "No confident driver" in cli("score", "sim", "--mutations", new_maf, "--explain").out


def test_a_handful_of_calls_is_warned_of(graph, new_maf):
    maf = pd.read_csv(new_maf, sep="\t")
    assert "--panel" in str(
        score(graph, "sim", mutations=maf[maf["Hugo_Symbol"] == ONCOGENE], genes=[]).account
    )
    assert "--panel" not in str(score(graph, "sim", mutations=maf, genes=[]).account)


def test_only_an_integrated_run_scores(graph, new_maf):
    with pytest.raises(UsageError, match="has no model to score new tumours with"):
        score(graph, "sim", mutations=new_maf, run="lpdriver")


@pytest.mark.parametrize("genes", [[], [ONCOGENE]])
def test_python_prints_what_the_command_prints(graph, cli, genes):
    tumour = explain(graph, "sim", PATIENT, genes or None)
    assert f"{tumour}\n\n" == cli("explain", "sim", PATIENT, *genes).out
    assert ("Ranking:" in str(tumour)) == (not genes)
    assert ">Helpinib</td>" in tumour._repr_html_()


def test_an_exported_model_scores_as_its_run_does(graph, cli, new_maf, tmp_path):
    cli("export", "model", "sim", "--out", tmp_path / "sim.model")
    with drivergraph.DriverGraph(graph.home) as same:
        assert (
            drivergraph.FittedModel.read(same.export("model", "sim", tmp_path / "same.model")).run.cohort
            == "sim"
        )
    [saved] = drivergraph.score(new_maf, model=tmp_path / "sim.model").tumours
    [stored] = score(graph, "sim", mutations=new_maf).tumours
    evidence = stored.ranking.columns.drop(["hotspot", "known_in", "shown", *EFFECT_COLUMNS])
    pd.testing.assert_frame_equal(saved.ranking[evidence], stored.ranking[evidence])
    assert saved.genes[0].sentences == stored.genes[0].sentences
    assert saved.drugs.empty
    with_graph = cli("score", "--mutations", new_maf, "--model", tmp_path / "sim.model", "--explain")
    assert "Helpinib" in with_graph.out
    assert "drug collection 'drugs'" in with_graph.err


def test_rank_gives_what_load_and_run_give(graph, cli, tmp_path):
    files = {"mutations": STUDY.maf, "expression": STUDY.expression, "samples": STUDY.samples}
    load.load_cohort(graph, name="again", **files)
    run(graph, "again")
    options = ["--gene-set", tmp_path / "planted.txt", "--hotspots", tmp_path / "sites.txt"]
    STUDY.drivers.to_csv(options[1], sep="\t", index=False)
    HOTSPOTS.to_csv(options[3], sep="\t", index=False)
    references = {"genes": STUDY.covariates, "network": STUDY.network}
    for name, table in (files | references).items():
        table.to_csv(tmp_path / f"{name}.txt", sep="\t", index=False)
        options += [f"--{name}", tmp_path / f"{name}.txt"]
    cli("rank", *options, "--out", tmp_path / "out")
    for what in ("drivers", "genes"):
        cli("export", what, "again", "--out", tmp_path / "stored.tsv")
        stored, ranked = (
            pd.read_csv(tmp_path / name, sep="\t") for name in ("stored.tsv", f"out/{what}.tsv")
        )
        pd.testing.assert_frame_equal(ranked, stored)
    assert "rows read" in (tmp_path / "out" / "account.txt").read_text()
    assert (tmp_path / "out" / "report.html").read_text().count("<img") == 3


def test_a_repeated_sample_names_the_one_that_stands_for_it(graph):
    maf = STUDY.maf[STUDY.maf["Tumor_Sample_Barcode"].isin(STUDY.maf["Tumor_Sample_Barcode"].unique()[:20])]
    first = maf["Tumor_Sample_Barcode"].mode()[0]
    again = maf[maf["Tumor_Sample_Barcode"] == first].assign(Tumor_Sample_Barcode="TWIN")
    load.load_cohort(graph, name="twins", mutations=pd.concat([maf, again]))
    run(graph, "twins")
    assert f"shares passenger mutations with {first}," in explain(graph, "twins", "TWIN").verdict
    assert "shares passenger" not in explain(graph, "twins", first).verdict

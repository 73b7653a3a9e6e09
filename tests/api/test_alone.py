"""score, report and rank with no graph."""

import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import drivergraph
from drivergraph import ConflictError, FittedModel, InputError, UsageError
from drivergraph.analytics.atlas.builtin import PATH as ATLAS

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "tumour.csv"
STUDY = drivergraph.simulate(patients=40, genes=300, mutations_per_patient=20, hypermutators=0)
DRUGS = pd.DataFrame(
    [
        ("Elsewhereib", "BRAF", "V600E", "Melanoma", "sensitivity", "A"),
        ("Elsewhereib", "BRAF", "V600E", "Colorectal Cancer", "no_sensitivity", "B"),
        ("Hereib", "BRAF", "V600E", "Colorectal Cancer", "sensitivity", "B"),
        ("Failib", "BRAF", "V600E", "Colorectal Cancer", "resistance", "C"),
    ],
    columns=["drug", "gene", "variant", "disease", "effect", "level"],
)
CATALOGUE = pd.DataFrame(
    [("TTN", "E8120K", "oncogenic"), ("KRAS", "G12C", "neutral")], columns=["gene", "change", "effect"]
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Not the home of the other tests, whose server is running."""
    monkeypatch.setenv("DRIVERGRAPH_HOME", str(tmp_path / "home"))
    yield
    assert not (tmp_path / "home").exists()


@pytest.fixture(scope="module")
def ranked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranked")
    inputs = drivergraph.read_inputs(mutations=STUDY.maf, samples=STUDY.samples, genes=STUDY.covariates)
    drivergraph.rank(inputs, folder, settings={"confident": 0.6}, save_model=True)
    return folder


def calls(*rows):
    return pd.DataFrame([row.split() for row in rows], columns=["sample", "gene", "protein_change", "class"])


def first_screen(path):
    rows = BeautifulSoup(path.read_text(), "html.parser").find("section").select("tbody tr")
    return {row.td.text: [cell.text for cell in row.select("td")[1:]] for row in rows}


def test_a_fresh_install_scores_and_reports_with_no_home_and_no_heavy_library(tmp_path):
    program = """if True:
        import contextlib, sys
        from drivergraph.cli.main import main
        for more in (["score"], ["report", "--out", "r.html"]):
            with contextlib.suppress(SystemExit):
                main([*more, "--mutations", sys.argv[1], "--cancer", "luad"])
        print({"neo4j", "numba", "scipy.optimize", "matplotlib", "networkx"} & set(sys.modules))
    """
    environment = {**os.environ, "HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", program, EXAMPLE],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.stdout.endswith("set()\n"), done.stderr
    assert {line.split("\t")[2] for line in done.stdout.splitlines()[1:4]} == {"KRAS", "STK11", "TP53"}
    assert first_screen(tmp_path / "r.html").keys() == {"KRAS", "STK11", "TP53"}
    assert [path.name for path in tmp_path.iterdir()] == ["r.html"]


def test_a_user_with_no_home_folder_scores_and_is_told_where_to_keep_a_graph(cli, monkeypatch):
    def unknown(name):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr("platformdirs.user_data_path", unknown)
    monkeypatch.delenv("DRIVERGRAPH_HOME", raising=False)
    assert cli("score", "--mutations", EXAMPLE, "--top", "1").rows[0]["patient"] == "T1"
    assert "Set DRIVERGRAPH_HOME" in cli("list", code=2).err


def test_a_folder_that_cannot_be_written_is_named_before_the_work(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: path != tmp_path)  # root may write anywhere
    for command, out in (("rank", "new/results"), ("report", "r.html")):
        refused = cli(command, "--mutations", EXAMPLE, "--out", tmp_path / out, code=2)
        assert f"cannot write in the folder {tmp_path}." in refused.err


def test_a_tumour_ranks_alike_among_others_and_explains_itself_later():
    own = pd.read_csv(EXAMPLE)
    both = pd.concat(
        [own, own.assign(sample="T2")[1:3], pd.DataFrame([["T3", "TP53", "R273R"]], columns=own.columns)]
    )
    alone, together = drivergraph.score(own), drivergraph.score(both, atlas=ATLAS)
    together = pickle.loads(pickle.dumps(together))
    pd.testing.assert_frame_equal(together.tumours[0].ranking, alone.ranking)
    assert [tumour.patient for tumour in together.tumours[1:]] == ["T2", "T3"]
    assert "there is no non-silent mutation" in str(together.tumours[-1])
    for gene in alone.tumours[0].genes:
        assert gene.parts["added"].sum() == pytest.approx(gene.score)


def test_the_headline_says_where_the_model_and_a_catalogue_disagree():
    plain, scored = drivergraph.score(EXAMPLE, top=1), drivergraph.score(EXAMPLE, top=1, variants=CATALOGUE)
    rank = scored.ranking.set_index("gene")["rank"]["TTN"]
    assert f"not confident of: TTN E8120K (oncogenic, rank {rank})." in scored.verdicts["T1"]
    assert "neutral according to a catalogue: KRAS G12C." in scored.verdicts["T1"]
    assert set(scored.shown_ranking()["gene"]) - set(plain.shown_ranking()["gene"]) == {"TTN"}
    assert scored.ranking["score"].equals(plain.ranking["score"])


def test_the_first_screen_has_plain_words_and_the_evidence_of_the_own_disease(tmp_path):
    tumour = calls(
        "T BRAF V600E Missense_Mutation", "T TP53 T125T Splice_Site", "T TTN E8120K Missense_Mutation"
    )
    scored = drivergraph.score(tumour, cancer="COAD", drugs=DRUGS, variants=CATALOGUE)
    page = drivergraph.report(scored, tmp_path / "r.html")
    drivers = first_screen(page)
    assert drivers["TP53"][0] == "splice site at codon 125"
    assert drivers["TTN"][1] == "under 1%"
    assert drivers["TTN"][2].startswith("Oncogenic")
    assert drivers["BRAF"][3] == (
        "Response to Hereib (level B, in Colorectal Cancer). Resistance to Failib (level C, in Colorectal Cancer)."
    )
    assert "T125T" not in page.read_text()
    assert "B, from a clinical trial" in page.read_text()
    elsewhere = drivergraph.report(drivergraph.score(tumour, cancer="LUAD", drugs=DRUGS), page)
    assert "Elsewhereib (level A, in another disease: Melanoma)" in first_screen(elsewhere)["BRAF"][3]


def test_one_kind_of_alteration_is_enough_and_the_others_are_said_to_be_missing(tmp_path):
    fusions = pd.DataFrame({"sample": ["T"], "fusion": ["EML4--ALK"]})
    scored = drivergraph.score(fusions=fusions, cancer="LUAD")
    [gene] = scored.tumours[0].genes
    assert gene.parts["added"].sum() == pytest.approx(gene.score)
    page = drivergraph.report(scored, tmp_path / "r.html")
    assert first_screen(page)["ALK"][0] == "EML4::ALK fusion"
    assert "no data of it: small mutations, copy number." in page.read_text()


def test_the_account_of_one_tumour_speaks_of_no_cohort_and_only_of_names_that_matter():
    fusions = pd.DataFrame({"sample": ["T"], "fusion": ["EML4--ALK"]})
    current = str(drivergraph.score(calls("T KRAS G12C missense"), fusions=fusions).account)
    assert "Non-silent mutations: 1." in current
    assert not [words for words in ("Frequencies", "Overlap", "name table") if words in current]
    old = str(drivergraph.score(calls("T KRAS G12C missense", "T MLL3 Q419* nonsense")).account)
    assert "Genes that the atlas does not know (1): MLL3. If some are old symbols" in old


def test_drug_evidence_gives_a_fusion_no_order_that_its_file_lacks():
    fusions = pd.DataFrame({"sample": ["T"], "gene1": ["EML4"], "gene2": ["ALK"]})
    drugs = pd.DataFrame(
        {"gene": ["ALK"], "drug": ["Fusinib"], "variant": ["FUSION"], "effect": ["sensitivity"]}
    )
    [tumour] = drivergraph.score(fusions=fusions, drugs=drugs).tumours
    assert tumour.drugs["variant"].tolist() == ["ALK/EML4 fusion"]


def test_a_gene_is_not_said_to_fuse_with_itself():
    fusions = pd.DataFrame({"Sample_Id": ["T"], "Site1_Hugo_Symbol": ["EGFR"], "Site2_Hugo_Symbol": ["EGFR"]})
    assert drivergraph.score(fusions=fusions).tumours[0].changes == {"EGFR": "rearrangement within the gene"}


def test_the_truncation_of_a_gene_with_both_roles_is_likely_oncogenic():
    census = pd.DataFrame({"gene": ["TP53"], "role": ["both"]})
    [call] = drivergraph.score(calls("T TP53 M237Gfs*20 frameshift"), gene_sets=census).ranking.itertuples()
    assert (call.known_effect, call.known_reason) == (
        "likely_oncogenic",
        "a truncation of a tumour suppressor",
    )


def test_the_oncogenes_of_an_amplicon_are_named_but_do_not_fill_the_first_screen(tmp_path):
    genes = ["PGAP3", "ERBB2", "MIEN1", "GRB7"]
    roles = pd.DataFrame({"gene": ["ERBB2", "GRB7"], "role": "oncogene"})
    copies = pd.DataFrame({"sample": "T", "gene": genes, "call": "amplification"})
    scored = drivergraph.score(copy_number=copies, cancer="BRCA", gene_sets=roles)
    assert "Known oncogenes that are amplified and not ranked: GRB7." in scored.verdicts["T"]
    assert list(first_screen(drivergraph.report(scored, tmp_path / "r.html"))) == ["ERBB2"]


def test_a_file_of_panel_samples_is_taken_as_one_without_being_told(ranked):
    wide = drivergraph.simulate(patients=40, genes=300, mutations_per_patient=20, seed=1)
    scored = drivergraph.score(wide.maf, model=ranked / "cohort.model")
    assert "count as a gene panel's" in str(scored.account)
    assert any(note.startswith("Not sequenced: all but") for note in scored.tumours[0].notes)


def test_a_call_off_the_panel_is_said_to_be_so(tmp_path):
    (tmp_path / "small.txt").write_text("KRAS\nTP53\nSTK11\nTTN\nMUC16\nEGFR\nBRAF\n")
    scored = drivergraph.score(EXAMPLE, panels=tmp_path / "small.txt", genes=["csmd3", "NRAS", "KRAS"])
    off, unsequenced, on = (" ".join(gene.sentences) for gene in scored.tumours[0].genes)
    assert "CSMD3 is not on the patient's panel, small, so check this call" in off
    assert "so it was not sequenced" in unsequenced
    assert "not on the patient's panel" not in on


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--cancer", "LUAG"], "Choose from: LUAD"),
        (["--atlas", "mine"], "no atlas file mine"),
        (["--atlas", "tcga", "--model", "x.model"], "--model or --atlas"),
        (["--gene", "NOSUCH"], "no gene 'NOSUCH'"),
    ],
)
def test_a_wrong_call_names_its_fix(cli, more, message):
    assert message in cli("score", "--mutations", EXAMPLE, *more, code=2).err


def test_a_saved_model_keeps_its_settings_and_names_no_patient(ranked, cli):
    own = STUDY.maf[STUDY.maf["Tumor_Sample_Barcode"] == "SIM-P0001-T"]
    model = FittedModel.read(ranked / "cohort.model")
    [tumour] = drivergraph.score(own, model=model).tumours
    assert "probability 0.6 or more" in tumour.verdict
    assert "the cohort's 40 sequenced patients" in " ".join(tumour.genes[0].sentences)
    member = pd.read_csv(ranked / "drivers.tsv", sep="\t").query("patient == 'SIM-P0001'").set_index("gene")
    assert tumour.ranking.set_index("gene")["from_excess"].to_dict() == pytest.approx(
        member["from_excess"].to_dict()
    )
    with zipfile.ZipFile(ranked / "cohort.model") as files:
        tables = [pd.read_parquet(files.open(name)) for name in files.namelist() if name.endswith(".parquet")]
    assert not any("SIM-P0" in table.to_csv() for table in tables)
    with pytest.raises(InputError, match="holds a drivergraph atlas, and no model"):
        FittedModel.read(ATLAS)


def test_rank_replaces_only_its_own_files_and_only_once_all_is_made(ranked, tmp_path, monkeypatch):
    inputs = drivergraph.read_inputs(mutations=STUDY.maf[:300])
    (tmp_path / "genes.tsv").write_text("mine")
    with pytest.raises(ConflictError, match=r"holds genes\.tsv"):
        drivergraph.rank(inputs, tmp_path)
    with pytest.raises(UsageError, match="is a file"):
        drivergraph.rank(inputs, tmp_path / "genes.tsv")
    assert (tmp_path / "genes.tsv").read_text() == "mine"

    before = {path: path.read_bytes() for path in ranked.iterdir()}
    monkeypatch.setattr(FittedModel, "to_bytes", lambda self: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        drivergraph.rank(inputs, ranked, save_model=True)
    assert {path: path.read_bytes() for path in ranked.iterdir()} == before

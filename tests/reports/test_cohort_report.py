"""The cohort's report in Chromium, on a simulated cohort that is in no graph."""

import io
from dataclasses import replace

import pandas as pd
import pytest
from chromium import chromium_page, sort_by
from pypdf import PdfReader

from drivergraph.analytics.integrated.method import INTEGRATED
from drivergraph.analytics.simulator import simulate
from drivergraph.model.burden import burden
from drivergraph.model.explanation import Origin
from drivergraph.model.inputs import Inputs
from drivergraph.model.item import Item
from drivergraph.model.profiles import Profiles
from drivergraph.model.run_record import RunRecord
from drivergraph.reports import explored
from drivergraph.reports.cohort_report import CohortFindings, cohort_report
from drivergraph.reports.page import PlainTable, render_page
from drivergraph.reports.provenance import Provenance
from drivergraph.reports.score_plot import score_plot
from drivergraph.workflows.reporting.provenance import provenance

MARKUP = "</script><!--<img src=x onerror=alert(1)>&amp;#?"
TWICE_HIT = "SIM-P0002"


def run_of(method, **parameters):
    record = RunRecord("toy", method, "computed", parameters=parameters, patients=90)
    return Item("run", "", {"name": method, "created": "2026-01-01", **record.properties()})


@pytest.fixture(scope="module")
def found():
    """TWICE_HIT has two mutations of the first driver, an amplification and a fusion. One patient's id is MARKUP."""
    study = simulate(patients=90, genes=300, mutations_per_patient=14, normals=2)
    driver = study.drivers["gene"][0]
    calls = study.mutations.drop(columns="driver")
    calls = calls[(calls["patient"] != TWICE_HIT) | (calls["gene"] != driver)]
    twice = {"patient": TWICE_HIT, "sample": f"{TWICE_HIT}-T", "gene": driver, "consequence": "missense"}
    twice = pd.DataFrame({**twice, "protein_change": ["L8R", "T9M"], "residue": [8, 9], "vaf": [0.4, 0.1]})
    calls = pd.concat([calls, twice]).replace({"patient": {"SIM-P0001": MARKUP}})
    clinical = study.clinical.replace({"patient": {"SIM-P0001": MARKUP}}).set_index("patient")
    clinical["sex"], clinical[MARKUP] = ["male", "female", "female"] * 30, MARKUP
    profiles = Profiles(calls.reset_index(drop=True), clinical.index, clinical=clinical)
    ranking = INTEGRATED.run(Inputs(profiles), atlas="none")
    known = (ranking.calls["patient"] == TWICE_HIT) & (ranking.calls["gene"] == driver)
    others = {"gene": ["AMP", "KINASE"], "alteration": ["amplification", "fusion"], "partner": [None, "LEAD"]}
    others = pd.DataFrame({"patient": TWICE_HIT, **others, "end": [None, "3'"]})
    return CohortFindings(
        Provenance(run_of("integrated", fdr=0.05), "Words that are folded away.", {}, [], []),
        replace(profiles, alterations=pd.concat([profiles.alterations, others], ignore_index=True)),
        burden(profiles),
        ranking.genes,
        ranking.calls.assign(known_effect=known.map({True: "likely_oncogenic"})),
        gene_plot="Not drawn.",
        oncoplot="Not drawn.",
        tracks=["sex", "age", MARKUP],
        lollipop="Not drawn.",
        pathways={},
        evaluation=None,
    )


@pytest.fixture(scope="module")
def driver(found):
    return found.profiles.mutations.query("protein_change == 'T9M'")["gene"].iloc[-1]


@pytest.fixture(scope="module")
def report(found):
    return cohort_report(replace(found, gene_plot=score_plot(found.genes.head(5), "Top genes")))


@pytest.fixture(scope="module")
def browser():
    with chromium_page() as (page, _):
        seen = []
        page.on(
            "request",
            lambda request: request.url.startswith(("data:", "blob:", "file:")) or seen.append(request),
        )
        page.on("console", lambda message: seen.append(message.text))
        page.on("pageerror", seen.append)
        yield page, seen


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, which must make no request and raise no error."""
    page, seen = browser

    def opened(html, place="", width=1300):
        (path := tmp_path / f"{len(list(tmp_path.iterdir()))}.html").write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 700})
        page.goto(path.as_uri() + place)
        page.wait_for_selector("#finder[hidden]", state="detached")
        return page

    seen.clear()
    yield opened
    assert seen == []


def grid(page, name):
    return page.locator(f".grid[data-name='{name}'], .grid:has(> h3:text-is('{name}'))")


def shown(table):
    """The rows on the table's current page."""
    headings, *rows = table.locator("tr:not(.filters)").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return pd.DataFrame(rows, columns=headings)


def box(table, column):
    return table.get_by_label(f"Filter {column}", exact=True)


def total(table):
    return int(table.locator(".dt-info").text_content().split(" of ")[1].split()[0])


def test_filters_take_a_columns_own_values(found, driver, report, visit):
    patients = grid(visit(report), "patients")
    clinical, first = found.profiles.clinical, found.calls.query("rank == 1").set_index("patient")
    box(patients, "sex").select_option("male")
    assert (total(patients), set(shown(patients)["sex"])) == (30, {"male"})
    box(patients, "top gene").select_option(driver)
    men = clinical.index[clinical["sex"] == "male"]
    assert total(patients) == (first["gene"].reindex(men) == driver).sum() > 0

    patients.get_by_role("button", name="Clear filters").click()
    age = clinical["age"]
    for typed, kept in {">60": age > 60, "≤ 60": age <= 60, "50-60": age.between(50, 60)}.items():
        box(patients, "age").fill(typed)
        assert total(patients) == kept.sum()
    box(patients, "age").fill("0,8")
    assert total(patients) == 90
    assert "age is not filtered" in patients.text_content()


def test_numbers_sort_by_value(found, report, visit):
    patients = grid(visit(report), "patients")
    sort_by(patients.locator("th", has_text="mutations"), "descending")
    assert list(shown(patients)["mutations"].astype(int)) == list(found.burden.nlargest(15))
    for direction in ("descending", "ascending"):
        sort_by(patients.locator("th", has_text="probability"), direction)
    lowest = found.calls.query("rank == 1")["probability"].nsmallest(15)
    assert list(shown(patients)["probability"].astype(float)) == pytest.approx(list(lowest), abs=6e-4)


def test_a_word_is_not_found_inside_another(visit):
    frame = pd.DataFrame({"gene": ["TP53", "TP53BP1", "KRAS"], "sex": ["male", "male", "female"]})
    page = visit(render_page("", "", {}, {"a": [PlainTable(frame)]}, False))
    for typed, genes in {"Male": ["TP53", "TP53BP1"], "tp53": ["TP53"], "fem kr": ["KRAS"], "(": []}.items():
        page.locator("input").fill(typed)
        assert page.locator("tr:visible td:first-child").all_text_contents() == genes


def test_a_significant_gene_leads_to_its_variants_carriers_and_their_reasons(found, driver, report, visit):
    page = visit(report)
    significant = page.locator(".genes a")
    assert significant.all_text_contents() == list(found.genes.query("q_value <= 0.05")["gene"])
    significant.get_by_text(driver, exact=True).click()
    mutations = found.profiles.nonsilent.query("gene == @driver")
    assert total(grid(page, "Carriers")) == mutations["patient"].nunique()
    commonest = mutations.groupby("protein_change")["patient"].nunique().max()
    assert shown(grid(page, "Variants"))["patients"][0] == str(commonest)

    box(grid(page, "Variants"), "variant").fill("t9m")
    page.get_by_role("link", name="T9M").click()
    page.get_by_role("heading", name=f"{driver} T9M").wait_for()
    assert shown(grid(page, "Carriers"))[["patient", "variant", "known effect"]].values.tolist() == [
        [TWICE_HIT, "L8R + T9M", "likely oncogenic"]
    ]

    page.get_by_role("link", name=TWICE_HIT).click()
    calls = found.calls.query("patient == @TWICE_HIT").set_index("gene")
    assert total(grid(page, "Calls")) == len(calls)
    assert list(shown(grid(page, "Calls"))["gene"]) == list(calls.index[:15])
    assert list(shown(grid(page, "Altered, and not ranked"))["variant"]) == [
        "amplification",
        "LEAD::KINASE fusion",
    ]
    reasons = page.locator("#view details", has_text=f"{driver} L8R + T9M")
    assert f"evidence is that of {calls.loc[driver, 'protein_change']}" in reasons.text_content()
    assert shown(reasons)["added"].astype(float).sum() == pytest.approx(calls.loc[driver, "score"], abs=0.05)


def test_back_returns_to_the_same_filters_rows_and_place(report, visit):
    page = visit(report)
    patients = grid(page, "patients")
    box(patients, "sex").select_option("female")
    box(patients, "age").fill(">40")
    sort_by(patients.locator("th", has_text="age"), "descending")
    patients.get_by_role("link", name="2", exact=True).click()
    link = patients.locator("tbody a").first
    link.scroll_into_view_if_needed()
    rows, place = shown(patients), page.evaluate("scrollY")
    assert place > 0
    for leave in (link.click, lambda: page.goto("about:blank")):
        leave()
        patients.wait_for(state="hidden")
        page.go_back()
        assert (box(patients, "sex").input_value(), box(patients, "age").input_value()) == ("female", ">40")
        assert shown(patients).equals(rows)
        if leave == link.click:
            assert page.evaluate("scrollY") == place


def test_text_stays_text(report, visit):
    page = visit(report)
    assert set(shown(grid(page, "patients"))[MARKUP]) == {MARKUP}
    page.get_by_label("Find a gene or patient").fill("<IMG src")
    page.keyboard.press("Enter")
    assert total(grid(page, "Calls")) > 0
    assert page.locator("#view h2").text_content() == f"Patient {MARKUP}"
    assert page.locator("img").count() == 1
    page.evaluate("location.hash = 'gene=__proto__'")
    page.get_by_text("This report has no gene of that name.").wait_for()


def test_on_a_phone_figures_keep_their_size_and_the_page_fits(driver, report, visit):
    page = visit(report, width=375)
    # The smallest label of any figure has 5.5 points, in a figure of 7.2 inches.
    assert page.locator("img").bounding_box()["width"] * 5.5 / (7.2 * 72) > 9
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    for place, table in {f"gene={driver}": "Carriers", f"patient={TWICE_HIT}": "Calls"}.items():
        page.evaluate("place => location.hash = place", place)
        grid(page, table).wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_print_has_all_rows_with_their_headings_and_the_folded_parts(report, visit):
    page = visit(report)
    sheets = [" ".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(page.pdf())).pages]
    with_patients = [text for text in sheets if "SIM-P" in text]
    assert len(with_patients) > 1
    assert all("probability" in text for text in with_patients)
    assert "".join(sheets).count("SIM-P") == 89
    assert "Words that are folded away." in "".join(sheets)
    assert len(shown(grid(page, "patients"))) == 15
    assert not page.get_by_text("Words that are folded away.").is_visible()


def test_a_large_cohort_keeps_each_patients_best_and_says_what_it_left_out(found, visit, monkeypatch):
    monkeypatch.setattr(explored, "MOST_CALLS", 50)
    deepest = found.calls.loc[found.calls["rank"].idxmax()]
    page = visit(cohort_report(found), f"#patient={deepest['patient']}")
    held = total(grid(page, "Calls"))
    assert 10 <= held < deepest["rank"]
    assert (
        f"holds {held} of the patient's {deepest['rank']} ranked genes"
        in page.locator("#view").text_content()
    )
    page.evaluate("gene => location.hash = `gene=${gene}`", deepest["gene"])
    carriers = (found.profiles.mutated["gene"] == deepest["gene"]).sum()
    assert f"of the {carriers} patients" in page.get_by_text("is altered or ranked").text_content()


def test_a_method_that_reads_no_mutations_and_tests_nothing_says_so_at_the_top(found, visit):
    calls = pd.DataFrame({"patient": TWICE_HIT, "gene": ["HUB"], "rank": 1, "score": 0.002, "mutated": False})
    page = visit(
        cohort_report(
            replace(
                found,
                calls=calls,
                genes=calls[["gene", "rank", "score"]],
                provenance=provenance(Origin(run_of("lpdriver"), [], [])),
            )
        )
    )
    assert "reads no mutations" in page.locator("header").text_content()
    assert "gives no q-values" in page.locator("section").first.text_content()
    assert "HUB (unmutated)" in list(shown(grid(page, "patients"))["top genes"])
    grid(page, "top genes").get_by_role("link", name="HUB").click()
    grid(page, "Ranked without an alteration").get_by_role("link", name=TWICE_HIT).wait_for()


def test_a_list_of_genes_with_no_calls_still_leads_to_carriers(found, driver, visit):
    genes = pd.DataFrame({"gene": [driver], "rank": 1, "q_value": 0.5})
    page = visit(cohort_report(replace(found, calls=found.calls[:0], genes=genes)))
    assert "No gene is significantly mutated" in page.locator("section").first.text_content()
    grid(page, "top genes").get_by_role("link", name=driver).click()
    assert total(grid(page, "Carriers")) == (found.profiles.mutated["gene"] == driver).sum()

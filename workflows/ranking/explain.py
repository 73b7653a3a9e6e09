"""Why a patient's genes rank as they do."""

from collections.abc import Sequence
from dataclasses import replace

from drivergraph.cypher.database import Database
from drivergraph.cypher.store import catalog
from drivergraph.cypher.store.cohort_reader import read_cohort
from drivergraph.cypher.store.knowledge import read_knowledge
from drivergraph.cypher.store.runs import read_calls
from drivergraph.model.design import check_design
from drivergraph.model.explanation import TumourExplanation
from drivergraph.model.item import Item
from drivergraph.model.stopwatch import phase
from drivergraph.workflows.core.choose import choose_genes, choose_patient, choose_run
from drivergraph.workflows.core.workspace import Workspace, reading
from drivergraph.workflows.ranking.explainer import Explainer
from drivergraph.workflows.ranking.graph_facts import fitted_model, graph_facts


@reading
def explain(
    workspace: Workspace,
    cohort: str,
    patient: str,
    genes: str | Sequence[str] | None = None,
    *,
    run: str | None = None,
    top: int = 5,
    disease: str | None = None,
) -> TumourExplanation:
    """Explain `genes`. By default: the patient's `top` genes, confident calls and known drivers."""
    db = workspace.db
    with phase("pull"):
        stored = choose_run(db, cohort, run)
        patient = choose_patient(db, cohort, patient)
        item = catalog.require(db, "cohort", cohort)
        profiles = read_cohort(db, item, ["mutations", "copy_changes", "fusions"], only=[patient]).profiles()
        # A run takes no notice of a declared panel that the calls plainly exceed.
        profiles = check_design(profiles).profiles if profiles.panel_of else profiles
        calls = read_calls(db, stored, only=[patient])
        knowledge = read_knowledge(
            db, profiles.alterations["gene"].unique().tolist(), simulated=item.simulated
        )
        fitted = fitted_model(db, stored) if stored.record.method == "integrated" else None
        explainer = Explainer(stored, fitted, [patient], profiles, calls, knowledge, top, disease)
        named = None if genes is None else choose_genes(db, genes, also=calls["gene"].tolist())
        facts = graph_facts(db, stored, explainer.shown_genes() if named is None else named, patient)
        tumour = explainer.tumour(patient, named, facts)
        if fitted and (person := _person_of(db, item, patient, fitted.sequenced)) != patient:
            repeated = f"This sample shares passenger mutations with {person}, which counts as evidence in its place."
            return replace(tumour, verdict=f"{tumour.verdict} {repeated}")
        return tumour


def _person_of(db: Database, cohort: Item, patient: str, people: int) -> str:
    """Who stands for the patient. The cohort's calls are read only if the run counted fewer `people` than it has."""
    if (
        cohort.properties.get("plain_design")
        or len(read_cohort(db, cohort, []).analysed("sequenced")) == people
    ):
        return patient
    return check_design(read_cohort(db, cohort, ["mutations"]).profiles()).person_of.get(patient, patient)

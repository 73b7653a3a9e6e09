"""The page of a tumour that is not stored. Nothing here may import Neo4j's driver."""

from typing import TYPE_CHECKING

from drivergraph.model.errors import UsageError, examples, unknown_name
from drivergraph.model.explanation import Scored, TumourExplanation

if TYPE_CHECKING:
    import networkx as nx


def new_tumour_page(scored: Scored, patient: str | None, network: "nx.Graph | None" = None) -> str:
    from drivergraph.reports.patient_report import patient_report
    from drivergraph.workflows.reporting.provenance import provenance

    # The account of a file of several tumours would name the others.
    account = str(scored.account).splitlines() if len(scored.tumours) == 1 else []
    return patient_report(one_tumour(scored, patient), network, provenance(scored.origin), account)


def one_tumour(scored: Scored, patient: str | None) -> TumourExplanation:
    patients = list(scored.verdicts)
    if patient is None and len(patients) > 1:
        raise UsageError(
            f"The files are of several patients. Choose one with --patient: {examples(patients, 20)}."
        )
    if patient is not None and patient not in patients:
        raise unknown_name("patient in the files called", patient, patients)
    return scored.tumours[0 if patient is None else patients.index(patient)]

"""A cohort into the graph."""

import numpy as np
import pandas as pd

from drivergraph.cypher.database import Database
from drivergraph.cypher.store.bulk import (
    attach,
    create_nodes,
    create_relationships,
    gene_nodes,
    nodes_of,
    pack,
)
from drivergraph.cypher.store.kinds import ALTERATION_TYPES
from drivergraph.model.cohort import Cohort
from drivergraph.model.item import Item
from drivergraph.model.mutations import NONSILENT
from drivergraph.model.profiles import Expression

# Little-endian float32 as bytes writes 6x and reads 5x faster than a list of numbers.
EXPRESSION_TYPE = np.dtype("<f4")
EXPRESSION_BYTES_PER_BATCH = 8 * 2**20
# True on the Sample whose results of each assay are analysed, so that no query has to choose.
ANALYSED_FLAGS = {
    "sequenced": "analysed",
    "copy_number": "analysed_copy_number",
    "fusions": "analysed_fusions",
}
ANALYSED_SAMPLES = {"sequenced": "sample", "copy_number": "copy_number_sample", "fusions": "fusions_sample"}


def write_cohort(db: Database, item: Item, cohort: Cohort) -> None:
    ids = cohort.patients
    patients = create_nodes(
        db, "Patient", cohort.clinical.reindex(ids).assign(cohort=item.key, id=ids, name=ids)
    )
    write_members(db, item, patients)
    name_analysed_samples(db, item, cohort)

    table = cohort.samples.set_index("id", drop=False)
    flags = {flag: pd.Series(True, cohort.analysed(assay)["id"]) for assay, flag in ANALYSED_FLAGS.items()}
    samples = create_nodes(
        db, "Sample", table.drop(columns="patient").assign(cohort=item.key, name=table["id"], **flags)
    )
    create_relationships(db, "HAS_SAMPLE", table["patient"].map(patients), samples)
    _write_panels(db, item, cohort, samples)

    mutations = cohort.mutations.assign(nonsilent=cohort.mutations["consequence"].isin(NONSILENT))
    for kind, changes in zip(ALTERATION_TYPES, (mutations, cohort.copy_changes, cohort.fusions), strict=True):
        starts = nodes_of(changes["patient"], patients)
        ends = nodes_of(changes["gene"], gene_nodes(db, changes["gene"]))
        create_relationships(db, kind, starts, ends, changes.drop(columns=["patient", "gene"]))
    for matrix, expression in (("expression", cohort.expression), ("normal", cohort.normal)):
        if expression is not None:
            _write_expression(db, item, matrix, expression, samples)


def write_members(db: Database, item: Item, patients: pd.Series) -> None:
    """`patients` holds node ids, by the id that each patient has in this cohort."""
    attach(db, "IN_COHORT", item, patients, pd.DataFrame({"id": patients.index}))


def name_analysed_samples(db: Database, item: Item, cohort: Cohort) -> None:
    """On each membership, since a subset may analyse other samples than its patients' own cohort does."""
    # As a pool of several cohorts is read, a sample's id begins with COHORT/.
    prefix = "size(p.cohort) + 1" if len(item.properties.get("sources", ())) > 1 else "0"
    for assay, name in ANALYSED_SAMPLES.items():
        if len(chosen := cohort.analysed(assay)):
            db.write(
                "MATCH (:Cohort {name: $cohort})<-[member:IN_COHORT]-(p) "
                f"SET member.{name} = substring($samples[member.id], {prefix})",
                cohort=item.name,
                samples=dict(zip(chosen["patient"], chosen["id"], strict=True)),
            )


def _write_panels(db: Database, item: Item, cohort: Cohort, samples: pd.Series) -> None:
    names = sorted(cohort.panels)
    panels = create_nodes(db, "Panel", pd.DataFrame({"cohort": item.key, "name": names}, index=names))
    covers = pd.DataFrame(
        [(name, gene) for name in names for gene in cohort.panels[name]], columns=["panel", "gene"]
    )
    create_relationships(
        db, "COVERS", covers["panel"].map(panels), covers["gene"].map(gene_nodes(db, covers["gene"]))
    )
    on_panel = cohort.samples.dropna(subset="panel")
    create_relationships(db, "SEQUENCED_WITH", on_panel["id"].map(samples), on_panel["panel"].map(panels))


def _write_expression(
    db: Database, item: Item, matrix: str, expression: Expression, samples: pd.Series
) -> None:
    values = expression.values
    pack(db, item, f"{matrix}_genes", pd.DataFrame({"gene": values.index}))
    columns = values.to_numpy(dtype=EXPRESSION_TYPE).T
    step = max(1, EXPRESSION_BYTES_PER_BATCH // max(1, columns[0].nbytes))
    for start in range(0, len(columns), step):
        names = values.columns[start : start + step]
        packed = [column.tobytes() for column in np.ascontiguousarray(columns[start : start + step])]
        table = pd.DataFrame(
            {"name": names, "values": packed, "cohort": item.key, "matrix": matrix, "scale": expression.scale}
        )
        create_relationships(db, "HAS_EXPRESSION", samples[names], create_nodes(db, "Expression", table))

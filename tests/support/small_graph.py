"""A graph of a few genes and patients, in two versions that differ in every item."""

import numpy as np
import pandas as pd

GENES = [f"G{number}" for number in range(8)]
PATIENTS = [f"P{number}" for number in range(6)]


def network(version=1):
    return pd.DataFrame({"gene_a": GENES, "gene_b": np.roll(GENES, version)})


def mutations(version=1, patients=PATIENTS):
    genes = [f"ONLY{version}", *GENES][: len(patients)]
    return pd.DataFrame(
        {
            "Hugo_Symbol": genes,
            "Tumor_Sample_Barcode": patients,
            "Variant_Classification": "Missense_Mutation",
        }
    )


def expression(version=1):
    values = np.random.default_rng(version).random((len(GENES), len(PATIENTS))) * 100
    return pd.DataFrame(values.round(2), columns=PATIENTS).assign(gene=GENES)[["gene", *PATIENTS]]


def load_cohort(graph, version=1, name="C", **options):
    return graph.load_cohort(
        name=name, mutations=mutations(version), expression=expression(version), **options
    )


def run(graph, version=1, **options):
    return graph.run("C", method="lpdriver", settings={"p_value": 0.4 + 0.1 * version}, **options)


def load_inputs(graph):
    graph.load_network(network(), "net")
    load_cohort(graph)

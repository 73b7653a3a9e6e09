import numpy as np
import pandas as pd
import pytest

from drivergraph.analytics.simulator import simulate
from drivergraph.model.errors import UsageError
from drivergraph.model.fingerprint import fingerprint


@pytest.fixture(scope="module")
def study():
    return simulate()


def test_the_seed_decides_everything(study):
    assert fingerprint(simulate()) == fingerprint(study) != fingerprint(simulate(seed=1))


def test_sizes_are_as_asked():
    study = simulate(patients=50, genes=300, edges=1234, mutations_per_patient=30, drivers=7, normals=4)
    assert study.expression.shape == (300, 51)
    assert study.normal.shape == (300, 5)
    assert len(study.network.drop_duplicates()) == 1234
    assert (study.network["gene_a"] < study.network["gene_b"]).all()
    assert len(study.drivers) == 7
    assert (~study.mutations["driver"]).sum() == pytest.approx(1500, rel=0.1)


def test_the_network_has_hubs_and_the_cohort_hypermutators(study):
    degree = study.inputs().network.degree
    burden = study.mutations["patient"].value_counts()
    assert degree.max() > 10 * degree.median()
    assert burden.max() > 8 * burden.median()


def test_oncogenes_have_hotspots_and_suppressors_truncations(study):
    planted = study.mutations[study.mutations["driver"]].merge(study.drivers)
    suppressor, oncogene = (planted[planted["gene"] == gene] for gene in study.drivers["gene"][:2])
    assert (suppressor["consequence"] != "missense").mean() > 0.5
    assert oncogene["residue"].value_counts(normalize=True).iloc[0] > 0.4


def test_expression_and_survival_respond_to_the_first_driver(study):
    gene = study.drivers["gene"][0]
    carries = study.clinical["patient"].isin(study.truth.loc[study.truth["gene"] == gene, "patient"])
    level = np.log2(study.inputs().profiles.expression.values.loc[gene].to_numpy())
    assert level[carries].mean() < level[~carries].mean() - 1
    totals = study.clinical.groupby(carries)[["OS", "OS.time"]].sum()
    hazard = totals["OS"] / totals["OS.time"]
    assert hazard[True] > 1.5 * hazard[False]


def test_options_break_the_even_background():
    def spread(study):
        counts = study.mutations["gene"].value_counts()
        return (counts / study.covariates.set_index("gene")["cds_length"]).pipe(np.log).std()

    def most_recurrent_frameshift(study):
        return study.mutations.query("consequence == 'frameshift'").value_counts(["gene", "residue"]).max()

    even = simulate(drivers=0, genes=200)
    assert spread(simulate(drivers=0, genes=200, uneven_rates=1)) > 2 * spread(even)
    assert most_recurrent_frameshift(simulate(drivers=0, genes=200, unstable=0.2)) > 20
    assert most_recurrent_frameshift(even) < 4


def test_the_maf_says_what_the_mutation_table_says(study):
    vaf = study.maf["t_alt_count"] / (study.maf["t_alt_count"] + study.maf["t_ref_count"])
    pd.testing.assert_series_equal(vaf.astype(float), study.mutations["vaf"], check_names=False)
    assert study.maf.notna().all().all()


def test_impossible_sizes_are_refused():
    with pytest.raises(UsageError, match="half of all pairs"):
        simulate(genes=20, edges=1000)

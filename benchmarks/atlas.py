"""What the atlas adds, as Markdown tables. Each cohort is judged with itself left out of the atlas.

python benchmarks/atlas.py [DATA] [--section NAME]... [--scratch FOLDER]
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from real_data import GENE_SETS, kept
from sections import print_sections
from sklearn.metrics import roc_auc_score

from drivergraph.analytics.atlas.builtin import built_in
from drivergraph.analytics.evaluation.hits import precision_table
from drivergraph.analytics.integrated.alone import model_for
from drivergraph.analytics.integrated.events import MISSENSE, SILENT
from drivergraph.analytics.integrated.fitted import CohortModel
from drivergraph.analytics.integrated.method import INTEGRATED
from drivergraph.analytics.integrated.newcomers import as_newcomers, score_newcomers, with_genes
from drivergraph.analytics.integrated.probability import with_variants
from drivergraph.analytics.integrated.scoring import Weights, parts_of, score_calls
from drivergraph.analytics.ranks import rank_calls
from drivergraph.loaders.reference.gene_sets import read_gene_set
from drivergraph.loaders.reference.hotspots import read_hotspots
from drivergraph.model.inputs import Inputs
from drivergraph.model.mutations import TRUNCATING
from drivergraph.model.profiles import Profiles
from drivergraph.model.protein_change import parse_changes

CHOSEN_ON = ("BRCA", "LUAD", "GBM", "STAD")
CONFIRMED_ON = ("KIRC", "PRAD", "READ", "OV")
OUTSIDE = tuple(
    f"outside:{name}" for name in ("ampca_bcm_2016", "paad_utsw_2015", "prad_su2c_2015", "skcm_vanallen_2015")
)
GROUPS = {
    "chosen on": CHOSEN_ON,
    "confirmed on": CONFIRMED_ON,
    "panel": CHOSEN_ON + CONFIRMED_ON,
    "outside TCGA": OUTSIDE,
}
KS = ["P@1", "P@3", "P@5"]
BINS = [-1, 0.2, 0.4, 0.6, 0.8, 1]
VARIANT = ["gene", "protein_change"]


def inputs_of(data, cohort):
    return Inputs(data.profiles(cohort), data.network("STRING"), data.covariates())


@kept
def ranked(data, cohort, atlas):
    return INTEGRATED.run(inputs_of(data, cohort), atlas=atlas)


def by_atlas_alone(profiles):
    model = model_for(profiles, built_in(), Weights())[0]
    return with_genes(model, profiles.mutations["gene"], Weights())


@kept
def alone(data, cohort):
    profiles = replace(data.profiles(cohort), expression=None)
    return score_newcomers(profiles, by_atlas_alone(profiles), Weights())


def mean_precision(data, cohorts, calls_of):
    truth = data.gene_set("CGC").genes
    each = [
        precision_table({"run": calls_of(name)}, data.profiles(name), None, truth).loc["run", KS]
        for name in cohorts
    ]
    return " / ".join(f"{value:.3f}" for value in np.mean(each, axis=0))


def precision(data):
    """P@1 / P@3 / P@5 against the CGC."""
    ways = {
        "the cohort, with no atlas": lambda name: ranked(data, name, "none").calls,
        "the cohort and the atlas": lambda name: ranked(data, name, "tcga").calls,
        "each tumour alone": lambda name: alone(data, name),
    }
    for way, calls_of in ways.items():
        yield {"evidence": way} | {
            group: mean_precision(data, names, calls_of) for group, names in GROUPS.items()
        }


def _functional(data, calls):
    """Which calls truncate a CGC suppressor, or change a known hotspot of a CGC gene."""
    members = data.gene_set("CGC").members
    sites = read_hotspots(data.folder / "drivers/cancerhotspots_v3.tsv", data.resolver).data.sites
    at_hotspot = _among(calls, sites, ["gene", "residue"]) & calls["gene"].isin(members["gene"])
    suppressor = calls["gene"].isin(members.loc[members["role"].str.contains("TSG|both", na=False), "gene"])
    return np.where(calls["consequence"].isin(TRUNCATING), suppressor, at_hotspot)


def ablation(data):
    """P@1 / P@3 / P@5 with one part taken out of the score. `functional` is a stricter P@3, on the panel."""
    runs = {name: ranked(data, name, "tcga").calls for name in GROUPS["panel"]}
    runs = {
        name: calls.assign(functional=_functional(data, calls), from_nothing=0)
        for name, calls in runs.items()
    }
    for part in reversed(parts_of(runs["BRCA"])):
        less = {
            name: rank_calls(
                calls[["patient", "gene", "functional"]].assign(score=(calls["score"] - calls[part]).round(8))
            )
            for name, calls in runs.items()
        }
        eligible = [calls[calls.groupby("patient")["gene"].transform("size") >= 5] for calls in less.values()]
        strict = np.mean([calls.loc[calls["rank"] <= 3, "functional"].mean() for calls in eligible])
        figures = {
            group: mean_precision(data, GROUPS[group], less.get) for group in ("chosen on", "confirmed on")
        }
        yield {"without": part.removeprefix("from_"), **figures, "functional": f"{strict:.3f}"}


def discovery(data):
    """Genes with q at most 0.1, over the types that both Bailey 2018 and IntOGen's TCGA cohorts have."""
    bailey = read_gene_set(data.folder / "drivers/bailey2018.tsv", data.resolver).data.members
    intogen = pd.read_csv(data.folder / "drivers" / GENE_SETS["IntOGen"], sep="\t")
    studied = set(intogen.loc[intogen["cohort"].str.startswith("TCGA"), "cancer_type"])
    types = {
        code: name
        for code, name in data.one_per_cancer().items()
        if code in studied & set(bailey["cancer_type"])
    }
    theirs = {pair for pair in zip(bailey["cancer_type"], bailey["gene"], strict=True) if pair[0] in types}
    anywhere = data.gene_set("CGC").genes | data.gene_set("IntOGen").genes | set(bailey["gene"])
    for column in ("own_q_value", "q_value"):
        genes = {code: ranked(data, name, "tcga").genes for code, name in types.items()}
        listed = {
            (code, gene) for code, table in genes.items() for gene in table.loc[table[column] <= 0.1, "gene"]
        }
        unknown = sum(gene not in anywhere for _, gene in listed)
        yield {
            "by": column,
            "genes listed": len(listed),
            f"of Bailey's {len(theirs)} found": f"{len(listed & theirs) / len(theirs):.3f}",
            "in no list of drivers": f"{unknown} ({unknown / len(listed):.1%})",
        }


def _table(data, name, **renamed):
    table = pd.read_csv(data.folder / f"variants/{name}.tsv.gz", sep="\t").rename(columns=renamed)
    return table.assign(
        gene=data.resolver.resolve(table["gene"]),
        protein_change=table["protein_change"].str.removeprefix("p."),
    )


def _among(calls, table, keys):
    return pd.MultiIndex.from_frame(calls[keys]).isin(pd.MultiIndex.from_frame(table[keys]))


def variants(data):
    """Missense calls of the patients that CHASMplus analysed. Ours is called if its gene is confident in its tumour."""
    patients = pd.read_csv(data.folder / "variants/chasmplus_patients.txt.gz").iloc[:, 0]
    theirs = _table(data, "chasmplus_tcga_drivers", Hugo_Symbol="gene", HGVSp_Short="protein_change")
    theirs = theirs.assign(patient=theirs["Patient ID"].str.split(",")).explode("patient")
    each = []
    # GDC's transcripts number residues in another way than the truths and CHASMplus do.
    for name in (name for code, name in data.one_per_cancer().items() if code not in ("SKCM", "COAD")):
        calls = data.profiles(name).mutations.query("consequence == 'missense'")[["patient", *VARIANT]]
        calls = calls.assign(rare=~calls.duplicated(VARIANT, keep=False))[calls["patient"].isin(patients)]
        ours = {"integrated": ranked(data, name, "tcga").calls, "each tumour alone": alone(data, name)}
        each.append(
            calls.assign(
                **{
                    way: _among(calls, table[table["confident"]], ["patient", "gene"])
                    for way, table in ours.items()
                }
            )
        )
    calls = pd.concat(each)
    calls["CHASMplus"] = _among(calls, theirs, ["patient", *VARIANT])
    validated = _among(
        calls,
        _table(data, "cgi_validated_2018", protein="protein_change").query("context == 'somatic'"),
        VARIANT,
    )
    neutral = _among(
        calls,
        _table(data, "mutagene_benchmark", mutation="protein_change").query("label == 'Neutral'"),
        VARIANT,
    )
    sets = {"validated": validated, "rare validated": validated & calls["rare"], "neutral": neutral}
    for way in ("integrated", "each tumour alone", "CHASMplus"):
        shares = {
            f"of {rows.sum():,} {name}": f"{calls.loc[rows, way].mean():.3f}" for name, rows in sets.items()
        }
        yield {"caller": way, "called": f"{calls[way].sum():,}", **shares}


def mutagene(data):
    """ROC AUC on the MutaGene variants that CHASMplus scored. Each is the one mutation of a tumour."""
    theirs = _table(
        data, "chasmplus_scores_on_mutagene", Gene="gene", mutation="protein_change"
    ).drop_duplicates(VARIANT)
    table = _table(data, "mutagene_benchmark", mutation="protein_change").merge(theirs[[*VARIANT, "Score"]])
    table = table.assign(
        patient=table.index.astype("str"),
        consequence="missense",
        residue=parse_changes(table["protein_change"])["residue"],
    )
    profiles = Profiles(table, pd.Index(table["patient"]))
    table = table.merge(
        score_newcomers(profiles, by_atlas_alone(profiles), Weights())[["patient", "probability"]]
    )
    for name, column in (("probability", "probability"), ("CHASMplus", "Score")):
        yield {
            "score": name,
            "variants": len(table),
            "AUC": f"{roc_auc_score(table['label'] != 'Neutral', table[column]):.3f}",
        }


def silent_as_missense(profiles):
    return replace(
        profiles,
        alterations=profiles.mutations.query("consequence == 'silent'").assign(consequence="missense"),
    )


def null(data):
    """Genes listed when silent calls stand in for missense ones, on every cohort that has silent calls."""
    names = sorted({*data.cohorts(), *data.one_per_cancer().values(), *OUTSIDE})
    found = {"q_value": [], "own_q_value": []}
    names = [name for name in names if (data.profiles(name).mutations["consequence"] == "silent").any()]
    for name in names:
        inputs = inputs_of(data, name)
        genes = INTEGRATED.run(replace(inputs, profiles=silent_as_missense(inputs.profiles))).genes
        for column, listed in found.items():
            listed += [f"{gene} ({name})" for gene in genes.loc[genes[column] <= 0.1, "gene"]]
    for column, listed in found.items():
        yield {"by": column, "cohorts": len(names), "genes listed": ", ".join(listed) or "none"}


def _missense_and_silent(profiles, model, random):
    """The probabilities of the missense calls, and of the silent ones if each were a passenger's change there."""
    calls = as_newcomers(profiles, model)
    burden = calls[calls["channel"] == MISSENSE].groupby("tumour")[["burden", "weight"]].first()
    silent = calls[(calls["channel"] == SILENT) & calls["tumour"].isin(burden.index)]
    before = parse_changes(silent["protein_change"])["ref_aa"]
    after = pd.Series(index=silent.index, dtype="str")
    for amino_acid, changes in model.variants.substitutions.groupby("ref_aa"):
        rows = before == amino_acid
        after[rows] = random.choice(
            changes["alt_aa"], rows.sum(), p=changes["share"] / changes["share"].sum()
        )
    silent = silent.drop(columns=list(burden)).join(burden, on="tumour")
    silent = silent.assign(
        channel=MISSENSE,
        consequence="missense",
        protein_change=before + silent["residue"].astype("str") + after,
    )
    return score_calls(with_variants(silent, model.variants.at(silent)), model, Weights())["probability"]


def calibration(data):
    """Per bin of missense calls on the panel: their number, mean probability, and excess over silent calls."""
    random = np.random.default_rng(0)
    for way in ("the cohort and the atlas", "each tumour alone"):
        each = []
        for name in GROUPS["panel"]:
            profiles, run = data.profiles(name), ranked(data, name, "tcga")
            model, calls = (
                (by_atlas_alone(profiles), alone(data, name))
                if "alone" in way
                else (CohortModel.from_tables(run.fitted), run.calls)
            )
            missense, silent = (
                calls.query("consequence == 'missense'")["probability"],
                _missense_and_silent(profiles, model, random),
            )
            per_silent = (missense < 0.01).sum() / (silent < 0.01).sum()
            each.append(pd.DataFrame({"probability": missense, "calls": 1, "passengers": 0}))
            each.append(pd.DataFrame({"probability": silent, "calls": 0, "passengers": per_silent}))
        table = pd.concat(each, ignore_index=True)
        sums = (
            table.assign(probability=table["probability"] * table["calls"])
            .groupby(pd.cut(table["probability"], BINS))
            .sum()
        )
        yield {"evidence": way} | {
            f"to {bin.right:g}": f"{row.calls:,.0f}: {row.probability / row.calls:.2f}, "
            f"{1 - row.passengers / row.calls:.2f}"
            for bin, row in sums.iterrows()
        }


if __name__ == "__main__":
    print_sections(__doc__, [precision, ablation, discovery, variants, mutagene, calibration, null])

"""What a cohort's account says about the whole: who has which data, and what looks wrong."""

from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from drivergraph.loaders.cohort.merging import require_one_scale
from drivergraph.loaders.reading import listing
from drivergraph.model.cohort import Cohort
from drivergraph.model.design import Design
from drivergraph.model.errors import InputError, examples
from drivergraph.model.lookup import among
from drivergraph.model.mutations import NONSILENT
from drivergraph.model.profiles import Profiles

_EXTREME = 10
# Entrez ids and array probes, Ensembl's genes and other features, RefSeq, UniProt and HGNC.
_ID_TYPES = (r"\d.*", r"ENSG\d.*", r"ENS[A-Z]+\d{6}.*", r"[NX][MPR]_.*", r"[OPQ]\d[A-Z\d]{3}\d", r"HGNC:.*")


def _patients_by_data(cohort: Cohort) -> dict[str, set[str]]:
    samples = cohort.samples
    expressed = samples["id"].isin(cohort.expression.values.columns if cohort.expression else [])
    groups = {
        "mutations": set(samples["patient"][samples["sequenced"]]),
        "expression": set(samples["patient"][expressed]),
        "copy number": set(samples["patient"][samples["copy_number"]]),
        "fusion data": set(samples["patient"][samples["fusions"]]),
        "clinical data": set(cohort.clinical.index),
    }
    return {name: patients for name, patients in groups.items() if patients}


def require_overlap(cohort: Cohort) -> None:
    """Each kind of data must share a patient with another, and normals their scale and genes with tumours."""
    groups = _patients_by_data(cohort)
    for name, patients in groups.items():
        if len(groups) > 1 and not any(patients & groups[other] for other in groups.keys() - {name}):
            shown = "\n".join(f"  {kind}: {examples(sorted(ids), 3)}" for kind, ids in groups.items())
            raise InputError(
                f"None of the {len(patients):,} patients with {name} is in another file.\n{shown}\nNothing was "
                "written. To say which samples belong to which patient, give --samples SHEET "
                "(columns: sample, patient, kind)."
            )
    if cohort.expression and cohort.normal:
        require_one_scale(cohort.expression, cohort.normal)
        tumour, normal = cohort.expression.values.index, cohort.normal.values.index
        if tumour.intersection(normal).empty:
            raise InputError(
                f"Tumours ({examples(tumour, 3)}) and normals ({examples(normal, 3)}) have no gene in common. "
                "Name genes alike in both, or load a name table first."
            )


def network_overlap(cohort: Cohort, networks: Mapping[str, pd.Series]) -> list[str]:
    """How many of the cohort's genes each network has. Genes that are named in another way are refused."""
    genes = {"mutated": pd.Index(cohort.mutations["gene"].unique())}
    if cohort.expression:
        genes["measured"] = cohort.expression.values.index
    notes = []
    for kind, own in genes.items():
        counts = {name: among(own, members).sum() for name, members in networks.items()}
        if not counts or own.empty:
            continue
        shares = ", ".join(f"{count:,} in '{name}'" for name, count in counts.items())
        notes.append(f"Of the {len(own):,} {kind} genes, the networks have {shares}.")
        if any(counts.values()):
            continue
        if not any(_named_alike(own.to_series(), members) for members in networks.values()):
            name, members = next(iter(networks.items()))
            raise InputError(
                f"None of the {len(own):,} {kind} genes ({examples(own, 3)}) is in a loaded network, such as "
                f"'{name}' ({examples(members, 3)}). Nothing was written. Name genes alike in both, or load a "
                "name table before them, which turns Entrez and Ensembl ids into symbols."
            )
        notes[-1] += f" They are loaded all the same ({examples(own, 3)}), and have no neighbours."
    return notes


def _named_alike(genes: pd.Series, others: pd.Series) -> bool:
    """Whether both use symbols, or both one type of id, in the same letter case."""

    def types(names: pd.Series) -> list[bool]:
        return [names.str.fullmatch(pattern).mean() > 0.5 for pattern in _ID_TYPES]

    return types(genes) == types(others) and not among(genes.str.upper(), others.str.upper()).any()


def describe(cohort: Cohort, profiles: Profiles, design: Design) -> list[str]:
    groups = _patients_by_data(cohort)
    tumours = cohort.samples[cohort.samples["kind"] == "tumour"]
    counts = ", ".join(f"{len(patients):,} with {name}" for name, patients in groups.items())
    notes = [f"Patients: {tumours['patient'].nunique():,} with a tumour sample, {counts}."]
    pairs = [
        f"{len(groups[one] & groups[other]):,} with {one} and {other}"
        for one, other in combinations(groups, 2)
    ]
    if pairs and len(set().union(*groups.values())) > 1:
        notes.append(f"Overlap: {', '.join(pairs)}.")
    if levels := cohort.expression or cohort.normal:
        normals = len(cohort.normal.values.columns) if cohort.normal else 0
        notes.append(
            f"Expression: {len(levels.values):,} genes on the scale '{levels.scale}' (--expression-scale overrides "
            f"it), with {normals:,} normal samples."
        )
    if "copy number" in groups:
        calls = cohort.copy_changes["call"].value_counts()
        notes.append(
            f"Copy number: {calls.get('amplification', 0):,} amplified and {calls.get('deep_deletion', 0):,} deeply "
            f"deleted genes, in {cohort.copy_changes['sample'].nunique():,} of "
            f"{tumours['copy_number'].sum():,} samples."
        )
    if "fusion data" in groups:
        fusions = cohort.fusions
        count = (~(fusions["gene"] > fusions["partner"])).sum()
        notes.append(
            f"Fusions and other rearrangements: {count:,}, in {fusions['sample'].nunique():,} of "
            f"{tumours['fusions'].sum():,} assayed samples."
        )
    sequenced = tumours[tumours["sequenced"]]
    expressed = tumours[tumours["id"].isin(cohort.expression.values.columns if cohort.expression else [])]
    several = sorted(
        {one for rows in (sequenced, expressed) for one in rows["patient"][rows["patient"].duplicated()]}
    )
    if several:
        notes.append(
            listing(
                "Patients with several tumour samples (all stored; the primary is analysed first)", several
            )
        )
    return notes + (_describe_calls(cohort, sequenced, profiles, design) if len(sequenced) else [])


def _describe_calls(cohort: Cohort, sequenced: pd.DataFrame, profiles: Profiles, design: Design) -> list[str]:
    mutations = cohort.mutations
    # The panel that a patient's calls show takes the place of the one that was declared.
    shown, declared = (
        sequenced["patient"].map(one.panel_of).astype("str").fillna("") for one in (design.profiles, profiles)
    )
    panel = sequenced["panel"].fillna("").where(shown == declared, shown).set_axis(pd.Index(sequenced["id"]))
    overruled = sequenced["id"][shown != declared]
    off_panel = mutations["off_panel"].fillna(False) & ~mutations["sample"].isin(overruled)
    calls = mutations.loc[mutations["consequence"].isin(NONSILENT) & ~off_panel, ["sample", "gene"]]
    burden = calls["sample"].value_counts().reindex(sequenced["id"], fill_value=0)
    notes = [
        f"Frequencies are out of the {len(design.people.sequenced):,} sequenced patients. Non-silent mutations: "
        f"{len(calls):,}, with a median of {burden.median():g} a sample; samples without any: {(burden == 0).sum():,}."
        if len(sequenced) > 1
        else f"Non-silent mutations: {len(calls):,}."
    ]
    usual = burden.groupby(panel).transform("median")
    for extreme, words in (
        (burden > _EXTREME * usual.clip(lower=1), "over ten times"),
        (burden * _EXTREME < usual, "under a tenth of"),
    ):
        if extreme.any():
            shown = burden[extreme].sort_values(ascending=words.startswith("under"), kind="stable")
            listed = [f"{sample} ({count:,})" for sample, count in shown.items()]
            notes.append(listing(f"Samples with {words} the median burden", listed))
    if len(in_use := panel[panel.isin(list(cohort.panels))]):
        sizes = (
            f"{name} ({count:,} samples, {len(cohort.panels[name]):,} genes)"
            for name, count in sorted(in_use.value_counts().items())
        )
        notes.append(f"A gene counts as sequenced only where it is on the panel: {examples(sizes)}.")
        if off_panel.any():
            off = mutations["gene"][off_panel] + " in " + mutations["sample"][off_panel]
            notes.append(
                listing("Calls off the sample's panel, flagged off_panel and not counted as burden", off)
            )
    return notes + design_account(design, profiles)


def design_account(design: Design, declared: Profiles) -> list[str]:
    """The notes, and how to declare what had to be inferred."""
    notes = list(design.notes)
    if design.repeats:
        notes.append(
            "To say which samples belong to which patient, and so choose the one that is analysed, load the "
            "cohort with --samples SHEET (columns: sample, patient, kind)."
        )
    if design.profiles.panel_of != declared.panel_of:
        notes.append(
            "To declare the panels, load the cohort with --panel FILE for each (its list of genes) and "
            "--samples SHEET (columns: sample, panel; an exome's panel is left empty)."
        )
    return notes

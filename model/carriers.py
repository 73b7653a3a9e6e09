"""Who carries a gene's alteration, and who was never looked at. Every statistic and figure counts by this."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.model.errors import UsageError, examples
from drivergraph.model.kinds import KINDS
from drivergraph.model.lookup import among, positions
from drivergraph.model.mutations import NONSILENT
from drivergraph.model.profiles import Profiles
from drivergraph.model.protein_change import parse_changes

Places = NDArray[np.intp]

_NOWHERE: Places = np.arange(0)


class Target(NamedTuple):
    """A gene, or a part of its alterations, as in KRAS, KRAS:G12C, KRAS:G12 or CDKN2A:deletion."""

    gene: str
    part: str = ""

    @classmethod
    def parse(cls, text: str) -> "Target":
        text = text.strip()
        gene, _, part = text.partition(":" if ":" in text else " ")
        if gene.upper() == "HGNC":
            return cls(text)
        part = part.strip().removeprefix("p.")
        return cls(gene.strip(), part.lower() if part.lower() in KINDS else part)

    def __str__(self) -> str:
        return f"{self.gene}:{self.part}" if self.part else self.gene


@dataclass(frozen=True, eq=False)
class Carriers:
    """`altered` and `assayed` are patients by targets.

    A patient is assayed for a target after every assay that finds its alterations in this cohort. Whoever is
    neither altered nor assayed is unknown. A carrier may lack an assay too. Shares and tests leave such
    carriers out, as the unaltered patients who lack that assay are.
    """

    alterations: pd.DataFrame  # the rows that make a carrier, each with its `target`
    altered: pd.DataFrame
    assayed: pd.DataFrame

    @property
    def status(self) -> pd.DataFrame:
        """1 for an assayed carrier, 0 for an assayed patient who is none, and NaN for the rest."""
        return self.altered.astype("float64").where(self.assayed)

    @property
    def counts(self) -> pd.DataFrame:
        """By target: all carriers, the assayed patients, the carriers among those, and their share."""
        return pd.DataFrame(
            {
                "carriers": self.altered.sum(),
                "assayed": self.assayed.sum(),
                "assayed_carriers": (self.altered & self.assayed).sum(),
                "share": self.status.mean(),
            }
        )

    def of_patients(self, patients: pd.Index) -> "Carriers":
        kept = self.altered.index.isin(patients)
        rows = self.alterations[among(self.alterations["patient"], patients)]
        return Carriers(rows, self.altered[kept], self.assayed[kept])

    def notes(self) -> list[str]:
        partial = (self.altered & ~self.assayed).sum()
        if not partial.any():
            return []
        return [
            "Shares and tests rest on the patients who had every assay that finds a gene altered. Some carriers "
            f"lack one: {examples(f'{count:,} of {name}' for name, count in partial[partial > 0].items())}. "
            "Choose one kind with `alteration=` to use all who had its assay."
        ]


def assayed_for(profiles: Profiles) -> dict[str, pd.Index]:
    """By kind of alteration, the patients who had its assay."""
    copies = profiles.with_copy_number
    return dict(zip(KINDS, (profiles.sequenced, copies, copies, profiles.with_fusions), strict=True))


def counted_alterations(
    profiles: Profiles, kinds: Collection[str] = (), calls: pd.DataFrame | None = None
) -> pd.DataFrame:
    """The rows that can make a carrier: of these `kinds` (default: all), and no silent mutation.

    `calls` are rows of a ranking, such as its confident ones. Only their alterations then count.
    """
    rows = profiles.alterations
    changing = (rows["alteration"] != "mutation") | rows["consequence"].isin(NONSILENT)
    rows = rows[changing & rows["alteration"].isin(kinds or KINDS)]
    if calls is None:
        return rows
    keys = ["patient", "gene", "alteration"]
    called = calls.reindex(columns=keys).astype("str").fillna({"alteration": "mutation"})
    called = called.assign(alteration=called["alteration"].str.split(r",\s*")).explode("alteration")
    return rows.merge(called.astype("str").drop_duplicates(), on=keys)


def find_carriers(
    profiles: Profiles,
    targets: Iterable[str],
    kinds: Collection[str] = (),
    calls: pd.DataFrame | None = None,
) -> Carriers:
    """Among all patients with an assay, by the rule of `counted_alterations`."""
    parsed = list(dict.fromkeys(map(Target.parse, targets)))
    rows = counted_alterations(profiles, kinds, calls)
    rows = rows[among(rows["gene"], pd.Index([target.gene for target in parsed]))].reset_index(drop=True)
    assays, of_gene = _Assays(profiles), rows.groupby("gene").indices
    patients = assays.patients
    patient_of, kind_of = positions(rows["patient"], patients), rows["alteration"].to_numpy()

    def having(places: Places) -> NDArray[np.bool_]:
        return np.bincount(patient_of[places] + 1, minlength=len(patients) + 1)[1:] > 0

    # A gene that nobody has altered is judged by the first kind that anybody was assayed for.
    usual = [kind for kind in kinds or KINDS if assays.had[kind].any()][:1] or list(kinds or KINDS)[:1]
    found, altered, assayed = {}, {}, {}
    for target in parsed:
        matching, unclear = _matching(rows, of_gene.get(target.gene, _NOWHERE), target)
        asked = usual if not target.part else [target.part if target.part in KINDS else "mutation"]
        name = str(target)
        found[name], altered[name] = matching, having(matching)
        assayed[name] = altered[name] | ~having(unclear)
        for kind in set(kind_of[matching]) or asked:
            assayed[name] &= assays.covering(kind, target.gene, having(matching[kind_of[matching] == kind]))
    names = pd.array(list(found), dtype="str").repeat([len(places) for places in found.values()])
    return Carriers(
        rows.take(np.concatenate([_NOWHERE, *found.values()])).assign(target=names).reset_index(drop=True),
        pd.DataFrame(altered, index=patients, dtype=bool),
        pd.DataFrame(assayed, index=patients, dtype=bool),
    )


def _matching(rows: pd.DataFrame, places: Places, target: Target) -> tuple[Places, Places]:
    """Of the `places` of a gene's rows, those that are the target, and those of a mutation that may be."""
    if not target.part:
        return places, _NOWHERE
    kind = target.part if target.part in KINDS else "mutation"
    places = places[rows["alteration"].iloc[places] == kind]
    if target.part in KINDS:
        return places, _NOWHERE
    wanted = parse_changes(pd.Series([target.part])).iloc[0]
    if pd.isna(wanted["residue"]):
        raise UsageError(
            f"'{target}' names no variant. After the gene, give a protein change (G12C), a residue (G12), "
            f"or one of {', '.join(KINDS)}."
        )
    rows = rows.iloc[places]
    changes = parse_changes(rows["protein_change"])
    compared = ["residue"] if pd.isna(wanted["kind"]) else ["kind", "residue", "last_residue", "alt_aa"]
    same = changes[wanted[compared].dropna().index].eq(wanted[compared].dropna()).fillna(False)
    if pd.notna(wanted["ref_aa"]):
        same["ref_aa"] = changes["ref_aa"].fillna(wanted["ref_aa"]) == wanted["ref_aa"]
    unclear = changes["residue"].isna() & (rows["consequence"] != "splice")
    return places[same.all(axis="columns").to_numpy(dtype=bool)], places[unclear.to_numpy(dtype=bool)]


class _Assays:
    """Which patients were looked at, for one kind of alteration in one gene."""

    def __init__(self, profiles: Profiles) -> None:
        lists = assayed_for(profiles)
        self.patients = pd.Index(sorted(set().union(*lists.values())), dtype="str", name="patient")
        self.had = {kind: among(self.patients, ids) for kind, ids in lists.items()}
        copies = profiles.copy_number_panel_of
        self._panels: dict[str, list[tuple[np.ndarray, frozenset[str], bool]]] = {}
        for kind, stated in zip(
            KINDS, (profiles.panel_of, copies, copies, profiles.fusions_panel_of), strict=True
        ):
            panel_of = pd.Series({**profiles.panel_of, **stated}, dtype="str").reindex(self.patients)
            self._panels[kind] = [
                ((panel_of == name).to_numpy(), genes, name in stated.values())
                for name, genes in profiles.panels.items()
            ]

    def covering(self, kind: str, gene: str, found_in: np.ndarray) -> np.ndarray:
        """Where only the mutations' panel is stated, a finding beyond it shows an array or RNA-seq too."""
        covered: np.ndarray = self.had[kind].copy()
        for members, genes, is_stated in self._panels[kind]:
            if gene not in genes and (is_stated or not found_in[members].any()):
                covered[members] = False
        return covered

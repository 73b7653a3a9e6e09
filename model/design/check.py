"""The checked design of a study, with a note on each thing that the check found."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from drivergraph.model.design.panels import beyond_their_panel, undeclared_panels
from drivergraph.model.design.relatives import find_relatives
from drivergraph.model.errors import examples
from drivergraph.model.mutations import NONSILENT
from drivergraph.model.profiles import Profiles

_NAMED = 10
_READ = ["patient", "gene", "consequence", "protein_change", "residue", "position", "vaf"]


@dataclass(frozen=True, eq=False)
class Design:
    """`profiles` has every patient, each with the panel that the calls show.

    `person_of` maps every patient to the one who stands for all those that share its passengers, which is
    usually itself. `people` is `profiles` with only those who stand for someone: count evidence there.
    """

    profiles: Profiles
    person_of: Mapping[str, str]
    people: Profiles
    notes: tuple[str, ...]

    @property
    def repeats(self) -> list[str]:
        """The patients for whom another stands."""
        return [patient for patient, person in self.person_of.items() if patient != person]


def as_declared(profiles: Profiles) -> Design:
    """Of a cohort in which the check is known to find nothing, and so of any part of its alterations."""
    return Design(profiles, {patient: patient for patient in _everyone(profiles)}, profiles, ())


def check_design(profiles: Profiles) -> Design:
    """Find the samples that come from one person, and those that had a panel. Row order plays no part."""
    mutations = profiles.mutations
    calls = mutations.loc[mutations["consequence"].isin([*NONSILENT, "silent"]), _READ]
    relatives = find_relatives(calls, profiles.sequenced.sort_values())
    groups = _fullest_first(relatives.groups, profiles)
    repeats = {patient: group[0] for group in groups for patient in group[1:]}
    mixtures = {mixture: sources for mixture, sources in relatives.mixtures.items() if sources}
    repeats |= {mixture: repeats.get(sources[0], sources[0]) for mixture, sources in mixtures.items()}

    lifted = beyond_their_panel(calls, profiles.panel_of, profiles.panels)
    panel_of = {patient: panel for patient, panel in profiles.panel_of.items() if patient not in lifted}
    found = undeclared_panels(calls, profiles.sequenced.difference(list(panel_of)), repeats)
    notes = [_related_note(groups)] if groups else []
    notes += [_mixture_note(*mixture) for mixture in sorted(mixtures.items())]
    notes += [_lifted_note(sorted(lifted))] if lifted else []
    panels = dict(profiles.panels)
    for patients, genes in found:
        name = f"inferred panel {len(panels) + 1}"
        panels[name] = genes
        panel_of |= dict.fromkeys(patients, name)
        notes.append(_panel_note(name, patients, genes))
    if lifted:
        table = profiles.alterations
        flags = table["off_panel"].mask(table["patient"].isin(lifted))
        profiles = replace(profiles, alterations=table.assign(off_panel=flags))
    if lifted or found:
        profiles = replace(profiles, panel_of=panel_of, panels=panels)

    person_of = {patient: repeats.get(patient, patient) for patient in _everyone(profiles)}
    people = profiles.of_patients(set(person_of.values())) if repeats else profiles
    return Design(profiles, person_of, people, tuple(notes))


def _everyone(profiles: Profiles) -> list[str]:
    expressed = profiles.expression.values.columns if profiles.expression else []
    return sorted({*profiles.sequenced, *profiles.with_copy_number, *profiles.with_fusions, *expressed})


def _fullest_first(groups: list[list[str]], profiles: Profiles) -> list[list[str]]:
    """The sample with the most non-silent mutations leads: an exome before a panel, a pure before an impure."""
    counts = profiles.nonsilent["patient"].value_counts().to_dict() if groups else {}
    return [sorted(group, key=lambda patient: (-counts.get(patient, 0), patient)) for group in groups]


def _related_note(groups: list[list[str]]) -> str:
    shown = examples((f"[{examples(group, _NAMED)}]" for group in sorted(groups)), _NAMED)
    people = "one person" if len(groups) == 1 else f"{len(groups):,} people"
    return (
        f"{sum(map(len, groups)):,} samples share passenger mutations, so they come from {people}: {shown}. "
        "Only the first of each group counts as evidence."
    )


def _mixture_note(mixture: str, sources: list[str]) -> str:
    return (
        f"{mixture} shares passenger mutations with {len(sources):,} samples that are unrelated to each other "
        f"({examples(sources, 3)}), as if contaminated by them. It does not count as evidence."
    )


def _lifted_note(patients: list[str]) -> str:
    return (
        f"Samples with most of their mutations off their panel, which therefore does not apply to them "
        f"({len(patients):,}): {examples(patients)}."
    )


def _panel_note(name: str, patients: list[str], genes: frozenset[str]) -> str:
    return (
        f"{len(patients):,} samples have all their mutations in {len(genes):,} genes, as with a gene panel, so they "
        f"count as sequenced for those genes only ({name}): {examples(patients)}."
    )

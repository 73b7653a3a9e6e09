"""Samples of one person: regions, metastases and repeats share passengers, which strangers almost never do."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from drivergraph.model.lookup import positions

Ints = NDArray[np.intp]

# Variants with at most so many carriers link two samples if they make up this part of the smaller one's
# substitutions. The more carriers, the likelier an artefact, so the more is asked. The last limit also
# bounds the work per call.
TIERS = ((2, 0.03), (4, 0.05), (8, 0.1), (16, 0.2), (64, 0.35))
LEAST_SHARED = 3
# The chance that a cohort of strangers is given a link.
FALSE_ALARM = 0.01
# Two substitutions in one gene are the same about once in so many times, which allows for CpG sites.
CHANGES_PER_GENE = 150
# A gene with other changes in this share of the samples may be selected, and its changes may be hotspots.
OFTEN_MUTATED = 0.1
# What a tumour's regions share is clonal in them, whereas a batch's artefacts stay below this allele fraction.
FAINT = 0.15
# Imagined strangers who share nothing, so that a cohort of one or two people has a background.
PRIOR_STRANGERS = 20
# A sample that is linked to so many people, who are strangers to each other, holds DNA of them all.
MIXED_FROM = 5


@dataclass(frozen=True)
class Relatives:
    """`groups` each hold the samples of one person. `mixtures` are in none, and list whose DNA they hold."""

    groups: list[list[str]]
    mixtures: dict[str, list[str]]


def find_relatives(calls: pd.DataFrame, patients: pd.Index) -> Relatives:
    """Those of the sorted `patients` whose coding `calls` show a common origin."""
    sample = positions(calls["patient"], patients)
    # Unstable tumours slip at the same repeats, so a shared indel proves nothing.
    usable = (sample >= 0) & ~calls["consequence"].isin(["frameshift", "inframe"]).to_numpy()
    gene = pd.factorize(calls["gene"])[0]
    clonal = ~(calls["vaf"].to_numpy() < FAINT)
    found = [np.empty((2, 0), dtype=np.intp)]
    for change, per_gene in _spellings(calls):
        if (known := usable & (change >= 0)).any():
            variant = np.unique(gene[known] * (change.max() + 1) + change[known], return_inverse=True)[1]
            found += _links(sample[known], gene[known], variant, clonal[known], len(patients), per_gene)
    links = np.unique(np.concatenate(found, axis=1), axis=1)
    links = np.concatenate([links, _copies(links, sample, patients)], axis=1)
    return _grouped(links, patients) if links.size else Relatives([], {})


def _spellings(calls: pd.DataFrame) -> Iterator[tuple[Ints, float]]:
    """Codes of each call's change within its gene (-1 if unknown), and how many changes a gene has.

    Protein changes match across genome builds, and positions across transcripts. Failing both, genes must do.
    """
    protein = pd.factorize(calls["protein_change"])[0]
    position = calls["position"].to_numpy(dtype=np.intp, na_value=-1)
    yield protein, CHANGES_PER_GENE
    yield position, CHANGES_PER_GENE
    yield np.where((protein < 0) & (position < 0), 0, -1), 0.5


def _links(
    sample: Ints, gene: Ints, variant: Ints, clonal: NDArray[np.bool_], samples: int, per_gene: float
) -> Iterator[Ints]:
    """Pairs of samples, in two rows, that share more variants than their sharing with others explains."""
    clonal = np.bincount(variant, clonal)[variant] > 0
    recurrent = np.flatnonzero(np.bincount(variant)[variant] > 1)
    once = np.ones(len(variant), dtype=bool)
    once[recurrent] = ~pd.Index(variant[recurrent] * samples + sample[recurrent]).duplicated()
    sample, gene, variant, clonal = sample[once], gene[once], variant[once], clonal[once]
    size, in_gene = np.bincount(sample, minlength=samples), np.bincount(gene)
    carriers = np.bincount(variant)[variant]
    passenger = in_gene[gene] - carriers <= max(OFTEN_MUTATED * samples, 1) * np.sqrt(carriers)
    # Neighbouring changes arise, or are miscalled, together: a gene gives a sample its rarest ones only.
    rows = np.flatnonzero((carriers > 1) & passenger)
    cell = gene[rows] * samples + sample[rows]
    rarest = pd.Series(carriers[rows]).groupby(cell).transform("min").to_numpy() == carriers[rows]
    rows, cell = rows[rarest], pd.factorize(cell[rarest])[0]
    weight = 1 / np.sqrt(np.bincount(cell)[cell])
    for most, part in TIERS:
        tier = (carriers[rows] <= most) & (clonal[rows] | (most == TIERS[-1][0]))
        shared = rows[tier]
        yield _beyond_chance(
            sample[shared], variant[shared], weight[tier], size, part, per_gene * np.count_nonzero(in_gene)
        )


def _beyond_chance(
    sample: Ints, variant: Ints, weight: NDArray[np.float64], size: Ints, part: float, changes: float
) -> Ints:
    from scipy.sparse import csr_array, triu

    samples = len(size)
    has = csr_array((weight, (sample, variant)), shape=(samples, variant.max(initial=0) + 1))
    pairs = triu(has @ has.T, k=1, format="coo")
    ends, shared = np.stack(pairs.coords).astype(np.intp), pairs.data.round(6)
    with_anyone = np.bincount(ends.ravel(), np.tile(shared, 2), samples)
    enough = shared >= np.maximum(LEAST_SHARED - 1, part * size[ends].min(axis=0))
    ends, shared = ends[:, enough], shared[enough]
    with_others = with_anyone[ends].max(axis=0) - shared
    expected = with_others / (samples + PRIOR_STRANGERS) + size[ends].prod(axis=0) / changes
    linked = (shared >= LEAST_SHARED) & (shared > 3 * expected)
    if not linked.any():
        return np.asarray(ends[:, linked])
    from scipy.special import gammainc

    chance = gammainc(shared, expected) * samples * (samples - 1) / 2  # Poisson's tail, for all pairs
    linked &= chance < FALSE_ALARM
    if linked.sum() >= max(5, samples / 20):
        # Where repeats are plainly part of the study, weaker links are more often true than not.
        linked = (chance < linked.sum()) & (shared > 3 * expected)
    ends, shared = ends[:, linked], shared[linked]
    # Most of what a tumour shares, it shares with its relatives. Artefacts are shared with all and sundry.
    exclusive = np.bincount(ends.ravel(), np.tile(shared, 2), samples) > with_anyone / 2
    return np.asarray(ends[:, exclusive[ends].any(axis=0)])


def _copies(links: Ints, sample: Ints, patients: pd.Index) -> Ints:
    """In a pool, A/P1 and B/P1 may have too few calls to tell. They are one person if most namesakes are."""
    if not links.size or not patients.str.contains("/").any():
        return links[:, :0]
    parts = patients.to_series().str.partition("/").reset_index(drop=True)
    named = parts[parts[1] == "/"].reset_index()
    pairs = named.merge(named.drop_duplicates(2), on=2).query("index_x != index_y")
    ends = pairs[["index_y", "index_x"]].to_numpy(dtype=np.intp).T
    person, size = (
        _components(links, len(patients)),
        np.bincount(sample[sample >= 0], minlength=len(patients)),
    )
    telling = size[ends].min(axis=0) >= 3 * LEAST_SHARED
    same = pd.Series(person[ends[0]] == person[ends[1]], index=pairs.index).where(telling).astype("float64")
    return np.asarray(ends[:, same.groupby([pairs["0_x"], pairs["0_y"]]).transform("mean") > 0.5])


def _components(links: Ints, samples: int) -> Ints:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(samples, samples))
    return np.asarray(connected_components(graph, directed=False)[1])


def _grouped(links: Ints, patients: pd.Index) -> Relatives:
    """A relative's relative is a relative, unless the one between them is a mixture."""
    partners: dict[int, set[int]] = {}
    for one, other in np.concatenate([links, links[::-1]], axis=1).T.tolist():
        partners.setdefault(one, set()).add(other)
    mixed = {one: own for one, own in partners.items() if _strangers(own, partners, one) >= MIXED_FROM}
    links = links[:, ~np.isin(links, list(mixed)).any(axis=0)]
    person = pd.Series(_components(links, len(patients)), index=patients)
    person = person[person.duplicated(keep=False)]
    return Relatives(
        [list(group) for group in person.groupby(person).groups.values()],
        {patients[one]: list(patients[sorted(own - mixed.keys())]) for one, own in mixed.items()},
    )


def _strangers(among: set[int], partners: dict[int, set[int]], but_for: int) -> int:
    """How many of `among` have no link to each other, nor a partner in common `but_for` one."""
    reached: set[int] = set()
    count = 0
    for one in sorted(among):
        near = partners[one] - {but_for} | {one}
        count += reached.isdisjoint(near)
        reached |= near
    return count

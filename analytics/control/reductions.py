"""Exact reductions, a greedy rule and a lower bound for covering problems."""

import heapq
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Floats, Ints, Mask
from drivergraph.analytics.compiled import kernel


class Side(NamedTuple):
    """The needs, or the genes, of a covering problem. Each lists its partners on the other side."""

    starts: Ints
    partners: Ints
    alive: Mask
    degree: Ints  # partners still alive


def side(matrix: csr_array) -> Side:
    matrix.sort_indices()
    starts = matrix.indptr.astype(np.intp)
    return Side(starts, matrix.indices.astype(np.intp), np.ones(matrix.shape[0], dtype=bool), np.diff(starts))


@kernel
def reduce_cover(needs: Side, genes: Side, cost: Floats, chosen: Mask) -> None:
    """Apply three rules until none applies. Some optimum survives each of them.

    A need with one gene left forces it. A gene goes if one that costs no more meets all of its needs.
    A need goes if meeting another always meets it.
    """
    before = -1
    while before != needs.alive.sum() + genes.alive.sum():
        before = needs.alive.sum() + genes.alive.sum()
        for gene in np.argsort(genes.degree, kind="mergesort"):
            if not genes.alive[gene]:
                continue
            if genes.degree[gene] == 0:
                genes.alive[gene] = False
            elif needs.degree[_rarest(genes, needs, gene)] == 1:
                _choose(needs, genes, gene, chosen)
            elif (cost[_supersets(genes, needs, gene)] <= cost[gene]).any():
                _remove(genes, needs, gene)
        widest = (needs.degree * needs.alive).max()
        for need in range(len(needs.alive)):
            if needs.alive[need] and needs.degree[need] == 1:
                _choose(needs, genes, _rarest(needs, genes, need), chosen)
            elif needs.alive[need] and needs.degree[need] < widest:
                for implied in _supersets(needs, genes, need):
                    _remove(needs, genes, implied)


@kernel
def greedy_cover(needs: Side, genes: Side, cost: Floats, chosen: Mask) -> None:
    """Give up the gene that meets fewest open needs for its cost, and take the genes that this forces."""
    queue = [(genes.degree[gene] / cost[gene], gene) for gene in range(len(cost))]
    heapq.heapify(queue)
    while queue:
        _, gene = heapq.heappop(queue)
        if not genes.alive[gene]:
            continue
        _remove(genes, needs, gene)
        for need in _partners(genes, gene):
            if needs.alive[need] and needs.degree[need] == 1:
                forced = _rarest(needs, genes, need)
                met = _partners(genes, forced)[needs.alive[_partners(genes, forced)]]
                _choose(needs, genes, forced, chosen)
                for closed in met:
                    for other in _partners(needs, closed):
                        if genes.alive[other]:
                            heapq.heappush(queue, (genes.degree[other] / cost[other], other))


@kernel
def lower_bound(needs: Side, cost: Floats) -> float:
    """A feasible solution of the dual: each need in turn takes what is left of its cheapest gene's cost."""
    left, total = cost.copy(), 0.0
    crowding = np.bincount(needs.partners)
    rivalry = np.array([crowding[_partners(needs, need)].sum() for need in range(len(needs.alive))])
    for need in np.argsort(rivalry, kind="mergesort"):
        share = left[_partners(needs, need)].min()
        left[_partners(needs, need)] -= share
        total += share
    return total


@kernel
def _partners(own: Side, item: int) -> Ints:
    return own.partners[own.starts[item] : own.starts[item + 1]]


@kernel
def _rarest(own: Side, other: Side, item: int) -> int:
    """The item's live partner that has the fewest partners itself."""
    rarest = -1
    for partner in _partners(own, item):
        if other.alive[partner] and (rarest < 0 or other.degree[partner] < other.degree[rarest]):
            rarest = partner
    return rarest


@kernel
def _supersets(own: Side, other: Side, item: int) -> Ints:
    """The other live items that have every live partner of `item`: an intersection of sorted lists."""
    rarest = _rarest(own, other, item)
    found, count = _partners(other, rarest).copy(), 0
    for rival in found:
        found[count] = rival
        count += own.alive[rival] & (own.degree[rival] >= own.degree[item]) & (rival != item)
    for partner in _partners(own, item):
        if count > 0 and partner != rarest and other.alive[partner]:
            place, end, kept = other.starts[partner], other.starts[partner + 1], 0
            for rival in found[:count]:
                while place < end and other.partners[place] < rival:
                    place += 1
                if place < end and other.partners[place] == rival:
                    found[kept] = rival
                    kept += 1
            count = kept
    return found[:count]


@kernel
def _remove(own: Side, other: Side, item: int) -> None:
    own.alive[item] = False
    for partner in _partners(own, item):
        other.degree[partner] -= 1


@kernel
def _choose(needs: Side, genes: Side, gene: int, chosen: Mask) -> None:
    chosen[gene] = True
    _remove(genes, needs, gene)
    for need in _partners(genes, gene):
        if needs.alive[need]:
            _remove(needs, genes, need)

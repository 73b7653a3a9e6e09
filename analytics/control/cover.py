"""The cheapest set of genes that meets every need. Vertex covers and dominating sets are both of this kind."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from drivergraph.analytics.arrays import Floats, Mask
from drivergraph.analytics.control.reductions import greedy_cover, lower_bound, reduce_cover, side

_NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Effort:
    """HiGHS gets a problem if the reductions leave at most `exact_genes` genes, for `time_limit` seconds."""

    exact_genes: int
    time_limit: float


@dataclass(frozen=True, eq=False)
class Cover:
    """`gap` is (cost - proven lower bound) / cost, so 0 for a proven optimum."""

    chosen: Mask
    gap: float = 0.0
    timed_out: bool = False


def cheapest_cover(meets: csr_array, cost: Floats, effort: Effort) -> Cover:
    """`meets` is 0/1, needs by genes, with no empty row. Only a time-out makes the result unrepeatable."""
    needs, genes = side(meets), side(meets.T.tocsr())
    chosen = np.zeros(len(cost), dtype=bool)
    reduce_cover(needs, genes, cost, chosen)
    if not needs.alive.any():
        return Cover(chosen)
    settled = cost[chosen].sum()
    chosen[genes.alive], bound, timed_out = _solve_core(
        meets[needs.alive][:, genes.alive], cost[genes.alive], effort
    )
    total = cost[chosen].sum()
    excess = total - settled - bound
    return Cover(chosen, excess / total if excess > _NEGLIGIBLE else 0.0, timed_out)


def _solve_core(meets: csr_array, cost: Floats, effort: Effort) -> tuple[Mask, float, bool]:
    """Return the best cover found, a lower bound on the cost, and whether time ran out."""
    best, needs = np.zeros(len(cost), dtype=bool), side(meets)
    bound = lower_bound(needs, cost)
    greedy_cover(needs, side(meets.T.tocsr()), cost, best)
    if len(cost) > effort.exact_genes or cost[best].sum() - bound <= _NEGLIGIBLE:
        return best, bound, False

    from scipy.optimize import Bounds, LinearConstraint, milp

    result = milp(
        cost,
        constraints=LinearConstraint(meets, lb=1),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"time_limit": effort.time_limit, "mip_rel_gap": 0},
    )
    # Cut short, the solver's best is often worse than the greedy one.
    if result.x is not None and result.fun < cost[best].sum() - _NEGLIGIBLE:
        best = result.x > 0.5
    proven = cost[best].sum() if result.success else max(bound, result.mip_dual_bound or 0.0)
    return best, proven, not result.success

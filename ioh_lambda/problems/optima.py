"""The true optimum of an ioh problem. Three PBO functions declare a wrong one."""

import math
from typing import Any

import ioh
import numpy as np

_MIS, _QUEENS, _TRAP = 22, 23, 24
_BLOCK = 5

# Far below the gap between two values of these functions, and far above rounding.
_TOLERANCE = 1e-7


def known_optimum(problem: Any) -> float | None:
    """The value at which a run has solved this problem, or None if nobody knows it."""
    meta = problem.meta_data
    raw = _corrected(meta) if isinstance(problem, ioh.problem.PBO) else None
    if raw is not None:
        inverted = meta.optimization_type == ioh.OptimizationType.MIN
        scale, shift = _transformation(meta.instance)
        if inverted:
            return shift - scale * raw + _TOLERANCE
        return shift + scale * raw - _TOLERANCE
    declared = float(problem.optimum.y)
    return declared if math.isfinite(declared) else None


def _corrected(meta: Any) -> float | None:
    n = int(meta.n_variables)
    if meta.problem_id == _MIS and meta.instance > 1:
        return float(ioh.get_problem(_MIS, 1, n, ioh.ProblemClass.PBO).optimum.y)
    if meta.problem_id == _QUEENS:
        return {4: 1.0, 9: 2.0}.get(n)
    if meta.problem_id == _TRAP and n % _BLOCK:
        return _trap_optimum(n)
    return None


def _transformation(instance: int) -> tuple[float, float]:
    """The scale and the shift of a PBO instance's values. All functions share them."""
    one_bit = ioh.get_problem(1, instance, 1, ioh.ProblemClass.PBO)
    low, high = sorted([one_bit([0]), one_bit([1])])
    return high - low, low


def _trap_optimum(n: int) -> float:
    """ioh's last, short trap reads from bit 4m on, and so overlaps the m full ones."""
    blocks, rest = divmod(n, _BLOCK)
    first_shared = (_BLOCK - 1) * blocks
    # best[t] is the most that the full traps give with t ones among the bits of the last.
    best = np.full(n - first_shared + 1, -np.inf)
    best[: rest + 1] = first_shared // _BLOCK
    for block in range(first_shared // _BLOCK, blocks):
        shared = min(_BLOCK, (block + 1) * _BLOCK - first_shared)
        before = best.copy()
        best += (_BLOCK - 1) / _BLOCK
        for ones in range(1, shared + 1):
            value = 1 if ones == shared else (_BLOCK - 1 - ones) / _BLOCK
            best[ones:] = np.maximum(best[ones:], before[:-ones] + value)
    counts = np.arange(len(best))
    return float(np.max(best + np.where(counts == rest, 1, (rest - 1 - counts) / rest)))

"""Weighted partial MAX-SAT, and the planted formulas of Goldman and Punch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ioh_lambda.errors import InputError
from ioh_lambda.problems.clauses import Clauses
from ioh_lambda.problems.exact import Integers, require_exact
from ioh_lambda.problems.instances import Draws
from ioh_lambda.problems.kernel import Kernel
from ioh_lambda.problems.kernel_problem import KernelProblem
from ioh_lambda.problems.packed import PLANES, Packed, fits_packed

HARD = -1

# Which literals the planted point satisfies: one, two or three with chances 4/6, 1/6 and 1/6.
_PLANTED = np.array(
    [[1, 0, 0], [0, 1, 0], [0, 0, 1]] * 4 + [[1, 1, 0], [1, 0, 1], [0, 1, 1]] + [[1, 1, 1]] * 3,
    bool,
)


class Formula(NamedTuple):
    """Clause c has the next `lengths[c]` literals: ±k for variable k, from 1. HARD is a weight."""

    n: int
    literals: NDArray[np.int32]
    lengths: Integers
    weights: Integers


def max_sat_problem(
    formula: Formula, instance: int = 1, satisfied_by: ArrayLike | None = None
) -> KernelProblem:
    """Maximise the satisfied soft weight. `satisfied_by` is a point that breaks no clause.

    Each broken hard clause costs one more than all the soft weight, so its value is negative.
    """
    n, literals, lengths, weights = formula
    if len(literals) != lengths.sum() or not ((literals != 0) & (np.abs(literals) <= n)).all():
        raise InputError(f"the clauses must use up the literals, each of them ±1 to ±{n}")
    hard = weights == HARD
    soft_weight, hard_clauses = float(weights.sum(where=~hard, dtype=float)), int(hard.sum())
    require_exact(soft_weight)
    penalty = int(soft_weight) + 1
    if penalty * (hard_clauses + 1) >= 2**63:
        raise InputError("the soft weight times the number of hard clauses must be below 2^63")
    if hard_clauses:
        formula = formula._replace(weights=np.where(hard, penalty, weights))
    kernel = _kernel(formula, -penalty * hard_clauses)
    optimum = None if satisfied_by is None else soft_weight
    return KernelProblem(kernel, n, instance, optimum=optimum, optimum_x=satisfied_by)


def _kernel(formula: Formula, offset: int) -> Kernel:
    n, literals, lengths, weights = formula
    if not fits_packed(n, len(lengths)) or lengths.max() > PLANES or np.ptp(weights):
        return Clauses(*formula, offset)
    at_zeros = np.zeros((len(lengths), PLANES), bool)
    slots = np.flatnonzero(np.arange(PLANES) < lengths[:, None])
    at_zeros.flat[slots] = literals < 0
    return Packed(n, at_zeros, np.abs(literals) - 1, slots, offset, int(weights[0]))


def planted_3sat(n: int, clauses: int, instance: int) -> tuple[Formula, Integers]:
    """Clauses on three distinct uniform variables, and a uniform point that satisfies them."""
    draws = Draws("max3sat", n, clauses, instance)
    planted = draws.integers(0, 1, n)
    first, second, third = (draws.integers(0, n - 1 - taken, clauses) for taken in range(3))
    second += second >= first
    third += third >= np.minimum(first, second)
    third += third >= np.maximum(first, second)
    positions = np.stack([first, second, third], axis=1, dtype=np.int32)
    satisfied = _PLANTED[draws.integers(0, len(_PLANTED) - 1, clauses)]
    literals = np.where(satisfied == (planted == 1)[positions], positions + 1, -1 - positions)
    return Formula(n, literals.ravel(), np.full(clauses, 3), np.ones(clauses, np.int64)), planted

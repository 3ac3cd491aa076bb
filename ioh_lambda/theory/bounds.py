"""Hevia Fajardo and Sudholt's fitness-level bounds, with the explicit terms of their proofs."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ioh_lambda.errors import InputError


class Bound(NamedTuple):
    """Upper bounds. The start point is not counted."""

    evaluations: float
    generations: float


def growth(lam: float, to: float, F: float = 1.5) -> Bound:
    """Lemma 3.2: what the failures cost that take λ to at least `to`."""
    if not (F > 1 and 1 <= lam <= to):
        raise InputError("the bounds need F > 1 and 1 <= λ <= its target")
    step = F**0.25
    return Bound(4 * step / (step - 1) * to, math.ceil(4 * math.log(to / lam, F)))


def below_cap(d: int, cap: float, F: float = 1.5, as_printed: bool = False) -> Bound:
    """Lemma 3.3: all generations with λ below the cap, on a function with d non-optimal values.

    The paper counts 5d generations but charges 2d·cap evaluations, which runs do exceed. Unless
    `as_printed`, each of the 5d is charged in full.
    """
    first = growth(1, cap, F)
    later = 2 * d * cap if as_printed else 5 * d * 2 * math.ceil(cap)
    return Bound(first.evaluations + later, first.generations + 5 * d)


def vanilla_bound(chances: Iterable[float], n: int, d: int | None = None, F: float = 1.5) -> Bound:
    """Theorem 3.1, given for each level the (1+1) EA's chance to leave it.

    `d` is the number of non-optimal values, by default one for each level.
    """
    levels, waits = _waits(chances)
    below = below_cap(levels if d is None else d, n, F)
    at_cap = levels + waits / n
    return Bound(below.evaluations + 2 * n * at_cap, below.generations + at_cap)


def reset_bound(chances: Iterable[float], n: int, F: float = 1.5) -> Bound:
    """Theorem 7.1, given for each value the chance of an improvement within one cycle of λ."""
    _, cycles = _waits(chances)
    rise = growth(1, n, F)
    return Bound((rise.evaluations + 2 * n) * cycles, (rise.generations + 1) * cycles)


def _waits(chances: Iterable[float]) -> tuple[int, float]:
    given = list(chances)
    if not all(0 < chance <= 1 for chance in given):
        raise InputError("the chance to leave a level must be above 0 and at most 1")
    return len(given), math.fsum(1 / chance for chance in given)

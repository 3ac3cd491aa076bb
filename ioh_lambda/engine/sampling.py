"""Exact binomial and hypergeometric draws in constant expected time. Compiled code only."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.compiler.layout import Struct
from ioh_lambda.compiler.primitives import multiply_high
from ioh_lambda.control.randomness import Random
from ioh_lambda.problems.kernel import Bits

Floats = NDArray[np.float64]

# Inversion takes time in the mean, and its first term underflows from a mean of about 745.
_INVERT_BELOW = 14.0
_URN_DRAWS = 12
_NEGLIGIBLE = 2.0**-64

# The hat of Stadlober's ratio of uniforms: 2·sqrt(2/e) and 3 − 2·sqrt(3/e).
_HAT_SLOPE = 2 * math.sqrt(2 / math.e)
_HAT_BASE = 3 - 2 * math.sqrt(3 / math.e)


def below(rng: Random, bound: int) -> int:
    """A uniform whole number in 0..bound-1."""
    drawn: int = multiply_high(rng.word(), bound)
    return drawn


def choose_front(rng: Random, items: Bits, start: int, size: int, count: int) -> None:
    """Move a uniform subset of `count` among the `size` items at `start` to their front."""
    if 2 * count <= size:
        for i in range(start, start + count):
            j = i + below(rng, start + size - i)
            items[i], items[j] = items[j], items[i]
    else:
        for i in range(start + size - 1, start + count - 1, -1):
            j = start + below(rng, i + 1 - start)
            items[i], items[j] = items[j], items[i]


@dataclass
class Binomial(Struct):
    """A binomial law, set up once for many draws. A chance above 1/2 is drawn as its complement."""

    log_factorial: Floats
    trials: int = -1
    chance: float = 0.0
    odds: float = 0.0
    inverted: bool = False
    # The chances of at most 0..4, and of exactly 5.
    to_0: float = 0.0
    to_1: float = 0.0
    to_2: float = 0.0
    to_3: float = 0.0
    to_4: float = 0.0
    at_5: float = 0.0

    def set(self, trials: int, chance: float) -> None:
        if (trials == self.trials) & (chance == self.chance):
            return
        self.trials, self.chance = trials, chance
        rare = min(chance, 1 - chance)
        common = 1 - rare
        self.odds = odds = rare / common
        self.inverted = trials * rare < _INVERT_BELOW
        # ln(1 − rare), with the rounding of `common` put back. It is faster than log1p.
        at_0 = math.exp(trials * (math.log(common) + ((1 - common) - rare)))
        at_1 = at_0 * (odds * trials)
        at_2 = at_1 * (odds * (trials - 1) * (1 / 2))
        at_3 = at_2 * (odds * (trials - 2) * (1 / 3))
        at_4 = at_3 * (odds * (trials - 3) * (1 / 4))
        self.at_5 = at_4 * (odds * (trials - 4) * (1 / 5))
        self.to_0 = at_0
        self.to_1 = self.to_0 + at_1
        self.to_2 = self.to_1 + at_2
        self.to_3 = self.to_2 + at_3
        self.to_4 = self.to_3 + at_4

    def draw(self, rng: Random) -> int:
        if self.inverted:
            u = rng.random()
            if u < self.to_4:  # No branch depends on which of the common values it is.
                rare = (u >= self.to_0) + (u >= self.to_1) + (u >= self.to_2) + (u >= self.to_3)
            else:
                rare = self.invert(u - self.to_4, 5, self.at_5)
        else:
            rare = self.reject(rng)
        return self.trials - rare if self.chance > 0.5 else rare

    @out_of_line
    def draw_positive(self, rng: Random) -> int:
        """A draw conditioned on not being zero."""
        if self.inverted and self.chance <= 0.5:
            mass = 1 - self.to_0
            if mass < 0.01:
                mass = -math.expm1(self.trials * math.log1p(-self.chance))
            return self.invert(rng.random() * mass, 1, self.to_0 * self.trials * self.odds)
        drawn = 0
        while drawn == 0:
            drawn = self.draw(rng)
        return drawn

    def invert(self, u: float, k: int, term: float) -> int:
        """Search upward from k, whose chance is `term`. Rounding can carry u past the last term."""
        while u >= term > _NEGLIGIBLE * u:
            u -= term
            term *= (self.trials - k) / (k + 1) * self.odds
            k += 1
        return min(k, self.trials)

    @out_of_line
    def reject(self, rng: Random) -> int:
        rare = min(self.chance, 1 - self.chance)
        mean, mode = self.trials * rare, int((self.trials + 1) * rare)
        law = (self.trials, -1, 0, math.log(self.odds))
        return _ratio_of_uniforms(rng, self.log_factorial, law, mean, mean * (1 - rare), mode)


def hypergeometric(rng: Random, log_factorial: Floats, total: int, marked: int, drawn: int) -> int:
    """How many of `drawn` items are marked, when `marked` of `total` are."""
    if drawn <= 4:
        # Four draws of which some are void cost less than a loop whose end cannot be predicted.
        left = marked
        for taken in range(4):
            left -= (below(rng, total - taken) < left) & (taken < drawn)
        return marked - left
    if drawn <= _URN_DRAWS:
        return _urn(rng, total, marked, drawn)
    return _hypergeometric_of_many(rng, log_factorial, total, marked, drawn)


def _urn(rng: Random, total: int, marked: int, drawn: int) -> int:
    left = marked
    for taken in range(drawn):
        left -= below(rng, total - taken) < left
    return marked - left


@out_of_line
def _hypergeometric_of_many(
    rng: Random, log_factorial: Floats, total: int, marked: int, drawn: int
) -> int:
    # The law is symmetric in the two sets, and in each set and its complement.
    a, b = min(marked, total - marked), min(drawn, total - drawn)
    small, large = min(a, b), max(a, b)
    mean = small * (large / total)
    rest = total - small - large
    if small <= _URN_DRAWS:
        both = _urn(rng, total, large, small)
    elif mean < _INVERT_BELOW / 2:
        logs = log_factorial
        at_zero = math.exp(logs[total - small] + logs[total - large] - logs[rest] - logs[total])
        both, term = 0, 0.0
        while term <= 0:
            u, both, term = rng.random(), 0, at_zero
            while u >= term > 0:
                u -= term
                term *= (small - both) * (large - both) / ((both + 1) * (rest + both + 1))
                both += 1
    else:
        variance = mean * (1 - large / total) * (total - small) / (total - 1)
        mode = (small + 1) * (large + 1) // (total + 2)
        law = (small, large, rest, 0.0)
        both = _ratio_of_uniforms(rng, log_factorial, law, mean, variance, mode)
    if a != marked:
        both = b - both
    return marked - both if b != drawn else both


def _log_weight(logs: Floats, law: tuple[int, int, int, float], k: int) -> float:
    """The logarithm of a binomial (`large` < 0) or hypergeometric term, up to a constant."""
    size, large, rest, log_odds = law
    other = k * log_odds if large < 0 else -logs[large - k] - logs[rest + k]
    return float(other - logs[k] - logs[size - k])


def _ratio_of_uniforms(
    rng: Random,
    logs: Floats,
    law: tuple[int, int, int, float],
    mean: float,
    variance: float,
    mode: int,
) -> int:
    width = _HAT_SLOPE * math.sqrt(variance + 0.5) + _HAT_BASE
    peak = _log_weight(logs, law, mode)
    while True:
        u = rng.random()
        x = mean + 0.5 + width * (rng.random() - 0.5) / u
        if 0 <= x < law[0] + 1:
            k = int(x)
            height = _log_weight(logs, law, k) - peak
            # Accept if 2 ln u <= height. The two cheap bounds on 2 ln u settle most cases.
            if u * (4 - u) - 3 <= height or (u * (u - height) < 1 and 2 * math.log(u) <= height):
                return k

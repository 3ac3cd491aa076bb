"""Exact binomial and hypergeometric draws in constant expected time. Compiled code only."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.compiler.layout import Struct
from ioh_lambda.compiler.primitives import multiply_high
from ioh_lambda.control.randomness import Random

Floats = NDArray[np.float64]

_INVERSION, _TABLE, _REJECTION = range(3)

# Inversion takes time in the mean, and its first term underflows from a mean of about 745.
_INVERT_BELOW = 12.0
_NEGLIGIBLE = 2.0**-64

# Eleven standard deviations to either side fit in the table, and reach below _NEGLIGIBLE.
_TABLE_CELLS, _TABLE_VARIANCE, _GUIDE_CELLS = 1024, 1600.0, 128

# The hat of Stadlober's ratio of uniforms: 2·sqrt(2/e) and 3 − 2·sqrt(3/e).
_HAT_SLOPE = 2 * math.sqrt(2 / math.e)
_HAT_BASE = 3 - 2 * math.sqrt(3 / math.e)


def below(rng: Random, bound: int) -> int:
    """A uniform whole number in 0..bound-1."""
    drawn: int = multiply_high(rng.word(), bound)
    return drawn


@out_of_line
def marked_of(rng: Random, total: int, marked: int, drawn: int) -> int:
    """How many of the drawn items are marked, one by one."""
    left = marked
    for taken in range(drawn):
        left -= below(rng, total - taken) < left
    return marked - left


def marked_of_few(rng: Random, total: int, marked: int, drawn: int) -> int:
    """The same for at most four items. A void draw costs less than a branch."""
    left = marked
    for taken in range(4):
        left -= (below(rng, total - taken) < left) & (taken < drawn)
    return marked - left


def _log_complement(p: float) -> float:
    """ln(1 − p) to full precision, in a fraction of the time that log1p takes."""
    if p > 2.0**-5:
        return math.log(1 - p) + ((1 - (1 - p)) - p)
    square = p * p
    low = (1 + p * (1 / 2)) + square * (1 / 3 + p * (1 / 4))
    middle = (1 / 5 + p * (1 / 6)) + square * (1 / 7 + p * (1 / 8))
    high = (1 / 9 + p * (1 / 10)) + square * (1 / 11)
    fourth = square * square
    return -p * (low + fourth * (middle + fourth * high))


@dataclass
class CountLaw(Struct):
    """A binomial or hypergeometric law, set up once for a known number of draws.

    By symmetry a draw is `origin + direction·k`, for a k in 0..size that tends to be small. The
    chance of k+1 over that of k is odds·(size − k)/(k + 1), and for a hypergeometric law also
    (other − k)/(rest + k + 1).
    """

    log_factorial: Floats
    cumulative: Floats = field(default_factory=lambda: np.zeros(_TABLE_CELLS))
    guide: NDArray[np.int64] = field(default_factory=lambda: np.zeros(_GUIDE_CELLS, np.int64))
    chance: float = math.nan
    draws: int = 0

    origin: int = 0
    direction: int = 1
    size: int = 0
    odds: float = 0.0
    other: int = -1
    rest: int = 0

    method: int = _INVERSION
    mean: float = 0.0
    width: float = 0.0
    peak: float = 0.0
    log_odds: float = 0.0
    table_start: int = 0
    # The chances of at most 0..4, and of exactly 5.
    to_0: float = 0.0
    to_1: float = 0.0
    to_2: float = 0.0
    to_3: float = 0.0
    to_4: float = 0.0
    at_5: float = 0.0

    def set_binomial(self, trials: int, chance: float, draws: int) -> None:
        if (trials != self.size) | (chance != self.chance) | (draws != self.draws):
            self.new_binomial(trials, chance, draws)

    @out_of_line
    def new_binomial(self, trials: int, chance: float, draws: int) -> None:
        self.size, self.chance, self.draws, self.other = trials, chance, draws, -1
        self.origin, self.direction = (trials, -1) if chance > 0.5 else (0, 1)
        rare = min(chance, 1 - chance)
        common, mean = 1 - rare, trials * rare
        self.odds = odds = rare / common
        if self.inverts(mean, draws):
            at_0 = math.exp(trials * _log_complement(rare))
            self.set_first_terms(at_0, odds, odds, odds, odds, odds)
        else:
            self.set_around_mode(mean, mean * common, int((trials + 1) * rare), draws)

    @out_of_line
    def set_hypergeometric(self, total: int, marked: int, drawn: int, draws: int) -> None:
        """The marked among `drawn` of `total` items."""
        size, other = min(marked, total - marked), min(drawn, total - drawn)
        origin, direction = (other, -1) if size != marked else (0, 1)
        if other != drawn:
            origin, direction = marked - origin, -direction
        size, other = min(size, other), max(size, other)
        rest, mean = total - size - other, size * (other / total)
        self.origin, self.direction, self.size, self.other = origin, direction, size, other
        self.rest, self.odds, self.chance = rest, 1.0, math.nan
        if self.inverts(mean, draws):
            logs = self.log_factorial
            at_0 = math.exp((logs[total - size] - logs[total]) + (logs[total - other] - logs[rest]))
            self.set_first_terms(
                at_0, self.tilt(0), self.tilt(1), self.tilt(2), self.tilt(3), self.tilt(4)
            )
        else:
            variance = mean * (1 - other / total) * (total - size) / (total - 1)
            self.set_around_mode(mean, variance, (size + 1) * (other + 1) // (total + 2), draws)

    def inverts(self, mean: float, draws: int) -> bool:
        return mean < 2.5 or (mean < _INVERT_BELOW and draws < 12)

    def tilt(self, k: int) -> float:
        return self.odds if self.other < 0 else (self.other - k) / (self.rest + k + 1)

    def ratio(self, k: int) -> float:
        return self.tilt(k) * (self.size - k) / (k + 1)

    def set_first_terms(
        self, at_0: float, tilt_0: float, tilt_1: float, tilt_2: float, tilt_3: float, tilt_4: float
    ) -> None:
        size = self.size
        times_1 = tilt_0 * size
        times_2 = times_1 * (tilt_1 * (size - 1) * (1 / 2))
        times_3 = times_2 * (tilt_2 * (size - 2) * (1 / 3))
        times_4 = times_3 * (tilt_3 * (size - 3) * (1 / 4))
        self.method, self.to_0 = _INVERSION, at_0
        self.to_1 = at_0 * (1 + times_1)
        self.to_2 = at_0 * (1 + times_1 + times_2)
        self.to_3 = at_0 * (1 + times_1 + times_2 + times_3)
        self.to_4 = at_0 * (1 + times_1 + times_2 + times_3 + times_4)
        self.at_5 = at_0 * (times_4 * (tilt_4 * (size - 4) * (1 / 5)))

    @out_of_line
    def set_around_mode(self, mean: float, variance: float, mode: int, draws: int) -> None:
        if variance < _TABLE_VARIANCE and draws >= 8 + 1.5 * math.sqrt(variance):
            self.tabulate(mode)
            return
        self.method, self.mean, self.log_odds = _REJECTION, mean, math.log(self.odds)
        self.width = _HAT_SLOPE * math.sqrt(variance + 0.5) + _HAT_BASE
        self.peak = self.log_weight(mode)

    def tabulate(self, mode: int) -> None:
        first, term = mode, 1.0
        while first > 0 and term > _NEGLIGIBLE:
            first -= 1
            term *= 1 / self.ratio(first)
        cells, total = 0, 0.0
        while cells < _TABLE_CELLS and (first + cells <= mode or term > _NEGLIGIBLE):
            total += term
            self.cumulative[cells] = total
            term *= self.ratio(first + cells)
            cells += 1
        self.method, self.table_start, self.peak = _TABLE, first, total
        self.cumulative[cells - 1] = math.inf
        cell = 0
        for index in range(_GUIDE_CELLS):
            while self.cumulative[cell] <= total * (index / _GUIDE_CELLS):
                cell += 1
            self.guide[index] = cell

    def draw(self, rng: Random) -> int:
        u = rng.random()
        if self.method == _INVERSION:
            if u < self.to_4:  # No branch depends on which of the common values it is.
                k = (u >= self.to_0) + (u >= self.to_1) + (u >= self.to_2) + (u >= self.to_3)
            else:
                k = self.invert(u - self.to_4, 5, self.at_5)
        elif self.method == _TABLE:
            cell = np.uint64(self.guide[np.uint64(u * _GUIDE_CELLS)])
            cell += np.uint64(self.cumulative[cell] <= u * self.peak)
            while self.cumulative[cell] <= u * self.peak:
                cell += np.uint64(1)
            k = self.table_start + np.int64(cell)  # type: ignore[assignment]
        else:
            k = self.reject(rng, u)
        return self.origin + self.direction * k

    @out_of_line
    def draw_positive(self, rng: Random) -> int:
        """A binomial draw, conditioned on not being zero."""
        if self.method == _INVERSION and self.direction > 0:
            mass = 1 - self.to_0
            if mass < 0.01:
                mass = -math.expm1(self.size * math.log1p(-self.chance))
            return self.invert(rng.random() * mass, 1, self.to_0 * self.ratio(0))
        drawn = 0
        while drawn == 0:
            drawn = self.draw(rng)
        return drawn

    @out_of_line
    def invert(self, u: float, k: int, term: float) -> int:
        """Search upward from k, whose chance is `term`. Rounding can carry u past the last term."""
        while u >= term > _NEGLIGIBLE * u:
            u -= term
            term *= self.ratio(k)
            k += 1
        return min(k, self.size)

    def log_weight(self, k: int) -> float:
        """The logarithm of the chance of k, up to a constant."""
        logs, other = self.log_factorial, self.other
        tilt = k * self.log_odds if other < 0 else -logs[other - k] - logs[self.rest + k]
        return float(tilt - logs[k] - logs[self.size - k])

    @out_of_line
    def reject(self, rng: Random, u: float) -> int:
        while True:
            x = self.mean + 0.5 + self.width * (rng.random() - 0.5) / u
            if 0 <= x < self.size + 1:
                height = self.log_weight(int(x)) - self.peak
                # Accept if 2 ln u <= height. Two cheap bounds on 2 ln u settle most cases.
                if u * (4 - u) - 3 <= height or (
                    u * (u - height) < 1 and 2 * math.log(u) <= height
                ):
                    return int(x)
            u = rng.random()

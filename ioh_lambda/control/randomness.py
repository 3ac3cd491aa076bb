"""Random numbers that are the same in compiled and in plain Python code."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ioh_lambda.compiler.entry import compile_entry
from ioh_lambda.compiler.layout import Struct, address, mirror, read_only
from ioh_lambda.errors import InputError

_GUIDE_CELLS = 1024
LARGEST_POWER_LAW = 10**8

SEED_BYTES = 32


class Distribution(Struct):
    """A finite table of values, each drawn with a probability proportional to its weight."""

    def __init__(self, values: ArrayLike, weights: ArrayLike) -> None:
        self.values = read_only(values)
        masses = np.asarray(weights, float)
        if masses.ndim != 1 or masses.shape != self.values.shape:
            raise InputError("a distribution needs a list of values and one weight for each")
        if not (np.all(masses >= 0) and 0 < masses.sum() < math.inf):
            raise InputError("a distribution needs finite weights, none negative and not all zero")
        self.probabilities = read_only(masses / masses.sum())
        cumulative = np.cumsum(masses)
        self.cumulative = read_only(cumulative / cumulative[-1])
        cells = np.arange(_GUIDE_CELLS + 1) / _GUIDE_CELLS
        self.guide = read_only(np.searchsorted(self.cumulative[:-1], cells, side="right"))

    def __deepcopy__(self, _memo: object) -> "Distribution":
        return self


@functools.lru_cache(maxsize=16)
def power_law(beta: float, upper: int) -> Distribution:
    """The distribution that gives each i in 1..upper the weight i^-β."""
    if not 1 <= upper <= LARGEST_POWER_LAW:
        raise InputError(f"a power law needs an upper end in 1..{LARGEST_POWER_LAW}, not {upper}")
    values = np.arange(1, int(upper) + 1)
    return Distribution(values, values ** -float(beta))


@dataclass
class Random(Struct):
    """A stream of Chris Doty-Humphrey's SFC64 generator."""

    a: np.uint64 = np.uint64(0)  # noqa: RUF009
    b: np.uint64 = a
    c: np.uint64 = a
    counter: np.uint64 = a

    def word(self) -> np.uint64:
        """64 random bits."""
        result = self.a + self.b + self.counter
        self.counter += np.uint64(1)
        self.a = self.b ^ (self.b >> 11)
        self.b = self.c + (self.c << 3)
        self.c = ((self.c << 24) | (self.c >> 40)) + result
        return result

    def random(self) -> float:
        """A uniform float in [0, 1)."""
        return float(np.int64(self.word() >> 11)) * 2.0**-53

    def integers(self, low: int, high: int) -> int:
        """A uniform whole number with low <= result < high."""
        if high <= low:
            raise ValueError("rng.integers(low, high) needs low < high")
        return low + int(self.random() * (high - low))

    def normal(self, mean: float = 0.0, sd: float = 1.0) -> float:
        """A normally distributed float (Box and Muller)."""
        radius = math.sqrt(-2 * math.log(1 - self.random()))
        return mean + sd * radius * math.cos(2 * math.pi * self.random())

    def draw(self, distribution: Distribution) -> Any:
        """One value of a finite distribution."""
        u = self.random()
        cell = int(u * _GUIDE_CELLS)
        low, high = distribution.guide[cell], distribution.guide[cell + 1]
        while low < high:
            middle = (low + high) >> 1
            if distribution.cumulative[middle] > u:
                high = middle
            else:
                low = middle + 1
        return distribution.values[low].item()


@dataclass
class _Drawn(Struct):
    word: np.uint64 = np.uint64(0)  # noqa: RUF009


def _draw_word(stream: Random, drawn: _Drawn) -> None:
    drawn.word = stream.word()


class InterpretedRandom(Random):
    """A mirrored stream, for code that runs as plain Python."""

    def __init__(self, stream: Random) -> None:
        self._stream, self._drawn = stream, mirror(_Drawn())
        entry = compile_entry(_draw_word, stream, self._drawn)
        self._advance = functools.partial(entry.call, address(stream), address(self._drawn))

    def word(self) -> np.uint64:
        self._advance()
        return np.uint64(self._drawn.word)

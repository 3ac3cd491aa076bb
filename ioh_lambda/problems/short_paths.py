"""Wegener's functions around the path P_i = 1^i 0^(n-i): SPP, MPT, PJ and PT."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.compiler.layout import read_only
from ioh_lambda.problems.exact import Integers
from ioh_lambda.problems.kernel import Bits, Kernel, flip

# Over the ones of a point: their number, their positions, and their two `marks`.
Sums = tuple[int, int, int, int]


class ShortPath(Kernel):
    """`on_path[i]` at P_i, and the number of zeros elsewhere."""

    def __init__(self, on_path: ArrayLike) -> None:
        self.on_path = read_only(on_path, np.int64)
        self.n = len(self.on_path) - 1
        self.ones = self.spread = self.first = self.second = 0

    def marks(self, position: int) -> tuple[int, int]:
        """Two weights of a position, whose sums a subclass needs."""
        return 0, 0

    def off_path(self, x: Bits, flips: Bits, sums: Sums) -> int:
        return self.n - sums[0]

    def evaluate(self, x: Bits) -> float:
        sums = 0, 0, 0, 0
        for position in range(len(x)):
            sums = self.added(sums, position, x[position])
        self.ones, self.spread, self.first, self.second = sums
        return self.score(x, x[:0])

    def score(self, x: Bits, flips: Bits) -> float:
        sums = self.sums_after(x, flips)
        if sums[1] == _least_spread(sums[0]):
            return float(self.on_path[sums[0]])
        return float(self.off_path(x, flips, sums))

    def commit(self, x: Bits, flips: Bits) -> None:
        self.ones, self.spread, self.first, self.second = self.sums_after(x, flips)

    def sums_after(self, x: Bits, flips: Bits) -> Sums:
        sums = self.ones, self.spread, self.first, self.second
        for index in range(len(flips)):
            sums = self.added(sums, flips[index], 1 - 2 * x[flips[index]])
        return sums

    def added(self, sums: Sums, position: int, step: int) -> Sums:
        ones, spread, first, second = sums
        one, other = self.marks(position)
        return ones + step, spread + step * position, first + step * one, second + step * other


def _least_spread(ones: int) -> int:
    """The sum of the positions of a prefix of ones. Any other point with as many has more."""
    return ones * (ones - 1) >> 1


def _path_with_holes(n: int) -> Integers:
    values, spacing = n + np.arange(n + 1), math.isqrt(n)
    values[math.ceil(n / 4) + spacing * np.arange(1, spacing // 5 + 1)] = 0
    values[n] = 3 * n
    return values


class PlateausAndTraps(ShortPath):
    """MPT. Before each hole, a plateau of ones at the right end leads to a trap."""

    def __init__(self, n: int) -> None:
        super().__init__(_path_with_holes(n))
        self.plateau = math.isqrt(math.isqrt(n))

    def marks(self, position: int) -> tuple[int, int]:
        in_tail = int(position >= self.n - self.plateau)
        return in_tail, in_tail * position

    def off_path(self, x: Bits, flips: Bits, sums: Sums) -> int:
        ones, spread, tail, tail_spread = sums
        head = ones - tail
        is_prefix = spread - tail_spread == _least_spread(head)
        is_suffix = tail_spread == tail * (self.n - tail) + _least_spread(tail)
        if is_prefix and is_suffix and self.on_path[head + 1] == 0:
            return 2 * self.n if tail == self.plateau else self.n + head
        return self.n - ones


class PathToJump(ShortPath):
    """PJ. The path leads down from n/4 ones to none, k bits away from the optima."""

    def __init__(self, n: int) -> None:
        self.k, self.quarter = (n - 1).bit_length(), n // 4
        ones = np.arange(n + 1)
        cases = [ones < self.quarter, ones == self.quarter]
        super().__init__(np.select(cases, [2 * n - ones, n + ones], n - ones))

    def marks(self, position: int) -> tuple[int, int]:
        return int(position < self.k), int(position < self.quarter)

    def off_path(self, x: Bits, flips: Bits, sums: Sums) -> int:
        ones, _, in_first_k, in_first_quarter = sums
        if ones == self.k and in_first_k == 0:
            return 3 * self.n
        if ones == self.quarter:
            return self.n + in_first_quarter
        return ones if ones < self.quarter else self.n - ones


class PathWithTrap(ShortPath):
    """PT. The trap is at least n/16 from the path, and at most n/8 from its middle half.

    A flip changes either distance by at most 1, so only a point near the trap's edge is read whole.
    """

    def __init__(self, n: int) -> None:
        super().__init__(_path_with_holes(n))
        # The distances of an earlier parent, and the flips since.
        self.to_path = self.to_middle = self.drift = 0

    def evaluate(self, x: Bits) -> float:
        self.to_path, self.to_middle = _distances(x, x[:0])
        self.drift = 0
        return ShortPath.evaluate(self, x)

    def commit(self, x: Bits, flips: Bits) -> None:
        ShortPath.commit(self, x, flips)
        self.drift += len(flips)
        if 128 * self.drift > self.n:
            self.to_path, self.to_middle = _distances(x, flips)
            self.drift = 0

    def off_path(self, x: Bits, flips: Bits, sums: Sums) -> int:
        slack = self.drift + len(flips)
        trapped = self.in_trap(self.to_path + slack, self.to_middle - slack)
        if trapped and not self.in_trap(self.to_path - slack, self.to_middle + slack):
            trapped = self.in_trap(*_distances(x, flips))
        return 2 * self.n if trapped else self.n - sums[0]

    def in_trap(self, to_path: int, to_middle: int) -> bool:
        return 16 * to_path >= self.n and 8 * to_middle <= self.n


@out_of_line
def _distances(x: Bits, flips: Bits) -> tuple[int, int]:
    """The offspring's least distance to any P_i, and to those with n/4 ≤ i ≤ 3n/4."""
    flip(x, flips)
    n, ones, to_path, to_middle = len(x), 0, 0, len(x)
    for i in range(1, n + 1):
        ones += x[i - 1]
        beyond_p0 = i - 2 * ones  # H(x, P_i) − H(x, P_0)
        to_path = min(to_path, beyond_p0)
        if n <= 4 * i <= 3 * n:
            to_middle = min(to_middle, beyond_p0)
    flip(x, flips)
    return ones + to_path, ones + to_middle

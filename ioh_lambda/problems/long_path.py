"""The long k-path."""

import numpy as np

from ioh_lambda.compiler.layout import read_only
from ioh_lambda.errors import InputError
from ioh_lambda.problems.exact import require_exact
from ioh_lambda.problems.kernel import Bits, Kernel
from ioh_lambda.problems.kernel_problem import KernelProblem


class LongPath(Kernel):
    """The bits are blocks of k, and a last bit. On the path, every block reads 0..01..1."""

    def __init__(self, n: int, k: int) -> None:
        self.n, self.k, self.ones = n, k, 0
        self.block_ones = np.zeros(n // k + 1, np.int64)
        self.blocks = read_only(np.arange(n) // k, np.uint32)
        self.disorder = 0

    def evaluate(self, x: Bits) -> float:
        self.ones = self.disorder = 0
        for block in range(len(self.block_ones)):
            self.block_ones[block] = 0
        for position in range(len(x)):
            if x[position]:
                self.count(position, 1)
        return self.value()

    def score(self, x: Bits, flips: Bits) -> float:
        self.commit(x, flips)
        value = self.value()
        for index in range(len(flips)):
            self.count(flips[index], 2 * x[flips[index]] - 1)
        return value

    def commit(self, x: Bits, flips: Bits) -> None:
        for index in range(len(flips)):
            self.count(flips[index], 1 - 2 * x[flips[index]])

    def count(self, position: int, step: int) -> None:
        """Add a one, or remove it. `disorder` is the number of pairs 1..0 within the blocks."""
        block = self.blocks[position]
        bits_to_the_right = min((block + 1) * self.k, self.n) - 1 - position
        other_ones = self.block_ones[block] - (step < 0)
        self.disorder += step * (bits_to_the_right - other_ones)
        self.block_ones[block] += step
        self.ones += step

    def value(self) -> float:
        place = self.place() if self.disorder == 0 else -1
        if place >= 0:
            return float(self.n * self.n + 1 + place)
        return float(self.n * self.n - self.ones - (self.n - 1) * self.block_ones[0])

    def place(self) -> int:
        """The index on the path of a point whose blocks are sorted, or -1."""
        last = len(self.block_ones) - 1
        place: int = self.block_ones[last]
        length = 2
        for block in range(last - 1, -1, -1):
            ones = self.block_ones[block]
            if ones == self.k:
                place = 2 * length + self.k - 2 - place
            elif ones and place != length - 1:
                return -1
            else:
                place += ones
            length = 2 * length + self.k - 1
        return place


def long_path_problem(n: int, k: int) -> KernelProblem:
    blocks, rest = divmod(n - 1, k)
    if rest or not blocks:
        raise InputError(f"a long path needs n = 1 + a multiple of k, not n={n} with k={k}")
    optimum = n * n + (k + 1) * 2 ** min(blocks, 64) - k + 1
    require_exact(optimum)
    return KernelProblem(LongPath(n, k), n, optimum=optimum, optimum_x=np.arange(n) < k)

"""Functions that depend only on the number of ones."""

import numpy as np
from numpy.typing import ArrayLike

from ioh_lambda.compiler.layout import read_only
from ioh_lambda.errors import InputError
from ioh_lambda.problems.kernel import Bits, Kernel
from ioh_lambda.problems.kernel_problem import KernelProblem


class Unitation(Kernel):
    """The value of a point with i ones is `table[i]`."""

    def __init__(self, table: ArrayLike) -> None:
        self.table = read_only(table, float)
        self.ones = 0

    def evaluate(self, x: Bits) -> float:
        self.ones = 0
        for position in range(len(x)):
            self.ones += x[position]
        return float(self.table[self.ones])

    def score(self, x: Bits, flips: Bits) -> float:
        return float(self.table[self.ones_after(x, flips)])

    def commit(self, x: Bits, flips: Bits) -> None:
        self.ones = self.ones_after(x, flips)

    def ones_after(self, x: Bits, flips: Bits) -> int:
        lost = 0
        for index in range(len(flips)):
            lost += x[flips[index]]
        return self.ones + len(flips) - 2 * lost


def unitation_problem(table: ArrayLike, maximise: bool = True) -> KernelProblem:
    """The problem on n bits whose value at i ones is the i-th of these n+1 numbers."""
    kernel = Unitation(table)
    if kernel.table.ndim != 1 or len(kernel.table) < 2 or not np.isfinite(kernel.table).all():
        raise InputError("a function of the number of ones needs a list of n+1 finite numbers")
    n = len(kernel.table) - 1
    ones = kernel.table.argmax() if maximise else kernel.table.argmin()
    optimum = float(kernel.table[ones])
    return KernelProblem(kernel, n, 1, maximise, optimum, optimum_x=np.arange(n) < ones)

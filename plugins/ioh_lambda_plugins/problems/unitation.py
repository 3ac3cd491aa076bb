"""Functions of the number of ones."""

import numpy as np

from ioh_lambda import KernelProblem, SizedProblem, setting, unitation_problem


class OneMax(SizedProblem):
    """The number of ones."""

    def build(self, instance: int) -> KernelProblem:
        return unitation_problem(np.arange(self.n + 1))


class Jump(SizedProblem):
    """k plus the number of ones, with a valley of width k before the optimum.

    With more than n-k and fewer than n ones, the value is the number of zeros. Section 2.3 of
    Hevia Fajardo and Sudholt (2022).
    """

    k: int = setting(at_least=1, at_most="n", doc="the size of the jump")

    def build(self, instance: int) -> KernelProblem:
        ones = np.arange(self.n + 1)
        in_valley = (self.n - self.k < ones) & (ones < self.n)
        return unitation_problem(np.where(in_valley, self.n - ones, self.k + ones))


class Trap(SizedProblem):
    """The number of ones, but n+1 at the all-zeros string.

    Section 2.3 of Hevia Fajardo and Sudholt (2022).
    """

    def build(self, instance: int) -> KernelProblem:
        return unitation_problem(np.append(self.n + 1, np.arange(1, self.n + 1)))


class WegenerJump(SizedProblem):
    """Wegener's JUMP: as `jump`, but without the m added outside the valley."""

    m: int = setting(at_least=1, at_most="n/2", doc="the size of the jump")

    def build(self, instance: int) -> KernelProblem:
        ones = np.arange(self.n + 1)
        in_valley = (self.n - self.m < ones) & (ones < self.n)
        return unitation_problem(np.where(in_valley, self.n - ones, ones))


class WegenerTrap(SizedProblem):
    """Wegener's TRAP: minus the number of ones, but 1 at the all-ones string."""

    def build(self, instance: int) -> KernelProblem:
        return unitation_problem(np.append(-np.arange(self.n), 1))


class HardSquare(SizedProblem):
    """Wegener's hard square of a linear function, (|x| − n/2 + 1/3)², times 36.

    The factor keeps the values whole. The all-zeros string is a trap with the value (3n − 2)².
    """

    def build(self, instance: int) -> KernelProblem:
        return unitation_problem((6 * np.arange(self.n + 1) - 3 * self.n + 2) ** 2)

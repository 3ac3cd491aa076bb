"""Wegener's functions with a path to the optimum. P_i is i ones followed by zeros."""

import numpy as np

from ioh_lambda import Kernel, KernelProblem, SizedProblem, setting
from ioh_lambda.problems import (
    LARGEST_N,
    PathToJump,
    PathWithTrap,
    PlateausAndTraps,
    Prefix,
    ShortPath,
    long_path_problem,
)


def _ending_at_all_ones(kernel: Kernel, n: int, optimum: int) -> KernelProblem:
    return KernelProblem(kernel, n, optimum=optimum, optimum_x=np.ones(n))


class LeadingOnes(SizedProblem):
    """The length of the longest prefix of ones."""

    def build(self, instance: int) -> KernelProblem:
        return _ending_at_all_ones(Prefix(), self.n, self.n)


class LongPath(SizedProblem):
    """The long k-path: unimodal, with no shortcut of fewer than k bits. k must divide n − 1.

    k = 2 is Horn, Goldberg and Deb's long path. Our reading: Wegener gives no formula, so this is
    the standard recursive construction. Point i of the path has the value n² + 1 + i.
    """

    k: int = setting(2, at_least=2, below="n", doc="the least number of bits in a shortcut")

    def build(self, instance: int) -> KernelProblem:
        return long_path_problem(self.n, self.k)


class SPP(SizedProblem):
    """Short path on a plateau: n at each P_i, 2n at all ones, and else the number of zeros."""

    def build(self, instance: int) -> KernelProblem:
        on_path = np.append(np.full(self.n, self.n), 2 * self.n)
        return _ending_at_all_ones(ShortPath(on_path), self.n, 2 * self.n)


class MPT(SizedProblem):
    """Multiple plateaus and traps: a rising path with holes, and a way into a trap before each.

    A trap has the value 2n and the optimum 3n. The effect needs n ≥ 81. Our reading: the holes are
    at ⌈n/4⌉ + t⌊√n⌋ for t = 1..⌊√n⌋/5, and the way to a trap has ⌊n^(1/4)⌋ steps.
    """

    n: int = setting(at_least=25, at_most=LARGEST_N, doc="the number of bits")

    def build(self, instance: int) -> KernelProblem:
        return _ending_at_all_ones(PlateausAndTraps(self.n), self.n, 3 * self.n)


class PJ(SizedProblem):
    """Path and jump: a path down to all zeros, and from there a jump of k = ⌈log₂ n⌉ bits.

    Every point with k ones, none of them among the first k bits, has the optimal value 3n.
    """

    n: int = setting(at_least=24, at_most=LARGEST_N, doc="the number of bits")

    def build(self, instance: int) -> KernelProblem:
        kernel = PathToJump(self.n)
        best = np.arange(self.n) >= self.n - kernel.k
        return KernelProblem(kernel, self.n, optimum=3 * self.n, optimum_x=best)


class PT(SizedProblem):
    """Path and trap: a rising path with holes, and a trap that only large mutations reach.

    The trap has the value 2n and the optimum 3n. The effect needs n ≥ 192. Our reading: the holes
    are those of `mpt`, and the trap is at least n/16 from the path and at most n/8 from its
    middle half.
    """

    n: int = setting(at_least=25, at_most=LARGEST_N, doc="the number of bits")

    def build(self, instance: int) -> KernelProblem:
        return _ending_at_all_ones(PathWithTrap(self.n), self.n, 3 * self.n)

"""Partition, spin glasses and MAX-SAT. Section 8.3 of Hevia Fajardo and Sudholt (2022)."""

import math

from ioh_lambda import InputError, KernelProblem, SizedProblem, setting
from ioh_lambda.problems import (
    LARGEST_N,
    MOST_CLAUSES,
    Draws,
    FileProblem,
    GraphFormat,
    InstancedProblem,
    ListFormat,
    Source,
    max_sat_problem,
    partition_problem,
    planted_3sat,
    random_torus,
    read_formula,
    read_spin_glass,
    read_weights,
)


class Partition(FileProblem):
    """Split weights into two sides, and minimise the heavier.

    With n, the weights are uniform in [0, 1), and a run is solved when it is as good as Longest
    Processing Time. A file has no target.
    """

    n: int | None = setting(None, at_least=1, at_most=LARGEST_N, doc="the number of weights")
    file = None
    format: ListFormat | None = setting(None, doc="whether the file starts with the count")

    def generate(self, n: int, instance: int) -> KernelProblem:
        weights = Draws("partition", n, instance).reals(n)
        return partition_problem(weights, instance, aim_at_greedy=True)

    def read(self, source: Source) -> KernelProblem:
        return partition_problem(read_weights(source, self.format))


class Ising(FileProblem):
    """Minimise a spin glass's energy −Σ J·s_i·s_j, or with format=rudy maximise a cut.

    With n, the couplings are ±1 on a square torus. The ground energy is known up to n = 121, and
    for P3's files.
    """

    n: int | None = setting(None, at_least=4, at_most=LARGEST_N, doc="a square number of spins")
    file = None
    format: GraphFormat | None = setting(None, doc="the file's format; only p3 is detected")

    def generate(self, n: int, instance: int) -> KernelProblem:
        side = math.isqrt(n)
        if side * side != n:
            raise InputError(f"a torus needs a square n such as {side**2} or {(side + 1) ** 2}")
        return random_torus(side, instance)

    def read(self, source: Source) -> KernelProblem:
        return read_spin_glass(source, self.format)


class Max3Sat(InstancedProblem, SizedProblem):
    """The number of satisfied clauses of a random 3-CNF formula with a planted solution."""

    n: int = setting(at_least=3, at_most=LARGEST_N, doc="the number of variables")
    ratio: float = setting(4.27, above=0, at_most=f"{MOST_CLAUSES}/n", doc="clauses per variable")

    def build(self, instance: int) -> KernelProblem:
        # 4.27 · 100 is 426.99999999999994 in doubles.
        clauses = math.floor(round(self.ratio * self.n, 6))
        formula, planted = planted_3sat(self.n, clauses, instance)
        return max_sat_problem(formula, instance, satisfied_by=planted)


class MaxSat(FileProblem):
    """The satisfied soft weight of a DIMACS CNF or WCNF file. It has no target.

    A point that breaks a hard clause has a negative value, and is worse than all that break fewer.
    """

    def read(self, source: Source) -> KernelProblem:
        return max_sat_problem(read_formula(source))

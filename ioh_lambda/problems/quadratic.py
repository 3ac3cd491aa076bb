"""Polynomials of degree two: quadratic functions, Ising energies and cuts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ioh_lambda.compiler.layout import read_only
from ioh_lambda.errors import InputError
from ioh_lambda.problems.exact import Integers, fixed_point
from ioh_lambda.problems.incidence import by_position
from ioh_lambda.problems.kernel import Bits, Kernel
from ioh_lambda.problems.kernel_problem import KernelProblem
from ioh_lambda.problems.packed import PLANES, Packed, fits_packed


class Graph(NamedTuple):
    """Weighted pairs of positions, which count from 0. A pair (i, i) weighs bit i alone."""

    n: int
    pairs: Integers
    weights: NDArray[np.float64] | Integers


class Quadratic(Kernel):
    """(constant + Σ singles[i]·x_i + Σ weights[e]·x_i·x_j over pairs e of i ≠ j) / scale."""

    def __init__(
        self, constant: int, singles: Integers, pairs: Integers, weights: Integers, scale: float
    ) -> None:
        n, ends = len(singles), pairs.ravel()
        self.starts, end = by_position(n, ends, np.arange(len(ends), dtype=np.uint32))
        self.neighbours = read_only(ends[end ^ 1], np.uint32)
        self.weights, self.singles = read_only(weights[end >> 1]), read_only(singles)
        self.constant, self.scale, self.total = constant, scale, 0
        # slopes[i] is what bit i adds when it is set, with the parent's other bits as they are.
        self.slopes = np.zeros(n, np.int64)
        # ±1 at the flips that `score` has made so far.
        self.steps = np.zeros(n, np.int8)

    def evaluate(self, x: Bits) -> float:
        self.total = self.constant
        for position in range(len(x)):
            self.slopes[position] = self.singles[position]
        for position in range(len(x)):
            if x[position]:
                self.move(position, 1)
        return self.total / self.scale

    def score(self, x: Bits, flips: Bits) -> float:
        total, steps = self.total, self.steps
        for index in range(len(flips)):
            position = np.uint32(flips[index])
            slope, step = self.slopes[position], 1 - 2 * x[position]
            if index:
                for edge in range(self.starts[position], self.starts[position + 1]):
                    slope += self.weights[edge] * steps[self.neighbours[edge]]
            total += step * slope
            steps[position] = step
        for index in range(len(flips)):
            steps[np.uint32(flips[index])] = 0
        return total / self.scale

    def commit(self, x: Bits, flips: Bits) -> None:
        for index in range(len(flips)):
            self.move(flips[index], 1 - 2 * x[flips[index]])

    def move(self, position: int, step: int) -> None:
        self.total += step * self.slopes[position]
        slopes, neighbours, weights = self.slopes, self.neighbours, self.weights
        for edge in range(self.starts[position], self.starts[position + 1]):
            slopes[neighbours[edge]] += step * weights[edge]


def quadratic_problem(
    graph: Graph, constant: float = 0, instance: int = 1, optimum_x: ArrayLike | None = None
) -> KernelProblem:
    """Maximise the constant plus Σ w·x_i·x_j. With no negative weight, all ones are optimal."""
    units, scale = fixed_point(np.append(constant, graph.weights))
    offset, units = int(units[0]), units[1:]
    singles, pairs, weights = _split(graph, units)
    kernel = Quadratic(offset, singles, pairs, weights, scale)
    if optimum_x is None and (units < 0).any():
        return KernelProblem(kernel, graph.n, instance)
    best = np.ones(graph.n, bool) if optimum_x is None else np.asarray(optimum_x, bool)
    optimum = (offset + int(units @ best[graph.pairs].all(axis=1))) / scale
    return KernelProblem(kernel, graph.n, instance, optimum=optimum, optimum_x=best)


def ising_problem(
    graph: Graph, instance: int = 1, ground_state: ArrayLike | None = None
) -> KernelProblem:
    """Minimise −Σ J·s_i·s_j − Σ h·s_i, where s = 2x − 1 and a pair (i, i) is the field h."""
    units, scale = fixed_point(graph.weights)
    fields, pairs, couplings = _split(graph, units)
    # s_i·s_j = 1 − 2·[the ends differ]
    constant = int(fields.sum() - couplings.sum())
    kernel = _cut_kernel(constant, -2 * fields, pairs, 2 * couplings, scale)
    if ground_state is None:
        return KernelProblem(kernel, graph.n, instance, maximise=False)
    spins = 2 * np.asarray(ground_state, np.int64) - 1
    energy = -int(couplings @ spins[pairs].prod(axis=1) + fields @ spins) / scale
    return KernelProblem(kernel, graph.n, instance, False, energy, ground_state)


def max_cut_problem(graph: Graph, instance: int = 1) -> KernelProblem:
    """Maximise the weight of the edges whose ends differ."""
    units, scale = fixed_point(graph.weights)
    loops, pairs, weights = _split(graph, units)
    kernel = _cut_kernel(0, np.zeros_like(loops), pairs, weights, scale)
    return KernelProblem(kernel, graph.n, instance)


def _split(graph: Graph, units: Integers) -> tuple[Integers, Integers, Integers]:
    """The weight of each bit alone, and the pairs of two bits with their non-zero weights."""
    if not ((graph.pairs >= 0) & (graph.pairs < graph.n)).all():
        raise InputError(f"a pair names a position outside the {graph.n} bits")
    first, second = graph.pairs.T
    singles, alone = np.zeros(graph.n, np.int64), first == second
    np.add.at(singles, first[alone], units[alone])
    kept = ~alone & (units != 0)
    return singles, graph.pairs[kept], units[kept]


def _cut_kernel(
    constant: int, singles: Integers, pairs: Integers, weights: Integers, scale: float
) -> Kernel:
    """As `Quadratic`, but a pair counts when its ends differ."""
    n, edges = len(singles), len(weights)
    # `Quadratic` is faster than the kernel of formulas, so packing pays for half as many terms.
    if fits_packed(n, 2 * edges) and not singles.any() and np.ptp(np.abs(weights)) == 0:
        # −u·[the ends differ] = u·[the ends agree] − u
        at_zeros = np.zeros((edges, PLANES), bool)
        at_zeros[:, 0] = weights < 0
        offset, unit = constant + int(weights[weights < 0].sum()), abs(int(weights[0]))
        slots = np.repeat(PLANES * np.arange(edges), 2)
        return Packed(n, at_zeros, pairs.ravel(), slots, offset, unit, scale)
    # [the ends differ] = x_i + x_j − 2·x_i·x_j
    np.add.at(singles, pairs.ravel(), np.repeat(weights, 2))
    return Quadratic(constant, singles, pairs, -2 * weights, scale)

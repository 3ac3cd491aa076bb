"""Functions of one weighted sum of the bits: the sum itself, its square, and Partition."""

import numpy as np
from numpy.typing import ArrayLike

from ioh_lambda.compiler.layout import read_only
from ioh_lambda.errors import InputError
from ioh_lambda.problems.exact import Integers, fixed_point, require_exact
from ioh_lambda.problems.kernel import Bits, Kernel
from ioh_lambda.problems.kernel_problem import KernelProblem


class Linear(Kernel):
    """w_0 + Σ w_i x_i, in units of 1/scale. A subclass changes `value_of` that sum."""

    def __init__(self, weights: ArrayLike, constant: float = 0) -> None:
        units, self.scale = fixed_point(np.append(constant, weights))
        self.weights: Integers = read_only(units[1:])
        self.constant = int(units[0])
        self.total = 0

    def value_of(self, total: int) -> float:
        return total / self.scale

    def evaluate(self, x: Bits) -> float:
        total = self.constant
        for position in range(len(x)):
            total += self.weights[position] * x[position]
        self.total = total
        return self.value_of(total)

    def score(self, x: Bits, flips: Bits) -> float:
        return self.value_of(self.total_after(x, flips))

    def commit(self, x: Bits, flips: Bits) -> None:
        self.total = self.total_after(x, flips)

    def total_after(self, x: Bits, flips: Bits) -> int:
        total = self.total
        for index in range(len(flips)):
            position = np.uint32(flips[index])
            total += self.weights[position] * (1 - 2 * x[position])
        return total

    def total_at(self, x: ArrayLike) -> int:
        return self.constant + int(self.weights @ np.asarray(x))


class SquaredLinear(Linear):
    def value_of(self, total: int) -> float:
        root = total / self.scale
        return root * root


class HeavierSide(Linear):
    """The larger of two sums: the weights at ones, and those at zeros."""

    def __init__(self, weights: ArrayLike) -> None:
        super().__init__(weights)
        self.both_sides = int(self.weights.sum())

    def value_of(self, total: int) -> float:
        return max(total, self.both_sides - total) / self.scale

    def longest_processing_time(self) -> float:
        """The value after putting each weight, from the largest down, on the lighter side."""
        gap = 0
        for weight in np.sort(self.weights)[::-1].tolist():
            gap = abs(gap - weight)
        return self.value_of((self.both_sides + gap) // 2)


def linear_problem(
    weights: ArrayLike, constant: float = 0, instance: int = 1, squared: bool = False
) -> KernelProblem:
    """Maximise w_0 + Σ w_i x_i, or its square."""
    kernel = (SquaredLinear if squared else Linear)(weights, constant)
    extremes = kernel.weights > 0, kernel.weights < 0
    best = max(extremes, key=lambda x: kernel.value_of(kernel.total_at(x)))
    optimum = kernel.value_of(kernel.total_at(best))
    require_exact(optimum)
    return KernelProblem(kernel, len(best), instance, optimum=optimum, optimum_x=best)


def partition_problem(
    weights: ArrayLike, instance: int = 1, aim_at_greedy: bool = False
) -> KernelProblem:
    """Minimise the heavier side. The target is unknown, or else Longest Processing Time's value."""
    kernel = HeavierSide(weights)
    if (kernel.weights < 0).any():
        raise InputError("the weights of a partition cannot be negative")
    target = kernel.longest_processing_time() if aim_at_greedy else None
    return KernelProblem(kernel, len(kernel.weights), instance, maximise=False, target=target)

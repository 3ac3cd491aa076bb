"""Wegener's polynomials of degree one and two."""

from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from ioh_lambda import InputError, KernelProblem, SizedProblem, setting
from ioh_lambda.problems import Draws, Graph, InstancedProblem, linear_problem, quadratic_problem

_LARGEST_WEIGHT = 2**40
_LARGEST_COMPLETE = 5000


class _Polynomial(InstancedProblem, SizedProblem):
    """Its weights are listed, or else drawn for each instance."""

    constant: float = setting(0, doc="w_0")
    low: int = setting(1, at_least=-_LARGEST_WEIGHT, doc="the least random weight")
    high: int = setting(1000, at_least="low", at_most=_LARGEST_WEIGHT, doc="the largest one")

    def instance_for(self, run: int) -> int:
        is_random = self.low < self.high and not self.is_listed()
        return super().instance_for(run if is_random else 1)

    def is_listed(self) -> bool:
        raise NotImplementedError

    def random_weights(self, count: int, instance: int) -> NDArray[np.int64]:
        return Draws("weights", count, instance).integers(self.low, self.high, count)


class Linear(_Polynomial):
    """w_0 + Σ w_i·x_i, with the weights listed or uniform whole numbers from low to high."""

    weights: list[float] | None = setting(None, doc="w_1 to w_n, such as [3,-2,5]")

    squared: ClassVar[bool] = False

    def is_listed(self) -> bool:
        return self.weights is not None

    def build(self, instance: int) -> KernelProblem:
        weights = self.random_weights(self.n, instance) if self.weights is None else self.weights
        if len(weights) != self.n:
            raise InputError(f"n={self.n} needs as many weights, not {len(weights)}")
        return linear_problem(weights, self.constant, instance, self.squared)


class SquaredLinear(Linear):
    """The square of a linear function."""

    squared = True


class BinVal(SizedProblem):
    """The bits as a binary number. A double holds it exactly up to n = 53."""

    n: int = setting(at_least=1, at_most=53, doc="the number of bits")

    def build(self, instance: int) -> KernelProblem:
        return linear_problem(2 ** np.arange(self.n)[::-1])


class Quadratic(_Polynomial):
    """w_0 + Σ w·x_i·x_j, over listed terms or over a shape with random whole weights.

    The shapes are `pairs` (x_1·x_2, x_3·x_4, …), `chain` (x_1·x_2, x_2·x_3, …) and `complete`
    (all i ≤ j). The optimum is known only if no weight is negative.
    """

    high = 1
    shape: Literal["pairs", "chain", "complete"] | None = setting(None, doc="which terms exist")
    terms: list[list[float]] | None = setting(
        None, doc="[i,j,w] for each term, counting from 1; [i,i,w] is w·x_i"
    )

    def is_listed(self) -> bool:
        return self.terms is not None

    def build(self, instance: int) -> KernelProblem:
        if (self.shape is None) == (self.terms is None):
            raise InputError("give either shape=pairs|chain|complete or terms=[[i,j,w],...]")
        if self.terms is not None:
            if any(len(term) != 3 for term in self.terms):
                raise InputError("each term is [i, j, w]")
            return quadratic_problem(_graph(self.n, self.terms), self.constant, instance)
        pairs = self._pairs()
        graph = Graph(self.n, pairs, self.random_weights(len(pairs), instance))
        return quadratic_problem(graph, self.constant, instance)

    def _pairs(self) -> NDArray[np.int64]:
        if self.shape != "complete":
            left = np.arange(0, self.n - 1, 2 if self.shape == "pairs" else 1)
            return np.column_stack([left, left + 1])
        if self.n > _LARGEST_COMPLETE:
            raise InputError(f"shape=complete takes n up to {_LARGEST_COMPLETE:,}")
        return np.column_stack(np.triu_indices(self.n))


class TrapStar(SizedProblem):
    """Wegener's TRAP*: his TRAP on m bits as a quadratic function of n = 2m − 2 bits.

    The all-ones string has the value 1, and the trap at all zeros has 0. Our reading: the printed
    sum of penalties runs past the last bit, and we end it at i = m − 2.
    """

    def build(self, instance: int) -> KernelProblem:
        if self.n % 2:
            raise InputError(f"TRAP* has 2m − 2 bits, so n must be even, not {self.n}")
        m = self.n // 2 + 1
        bits, i = np.arange(1, m + 1), np.arange(1, m - 1)
        a, b, c = m - i, m + i - 1, m + i
        # The penalty ab + c(3 − 2a − 2b) is 0 if c = ab, and else at least 1.
        penalty = [(a, b, 1), (c, c, 3), (a, c, -2), (b, c, -2)]
        groups: list[tuple[Any, Any, int]] = [(bits, bits, -1), (1, self.n, m + 1)]
        groups += [(left, right, -(m + 1) * weight) for left, right, weight in penalty]
        terms = np.vstack([np.column_stack(np.broadcast_arrays(*group)) for group in groups])
        return quadratic_problem(_graph(self.n, terms), optimum_x=np.ones(self.n))


def _graph(n: int, terms: Any) -> Graph:
    rows = np.asarray(terms, float).reshape(-1, 3)
    if (rows[:, :2] != np.clip(np.rint(rows[:, :2]), 1, n)).any():
        raise InputError(f"a term's positions are whole numbers that count from 1 to n={n}")
    return Graph(n, rows[:, :2].astype(np.int64) - 1, rows[:, 2])

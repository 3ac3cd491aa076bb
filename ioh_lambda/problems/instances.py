"""Problems with many instances, and the random numbers that generate them."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.problems.definition import Problem
from ioh_lambda.problems.exact import Integers
from ioh_lambda.settings import setting


class InstancedProblem(Problem):
    """Run r meets instance r, so that all algorithms meet the same ones."""

    instance: int | None = setting(
        None, at_least=1, at_most=2**31 - 1, doc="one instance for all runs; else run r meets r"
    )

    def instance_for(self, run: int) -> int:
        return self.instance or run


class Draws:
    """Random numbers that depend on the key alone, such as `Draws("ising", n, instance)`.

    They use only PCG64's raw words, which NumPy keeps the same in all versions. It makes no such
    promise for the methods of a `Generator`.
    """

    def __init__(self, *key: str | int) -> None:
        digest = hashlib.sha256(" ".join(map(str, key)).encode()).digest()
        self._words = np.random.PCG64(int.from_bytes(digest))

    def integers(self, low: int, high: int, count: int) -> Integers:
        """Uniform whole numbers from low to high, both included."""
        return (self._words.random_raw(count) % (high - low + 1)).astype(np.int64) + low

    def reals(self, count: int) -> NDArray[np.float64]:
        """Uniform numbers in [0, 1)."""
        return (self._words.random_raw(count) >> 11) * 2.0**-53

    def point(self, n: int, ones: int) -> NDArray[np.bool_]:
        """A uniform choice among the bit strings with this many ones."""
        return np.argsort(self._words.random_raw(n), kind="stable") < ones

"""Uniform subsets of positions. Compiled code only."""

import numpy as np

from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.control.randomness import Random
from ioh_lambda.engine.sampling import below
from ioh_lambda.problems.kernel import Bits


def choose_front(rng: Random, items: Bits, start: int, size: int, count: int) -> None:
    """Move a uniform subset of `count` among the `size` items at `start` to their front."""
    if 2 * count <= size:
        for i in range(count):
            _swap(items, start + i, start + i + below(rng, size - i))
    else:
        for i in range(size - 1, count - 1, -1):
            _swap(items, start + i, start + below(rng, i + 1))


def _swap(items: Bits, first: int, second: int) -> None:
    i, j = np.uint64(first), np.uint64(second)
    items[i], items[j] = items[j], items[i]


@out_of_line
def random_point(rng: Random, x: Bits, ones: int) -> None:
    """Make x uniform among the points with this many ones."""
    n, rare = len(x), int(2 * ones < len(x))
    for position in range(n):
        x[position] = 1 - rare
    # Floyd's way to choose a subset, with x as the set.
    for last in range(n - min(ones, n - ones), n):
        position = below(rng, last + 1)
        x[position + (x[position] == rare) * (last - position)] = rare

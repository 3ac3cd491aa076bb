"""±1 spin glasses on a square torus, and their exact ground states."""

import functools
from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.layout import read_only
from ioh_lambda.problems.exact import Integers
from ioh_lambda.problems.instances import Draws
from ioh_lambda.problems.kernel_problem import KernelProblem
from ioh_lambda.problems.quadratic import Graph, ising_problem

# The work grows as 4^side, and the number of frustrated edges has to fit in a byte.
LARGEST_SOLVED_SIDE = 11

Costs = NDArray[np.uint8]
Rows = NDArray[np.uint16]


def random_torus(side: int, instance: int) -> KernelProblem:
    """The Ising problem with uniform ±1 couplings, and its ground state if the side allows."""
    sites = np.arange(side * side).reshape(side, side)
    neighbours = np.roll(sites, -1, axis=1), np.roll(sites, -1, axis=0)
    pairs = np.column_stack([np.tile(sites.ravel(), 2), np.ravel(neighbours)])
    graph = Graph(sites.size, pairs, _couplings(side, instance).ravel())
    best = _solved(side, instance) if side <= LARGEST_SOLVED_SIDE else None
    return ising_problem(graph, instance, best)


def _couplings(side: int, instance: int) -> Integers:
    signs = 2 * Draws("ising", side, instance).integers(0, 1, 2 * side * side) - 1
    return signs.reshape(2, side, side)


@functools.lru_cache(maxsize=4096)
def _solved(side: int, instance: int) -> Integers:
    state: Integers = read_only(ground_state(*_couplings(side, instance)))
    return state


def ground_state(rightward: Integers, downward: Integers) -> Integers:
    """The bits, row by row, that frustrate the fewest edges. A transfer matrix over the rows."""
    side = len(rightward)
    powers = 1 << np.arange(side)
    rows = np.arange(2**side, dtype=np.uint16)
    across, down = (((one < 0) @ powers).astype(np.uint16) for one in (rightward, downward))
    turned = (rows >> 1) | ((rows & 1) << (side - 1))
    within = np.bitwise_count(rows ^ turned ^ across[:, None])
    # Flipping every spin keeps the energy, so half of the first rows are enough.
    firsts = rows[: len(rows) // 2]
    (costs,) = deque(_sweep(firsts, within, down), maxlen=1)
    costs += np.bitwise_count(rows[:, None] ^ (firsts ^ down[-1]))
    first = costs.min(axis=0).argmin()
    history = [one[:, 0].copy() for one in _sweep(firsts[first : first + 1], within, down)]
    chosen = [firsts[first]]
    for best_so_far, signs in zip(history[::-1], down[:0:-1], strict=True):
        chosen.append(rows[(best_so_far + np.bitwise_count(rows ^ chosen[-1] ^ signs)).argmin()])
    from_the_top = np.array(chosen[:1] + chosen[:0:-1])
    return np.array(from_the_top[:, None] & powers > 0, np.int64).ravel()


def _sweep(firsts: Rows, within: Costs, down: Rows) -> Iterator[Costs]:
    """For each later row, the fewest frustrated edges up to it, by its bits and the first row's."""
    side = len(down)
    rows = np.arange(2**side, dtype=np.uint16)
    costs = np.bitwise_count(rows[:, None] ^ (firsts ^ down[0])) + within[0, firsts]
    spare = np.empty_like(costs)
    for row in range(1, side):
        costs += within[row][:, None]
        yield costs
        for column in range(side if row < side - 1 else 0):
            # Replace one spin by the one below it. It keeps its edge content, or pays 1.
            old, new = (one.reshape(-1, 2, len(firsts) << column) for one in (costs, spare))
            content = old[:, ::-1] if down[row] >> column & 1 else old
            np.add(content[:, ::-1], 1, out=new)
            np.minimum(new, content, out=new)
            costs, spare = spare, costs

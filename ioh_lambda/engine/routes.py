"""What the loop does with points: on counts, or on bits with a kernel. Compiled code only."""

import numpy as np

from ioh_lambda.compiler.branchless import choose
from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.engine.sampling import choose_front, hypergeometric
from ioh_lambda.engine.state import FIRST_PARENT, GIVEN_POINT, UNIFORM, Run
from ioh_lambda.problems.kernel import COMMIT, EVALUATE, SCORE, Bits


@out_of_line
def draw_parent(run: Run) -> float:
    """Make a new parent and return its value."""
    first = run.stage == FIRST_PARENT
    ones = run.start_ones if first else UNIFORM
    if ones == UNIFORM:
        run.mutation_law.set(run.n, 0.5)
        ones = run.mutation_law.draw(run.variation)
    run.ones, run.stale_count = ones, run.n + 1
    run.last_size = run.last_ones = 0
    if run.on_counts:
        return float(run.table[ones])
    if first:
        _list_positions(run)
    if ones != GIVEN_POINT:
        _random_point(run, run.port.x, ones)
    return _ask_kernel(run, EVALUATE, 0, 0)


def draw_offspring(run: Run, size: int) -> int:
    """Choose `size` positions of the pool. On counts, return how many of them are ones."""
    if run.on_counts:
        return hypergeometric(run.variation, run.log_factorial, run.pool_size, run.pool_ones, size)
    choose_front(run.variation, run.port.positions, run.pool_start, run.pool_size, size)
    return 0


def score_offspring(run: Run, size: int, ones: int) -> float:
    if run.on_counts:
        return count_value(run, size, ones)
    return _ask_kernel(run, SCORE, run.pool_start, size)


def count_value(run: Run, size: int, ones: int) -> float:
    return float(run.table[np.uint64(run.ones + size - 2 * ones)])


def keep_offspring(run: Run, size: int) -> None:
    """Remember the offspring just drawn as the best of its phase, in the next row."""
    positions, start, n = run.port.positions, run.pool_start, run.n
    for i in range(start, start + size):
        positions[i + n] = positions[i]


def replace_parent(run: Run, moves: bool, start: int, size: int, ones: int) -> None:
    if run.on_counts:
        change = choose(moves, size - 2 * ones, 0)
        if change:
            run.ones += change
    elif moves:
        _ask_kernel(run, COMMIT, start, size)
        _flip(run, run.port.x, start, size)


@out_of_line
def remember_best(run: Run) -> None:
    """Make the last evaluated point the best one, in time that its flips pay for."""
    run.best_ones = run.ones + run.last_size - 2 * run.last_ones
    if run.on_counts:
        return
    x, best_x = run.port.x, run.best_x
    if run.stale_count > run.n:
        for position in range(run.n):
            best_x[position] = x[position]
    else:
        for i in range(run.stale_count):
            best_x[run.stale[i]] = x[run.stale[i]]
    run.stale_count = 0
    _flip(run, best_x, run.last_start, run.last_size)


@out_of_line
def reveal_points(run: Run) -> None:
    """At the end of a run, leave the best point in `best_x` and the last one in `port.x`."""
    if not run.on_counts:
        _flip(run, run.port.x, run.last_start, run.last_size)
        return
    _list_positions(run)
    _random_point(run, run.best_x, run.best_ones)
    last_ones = run.ones + run.last_size - 2 * run.last_ones
    _random_point(run, run.port.x, last_ones)


def _ask_kernel(run: Run, request: int, start: int, size: int) -> float:
    port = run.port
    port.request, port.start, port.stop = request, start, start + size
    run.kernel.call()
    return port.value


def _flip(run: Run, x: Bits, start: int, size: int) -> None:
    positions, stale, count = run.port.positions, run.stale, run.stale_count
    noted = count + size <= run.n
    for i in range(size):
        x[positions[start + i]] ^= 1
        if noted:
            stale[count + i] = positions[start + i]
    run.stale_count = count + size if noted else run.n + 1


def _list_positions(run: Run) -> None:
    for position in range(run.n):
        run.port.positions[position] = position


@out_of_line
def _random_point(run: Run, x: Bits, ones: int) -> None:
    positions = run.port.positions
    choose_front(run.variation, positions, 0, run.n, ones)
    for i in range(run.n):
        x[positions[i]] = i < ones

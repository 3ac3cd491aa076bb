"""The kernel and black-box routes: the parent is a bit string. Compiled code only."""

from dataclasses import dataclass

import numpy as np

from ioh_lambda.compiler.callee import Callee
from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.engine.masks import Mask, draw_mask, flip_mask, is_dense, list_mask
from ioh_lambda.engine.sampling import CountLaw, below
from ioh_lambda.engine.state import FIRST_PARENT, GIVEN_POINT, MUTANTS, OWN_SIZE, Run
from ioh_lambda.engine.subsets import choose_front, random_point
from ioh_lambda.problems.kernel import COMMIT, EVALUATE, SCORE, Bits


@dataclass(kw_only=True)
class BitsRun(Run):
    """`port.positions` has four rows of n.

    They hold all positions, the best mutant's, the best child's, and those of `mask`.
    """

    compiled_as = "the generation loop on bits"

    kernel: Callee
    black_box: bool
    crossover_law: CountLaw
    # The best point differs from the parent only at `stale[:stale_count]`, unless that overflowed.
    stale: Bits
    mask: Mask
    stale_count: int = 0

    pool_start: int = 0
    last_start: int = 0
    drawn_start: int = 0

    @out_of_line
    def draw_parent(self) -> float:
        if self.stage == FIRST_PARENT:
            for position in range(self.n):
                self.port.positions[position] = position
        ones = self.first_ones()
        if ones != GIVEN_POINT:
            random_point(self.variation, self.port.x, ones)
        self.last_size, self.stale_count = 0, self.n + 1
        return self.ask_kernel(EVALUATE, 0, 0)

    def begin_mutants(self) -> None:
        self.pool_start = 0

    def begin_children(self) -> None:
        self.pool_start = self.n
        if self.shared_size == OWN_SIZE:
            self.crossover_law.set_binomial(self.pool_size, self.link.bias, self.left)

    def best_of(self, count: int, sign: float, record: float, fuel: int) -> tuple[int, int, int]:
        drawn = total = work = 0
        while drawn < count and work < fuel:
            value, size, charged = self.draw(sign)
            self.offer(value, size)
            drawn, total = drawn + 1, total + charged
            work += 1 + size
            if not value <= record:
                break
            if self.all_alike() and not (charged and self.black_box):
                return count, count * charged, work
        return drawn, total, work

    @out_of_line
    def series(self, count: int, sign: float, accept_ties: bool) -> tuple[int, int]:
        drawn = total = 0
        while True:
            value, size, charged = self.draw(sign)
            drawn, total = drawn + 1, total + charged
            if drawn == count or not value <= self.fitness:
                self.offer(value, size)
                return drawn, total
            if (value == self.fitness) & (size > 0) & accept_ties:
                self.move(self.drawn_flips(), size)

    def draw(self, sign: float) -> tuple[float, int, bool]:
        """One offspring's value and number of flips, and whether it is charged."""
        size = self.shared_size
        if size == OWN_SIZE:
            mutating = self.stage == MUTANTS
            size = self.mutation_size() if mutating else self.crossover_law.draw(self.variation)
        charged, start = True, self.pool_start
        if self.is_copy(size) and not (self.charge_copies and self.black_box):
            value, charged = self.mutant_value if size else self.fitness, self.charge_copies
        elif is_dense(self.n, size) and self.stage == MUTANTS:
            value, start = sign * self.score_dense(size), 3 * self.n
        else:
            choose_front(self.variation, self.port.positions, start, self.pool_size, size)
            value = sign * self.ask_kernel(SCORE, start, size)
        self.drawn_start = start
        if charged:
            self.last_value, self.last_start, self.last_size = value, start, size
        return value, size, charged

    @out_of_line
    def score_dense(self, size: int) -> float:
        draw_mask(self.variation, self.mask, self.n, size)
        if not self.black_box:
            list_mask(self.mask, self.port.positions, 3 * self.n)
            return self.ask_kernel(SCORE, 3 * self.n, size)
        flip_mask(self.port.x, self.mask)
        value = self.ask_kernel(EVALUATE, 0, 0)
        flip_mask(self.port.x, self.mask)
        return value

    def drawn_flips(self) -> int:
        """Where the last offspring's flips start. A black box needs a mask listed only now."""
        if self.black_box and self.drawn_start == 3 * self.n:
            list_mask(self.mask, self.port.positions, self.drawn_start)
        return self.drawn_start

    def offer(self, value: float, size: int) -> None:
        if not (size or self.copies_compete()):
            return
        if self.ties == 0 or value > self.top_value:
            self.ties = 1
        elif value < self.top_value or self.all_alike():
            return
        else:
            self.ties += 1
            if below(self.tie_breaking, self.ties) > 0:
                return
        self.top_value, self.top_size = value, size
        positions, start, row = self.port.positions, self.drawn_flips(), self.pool_start + self.n
        for i in range(size):
            positions[np.uint64(row + i)] = positions[np.uint64(start + i)]

    def replace_parent(self, moves: bool, by_mutant: bool) -> None:
        if moves:
            start = self.pool_start if by_mutant else self.pool_start + self.n
            self.move(start, self.pool_size if by_mutant else self.top_size)

    @out_of_line
    def move(self, start: int, size: int) -> None:
        self.ask_kernel(COMMIT, start, size)
        self.flip(self.port.x, start, size)

    @out_of_line
    def remember_best(self) -> None:
        """This takes time that the flips since the last best point have paid for."""
        x, best_x = self.port.x, self.best_x
        if self.stale_count > self.n:
            for position in range(self.n):
                best_x[position] = x[position]
        else:
            for i in range(self.stale_count):
                best_x[self.stale[i]] = x[self.stale[i]]
        self.stale_count = 0
        self.flip(best_x, self.last_start, self.last_size)

    def reveal_points(self) -> None:
        if not self.black_box:  # That has seen the last point itself.
            self.flip(self.port.x, self.last_start, self.last_size)

    def ask_kernel(self, request: int, start: int, size: int) -> float:
        port = self.port
        port.request, port.start, port.stop = request, start, start + size
        self.kernel.call()
        return port.value

    def flip(self, x: Bits, start: int, size: int) -> None:
        positions, stale, count = self.port.positions, self.stale, self.stale_count
        noted = count + size <= self.n
        for i in range(size):
            position = positions[np.uint64(start + i)]
            x[np.uint32(position)] ^= 1
            if noted:
                stale[np.uint64(count + i)] = position
        self.stale_count = count + size if noted else self.n + 1

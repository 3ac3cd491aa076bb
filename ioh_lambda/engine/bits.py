"""The kernel and black-box routes: the parent is a bit string. Compiled code only."""

from dataclasses import dataclass

import numpy as np

from ioh_lambda.compiler.callee import Callee
from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.engine.sampling import CountLaw, below
from ioh_lambda.engine.state import FIRST_PARENT, GIVEN_POINT, MUTANTS, OWN_SIZE, Run
from ioh_lambda.engine.subsets import choose_front, random_point
from ioh_lambda.problems.kernel import COMMIT, EVALUATE, SCORE, Bits


@dataclass(kw_only=True)
class BitsRun(Run):
    """`port.positions` has three rows of n: all positions, the best mutant's, the best child's."""

    compiled_as = "the generation loop on bits"

    kernel: Callee
    black_box: bool
    crossover_law: CountLaw
    # The best point differs from the parent only at `stale[:stale_count]`, unless that overflowed.
    stale: Bits
    stale_count: int = 0

    pool_start: int = 0
    last_start: int = 0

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

    def best_of(self, count: int, sign: float, record: float) -> tuple[int, int]:
        """This draws one offspring, so that a logger or a slow kernel never waits for the books."""
        size = self.shared_size
        if size == OWN_SIZE:
            mutating = self.stage == MUTANTS
            size = self.mutation_size() if mutating else self.crossover_law.draw(self.variation)
        choose_front(self.variation, self.port.positions, self.pool_start, self.pool_size, size)
        is_copy = self.is_copy(size)
        charged = self.charge_copies or not is_copy
        must_call = charged and self.black_box
        if is_copy and not must_call:
            value = self.mutant_value if size else self.fitness
        else:
            value = sign * self.ask_kernel(SCORE, self.pool_start, size)
        if charged:
            self.last_value, self.last_start, self.last_size = value, self.pool_start, size
        if size or self.copies_compete():
            self.offer(value, size)
        count = count if self.all_alike() and not must_call and value <= record else 1
        return count, count * charged

    def offer(self, value: float, size: int) -> None:
        if self.ties == 0 or value > self.top_value:
            self.ties = 1
        elif value < self.top_value or self.all_alike():
            return
        else:
            self.ties += 1
            if below(self.tie_breaking, self.ties) > 0:
                return
        self.top_value, self.top_size = value, size
        positions, start, n = self.port.positions, self.pool_start, self.n
        for i in range(size):
            positions[np.uint64(start + i + n)] = positions[np.uint64(start + i)]

    def replace_parent(self, moves: bool, by_mutant: bool) -> None:
        if moves:
            start = self.pool_start if by_mutant else self.pool_start + self.n
            size = self.pool_size if by_mutant else self.top_size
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

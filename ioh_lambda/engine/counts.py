"""The counts route: on a function of the number of ones, a point is that number.

A set of flips is known by its size and by how many of its bits are ones in the parent. Compiled
code only; `&`, `|` and `choose` stand where a branch would be as random as the offspring.
"""

import math
from dataclasses import dataclass

import numpy as np

from ioh_lambda.compiler.branchless import choose
from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.engine.sampling import CountLaw, Floats, marked_of, marked_of_few
from ioh_lambda.engine.state import MUTANTS, OWN_SIZE, Run
from ioh_lambda.engine.subsets import random_point

_FEW = 4
# Drawing this many bits one by one costs about as much as setting up their law.
_URN_WORK = 24
_SMALL_POOL = 8


@dataclass(kw_only=True)
class CountsRun(Run):
    compiled_as = "the generation loop on counts"

    table: Floats
    # Added to the value of a child that differs from the parent, and of one that does not.
    handicap: Floats
    ones_law: CountLaw
    zeros_law: CountLaw

    ones: int = 0
    urn_draws: int = 0
    rivals: int = 0
    pool_ones: int = 0
    top_ones: int = 0
    last_ones: int = 0
    best_ones: int = 0

    def value(self, size: int, ones: int) -> float:
        return float(self.table[np.uint64(self.ones + size - 2 * ones)])

    @out_of_line
    def draw_parent(self) -> float:
        self.ones, self.last_size, self.last_ones = self.first_ones(), 0, 0
        return self.value(0, 0)

    def begin_mutants(self) -> None:
        self.pool_ones, self.top_value = self.ones, -math.inf
        self.urn_draws = _URN_WORK // self.left if self.shared_size > _FEW else _URN_WORK
        if self.shared_size > max(self.urn_draws, _FEW):
            self.ones_law.set_hypergeometric(self.n, self.ones, self.shared_size, self.left)

    def begin_children(self) -> None:
        self.pool_ones = ones = self.top_ones
        self.top_value, self.rivals = -math.inf, 0
        if self.pool_size > _SMALL_POOL and self.shared_size == OWN_SIZE:
            self.ones_law.set_binomial(ones, self.link.bias, self.left)
            self.zeros_law.set_binomial(self.pool_size - ones, self.link.bias, self.left)

    def draw_mutant(self) -> tuple[int, int]:
        size = self.mutation_size() if self.shared_size == OWN_SIZE else self.shared_size
        if size <= _FEW:
            return size, marked_of_few(self.variation, self.n, self.ones, size)
        if size <= self.urn_draws:
            return size, marked_of(self.variation, self.n, self.ones, size)
        if self.shared_size == OWN_SIZE:
            self.ones_law.set_hypergeometric(self.n, self.ones, size, 1)
        return size, self.ones_law.draw(self.variation)

    def draw_child(self) -> tuple[int, int]:
        rng, pool_ones = self.variation, self.pool_ones
        if self.pool_size > _SMALL_POOL:
            ones = self.ones_law.draw(rng)
            return ones + self.zeros_law.draw(rng), ones
        size = ones = 0
        threshold = np.int64(self.link.bias * 2.0**63)
        for bit in range(self.pool_size):
            taken = bool(np.int64(rng.word() >> 1) < threshold)
            size += taken
            ones += taken & (bit < pool_ones)
        return size, ones

    def best_of(self, count: int, sign: float, record: float, fuel: int) -> tuple[int, int, int]:
        if self.all_alike():
            size = self.shared_size
            ones = choose(size == 0, 0, self.pool_ones)
            drawn, charged = self.repeat(count, sign, record, size, ones)
            return drawn, charged, 1
        if self.stage == MUTANTS:
            return self.scan(min(count, fuel), sign, record, True)
        return self.scan(min(count, fuel), sign, record, False)

    def scan(self, count: int, sign: float, record: float, mutating: bool) -> tuple[int, int, int]:
        """Offspring are independent, so the first of the best is a uniform choice among them."""
        top_value, top_size, top_ones = self.top_value, self.top_size, self.top_ones
        drawn = copies = rivals = size = ones = 0
        while drawn < count:
            size, ones = self.draw_mutant() if mutating else self.draw_child()
            drawn += 1
            value = sign * self.value(size, ones)
            if not mutating:
                value += self.handicap[np.uint64(size == 0)]
                rivals += value == self.mutant_value
            wins = value > top_value
            top_value = value if wins else top_value
            top_size, top_ones = choose(wins, size, top_size), choose(wins, ones, top_ones)
            if not self.charge_copies:
                free = self.is_copy(size)
                copies += free
                self.last_size = choose(free, self.last_size, size)
                self.last_ones = choose(free, self.last_ones, ones)
            if value > record:
                break
        self.top_value, self.top_size, self.top_ones = top_value, top_size, top_ones
        self.rivals += rivals
        # Only a tie with the best mutant needs the number of equally good children.
        self.ties = max(self.rivals, top_value > -math.inf)
        if self.charge_copies:
            self.note_last(sign, size, ones)
        elif copies < drawn:
            self.note_last(sign, self.last_size, self.last_ones)
        return drawn, drawn - copies, drawn

    def repeat(
        self, count: int, sign: float, record: float, size: int, ones: int
    ) -> tuple[int, int]:
        """Offer the same offspring `count` times."""
        value = sign * self.value(size, ones)
        self.top_value, self.top_size, self.top_ones = value, size, ones
        self.ties = self.copies_compete() | (size != 0)
        count = 1 if value > record else count
        if not (self.charge_copies | (not self.is_copy(size))):
            return count, 0
        self.note_last(sign, size, ones)
        return count, count

    def note_last(self, sign: float, size: int, ones: int) -> None:
        self.last_value, self.last_size, self.last_ones = sign * self.value(size, ones), size, ones

    @out_of_line
    def series(self, count: int, sign: float, accept_ties: bool) -> tuple[int, int]:
        fitness, free = self.fitness, not self.charge_copies
        drawn = copies = size = ones = 0
        while drawn < count:
            size, ones = self.draw_mutant()
            value = sign * self.value(size, ones)
            drawn += 1
            copies += free & (size == 0)
            if (value > fitness) | ((value == fitness) & (size != 2 * ones)):
                break
        self.repeat(1, sign, fitness, size, ones)
        return drawn, drawn - copies

    def replace_parent(self, moves: bool, by_mutant: bool) -> None:
        size = choose(by_mutant, self.pool_size, self.top_size)
        change = choose(moves, size - 2 * choose(by_mutant, self.pool_ones, self.top_ones), 0)
        if change:
            self.ones += change

    def remember_best(self) -> None:
        self.best_ones = self.ones + self.last_size - 2 * self.last_ones

    def reveal_points(self) -> None:
        random_point(self.variation, self.best_x, self.best_ones)
        random_point(self.variation, self.port.x, self.ones + self.last_size - 2 * self.last_ones)

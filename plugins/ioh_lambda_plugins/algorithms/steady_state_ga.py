import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ioh_lambda import Algorithm, InputError, Objective, Random, setting

MOST_BITS = 2**28


class SteadyStateGA(Algorithm):
    """Wegener's steady-state GA with uniform crossover.

    Each step mutates one parent or, with probability `crossover`, the uniform crossover of two.
    Unless the child equals one of its own parents, it replaces a uniform choice among the worst
    members if it is at least as good. From "On the design and analysis of evolutionary
    algorithms". The paper gives no formula for choosing parents by fitness; ours is the better of
    two uniform members, which works for values of any sign and scale.
    """

    size: int = setting("n", at_least=1, doc="the number of members")
    crossover: float = setting(
        "1/max(n*log2(n), 1)", at_least=0, at_most=1, doc="the probability of a crossover"
    )
    rate: float = setting("1/max(n, 2)", above=0, below=1, doc="the mutation rate")
    parents: Literal["uniform", "fitness"] = setting("uniform", doc="how parents are drawn")

    population: NDArray[np.int8] = np.zeros((0, 0), np.int8)
    values: NDArray[np.float64] = np.zeros(0)
    child: NDArray[np.int8] = np.zeros(0, np.int8)
    worst: NDArray[np.int64] = np.zeros(0, np.int64)
    worst_count: int = 0
    started: bool = False

    def prepare(self, n: int) -> None:
        if self.size * n > MOST_BITS:
            raise InputError(f"size × n is limited to {MOST_BITS:,} bits; give a smaller size=")
        self.population, self.child = np.zeros((self.size, n), np.int8), np.zeros(n, np.int8)
        self.values, self.worst = np.zeros(self.size), np.zeros(self.size, np.int64)
        self.tournament = self.parents == "fitness"
        self.gap_scale = 1 / math.log1p(-self.rate)

    def step(self, n: int, objective: Objective, rng: Random) -> None:
        if not self.started:
            self.populate(n, objective, rng)
            return
        first = second = self.draw_parent(rng)
        for i in range(n):
            self.child[i] = self.population[first, i]
        if rng.random() < self.crossover:
            second = self.draw_parent(rng)
            for i in range(n):
                if self.child[i] != self.population[second, i] and rng.random() < 0.5:
                    self.child[i] ^= 1
        self.mutate(n, rng)
        value = objective.evaluate(self.child)
        if value >= self.worst_value() and not (self.is_copy(first) or self.is_copy(second)):
            self.replace_a_worst(value, rng)

    def populate(self, n: int, objective: Objective, rng: Random) -> None:
        self.started = True
        for member in range(self.size):
            if objective.finished:
                return
            for i in range(n):
                self.population[member, i] = rng.random() < 0.5
            self.values[member] = objective.evaluate(self.population[member])

    def draw_parent(self, rng: Random) -> int:
        member = rng.integers(0, self.size)
        rival = rng.integers(0, self.size) if self.tournament else member
        return rival if self.values[rival] > self.values[member] else member

    def mutate(self, n: int, rng: Random) -> None:
        position = -1
        while True:
            position += 1 + int(min(math.log(1 - rng.random()) * self.gap_scale, n))
            if position >= n:
                return
            self.child[position] ^= 1

    def is_copy(self, member: int) -> bool:
        differences = 0
        for i in range(len(self.child)):
            differences |= self.child[i] ^ self.population[member, i]
        return differences == 0

    def worst_value(self) -> float:
        if self.worst_count == 0:
            lowest = self.values.min()
            for member in range(self.size):
                if self.values[member] == lowest:
                    self.worst[self.worst_count] = member
                    self.worst_count += 1
        return float(self.values[self.worst[0]])

    def replace_a_worst(self, value: float, rng: Random) -> None:
        place = rng.integers(0, self.worst_count)
        member = self.worst[place]
        if value > self.values[member]:
            self.worst_count -= 1
            self.worst[place] = self.worst[self.worst_count]
        self.values[member] = value
        for i in range(len(self.child)):
            self.population[member, i] = self.child[i]

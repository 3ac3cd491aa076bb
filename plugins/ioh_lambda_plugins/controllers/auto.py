import math

import numpy as np

from ioh_lambda import Controller, Distribution, Outcome, Random, Step, setting
from ioh_lambda_plugins.thresholds import log_choose


class Auto(Controller):
    """Local search that escalates when it stalls, and restarts when the stall costs too much.

    It walks by flipping one bit or, as often as that has lately paid, several. A stalled walk is
    followed by one (1+(λ,λ)) generation, aimed at as wide a jump as its size allows, and then both
    repeat at a larger scale. Attempt i restarts once a stall has cost `tolerance` × b^`persistence`
    times the climb to it, where b is the largest power of 2 that divides i. It reads no fitness.

    The rule is the project's own, and its defaults are tuned. It follows a suggestion in Section
    7.1 of Hevia Fajardo and Sudholt (2022), and joins Rajabi and Witt's stagnation detection,
    heavy-tailed mutation, Antipov and Doerr's parameters for Jump, and Luby-like restarts.
    """

    walk: float = setting(5.7, above=0, doc="the first walk's evaluations, per bit")
    jump: float = setting(6.7, above=0, at_most=10**6, doc="the first jump's offspring, per bit")
    growth: float = setting(2.4, at_least=1, at_most=100, doc="the scale's factor after a jump")
    boldness: float = setting(9.7, above=0, doc="a jump's mean cost may be this times its size")
    tolerance: float = setting(1.1, above=0, doc="a stall's allowance, in climbs")
    persistence: float = setting(0.87, at_least=0, at_most=4, doc="how patient some attempts are")
    wide_max: float = setting(0.6, at_least=0, at_most=1, doc="the top share of multi-bit flips")
    learning: float = setting(0.1, at_least=0, at_most=1, doc="an improvement's weight in it")
    ramp: float = setting(8.0, above=0, doc="a stall of ramp × n would raise that share to 1")
    wide_wins: float = 1.0
    attempt: int = 0
    climb: int = 0
    stall: int = 0
    scale: float = 0.0
    jump_at: float = 0.0

    def prepare(self, n: int) -> None:
        widths = np.arange(min(2, n), n + 1)
        self.widths = Distribution(widths, widths**-2.0)

    def start(self, n: int, fitness: float) -> None:
        # A climb counts from n, so that a start in a local optimum is allowed a stall too.
        self.attempt, self.climb, self.stall = self.attempt + 1, n, 0
        self.begin_walk(n)

    def begin_walk(self, scale: float) -> None:
        self.scale, self.jump_at = scale, self.stall + self.walk * scale

    def propose(self, n: int, rng: Random) -> Step:
        if self.stall >= self.walk * n:
            power_of_two = self.attempt & -self.attempt
            if self.stall > self.tolerance * power_of_two**self.persistence * self.climb:
                return Step(restart=True)
        if self.stall >= self.jump_at:
            return jump_step(n, self.jump * self.scale, self.boldness)
        wide = max(self.wide_max * self.wide_wins, min(self.stall / (self.ramp * n), self.wide_max))
        return Step(flips=rng.draw(self.widths) if rng.random() < wide else 1)

    def update(self, n: int, outcome: Outcome) -> None:
        jumped = self.stall >= self.jump_at
        self.stall += outcome.evaluations
        if outcome.improved:
            self.wide_wins += self.learning * ((outcome.distance > 1) - self.wide_wins)
            self.climb, self.stall = self.climb + self.stall, 0
            self.begin_walk(n)
        elif jumped:
            self.begin_walk(self.growth * self.scale)


def jump_step(n: int, size: float, boldness: float) -> Step:
    """A generation of `size` offspring, for the widest jump that costs at most boldness × size.

    It is even likelier to make a narrower jump, so no width needs a generation of its own.
    """
    k = min(2, n)
    while 2 * (k + 1) <= n and sum(jump_needs(n, k + 1)) <= boldness * size:
        k += 1
    flips, (mutants, children) = jump_flips(n, k), jump_needs(n, k)
    share = size / (mutants + children)
    return Step(
        math.ceil(share * mutants), math.ceil(share * children), flips=flips, bias=k / flips
    )


def jump_flips(n: int, k: int) -> int:
    """About sqrt(nk/2) flips balance the phases. With under 2k, the right mutant is in the gap."""
    return min(max(2 * k, round(math.sqrt(n * k / 2))), n)


def jump_needs(n: int, k: int) -> tuple[float, float]:
    """The mean mutants until one flips k given bits, and children until one takes just those."""
    flips = jump_flips(n, k)
    bias = k / flips
    mutants = math.exp(log_choose(n, k) - log_choose(flips, k))
    return mutants, 1 / (bias**k * (1 - bias) ** (flips - k))

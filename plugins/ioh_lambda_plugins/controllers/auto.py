import math

from ioh_lambda import Controller, Outcome, Random, Step, setting
from ioh_lambda_plugins.thresholds import log_choose

SINGLES, PAIRS, JUMP = range(3)


class Auto(Controller):
    """Local search that escalates when it stalls, and restarts when the stall costs too much.

    A round tries single flips, then pairs, then one (1+(λ,λ)) generation aimed at as wide a jump
    as its size allows. Each failed round makes the next one larger, and an improvement returns to
    the first. Attempt i restarts once a stall has cost `tolerance` × b^`persistence` times the
    climb to it, where b is the largest power of 2 that divides i. It never reads a fitness value.

    The rule is the project's own, and its defaults are tuned. It follows a suggestion in Section
    7.1 of Hevia Fajardo and Sudholt (2022), and joins Rajabi and Witt's stagnation detection,
    Antipov and Doerr's parameters for Jump, and restarts in the manner of Luby, Sinclair and
    Zuckerman.
    """

    singles: float = setting(2.5, above=0, doc="the first round's single flips, per bit")
    caution: float = setting(0.5, at_least=0, doc="more of them, per e-fold of the climb's cost")
    pairs: float = setting(0.5, above=0, doc="the first round's flips of two bits, per bit")
    jump: float = setting(4.0, above=0, at_most=10**6, doc="the first jump's offspring, per bit")
    growth: float = setting(2.2, at_least=1, at_most=100, doc="the factor from round to round")
    boldness: float = setting(6.0, above=0, doc="a jump may aim at this many times its size")
    tolerance: float = setting(1.2, above=0, doc="a stall's allowance, in climbs")
    persistence: float = setting(0.6, at_least=0, at_most=4, doc="how patient some attempts are")
    attempt: int = 0
    climb: int = 0
    stall: int = 0
    failures: int = 0

    def start(self, n: int, fitness: float) -> None:
        self.attempt += 1
        # A start that is already a local optimum still deserves a look around.
        self.climb, self.stall, self.failures = n, 0, 0

    def propose(self, n: int, rng: Random) -> Step:
        power_of_two = self.attempt & -self.attempt
        if self.stall > self.tolerance * power_of_two**self.persistence * self.climb:
            return Step(restart=True)
        move, scale = self.failures % 3, n * self.growth ** float(self.failures // 3)
        if move == SINGLES:
            singles = self.singles + self.caution * math.log(self.climb / n)
            return Step(flips=1, patience=scale * singles)
        if move == PAIRS:
            return Step(flips=min(2, n), patience=scale * self.pairs)
        return jump_step(n, scale * self.jump, self.boldness)

    def update(self, n: int, outcome: Outcome) -> None:
        self.stall += outcome.evaluations
        self.failures += 1
        if outcome.improved:
            self.climb, self.stall, self.failures = self.climb + self.stall, 0, 0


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

import math

from ioh_lambda import Controller, Outcome, Random, Step, one_fifth, setting, standard_step
from ioh_lambda_plugins.thresholds import log_choose, more_than, rajabi_witt


class StagnationDetection(Controller):
    """The one-fifth rule, with a ladder of jump sizes to climb when it stagnates.

    After 2en ln(nR) evaluations without improvement, or a failure at λ = n, it enters rung r = 1.
    Rung r uses λ = r, rejects ties from r = 2, and is left for rung min(r+1, n/2) once a given
    point at distance r would have been missed with probability at most 1/(nR). An improvement
    returns to the one-fifth rule at λ = 1. The idea is Rajabi and Witt's; we know of no published
    version for the (1+(λ,λ)) GA, so this rule is the project's own.
    """

    F: float = setting(1.5, above=1, doc="the update strength")
    R: float = setting("max(n, 2)", above=1, doc="a larger R makes a missed improvement rarer")
    lam: float = 1.0
    rung: int = 0
    wasted: int = 0

    def prepare(self, n: int) -> None:
        self.tolerated = rajabi_witt(n, 1, self.R)

    def propose(self, n: int, rng: Random) -> Step:
        if self.rung == 0:
            return standard_step(self.lam, n)
        patience = more_than(math.log(math.log(n * self.R)) - log_hit_chance(n, self.rung))
        return standard_step(self.rung, n, accept_ties=self.rung == 1, patience=patience)

    def update(self, n: int, outcome: Outcome) -> None:
        if self.rung > 0:
            self.rung = 0 if outcome.improved else min(self.rung + 1, max(n // 2, 1))
            return
        self.wasted = 0 if outcome.improved else self.wasted + outcome.evaluations
        if not outcome.improved and (self.lam == n or self.wasted >= self.tolerated):
            self.rung, self.lam, self.wasted = 1, 1.0, 0
        else:
            self.lam = one_fifth(self.lam, outcome, self.F, cap=n)


def log_hit_chance(n: int, r: int) -> float:
    """ln of the chance that one of r mutants at rate r/n is a given point at distance r."""
    if r == n:
        return 0.0
    one_mutant = r * math.log(r / n) + (n - r) * math.log1p(-r / n)
    share = math.exp(-log_choose(n, r))
    # 1 − (1 − share)^r, as a multiple of `share`.
    mutants = -math.expm1(r * math.log1p(-share)) / share if share > 1e-300 else float(r)
    return one_mutant + math.log(mutants)

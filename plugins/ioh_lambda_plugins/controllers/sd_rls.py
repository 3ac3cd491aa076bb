import math

from ioh_lambda import Controller, Outcome, Random, Step, setting
from ioh_lambda_plugins.thresholds import log_choose, more_than


class SDRLS(Controller):
    """Local search with robust stagnation detection (SD-RLS*).

    It flips exactly s bits. After more than C(n,s) ln R failures s falls by one; from s = 1 the
    radius r grows by one, or to n once r >= n/2, and s starts again at r. An improvement sets both
    to 1. Ties are accepted only at r = 1. Rajabi and Witt's rule; the default R is our choice.
    """

    R: float = setting("max(n, 2)**5", above=1, doc="a larger R makes a missed improvement rarer")
    radius: int = 1
    strength: int = 1

    def propose(self, n: int, rng: Random) -> Step:
        patience = more_than(log_choose(n, self.strength) + math.log(math.log(self.R)))
        return Step(flips=self.strength, accept_ties=self.radius == 1, patience=patience)

    def update(self, n: int, outcome: Outcome) -> None:
        if outcome.improved:
            self.radius = self.strength = 1
        elif self.strength > 1:
            self.strength -= 1
        else:
            self.radius = self.strength = self.radius + 1 if self.radius < n / 2 else n

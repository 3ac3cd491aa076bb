from ioh_lambda import Controller, Outcome, Random, Step, setting
from ioh_lambda_plugins.thresholds import rajabi_witt


class SDEA(Controller):
    """The (1+1) EA with stagnation detection: the rate r/n rises when an improvement is overdue.

    After more than 2 (en/r)^r ln(nR) failures r becomes min(r+1, n/2), and an improvement sets it
    back to 1. Ties are accepted only at r = 1. Rajabi and Witt's rule, with the threshold of their
    code.
    """

    R: float = setting("max(n, 2)", above=1, doc="a larger R makes a missed improvement rarer")
    strength: float = 1.0

    def propose(self, n: int, rng: Random) -> Step:
        patience = rajabi_witt(n, self.strength, self.R)
        return Step(rate=self.strength / n, accept_ties=self.strength == 1, patience=patience)

    def update(self, n: int, outcome: Outcome) -> None:
        self.strength = 1.0 if outcome.improved else min(self.strength + 1, max(n / 2, 1.0))

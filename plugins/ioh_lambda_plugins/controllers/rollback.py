from ioh_lambda import Controller, Outcome, Random, Step, one_fifth, setting, standard_step


class Rollback(Controller):
    """The one-fifth rule, rolling λ back to its value after the last success at growing intervals.

    The first series of failures is `span` generations long and each later one is one longer.
    Bassin, Buzdalov and Shalyto's rule; we did not confirm that their first span is 10.
    """

    F: float = setting(1.5, above=1, doc="the update strength")
    span: int = setting(10, at_least=1, doc="the failures before the first rollback")
    lam: float = 1.0
    base: float = 1.0
    failures: int = 0
    rollbacks: int = 0

    def propose(self, n: int, rng: Random) -> Step:
        return standard_step(self.lam, n)

    def update(self, n: int, outcome: Outcome) -> None:
        self.lam = one_fifth(self.lam, outcome, self.F, cap=n)
        self.failures += 1
        if outcome.improved:
            self.base, self.failures, self.rollbacks = self.lam, 0, 0
        elif self.failures == self.span + self.rollbacks:
            self.lam, self.failures, self.rollbacks = self.base, 0, self.rollbacks + 1

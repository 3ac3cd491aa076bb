from ioh_lambda import Controller, Outcome, Random, Step, one_fifth, setting, standard_step


class Reset(Controller):
    """The one-fifth rule, starting again from λ = 1 after a failure at λ = n.

    Algorithm 3 of Hevia Fajardo and Sudholt (2022). `F=(1+1/n)**4` is their slow variant.
    """

    F: float = setting(1.5, above=1, doc="the update strength")
    lam: float = 1.0

    def propose(self, n: int, rng: Random) -> Step:
        return standard_step(self.lam, n)

    def update(self, n: int, outcome: Outcome) -> None:
        if self.lam == n and not outcome.improved:
            self.lam = 1
        else:
            self.lam = one_fifth(self.lam, outcome, self.F, cap=n)

from ioh_lambda import Controller, Outcome, Random, Step, one_fifth, setting, standard_step


class Vanilla(Controller):
    """The self-adjusting (1+(λ,λ)) GA: the one-fifth rule, with λ up to n.

    A success divides λ by F and anything else multiplies it by F^(1/4). Doerr and Doerr's rule, as
    Algorithm 1 of Hevia Fajardo and Sudholt (2022) states it.
    """

    F: float = setting(1.5, above=1, doc="the update strength")
    lam: float = 1.0

    def propose(self, n: int, rng: Random) -> Step:
        return standard_step(self.lam, n)

    def update(self, n: int, outcome: Outcome) -> None:
        self.lam = one_fifth(self.lam, outcome, self.F, cap=n)

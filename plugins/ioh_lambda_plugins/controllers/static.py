import math

from ioh_lambda import Controller, Random, Step, round_half_up, setting


class Static(Controller):
    """The (1+(λ,λ)) GA with fixed parameters, by default p = λ/n and c = 1/λ.

    Doerr, Doerr and Ebel's algorithm. The default λ is our choice. The tuning for Jump is
    `p=sqrt(k/n),c=sqrt(k/n)`.
    """

    lam: float = setting("min(4, n)", at_least=1, at_most=2**53, doc="λ")
    p: float = setting("lam/n", above=0, at_most=1, doc="the mutation rate")
    c: float = setting("1/lam", above=0, at_most=1, doc="the crossover bias")

    def propose(self, n: int, rng: Random) -> Step:
        size = round_half_up(self.lam)
        return Step(size, size, rate=self.p, bias=self.c, patience=math.inf, lam=self.lam)

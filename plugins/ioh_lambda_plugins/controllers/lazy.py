import math

from ioh_lambda import Controller, Random, Step, power_law, setting


class Lazy(Controller):
    """The (1+(λ,λ)) GA with λ, p and c all drawn afresh and independently from power laws.

    λ goes up to n. p and c are i/sqrt(n), for i up to sqrt(n). The scheme of Antipov, Buzdalov
    and Doerr.
    """

    beta: float = setting(2.1, at_least=0, doc="λ = i has the weight i^-beta")
    strength_beta: float = setting(1.1, at_least=0, doc="the exponent for p and for c")

    def prepare(self, n: int) -> None:
        self.sizes = power_law(self.beta, n)
        self.strengths = power_law(self.strength_beta, math.isqrt(n))

    def propose(self, n: int, rng: Random) -> Step:
        lam, root = rng.draw(self.sizes), math.sqrt(n)
        rate = rng.draw(self.strengths) / root
        return Step(mutants=lam, children=lam, rate=rate, bias=rng.draw(self.strengths) / root)

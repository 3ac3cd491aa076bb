import math

from ioh_lambda import Controller, Random, Step, power_law, setting


class HeavyTailedJump(Controller):
    """The (1+(λ,λ)) GA with non-standard parameters: p = c = sqrt(s/n), for power laws of λ and s.

    Antipov and Doerr's scheme for Jump, with the constants of Hevia Fajardo and Sudholt (2022),
    who limit λ to 10^6.
    """

    beta: float = setting(2, at_least=0, doc="λ = i has the weight i^-beta")
    lambda_max: int = setting(
        "min(ceil(5**min(n/10, 9)), 10**6)", at_least=1, at_most=10**7, doc="the largest λ"
    )
    strength_beta: float = setting(1, at_least=0, doc="s = i, up to n, has this power's weight")

    def prepare(self, n: int) -> None:
        self.sizes = power_law(self.beta, self.lambda_max)
        self.strengths = power_law(self.strength_beta, n)

    def propose(self, n: int, rng: Random) -> Step:
        lam = rng.draw(self.sizes)
        chance = math.sqrt(rng.draw(self.strengths) / n)
        return Step(mutants=lam, children=lam, rate=chance, bias=chance)

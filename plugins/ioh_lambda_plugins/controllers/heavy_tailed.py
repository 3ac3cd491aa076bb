from ioh_lambda import Controller, Random, Step, power_law, setting, standard_step


class HeavyTailed(Controller):
    """The (1+(λ,λ)) GA with λ drawn afresh from a power law in each generation.

    Antipov, Buzdalov and Doerr's scheme, with the constants of Hevia Fajardo and Sudholt (2022).
    """

    beta: float = setting(2.5, at_least=0, doc="λ = i has the weight i^-beta")
    lambda_max: int = setting("ceil(n/2)", at_least=1, at_most="n", doc="the largest λ")

    def prepare(self, n: int) -> None:
        self.sizes = power_law(self.beta, self.lambda_max)

    def propose(self, n: int, rng: Random) -> Step:
        return standard_step(rng.draw(self.sizes), n)

from ioh_lambda import Controller, Random, Step, power_law, setting


class FastEA(Controller):
    """The fast (1+1) EA: the rate is r/n, with r drawn afresh from a power law.

    Doerr, Le, Makhmara and Nguyen's scheme. As in Hevia Fajardo and Sudholt (2022), r goes up to n
    and not to n/2.
    """

    beta: float = setting(1.5, at_least=0, doc="r = i has the weight i^-beta")
    strength_max: int = setting("n", at_least=1, at_most="n", doc="the largest r")

    def prepare(self, n: int) -> None:
        self.strengths = power_law(self.beta, self.strength_max)

    def propose(self, n: int, rng: Random) -> Step:
        return Step(rate=rng.draw(self.strengths) / n)

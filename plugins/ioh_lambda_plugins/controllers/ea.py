import math

from ioh_lambda import Controller, Random, Step, setting


class EA(Controller):
    """The (1+1) EA, or the (1+λ) EA: standard bit mutation at a fixed rate.

    Algorithm 2 of Hevia Fajardo and Sudholt (2022). With `strict` it is Wegener's (1+1)* EA.
    """

    rate: float = setting("1/n", above=0, at_most=1, doc="the mutation rate")
    offspring: int = setting(1, at_least=1, doc="λ, the mutants in a generation")
    strict: bool = setting(False, doc="accept only strictly better offspring")

    def propose(self, n: int, rng: Random) -> Step:
        return Step(
            mutants=self.offspring, rate=self.rate, accept_ties=not self.strict, patience=math.inf
        )

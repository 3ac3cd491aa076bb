from ioh_lambda import Controller, Outcome, Random, Step


class DynamicEA(Controller):
    """The dynamic (1+1) EA: the rate doubles after every step, and is 1/n again on reaching 1/2.

    From Wegener's "On the design and analysis of evolutionary algorithms".
    """

    strength: int = 1

    def propose(self, n: int, rng: Random) -> Step:
        return Step(rate=self.strength / n)

    def update(self, n: int, outcome: Outcome) -> None:
        self.strength = 1 if 4 * self.strength >= n else 2 * self.strength

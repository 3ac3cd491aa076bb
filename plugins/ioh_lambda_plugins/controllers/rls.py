import math

from ioh_lambda import Controller, Random, Step, setting


class RLS(Controller):
    """Randomised local search: flip one uniform bit, and keep the result unless it is worse.

    The usual baseline, as in IOHprofiler's 2019 study.
    """

    flips: int = setting(1, at_least=1, at_most="n", doc="the bits to flip")
    strict: bool = setting(False, doc="accept only strictly better offspring")

    def propose(self, n: int, rng: Random) -> Step:
        return Step(flips=self.flips, accept_ties=not self.strict, patience=math.inf)

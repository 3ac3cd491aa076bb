from ioh_lambda import Random, Step, standard_step
from ioh_lambda_plugins.controllers.vanilla import Vanilla


class Restart(Vanilla):
    """The one-fifth rule, with a new random parent and λ = 1 whenever λ reaches n.

    Goldman and Punch's rule. Their code also has `zero_flips=resample,charge_copies=false`.
    """

    def start(self, n: int, fitness: float) -> None:
        self.lam = 1

    def propose(self, n: int, rng: Random) -> Step:
        return Step(restart=True) if self.lam >= n else standard_step(self.lam, n)

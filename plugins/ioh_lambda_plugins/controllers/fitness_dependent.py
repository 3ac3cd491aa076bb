import math

from ioh_lambda import Controller, Outcome, Random, Step, standard_step


class FitnessDependent(Controller):
    """The (1+(λ,λ)) GA with λ = ceil(sqrt(n/(n − f(x)))), which is meant for OneMax.

    Doerr, Doerr and Ebel's rule. Where n − f(x) is below 1, as on other problems, we take it as 1.
    """

    lam: int = 1

    def start(self, n: int, fitness: float) -> None:
        self.lam = max(math.ceil(math.sqrt(n / max(n - fitness, 1))), 1)

    def propose(self, n: int, rng: Random) -> Step:
        return standard_step(self.lam, n, patience=math.inf)

    def update(self, n: int, outcome: Outcome) -> None:
        self.start(n, outcome.fitness)

from ioh_lambda import Outcome, one_fifth, setting
from ioh_lambda_plugins.controllers.vanilla import Vanilla


class Capping(Vanilla):
    """The one-fifth rule with λ capped at `lambda_max`.

    Section 5 of Hevia Fajardo and Sudholt (2022). Buzdalov and Doerr's logarithmic cap is
    `lambda_max=2*log(n+1)`.
    """

    lambda_max: float = setting("max(n/2, 1)", at_least=1, at_most="n", doc="the largest λ")

    def update(self, n: int, outcome: Outcome) -> None:
        self.lam = one_fifth(self.lam, outcome, self.F, cap=self.lambda_max)

"""The base class of parameter-control schemes."""

from typing import Literal

from ioh_lambda.control.randomness import Random
from ioh_lambda.control.step import Outcome, Step
from ioh_lambda.settings import setting
from ioh_lambda.stateful import Stateful


class Controller(Stateful):
    """Proposes each generation's parameters and learns its outcome.

    Declare settings with `setting(...)`, and state as fields with a starting value. Only
    `propose` is required. The settings below belong to the loop, and every controller has them.
    """

    zero_flips: Literal["allow", "resample", "shift"] = setting(
        "allow", doc="a mutation that flips no bit: keep it, draw again, or flip one"
    )
    charge_copies: bool = setting(
        True, doc="whether copies of the parent or of the best mutant are evaluated and counted"
    )
    best_mutant: Literal["compete", "ignore"] = setting(
        "compete", doc="whether the best mutant joins the children in the final selection"
    )
    parent_copies: Literal["drop", "keep"] = setting(
        "drop", doc="whether copies of the parent stay in the final selection"
    )
    stop: Literal["hit", "generation"] = setting(
        "hit", doc="stop at the evaluation that reaches the target, or after its generation"
    )
    start_ones: int | None = setting(
        None, at_least=0, at_most="n", doc="start from a random point with this many ones"
    )

    def start(self, n: int, fitness: float) -> None:
        """Learn the value of a new random parent: first in a run, and after each restart."""

    def propose(self, n: int, rng: Random) -> Step:
        """Return the next step."""
        raise NotImplementedError

    def update(self, n: int, outcome: Outcome) -> None:
        """Learn how the last step ended."""


LOOP_SETTINGS = frozenset(Controller.declared_settings())

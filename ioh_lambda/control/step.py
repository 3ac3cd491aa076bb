"""What a controller proposes, and what it learns."""

from typing import Any, NamedTuple

from ioh_lambda.compiler.survey import STAND_INS
from ioh_lambda.errors import RunError

MUTATION = 0
CROSSOVER = 1

WITH_CROSSOVER = -1
MOST_OFFSPRING = 2.0**53


class Step(NamedTuple):
    """The parameters of the next generation. Give either `rate` or `flips`."""

    mutants: int = 1
    """The number of mutants."""
    children: int = 0
    """The number of crossovers between the parent and the best mutant."""
    rate: float = 0.0
    """The mutation rate p."""
    flips: int = 0
    """The exact number of bits that each mutant flips."""
    bias: float = 0.0
    """The probability c that a child takes a bit from the best mutant."""
    shared_flips: int = WITH_CROSSOVER
    """Whether all mutants flip equally many bits. By default they do when there are children."""
    accept_ties: bool = True
    """Whether a winner that is as good as the parent replaces it."""
    restart: bool = False
    """Evaluate a new random parent in place of a generation. The other fields are ignored."""
    patience: float = 1.0
    """Repeat this step until it improves or this many generations have passed."""
    patience_in_evaluations: bool = False
    """Count the patience in evaluations. A generation is never cut short by it."""
    lam: float = 0.0
    """The unrounded λ, for the logs. By default it is the number of mutants."""


class Outcome(NamedTuple):
    """How a step ended. The comparison and the winner are those of its last generation."""

    improved: bool
    equal: bool
    worse: bool
    generations: int
    evaluations: int
    fitness: float
    """The parent's value now, as the problem reports it."""
    phase: int
    """MUTATION if the winner is the best mutant itself, else CROSSOVER."""
    distance: int
    """The number of bits in which the winner differs from the old parent."""


def _step_of_floats(
    mutants: Any = 1,
    children: Any = 0,
    rate: Any = 0.0,
    flips: Any = 0,
    bias: Any = 0.0,
    shared_flips: Any = WITH_CROSSOVER,
    accept_ties: Any = True,
    restart: Any = False,
    patience: Any = 1.0,
    patience_in_evaluations: Any = False,
    lam: Any = 0.0,
) -> Step:
    """Give all compiled steps one type, so that two branches may return different ones."""
    return Step(
        1.0 * mutants,
        1.0 * children,
        1.0 * rate,
        1.0 * flips,
        1.0 * bias,
        1.0 * shared_flips,
        1.0 * accept_ties,
        1.0 * restart,
        1.0 * patience,
        1.0 * patience_in_evaluations,
        1.0 * lam,
    )


STAND_INS[Step] = _step_of_floats  # type: ignore[assignment]


def shares_flips(step: Any) -> bool:
    return bool(step.children if step.shared_flips == WITH_CROSSOVER else step.shared_flips)


class ImpossibleStep(RunError):
    """A step that no generation can follow."""


def check_step(step: Any, n: int) -> None:
    """Refuse a step, or anything with its fields, that is impossible on n bits."""
    if not (1 <= step.mutants <= MOST_OFFSPRING and step.mutants == int(step.mutants)):
        raise ImpossibleStep("mutants must be a whole number from 1 to 2^53")
    if not (0 <= step.children <= MOST_OFFSPRING and step.children == int(step.children)):
        raise ImpossibleStep("children must be a whole number from 0 to 2^53")
    if step.flips == 0:
        if not 0 < step.rate <= 1:
            raise ImpossibleStep("the mutation rate must be above 0 and at most 1")
    elif not (1 <= step.flips <= n and step.flips == int(step.flips) and step.rate == 0):
        raise ImpossibleStep("flips must be a whole number from 1 to n, and rate left out")
    if step.children > 0 and not 0 < step.bias <= 1:
        raise ImpossibleStep("the crossover bias must be above 0 and at most 1")
    if not step.patience > 0:
        raise ImpossibleStep("the patience must be above 0")

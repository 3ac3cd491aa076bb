"""The connection between the loop and a controller, compiled or called back."""

import functools
from dataclasses import dataclass
from typing import Any

from ioh_lambda.compiler.callee import Callee
from ioh_lambda.compiler.layout import Struct, address, memory, mirror
from ioh_lambda.control.controller import LOOP_SETTINGS, Controller
from ioh_lambda.control.randomness import InterpretedRandom, Random
from ioh_lambda.control.step import Outcome, Step, check_step
from ioh_lambda.engine.hosted import Hosted
from ioh_lambda.errors import RunError


@dataclass
class Link(Struct):
    """The fields of the last outcome and of the next step."""

    n: int
    rng: Random
    starting: bool = True

    improved: bool = False
    equal: bool = False
    generations: int = 0
    evaluations: int = 0
    fitness: float = 0.0
    phase: int = 0
    distance: int = 0

    mutants: float = 0.0
    children: float = 0.0
    rate: float = 0.0
    flips: float = 0.0
    bias: float = 0.0
    shared_flips: float = 0.0
    accept_ties: float = 0.0
    restart: float = 0.0
    patience: float = 0.0
    patience_in_evaluations: float = 0.0
    lam: float = 0.0


def outcome_of(link: Link) -> Outcome:
    return Outcome(
        link.improved,
        link.equal,
        not (link.improved or link.equal),
        link.generations,
        link.evaluations,
        link.fitness,
        link.phase,
        link.distance,
    )


def _consult(controller: Controller, link: Link, rng: Random) -> Step:
    if link.starting:
        controller.start(link.n, link.fitness)
    else:
        controller.update(link.n, outcome_of(link))
    return controller.propose(link.n, rng)


def store(link: Link, step: Step) -> None:
    (
        link.mutants,
        link.children,
        link.rate,
        link.flips,
        link.bias,
        link.shared_flips,
        link.accept_ties,
        link.restart,
        link.patience,
        link.patience_in_evaluations,
        link.lam,
    ) = step


def _accept(link: Link, step: Step) -> None:
    """Checked here, beside the controller, most of a step's fields are constants."""
    store(link, step)
    if not step.restart:
        check_step(step, link.n)


def _steer(controller: Controller, link: Link) -> None:
    _accept(link, _consult(controller, link, link.rng))


class Steering:
    """One live controller. `state` is the object whose fields are its present state."""

    def __init__(self, prepared: Controller, n: int, compiled: bool = True) -> None:
        self.prepared = prepared
        self.link = mirror(Link(n, Random()))
        self._plugin = Hosted(prepared, _steer, self.link, compiled, skip=LOOP_SETTINGS)
        self._stream, self.refusal = memory(self.link.rng), self._plugin.refusal
        if self._plugin.entry is None:
            self._callback = functools.partial(self._call_back, InterpretedRandom(self.link.rng))
            self.callee = Callee.python(self._callback)
        else:
            self.callee = Callee(
                self._plugin.entry.address, address(self.state), address(self.link)
            )

    @property
    def state(self) -> Any:
        return self._plugin.state

    @property
    def is_compiled(self) -> bool:
        return self._plugin.entry is not None

    def begin(self, entropy: bytes) -> None:
        self._stream[:] = entropy
        self._plugin.begin(entropy)

    def step(self) -> Step:
        """The step that the controller proposed last."""
        return Step(*(getattr(self.link, name) for name in Step._fields))

    def _call_back(self, rng: Random) -> None:
        step = _consult(self._plugin.state, self.link, rng)
        if not isinstance(step, Step):
            raise RunError(f"propose must return a Step, not {type(step).__name__}")
        _accept(self.link, step)

"""The connection between the loop and a controller, compiled or called back."""

import functools
from dataclasses import dataclass
from typing import Any

from ioh_lambda.compiler.callee import Callee, report_callback
from ioh_lambda.compiler.diagnosis import NotCompilable
from ioh_lambda.compiler.entry import compile_entry
from ioh_lambda.compiler.layout import Snapshot, Struct, address, mirror
from ioh_lambda.control.controller import LOOP_SETTINGS, Controller
from ioh_lambda.control.randomness import InterpretedRandom, Random
from ioh_lambda.control.step import Outcome, Step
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


def _consult(controller: Controller, link: Link, rng: Random) -> Step:
    if link.starting:
        controller.start(link.n, link.fitness)
    else:
        worse = not (link.improved or link.equal)
        outcome = Outcome(
            link.improved,
            link.equal,
            worse,
            link.generations,
            link.evaluations,
            link.fitness,
            link.phase,
            link.distance,
        )
        controller.update(link.n, outcome)
    return controller.propose(link.n, rng)


def _store(link: Link, step: Step) -> None:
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


def _steer(controller: Controller, link: Link) -> None:
    _store(link, _consult(controller, link, link.rng))


class Steering:
    """One live controller. `state` is the object whose fields are its present state."""

    def __init__(self, prepared: Controller, n: int, compiled: bool = True) -> None:
        self.prepared = prepared
        self.link = mirror(Link(n, Random()))
        self.state: Any = mirror(prepared.fresh(), skip=LOOP_SETTINGS)
        self.refusal: NotCompilable | None = None
        self._start: Snapshot | None = None
        try:
            entry = compile_entry(_steer, self.state, self.link) if compiled else None
        except NotCompilable as refusal:
            entry, self.refusal = None, refusal
            report_callback(prepared, refusal)
        if entry is None:
            self._callback = functools.partial(self._call_back, InterpretedRandom(self.link.rng))
            self.callee = Callee.python(self._callback)
        else:
            self._start = Snapshot(self.state)
            self.callee = Callee(entry.address, address(self.state), address(self.link))

    def begin(self) -> None:
        if self._start is None:
            self.state = self.prepared.fresh()
        else:
            self._start.restore()

    def step(self) -> Step:
        """The step that the controller proposed last."""
        return Step(*(getattr(self.link, name) for name in Step._fields))

    def _call_back(self, rng: Random) -> None:
        step = _consult(self.state, self.link, rng)
        if not isinstance(step, Step):
            raise RunError(f"propose must return a Step, not {type(step).__name__}")
        _store(self.link, step)

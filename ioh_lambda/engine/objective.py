"""Algorithms with a loop of their own, and the problem as they see it."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ioh_lambda import registry
from ioh_lambda.compiler.callee import Callee
from ioh_lambda.compiler.entry import compile_entry
from ioh_lambda.compiler.layout import Struct, address, memory, mirror, read_only
from ioh_lambda.compiler.primitives import call_entry
from ioh_lambda.control.randomness import SEED_BYTES, InterpretedRandom, Random
from ioh_lambda.engine.hosted import Hosted
from ioh_lambda.engine.runner import Runner, connect
from ioh_lambda.engine.tally import Tally
from ioh_lambda.errors import RunError
from ioh_lambda.problems.kernel import Bits, Port
from ioh_lambda.problems.task import Task
from ioh_lambda.stateful import Stateful

OWN_POINT = -1


@dataclass
class Objective(Struct):
    """The problem, the budget and the logs. Larger values are better, on any problem."""

    n: int
    rng: Random
    tally: Tally
    tally_address: int
    port: Port
    kernel: Callee
    best_x: Bits
    loop: int
    members: NDArray[np.int64]

    @property
    def finished(self) -> bool:
        """Whether the target is reached or the budget is spent."""
        return self.tally.evaluations >= self.tally.budget

    def evaluate(self, x: Any) -> float:
        """Charge one evaluation of a bit string. A finished run gives -inf at no charge."""
        tally, point = self.tally, self.port.x
        if self.finished:
            return -math.inf
        if len(x) != self.n:
            raise RunError("a point must have n bits")
        for position in range(self.n):
            point[position] = x[position] != 0
        self.kernel.call()
        value = tally.sign * self.port.value
        tally.last_owner = OWN_POINT
        if tally.record(value):
            tally.best_owner = OWN_POINT
            for position in range(self.n):
                self.best_x[position] = point[position]
            if tally.solved or value == tally.stop_at:
                tally.end()
        tally.spend(self.n)
        return value

    def resume(self, member: int, evaluations: int) -> None:
        """Let one of the algorithm's `members` make this many evaluations."""
        tally = self.tally
        if not 0 <= member < len(self.members):
            raise RunError("there is no member with this number")
        if not self.finished:
            tally.pause_at = tally.evaluations + min(evaluations, tally.budget - tally.evaluations)
            call_entry(self.loop, self.members[member], self.tally_address)


class Algorithm(Stateful):
    """An algorithm that is not one controller on the generation loop.

    Settings, state and `prepare` are as for a controller. Only `step` is required.
    """

    def members(self) -> Sequence[registry.Given]:
        """Controllers, each with a parent of its own, that `objective.resume` advances."""
        return ()

    def step(self, n: int, objective: Objective, rng: Random) -> None:
        """Do one generation. This is called until the run is finished."""
        raise NotImplementedError


def _drive(algorithm: Algorithm, objective: Objective) -> None:
    tally = objective.tally
    while not objective.finished:
        algorithm.step(objective.n, objective, objective.rng)
        tally.generations += len(objective.members) == 0
        tally.spend(1)


@dataclass
class _Call(Struct):
    x: Bits
    member: int = OWN_POINT
    evaluations: int = 0
    value: float = 0.0


def _answer(objective: Objective, call: _Call) -> None:
    if call.evaluations < 0:
        call.value = objective.evaluate(call.x)
    else:
        objective.resume(call.member, call.evaluations)


class _InterpretedObjective:
    """An objective for an algorithm that runs as plain Python."""

    def __init__(self, objective: Objective) -> None:
        self.n, self.members, self._tally = objective.n, objective.members, objective.tally
        self._call = mirror(_Call(np.zeros(objective.n, np.int32)))
        entry = compile_entry(_answer, objective, self._call)
        self._answer = functools.partial(entry.call, address(objective), address(self._call))

    @property
    def finished(self) -> bool:
        return self._tally.evaluations >= self._tally.budget

    def evaluate(self, x: Any) -> float:
        if len(x) != self.n:
            raise RunError("a point must have n bits")
        self._call.x[:], self._call.evaluations = np.not_equal(x, 0), -1
        self._answer()
        return self._call.value

    def resume(self, member: int, evaluations: int) -> None:
        self._call.member, self._call.evaluations = member, max(evaluations, 0)
        self._answer()


class OwnLoop:
    """An `Algorithm` bound to a task."""

    def __init__(
        self, prepared: Algorithm, task: Task, tally: Tally, runners: list[Runner], compiled: bool
    ) -> None:
        self._scorer = connect(task)
        self._objective = mirror(
            Objective(
                n=task.n,
                rng=Random(),
                tally=tally,
                tally_address=address(tally),
                port=self._scorer.port,
                kernel=self._scorer.callee,
                best_x=np.zeros(task.n, np.int32),
                loop=runners[0].entry.address if runners else 0,
                members=read_only([address(runner.run) for runner in runners], np.int64),
            )
        )
        self._plugin = Hosted(prepared, _drive, self._objective, compiled)
        self.refusal = self._plugin.refusal

    def begin(self, entropy: bytes) -> None:
        memory(self._objective.rng)[:] = entropy[:SEED_BYTES]
        self._plugin.begin(entropy[:SEED_BYTES])

    def advance(self) -> None:
        algorithm, tally = self._plugin.state, self._objective.tally
        if self._plugin.entry is not None:
            self._plugin.entry.call(address(algorithm), address(self._objective))
            return
        objective: Any = _InterpretedObjective(self._objective)
        rng = InterpretedRandom(self._objective.rng)
        while not objective.finished:
            algorithm.step(objective.n, objective, rng)
            tally.generations += len(objective.members) == 0

    def points(self) -> tuple[Bits, Bits]:
        return self._objective.best_x, self._objective.port.x

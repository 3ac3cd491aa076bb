"""An algorithm made ready for one problem size, and its runs."""

import hashlib
from collections.abc import Callable, Mapping
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from ioh_lambda import registry
from ioh_lambda.compiler.diagnosis import NotCompilable
from ioh_lambda.compiler.entry import running_clock
from ioh_lambda.control.controller import LOOP_SETTINGS, Controller
from ioh_lambda.control.preparation import prepare
from ioh_lambda.control.randomness import SEED_BYTES
from ioh_lambda.control.step import ImpossibleStep
from ioh_lambda.engine.fast_forward import FastForward
from ioh_lambda.engine.objective import Algorithm, OwnLoop
from ioh_lambda.engine.result import Result
from ioh_lambda.engine.runner import STREAM_BYTES, Runner
from ioh_lambda.engine.steering import Steering
from ioh_lambda.engine.tally import Ledger
from ioh_lambda.errors import InputError, RunError
from ioh_lambda.problems.kernel import Bits
from ioh_lambda.problems.task import Task


class Search:
    """Runs one algorithm on tasks that share the settings in `names`.

    Making one checks the settings and compiles nothing. `key` is the canonical spec.
    """

    def __init__(
        self,
        given: registry.Given,
        names: Mapping[str, object],
        *,
        keep_log: bool = False,
        start: ArrayLike | None = None,
        fast_forward: bool = True,
        compiled: bool = True,
    ) -> None:
        self.label, self.n = registry.label(given), cast(int, names["n"])
        self.prepared = prepare(given, names)
        self.controllers = self._controllers(names)
        self.key = registry.canonical(self.prepared)
        if isinstance(self.prepared, Algorithm) and self.controllers:
            self.key += f"[{';'.join(dict.fromkeys(map(registry.canonical, self.controllers)))}]"
        self.on_progress: Callable[[int], None] | None = None
        self._keep_log, self.fast_forward, self._compiled = keep_log, fast_forward, compiled
        self._start = None if start is None else self._start_point(start)
        self._steerings: list[Steering] = []
        self.task: Task | None = None

    def _controllers(self, names: Mapping[str, object]) -> list[Controller]:
        if isinstance(self.prepared, Controller):
            return [self.prepared]
        members = cast(Algorithm, self.prepared).members()
        ready = {id(member): member for member in members}
        for key, member in ready.items():
            ready[key] = one = prepare(self._with_own_rules(member), names)
            if not isinstance(one, Controller) or one.stop != "hit":
                raise InputError(
                    f"{self.label}: {registry.label(member)} must be an algorithm of the "
                    "generation loop, with stop=hit"
                )
        return [cast(Controller, ready[id(member)]) for member in members]

    def _with_own_rules(self, member: registry.Given) -> registry.Given:
        """A member takes the counting settings that its algorithm has and it leaves open."""
        plugin, ours = registry.configure("algorithm", member), vars(self.prepared)
        shared = LOOP_SETTINGS & self.prepared.declared_settings().keys()
        open_to_us = (shared & plugin.declared_settings().keys()) - vars(plugin).keys()
        rules = {name: ours[name] for name in open_to_us if ours[name] is not None}
        return plugin.replaced(**rules) if rules else member

    def _start_point(self, start: ArrayLike) -> Bits:
        point = np.asarray(start)
        if point.shape != (self.n,) or not np.isin(point, (0, 1)).all():
            raise InputError(f"the start point must be {self.n} zeros and ones")
        if not self.controllers or any(one.start_ones is not None for one in self.controllers):
            raise InputError(f"{self.label} chooses its own start, and takes no start point")
        return point.astype(np.int32)

    def bind(self, task: Task) -> None:
        """Get ready for a task, compiling what is not cached."""
        if task is self.task:
            return
        if not self._steerings:
            self._steerings = [Steering(one, self.n, self._compiled) for one in self.controllers]
        on_hit = all(one.stop == "hit" for one in self.controllers)
        self.ledger = Ledger(task, self._keep_log, on_hit, parents=len(self.controllers))
        self.runners = [
            Runner(steering, task, self.ledger.tally, index, self._start)
            for index, steering in enumerate(self._steerings)
        ]
        # The tally numbers an algorithm's own points -1, which indexes the end of this list.
        self.parts: list[Runner | OwnLoop] = list(self.runners)
        if isinstance(self.prepared, Algorithm):
            tally = self.ledger.tally
            self.parts.append(OwnLoop(self.prepared, task, tally, self.runners, self._compiled))
        self._skipper: FastForward | None = None
        first = self.parts[-1]
        # Only compiled code is sure to keep no state outside its fields.
        if isinstance(first, Runner) and first.on_counts and first.steering.is_compiled:
            self._skipper = FastForward(first, task, self.ledger.tally)
        self.task = task

    @property
    def refusal(self) -> NotCompilable | None:
        """Why a bound algorithm runs as plain Python, if it does."""
        refusals = [part.refusal for part in self.parts if isinstance(part, OwnLoop)]
        return next(filter(None, refusals + [one.refusal for one in self._steerings]), None)

    def begin(self, task: Task, seed: int, number: int, budget: int) -> None:
        """Set up run `number`. Its random streams depend on these arguments and `key` alone."""
        self.bind(task)
        identity = f"{seed}\n{self.key}\n{task.key}\n{number}".encode(errors="backslashreplace")
        entropy = hashlib.shake_256(identity).digest(STREAM_BYTES * len(self.parts))
        for index, part in enumerate(self.parts):
            part.begin(entropy[index * STREAM_BYTES : (index + 1) * STREAM_BYTES])
        self._skipping = self._skipper if self.fast_forward else None
        if self._skipping:
            self._skipping.begin(entropy[-SEED_BYTES:], number)
        self.ledger.on_progress = self.on_progress
        self.ledger.begin(budget)
        self._began = running_clock()

    def advance(self) -> None:
        """Go on until the run is over or pauses."""
        tally = self.ledger.tally
        try:
            self.parts[-1].advance()
            while self._skipping and tally.evaluations < tally.budget:
                self._skipping.skip()
                self.parts[-1].advance()
        except ImpossibleStep as fault:
            step = self._steerings[tally.last_owner].step()
            fields = ", ".join(
                f"{name}={value:.12g}"
                for name, value in step._asdict().items()
                if value != step._field_defaults[name] or name in ("mutants", "rate")
            )
            raise RunError(f"{self.label} proposed Step({fields}): {fault}") from None
        except RunError as fault:
            raise RunError(f"{fault} ({self.label}, evaluation {tally.evaluations})") from None

    def result(self) -> Result:
        """The result of a run that is over."""
        tally = self.ledger.tally
        return Result(
            evaluations=tally.evaluations,
            generations=tally.generations,
            best=tally.sign * tally.best,
            x=self.best_point().copy(),
            solved=tally.solved,
            best_at=tally.best_at,
            log=self.ledger.log(),
            seconds=running_clock() - self._began,
        )

    def best_point(self) -> Bits:
        """The best point of a run that will not be advanced again."""
        return self.parts[self.ledger.tally.best_owner].points()[0]

    def last_point(self) -> Bits:
        """The point that a run that is over evaluated last."""
        tally = self.ledger.tally
        if tally.best_at == tally.evaluations:
            return self.best_point()
        return self.parts[tally.last_owner].points()[1]

    def run(self, task: Task, seed: int, number: int, budget: int) -> Result:
        """Make run `number` from start to end. On the kernel, `task.problem` does not see it."""
        self.begin(task, seed, number, budget)
        self.advance()
        return self.result()

"""Skips a stalled run's failing generations by their exact law.

The loop pauses between two generations after a number of failures that depends only on the run so
far. A skip either ends in the first offspring that beats the parent, where the loop takes over in
mid-phase, or stops short of the budget or of the step's patience, which the loop then reaches
itself. Failures are independent, so stopping early changes no distribution.
"""

import functools
import math
from collections.abc import Callable
from typing import cast

import numpy as np

from ioh_lambda.compiler.entry import compile_entry
from ioh_lambda.compiler.layout import address, mirror
from ioh_lambda.control.step import ImpossibleStep, Outcome
from ioh_lambda.engine import state
from ioh_lambda.engine.counts import CountsRun
from ioh_lambda.engine.cycles import Walk, new_machine
from ioh_lambda.engine.loop import Arrival, arrive
from ioh_lambda.engine.runner import Runner
from ioh_lambda.engine.stalls import Breakthrough, Stall
from ioh_lambda.engine.steering import outcome_of, store
from ioh_lambda.engine.tally import Tally
from ioh_lambda.errors import NotAnalysable
from ioh_lambda.problems.task import MOST_EVALUATIONS, Task
from ioh_lambda.theory.law import Law, Levels
from ioh_lambda.theory.machine import Branch, Machine, Node

# In evaluations that the loop makes in the same time, with a margin: one skip, and the law of one
# step on n bits. Work is done only once the stall has cost more than it.
SKIP_COST = 20_000
_STEP_COST, _STEP_COST_PER_BIT = 8000, 200
# A search for a cycle may be in vain, so one that is long or serves one run waits this much longer.
_CAUTION = 15

_MOST_STATES = 100_000


class FastForward:
    """Serves the pauses of one runner on counts."""

    def __init__(self, runner: Runner, task: Task, tally: Tally) -> None:
        self._runner, self._task, self._tally = runner, task, tally
        self._run, self._link = cast(CountsRun, runner.run), runner.run.link
        self._rules = runner.steering.prepared
        self._step_cost = _STEP_COST + _STEP_COST_PER_BIT * task.n
        self._stall = functools.lru_cache(maxsize=64)(self._new_stall)
        self._walk = functools.lru_cache(maxsize=64)(self._new_walk)

    @functools.cached_property
    def _machine(self) -> Machine:
        return new_machine(self._rules, self._task.n)

    @functools.cached_property
    def _law(self) -> Law:
        return Law(Levels(self._task), self._rules)

    @functools.cached_property
    def _arrive(self) -> tuple[Arrival, Callable[[], None]]:
        arrival = mirror(Arrival(self._tally))
        entry = compile_entry(arrive, self._run, arrival)
        return arrival, functools.partial(entry.call, address(self._run), address(arrival))

    def begin(self, entropy: bytes, number: int) -> None:
        self._entropy, self._number = entropy, number
        self._generator: np.random.Generator | None = None
        self._run.stall_after = SKIP_COST

    def skip(self) -> None:
        """Skip what can be skipped, and say when to pause next."""
        run, tally = self._run, self._tally
        run.pause_generation = state.NEVER
        stalled = tally.evaluations - run.improved_at
        run.stall_at = min(tally.evaluations + max(stalled // 2, SKIP_COST), state.NEVER)
        try:
            if len(self._machine) > _MOST_STATES:
                del self._machine
                self._walk.cache_clear()
            if stalled < SKIP_COST or self._law.levels.is_tied(run.ones):
                return
            if run.stage == state.GENERATION:
                self._skip_patience(stalled)
            else:
                self._skip_cycles(stalled)
        except (NotAnalysable, ImpossibleStep):
            return

    def _skip_patience(self, stalled: int) -> None:
        link, tally, step = self._link, self._tally, self._runner.steering.step()
        cost = int(step.mutants + step.children)
        in_evaluations = bool(step.patience_in_evaluations)
        patience = math.ceil(min(step.patience, 2.0 * MOST_EVALUATIONS))

        def generations_left() -> int:
            """The failures after which the step will certainly not have reported yet."""
            if in_evaluations:
                return (patience - link.evaluations - 1) // cost
            return patience - link.generations - 1

        if generations_left() * cost < SKIP_COST:
            # Come back when the step has reported, since it may be part of a cycle.
            self._run.pause_generation = tally.generations + generations_left() + 1
        elif stalled * self._number >= self._step_cost:
            waiting = ((Branch(1.0, step, ()),),)
            self._sample(self._stall(self._run.ones, waiting, (1,)), 0, generations_left)

    def _skip_cycles(self, stalled: int) -> None:
        machine, fitness = self._machine, self._link_fitness()
        node = machine.updated(machine.read(self._runner.steering.state), self._outcome())
        # All runs share the cycle that failures from the start lead into, and so share its cost.
        home = self._walk(machine.started(machine.initial, fitness), fitness)
        affordable = stalled / self._step_cost
        cycle = home.cycle(affordable * self._number, most_states=200 + 10 * self._task.n)
        if cycle is None or node not in cycle:
            cycle = self._walk(node, fitness).cycle(affordable / _CAUTION)
        if cycle is not None and node in cycle:
            stall = self._stall(self._run.ones, tuple(cycle), None)
            self._sample(stall, cycle.index(node), None)

    def _link_fitness(self) -> float:
        return self._tally.sign * self._run.fitness

    def _outcome(self) -> Outcome:
        return outcome_of(self._link)._replace(fitness=self._link_fitness())

    def _new_walk(self, first: Node, fitness: float) -> Walk:
        return Walk(self._machine, fitness, first)

    def _new_stall(
        self,
        ones: int,
        cycle: tuple[Node, ...] | tuple[tuple[Branch, ...], ...],
        repeats: tuple[int, ...] | None,
    ) -> Stall:
        positions = [one.branches if isinstance(one, Node) else one for one in cycle]
        counts = repeats or [
            int(self._machine.repeats(branch.step)) for one in positions for branch in one
        ]
        return Stall(self._law, ones, positions, counts, self._rules.charge_copies)

    def _sample(self, stall: Stall, offset: int, patience: Callable[[], int] | None) -> None:
        """Skip blocks of cycles that are sure to fit. `patience` limits them, inside one step."""
        tally, link = self._tally, self._link
        if self._generator is None:
            self._generator = np.random.default_rng(int.from_bytes(self._entropy))
        while True:
            cycles = min(
                (tally.budget - tally.evaluations - 1) // stall.most_evaluations,
                (MOST_EVALUATIONS - tally.generations) // stall.most_generations,
                patience() if patience else MOST_EVALUATIONS,
            )
            if cycles * max(stall.most_evaluations, 10 * stall.most_generations) < SKIP_COST:
                break
            generations, evaluations, breakthrough = stall.sample(self._generator, offset, cycles)
            tally.generations += generations
            tally.evaluations += evaluations
            if patience:
                link.generations += generations
                link.evaluations += evaluations
            if breakthrough is not None:
                self._break_through(breakthrough, new_step=patience is None)
                break
        self._run.stall_at = tally.evaluations + SKIP_COST
        if not self._rules.charge_copies and tally.generations > MOST_EVALUATIONS - SKIP_COST:
            # Free copies let the generations reach the ceiling first. End on a real evaluation.
            tally.budget = tally.pause_at = min(tally.budget, tally.evaluations + 1)

    def _break_through(self, found: Breakthrough, new_step: bool) -> None:
        tally, link = self._tally, self._link
        if new_step:
            self._machine.write(self._runner.steering.state, found.branch.state)
            store(link, found.branch.step)
            link.generations = link.evaluations = 0
        evaluations = found.quiet_evaluations + found.earlier_evaluations
        tally.generations += found.quiet_generations
        link.generations += found.quiet_generations
        tally.evaluations += evaluations
        link.evaluations += evaluations
        arrival, arrive_in_loop = self._arrive
        arrival.crossing, arrival.earlier = found.crossing, found.earlier_offspring
        arrival.pool_size, arrival.pool_ones = (
            found.pool_gains + found.pool_losses,
            found.pool_losses,
        )
        arrival.size, arrival.ones = found.gains + found.losses, found.losses
        arrive_in_loop()

"""The law of a stall: steps that repeat in a cycle until some offspring beats the parent."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ioh_lambda.control.step import Step, shares_flips
from ioh_lambda.errors import NotAnalysable
from ioh_lambda.theory.law import MOST_COSTS, Law
from ioh_lambda.theory.machine import Branch

# No run has more than 2^62 generations, so what falls below this happens in under 1e-15 of them.
_FLOOR = math.log(1e-37)

# A double cannot count single trials beyond 2^53, so long waits are drawn in two parts.
_BLOCK = 2**26


class Breakthrough(NamedTuple):
    """A generation up to its first offspring that is better than the parent."""

    branch: Branch
    quiet_generations: int
    """How often the same step failed just before."""
    quiet_evaluations: int
    crossing: bool
    pool_gains: int
    pool_losses: int
    gains: int
    losses: int
    earlier_offspring: int
    """In the same phase."""
    earlier_evaluations: int
    """In the same generation."""


class Skip(NamedTuple):
    """Failed generations, followed by a breakthrough or else by the cycle's start."""

    generations: int
    evaluations: int
    breakthrough: Breakthrough | None


class Stall:
    """A cycle of positions. At each, a branch is drawn and its step is repeated some times."""

    def __init__(
        self,
        law: Law,
        ones: int,
        positions: Sequence[Sequence[Branch]],
        repeats: Sequence[int],
        charge_copies: bool,
    ) -> None:
        self._law, self._ones, self._charge_copies = law, ones, charge_copies
        self._branches = [branch for position in positions for branch in position]
        sizes = [len(position) for position in positions]
        self._starts = np.cumsum([0, *sizes])
        self._position = np.repeat(np.arange(len(sizes)), sizes)
        self._mixed = [index for index, size in enumerate(sizes) if size > 1]
        self._repeats = np.array(repeats)
        costs = [int(one.step.mutants + one.step.children) for one in self._branches]
        self._costs = np.array(costs)
        self._cost_laws = None if charge_copies else np.zeros((len(costs), max(costs) + 1))
        self._goal = np.array([self._study(index) for index in range(len(costs))])
        chances = np.array([branch.chance for branch in self._branches])
        with np.errstate(divide="ignore"):
            self._hazard = -np.log1p(-self._goal)
            self._loud = chances * -np.expm1(-self._hazard * self._repeats)
            self._quiet = chances * np.exp(-self._hazard * self._repeats)
            loud = np.add.reduceat(self._loud, self._starts[:-1])
            self._position_hazard = -np.log1p(-loud.clip(max=1))
        totals = [count * cost for count, cost in zip(repeats, costs, strict=True)]
        spans = [slice(*self._starts[index : index + 2]) for index in range(len(sizes))]
        self.most_evaluations = sum(max(totals[span]) for span in spans)
        self.most_generations = sum(max(repeats[span]) for span in spans)

    def _study(self, index: int) -> float:
        step = self._branches[index].step
        if self._cost_laws is None:
            return min(self._law.improvement(self._ones, step, _FLOOR).goal_chance, 1.0)
        _require_simple_costs(step)
        answer = self._law.improvement(self._ones, step, _FLOOR, quiet_costs=True)
        quiet = answer.quiet_cost[: self._costs[index] + 1]
        self._cost_laws[index, : len(quiet)] = quiet / (quiet.sum() or 1)
        return min(answer.goal_chance, 1.0)

    def sample(self, rng: Generator, offset: int, most_cycles: int) -> Skip:
        """Go round from position `offset`, until a breakthrough or `most_cycles` times."""
        hazards = np.roll(self._position_hazard, -offset).cumsum()
        cycles = _failures(rng, float(hazards[-1]), most_cycles)
        visits = np.full(len(hazards), cycles)
        if cycles == most_cycles:
            return Skip(*self._quiet_totals(rng, visits), None)
        passed = int(np.searchsorted(hazards, _exponential_below(rng, hazards[-1]), side="right"))
        passed = min(passed, int(hazards.argmax()))
        visits[(offset + np.arange(passed)) % len(hazards)] += 1
        position = (offset + passed) % len(hazards)
        first, stop = self._starts[position : position + 2]
        loud = self._loud[first:stop].cumsum()
        index = first + int(np.searchsorted(loud[:-1], rng.random() * loud[-1], side="right"))
        return Skip(*self._quiet_totals(rng, visits), self._breakthrough(rng, index))

    def _quiet_totals(self, rng: Generator, visits: NDArray[np.int64]) -> tuple[int, int]:
        counts = visits[self._position]
        for position in self._mixed:
            span = slice(*self._starts[position : position + 2])
            if visits[position]:
                quiet = self._quiet[span]
                counts[span] = _multinomial(rng, visits[position], quiet / quiet.sum())
        generations = counts * self._repeats
        return int(generations.sum()), self._cost(rng, generations, slice(None))

    def _cost(self, rng: Generator, generations: NDArray[np.int64], branches: slice) -> int:
        if self._cost_laws is None:
            return int(generations @ self._costs[branches])
        by_cost = _multinomial(rng, generations, self._cost_laws[branches]).sum(axis=0)
        return int(by_cost @ np.arange(len(by_cost)))

    def _breakthrough(self, rng: Generator, index: int) -> Breakthrough:
        branch = self._branches[index]
        failed = _failures_before_success(rng, self._hazard[index], int(self._repeats[index]))
        spent = self._cost(rng, np.array([failed]), slice(index, index + 1)) if failed else 0
        pick = rng.random() * self._goal[index]
        way = self._law.improvement(self._ones, branch.step, _FLOOR, pick=pick)
        draws = int(branch.step.children if way.crossing else branch.step.mutants)
        hazard = math.inf if way.chance_per_draw >= 1 else -math.log1p(-way.chance_per_draw)
        earlier = _failures_before_success(rng, hazard, draws)
        charged = earlier if self._charge_copies else int(rng.binomial(earlier, way.quiet_charge))
        charged += int(branch.step.mutants) * way.crossing
        flips = way.pool_gains, way.pool_losses, way.gains, way.losses
        return Breakthrough(branch, failed, spent, way.crossing, *flips, earlier, charged)


def _require_simple_costs(step: Step) -> None:
    if step.mutants + step.children > MOST_COSTS:
        raise NotAnalysable(f"with free copies, a generation is limited to {MOST_COSTS} offspring")
    if step.children and step.mutants > 1 and not (shares_flips(step) or step.flips):
        raise NotAnalysable("with free copies and children, the mutants must share their flips")


def _multinomial(rng: Generator, trials: object, chances: NDArray[np.float64]) -> NDArray[np.int64]:
    """NumPy gives the last class whatever rounding leaves over, so put the likeliest there."""
    order = np.argsort(chances, axis=-1, kind="stable")
    drawn = rng.multinomial(trials, np.take_along_axis(chances, order, -1))  # type: ignore[arg-type]
    counts = np.empty_like(drawn)
    np.put_along_axis(counts, order, drawn, -1)
    return counts


def _exponential_below(rng: Generator, limit: float) -> float:
    return -math.log1p(rng.random() * math.expm1(-limit))


def _failures(rng: Generator, hazard: float, most: int) -> int:
    """The failures before a success of chance 1 − e^−hazard, counted up to `most`."""
    if rng.random() >= -math.expm1(-hazard * most):
        return most
    return _failures_before_success(rng, hazard, most)


def _failures_before_success(rng: Generator, hazard: float, trials: int) -> int:
    """The same, given that one of `trials` succeeds."""
    if trials <= _BLOCK:
        return min(int(_exponential_below(rng, hazard * trials) / hazard), trials - 1)
    while True:
        blocks = _failures_before_success(rng, hazard * _BLOCK, -(-trials // _BLOCK))
        failures = blocks * _BLOCK + _failures_before_success(rng, hazard, _BLOCK)
        if failures < trials:
            return failures

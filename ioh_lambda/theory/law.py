"""The law of one generation, as Python asks for it."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.entry import compile_entry
from ioh_lambda.compiler.layout import address, mirror, read_only
from ioh_lambda.control.controller import Controller
from ioh_lambda.control.step import Step, shares_flips
from ioh_lambda.errors import NotAnalysable
from ioh_lambda.problems.task import Task
from ioh_lambda.problems.unitation import Unitation
from ioh_lambda.theory.factorials import log_factorials
from ioh_lambda.theory.generation import Answer, Question, answer
from ioh_lambda.theory.offspring import Floats, new_offspring

_MOST_KINDS = 2**22
_LARGEST_N_BY_DISTANCE = 2000

# The law of a generation's cost is tabulated up to this many offspring.
MOST_COSTS = 4096


class Levels:
    """A task's numbers of ones, ranked by value."""

    def __init__(self, task: Task) -> None:
        if type(task.kernel) is not Unitation:
            raise NotAnalysable(f"{task.name} is not a function of the number of ones")
        sign = 1 if task.maximise else -1
        self.n, self.values = task.n, task.kernel.table
        distinct, ranks, self.shared_by = np.unique(
            sign * self.values, return_inverse=True, return_counts=True
        )
        self.ranks = read_only(ranks, np.int64)
        target = np.inf if task.target is None else sign * task.target
        self.goal_rank = int(np.searchsorted(distinct, target))
        self.ends = self.ranks >= self.goal_rank
        if task.stop_at is not None:
            self.ends |= self.values == task.stop_at

    def is_tied(self, ones: int) -> bool:
        """Whether another number of ones has the same value."""
        return bool(self.shared_by[self.ranks[ones]] > 1)


class Winners(NamedTuple):
    """The chances of a generation's winner, at [its ones − `first`, 2·distance + phase]."""

    first: int
    log_chances: Floats
    mean_cost: float


class Law:
    """Answers questions about generations on one task, under one controller's counting rules."""

    def __init__(self, levels: Levels, rules: Controller) -> None:
        self.levels, n = levels, levels.n
        self._question = mirror(
            Question(
                n,
                resample=rules.zero_flips == "resample",
                shift=rules.zero_flips == "shift",
                charge_copies=rules.charge_copies,
                mutant_competes=rules.best_mutant == "compete",
                keep_copies=rules.parent_copies == "keep",
                stop_on_hit=rules.stop == "hit",
            )
        )
        self._answers: dict[bool, Answer] = {}
        self._needed = functools.lru_cache(maxsize=4)(self._flips_needed)

    @property
    def work(self) -> int:
        """The kinds of offspring that were looked at so far."""
        return sum(one.mutant.work + one.child.work for one in self._answers.values())

    def winners(
        self, ones: int, step: Step, floor: float, lowest_rank: int = 0, by_distance: bool = False
    ) -> Winners:
        """Who wins. A hit counts as the winner, and all below `lowest_rank` as the parent."""
        self._question.quiet_costs = False
        law = self._ask(ones, step, self.levels.goal_rank, lowest_rank, floor, by_distance)
        rows = slice(law.fewest_ones, law.most_ones + 1)
        with np.errstate(divide="ignore"):
            return Winners(rows.start, law.scale[rows] + np.log(law.total[rows]), law.mean_cost)

    def improvement(
        self, ones: int, step: Step, floor: float, quiet_costs: bool = False, pick: float = 0.0
    ) -> Answer:
        """The law with every improvement as a goal. The answer is valid until the next one."""
        self._question.quiet_costs, self._question.pick = quiet_costs, pick
        better = int(self.levels.ranks[ones]) + 1
        return self._ask(ones, step, better, better, floor, by_distance=False)

    def _ask(
        self, ones: int, step: Step, goal: int, lowest: int, floor: float, by_distance: bool
    ) -> Answer:
        question = self._question
        question.ones, question.goal_rank, question.lowest_rank = ones, goal, lowest
        question.floor, question.by_distance = floor, by_distance
        question.gains_needed, question.losses_needed = self._needed(ones, lowest)
        question.mutants, question.children = int(step.mutants), int(step.children)
        question.rate, question.flips, question.bias = step.rate, int(step.flips), step.bias
        question.shared = shares_flips(step)
        if by_distance not in self._answers:
            self._answers[by_distance] = self._new_answer(by_distance)
        law = self._answers[by_distance]
        self._entry.call(address(question), address(law))
        return law

    def _flips_needed(self, ones: int, lowest: int) -> tuple[int, int]:
        listed: NDArray[np.bool_] = self.levels.ranks >= lowest
        up, down = listed[ones:], listed[ones::-1]
        return tuple(int(way.argmax()) if way.any() else len(way) for way in (up, down))  # type: ignore[return-value]

    def _new_answer(self, by_distance: bool) -> Answer:
        n, ranks = self.levels.n, self.levels.ranks
        if by_distance and n > _LARGEST_N_BY_DISTANCE:
            raise NotAnalysable(f"distances are followed only up to n={_LARGEST_N_BY_DISTANCE}")
        logs, kinds = log_factorials(max(n, MOST_COSTS)), min((n // 2 + 2) ** 2, _MOST_KINDS)
        scale, total = np.zeros((2, n + 1, 2 * n + 2 if by_distance else 1))
        mutant, child, spare = (new_offspring(ranks, logs, size) for size in (kinds, kinds, 1))
        law = mirror(Answer(mutant, child, spare, scale, total, np.zeros(MOST_COSTS + 1)))
        self._entry = compile_entry(answer, self._question, law)
        return law

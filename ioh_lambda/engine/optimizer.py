"""An algorithm as IOHprofiler expects it: a callable on a problem."""

import math
import numbers
import secrets
from collections import Counter
from typing import Any

from numpy.typing import ArrayLike

from ioh_lambda import registry
from ioh_lambda.engine.result import Result
from ioh_lambda.engine.search import Search
from ioh_lambda.errors import InputError
from ioh_lambda.problems.task import Budget, Task


def checked_seed(seed: int | None) -> int:
    """The seed as given, or a new one."""
    if seed is None:
        return secrets.randbelow(2**32)
    if not isinstance(seed, numbers.Integral) or not 0 <= seed < 2**63:
        raise InputError(f"the seed must be a whole number from 0 to 2^63-1, not {seed!r}")
    return int(seed)


class Optimizer:
    """Each call is a new, independent run. A logger can watch `lam`, `p` and `c`."""

    def __init__(
        self,
        spec: registry.Given,
        seed: int | None = None,
        budget: Budget = None,
        start: ArrayLike | None = None,
        fast_forward: bool = True,
    ) -> None:
        registry.configure("algorithm", spec)
        self.spec, self.seed, self.budget = spec, checked_seed(seed), budget
        self.start, self.fast_forward = start, fast_forward
        self._calls: Counter[str] = Counter()
        self._bound: tuple[Task, Search] | None = None

    def __call__(self, problem: Any) -> Result:
        task, search = self._begin(problem)
        try:
            search.advance()
        except BaseException:
            self._interrupt(task, search)
            raise
        return self._finish(task, search)

    def _begin(self, problem: Any) -> tuple[Task, Search]:
        if self._bound is None or not self._bound[0].still_describes(problem):
            task = Task.of(problem)
            task.evaluations_allowed(self.budget)
            self._bound = task, self._search(task)
        task, search = self._bound
        self._calls[task.key] += 1
        search.begin(task, self.seed, self._calls[task.key], task.evaluations_allowed(self.budget))
        return task, search

    def _search(self, task: Task) -> Search:
        return Search(self.spec, task.names, start=self.start, fast_forward=self.fast_forward)

    def _finish(self, task: Task, search: Search) -> Result:
        result = search.result()
        if task.kernel is not None:
            task.problem.account_for(result.evaluations, result.x, search.last_point())
        return result

    def _interrupt(self, task: Task, search: Search) -> None:
        """Tell the problem of the evaluations that a run made before it broke off."""
        tally = search.ledger.tally
        if task.kernel is not None and tally.best_at:
            best = search.parts[tally.best_owner].points()[0]
            task.problem.account_for(tally.evaluations, best, best)

    def _parameter(self, name: str) -> float:
        return (
            math.nan if self._bound is None else float(getattr(self._bound[1].ledger.tally, name))
        )

    @property
    def lam(self) -> float:
        return self._parameter("lam")

    @property
    def p(self) -> float:
        return self._parameter("p")

    @property
    def c(self) -> float:
        return self._parameter("c")

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_bound": None}

    def __repr__(self) -> str:
        return registry.label(self.spec)


def algorithm(
    spec: registry.Given,
    seed: int | None = None,
    budget: Budget = None,
    start: ArrayLike | None = None,
    fast_forward: bool = True,
) -> Optimizer:
    """An algorithm to call on any ioh problem on bit strings.

    `spec` is text such as "reset:F=2", or a controller's class or instance. `budget` may be a
    formula in n. `start` is the first parent.
    """
    return Optimizer(spec, seed, budget, start, fast_forward)

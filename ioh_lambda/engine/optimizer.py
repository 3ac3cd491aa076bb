"""An algorithm as IOHprofiler expects it: a callable on a problem."""

import contextlib
import math
import numbers
import secrets
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from ioh_lambda import registry
from ioh_lambda.control.controller import Controller
from ioh_lambda.engine.ask_tell import AskTell
from ioh_lambda.engine.result import Result
from ioh_lambda.engine.search import Search
from ioh_lambda.engine.trace import follow
from ioh_lambda.errors import InputError
from ioh_lambda.problems.definition import LARGEST_N
from ioh_lambda.problems.task import MOST_EVALUATIONS, Budget, Task
from ioh_lambda.specs import whole_number

if TYPE_CHECKING:
    import pandas as pd

_MOST_DETAIL = 10**7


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
        search = self._begin(problem, self.fast_forward)
        with self._accounted(search):
            search.advance()
            return search.result()

    def trace(self, problem: Any, detail: int = 2000) -> "pd.DataFrame":
        """Make a run, and return λ, p, c, the fitness and the controller's fields by generation.

        The first `detail` generations are all there. After them the rows thin out, to about
        `detail` for each factor of e in the run's length.
        """
        self._require_controller("a trace")
        detail = whole_number("detail", detail, {}, _MOST_DETAIL)
        search = self._begin(problem, fast_forward=False)
        with self._accounted(search):
            return follow(search, detail)

    def ask_tell(
        self, n: int, maximise: bool = True, target: float | None = None, batch: int = 1024
    ) -> AskTell:
        """Begin a run whose points you evaluate yourself, at most `batch` at a time."""
        self._require_controller("ask/tell")

        def begin(task: Task) -> Search:
            search = Search(self.spec, task.names, start=self.start)
            budget = MOST_EVALUATIONS if self.budget is None else self.budget
            self._calls[task.key] += 1
            search.begin(task, self.seed, self._calls[task.key], task.evaluations_allowed(budget))
            return search

        n, batch = whole_number("n", n, {}, LARGEST_N), whole_number("batch", batch, {}, 2**62)
        return AskTell(begin, n, maximise, target, batch)

    def _require_controller(self, feature: str) -> None:
        if not isinstance(registry.configure("algorithm", self.spec), Controller):
            raise InputError(f"{self} has a loop of its own, and {feature} needs a controller")

    def _begin(self, problem: Any, fast_forward: bool) -> Search:
        if self._bound is None or not self._bound[0].still_describes(problem):
            task = Task.of(problem)
            self._bound = task, Search(self.spec, task.names, start=self.start)
        task, search = self._bound
        budget = task.evaluations_allowed(self.budget)
        self._calls[task.key] += 1
        search.fast_forward = fast_forward
        search.begin(task, self.seed, self._calls[task.key], budget)
        return search

    @contextlib.contextmanager
    def _accounted(self, search: Search) -> Iterator[None]:
        """Tell the problem of the evaluations that it did not see, also if the run breaks off."""
        try:
            yield
        finally:
            task, tally = search.task, search.ledger.tally
            if task is not None and task.kernel is not None and tally.best_at:
                best = search.best_point()
                last = search.last_point() if tally.evaluations >= tally.budget else best
                task.problem.account_for(tally.evaluations, best, last)

    def _parameter(self, name: str) -> float:
        if self._bound is None or self._bound[1].task is None:
            return math.nan
        return float(getattr(self._bound[1].ledger.tally, name))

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

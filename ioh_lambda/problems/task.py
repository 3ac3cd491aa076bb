"""What an algorithm needs to know about a problem."""

import functools
from dataclasses import dataclass
from typing import Any

import ioh
import numpy as np

from ioh_lambda import registry
from ioh_lambda.errors import InputError
from ioh_lambda.problems.definition import LARGEST_N, Problem, origin_of
from ioh_lambda.problems.kernel import Kernel
from ioh_lambda.problems.kernel_problem import KernelProblem
from ioh_lambda.problems.optima import known_optimum
from ioh_lambda.specs import whole_number

# Counts are exact integers up to here. A run that gets this far ends unsolved.
MOST_EVALUATIONS = 2**62

Budget = int | float | str | None


@dataclass(frozen=True, eq=False)
class Task:
    """One instance with its goal. Without a kernel, every evaluation is a call of `problem`."""

    problem: Any
    name: str
    n: int
    instance: int = 1
    maximise: bool = True
    target: float | None = None
    stop_at: float | None = None
    kernel: Kernel | None = None
    origin: Problem | None = None

    @staticmethod
    def of(problem: Any, origin: Problem | None = None) -> "Task":
        """The task that an ioh problem sets."""
        _require_bit_strings(problem)
        meta, origin = problem.meta_data, origin or origin_of(problem)
        ours = isinstance(problem, KernelProblem)
        target = problem.target if ours else known_optimum(problem)
        return Task(
            problem=problem,
            name=meta.name,
            n=meta.n_variables,
            instance=meta.instance,
            maximise=meta.optimization_type == ioh.OptimizationType.MAX,
            target=target if origin is None or origin.target is None else origin.target,
            stop_at=origin.stop_at if origin else None,
            kernel=problem.kernel if ours and not problem.needs_every_evaluation else None,
            origin=origin,
        )

    def still_describes(self, problem: Any) -> bool:
        """Whether this is the task's problem, with its direction and its route unchanged."""
        if problem is not self.problem:
            return False
        has_kernel = isinstance(problem, KernelProblem) and not problem.needs_every_evaluation
        maximise = problem.meta_data.optimization_type == ioh.OptimizationType.MAX
        return bool(maximise == self.maximise and has_kernel == (self.kernel is not None))

    @functools.cached_property
    def names(self) -> dict[str, object]:
        """What the formulas of an algorithm and a budget may use."""
        values = vars(self.origin) if self.origin else {}
        declared = self.origin.declared_settings() if self.origin else {}
        numbers = {key: values[key] for key in declared if isinstance(values[key], int | float)}
        numbers.pop("instance", None)
        return {**numbers, "n": self.n}

    @functools.cached_property
    def key(self) -> str:
        """The text that stands for this problem in a run's seed."""
        if self.origin is not None:
            return registry.canonical(self.origin)
        return f"{self.name}:n={self.n},instance={self.instance}"

    @property
    def logs_other_values(self) -> bool:
        """Whether the raw values in ioh's logs may differ from those that a call returns."""
        plain = isinstance(self.problem, ioh.problem.PBO) and self.instance == 1
        return self.kernel is None and not (plain and self.maximise)

    def evaluations_allowed(self, budget: Budget) -> int:
        if budget is not None:
            return whole_number("the budget", budget, self.names, MOST_EVALUATIONS)
        if self.target is None:
            raise InputError(f"{self.name} has no known optimum: give a budget, or a target=")
        return MOST_EVALUATIONS


def _require_bit_strings(problem: Any) -> None:
    if isinstance(problem, ioh.problem.RealSingleObjective):
        raise InputError(
            f"{problem.meta_data.name} is real-valued, and these algorithms search bit strings: "
            "use ioh.ProblemClass.PBO, GRAPH or INTEGER"
        )
    if not isinstance(problem, ioh.problem.IntegerSingleObjective):
        raise InputError(f"expected an ioh integer problem, not {type(problem).__name__}")
    name, n = problem.meta_data.name, problem.meta_data.n_variables
    if not 1 <= n <= LARGEST_N:
        raise InputError(f"{name} has {n:,} variables; the limit is 1 to {LARGEST_N:,}")
    if isinstance(problem, KernelProblem):
        return
    lower, upper = np.asarray(problem.bounds.lb), np.asarray(problem.bounds.ub)
    unset = np.iinfo(np.int32)
    if not (np.isin(lower, (0, unset.min)).all() and np.isin(upper, (1, unset.max)).all()):
        raise InputError(f"{name} takes values from {lower.min()} to {upper.max()}, not bits")

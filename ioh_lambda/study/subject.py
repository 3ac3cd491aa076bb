"""A problem of a study: which instance each run meets, and what identifies it in a folder."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import ioh

from ioh_lambda import registry
from ioh_lambda.errors import InputError
from ioh_lambda.problems.definition import Problem
from ioh_lambda.problems.kernel_problem import KernelProblem
from ioh_lambda.problems.optima import known_optimum
from ioh_lambda.problems.task import Task
from ioh_lambda.study.fingerprint import Fingerprint, fingerprint
from ioh_lambda.study.sweeps import Choice, is_ioh_problem, with_settings


class Function(NamedTuple):
    """What IOHanalyzer may pool. `own_id` is the id of one of ioh's own problems."""

    key: str
    name: str
    maximise: bool
    own_id: int | None


@dataclass(frozen=True, eq=False)
class Subject:
    """Runs take the `origins` in turn. A user's ioh problem is `given` in their place."""

    label: str
    spec: str
    code: Fingerprint
    origins: tuple[Problem, ...] = ()
    given: Any = None

    @staticmethod
    def of(choice: Choice, instances: list[Any] | None) -> "Subject":
        if is_ioh_problem(choice.plugin):
            if instances:
                raise InputError(f"{choice.label} is one instance: give a spec to choose others")
            defining = choice.plugin.kernel if isinstance(choice.plugin, KernelProblem) else None
            code = fingerprint(defining or choice.plugin)
            return Subject(choice.label, choice.spec, code, given=choice.plugin)
        variants = [{"instance": instance} for instance in instances or ()] or [{}]
        plugins = (with_settings(choice.plugin, values, choice.spec) for values in variants)
        origins = tuple(map(Problem.configured, plugins))
        return Subject(choice.label, choice.spec, fingerprint(choice.plugin), origins)

    def instance_for(self, run: int) -> tuple[int, int]:
        """The index of the run's origin, and the instance of that."""
        if not self.origins:
            return 0, 1
        index = (run - 1) % len(self.origins)
        return index, self.origins[index].instance_for(run)

    def task_for(self, run: int) -> Task:
        if not self.origins:
            return Task.of(self.given)
        index, instance = self.instance_for(run)
        return Task.of(self.origins[index].create(instance), self.origins[index])

    @property
    def has_one_size(self) -> bool:
        """Whether the first run's instance speaks for all. Files may differ in anything."""
        sized = self.origins and isinstance(getattr(self.origins[0], "n", None), int)
        return bool(sized) or self.instance_for(1) == self.instance_for(2)

    def runs_to_check(self, runs: int) -> list[int]:
        """The first run on each instance whose size the settings do not tell."""
        if self.has_one_size:
            return [1]
        firsts: dict[tuple[int, int], int] = {}
        for run in range(1, runs + 1):
            if firsts.setdefault(self.instance_for(run), run) != run:
                break
        return list(firsts.values())

    def key(self, first: Task) -> str:
        if self.origins:
            return "|".join(map(registry.canonical, self.origins))
        return f"{first.key};instance={first.instance};target={first.target}"

    def settings(self) -> dict[str, object]:
        return plain_settings(self.origins[0]) if self.origins else {}


def plain_settings(resolved: Any) -> dict[str, object]:
    """The settings as JSON holds them."""
    values = {name: getattr(resolved, name) for name in resolved.declared_settings()}
    return {
        name: value if isinstance(value, int | float | str | None) else str(value)
        for name, value in values.items()
    }


def function_of(task: Task) -> Function:
    origin, meta = task.origin, task.problem.meta_data
    if origin is not None and isinstance(task.problem, KernelProblem):
        return Function(origin.function_key(), origin.function_name(), task.maximise, None)
    has_goal = origin is not None and (origin.target is not None or origin.stop_at is not None)
    is_stock = isinstance(task.problem, ioh.problem.PBO | ioh.problem.GraphProblem)
    if is_stock and task.maximise and not has_goal:
        return Function(f"ioh:{meta.problem_id}", meta.name, True, meta.problem_id)
    if origin is not None:
        return Function(origin.function_key(), origin.function_name(), task.maximise, None)
    return Function(f"{meta.name};maximise={task.maximise}", meta.name, task.maximise, None)


def raw_target(task: Task) -> float | None:
    """The target on the scale of the logs, where that is known."""
    if not task.logs_other_values or isinstance(task.problem, KernelProblem):
        return task.target
    is_optimum = task.origin is None or task.origin.target is None
    if isinstance(task.problem, ioh.problem.PBO) and task.maximise and is_optimum:
        number = task.problem.meta_data.problem_id
        return known_optimum(ioh.get_problem(number, 1, task.n, ioh.ProblemClass.PBO))
    return None

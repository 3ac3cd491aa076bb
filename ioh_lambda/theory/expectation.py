"""Expected runtimes, with no sampling."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ioh_lambda import registry
from ioh_lambda.control.controller import Controller
from ioh_lambda.control.preparation import prepare, uses_global_randomness
from ioh_lambda.control.step import ImpossibleStep
from ioh_lambda.errors import InputError, NotAnalysable
from ioh_lambda.problems.definition import Problem
from ioh_lambda.problems.task import Task
from ioh_lambda.settings import Configurable, unknown
from ioh_lambda.theory.chain import Chain
from ioh_lambda.theory.law import Levels

if TYPE_CHECKING:
    import pandas as pd

LARGEST_N = 100_000


@dataclass(frozen=True)
class Expectation:
    """The means of a whole run, start point included. Both logarithms are inf if it may never end.

    A mean beyond a double's range is inf, and its logarithm is still finite and accurate.
    """

    log10_evaluations: float
    log10_generations: float

    @property
    def evaluations(self) -> float:
        return _power_of_ten(self.log10_evaluations)

    @property
    def generations(self) -> float:
        return _power_of_ten(self.log10_generations)


def expect(algorithm: registry.Given, problem: Any) -> Expectation:
    """The exact expected runtime of a controller on a function of the number of ones.

    Raises NotAnalysable, with the reason, if there is no finite chain of a workable size.
    """
    task = _task(problem)
    return _expectation(algorithm, task, None)


def landscape(
    algorithm: registry.Given, problem: Any, setting: str, values: Iterable[Any]
) -> "pd.DataFrame":
    """The expected runtime for each value of one setting, of the algorithm or else the problem.

    The column `local_minimum` marks the values that are better than their neighbours.
    """
    import pandas as pd

    values, plugin = list(values), registry.configure("algorithm", algorithm)
    if setting in plugin.declared_settings():
        task = _task(problem)
        levels = Levels(task)
        means = [_expectation(plugin.replaced(**{setting: one}), task, levels) for one in values]
    else:
        family = registry.configure("problem", problem)
        if setting not in family.declared_settings():
            known = [*plugin.declared_settings(), *family.declared_settings()]
            raise InputError(unknown("setting", setting, known))
        means = [expect(plugin, family.replaced(**{setting: one})) for one in values]
    columns = "evaluations", "generations", "log10_evaluations"
    table = pd.DataFrame(
        {setting: values, **{name: [getattr(mean, name) for mean in means] for name in columns}}
    )
    logs = table["log10_evaluations"]
    before, after = logs.shift(1, fill_value=math.inf), logs.shift(-1, fill_value=math.inf)
    return table.assign(local_minimum=(logs < before) & (logs <= after))


def _task(problem: Any) -> Task:
    if not isinstance(problem, str | type | Configurable):
        return Task.of(problem)
    origin = Problem.configured(problem)
    return Task.of(origin.create(origin.instance_for(1)), origin)


def _expectation(algorithm: registry.Given, task: Task, levels: Levels | None) -> Expectation:
    prepared = prepare(algorithm, task.names)
    try:
        if not isinstance(prepared, Controller):
            raise NotAnalysable("it has a loop of its own")
        if uses_global_randomness(prepared):
            raise NotAnalysable("it draws from a global random generator, not from rng")
        if task.n > LARGEST_N:
            raise NotAnalysable(f"n is limited to {LARGEST_N:,}")
        evaluations, generations = Chain(prepared, levels or Levels(task)).logarithms()
    except (NotAnalysable, ImpossibleStep) as reason:
        raise NotAnalysable(
            f"no exact expectation for {registry.label(algorithm)}: {reason}"
        ) from None
    return Expectation(evaluations / math.log(10), generations / math.log(10))


def _power_of_ten(exponent: float) -> float:
    try:
        return math.pow(10, exponent)
    except OverflowError:
        return math.inf

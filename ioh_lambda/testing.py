"""The rules that every algorithm plugin must keep, as checks for `ioh-lambda check` and pytest.

@parametrize_with_checks("my-rule")
def test_rules(check):
    check()
"""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ioh_lambda import registry
from ioh_lambda.control.controller import Controller
from ioh_lambda.engine.cycles import stall_behaviour
from ioh_lambda.engine.search import Search
from ioh_lambda.errors import InputError
from ioh_lambda.problems.kernel import Bits
from ioh_lambda.problems.task import Task
from ioh_lambda.problems.unitation import unitation_problem

_SIZES = 4, 17, 100, 1000, 100_000
_BUDGET = 5000


class BrokenRule(AssertionError):
    """A plugin broke a rule. The message states the rule and what happened."""


@dataclass(frozen=True)
class Check:
    name: str
    rule: str
    probe: Callable[[registry.Given], str | None]

    def __call__(self, algorithm: registry.Given) -> None:
        next(_searches(algorithm))  # A spec that fits no size is bad input, not a broken rule.
        try:
            finding = self.probe(algorithm)
        except Exception as error:
            where = "".join(f" {note}" for note in getattr(error, "__notes__", ()))
            raise BrokenRule(f"{self.rule} But{where}: {type(error).__name__}: {error}") from error
        if finding:
            raise BrokenRule(f"{self.rule} But {finding}.")


def _task(n: int, stuck: bool) -> Task:
    """OneMax, or the same with a target out of reach, where every step fails in the end."""
    task = Task.of(unitation_problem(np.arange(n + 1)))
    task = replace(task, name="a local optimum", target=n + 1) if stuck else task
    vars(task)["names"] = {"n": n, "k": 2}  # For specs such as `ea:rate=k/n`.
    return task


def _searches(
    algorithm: registry.Given, sizes: tuple[int, ...] = _SIZES, **options: Any
) -> Iterator[tuple[Search, Task]]:
    """A search for each size that the settings allow, climbing and stuck."""
    refusal, fitted = None, False
    for task in (_task(n, stuck) for n in sizes for stuck in (False, True)):
        try:
            search = Search(algorithm, task.names, keep_log=True, fast_forward=False, **options)
        except InputError as error:
            refusal = refusal or error
        else:
            fitted = True
            yield search, task
    if refusal and not fitted:
        raise refusal


def _few(algorithm: registry.Given, **options: Any) -> list[tuple[Search, Task]]:
    searches = _searches(algorithm, _SIZES[1:] + _SIZES[:1], **options)
    return [next(searches), next(searches)]


def _history(search: Search, task: Task, number: int = 1) -> tuple[object, ...]:
    result = search.run(task, 1, number, _BUDGET)
    assert result.log is not None
    return result.generations, result.log["evaluations"].tolist(), result.log["raw_y"].tolist()


def _valid_steps(algorithm: registry.Given) -> None:
    for search, task in _searches(algorithm):
        try:
            search.run(task, 1, 1, min(100 * task.n + _BUDGET, 10 * _BUDGET))
        except Exception as error:
            error.add_note(f"at n={task.n}")
            raise


def _same_seed(algorithm: registry.Given) -> str | None:
    first, second = ([_history(*pair) for pair in _few(algorithm)] for _ in range(2))
    return None if first == second else "two runs with seed 1 differ"


def _no_leak(algorithm: registry.Given) -> str | None:
    for search, task in _few(algorithm):
        first, _, again = (_history(search, task, number) for number in (1, 2, 1))
        if first != again:
            return "run 1 changed after run 2 was made; keep state in fields, not in shared objects"
    return None


def _compiled_equals_called_back(algorithm: registry.Given) -> str | None:
    for compiled, plain in zip(_few(algorithm), _few(algorithm, compiled=False), strict=True):
        if _history(*compiled) != _history(*plain):
            return (
                f"they differ at n={plain[1].n}; compiled whole numbers have 64 bits, "
                "and compiled code sees a global as a constant"
            )
    return None


def _budget_holds(algorithm: registry.Given) -> str | None:
    search, stuck = _few(algorithm)[1]
    calls = 0

    def counted(x: Bits) -> float:
        nonlocal calls
        calls += 1
        return float(x.sum())

    task = replace(stuck, problem=counted, kernel=None)
    search = Search(algorithm, stuck.names)
    for budget in (1, 2, 37, 1000):
        calls = 0
        reported = search.run(task, 1, 1, budget).evaluations
        if not calls == reported == budget:
            return f"a budget of {budget} led to {calls} calls, reported as {reported}"
    return None


CHECKS = (
    Check("valid steps", "Every step must be possible, at small and at large n.", _valid_steps),
    Check("same seed, same run", "All randomness must come from `rng`.", _same_seed),
    Check("no state leaks", "A run must not depend on the runs before it.", _no_leak),
    Check(
        "compiled equals called back",
        "Compiled and plain Python code must make the same run.",
        _compiled_equals_called_back,
    ),
    Check("the budget holds", "An unsolved run must make exactly its budget.", _budget_holds),
)


def parametrize_with_checks(*algorithms: registry.Given) -> Any:
    """A pytest mark that gives a test the argument `check`, once for each check and algorithm."""
    import pytest

    cases = [
        pytest.param(functools.partial(check, one), id=f"{registry.label(one)}: {check.name}")
        for one in algorithms
        for check in CHECKS
    ]
    return pytest.mark.parametrize("check", cases)


def abilities(algorithm: registry.Given) -> list[str]:
    """Whether an algorithm is compiled and whether fast-forward covers it, with the reasons."""
    search, task = next(_searches(algorithm, (100, *_SIZES)))
    search.bind(task)
    refusal = search.refusal
    if refusal:
        covered, reason = False, "it is not compiled"
    elif isinstance(search.prepared, Controller):
        covered, reason = stall_behaviour(search.prepared, task.n)
    else:
        covered, reason = False, "it has a loop of its own"
    return [
        f"compiled: no, it is called back; {refusal}" if refusal else "compiled: yes",
        f"fast-forward at n={task.n}: {'yes' if covered else 'no'}, {reason}",
    ]

"""The cells of a study, each checked before any run is made."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ioh_lambda import registry
from ioh_lambda.engine.objective import Algorithm
from ioh_lambda.engine.search import Search
from ioh_lambda.errors import InputError
from ioh_lambda.problems.task import Budget, Task
from ioh_lambda.settings import unknown
from ioh_lambda.specs import arithmetic, whole_number
from ioh_lambda.study.design import DEFAULT_RUNS, Design, Entry, ProblemEntry
from ioh_lambda.study.fingerprint import Fingerprint, fingerprint
from ioh_lambda.study.subject import Function, Subject, function_of, plain_settings
from ioh_lambda.study.suites import suite_problems
from ioh_lambda.study.sweeps import MOST_CELLS, Choice, choices, with_settings

MOST_RUNS = 10**9
DEFAULT_ALGORITHM = "auto"


class Identity(NamedTuple):
    """What an algorithm's or a problem's results depend on."""

    key: str
    code: Fingerprint

    def matches(self, other: "Identity") -> bool:
        return self.key == other.key and self.code.matches(other.code)


@dataclass(frozen=True, eq=False)
class Cell:
    """One algorithm on one problem. `n` and `allowed`, the budget, are those of the first run."""

    algorithm: Choice
    subject: Subject
    runs: int
    budget: Budget
    n: int
    allowed: int
    algorithm_identity: Identity
    problem_identity: Identity
    budget_key: str
    function: Function
    algorithm_settings: Mapping[str, object]
    compiled_parts: tuple[type, ...]


def plan(design: Design, folder: Path | None) -> list[Cell]:
    cells: list[Cell] = []
    work = list(_expanded(design, folder))
    codes: dict[int, Fingerprint] = {}
    for subject, algorithms, runs, budget in work:
        cells += _cells(subject, algorithms, runs, budget, codes)
    _require_distinct_labels(cells)
    return cells


def _problem_entries(design: Design) -> list[ProblemEntry]:
    """A suite's protocol gives way to the study's runs and budget. A problem's own do not."""
    if design.sizes and design.suite is None:
        raise InputError("sizes are for a suite; a problem takes n=")
    stated = {key: None for key in ("runs", "budget") if getattr(design, key) is not None}
    suite = suite_problems(design.suite, design.sizes) if design.suite is not None else []
    entries = [entry.model_copy(update=stated) for entry in suite] + design.problems
    if not entries:
        raise InputError("give at least one problem, or a suite")
    return entries


def _expanded(
    design: Design, folder: Path | None
) -> Iterator[tuple[Subject, list[Choice], int, Budget]]:
    count = 0
    for entry in _problem_entries(design):
        listed = design.algorithms if entry.algorithms is None else entry.algorithms
        algorithms = _algorithms(listed, design.settings | entry.settings, folder)
        stated = next(one for one in (entry.runs, design.runs, DEFAULT_RUNS) if one is not None)
        runs = _count_of_runs(stated)
        problems = list(choices("problem", entry, folder))
        count += len(algorithms) * len(problems)
        if count > MOST_CELLS:
            raise InputError(f"a study may pair at most {MOST_CELLS:,} algorithms and problems")
        budget = design.budget if entry.budget is None else entry.budget
        for problem in problems:
            yield Subject.of(problem, entry.instances), algorithms, runs, budget


def _count_of_runs(stated: Any) -> int:
    runs = whole_number("runs", stated, {}, MOST_RUNS)
    if isinstance(stated, bool) or runs != (
        arithmetic(stated, {}) if isinstance(stated, str) else stated
    ):
        raise InputError(f"runs must be a whole number, not {stated}")
    return runs


def _algorithms(entries: list[Entry], shared: dict[str, Any], folder: Path | None) -> list[Choice]:
    if not entries and DEFAULT_ALGORITHM not in registry.installed().names("algorithm"):
        raise InputError("give at least one algorithm")
    entries = entries or [Entry(spec=DEFAULT_ALGORITHM)]
    found = [choice for entry in entries for choice in choices("algorithm", entry, folder)]
    declared = {name for choice in found for name in choice.plugin.declared_settings()}
    for name in shared.keys() - declared:
        raise InputError(f"settings: {unknown('setting', name, sorted(declared))}")
    return [_with_defaults(choice, shared) for choice in found]


def _with_defaults(choice: Choice, shared: dict[str, Any]) -> Choice:
    free = choice.plugin.declared_settings().keys() - vars(choice.plugin).keys()
    values = {name: value for name, value in shared.items() if name in free}
    return choice._replace(plugin=with_settings(choice.plugin, values, choice.spec))


def _cells(
    subject: Subject,
    algorithms: list[Choice],
    runs: int,
    budget: Budget,
    codes: dict[int, Fingerprint],
) -> Iterator[Cell]:
    for run in subject.runs_to_check(runs)[:0:-1]:
        task = subject.task_for(run)
        task.evaluations_allowed(budget)
        for algorithm in algorithms:
            Search(algorithm.plugin, task.names)
    task = subject.task_for(1)
    allowed, function = task.evaluations_allowed(budget), function_of(task)
    identity = Identity(subject.key(task), subject.code)
    for algorithm in algorithms:
        search = Search(algorithm.plugin, task.names)
        if id(algorithm) not in codes:
            codes[id(algorithm)] = _code(algorithm, search)
        key, budget_key = search.key, str(allowed)
        if not subject.has_one_size:
            # Two formulas that agree at the first instance's n may differ at the next.
            key += _formulas(algorithm.plugin)
            budget_key += _formulas_in({"budget": budget})
        yield Cell(
            algorithm=algorithm,
            subject=subject,
            runs=runs,
            budget=budget,
            n=task.n,
            allowed=allowed,
            algorithm_identity=Identity(key, codes[id(algorithm)]),
            problem_identity=identity,
            budget_key=budget_key,
            function=function,
            algorithm_settings=plain_settings(search.prepared),
            compiled_parts=_compiled_parts(search, task),
        )


def _code(algorithm: Choice, search: Search) -> Fingerprint:
    members = search.prepared.members() if isinstance(search.prepared, Algorithm) else ()
    unique = {id(member): member for member in members}.values()
    return fingerprint(algorithm.plugin, *(registry.configure("algorithm", one) for one in unique))


def _formulas(plugin: Any) -> str:
    numeric = {
        name: vars(plugin).get(name, declared.default)
        for name, declared in sorted(plugin.declared_settings().items())
        if not declared.is_text
    }
    return _formulas_in(numeric)


def _formulas_in(values: Mapping[str, object]) -> str:
    return "".join(
        f";{name}={''.join(value.split())}"
        for name, value in values.items()
        if isinstance(value, str) and "n" in value
    )


def _compiled_parts(search: Search, task: Task) -> tuple[type, ...]:
    return type(task.kernel), type(search.prepared), *dict.fromkeys(map(type, search.controllers))


def _require_distinct_labels(cells: list[Cell]) -> None:
    pairs: set[tuple[str, str]] = set()
    problems: dict[str, tuple[Identity, str]] = {}
    for cell in cells:
        algorithm, problem = cell.algorithm.label, cell.subject.label
        meaning = cell.problem_identity, cell.budget_key
        if problems.setdefault(problem, meaning) != meaning:
            raise InputError(f"two different problems are called {problem!r}: give each a label")
        if (algorithm, problem) in pairs:
            raise InputError(
                f"{algorithm!r} on {problem!r} is listed twice: drop one, or give each a label"
            )
        pairs.add((algorithm, problem))

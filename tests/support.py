"""Helpers that the tests of the loop and of the theory share."""

import math
from dataclasses import replace

import numpy as np

import ioh_lambda
from ioh_lambda.engine.search import Search
from ioh_lambda.problems.task import Task

# A seeded statistical test is allowed this many standard errors: 1 in 16,000 by chance.
Z = 4
P = 6e-5

COUNTING = [
    "stop=hit",
    "stop=generation",
    "zero_flips=resample",
    "zero_flips=shift",
    "charge_copies=false",
    "best_mutant=ignore",
    "parent_copies=keep",
    "zero_flips=resample,charge_copies=false,best_mutant=ignore,stop=generation",
]


def with_settings(spec, settings):
    return f"{spec}{',' if ':' in spec else ':'}{settings}"


def task_of(problem, route="counts"):
    task = Task.of(ioh_lambda.problem(problem) if isinstance(problem, str) else problem)
    if route == "kernel":  # A subclass is not known to depend on the count alone.
        kernel = task.kernel
        return replace(task, kernel=_subclass(type(kernel))(kernel.table))
    return replace(task, kernel=None) if route == "black box" else task


def _subclass(cls, made={}):  # noqa: B006
    return made.setdefault(cls, type(cls.__name__, (cls,), {}))


def results(algorithm, problem, runs, route="counts", budget=None, seed=1, **options):
    task = task_of(problem, route)
    search, allowed = Search(algorithm, task.names, **options), task.evaluations_allowed(budget)
    return [search.run(task, seed, number, allowed) for number in range(1, runs + 1)]


def column(runs, name="evaluations"):
    return np.array([getattr(run, name) for run in runs], float)


def errors_from(sample, mean, its_error=0.0):
    """How many standard errors a sample's mean is from another mean."""
    error = math.hypot(np.std(sample, ddof=1) / math.sqrt(len(sample)), its_error)
    return abs(np.mean(sample) - mean) / max(error, 1e-9)


def steps_while_failing(spec, n, count, improve_at=()):
    """The steps that a controller proposes, stepped by hand as plain Python."""
    from ioh_lambda.control.preparation import prepare

    controller, steps = prepare(spec, {"n": n}), []
    controller.start(n, n / 2)
    for index in range(count):
        steps.append(step := controller.propose(n, None))
        better, cost = index in improve_at, step.mutants + step.children
        controller.update(n, ioh_lambda.Outcome(better, False, not better, 1, cost, n / 2, 0, 1))
    return steps

"""What the sections share. Rates are per CPU second, with a new seed every time."""

import resource
import sys
import time
from collections.abc import Callable
from typing import Any

import ioh_lambda

SCHEMES = "vanilla", "capping", "reset", "heavy-tailed", "stagnation-detection"


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def rate(work: Callable[[], float], seconds: float) -> float:
    """Repeat work that returns its number of evaluations, for at least this long."""
    evaluations, began = 0.0, time.process_time()
    while (spent := time.process_time() - began) < seconds or not evaluations:
        evaluations += work()
    return evaluations / spent


def runs_of(algorithm: Any, problem: Any, budget: Any = None, **options: Any) -> Callable[[], int]:
    """A warm `algorithm(problem)` without fast-forward, as work for `rate`."""
    target = ioh_lambda.problem(problem) if isinstance(problem, str) else problem
    optimizer = ioh_lambda.algorithm(algorithm, budget=1, fast_forward=False, **options)

    def work() -> int:
        evaluations = optimizer(target).evaluations
        target.reset()
        return evaluations

    work()
    optimizer.budget = budget
    return work

"""Every algorithm on every family of problems, at sizes that are drawn afresh."""

import math
import random
import statistics
import tracemalloc
from collections.abc import Callable
from typing import Any

from timing import cpu_seconds, rate, runs_of

import ioh_lambda
from ioh_lambda import registry

_SHOWN = 10
_FIRST = 12
_SAMPLE_SECONDS = 0.01

# A spec for about n bits, and the largest n that the family takes.
FAMILIES: dict[str, tuple[Callable[[int], str], int]] = {
    "counts": (lambda n: f"jump:n={n},k=5", 10**6),
    "leading-ones": (lambda n: f"leading-ones:n={n}", 10**6),
    "linear": (lambda n: f"linear:n={n},low=1,high=1000", 10**6),
    "partition": (lambda n: f"partition:n={n}", 10**6),
    "peaks": (lambda n: f"nearest-peak:n={n},peaks=[[n,5,0],[n-8,4,0],[n-9,2,10]]", 10**6),
    "ising": (lambda n: f"ising:n={(math.isqrt(n) + 1) ** 2}", 10**6),
    "max3sat": (lambda n: f"max3sat:n={n}", 10**6),
    "short paths": (lambda n: f"mpt:n={n + 5}", 10**6),
    "long path": (lambda n: f"long-path:n={n | 1},k=2", 103),
    "black box": (lambda n: f"pbo:id=19,n={n}", 20_000),
}


def _endless(family: str, n: int) -> Any:
    """A problem whose target is out of reach, so that no run ends early."""
    target = -1e18 if family in ("partition", "ising") else 1e18
    return ioh_lambda.problem(f"{FAMILIES[family][0](n)},target={target}")


def _nanoseconds(algorithm: str, problem: Any, **options: Any) -> float:
    """The time of an evaluation, beyond what the first few of a run take."""
    optimizer = ioh_lambda.algorithm(algorithm, budget=_FIRST, fast_forward=False, **options)
    optimizer(problem)
    setup = min(cpu_seconds(lambda: optimizer(problem)) for _ in range(2))
    made: list[int] = []
    while True:
        optimizer.budget = 4 * int(optimizer.budget or 1)
        spent = cpu_seconds(lambda: made.append(optimizer(problem).evaluations))
        if spent > _SAMPLE_SECONDS + 2 * setup:
            return 1e9 * (spent - setup) / (made[-1] - _FIRST)


def _stuck(family: str, problem: Any, n: int) -> tuple[str, dict[str, Any]]:
    """How to start at a local optimum, or as near as a short local search gets."""
    if family == "counts":
        return ":start_ones=n-k", {}
    budget = min(20 * n + 2000, 3 * 10**5 if family == "black box" else 10**7)
    result = ioh_lambda.algorithm("rls", budget=budget)(problem)
    return "", {"start": result.x}


def every_algorithm_on_every_family() -> None:
    found = []
    for family, (spec, largest) in FAMILIES.items():
        for size, low, high in (
            ("small", 20, 100),
            ("medium", 100, 10**4),
            ("large", 10**5, 10**6),
        ):
            if low >= largest:
                continue
            wanted = round(math.exp(random.uniform(math.log(low), math.log(min(high, largest)))))
            problem = _endless(family, wanted)
            n = problem.meta_data.n_variables
            suffix, start = _stuck(family, problem, n)
            for name in registry.installed().names("algorithm"):
                for state, text, options in (
                    ("climbing", name, {}),
                    ("stuck", name + suffix, start),
                ):
                    try:
                        cost = _nanoseconds(text, problem, **options)
                    except ioh_lambda.InputError:  # It takes no start, or no n this large.
                        continue
                    found.append((cost, size, name, spec(wanted), state))
    for size in ("small", "medium", "large"):
        cases = sorted((entry for entry in found if entry[1] == size), reverse=True)
        median = statistics.median(entry[0] for entry in cases)
        print(f"{size} n: {len(cases)} cases, median {median:,.0f} ns an evaluation; the worst:")
        for cost, _, name, spec_text, state in cases[:_SHOWN]:
            print(f"{cost:>14,.0f} ns  {name} on {spec_text}, {state}")


def cliffs() -> None:
    """Nanoseconds an evaluation for `ea`, which flips one bit on average, as n grows."""
    sizes = 63, 64, 65, 128, 129, 1000, 10**4, 10**5, 10**6
    print(f"{'n':>14}", *(f"{n:>9,}" for n in sizes))
    for family, (_, largest) in FAMILIES.items():
        if family == "black box":
            continue
        costs = [
            1e9 / rate(runs_of("ea", _endless(family, n), 5 * n + 10**5), 0.1)
            for n in sizes
            if n <= largest
        ]
        print(f"{family:>14}", *(f"{cost:>9.0f}" for cost in costs), flush=True)


def memory() -> None:
    """A run's peak allocation, which depends on neither λ nor the budget."""
    for algorithm, budget in (("ea", 10**4), ("static:lam=1e6,p=0.01,c=0.1", 10**7)):
        problem = ioh_lambda.problem("ising:n=10000")
        runs_of(algorithm, problem)
        tracemalloc.start()
        ioh_lambda.algorithm(algorithm, budget=budget)(problem)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{algorithm} on ising:n=10000, {budget:,} evaluations: {peak / 1e6:.2f} MB")

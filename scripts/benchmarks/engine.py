"""The loop against the fastest peers, and against ioh itself."""

import csv
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import yardstick
from timing import SCHEMES, rate, runs_of

import ioh_lambda

_NEED_A_SQUARE = 21, 23


def peers() -> None:
    """The median of five samples, each beside a sample of the yardstick."""
    with Path(__file__).with_name("peers.csv").open() as file:
        rows = list(csv.DictReader(file))
    found = []
    for row in rows:
        work = runs_of(row["algorithm"], row["problem"], row["budget"] or None)
        samples = [(rate(work, 0.3), yardstick.rate(0.15)) for _ in range(5)]
        lead = statistics.median(ours / theirs for ours, theirs in samples)
        ours = statistics.median(ours for ours, _ in samples)
        found.append((lead / float(row["peer_over_yardstick"]), ours, row))
    print(f"{'estimated lead':>14} {'million/s':>10}  workload (fastest peer)")
    for lead, ours, row in sorted(found, key=lambda entry: entry[0]):
        workload = f"{row['algorithm']} on {row['problem']} ({row['fastest_peer']})"
        print(f"{lead:>13.2f}x {ours / 1e6:>10.1f}  {workload}")
    print(f"{statistics.geometric_mean(entry[0] for entry in found):>13.2f}x in geometric mean")


def bare_calls(problem: Any, points: list[Any], each: int) -> Callable[[], int]:
    """A Python loop that does nothing but call ioh, on one reused int32 array."""
    x = np.zeros(problem.meta_data.n_variables, np.int32)

    def work() -> int:
        for point in points:
            x[:] = point
            for _ in range(each):
                problem(x)
        problem.reset()
        return each * len(points)

    return work


def _visited(scheme: str, problem: Any, budget: int) -> list[Any]:
    """Some points of a run. What a call costs depends on the point, on MIS a hundredfold."""
    run, points = ioh_lambda.algorithm(scheme, budget=budget).ask_tell(len(problem.optimum.x)), []
    while not run.finished and not problem.state.optimum_found:
        points += list(run.ask())
        run.tell(problem(run.ask()))
    problem.reset()
    return points[:: len(points) // 20 + 1]


def black_box() -> None:
    """Our rate as a share of the bare loop's, on each PBO function."""
    found = []
    for function in range(1, 26):
        for n in (100, 1024 if function in _NEED_A_SQUARE else 1000):
            problem = ioh_lambda.problem(f"pbo:id={function},n={n}")
            random_point = np.random.default_rng().integers(0, 2, n)
            budget = int(
                min(max(rate(bare_calls(problem, [random_point], 20), 0.01) / 50, 400), 2e4)
            )
            for scheme in SCHEMES:
                ours = runs_of(scheme, problem, budget)
                bare = bare_calls(problem, _visited(scheme, problem, budget), budget // 20)
                shares = [rate(ours, 0.02) / rate(bare, 0.02) for _ in range(3)]
                found.append((statistics.median(shares), scheme, function, n))
    for share, scheme, function, n in sorted(found)[:12]:
        print(f"{share:6.0%}  {scheme} on f{function}, n={n}")
    shares = [entry[0] for entry in found]
    print(f"{statistics.median(shares):6.0%}  median of {len(found)} cases")
    print(f"{sum(share < 0.85 for share in shares):6}  cases below 85%")
    for size in (100, 1000):
        worst = min(share for share, _, function, n in found if (function, n) == (1, size))
        print(f"{worst:6.0%}  the worst scheme on OneMax, n={size}")

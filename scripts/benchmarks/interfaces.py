"""One workload through each way to call it, what plugins cost, and the first start."""

import logging
import os
import statistics
import tempfile
import time
from typing import Any

from studies import SCHEMES, measure
from timing import cpu_seconds, rate, runs_of

import ioh_lambda
from ioh_lambda import Controller, Outcome, Random, Step, one_fifth, setting, standard_step

MAIN_JOB = f"run {SCHEMES} -a ea -p jump:n=40,k=4 -p pbo:id=2,n=100 --runs 100 --seed 1"


def interfaces() -> None:
    """Nanoseconds an evaluation for `reset`, on short and long runs."""
    ways = "algorithm()", "run()", "run(out=)", "command", "command --out", "ask/tell"
    print(f"{'':28}", *(f"{way:>13}" for way in ways))
    for spec, runs in (("onemax:n=20", 50_000), ("onemax:n=1000", 5000), ("max3sat:n=2000", 200)):
        costs = _costs(spec, runs)
        print(
            f"{f'{runs:,} runs of {spec}':28}", *(f"{cost:>13,.0f}" for cost in costs), flush=True
        )
    print("The commands include start-up. Ask/tell includes a Python call of the problem.")


def _costs(spec: str, runs: int, budget: int = 50_000) -> list[float]:
    options: dict[str, Any] = {"runs": runs, "seed": 1, "budget": budget, "fast_forward": False}
    direct = 1 / rate(runs_of("reset", spec, budget), 0.5)
    evaluations = ioh_lambda.run(["reset"], [spec], **options)["evaluations"].sum()
    line = f"run -a reset -p {spec} --runs {runs} --seed 1 --budget {budget} --jobs 1"
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        seconds = [
            cpu_seconds(lambda: ioh_lambda.run(["reset"], [spec], **options)),
            cpu_seconds(lambda: ioh_lambda.run(["reset"], [spec], out=first, **options)),
            measure(line, "--no-fast-forward").seconds,
            measure(line, "--no-fast-forward", "--out", second).seconds,
        ]
    problem = ioh_lambda.problem(spec)

    def asked() -> int:
        n, target = problem.meta_data.n_variables, problem.target
        run = ioh_lambda.algorithm("reset", budget=budget).ask_tell(n, target=target)
        while not run.finished:
            run.tell(problem(run.ask()))
        return run.result.evaluations

    asked()
    return [
        1e9 * one for one in (direct, *(s / evaluations for s in seconds), 1 / rate(asked, 0.5))
    ]


class CopyOfReset(Controller):
    F: float = setting(1.5, above=1)
    lam: float = 1.0

    def propose(self, n: int, rng: Random) -> Step:
        return standard_step(self.lam, n)

    def update(self, n: int, outcome: Outcome) -> None:
        if self.lam == n and not outcome.improved:
            self.lam = 1
        else:
            self.lam = one_fifth(self.lam, outcome, self.F, cap=n)


_ONE_BIT = Step(flips=1)


class CalledBack(Controller):
    """It does next to nothing, and the list keeps it from being compiled."""

    def prepare(self, n: int) -> None:
        self.steps = [_ONE_BIT]

    def propose(self, n: int, rng: Random) -> Step:
        return self.steps[0]


def plugins() -> None:
    logging.disable(logging.WARNING)
    theirs, ours = (runs_of(one, "onemax:n=5000") for one in (CopyOfReset, "reset"))
    share = statistics.median(rate(theirs, 0.2) / rate(ours, 0.2) for _ in range(7))
    print(f"a third party's copy of reset: {share:.0%} of the built-in's rate")
    generation = 1e6 / rate(runs_of(CalledBack, "jump:n=100,k=4", 10**5), 1)
    print(f"a controller that is called back: {generation:.2f} µs a generation in all")


def cold_start() -> None:
    """The README's first command, from an empty cache and then warm."""
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        for state in ("from an empty cache", "warm"):
            began = time.perf_counter()
            with tempfile.TemporaryDirectory() as out:
                measure(MAIN_JOB, "--out", out)
            print(f"the main job, {state}: {time.perf_counter() - began:.1f} s")

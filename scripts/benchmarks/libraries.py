"""The (1+1) EA of other Python libraries, or their nearest algorithm, on ioh's OneMax."""

import random
from typing import Any

import nevergrad
import numpy as np
from deap import tools
from engine import bare_calls
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.sampling.rnd import BinaryRandomSampling
from pymoo.optimize import minimize
from timing import rate, runs_of

import ioh_lambda

_BUDGET = 800


def _deap(problem: Any, n: int) -> int:
    parent = [random.getrandbits(1) for _ in range(n)]
    value = problem(parent)
    for _ in range(_BUDGET - 1):
        (child,) = tools.mutFlipBit(parent[:], 1 / n)
        if (other := problem(child)) >= value:
            parent, value = child, other
    return _BUDGET


def _pymoo(problem: Any, n: int) -> int:
    class OneMax(Problem):
        def _evaluate(self, x: Any, out: Any, *_arguments: Any, **_options: Any) -> None:
            out["F"] = -problem(x.astype(np.int32))

    operators = {"crossover": UniformCrossover(), "mutation": BitflipMutation()}
    ga = GA(pop_size=100, sampling=BinaryRandomSampling(), eliminate_duplicates=False, **operators)
    result = minimize(OneMax(n_var=n, xl=0, xu=1, vtype=bool), ga, ("n_eval", _BUDGET))
    return int(result.algorithm.evaluator.n_eval)


def _nevergrad(problem: Any, n: int) -> int:
    bits = nevergrad.p.TransitionChoice([0, 1], repetitions=n)
    optimizer = nevergrad.optimizers.DiscreteOnePlusOne(bits, budget=_BUDGET)
    optimizer.minimize(lambda x: -problem(x))
    return _BUDGET


def _rates(n: int) -> dict[str, float]:
    problem = ioh_lambda.problem(f"pbo:id=1,n={n}")
    return {
        "ioh-lambda, on its own OneMax": rate(runs_of("ea", f"onemax:n={n}"), 1),
        "ioh-lambda, on ioh's": rate(runs_of("ea", problem), 1),
        "a bare loop of ioh calls": rate(bare_calls(problem, [np.arange(n) % 2], 10_000), 1),
        "DEAP, in a written-out loop": rate(lambda: _deap(problem, n), 1),
        "pymoo's GA": rate(lambda: _pymoo(problem, n), 1),
        "nevergrad": rate(lambda: _nevergrad(problem, n), 1),
    }


def compare() -> None:
    small, large = _rates(100), _rates(1000)
    print(f"{'evaluations a second':32} {'n=100':>12} {'n=1000':>12}")
    for name in small:
        print(f"{name:32} {small[name]:>12,.0f} {large[name]:>12,.0f}")

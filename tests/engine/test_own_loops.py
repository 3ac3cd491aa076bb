"""The algorithms that are not one controller on the generation loop."""

import random

import numpy as np
import pytest
from scipy import stats
from support import P, Z, column, errors_from, results

from ioh_lambda import InputError, Study
from ioh_lambda.engine.search import Search
from ioh_lambda.problems.task import Task


def plain_ga(n, size, crossover, tournament, value, rng):
    """Wegener's GA, on whole numbers as bit strings. Returns the evaluations up to all ones."""
    members = []

    def parent():
        return max(rng.choices(members, k=1 + tournament), key=value)

    for evaluations in range(1, 10**7):
        if len(members) < size:
            members.append(child := rng.getrandbits(n))
        else:
            first = parent()
            second = parent() if rng.random() < crossover else first
            child = first ^ ((first ^ second) & rng.getrandbits(n))
            child ^= sum((rng.random() < 1 / n) << bit for bit in range(n))
            lowest = min(map(value, members))
            if child not in (first, second) and value(child) >= lowest:
                worst = [i for i, member in enumerate(members) if value(member) == lowest]
                members[rng.choice(worst)] = child
        if child == 2**n - 1:
            return evaluations
    raise AssertionError


@pytest.mark.parametrize("parents", ["uniform", "fitness"])
def test_the_ga_against_a_plain_one(parents):
    table, rng = [0, 1, 2, 3, 4, 5, 6, 7, 2, 1, 10], random.Random(1)
    plain = [
        plain_ga(10, 6, 0.5, parents == "fitness", lambda x: table[x.bit_count()], rng)
        for _ in range(400)
    ]
    spec = f"steady-state-ga:size=6,crossover=0.5,parents={parents}"
    assert stats.ks_2samp(column(results(spec, "wegener-jump:n=10,m=3", 4000)), plain).pvalue > P


def test_choosing_by_fitness_climbs_faster():
    uniform, fitness = (
        column(results(f"steady-state-ga:parents={parents}", "onemax:n=40", 200))
        for parents in ("uniform", "fitness")
    )
    assert stats.mannwhitneyu(fitness, uniform, alternative="less").pvalue < P


def test_multi_start_takes_turns():
    points = []
    task = Task(lambda x: points.append(x.copy()) or 0.0, "flat", 60)
    Search("multi-start:algorithm=rls,starts=3", task.names).run(task, 1, 1, 31)
    points = np.array(points)
    assert (np.abs(points[3:] - points[:-3]).sum(axis=1) == 1).all()
    assert (np.abs(points[1:] - points[:-1]).sum(axis=1) > 5).all()


@pytest.mark.parametrize("route", ["counts", "kernel"])
def test_multi_start_costs_the_first_hit_of_its_interleaved_runs(route):
    alone = column(results("vanilla", "onemax:n=30", 6000, seed=2)).reshape(-1, 4)
    interleaved = (4 * (alone - 1) + np.arange(1, 5)).min(axis=1)
    ours = column(results("multi-start:algorithm=vanilla,starts=4", "onemax:n=30", 1500, route))
    assert stats.ks_2samp(ours, interleaved).pvalue > P


def test_multi_start_fails_only_if_every_start_is_trapped():
    problem = "hard-square:n=20,stop_at=(3*n-2)**2"
    failure = 1 - column(results("ea", problem, 20_000), "solved").mean()
    solved = column(results("multi-start:starts=3", problem, 2000), "solved")
    assert errors_from(solved, 1 - failure**3, 0.002) < Z


@pytest.mark.parametrize("inner", ["steady-state-ga", "'ea:stop=generation'", "'ea:rate=2'", "eaa"])
def test_multi_start_checks_its_algorithm_first(inner):
    with pytest.raises(InputError, match=r"generation loop|at most 1|did you mean"):
        Search(f"multi-start:algorithm={inner}", {"n": 10})


def test_a_studys_counting_rules_reach_the_algorithm_inside_multi_start():
    def mean(spec, **settings):
        study = Study([spec], ["onemax:n=30"], runs=100, seed=1, settings=settings)
        return study.run(None, jobs=1).runs["evaluations"].mean()

    assert mean("multi-start", charge_copies=False) < 0.75 * mean("multi-start")
    explicit = "multi-start:algorithm='ea:charge_copies=true'"
    assert mean(explicit, charge_copies=False) == mean(explicit)

"""The routes give one distribution, and where the loop pauses changes nothing."""

import gc
import weakref

import numpy as np
import pytest
from scipy import stats
from support import COUNTING, P, Z, column, errors_from, results, task_of, with_settings

import ioh_lambda
from ioh_lambda.engine.search import Search
from ioh_lambda.problems.task import Task

ALGORITHMS = ["reset", "ea", "ea:offspring=5", "heavy-tailed-jump", "restart", "sd-rls"]


def history(run):
    return run.evaluations, run.generations, run.x.tolist(), run.log.tobytes()


@pytest.mark.parametrize("counting", COUNTING)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_kernel_and_black_box_make_the_same_run(algorithm, counting):
    spec = with_settings(algorithm, counting)
    kernel, black_box = (
        results(spec, "jump:n=12,k=2", 2, route, budget=400, keep_log=True)
        for route in ("kernel", "black box")
    )
    assert list(map(history, kernel)) == list(map(history, black_box))


@pytest.mark.parametrize("algorithm", ["ea:rate=0.4", "static:lam=5,p=0.7,c=0.5", "fast-ea"])
def test_they_do_so_with_dense_mutations_too(algorithm):
    kernel, black_box = (
        results(algorithm, "jump:n=177,k=30", 2, route, budget=300, keep_log=True)
        for route in ("kernel", "black box")
    )
    assert list(map(history, kernel)) == list(map(history, black_box))
    assert all(run.best == 30 + run.x.sum() for run in black_box)


@pytest.mark.parametrize(("n", "flips"), [(128, 64), (129, 70), (100, 97), (600, 81), (65, 65)])
def test_a_dense_mutation_is_a_uniform_subset(n, flips):
    points = []
    task = Task(lambda x: points.append(x.copy()) or -float(x.sum()), "zeros", n)
    Search(f"rls:flips={flips},start_ones=0", task.names).run(task, 1, 1, 4001)
    mutants = np.array(points[1:])
    assert set(mutants.sum(axis=1)) == {flips}
    assert stats.chisquare(mutants.sum(axis=0)).pvalue > P
    if flips < n:
        law = stats.hypergeom(n, n // 3, flips)
        assert errors_from((mutants[:, : n // 3].sum(axis=1) - law.mean()) ** 2, law.var()) < Z


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "static:lam=40,p=0.5,c=0.4", "fast-ea"])
def test_counts_and_kernel_have_one_distribution(algorithm):
    counts, kernel = (
        results(algorithm, "onemax:n=90", 1000, route, 700, seed, keep_log=True)
        for seed, route in enumerate(("counts", "kernel"))
    )
    for view in (
        lambda run: run.evaluations - run.best,
        lambda run: run.generations,
        lambda run: run.best_at,
        lambda run: len(run.log),
        lambda run: run.log["raw_y"][-1],
        lambda run: run.x[:9].sum(),
    ):
        samples = [[view(run) for run in runs] for runs in (counts, kernel)]
        assert stats.ks_2samp(*samples, method="asymp").pvalue > P / 6


@pytest.mark.parametrize("route", ["counts", "kernel"])
@pytest.mark.parametrize("counting", ["stop=hit", COUNTING[-1]])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_pausing_changes_nothing(algorithm, counting, route):
    task = task_of("jump:n=30,k=2", route)
    search = Search(
        with_settings(algorithm, counting), task.names, keep_log=True, fast_forward=False
    )
    straight = search.run(task, 1, 1, 3000)
    search.begin(task, 1, 1, 3000)
    tally, strides = search.ledger.tally, np.random.default_rng(0)
    while tally.evaluations < tally.budget:
        tally.pause_at = min(tally.evaluations + int(strides.integers(0, 9)), tally.budget)
        search.advance()
    assert history(search.result()) == history(straight)


@pytest.mark.parametrize("problem", ["max3sat:n=40", "ising:n=25", "partition:n=30", "trap:n=9"])
@pytest.mark.parametrize("algorithm", ["reset:best_mutant=ignore", "restart", "ea", "multi-start"])
def test_the_best_point_has_the_best_value(algorithm, problem):
    for budget in (1, 2, 50, 3000):
        (run,) = results(algorithm, problem, 1, budget=budget, seed=budget)
        assert ioh_lambda.problem(problem)(run.x) == run.best


def test_a_start_point_and_start_ones():
    start = [1] * 5 + [0] * 5
    first = ioh_lambda.algorithm("ea", budget=1, start=start)(ioh_lambda.problem("onemax:n=10"))
    assert first.x.tolist() == start
    for route in ("counts", "kernel"):
        runs = results("ea:start_ones=3", "onemax:n=10", 2000, route, budget=1)
        assert set(column(runs, "best")) == {3}
        assert stats.chisquare(sum(run.x for run in runs)).pvalue > P


def test_target_and_stop_at():
    for run in results("rls", "onemax:n=50,target=40", 5):
        assert (run.best, run.solved) == (40, True)
    for run in results("rls", "trap:n=30,stop_at=n", 5):
        assert (run.best, run.solved, run.evaluations) == (30, False, run.best_at)


def test_an_instance_is_freed_without_the_garbage_collector():
    search, first = Search("ea", {"n": 40}), task_of("max3sat:n=40")
    search.run(first, 1, 1, 10)
    gc.disable()
    try:
        kernel, first = weakref.ref(first.kernel), None
        search.run(task_of("max3sat:n=40,instance=2"), 1, 2, 10)
        assert kernel() is None
    finally:
        gc.enable()

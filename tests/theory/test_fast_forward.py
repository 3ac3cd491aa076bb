"""Fast-forward against the plain loop and the exact means."""

import numpy as np
import pytest
from scipy import stats
from support import COUNTING, P, Z, column, errors_from, results, task_of, with_settings

from ioh_lambda import Controller, Step, expect, power_law, standard_step
from ioh_lambda.engine import fast_forward
from ioh_lambda.engine.search import Search
from ioh_lambda.testing import abilities


@pytest.fixture
def skips(monkeypatch):
    """Skip from the third failure on, so that short runs are made of skips. Count them."""
    for name in ("SKIP_COST", "_STEP_COST"):
        monkeypatch.setattr(fast_forward, name, 3 if name == "SKIP_COST" else 1e-3)
    monkeypatch.setattr(fast_forward, "_STEP_COST_PER_BIT", 0)
    made, sample = [], fast_forward.Stall.sample
    monkeypatch.setattr(fast_forward.Stall, "sample", lambda *a: made.append(1) or sample(*a))
    return made


def views(runs):
    """Numbers that depend on the joint law of counts, logs and the controller's state."""
    logs = [run.log for run in runs]
    return {
        "evaluations": column(runs),
        "generations": column(runs, "generations"),
        "improvements": [len(log) for log in logs],
        "last wait": [run.best_at - run.log["evaluations"][-2:][0] for run in runs],
        "after the best": column(runs) - column(runs, "best_at"),
        "last rate": [np.nan_to_num(log["p"][-1]).round(9) for log in logs],
        "last value": [log["raw_y"][-1] for log in logs],
    }


def assert_same_law(algorithm, problem, runs, budget=None):
    fast = results(algorithm, problem, runs, budget=budget, keep_log=True)
    plain = results(
        algorithm, problem, 4 * runs, "counts", budget, 2, keep_log=True, fast_forward=False
    )
    for (name, one), other in zip(views(fast).items(), views(plain).values(), strict=True):
        assert stats.ks_2samp(one, other, method="asymp").pvalue > P / 7, name
    return fast


class KeepsItsDraw(Controller):
    lam: int = 1

    def prepare(self, n):
        self.sizes = power_law(2, 5)

    def propose(self, n, rng):
        self.lam = rng.draw(self.sizes)
        return standard_step(self.lam, n)


class TakesTurns(Controller):
    turn: int = 0

    def propose(self, n, rng):
        if self.turn:
            return Step(mutants=3, rate=2 / n, patience=20, patience_in_evaluations=True)
        return standard_step(3, n, patience=4)

    def update(self, n, outcome):
        self.turn = 1 - self.turn


COVERED = ["vanilla", "capping", "reset", "heavy-tailed", "ea", "fast-ea", "dynamic-ea"]
COVERED += ["stagnation-detection", "sd-ea", "sd-rls", "static", KeepsItsDraw, TakesTurns]


@pytest.mark.parametrize("algorithm", COVERED)
def test_whole_runs(algorithm, skips):
    runs = assert_same_law(algorithm, "jump:n=12,k=3", 400)
    assert len(skips) > 200
    assert errors_from(column(runs), expect(algorithm, "jump:n=12,k=3").evaluations) < Z


@pytest.mark.parametrize("counting", COUNTING)
@pytest.mark.parametrize("algorithm", ["reset", "static:lam=5", "ea:offspring=3"])
def test_a_budget_that_ends_in_mid_skip(algorithm, counting, skips):
    runs = assert_same_law(with_settings(algorithm, counting), "jump:n=10,k=3", 250, budget=900)
    assert len(skips) > 150
    assert 0 < column(runs, "solved").mean() < 1
    assert all(run.evaluations == 900 for run in runs if not run.solved)


@pytest.mark.parametrize(("algorithm", "problem"), [("capping", "trap:n=7"), ("ea", "onemax:n=20")])
def test_other_functions(algorithm, problem, skips):
    assert_same_law(algorithm, problem, 300)
    assert len(skips) > 200


def test_the_place_of_the_hit_in_its_generation(skips):
    """Every generation costs 12, so the remainder tells which offspring it was."""
    samples = [
        results("static:lam=6", "jump:n=12,k=3", 1500, seed=seed, fast_forward=seed == 1)
        for seed in (1, 2)
    ]
    places = [np.bincount(column(runs).astype(int) % 12, minlength=12) for runs in samples]
    assert stats.chi2_contingency(places).pvalue > P


@pytest.mark.parametrize("algorithm", ["vanilla", "reset", "heavy-tailed"])
def test_waits_of_many_billions(algorithm):
    spec, problem = f"{algorithm}:start_ones=n-k", "jump:n=500,k=5"
    runs, exact = results(spec, problem, 400), expect(spec, problem)
    assert errors_from(column(runs), exact.evaluations) < Z
    assert errors_from(column(runs, "generations"), exact.generations) < Z


def test_counts_are_exact_up_to_the_ceiling():
    for run in results("ea", "trap:n=100", 3):
        assert (run.evaluations, run.generations, run.solved) == (2**62, 2**62 - 1, False)
    counts = [run.evaluations for run in results("ea", "jump:n=200,k=7", 200)]
    assert np.median(counts) > 2**53
    assert 70 < sum(count % 2 for count in counts) < 130


def test_a_run_does_not_depend_on_what_earlier_runs_cached():
    task, spec = task_of("jump:n=60,k=4"), "reset:F=1.1"
    alone = Search(spec, task.names).run(task, 1, 30, 2**62)
    assert results(spec, "jump:n=60,k=4", 30)[-1].evaluations == alone.evaluations


@pytest.mark.parametrize(
    ("algorithm", "words"),
    [
        ("vanilla", "yes, its state stays fixed"),
        ("reset", "yes, its state cycles"),
        ("heavy-tailed", "yes, its step is redrawn"),
        ("stagnation-detection", "yes, it waits out"),
        ("heavy-tailed-jump", "no, one step's draws have more than"),
        ("rollback", "no, its state does not repeat"),
        ("restart", "no, it restarts"),
    ],
)
def test_it_says_what_it_covers(algorithm, words):
    assert words in abilities(algorithm)[1]

"""`algorithm(problem)`, as IOHprofiler's users call it."""

import _thread
import json
import math
import pickle
import threading

import ioh
import numpy as np
import pytest

import ioh_lambda
from ioh_lambda import Controller, InputError, RunError, Step, algorithm, problem

INTEGER = ioh.ProblemClass.INTEGER


def wrapped(function, n=12, **options):
    return ioh.wrap_problem(function, "wrapped", INTEGER, n, **options)


@pytest.mark.parametrize("spec", ["jump:n=30,k=3", "max3sat:n=20", "pbo:id=2,n=20,instance=3"])
@pytest.mark.parametrize("name", ["reset", "steady-state-ga", "multi-start"])
@pytest.mark.parametrize("budget", [1, 300, 10**6])
def test_the_state_tells_the_truth(spec, name, budget):
    target = problem(spec)
    result = algorithm(name, seed=1, budget=budget)(target)
    state = target.state
    assert (state.evaluations, state.current_best.y) == (result.evaluations, result.best)
    assert state.current_best.x.tolist() == result.x.tolist()
    assert state.optimum_found == result.solved
    assert target(state.current.x) == state.current.y
    assert target.state.evaluations == result.evaluations + 1
    target.reset()
    assert target.state.evaluations == 0


def test_calls_are_independent_and_a_seed_repeats_them():
    def five(seed):
        optimizer, target = algorithm("vanilla", seed), problem("onemax:n=200")
        return [optimizer(target).evaluations for _ in range(5)]

    assert five(1) == five(1) != five(2)
    assert len(set(five(1))) > 3
    assert (
        five(1)
        == ioh_lambda.run(["vanilla"], ["onemax:n=200"], runs=5, seed=1).evaluations.tolist()
    )


def test_a_logger_gets_what_a_plain_loop_would_give_it(tmp_path):
    def logged(folder, drive):
        target, triggers = problem("jump:n=10,k=2"), [ioh.logger.trigger.ALWAYS]
        logger = ioh.logger.Analyzer(triggers, [], str(tmp_path), folder, store_positions=True)
        target.attach_logger(logger)
        drive(target)
        target.reset()
        logger.close()
        (file,) = (tmp_path / folder).glob("*/*.dat")
        return file.read_text(), next((tmp_path / folder).glob("*.json")).read_text()

    made = []
    ours = logged("ours", lambda target: made.append(algorithm("vanilla", 1)(target)))
    points = [[int(float(bit)) for bit in row.split()[2:]] for row in ours[0].splitlines()[1:]]
    assert len(points) == made[0].evaluations
    assert ours == logged("plain", lambda target: [target(x) for x in points])


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_stock_experiment(tmp_path, jobs):
    ioh.Experiment(
        algorithm("reset", seed=1),
        fids=[1],
        iids=[1, 2],
        dims=[64],
        reps=3,
        problem_class=ioh.ProblemClass.PBO,
        njobs=jobs,
        output_directory=str(tmp_path),
        logged_attributes=["lam", "p", "c"],
        zip_output=False,
    )()
    summary = json.loads(next(tmp_path.glob("*/*.json")).read_text())
    runs = summary["scenarios"][0]["runs"]
    assert summary["algorithm"]["name"] == "reset"
    assert [run["best"]["y"] for run in runs] == [64] * 6
    assert len({run["evals"] for run in runs}) > 4
    lam, p, c = map(float, next(tmp_path.glob("*/*/*.dat")).read_text().split()[-3:])
    assert (p, c) == pytest.approx((lam / 64, 1 / lam), abs=1e-9)


def test_minimising_and_an_unknown_optimum():
    target = wrapped(lambda x: float(x.sum()))
    with pytest.raises(InputError, match="give a budget"):
        algorithm("ea")(target)
    assert target.state.evaluations == 0
    result = algorithm("ea", 1, budget=999)(target)
    assert (result.best, result.solved, result.evaluations) == (0, False, 999)


def test_a_target_on_one_of_iohs_own_problems():
    assert algorithm("rls", 1)(problem("pbo:id=1,n=50,target=40")).best == 40


def test_an_optimizer_pickles_after_use():
    optimizer, target = algorithm("ea", 1), problem("onemax:n=50")
    optimizer(target)
    assert pickle.loads(pickle.dumps(optimizer))(target).best_at == optimizer(target).best_at


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (lambda: ioh.get_problem(1, 1, 5), "real-valued"),
        (lambda: wrapped(sum, ub=5), "not bits"),
        (lambda: sum, "expected an ioh integer problem"),
    ],
)
def test_what_is_no_problem_on_bit_strings(given, message):
    with pytest.raises(InputError, match=message):
        algorithm("ea", budget=10)(given())


def test_a_problem_that_fails():
    with pytest.raises(RunError, match=r"returned NaN.*evaluation 1"):
        algorithm("ea", budget=10)(wrapped(lambda x: math.nan))
    with pytest.raises(ZeroDivisionError):
        algorithm("ea", 1, budget=10**4)(wrapped(lambda x: int(x.sum()) - 0 // int(x.sum())))


class Proposes(Controller):
    mutants: float = ioh_lambda.setting(1)
    children: float = ioh_lambda.setting(0)
    rate: float = ioh_lambda.setting(0.1)
    flips: float = ioh_lambda.setting(0)
    patience: float = ioh_lambda.setting(1)

    def propose(self, n, rng):
        return Step(self.mutants, self.children, self.rate, self.flips, patience=self.patience)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rate": 1.5}, r"rate=1.5.*rate must be"),
        ({"mutants": 0}, r"mutants=0.*mutants must be"),
        ({"mutants": 2.5}, "whole number"),
        ({"children": 2}, "bias must be"),
        ({"rate": 0, "flips": 11}, "flips must be"),
        ({"patience": 0}, "patience must be"),
    ],
)
def test_an_impossible_step(settings, message):
    with pytest.raises(RunError, match=message):
        algorithm(Proposes(**settings))(problem("onemax:n=10,target=11"))


@pytest.mark.parametrize("spec", ["trap:n=100", "leading-ones:n=100,target=101"])
def test_an_interrupt_reaches_compiled_code(spec):
    optimizer, target = algorithm("ea", 1, fast_forward=False), problem(spec)
    algorithm("ea", budget=1)(problem(spec))
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        optimizer(target)
    assert target.state.evaluations > 1000


def test_a_trace_shows_stagnation_and_stays_short():
    def trace(budget, **options):
        return algorithm("reset", 1, budget).trace(problem("jump:n=40,k=8"), **options)

    rows = trace(5000)
    assert rows["generation"].tolist() == list(range(1, len(rows) + 1))
    assert (rows["lam"] == rows["lambda"]).all()
    assert (
        np.diff(rows["evaluations"])[:-1].tolist()
        == (2 * (rows["lam"][1:-1] + 0.5001).astype(int)).tolist()
    )
    rows = trace(10**7, detail=50)
    assert len(rows) < 50 * 12
    assert rows["evaluations"].iloc[-1] == 10**7
    assert rows["lambda"][-100:].nunique() > 25

import numpy as np
import pytest
from support import COUNTING, with_settings

from ioh_lambda import InputError, algorithm, problem
from ioh_lambda.engine.search import Search
from ioh_lambda.problems.task import Task


def leading_ones(x):
    return float(np.cumprod(x).sum())


@pytest.mark.parametrize("batch", [1, 3, 1000])
@pytest.mark.parametrize("counting", ["stop=hit", "charge_copies=false", COUNTING[-1]])
@pytest.mark.parametrize("name", ["restart", "heavy-tailed", "ea:offspring=5"])
def test_it_asks_for_the_points_of_the_black_box_run(name, counting, batch):
    spec, called, asked = with_settings(name, counting), [], []
    task = Task(lambda x: called.append(x.tolist()) or leading_ones(x), "the objective", 12)
    direct = Search(spec, task.names).run(task, 1, 1, 300)
    run = algorithm(spec, seed=1, budget=300).ask_tell(12, batch=batch)
    while not run.finished:
        points = run.ask()
        assert 1 <= len(points) <= batch
        asked += points.tolist()
        run.tell([leading_ones(x) for x in points])
        assert run.result.best == max(map(leading_ones, asked)) == leading_ones(run.result.x)
    assert asked == called
    assert run.result.generations == direct.generations


def test_a_batch_is_a_phase_and_a_target_ends_the_run():
    run, sizes = algorithm("static:lam=5", seed=1).ask_tell(30, maximise=False, target=0), []
    while not run.finished:
        sizes.append(len(run.ask()))
        run.tell(run.ask().sum(axis=1))
    assert set(sizes[1:]) == {5}
    assert (run.result.solved, run.result.x.sum()) == (True, 0)
    with pytest.raises(InputError, match="finished"):
        run.ask()


def test_bad_values_lose_nothing():
    run = algorithm("ea", seed=1).ask_tell(8)
    with pytest.raises(InputError, match="call ask first"):
        run.tell([1])
    points = run.ask()
    for values, message in (([1, 2], "expected 1 values"), ([np.nan], "NaN")):
        with pytest.raises(InputError, match=message):
            run.tell(values)
    assert (run.ask() == points).all()
    run.tell([4])
    assert run.result.best == 4


def test_an_algorithm_with_its_own_loop_is_refused():
    with pytest.raises(InputError, match="loop of its own"):
        algorithm("steady-state-ga").ask_tell(8)
    with pytest.raises(InputError, match="loop of its own"):
        algorithm("multi-start").trace(problem("onemax:n=8"))

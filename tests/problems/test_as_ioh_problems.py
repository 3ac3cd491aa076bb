"""Our problems in other people's hands: pickled, registered, or written as a plain f(x)."""

import json
import pickle
from fractions import Fraction

import ioh
import naive
import numpy as np
import pytest

import ioh_lambda
from ioh_lambda import FunctionProblem, InputError, setting

INTEGER = ioh.ProblemClass.INTEGER


@pytest.mark.parametrize(
    "spec",
    [
        "onemax:n=9",
        "jump:n=9,k=2",
        "trap:n=9",
        "leading-ones:n=9",
        "weighted-nearest-peak:n=9,peaks=[[9,2,0],[5,1,3]],instance=2",
        "partition:n=9,instance=3",
        "ising:n=9",
        "max3sat:n=600",
        "trap-star:n=8",
        "long-path:n=9",
        "pt:n=32,stop_at=2*n",
    ],
)
def test_a_pickled_problem_gives_the_same_run(spec):
    problem = ioh_lambda.problem(spec)
    twin = pickle.loads(pickle.dumps(problem))
    first, second = (
        ioh_lambda.algorithm("reset", seed=1, budget=2000)(one) for one in (problem, twin)
    )
    assert isinstance(twin, ioh.problem.IntegerSingleObjective)
    assert (repr(twin), twin.target) == (repr(problem), problem.target)
    assert (second.evaluations, second.best) == (first.evaluations, first.best)
    assert twin(first.x) == first.best
    # Tables stay shared between runs, and the compiled code is the same.
    for name, value in vars(problem.kernel).items():
        if isinstance(value, np.ndarray):
            assert getattr(twin.kernel, name).flags.writeable == value.flags.writeable


def test_only_bits_are_taken():
    with pytest.raises(InputError, match="only zeros and ones"):
        ioh_lambda.problem("onemax:n=3")([0, 2, 1])


def test_sizes_and_instances_share_an_id_and_other_settings_do_not():
    specs = "jump:n=9,k=2", "jump:n=20,k=2", "ising:n=9", "ising:n=16,instance=2", "jump:n=9,k=3"
    a, b, c, d, e = (ioh_lambda.problem(spec).meta_data.problem_id for spec in specs)
    assert (a, c) == (b, d)
    assert len({a, c, e}) == 3


def test_ioh_finds_every_size_and_instance_of_a_registered_problem():
    number = ioh_lambda.register("ising:n=16")
    sizes = [(1, 9), (2, 9), (5, 4)]
    found = [ioh.get_problem(number, instance, n, INTEGER) for instance, n in sizes]
    for theirs, (instance, n) in zip(found, sizes, strict=True):
        ours = ioh_lambda.problem(f"ising:n={n},instance={instance}")
        assert (theirs(naive.all_points(n)) == ours(naive.all_points(n))).all()
        assert theirs.state.optimum_found
        assert theirs.state.current_best.y == ours.target


def test_a_stock_experiment_runs_a_registered_problem(tmp_path):
    ioh.Experiment(
        ioh_lambda.algorithm("reset", seed=1, budget=10**5),
        fids=[ioh_lambda.register("jump:n=8,k=2")],
        iids=[1],
        dims=[8, 12],
        problem_class=INTEGER,
        output_directory=str(tmp_path),
        zip_output=False,
    )()
    (index,) = tmp_path.rglob("*_jump_k2.json")
    scenarios = json.loads(index.read_text())["scenarios"]
    assert {one["dimension"]: one["runs"][0]["best"]["y"] for one in scenarios} == {8: 10, 12: 14}


def test_what_cannot_be_registered_is_explained(tmp_path):
    ioh_lambda.register("jump:n=8,k=2", name="taken")
    with pytest.raises(InputError, match="give another name="):
        ioh_lambda.register("jump:n=8,k=3", name="taken")
    with pytest.raises(InputError, match="finds already"):
        ioh_lambda.register("pbo:id=1,n=8")
    (tmp_path / "weights").write_text("5 6 7")
    ioh_lambda.register(f"partition:file={tmp_path}/weights", name="three")
    assert ioh.get_problem("three", 1, 3, INTEGER)([1, 1, 0]) == 11
    with pytest.raises(InputError, match="has 3 bits"):
        ioh.get_problem("three", 1, 5, INTEGER)


class Mismatches(FunctionProblem):
    cost: float = setting(2)
    maximise = False
    base = 1

    def prepare(self, instance):
        self.hidden = np.arange(self.n) % 2

    def f(self, x):
        return self.base + self.cost * np.sum(x != self.hidden)

    def optimum(self):
        return 1


class ExactMismatches(Mismatches):
    def f(self, x):
        return Fraction(1) + 2 * int(np.sum(x != self.hidden))


class Vandal(FunctionProblem):
    def f(self, x):
        x[0] = 1
        return 0


def test_a_plain_function_is_compiled_or_else_called_back(caplog):
    compiled = ioh_lambda.algorithm("reset", seed=1)(ioh_lambda.problem(Mismatches(n=20)))
    assert not caplog.records
    called_back = ioh_lambda.algorithm("reset", seed=1)(ioh_lambda.problem(ExactMismatches(n=20)))
    assert "ExactMismatches runs as plain Python" in caplog.text
    assert "`Fraction`" in caplog.text
    for result in (compiled, called_back):
        assert (result.solved, result.best, result.x.tolist()) == (True, 1, [0, 1] * 10)


def test_a_plain_function_is_an_ioh_problem():
    problem = pickle.loads(pickle.dumps(ioh_lambda.problem(Mismatches(n=4, cost="n"))))
    assert problem([1, 1, 1, 1]) == 9
    assert ioh.get_problem(ioh_lambda.register(Mismatches(n=4)), 1, 2, INTEGER)([1, 0]) == 5


def test_a_plain_function_cannot_change_the_point():
    with pytest.raises(ValueError, match="read-only"):
        ioh_lambda.algorithm("ea", budget=5)(ioh_lambda.problem(Vandal(n=4)))

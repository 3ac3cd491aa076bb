"""From a study file or its Python twin to the plan."""

import itertools

import ioh
import pandas as pd
import pytest

from ioh_lambda import InputError, Study

STUDY = """
title = "Jumps"
runs = 7
budget = "100*n"
settings = { stop = "generation" }
algorithms = [
    "ea:stop=hit",
    { spec = "capping", label = "cap {lambda_max}", sweep = { lambda_max = ["n/2", 3] } },
]

[[problems]]
spec = "jump"
label = "Jump, n={n}"
sweep = { n = { from = 10, to = 20, step = 10 }, k = [2] }

[[problems]]
spec = "onemax:n=8"
algorithms = ["reset"]
runs = 2
budget = 1e3
"""


def study_of(tmp_path, text, encoding="utf-8"):
    (tmp_path / "study.toml").write_bytes(text.encode(encoding))
    return Study.from_file(tmp_path / "study.toml")


def test_a_file_gives_its_cells(tmp_path):
    plan = study_of(tmp_path, STUDY).plan()
    assert plan[["algorithm", "problem", "runs", "budget"]].to_numpy().tolist() == [
        ["ea:stop=hit", "Jump, n=10 (k=2)", 7, 1000],
        ["cap n/2", "Jump, n=10 (k=2)", 7, 1000],
        ["cap 3", "Jump, n=10 (k=2)", 7, 1000],
        ["ea:stop=hit", "Jump, n=20 (k=2)", 7, 2000],
        ["cap n/2", "Jump, n=20 (k=2)", 7, 2000],
        ["cap 3", "Jump, n=20 (k=2)", 7, 2000],
        ["reset", "onemax:n=8", 2, 1000],
    ]
    settings = pd.DataFrame(list(plan.algorithm_settings))
    assert list(settings.stop) == ["hit", "generation", "generation"] * 2 + ["generation"]
    assert list(settings.lambda_max.dropna()) == [5, 3, 10, 3]


def test_a_sweep_is_the_same_as_typing_each_spec():
    grids = [{"n": 10, "k": [2, 3]}, {"n": 12, "k": 4}]
    swept = Study({"spec": "ea", "sweep": {"rate": "k/n"}}, {"spec": "jump", "sweep": grids})
    typed = Study("ea:rate=k/n", ["jump:n=10,k=2", "jump:n=10,k=3", "jump:n=12,k=4"])
    pd.testing.assert_frame_equal(swept.plan(), typed.plan())


def test_a_file_saved_on_windows_gives_the_same_plan(tmp_path):
    clean = study_of(tmp_path, STUDY).plan()
    windows = study_of(tmp_path, STUDY.replace("\n", "\r\n"), "utf-8-sig").plan()
    pd.testing.assert_frame_equal(windows, clean)


def test_replacing_runs_reaches_every_problem(tmp_path):
    plan = study_of(tmp_path, STUDY).replace(runs=3).extended(problems="trap:n=5").plan()
    assert list(plan.runs) == [3] * 10


def test_paths_start_from_the_study_file(tmp_path):
    (tmp_path / "numbers.txt").write_text("5\n7\n11\n13\n")
    (tmp_path / "rule.py").write_text("from ioh_lambda_plugins.controllers.ea import EA\n")
    text = 'algorithms = "rule.py:EA"\nproblems = "partition:file=numbers.txt"\nbudget = 9'
    assert study_of(tmp_path, text).plan().n.tolist() == [4]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("runs = 7", "run = 7", "unknown key 'run'; did you mean 'runs'"),
        ('label = "Jump', 'lable = "Jump', r"problems\[1\]: unknown key 'lable'"),
        ("runs = 2", "seed = 2", "seed belongs at the top"),
        ("runs = 7", "runs = 0", "runs must be a number from 1"),
        ("runs = 7", "runs = 2.5", "runs must be a whole number"),
        ("runs = 7", "runs = true", "runs must be a whole number"),
        ("runs = 7", "seed = -1", "the seed must be"),
        ("runs = 7", "runs = ", "line 3"),
        ("{ stop", "{ stpo", "unknown setting 'stpo'; did you mean 'stop'"),
        ("k = [2]", "k = [2, 11]", "k=11: should be at most n = 10"),
        ("k = [2]", "k = []", "at least 1 item"),
        ("k = [2]", "k = [2, 2]", "listed twice"),
        ("k = [2]", "kk = [2]", "unknown setting 'kk'"),
        ("to = 20", "to = 1e12", "at most 100,000 points"),
        ("to = 20", "to = 2", "is empty"),
        ('"jump"', '"jump:k=3"', "k is both given and swept"),
        ('"100*n"', '"100*m"', "m is unknown"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        study_of(tmp_path, STUDY.replace(old, new)).plan()


def test_every_file_of_a_glob_is_checked_before_any_run(tmp_path):
    (tmp_path / "1.txt").write_text("5\n7\n11\n13\n17\n19\n")
    (tmp_path / "2.txt").write_text("5\n7\n11\n")
    study = Study("capping:lambda_max=5", f"partition:file={tmp_path}/*.txt", runs=2, budget=9)
    with pytest.raises(InputError, match="at n=3"):
        study.run(tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_pbo_suite_follows_iohs_registry():
    suite, study = ioh.registry()["suites"]["PBO"], Study("ea", suite="pbo")
    plan = study.plan()
    assert len(plan) == len(suite["problems"]) * len(suite["standard_dimensions"]) == 75
    assert (plan.budget == 100 * plan.n).all()
    first = study.cells[0]
    instances = [first.subject.task_for(run + 1).instance for run in range(first.runs)]
    assert instances == suite["standard_instances"]


def test_a_suite_takes_other_sizes_runs_and_budgets():
    plan = Study("ea", suite="pbo-2019").plan()
    assert (len(plan), *plan.loc[0, ["n", "runs", "budget"]]) == (23, 100, 11, 10**6)
    plan = Study("ea", suite="pbo-2019", sizes=9, runs=2, budget="n").plan()
    assert plan[["n", "runs", "budget"]].drop_duplicates().to_numpy().tolist() == [[9, 2, 9]]


@pytest.mark.parametrize(("function", "n"), [(22, 10), (23, 9), (24, 7)])
def test_a_wrong_optimum_neither_solves_a_run_nor_stops_it(function, n):
    plain = ioh.get_problem(function, 1, n, ioh.ProblemClass.PBO)
    optimum = max(plain(list(x)) for x in itertools.product((0, 1), repeat=n))
    problem = {"spec": f"pbo:id={function},n={n}", "instances": [1, 2]}
    results = Study("ea:rate=2/n", problem, runs=20, seed=1, budget=3000).run(jobs=1)
    runs = results.columns(results.cells[0], "raw_best", "solved", "evaluations")
    assert runs["solved"].any()
    assert list(runs["solved"]) == [best == pytest.approx(optimum) for best in runs["raw_best"]]
    assert (runs["evaluations"][~runs["solved"]] == 3000).all()

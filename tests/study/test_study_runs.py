"""Making runs: here, in workers, and when some fail."""

import logging
import os
from pathlib import Path

import ioh
import numpy as np
import pandas as pd
import pytest

import ioh_lambda
from ioh_lambda import RunError, Study, hookimpl, registry
from ioh_lambda.study import pool, workshop
from ioh_lambda.study.backlog import Backlog
from ioh_lambda.study.records import Row
from ioh_lambda.study.workshop import Report
from ioh_lambda_plugins.controllers.ea import EA
from ioh_lambda_plugins.problems.unitation import OneMax

AWKWARD = f"{Path(__file__).with_name('awkward_problems.py')}:Awkward"


def timeless(runs):
    return runs.drop(columns="seconds")


def test_runs_equal_calls_of_the_algorithm():
    runs = ioh_lambda.run(["reset", EA], "jump:n=12,k=2", runs=3, seed=4)
    columns = "algorithm problem n instance run evaluations generations best solved seconds"
    assert list(runs) == columns.split()
    for name, own in runs.groupby("algorithm"):
        optimizer = ioh_lambda.algorithm(name, seed=4)
        calls = [optimizer(ioh_lambda.problem("jump:n=12,k=2")) for _ in range(3)]
        assert list(own.evaluations) == [result.evaluations for result in calls]
        assert list(own.generations) == [result.generations for result in calls]


def test_the_number_of_workers_changes_nothing(tmp_path):
    class Local(EA):
        pass

    study = Study(["reset", Local], ["jump:n=14,k=2", "pbo:id=2,n=12"], runs=40, seed=1)
    alone, together = (study.run(tmp_path / str(jobs), jobs=jobs).runs for jobs in (1, 2))
    assert len(alone) == 160
    pd.testing.assert_frame_equal(timeless(alone), timeless(together))
    for file in (tmp_path / "1/ioh").rglob("*.*"):
        twin = tmp_path / "2" / file.relative_to(tmp_path / "1")
        assert file.read_bytes() == twin.read_bytes()
    exported = pd.read_csv(tmp_path / "2/runs.csv")
    pd.testing.assert_frame_equal(timeless(exported), timeless(alone))


def test_workers_that_are_not_forked_get_local_classes(monkeypatch):
    class Local(EA):
        pass

    study = Study(Local, "onemax:n=20", runs=1, seed=1)
    expected = study.run(jobs=1).runs
    monkeypatch.setattr(pool, "FORKS", False)
    pd.testing.assert_frame_equal(timeless(study.run(jobs=2).runs), timeless(expected))


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_run_is_lost_when_reports_fall_inside_runs(monkeypatch, jobs):
    monkeypatch.setattr(workshop, "SLICE_SECONDS", 0.0005)
    runs = ioh_lambda.run("ea", "pbo:id=2,n=200", runs=12, seed=1, jobs=jobs)
    assert list(runs.run) == list(range(1, 13))


def test_what_workers_log_is_said_once_here(caplog):
    class Talkative(OneMax):
        def build(self, instance):
            if os.getpid() != here:
                logging.getLogger("ioh_lambda.test").warning("hello from a worker")
            return super().build(instance)

        def instance_for(self, run):
            return run

    here = os.getpid()
    assert len(ioh_lambda.run("ea", Talkative(n=9), runs=6, jobs=2)) == 6
    assert caplog.messages.count("hello from a worker") == 1


def test_a_drawn_seed_repeats_the_runs():
    first = ioh_lambda.run("ea", "onemax:n=30", runs=3)
    again = ioh_lambda.run("ea", "onemax:n=30", runs=3, seed=first.attrs["seed"])
    assert list(first.evaluations) == list(again.evaluations)


def test_a_users_own_function_is_run_and_counted():
    calls = []

    def ones(x):
        calls.append(1)
        return float(sum(x))

    problem = ioh.wrap_problem(ones, "study_ones", ioh.ProblemClass.INTEGER, 8, lb=0, ub=1)
    calls.clear()
    runs = ioh_lambda.run("ea", problem, runs=2, seed=1, budget=300)
    assert (list(runs.best), len(calls)) == ([0, 0], 600)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_run_that_raises_is_recorded_and_the_rest_go_on(tmp_path, jobs):
    results = Study("ea", f"{AWKWARD}:n=9,raises=3", runs=5, seed=1).run(tmp_path, jobs=jobs)
    assert list(results.runs.run) == [1, 2, 4, 5]
    (failure,) = pd.read_csv(tmp_path / "failures.csv").itertuples()
    assert failure.run == 3
    assert failure.cause.startswith("ValueError: no such instance")
    assert "awkward_problems.py, line" in failure.cause


def test_the_function_raises_once_the_other_runs_are_stored(tmp_path):
    with pytest.raises(RunError, match=r"run 2 of ea on .* failed: ValueError"):
        ioh_lambda.run("ea", f"{AWKWARD}:n=9,raises=2", runs=3, out=tmp_path)
    assert list(pd.read_csv(tmp_path / "runs.csv").run) == [1, 3]


def test_a_death_is_blamed_on_the_run_only_if_it_happens_again(tmp_path):
    problem = f"{AWKWARD}:n=9,dies=40,dies_once=20,marker={tmp_path / 'died'}"
    results = Study("ea", problem, runs=60, seed=1).run(jobs=2)
    assert (tmp_path / "died").exists()
    assert list(results.runs.run) == [run for run in range(1, 61) if run != 40]
    assert results.failures[["run", "cause"]].to_numpy().tolist() == [
        [40, "the worker died (Killed)"]
    ]


def test_quick_series_end_in_their_trial_and_then_the_slowest_go_first():
    backlog = Backlog({1: [range(1, 3)], 2: [range(1, 1001)], 3: [range(1, 4)]})
    order, batch = [], None
    while batch := backlog.take(batch):
        order.append((batch.series, len(batch.runs)))
        row = Row(*[0] * len(Row._fields))._replace(seconds=(0, 10, 1e-5, 100)[batch.series])
        done = batch._replace(runs=range(0))
        backlog.settle(Report(done, [row] * len(batch.runs), over=True))
    assert order == [(1, 1), (2, 1), (2, 8), (2, 72), (2, 648), (2, 271), *[(3, 1)] * 3, (1, 1)]


def test_ctrl_c_keeps_and_exports_the_finished_runs(tmp_path):
    def interrupt(progress):
        if progress.finished >= 2:
            raise KeyboardInterrupt

    study = Study("ea", "onemax:n=20", runs=10**6, seed=1)
    with pytest.raises(KeyboardInterrupt):
        study.run(tmp_path, jobs=1, progress=interrupt)
    assert len(pd.read_csv(tmp_path / "runs.csv")) >= 2


@pytest.fixture
def plug_in():
    manager, plugins = registry.installed().manager, []
    yield lambda plugin: plugins.append(plugin) or manager.register(plugin)
    for plugin in plugins:
        manager.unregister(plugin)


def test_observers_see_each_new_run_in_this_process(plug_in, caplog):
    seen = {}

    class Observer:
        @hookimpl
        def observe_run(self, algorithm, problem, run, result):
            seen[algorithm, problem, run] = result, os.getpid()

    class Broken:
        @hookimpl
        def observe_run(self, run):
            raise OSError("no network")

    plug_in(Observer())
    plug_in(Broken())
    runs = ioh_lambda.run("reset", "onemax:n=11", runs=4, seed=1, jobs=2)
    for row in runs.itertuples():
        result, process = seen.pop(("reset", "onemax:n=11", row.run))
        assert process == os.getpid()
        assert result.evaluations == row.evaluations == result.log["evaluations"][-1]
        assert np.array_equal(result.x, np.ones(11))
    assert not seen
    assert caplog.text.count("no network") == 1

"""The command, called in this process."""

import pandas as pd
import pytest

import ioh_lambda
from ioh_lambda import registry
from ioh_lambda.cli import main


@pytest.fixture
def call(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line):
        return main(line.split()), *capsys.readouterr()

    return call


def test_run_prints_the_best_first_and_stores_what_python_returns(call, tmp_path):
    status, table, notes = call("run -a ea -a reset -p onemax:n=200 --runs 5 --seed 3 --out out")
    runs = ioh_lambda.run(["ea", "reset"], "onemax:n=200", runs=5, seed=3)
    assert status == 0
    assert "10 runs with seed 3" in notes
    assert list(pd.read_csv(tmp_path / "out/runs.csv").evaluations) == list(runs.evaluations)
    means = runs.groupby("algorithm").evaluations.mean().sort_values()
    for line, (name, mean) in zip(table.splitlines()[1:], means.items(), strict=True):
        assert line.split()[-6:-3] == [name, "5/5", f"{mean:,.0f}"]


def test_unsolved_runs_are_marked_as_lower_bounds(call):
    _, table, _ = call("run -a ea -p jump:n=40,k=9 --runs 2 --budget 10*n")
    assert table.splitlines()[1].split()[2:6] == ["0/2", "-", ">400", ">400"]


def test_a_study_file_runs_into_its_own_folder_and_ends_in_a_report(call, tmp_path):
    (tmp_path / "small.toml").write_text('algorithms = ["ea"]\nproblems = ["onemax:n=9"]\nruns = 9')
    status, plan, _ = call("run small.toml -a reset --runs 2 --dry-run")
    assert (status, plan.split()[-4]) == (0, "4")
    assert not (tmp_path / "results").exists()
    assert call("run small.toml -a reset --runs 2 --zip")[0] == 0
    written = {path.name for path in (tmp_path / "results/small").iterdir()}
    assert written >= {"runs.csv", "ioh", "ioh.zip", "report.html", "report"}
    (tmp_path / "results/small/runs.csv").unlink()
    assert call("export results/small")[0] == 0
    assert len(pd.read_csv(tmp_path / "results/small/runs.csv")) == 4


def test_failed_runs_give_status_1_and_their_cause(call, tmp_path):
    (tmp_path / "bad.py").write_text(
        "from ioh_lambda import Controller, Step\n"
        "class Bad(Controller):\n"
        "    def propose(self, n, rng):\n"
        "        return Step(mutants=1, rate=2.0)\n"
    )
    status, table, notes = call("run -a bad.py:Bad -a ea -p onemax:n=9 --runs 3")
    assert status == 1
    assert "3/3" in table
    assert "Bad" not in table
    assert "3 runs of bad.py:Bad on onemax:n=9 failed" in notes
    assert "rate=2" in notes


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run -a rest -p onemax:n=9", "did you mean 'reset'"),
        ("run -a reset:F=1 -p onemax:n=9", "should be above 1"),
        ("run -a ea -p onemax:n=9 -p jump:n=4,k=5", "at most n = 4"),
        ("run -a ea -p pbo:id=18,n=9", "give a budget"),
        ("run -a ea -p onemax:n=9 --runs many", "runs many"),
        ("run -a ea -p onemax:n=9 --jobs 0", "jobs must be"),
        ("run -a ea -p onemax:n=9 --sed 1", "--sed"),
        ("run -a ea --suite pob", "did you mean 'pbo'"),
        ("run -a ea", "at least one problem"),
        ("run missing.toml", "cannot read missing.toml"),
    ],
)
def test_bad_input_gives_status_2_and_one_line_before_any_work(call, tmp_path, line, message):
    status, output, error = call(f"{line} --out out")
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert message in error
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["report", "export"])
def test_a_folder_without_results_is_bad_input(call, tmp_path, command):
    status, _, error = call(f"{command} .")
    assert status == 2
    assert "holds no results" in error
    assert not any(tmp_path.iterdir())


def test_list_shows_every_plugin_with_its_settings(call):
    names = {line.split(":")[0].strip() for line in call("list")[1].splitlines()}
    for kind in ("algorithm", "problem"):
        assert names >= set(registry.installed().names(kind))
    capping = call("list capping")[1]
    assert "the largest λ (at least 1, at most n)" in capping
    assert "compiled: yes" in capping
    assert "did you mean 'jump'" in call("list jmup")[2]

"""Our IOHanalyzer tree, against ioh's own logger and against iohinspector."""

import csv
import json
import sqlite3
import zipfile

import ioh
import iohinspector
import numpy as np
import pytest

import ioh_lambda
from ioh_lambda import Study
from ioh_lambda.study.exports import export
from ioh_lambda.study.results import LOG


class Parameters:
    """Shows an optimizer's parameters to a logger under the names of our columns."""

    def __init__(self, optimizer):
        self.optimizer = optimizer

    def __getattr__(self, name):
        return getattr(self.optimizer, {"lambda": "lam"}.get(name, name))


def files(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(("function", "instance"), [(1, 1), (2, 2), (19, 51), (18, 1)])
def test_files_equal_those_of_iohs_analyzer(tmp_path, function, instance):
    def problems():
        return [ioh.get_problem(function, instance, n, ioh.ProblemClass.PBO) for n in (13, 24)]

    ioh_lambda.run("reset", problems(), runs=3, seed=5, budget=300, out=tmp_path / "ours")

    optimizer = ioh_lambda.algorithm("reset", seed=5, budget=300)
    watched = Parameters(optimizer)
    logger = ioh.logger.Analyzer(
        root=str(tmp_path), folder_name="theirs", algorithm_name="reset", algorithm_info="reset"
    )
    logger.watch(watched, ["lambda", "p", "c"])
    for problem in (kept := problems()):
        problem.attach_logger(logger)
        for _ in range(3):
            optimizer(problem)
            problem.reset()
    logger.close()

    ours, theirs = tmp_path / "ours/ioh/reset", tmp_path / "theirs"
    assert files(ours) == files(theirs)
    assert len(files(ours)) == len(kept) + 1
    for file in files(ours):
        texts = (ours / file).read_text(), (theirs / file).read_text()
        if file.suffix == ".dat":
            assert texts[0] == texts[1]
        else:
            # ioh writes fewer digits than a double has.
            mine, its = (
                json.loads(text, parse_float=lambda x: f"{float(x):.5g}") for text in texts
            )
            for scenario in its["scenarios"]:
                for run in scenario["runs"]:
                    run["best"]["y"] = f"{float(run['best']['y']):.5g}"
            assert mine == its | {"version": "0.4.2"}


def inspected(folder):
    manager = iohinspector.DataManager()
    manager.add_folder(str(folder / "ioh"))
    return manager


def test_iohinspector_loads_every_run_and_keeps_parameter_sets_apart(tmp_path):
    problems = ["jump:n=10,k=2", "jump:n=10,k=3", "jump:n=12,k=3", "pbo:id=1,n=9"]
    runs = ioh_lambda.run(["reset", "ea"], problems, runs=4, seed=1, out=tmp_path)
    manager = inspected(tmp_path)
    overview = manager.overview
    assert sorted(overview["evals"]) == sorted(runs.evaluations)
    functions = overview.select("function_id", "function_name").unique().rows()
    assert sorted(functions) == [(1, "OneMax"), (3001, "jump_k2"), (3002, "jump_k3")]
    data = manager.select(algorithms=["reset"], function_ids=[3002], dimensions=[12]).load(False)
    assert data["raw_y"].max() == 15
    later = data.filter(data["evaluations"] > 1)
    assert np.allclose(later["p"], later["lambda"] / 12)
    assert np.allclose(later["c"], 1 / later["lambda"])


def test_large_counts_and_awkward_names_survive(tmp_path):
    labels = ['a "b" \\ c/../d, λ', "a 'b' c d.dat", "A b c d"]
    algorithms = [{"spec": f"ea:rate={i}/n", "label": label} for i, label in enumerate(labels, 1)]
    problem = {"spec": "onemax:n=9", "label": "=1,\n2"}
    Study(algorithms, problem, runs=1, seed=1).run(tmp_path, jobs=1)
    count = 2**53 + 2
    log = np.array([(1, 3, 1, 0.1, 0), (count, 9, 1, 0.1, 0)], LOG).tobytes()
    with sqlite3.connect(tmp_path / "results.sqlite") as db:
        db.execute("UPDATE runs SET evaluations = ?1, best_at = ?1, log = ?2", (count, log))
    export(tmp_path, archive=True)

    manager = inspected(tmp_path)
    assert sorted(manager.overview["algorithm_name"]) == sorted(labels)
    assert set(manager.overview["evals"]) == {count}
    assert manager.load(False)["evaluations"].max() == count
    with (tmp_path / "runs.csv").open(encoding="utf-8", newline="") as file:
        rows = [
            (row["algorithm"], row["problem"], row["evaluations"]) for row in csv.DictReader(file)
        ]
    assert rows == [(label, "=1,\n2", str(count)) for label in labels]
    archived = [name for name in zipfile.ZipFile(tmp_path / "ioh.zip").namelist() if "." in name]
    assert sorted(archived) == sorted(f"ioh/{file.as_posix()}" for file in files(tmp_path / "ioh"))

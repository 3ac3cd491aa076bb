"""Studies on a real Dask scheduler with two worker processes, on loopback."""

from pathlib import Path

import pandas as pd
import pytest

from ioh_lambda import Study
from ioh_lambda_plugins.controllers.ea import EA

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

AWKWARD = f"{Path(__file__).with_name('awkward_problems.py')}:Awkward"

RULE = """
from pathlib import Path

from cluster_test_helper import rate
from ioh_lambda import Controller, Step, setting

class Rule(Controller):
    table: Path = setting()
    flips: float = 0.0

    def prepare(self, n):
        self.flips = float(self.table.read_text())

    def propose(self, n, rng):
        return Step(mutants=1, rate=rate(self.flips, n))
"""


def timeless(results):
    return results.runs.drop(columns="seconds")


def test_a_cluster_gives_the_same_runs_without_our_files_and_survives_a_death(tmp_path):
    """One test, since a cluster takes seconds to start."""

    class Local(EA):
        pass

    files = {
        "rule.py": RULE,
        "cluster_test_helper.py": "def rate(flips, n):\n    return flips / n\n",
        "flips.txt": "2",
        "numbers.txt": "5\n7\n11\n13\n17\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    algorithms = ["reset", Local, f"{tmp_path}/rule.py:Rule:table={tmp_path}/flips.txt"]
    problems = ["pbo:id=2,n=12", f"partition:file={tmp_path}/numbers.txt"]
    study = Study(algorithms, problems, runs=20, seed=1, budget=500)
    expected = study.run(jobs=1)

    def delete_the_files(progress):
        for name in files if progress.finished else ():
            (tmp_path / name).unlink(missing_ok=True)

    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    # By default, a local cluster gives a worker up if it is down at one moment, 15 s after a death.
    with (
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        address = cluster.scheduler_address
        results = study.run(tmp_path / "out", client=address, progress=delete_the_files)
        assert results.failures.empty
        pd.testing.assert_frame_equal(timeless(results), timeless(expected))

        problem = f"{AWKWARD}:n=9,dies=5,dies_once=20,marker={tmp_path / 'died'}"
        deadly = Study("ea", problem, runs=40, seed=1)
        results = deadly.run(client=client)
        assert (tmp_path / "died").exists()
        assert list(results.failures.run) == [5]
        pd.testing.assert_frame_equal(timeless(results), timeless(deadly.run(jobs=2)))

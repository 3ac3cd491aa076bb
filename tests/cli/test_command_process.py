"""The command as a process: what it imports, and what signals do to it."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest

import ioh_lambda
from ioh_lambda import InputError
from ioh_lambda.study.results import Results

# A shell's background job, as the tests may be, passes on that SIGINT is ignored.
MAIN = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
    "from ioh_lambda.cli import main; status = main(sys.argv[1:]); "
)


def imported_by(line):
    code = MAIN + "print(*sys.modules)"
    return set(
        subprocess.check_output([sys.executable, "-c", code, *line.split()]).decode().split()
    )


def test_commands_import_only_what_they_need():
    assert not imported_by("run --help") & {"numpy", "numba", "pydantic"}
    loaded = imported_by("run -a ea -p onemax:n=9 --runs 1")
    assert "numba" in loaded
    assert not loaded & {"pandas", "matplotlib", "scipy.stats", "distributed"}


def stored(folder):
    with contextlib.suppress(InputError):
        return len(Results.open(folder).runs)
    return 0


@contextlib.contextmanager
def running(line, folder, until):
    """The command, once it has stored so many runs."""
    command = [sys.executable, "-c", MAIN + "sys.exit(status)", *line.split(), "--out", folder]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            deadline = time.monotonic() + 300
            while stored(folder) < until:
                assert process.poll() is None, process.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.05)
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


# Its second problem would take years.
ENDLESS = "run -a ea -p onemax:n=9 -p jump:n=99,k=30 --runs 1 --seed 1 --no-fast-forward"


@pytest.mark.parametrize(("jobs", "how"), [(1, signal.SIGINT), (2, signal.SIGTERM)])
def test_a_signal_ends_compiled_code_and_keeps_finished_runs(tmp_path, jobs, how):
    with running(f"{ENDLESS} --jobs {jobs}", tmp_path, until=1) as process:
        os.killpg(process.pid, how)
        _, notes = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "1 run kept" in notes
    assert "Traceback" not in notes
    assert list(pd.read_csv(tmp_path / "runs.csv").problem) == ["onemax:n=9"]


def test_a_killed_study_leaves_no_worker_and_resumes_to_the_same_runs(tmp_path):
    line = "run -a reset -p pbo:id=2,n=50 --seed 1 --jobs 2 --runs 1e6"
    with running(line, tmp_path, until=1) as process:
        process.kill()
        # The pipes close only when the workers have ended too.
        process.communicate(timeout=60)
    study = {"algorithms": "reset", "problems": "pbo:id=2,n=50", "seed": 1}
    runs = stored(tmp_path) + 20
    resumed = ioh_lambda.run(**study, runs=runs, out=tmp_path)
    assert list(resumed.evaluations) == list(ioh_lambda.run(**study, runs=runs).evaluations)

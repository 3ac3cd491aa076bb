"""Speed of the command, the store and the report. Name some functions, or none for all."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from ioh_lambda.study.results import Results

COMMAND = Path(sys.executable).with_name("ioh-lambda")
SCHEMES = "-a vanilla -a capping -a reset -a heavy-tailed -a stagnation-detection"
SHORT_RUNS = "run -a reset -p onemax:n=20 --seed 1"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(line: str, *more: str) -> Cost:
    """The wall time of a command, and the peak memory of its largest process."""
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([COMMAND, *line.split(), *more], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: ioh-lambda {line}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(time.perf_counter() - began, usage.ru_maxrss / unit)


def stored(line: str) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        return measure(line, "--out", out)


def startup() -> None:
    """The median of five warm commands."""
    one_run = "run -a reset -p onemax:n=100 --runs 1"
    stored(one_run)
    print(f"--help: {statistics.median(measure('--help').seconds for _ in range(5)):.2f} s")
    print(f"one stored run: {statistics.median(stored(one_run).seconds for _ in range(5)):.2f} s")


def bookkeeping(runs: int = 100_000) -> None:
    """All of a command's time that is not inside a run: start-up, storing and exports."""
    stored(f"{SHORT_RUNS} --runs 1")
    with tempfile.TemporaryDirectory() as out:
        cost = measure(f"{SHORT_RUNS} --runs {runs} --jobs 1 --out", out)
        each = (cost.seconds - Results.open(out).runs.seconds.sum()) / runs
    print(f"{runs:,} short runs: {cost.seconds:.1f} s, and {1e6 * each:.0f} µs of bookkeeping each")


def memory() -> None:
    for runs in (10_000, 100_000, 1_000_000):
        cost = stored(f"{SHORT_RUNS} --runs {runs} --jobs 2")
        print(f"{runs:,} short runs on two cores: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


def two_cores() -> None:
    """A study whose runs differ in length by four orders of magnitude."""
    study = f"run {SCHEMES} -p onemax:n=100 -p jump:n=30,k=4 --seed 1 --no-fast-forward"
    stored(f"{study} --runs 1 --budget 10")
    one, two = (stored(f"{study} --runs 1000 --jobs {jobs}").seconds for jobs in (1, 2))
    print(f"a long study: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times")


def report() -> None:
    problems = " ".join(f"-p onemax:n={n}" for n in (20, 40, 60, 80))
    with tempfile.TemporaryDirectory() as out:
        measure(f"run {SCHEMES} {problems} --runs 5000 --seed 1 --out", out)
        cost = measure("report", out)
    print(f"a report on 100,000 runs: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


def pbo_suite() -> None:
    stored(f"run {SCHEMES} -p pbo:id=1,n=9 --runs 1")
    cost = stored(f"run {SCHEMES} --suite pbo --seed 1")
    print(f"the PBO suite with its report: {cost.seconds:.0f} s")


ALL = startup, bookkeeping, memory, two_cores, report, pbo_suite

if __name__ == "__main__":
    by_name = {function.__name__: function for function in ALL}
    for name in sys.argv[1:] or by_name:
        by_name[name]()

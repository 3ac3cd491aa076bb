"""Time and peak memory of loading a DIMACS file. Usage: loading.py [CLAUSES ...]"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

import ioh_lambda

_CLAUSES_AT_ONCE = 100_000
_RSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class Load(NamedTuple):
    cpu_seconds: float
    megabytes_before: float
    peak_megabytes: float


def write_formula(path: Path, clauses: int) -> None:
    """A new random 3-CNF formula with 4.27 clauses per variable."""
    rng, n = np.random.default_rng(), max(3, round(clauses / 4.27))
    with path.open("w") as file:
        file.write(f"p cnf {n} {clauses}\n")
        for written in range(0, clauses, _CLAUSES_AT_ONCE):
            shape = min(_CLAUSES_AT_ONCE, clauses - written), 3
            literals = rng.integers(1, n + 1, shape) * rng.choice([-1, 1], shape)
            file.write("%d %d %d 0\n" * shape[0] % tuple(literals.ravel().tolist()))


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _RSS_PER_MEGABYTE


def _load(path: Path) -> Load:
    ioh_lambda.problem("onemax:n=1")  # The imports are start-up, not loading.
    before, start = _peak_megabytes(), time.process_time()
    ioh_lambda.problem(f"maxsat:file='{path}'")
    return Load(time.process_time() - start, before, _peak_megabytes())


def measure_loading(clauses: int) -> Load:
    """Load a formula in a new process. The memory is that whole process's."""
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process,
    ):
        path = Path(folder, "random.cnf")
        write_formula(path, clauses)
        return process.submit(_load, path).result()


def print_loading(sizes: Iterable[int] = (10**5, 10**6, 10**7)) -> None:
    print(f"{'clauses':>12} {'CPU s':>7} {'MB before':>10} {'peak MB':>8}")
    for clauses in sizes:
        seconds, before, peak = measure_loading(clauses)
        print(f"{clauses:>12,} {seconds:>7.2f} {before:>10.0f} {peak:>8.0f}")


if __name__ == "__main__":
    print_loading(*([[int(float(size)) for size in sys.argv[1:]]] if sys.argv[1:] else []))

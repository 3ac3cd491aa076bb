"""The algorithms on one problem."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ioh_lambda.errors import InputError
from ioh_lambda.report.curves import Curves, Floats, Records, Scale, curves_of, scale_of
from ioh_lambda.report.significance import RankTest, rank_test
from ioh_lambda.report.statistics import Runtimes
from ioh_lambda.settings import unknown
from ioh_lambda.study.results import Results, StoredCell

_COLUMNS = "n", "instance", "budget", "evaluations", "solved", "raw_first", "raw_best", "raw_target"
QUANTILES = {"q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95}


class Contest:
    """Runtimes decide. If no run was solved, as without a target, the best value does."""

    def __init__(self, results: Results, cells: Sequence[StoredCell]) -> None:
        self._results, self.maximise = results, cells[0].maximise
        loaded = {cell.algorithm: results.columns(cell, *_COLUMNS) for cell in cells}
        self.runs: dict[str, Records] = {name: runs for name, runs in loaded.items() if len(runs)}
        self.cells = {cell.algorithm: cell for cell in cells if cell.algorithm in self.runs}
        self.times = {
            name: Runtimes(runs["evaluations"], runs["solved"]) for name, runs in self.runs.items()
        }
        self.by_runtime = any(times.successes for times in self.times.values())
        self._tests: dict[tuple[str, str, float], RankTest] = {}

    def standing(self, algorithm: str) -> tuple[float, float]:
        runs = self.runs[algorithm]
        return self.times[algorithm].standing(runs["raw_best"].mean(), self.maximise)

    @functools.cached_property
    def order(self) -> list[str]:
        """The algorithms, the best first."""
        return sorted(self.runs, key=self.standing)

    def costs(self, algorithm: str) -> Floats:
        """What the tests rank. Unsolved runs tie with each other, behind every solved one."""
        if algorithm not in self.runs:
            raise InputError(unknown("algorithm", algorithm, self.runs))
        runs = self.runs[algorithm]
        if self.by_runtime:
            return np.where(runs["solved"], runs["evaluations"], np.inf)
        return np.asarray(runs["raw_best"] * (-1.0 if self.maximise else 1.0), float)

    def test(self, algorithm: str, rival: str, alpha: float) -> RankTest:
        if (algorithm, rival, alpha) not in self._tests:
            test = rank_test(self.costs(algorithm), self.costs(rival), alpha)
            self._tests[algorithm, rival, alpha] = test
            self._tests[rival, algorithm, alpha] = test.reversed()
        return self._tests[algorithm, rival, alpha]

    def summary(self, algorithm: str) -> dict[str, Any]:
        times, runs = self.times[algorithm], self.runs[algorithm]
        low, high = times.ert_interval()
        row = {
            "n": int(runs["n"].max()),
            "runs": times.runs,
            "solved": times.successes,
            "success_rate": times.successes / times.runs,
            "ert": times.ert,
            "ert_low": low,
            "ert_high": high,
            "mean": times.mean,
            "mean_is_lower_bound": times.is_censored,
            "sd": times.evaluations.std(ddof=1) if times.runs > 1 else np.nan,
        }
        for name, share in QUANTILES.items():
            row[name], row[f"{name}_is_lower_bound"] = times.quantile(share)
        best = runs["raw_best"]
        return row | {"mean_best": best.mean(), "median_best": np.median(best)}

    @functools.cached_property
    def scale(self) -> Scale:
        return scale_of(np.concatenate(list(self.runs.values())), self.maximise)

    @functools.cached_property
    def curves(self) -> dict[str, Curves]:
        return {
            name: curves_of(runs, self._results.logs(self.cells[name]), self.scale)
            for name, runs in self.runs.items()
        }

"""Stored runs as tables."""

import functools
import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ioh_lambda.errors import InputError
from ioh_lambda.report import scaling
from ioh_lambda.report.contest import Contest
from ioh_lambda.report.curves import times_up_to
from ioh_lambda.report.significance import (
    ALPHA,
    TEST_COLUMNS,
    Correction,
    check_procedure,
    verdicts,
)
from ioh_lambda.settings import unknown
from ioh_lambda.study.results import Results as Results
from ioh_lambda.study.results import StoredCell

Source = Results | str | os.PathLike[str]

_QUARTILES = "q25", "median", "q75"


class Analysis:
    """The statistics of a results folder, or of what `Study.run` returned.

    Algorithms and problems go by their labels. Values are on the scale of the logs, which for
    PBO is that of the untransformed function.
    """

    def __init__(
        self, source: Source, alpha: float = ALPHA, correction: Correction = "bonferroni"
    ) -> None:
        check_procedure(alpha, correction)
        self.results = source if isinstance(source, Results) else Results.open(source)
        self.alpha, self.correction = alpha, correction
        grouped: dict[str, list[StoredCell]] = {}
        for cell in self.results.cells:
            grouped.setdefault(cell.problem, []).append(cell)
        contests = {problem: Contest(self.results, cells) for problem, cells in grouped.items()}
        self._contests = {problem: one for problem, one in contests.items() if one.runs}
        if not self._contests:
            raise InputError(f"{self.results.folder or 'the study'} has no finished run")
        self._cells = [cell for one in self._contests.values() for cell in one.cells.values()]
        self.problems = list(self._contests)
        # In order of arrival, so that adding an algorithm changes no other's colour.
        oldest_first = sorted(self._cells, key=lambda cell: cell.series)
        self.algorithms = list(dict.fromkeys(cell.algorithm for cell in oldest_first))

    def contest(self, problem: str) -> Contest:
        if problem not in self._contests:
            raise InputError(unknown("problem", problem, self.problems))
        return self._contests[problem]

    @functools.cached_property
    def _summary(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"algorithm": algorithm, "problem": problem, **contest.summary(algorithm)}
            for problem, contest in self._contests.items()
            for algorithm in contest.runs
        )

    def summary(self) -> pd.DataFrame:
        """For each cell: successes, the ERT with its 95% interval, the mean and quantiles."""
        return self._summary.copy()

    def compare(
        self, algorithm: str, problem: str, rivals: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """Test one algorithm against some, or all others. The correction is for their number."""
        return pd.DataFrame(self._verdicts(algorithm, problem, rivals), columns=TEST_COLUMNS)

    def _verdicts(
        self, algorithm: str, problem: str, rivals: Sequence[str] | None = None
    ) -> list[tuple[Any, ...]]:
        contest = self.contest(problem)
        names = [name for name in contest.order if name != algorithm] if rivals is None else rivals
        tests = {rival: contest.test(algorithm, rival, self.alpha) for rival in names}
        return verdicts(tests, self.alpha, self.correction)

    def tests(self, winners_only: bool = False) -> pd.DataFrame:
        """On each problem, each algorithm against all others."""
        rows = [
            (problem, algorithm, *row)
            for problem, contest in self._contests.items()
            for algorithm in contest.order[: 1 if winners_only else None]
            for row in self._verdicts(algorithm, problem)
        ]
        return pd.DataFrame(rows, columns=["problem", "algorithm", *TEST_COLUMNS])

    def winners(self) -> pd.DataFrame:
        """For each problem: the best algorithm, and whether it beats every other significantly.

        It has no winner if the best two stand exactly level.
        """
        rows = []
        for problem, contest in self._contests.items():
            winner, *others = contest.order
            beaten = sum(row[-1] == "better" for row in self._verdicts(winner, problem))
            is_level = bool(others) and contest.standing(winner) == contest.standing(others[0])
            rows.append(
                {
                    "problem": problem,
                    "winner": None if is_level else winner,
                    "measure": "ERT" if contest.by_runtime else "mean best",
                    "rivals": len(others),
                    "beaten": beaten,
                    "significant": bool(others) and beaten == len(others) and not is_level,
                }
            )
        return pd.DataFrame(rows)

    def aocc(self) -> pd.DataFrame:
        """For each cell, the area over the convergence curve: from 0 to 1, and larger is better."""
        return pd.DataFrame(
            {"algorithm": algorithm, "problem": problem, "aocc": curves.aocc}
            for problem, contest in self._contests.items()
            for algorithm, curves in contest.curves.items()
        )

    @property
    def shared_problems(self) -> list[str]:
        """The problems on which every algorithm ran. Only these make a fair average."""
        everyone = len(self.algorithms)
        return [name for name, one in self._contests.items() if len(one.runs) == everyone]

    def ranking(self) -> pd.DataFrame:
        """The algorithms by their mean AOCC on the shared problems, with their mean rank in it."""
        areas = self.aocc()
        areas = areas[areas.problem.isin(self.shared_problems)]
        areas = areas.assign(mean_rank=areas.groupby("problem").aocc.rank(ascending=False))
        means = areas.groupby("algorithm", sort=False)[["aocc", "mean_rank"]].mean()
        ranking = means.sort_values("aocc", ascending=False, kind="stable").reset_index()
        ranking.insert(0, "rank", ranking.aocc.rank(method="min", ascending=False).astype(int))
        return ranking

    def fixed_target(self, problem: str) -> pd.DataFrame:
        """The ERT and the success rate for a range of targets."""
        contest = self.contest(problem)
        return _stacked(
            {
                "algorithm": algorithm,
                "target": contest.scale.sign * contest.scale.targets,
                "ert": curves.target_ert,
                "success_rate": curves.target_successes / len(contest.runs[algorithm]),
            }
            for algorithm, curves in contest.curves.items()
        )

    def fixed_budget(self, problem: str) -> pd.DataFrame:
        """The mean and the quartiles of the best value, for a range of budgets."""
        contest = self.contest(problem)
        return _stacked(
            {"algorithm": algorithm, "evaluations": contest.scale.times, "mean": curves.mean_best}
            | dict(zip(_QUARTILES, curves.best_quartiles, strict=True))
            for algorithm, curves in contest.curves.items()
        )

    def lambda_over_time(self, problem: str) -> pd.DataFrame:
        """The quartiles of λ at the latest improvement, over the runs that are still going."""
        contest = self.contest(problem)
        return _stacked(
            {"algorithm": algorithm, "evaluations": contest.scale.times}
            | dict(zip(_QUARTILES, curves.lambda_quartiles, strict=True))
            for algorithm, curves in contest.curves.items()
        )

    def ecdf(self, problems: Sequence[str] | None = None) -> pd.DataFrame:
        """The share of (run, target) pairs reached in time, with each problem counting equally."""
        contests = [self.contest(problem) for problem in problems or self.shared_problems]
        if not contests:
            raise InputError("no problem was run by every algorithm: name the problems")
        times = times_up_to(max(contest.scale.longest for contest in contests))
        shares: dict[str, list[Any]] = {}
        for contest in contests:
            for algorithm, curves in contest.curves.items():
                hits = np.sort(curves.level_times, axis=None)
                reached = hits.searchsorted(times, "right") / len(hits)
                shares.setdefault(algorithm, []).append(reached)
        return _stacked(
            {"algorithm": algorithm, "evaluations": times, "share": np.mean(curves, axis=0)}
            for algorithm, curves in shares.items()
        )

    @property
    def swept_settings(self) -> list[str]:
        return scaling.swept_settings(self._cells)

    def scaling(self, setting: str) -> pd.DataFrame:
        """The summary with a setting's `value`, which alone varies on a `panel`'s `line`."""
        points = pd.DataFrame(scaling.points(self._cells, setting))
        if points.empty:
            raise InputError(unknown("swept setting", setting, self.swept_settings or ["none"]))
        return points.merge(self._summary, on=["algorithm", "problem"])


def _stacked(parts: Iterable[dict[str, Any]]) -> pd.DataFrame:
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)

"""Making runs. The same code serves the calling process, a local worker and a cluster's."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ioh_lambda.engine.result import Result
from ioh_lambda.engine.search import Search
from ioh_lambda.errors import InputError, RunError, described
from ioh_lambda.problems.task import Budget, Task
from ioh_lambda.study.records import Failure, Row, storable
from ioh_lambda.study.subject import Subject, raw_target

# A worker reports this often.
SLICE_SECONDS = 0.1


class Job(NamedTuple):
    """All that a worker needs to make any run of one series."""

    series: int
    algorithm: Any
    subject: Subject
    budget: Budget
    seed: int
    fast_forward: bool
    keep_log: bool


class Batch(NamedTuple):
    """Runs meant to take about `seconds`. `deaths` counts the workers that died in its one run."""

    series: int
    runs: range
    seconds: float = SLICE_SECONDS
    deaths: int = 0


@dataclass
class Report:
    """News of a batch. `left` holds the runs not yet reported, and `over` hands them back."""

    left: Batch
    rows: list[Row] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    over: bool = False
    death: str | None = None
    evaluations: int = 0
    """How far the run in progress has come."""


class Workshop:
    """Keeps the last task and the last search, since most runs are like the one before."""

    def __init__(self) -> None:
        self._task_key: object = None
        self._search_key: object = None

    def ready(self, job: Job, run: int) -> None:
        """Build and compile what a run needs."""
        task_key = job.subject, job.subject.instance_for(run)
        if task_key != self._task_key:
            task = job.subject.task_for(run)
            self._task, self._raw_target, self._task_key = task, raw_target(task), task_key
        search_key = job.series, self._task
        if search_key == self._search_key:
            return
        task, old = self._task, self._search_key
        if not (isinstance(old, tuple) and old[0] == job.series and _alike(old[1], task)):
            self._search_key = None
            keep_log = job.keep_log or task.logs_other_values
            self._search = Search(
                job.algorithm, task.names, keep_log=keep_log, fast_forward=job.fast_forward
            )
        self._search_key = None
        self._budget = task.evaluations_allowed(job.budget)
        self._search.bind(task)
        self._search_key = search_key

    def perform(self, job: Job, batch: Batch, send: Callable[[Report], None]) -> None:
        """Make runs, and hand back the rest if they overrun. The last report is `over`."""
        shift = _Shift(batch, send)
        try:
            for run in batch.runs:
                try:
                    self.ready(job, run)
                    self._search.on_progress = shift.on_progress
                    row = self._run(job, run)
                except (Exception, SystemExit) as error:
                    shift.raise_own_error()
                    shift.report.failures.append(Failure(job.series, run, storable(_cause(error))))
                    self._search_key = None
                else:
                    shift.report.rows.append(row)
                if time.monotonic() > shift.began + 2 * batch.seconds:
                    break
        finally:
            shift.send(over=True)

    def _run(self, job: Job, run: int) -> Row:
        task = self._task
        try:
            result = self._search.run(task, job.seed, run, self._budget)
        finally:
            if task.kernel is None:
                task.problem.reset()
        log = result.log
        return Row(
            job.series,
            run,
            task.n,
            task.instance,
            self._budget,
            result.evaluations,
            result.generations,
            result.best,
            result.solved,
            result.seconds,
            None if log is None else float(log["raw_y"][0]),
            _raw_best(result) if task.logs_other_values else result.best,
            self._raw_target,
            result.best_at,
            np.packbits(result.x).tobytes() if job.keep_log else None,
            log.tobytes() if job.keep_log and log is not None else None,
        )


class _Shift:
    """The reports of one batch."""

    def __init__(self, batch: Batch, send: Callable[[Report], None]) -> None:
        self.report, self._send = Report(batch), send
        self.began = self._sent = time.monotonic()
        self._error: Exception | None = None

    def on_progress(self, evaluations: int) -> None:
        if time.monotonic() > self._sent + SLICE_SECONDS:
            try:
                self.send(evaluations=evaluations)
            except Exception as error:
                self._error = error
                raise

    def raise_own_error(self) -> None:
        """A full disk or a lost connection is not the fault of the run that it cut short."""
        if self._error is not None:
            raise self._error

    def send(self, over: bool = False, evaluations: int = 0) -> None:
        report = self.report
        done = len(report.rows) + len(report.failures)
        report.left = report.left._replace(runs=report.left.runs[done:])
        report.over, report.evaluations = over, evaluations
        self.report, self._sent = Report(report.left), time.monotonic()
        self._send(report)


def _alike(old: Task, new: Task) -> bool:
    return old.names == new.names and old.logs_other_values == new.logs_other_values


def _raw_best(result: Result) -> float:
    assert result.log is not None
    return float(result.log["raw_y"][-1 if result.best_at == result.evaluations else -2])


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError | RunError) else described(error)

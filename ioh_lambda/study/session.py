"""One sitting of a study: find the missing runs, have them made, and store them."""

import contextlib
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ioh_lambda import registry
from ioh_lambda.engine.result import LOG_ROW, Result
from ioh_lambda.study.backlog import Backlog
from ioh_lambda.study.plan import Cell
from ioh_lambda.study.pool import run_here, run_in_pool
from ioh_lambda.study.records import Row
from ioh_lambda.study.store import Store
from ioh_lambda.study.workshop import Job, Report, Workshop

logger = logging.getLogger(__name__)


@dataclass
class Progress:
    """How far a study has come. `stored` runs were there before this sitting."""

    seed: int
    total: int
    stored: int
    finished: int = 0
    failed: int = 0
    finished_evaluations: int = 0
    running: dict[tuple[int, int], int] = field(default_factory=dict, repr=False)

    @property
    def done(self) -> int:
        return self.stored + self.finished + self.failed

    @property
    def evaluations(self) -> int:
        """Those of this sitting, with the runs in progress."""
        return self.finished_evaluations + sum(self.running.values())

    def count(self, report: Report) -> None:
        self.finished += len(report.rows)
        self.failed += len(report.failures)
        self.finished_evaluations += sum(row.evaluations for row in report.rows)
        batch = report.left.series, report.left.runs.stop
        self.running[batch] = report.evaluations
        if report.over:
            del self.running[batch]


Watcher = Callable[[Progress], None]


class Session:
    def __init__(
        self, store: Store, cells: list[Cell], series: list[int], seed: int, watch: Watcher | None
    ) -> None:
        self._store, self._watch = store, watch
        self._cells: dict[int, list[Cell]] = {}
        for number, cell in zip(series, cells, strict=True):
            self._cells.setdefault(number, []).append(cell)
        self._asked = {key: max(cell.runs for cell in same) for key, same in self._cells.items()}
        self._missing = {key: store.missing(key, runs) for key, runs in self._asked.items()}
        total = sum(self._asked.values())
        waiting = sum(len(gap) for gaps in self._missing.values() for gap in gaps)
        self.progress = Progress(seed, total, stored=total - waiting)
        self._backlog = Backlog(self._missing)
        self._observers = registry.installed().manager.hook.observe_run.get_hookimpls()

    def run(self, processes: int, client: Any, fast_forward: bool, keep_log: bool) -> None:
        options = self.progress.seed, fast_forward, keep_log or bool(self._observers)
        jobs = {
            number: Job(number, cell.algorithm.plugin, cell.subject, cell.budget, *options)
            for number, (cell, *_) in self._cells.items()
            if self._missing[number]
        }
        self._receive(None)
        if not jobs:
            return
        self._store.forget_failures(list(self._asked.items()))
        with self._store.recording():
            if client is not None:
                from ioh_lambda.study.cluster import run_on_cluster

                self._compiled(jobs)
                run_on_cluster(jobs, self._backlog, self._receive, client)
            elif processes > 1:
                run_in_pool(jobs, self._backlog, self._receive, self._compiled(jobs), processes)
            else:
                run_here(jobs, self._backlog, self._receive)

    def _compiled(self, jobs: dict[int, Job]) -> Workshop:
        """Compile here, once, what every worker would otherwise compile for itself."""
        workshop = Workshop()
        kinds = {self._cells[number][0].compiled_parts: job for number, job in jobs.items()}
        for job in kinds.values():
            with contextlib.suppress(Exception):  # The runs meet it again, and record it.
                workshop.ready(job, self._missing[job.series][0][0])
        return workshop

    def _receive(self, report: Report | None) -> None:
        if report is None:
            self._store.add([], [])
        else:
            self._backlog.settle(report)
            self.progress.count(report)
            self._store.add(report.rows, report.failures)
            for row in report.rows if self._observers else ():
                self._observe(row)
        if self._watch is not None:
            self._watch(self.progress)

    def _observe(self, row: Row) -> None:
        result = _result(row)
        for cell in self._cells[row.series]:
            labels = {"algorithm": cell.algorithm.label, "problem": cell.subject.label}
            given = {**labels, "run": row.run, "result": result}
            for observer in list(self._observers) if row.run <= cell.runs else ():
                # Each is called on its own, so that one that fails does not stop the others.
                try:
                    observer.function(*(given[name] for name in observer.argnames))
                except Exception as error:
                    self._observers.remove(observer)
                    message = "the plugin %s observes no more runs: %s: %s"
                    logger.warning(message, observer.plugin_name, type(error).__name__, error)


def _result(row: Row) -> Result:
    return Result(
        evaluations=row.evaluations,
        generations=row.generations,
        best=row.best,
        x=np.unpackbits(np.frombuffer(row.x or b"", np.uint8), count=row.n).astype(np.int32),
        solved=row.solved,
        best_at=row.best_at,
        seconds=row.seconds,
        log=np.frombuffer(row.log or b"", LOG_ROW),
    )

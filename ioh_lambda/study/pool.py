"""Worker processes on this machine.

The executors of the standard library would not do: one dead worker breaks the whole pool without
saying which task it held, a running task can neither report nor be stopped, and workers outlive
a coordinator that is killed.
"""

import contextlib
import functools
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable, Iterable
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

import cloudpickle

from ioh_lambda.study.backlog import Backlog
from ioh_lambda.study.workshop import SLICE_SECONDS, Batch, Job, Report, Workshop

# A fork starts in milliseconds and needs nothing pickled, but is safe only on Linux.
FORKS = sys.platform == "linux"

Receiver = Callable[[Report | None], None]


def available_cores() -> int:
    """The cores that this process may use, which under Slurm are fewer than the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def leave_signals_to_parent() -> None:
    """Ctrl-C reaches the whole process group, and the parent alone answers it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def run_here(jobs: dict[int, Job], backlog: Backlog, receive: Receiver) -> None:
    workshop, batch = Workshop(), None
    while batch := backlog.take(batch):
        workshop.perform(jobs[batch.series], batch, receive)


def run_in_pool(
    jobs: dict[int, Job], backlog: Backlog, receive: Receiver, workshop: Workshop, size: int
) -> None:
    """Workers start as they are needed. Forked ones inherit what `workshop` has compiled."""
    workers: dict[Any, _Worker] = {}
    try:
        while True:
            idle = [worker for worker in workers.values() if worker.batch is None]
            while idle or len(workers) < size:
                batch = backlog.take(idle[-1].last if idle else None)
                if batch is None:
                    break
                worker = idle.pop() if idle else _Worker(jobs, workshop, workers)
                workers[worker.pipe] = worker
                worker.assign(batch)
            busy = [pipe for pipe, worker in workers.items() if worker.batch]
            if not busy:
                return
            for pipe in wait(busy, SLICE_SECONDS):
                report = workers[pipe].report()
                if report.death:
                    del workers[pipe]
                receive(report)
            receive(None)
    except KeyboardInterrupt:
        for worker in workers.values():
            worker.hand_over(receive)
        raise
    finally:
        for worker in workers.values():
            worker.stop()


class _Worker:
    def __init__(self, jobs: dict[int, Job], workshop: Workshop, others: Iterable[Any]) -> None:
        context: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
        self.pipe, theirs = context.Pipe()
        self.batch: Batch | None = None
        self.last: Batch | None = None
        self._reading = False
        given = (
            (jobs, workshop, [self.pipe, *others]) if FORKS else (_ByValue(jobs), Workshop(), [])
        )
        self._process = context.Process(target=_serve, args=(theirs, *given))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*use of fork", DeprecationWarning)
            self._process.start()
        theirs.close()

    def assign(self, batch: Batch) -> None:
        self.batch = self.last = batch
        with contextlib.suppress(OSError):  # It is dead, which `report` finds out.
            self.pipe.send(batch)

    def report(self) -> Report:
        assert self.batch is not None
        self._reading = True
        try:
            report: Report | _Note = self.pipe.recv()
        except (EOFError, OSError):
            self._process.join(1)
            code = self._process.exitcode
            self.stop()
            how = signal.strsignal(-code) if code and code < 0 else f"exit status {code}"
            return Report(self.batch, over=True, death=f"the worker died ({how})")
        if isinstance(report, _Note):
            _say_once(report)
            report = Report(self.batch)
        self.batch, self._reading = None if report.over else report.left, False
        return report

    def hand_over(self, receive: Receiver) -> None:
        """Take the finished runs that it holds, unless Ctrl-C fell in the middle of a message."""
        if self.batch and not self._reading and self.pipe.poll(1.5 * SLICE_SECONDS):
            report = self.report()
            if not report.death:
                receive(report)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


class _ByValue:
    """Pickles classes of scripts and notebooks, which a new process could not import."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (cloudpickle.dumps(self._value),)


class _Note(NamedTuple):
    level: int
    text: str


class _Forward(logging.Handler):
    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self._pipe = pipe

    def emit(self, record: logging.LogRecord) -> None:
        self._pipe.send(_Note(record.levelno, record.getMessage()))


@functools.cache
def _say_once(note: _Note) -> None:
    """Every worker says the same."""
    logging.getLogger(__name__).log(note.level, "%s", note.text)


def _serve(
    pipe: Connection, jobs: dict[int, Job], workshop: Workshop, inherited: list[Connection]
) -> None:
    """A worker's life. It ends when the pipe does, so it never outlives the coordinator."""
    leave_signals_to_parent()
    for end in inherited:
        end.close()
    # The coordinator's display is not ours to draw on.
    logger = logging.getLogger("ioh_lambda")
    logger.handlers, logger.propagate = [_Forward(pipe)], False
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            batch = pipe.recv()
            workshop.perform(jobs[batch.series], batch, pipe.send)

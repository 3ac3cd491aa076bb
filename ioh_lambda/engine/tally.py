"""The books of a run: evaluations, the best value, improvements and when to stop."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.layout import Struct, memory, mirror
from ioh_lambda.compiler.primitives import call_python
from ioh_lambda.engine.result import LOG_ROW
from ioh_lambda.errors import RunError
from ioh_lambda.problems.task import Task

_LOG_ROWS = 4096
_TICK_SECONDS = 0.02
_LEAST_FUEL, _MOST_FUEL = 16, 2**21


@dataclass
class Tally(Struct):
    """Values here are multiplied by `sign`, so that larger is better. NaN stands for none."""

    log_counts: NDArray[np.int64]
    log_values: NDArray[np.float64]
    sign: float
    target: float
    stop_at: float
    on_tick: int
    on_full_log: int
    stop_on_hit: bool
    untrapped: int
    budget: int = 0
    pause_at: int = 0
    fuel: int = 0
    logged: int = 0
    evaluations: int = 0
    generations: int = 0
    best: float = math.nan
    best_at: int = 0
    best_owner: int = 0
    last: float = math.nan
    last_owner: int = 0
    solved: bool = False
    lam: float = math.nan
    p: float = math.nan
    c: float = math.nan

    @property
    def over(self) -> bool:
        return self.evaluations >= self.budget

    def end(self) -> None:
        self.budget = self.pause_at = self.evaluations

    def record(self, value: float) -> bool:
        """Count one evaluation, and say whether it is the best so far."""
        self.evaluations += 1
        self.last = value
        if value <= self.best:
            return False
        self.improve(value)
        return True

    def improve(self, value: float) -> None:
        if math.isnan(value):
            raise RunError("the problem returned NaN")
        self.best, self.best_at = value, self.evaluations
        if len(self.log_counts):
            row = self.logged
            self.log_counts[row] = self.evaluations
            self.log_values[row, 0] = self.sign * value
            self.log_values[row, 1] = self.lam
            self.log_values[row, 2] = self.p
            self.log_values[row, 3] = self.c
            self.logged += 1
            if self.logged == len(self.log_counts):
                call_python(self.on_full_log)
        if value >= self.target:
            self.solved = True
            if self.stop_on_hit:
                self.end()

    def trap(self) -> None:
        """Note that a parent has reached `stop_at`. The run ends when all its parents have."""
        self.untrapped -= 1
        if self.untrapped == 0:
            self.end()

    def spend(self, work: int) -> None:
        """Visit Python now and then, for Ctrl-C, progress and other threads."""
        self.fuel -= work
        if self.fuel <= 0:
            call_python(self.on_tick)


class Ledger:
    """A tally, and the Python that it calls."""

    def __init__(self, task: Task, keep_log: bool, stop_on_hit: bool, parents: int) -> None:
        self.on_progress: Callable[[int], None] | None = None
        # The callbacks make a cycle, so holding the task would keep a large instance alive.
        self._raw_source = task.problem if task.logs_other_values else None
        self._keep_log = keep_log
        self._callbacks = self._tick, self._flush
        self._chunks: list[NDArray[np.void]] = []
        self._fuel, self._ticked = _LEAST_FUEL, 0.0
        sign = 1.0 if task.maximise else -1.0
        # A raw value can be read from ioh only straight after its evaluation.
        rows = (1 if task.logs_other_values else _LOG_ROWS) if keep_log else 0
        self.tally = mirror(
            Tally(
                np.empty(rows, np.int64),
                np.empty((rows, 4)),
                sign,
                math.nan if task.target is None else sign * task.target,
                math.nan if task.stop_at is None else sign * task.stop_at,
                on_tick=id(self._callbacks[0]),
                on_full_log=id(self._callbacks[1]),
                stop_on_hit=stop_on_hit,
                untrapped=parents,
            )
        )
        self._memory = memory(self.tally)
        self._blank = bytes(self._memory)

    def begin(self, budget: int) -> None:
        self._memory[:] = self._blank
        self.tally.budget = self.tally.pause_at = budget
        self.tally.fuel, self._ticked = self._fuel, time.perf_counter()
        self._chunks.clear()

    def log(self) -> NDArray[np.void] | None:
        """Each improvement of the best value, and the last evaluation."""
        if not self._keep_log:
            return None
        tally = self.tally
        if tally.best_at < tally.evaluations:
            tally.log_counts[tally.logged] = tally.evaluations
            tally.log_values[tally.logged] = tally.sign * tally.last, tally.lam, tally.p, tally.c
            tally.logged += 1
        self._flush()
        return self._chunks[0] if len(self._chunks) == 1 else np.concatenate(self._chunks)

    def _flush(self) -> None:
        tally, rows = self.tally, self.tally.logged
        if rows and self._raw_source is not None:
            tally.log_values[0, 0] = self._raw_source.log_info.raw_y
        words = np.empty((rows, 5))
        words.view(np.int64)[:, 0] = tally.log_counts[:rows]
        words[:, 1:] = tally.log_values[:rows]
        self._chunks.append(words.view(LOG_ROW)[:, 0])
        tally.logged = 0

    def _tick(self) -> None:
        now = time.perf_counter()
        wanted = self._fuel * min(4.0, _TICK_SECONDS / max(now - self._ticked, 1e-9))
        self._fuel = self.tally.fuel = int(min(max(wanted, _LEAST_FUEL), _MOST_FUEL))
        self._ticked = now
        if self.on_progress is not None:
            self.on_progress(self.tally.evaluations)

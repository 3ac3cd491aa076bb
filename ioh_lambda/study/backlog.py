"""The runs that wait, handed out in batches of about equal duration."""

import heapq
import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

from ioh_lambda.study.records import Failure
from ioh_lambda.study.workshop import SLICE_SECONDS, Batch, Report

# The first death may have come from outside. The second is blamed on the run.
_MOST_DEATHS = 2
_LARGEST_BATCH = 2000
_TRIAL_SECONDS = 5


@dataclass
class _Queue:
    waiting: deque[Batch]
    finished: int = 0
    seconds: float = 0.0
    has_its_turn: bool = False

    @property
    def seconds_a_run(self) -> float:
        """A series with no finished run may be the slowest."""
        return self.seconds / self.finished if self.finished else math.inf

    def batch_size(self, seconds: float) -> int:
        fitting = seconds / max(self.seconds_a_run, 1e-9)
        return max(1, int(min(fitting, _LARGEST_BATCH, 8 * self.finished)))


class Backlog:
    """Each series is tried for a while. Then the slowest go first, so short runs fill the end.

    A worker stays with its series where it can: a change means building an instance and tables.
    """

    def __init__(self, missing: Mapping[int, list[range]]) -> None:
        self._queues = {
            series: _Queue(deque(Batch(series, runs) for runs in gaps))
            for series, gaps in missing.items()
            if gaps
        }
        self.batch_seconds = SLICE_SECONDS
        self._untried = deque(self._queues)
        self._heap: list[tuple[float, int]] = []
        self._listed: set[int] = set()

    @property
    def is_empty(self) -> bool:
        return not any(queue.waiting for queue in self._queues.values())

    def take(self, last: Batch | None = None) -> Batch | None:
        """The next batch for a worker that has just ended `last`."""
        series = self._next_series(last)
        if series is None:
            return None
        queue = self._queues[series]
        batch, size = queue.waiting.popleft(), queue.batch_size(self.batch_seconds)
        if len(batch.runs) > size:
            queue.waiting.appendleft(batch._replace(runs=batch.runs[size:]))
        self._list(series)
        return batch._replace(runs=batch.runs[:size], seconds=self.batch_seconds)

    def _next_series(self, last: Batch | None) -> int | None:
        if last is not None:
            queue = self._queues[last.series]
            if queue.waiting and (queue.has_its_turn or queue.seconds < _TRIAL_SECONDS):
                return last.series
        return self._untried.popleft() if self._untried else self._slowest()

    def _slowest(self) -> int | None:
        while self._heap:
            priority, series = heapq.heappop(self._heap)
            self._listed.remove(series)
            queue = self._queues[series]
            if queue.waiting and priority == -queue.seconds_a_run:
                queue.has_its_turn = True
                return series
            # Runs have ended since it was listed, so its place may be another.
            self._list(series)
        return None

    def _list(self, series: int) -> None:
        queue = self._queues[series]
        if queue.waiting and series not in self._listed:
            self._listed.add(series)
            heapq.heappush(self._heap, (-queue.seconds_a_run, series))

    def settle(self, report: Report) -> None:
        """Take back what a worker left. A run that kills its workers joins `report.failures`."""
        left = report.left
        queue = self._queues[left.series]
        queue.finished += len(report.rows) + len(report.failures)
        queue.seconds += sum(row.seconds for row in report.rows)
        if not (report.over and left.runs):
            return
        if report.death is None:
            queue.waiting.appendleft(left)
        elif len(left.runs) > 1:
            queue.waiting.extendleft(Batch(left.series, range(r, r + 1)) for r in left.runs[::-1])
        elif left.deaths + 1 < _MOST_DEATHS:
            queue.waiting.appendleft(left._replace(deaths=left.deaths + 1))
        else:
            report.failures.append(Failure(left.series, left.runs[0], report.death))
        self._list(left.series)

"""Runs on a Dask cluster.

Each thread of a worker is given one batch at a time, by name. Left to place them, Dask would queue
short runs behind long ones, let one deadly run kill worker after worker, and blame its neighbours.
"""

import asyncio
import concurrent.futures
import logging
import pickle
import threading
import time
from dataclasses import dataclass
from typing import Any

from ioh_lambda.errors import InputError, RunError
from ioh_lambda.study.backlog import Backlog
from ioh_lambda.study.parcels import Bench, pack
from ioh_lambda.study.pool import Receiver
from ioh_lambda.study.workshop import SLICE_SECONDS, Batch, Job, Report

try:
    import distributed
except ImportError:
    raise InputError("a cluster needs Dask: install ioh-lambda with its extra [cluster]") from None

logger = logging.getLogger(__name__)

# Long enough that the way to a worker and back is a small part of it.
_BATCH_SECONDS = 1.0

_LOST = "the Dask scheduler is gone, or has dropped the runs. The same command continues"
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 0.5

_on_worker = threading.local()


def connect(address: str) -> Any:
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None


def run_on_cluster(jobs: dict[int, Job], backlog: Backlog, receive: Receiver, client: Any) -> None:
    parcels, crew = pack(jobs), _Crew(client)
    backlog.batch_seconds = _BATCH_SECONDS
    try:
        while True:
            for report in crew.recount():
                receive(report)
            for slot in crew.slots:
                if slot.answer is None and (batch := backlog.take(slot.batch)):
                    slot.assign(batch, parcels[jobs[batch.series].subject])
            busy = {slot.answer: slot for slot in crew.slots if slot.answer is not None}
            if not busy and backlog.is_empty:
                return
            if not busy:
                time.sleep(SLICE_SECONDS)
            done, _ = concurrent.futures.wait(busy, SLICE_SECONDS, "FIRST_COMPLETED")
            for report in (one for answer in done for one in busy[answer].reports()):
                receive(report)
            receive(None)
    finally:
        for slot in crew.slots:
            slot.drop()


@dataclass
class _Slot:
    """One thread of a worker. `batch` is its last, and `answer` is set while that is being made."""

    client: Any
    address: str
    batch: Batch | None = None
    answer: concurrent.futures.Future[bytes] | None = None
    _parcel: bytes = b""

    @property
    def is_done(self) -> bool:
        return self.answer is not None and self.answer.done()

    def assign(self, batch: Batch, parcel: bytes) -> None:
        here = {"workers": [self.address], "pure": False}
        if parcel is not self._parcel:
            self._parcel, self._sent = parcel, self.client.submit(bytes, parcel, **here)
        self.batch = batch
        self._task = self.client.submit(_perform, self._sent, pickle.dumps(batch), **here)
        # Asking for a result here would block for good if its worker died just then.
        loop = self.client.loop.asyncio_loop
        self.answer = asyncio.run_coroutine_threadsafe(_fetch(self._task), loop)

    def reports(self) -> list[Report]:
        assert self.answer is not None
        try:
            reports: list[Report] = pickle.loads(self.answer.result())
        except distributed.KilledWorker:  # It came back each time under the same address.
            return self.lost()
        except concurrent.futures.CancelledError:
            raise RunError(_LOST) from None
        except Exception as error:
            raise RunError(f"the cluster failed: {type(error).__name__}: {error}") from error
        self.answer = None
        return reports

    def lost(self) -> list[Report]:
        batch = None if self.answer is None else self.batch
        self.drop()
        return [Report(batch, over=True, death="its Dask worker died or left")] if batch else []

    def drop(self) -> None:
        if self.answer is not None:
            self.answer.cancel()
            self._task.release()
        self.answer, self._parcel = None, b""


class _Crew:
    """Workers come and go, as when a batch system starts them late."""

    def __init__(self, client: Any) -> None:
        self.slots: list[_Slot] = []
        self._client, self._due, self._waiting = client, 0.0, False

    def recount(self) -> list[Report]:
        """Take on new workers, and hand back the batches of those that are gone."""
        if time.monotonic() < self._due:
            return []
        try:
            threads = self._client.nthreads()
        except Exception as error:  # Dask has several ways to say that the connection is closed.
            raise RunError(_LOST) from error
        if not threads and not self._waiting:
            logger.info("waiting for Dask workers")
        self._due, self._waiting = time.monotonic() + _RECOUNT_SECONDS, not threads
        gone = [slot for slot in self.slots if slot.address not in threads]
        self.slots = [slot for slot in self.slots if slot.address in threads]
        for address in threads.keys() - {slot.address for slot in self.slots}:
            self.slots += [_Slot(self._client, address) for _ in range(threads[address])]
        return [one for slot in gone for one in (slot.reports() if slot.is_done else slot.lost())]


async def _fetch(task: Any) -> bytes:
    result: bytes = await task
    return result


def _perform(parcel: bytes, pickled_batch: bytes) -> bytes:
    bench, batch = getattr(_on_worker, "bench", None), pickle.loads(pickled_batch)
    if bench is None or bench.pickled != parcel:
        bench = _on_worker.bench = Bench(parcel)
    worker = distributed.get_worker()
    task, reports = worker.state.tasks.get(worker.get_current_task()), list[Report]()

    def keep(report: Report) -> None:
        # Dask cannot stop a task that is running, so the task looks whether it is still wanted.
        if task is not None and task.state == "cancelled":
            raise RunError("cancelled")
        if report.rows or report.failures or report.over:
            reports.append(report)

    bench.workshop.perform(bench.jobs[batch.series], batch, keep)
    return pickle.dumps(reports)

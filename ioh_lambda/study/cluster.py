"""Runs on a Dask cluster. Workers need ioh-lambda, but none of the coordinator's files."""

import concurrent.futures
import contextlib
import importlib.metadata
import logging
import pickle
import queue
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from ioh_lambda import hookspecs
from ioh_lambda.errors import InputError, RunError
from ioh_lambda.study.backlog import Backlog
from ioh_lambda.study.pool import Receiver
from ioh_lambda.study.subject import Subject
from ioh_lambda.study.sweeps import path_settings
from ioh_lambda.study.workshop import SLICE_SECONDS, Batch, Job, Report, Workshop

try:
    import distributed
except ImportError:
    raise InputError("a cluster needs Dask: install ioh-lambda with its extra [cluster]") from None

logger = logging.getLogger(__name__)

_LOST = "the Dask scheduler is gone, or has dropped the runs. The same command continues"
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
# One batch runs on each thread while the next is on its way.
_BATCHES_A_THREAD = 2
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")

_on_worker = threading.local()


class Parcel(NamedTuple):
    """The jobs of one problem, pickled, and the files that their algorithms read."""

    version: str
    jobs: bytes
    files: dict[str, bytes]


def connect(address: str) -> Any:
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None


def run_on_cluster(jobs: dict[int, Job], backlog: Backlog, receive: Receiver, client: Any) -> None:
    parcels = _parcels(jobs)
    # As the result of a task, a parcel is sent once, and outlives the worker that held it.
    sent: dict[Subject, Any] = {}
    flying: dict[Any, Batch] = {}
    landed: queue.SimpleQueue[Any] = queue.SimpleQueue()
    capacity, last = _Capacity(client), None
    try:
        while True:
            while len(flying) < capacity.batches() and (batch := backlog.take(last)):
                last = None
                subject = jobs[batch.series].subject
                if subject not in sent:
                    sent[subject] = client.submit(_keep, pickle.dumps(parcels[subject]), pure=False)
                runs = batch.runs.start, batch.runs.stop
                future = client.submit(_perform, sent[subject], batch.series, *runs, pure=False)
                flying[future] = batch
                future.add_done_callback(landed.put)
            if not flying:
                return
            with contextlib.suppress(queue.Empty):
                future = landed.get(timeout=SLICE_SECONDS)
                last = flying.pop(future)
                for report in _reports(future, last):
                    receive(report)
            receive(None)
    finally:
        if flying and client.status == "running":
            client.cancel(list(flying))


class _Capacity:
    """Workers come and go, as when a batch system starts them late."""

    def __init__(self, client: Any) -> None:
        self._client, self._threads, self._counted = client, -1, -_RECOUNT_SECONDS - 1.0

    def batches(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            if self._client.status != "running":
                raise RunError(_LOST)
            threads = sum(self._client.nthreads().values())
            if threads == 0 != self._threads:
                logger.info("waiting for Dask workers")
            self._threads, self._counted = threads, time.monotonic()
        return _BATCHES_A_THREAD * max(self._threads, 1)


def _reports(future: Any, batch: Batch) -> list[Report]:
    try:
        reports: list[Report] = pickle.loads(future.result())
    except distributed.KilledWorker:
        return [Report(batch, over=True, death="the Dask workers that tried it died")]
    except concurrent.futures.CancelledError:
        raise RunError(_LOST) from None
    except Exception as error:
        raise RunError(f"the cluster failed: {type(error).__name__}: {error}") from error
    return reports


def _parcels(jobs: dict[int, Job]) -> dict[Subject, Parcel]:
    groups: dict[Subject, dict[int, Job]] = {}
    for series, job in jobs.items():
        groups.setdefault(job.subject, {})[series] = job
    version, parcels = importlib.metadata.version("ioh-lambda"), {}
    with _loose_modules_by_value():
        for subject, group in groups.items():
            try:
                pickled = cloudpickle.dumps(group)
            except Exception as error:
                message = f"the runs on {subject.label} cannot be sent to a cluster: {error}"
                raise InputError(message) from error
            paths = {str(path) for job in group.values() for path in _paths(job).values()}
            files = {path: Path(path).read_bytes() for path in paths if Path(path).is_file()}
            parcels[subject] = Parcel(version, pickled, files)
    return parcels


def _paths(job: Job) -> dict[str, Any]:
    return {name: getattr(job.algorithm, name) for name in path_settings(job.algorithm)}


@contextlib.contextmanager
def _loose_modules_by_value() -> Iterator[None]:
    """A worker can import what is installed, but not `rule.py` from beside the user's script."""
    points = importlib.metadata.entry_points(group=hookspecs.PROJECT)
    installed = {hookspecs.PROJECT, *(point.module.partition(".")[0] for point in points)}
    already = cloudpickle.list_registry_pickle_by_value()
    loose = [
        module
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] not in installed and name not in already and _is_loose(module)
        if module.__name__ == name
    ]
    for module in loose:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in loose:
            cloudpickle.unregister_pickle_by_value(module)


def _is_loose(module: object) -> bool:
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return bool(file and "-packages" not in file and not file.startswith(_STANDARD_LIBRARY))


def _keep(parcel: bytes) -> bytes:
    return parcel


class _Bench:
    """What one thread of a worker keeps from batch to batch."""

    def __init__(self, pickled: bytes) -> None:
        parcel: Parcel = pickle.loads(pickled)
        if parcel.version != (own := importlib.metadata.version("ioh-lambda")):
            raise RunError(f"a worker has ioh-lambda {own}, not {parcel.version}")
        self.pickled, self.workshop = pickled, Workshop()
        self.jobs: dict[int, Job] = pickle.loads(parcel.jobs)
        self._folder = tempfile.TemporaryDirectory(prefix="ioh-lambda-")
        for number, (path, content) in enumerate(parcel.files.items()):
            copy = Path(self._folder.name, f"{number}-{Path(path).name}")
            copy.write_bytes(content)
            for job in self.jobs.values():
                named = [name for name, given in _paths(job).items() if str(given) == path]
                vars(job.algorithm).update(dict.fromkeys(named, copy))


def _perform(parcel: bytes, series: int, start: int, stop: int) -> bytes:
    bench = getattr(_on_worker, "bench", None)
    if bench is None or bench.pickled != parcel:
        bench = _on_worker.bench = _Bench(parcel)
    worker = distributed.get_worker()
    task, reports = worker.state.tasks.get(worker.get_current_task()), list[Report]()

    def keep(report: Report) -> None:
        # Dask cannot stop a task that is running, so the task looks whether it is still wanted.
        if task is not None and task.state == "cancelled":
            raise RunError("cancelled")
        if report.rows or report.failures or report.over:
            reports.append(report)

    bench.workshop.perform(bench.jobs[series], Batch(series, range(start, stop)), keep)
    return pickle.dumps(reports)

"""Jobs packed for a machine that has ioh-lambda, but none of the coordinator's files."""

import contextlib
import importlib.metadata
import pickle
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from ioh_lambda import hookspecs
from ioh_lambda.errors import InputError, RunError
from ioh_lambda.study.subject import Subject
from ioh_lambda.study.sweeps import path_settings
from ioh_lambda.study.workshop import Job, Workshop

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Parcel(NamedTuple):
    """The jobs of one problem, pickled, and the files that their algorithms read."""

    version: str
    jobs: bytes
    files: dict[str, bytes]


def pack(jobs: dict[int, Job]) -> dict[Subject, bytes]:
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
            parcels[subject] = pickle.dumps(Parcel(version, pickled, files))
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


class Bench:
    """An opened parcel, which a thread of a worker keeps from batch to batch."""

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

"""The base class of problems whose instances are files."""

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ioh_lambda.errors import InputError
from ioh_lambda.problems.files.source import Source, find_sources
from ioh_lambda.problems.instances import InstancedProblem
from ioh_lambda.problems.kernel_problem import KernelProblem
from ioh_lambda.settings import setting


class FileProblem(InstancedProblem):
    """One instance for each file. Write `read`.

    A subclass that can also generate instances makes `file` optional, declares an optional `n`
    and writes `generate`.
    """

    file: Path | None = setting(doc="a file, a folder or a glob; run r meets the r-th file")

    sources: tuple[Source, ...] = ()
    _found_at: Path | None = None

    def read(self, source: Source) -> KernelProblem:
        """The problem in one file."""
        raise NotImplementedError

    def generate(self, n: int, instance: int) -> KernelProblem:
        raise NotImplementedError

    def resolved(self, names: Mapping[str, object]) -> Self:
        twin = super().resolved(names)
        if (twin.file is None) == (getattr(twin, "n", None) is None):
            raise InputError("give either n= or file=")
        if twin.file is None and getattr(twin, "format", None) is not None:
            raise InputError("format= describes a file, and goes with file=")
        # A copy that was sent to another machine keeps the files that came with it.
        if twin.file != twin._found_at:
            twin.sources = () if twin.file is None else find_sources(twin.file)
            twin._found_at = twin.file
        return twin

    def canonical_values(self) -> dict[str, Any]:
        values = super().canonical_values()
        if self.sources:
            digests = " ".join(source.digest for source in self.sources)
            values["file"] = hashlib.sha256(digests.encode()).hexdigest()
        return values

    def instance_for(self, run: int) -> int:
        """With more runs than files, the files take turns."""
        return super().instance_for((run - 1) % len(self.sources) + 1 if self.sources else run)

    def build(self, instance: int) -> KernelProblem:
        if not self.sources:
            return self.generate(vars(self)["n"], instance)
        if not 1 <= instance <= len(self.sources):
            raise InputError(f"{self.file} has instances 1 to {len(self.sources)}, not {instance}")
        own = self.declared_settings().keys() - FileProblem.declared_settings().keys()
        settings = repr([getattr(self, name) for name in sorted(own)])
        request = _Request(type(self), settings, self.sources[instance - 1], self)
        return _read(request).numbered(instance)


@dataclass(frozen=True)
class _Request:
    cls: type
    settings: str
    source: Source
    reader: FileProblem = field(compare=False)


@functools.lru_cache(maxsize=2)
def _read(request: _Request) -> KernelProblem:
    """Each algorithm of a study asks for the same instance, and a large file takes seconds."""
    try:
        return request.reader.read(request.source)
    except InputError as error:
        named = str(error).startswith(request.source.name)
        raise InputError(error if named else f"{request.source.name}: {error}") from None

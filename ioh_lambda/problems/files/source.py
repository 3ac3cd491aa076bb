"""An instance file, which counts by its content and takes that along when it is pickled."""

import contextlib
import glob
import hashlib
import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from ioh_lambda.errors import InputError

LARGEST_FILE = 2**31

# Above this, ioh's readers cannot number the instances.
MOST_FILES = 65535

_NOT_AN_INSTANCE = re.compile(r"\.|readme|licen[cs]e", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """Two sources are equal if their bytes are. `content` is set only in an unpickled copy."""

    digest: str
    name: str = field(compare=False)
    path: Path = field(compare=False)
    content: bytes | None = field(default=None, compare=False, repr=False)

    @staticmethod
    def of(path: Path) -> "Source":
        with _open(path) as file:
            return Source(_digest(file), str(path), path.absolute())

    def open(self) -> BinaryIO:
        if self.content is not None:
            return io.BytesIO(self.content)
        with _open(self.path) as file:
            if _digest(file) != self.digest:
                raise InputError(f"{self.name} has changed since the problem was set up")
        return _open(self.path)

    def __reduce__(self) -> tuple[Any, ...]:
        content = None
        # A problem that is built no longer needs its file. Any other reports the loss when it is.
        with contextlib.suppress(InputError), self.open() as file:
            content = file.read()
        return Source, (self.digest, self.name, self.path, content)


def find_sources(pattern: Path) -> tuple[Source, ...]:
    """A file, a folder's files or a glob's, with the numbers in their names in rising order."""
    pattern = pattern.expanduser()
    try:
        if pattern.is_file():
            return (Source.of(pattern),)
        if pattern.is_dir():
            found = [one for one in pattern.iterdir() if not _NOT_AN_INSTANCE.match(one.name)]
        else:
            # Path.glob takes no absolute pattern.
            found = [Path(one) for one in glob.glob(str(pattern), recursive=True)]  # noqa: PTH207
        files = sorted(filter(Path.is_file, found), key=_natural_order)
    except OSError as error:
        raise InputError(f"cannot read {pattern}: {error.strerror}") from None
    if not files:
        raise InputError(f"no file found at {pattern}")
    if len(files) > MOST_FILES:
        raise InputError(f"{pattern} has {len(files):,} files; the limit is {MOST_FILES:,}")
    return tuple(map(Source.of, files))


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"(\d+)", path.as_posix())
    return [int(part) if part.isdecimal() else part for part in parts], path.as_posix()


def _open(path: Path) -> BinaryIO:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path} is larger than the limit of {LARGEST_FILE:,} bytes")
        return path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _digest(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()

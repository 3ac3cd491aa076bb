"""The one writer of a results folder."""

import contextlib
import errno
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from ioh_lambda.errors import InputError
from ioh_lambda.study.database import DATABASE, connect
from ioh_lambda.study.records import Failure, Row

EXPORTS = ("runs.csv", "failures.csv", "ioh", "ioh.zip", "report.html", "report")

_LOCK, _RESERVE = ".lock", ".reserve"
_COMMIT_SECONDS = 0.5
_RESERVE_BYTES = 2**23
_MOST_HELD_BYTES = _RESERVE_BYTES // 4
_ROW_BYTES = 120
_OUT_OF_SPACE = errno.ENOSPC, errno.EDQUOT, errno.EFBIG

_INSERT = f"INSERT OR IGNORE INTO runs VALUES ({', '.join('?' * len(Row._fields))})"


@contextlib.contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Refuse a second writer. SQLite's lock ends with its process, and no worker inherits it."""
    with contextlib.ExitStack() as stack:
        try:
            lock = stack.enter_context(
                contextlib.closing(sqlite3.connect(folder / _LOCK, timeout=0))
            )
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"another process is writing to {folder}") from None
            raise InputError(f"cannot write to {folder}: {error}") from None
        yield


class Store:
    """Holds finished runs for half a second at most, and then commits them together."""

    def __init__(self, db: sqlite3.Connection, folder: Path | None) -> None:
        self.db, self._folder = db, folder
        self._rows: list[Row] = []
        self._failures: list[Failure] = []
        self._held, self._committed = 0, time.monotonic()

    def missing(self, series: int, runs: int) -> list[range]:
        """The runs from 1 to `runs` that have no result."""
        gaps, expected = [], 1
        query = "SELECT run FROM runs WHERE series = ? AND run <= ? ORDER BY run"
        for (run,) in self.db.execute(query, (series, runs)):
            if run > expected:
                gaps.append(range(expected, run))
            expected = run + 1
        return [*gaps, range(expected, runs + 1)] if expected <= runs else gaps

    def add(self, rows: list[Row], failures: list[Failure]) -> None:
        self._rows += rows
        self._failures += failures
        self._held += sum(_ROW_BYTES + len(row.log or b"") + len(row.x or b"") for row in rows)
        if self._held > _MOST_HELD_BYTES or time.monotonic() > self._committed + _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        if self._rows or self._failures:
            with self.db:
                self.db.executemany(_INSERT, self._rows)
                self.db.executemany("REPLACE INTO failures VALUES (?, ?, ?)", self._failures)
            self._rows, self._failures, self._held = [], [], 0
            self._committed = time.monotonic()

    def forget_failures(self, series: list[tuple[int, int]]) -> None:
        """Failed runs up to these numbers are about to be tried again."""
        with self.db:
            self.db.executemany("DELETE FROM failures WHERE series = ? AND run <= ?", series)

    @contextlib.contextmanager
    def recording(self) -> Iterator[None]:
        """Commit at the end, come what may. Space is set aside for that, in case the disk fills."""
        reserve = self._folder / _RESERVE if self._folder else None
        try:
            if reserve:
                _set_aside(reserve)
            yield
        finally:
            if reserve:
                reserve.unlink(missing_ok=True)
            self.commit()


def _set_aside(reserve: Path) -> None:
    try:
        reserve.write_bytes(bytes(_RESERVE_BYTES))
    except OSError:  # What little room there is may be enough for this study.
        reserve.unlink(missing_ok=True)


@contextlib.contextmanager
def open_store(folder: Path | None) -> Iterator[Store]:
    """A store in memory, or in a folder that is new or ours. The connection stays open."""
    if folder is None:
        yield Store(connect(None), None)
        return
    _require_nothing_to_overwrite(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    with exclusive(folder):
        try:
            yield Store(connect(folder, create=True), folder)
        except (sqlite3.OperationalError, OSError) as error:
            if isinstance(error, OSError) and error.errno not in _OUT_OF_SPACE:
                raise
            raise OSError(
                f"cannot write to {folder}: {error}. Finished runs are kept, "
                "and the same command continues from them"
            ) from error


def _require_nothing_to_overwrite(folder: Path) -> None:
    for name in () if (folder / DATABASE).exists() else EXPORTS:
        if (folder / name).exists():
            raise InputError(f"{folder / name} exists and would be overwritten: use another folder")

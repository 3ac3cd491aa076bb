"""Reading stored runs."""

import functools
import json
import os
import sqlite3
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.errors import InputError
from ioh_lambda.study.database import connect

if TYPE_CHECKING:
    import pandas as pd

# A stored log. It has the engine's columns of today, and is written out since the format is fixed.
LOG = np.dtype(
    [("evaluations", "<i8"), ("raw_y", "<f8"), ("lambda", "<f8"), ("p", "<f8"), ("c", "<f8")]
)
COLUMNS = {
    "n": "i8",
    "instance": "i8",
    "run": "i8",
    "evaluations": "i8",
    "generations": "i8",
    "best": "f8",
    "solved": "?",
    "seconds": "f8",
}
_TYPES = COLUMNS | {"budget": "i8", "raw_first": "f8", "raw_best": "f8", "raw_target": "f8"}

# A reader holds the writer up while a query is open, so long ones are made in parts.
_ROWS_A_QUERY = 1000


class StoredCell(NamedTuple):
    """An algorithm on a problem. `runs` is the number asked for, which may not all be there."""

    algorithm: str
    problem: str
    runs: int
    algorithm_spec: str
    problem_spec: str
    algorithm_key: str
    algorithm_settings: dict[str, Any]
    problem_settings: dict[str, Any]
    series: int
    function_id: int
    function_name: str
    maximise: bool


_CELLS = """
    SELECT algorithm, problem, runs, algorithm_spec, problem_spec, algorithm_key,
        algorithm_settings, problem_settings, series, functions.id, name, maximise
    FROM cells JOIN series ON series.id = series JOIN functions ON functions.id = function
    ORDER BY cells.id"""


class Results:
    """The runs of a folder, or those of them that one study asked for."""

    def __init__(
        self,
        db: sqlite3.Connection,
        folder: Path | None,
        only: Mapping[tuple[str, str], int] | None = None,
    ) -> None:
        self._db, self.folder = db, folder
        weakref.finalize(self, db.close)
        study = db.execute("SELECT seed, title FROM study").fetchone()
        if study is None:
            raise InputError(f"{folder} holds no results yet")
        self.seed: int = study[0]
        self.title: str = study[1]
        self.cells = [_cell(*row) for row in db.execute(_CELLS)]
        if only is not None:
            self.cells = [c._replace(runs=only[c[:2]]) for c in self.cells if c[:2] in only]

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> "Results":
        return cls(connect(Path(folder)), Path(folder))

    @functools.cached_property
    def runs(self) -> "pd.DataFrame":
        """One row for each finished run, as in runs.csv."""
        import pandas as pd

        parts = [self.columns(cell, *COLUMNS) for cell in self.cells]
        frame = pd.DataFrame(np.concatenate(parts))
        counts = [len(part) for part in parts]
        for position, name in enumerate(("algorithm", "problem")):
            labels = np.array([getattr(cell, name) for cell in self.cells], object)
            frame.insert(position, name, np.repeat(labels, counts))
        frame.attrs["seed"] = self.seed
        return frame

    @property
    def failures(self) -> "pd.DataFrame":
        """One row for each run that broke off, with its cause."""
        import pandas as pd

        return pd.DataFrame(self.failed_runs(), columns=["algorithm", "problem", "run", "cause"])

    @property
    def sessions(self) -> list[dict[str, str]]:
        """When each sitting started, and the versions of the software that it used."""
        rows = self._db.execute("SELECT started, versions FROM sessions ORDER BY rowid")
        return [{"started": started, **json.loads(versions)} for started, versions in rows]

    def failed_runs(self) -> Iterator[tuple[str, str, int, str]]:
        for cell in self.cells:
            for run, cause in self.rows(cell, "run", "cause", table="failures"):
                yield cell.algorithm, cell.problem, run, cause

    def rows(self, cell: StoredCell, *names: str, table: str = "runs") -> Iterator[tuple[Any, ...]]:
        """Some columns of a cell's runs, in order. Few are in memory at a time."""
        query = f"""SELECT {", ".join(names)}, run FROM {table}
            WHERE series = ? AND run > ? AND run <= ? ORDER BY run LIMIT ?"""
        last, limit = 0, 1 if "log" in names else _ROWS_A_QUERY
        while part := self._db.execute(query, (cell.series, last, cell.runs, limit)).fetchall():
            last = part[-1][-1]
            yield from (row[:-1] for row in part)
            if "log" in names:
                longest = max(len(row[names.index("log")] or b"") for row in part)
                limit = min(_ROWS_A_QUERY, 2**22 // (longest + 1) + 1)

    def columns(self, cell: StoredCell, *names: str) -> NDArray[np.void]:
        """Numeric columns of a cell's runs, as a record array. NaN stands for none."""
        return np.fromiter(self.rows(cell, *names), [(name, _TYPES[name]) for name in names])

    def logs(self, cell: StoredCell) -> Iterator[NDArray[np.void]]:
        """For each run: its improvements and its last evaluation, with λ, p and c."""
        for (log,) in self.rows(cell, "log"):
            if log is None:
                raise InputError("these runs have no logs: run the study with `out` or `logs=True`")
            yield np.frombuffer(log, LOG)

    def __repr__(self) -> str:
        return f"<Results of {len(self.cells)} cells in {self.folder or 'memory'}>"


def _cell(*row: Any) -> StoredCell:
    cell = StoredCell(*row)
    settings = {"algorithm_settings": json.loads(row[6]), "problem_settings": json.loads(row[7])}
    return cell._replace(maximise=bool(cell.maximise), **settings)

"""Entering a plan in a folder. Within a folder, a label never changes its meaning."""

import datetime
import importlib.metadata
import json
import logging
import platform
import re
import sqlite3
from collections import defaultdict
from typing import NamedTuple

from ioh_lambda import hookspecs
from ioh_lambda.control.controller import LOOP_SETTINGS
from ioh_lambda.engine.optimizer import checked_seed
from ioh_lambda.errors import InputError
from ioh_lambda.problems.definition import FIRST_ID
from ioh_lambda.problems.task import MOST_EVALUATIONS
from ioh_lambda.study.design import Design
from ioh_lambda.study.fingerprint import Fingerprint
from ioh_lambda.study.plan import Cell, Identity

logger = logging.getLogger(__name__)

_COUNTING = LOOP_SETTINGS - {"start_ones"}
_ADVICE = "Use another folder, or another label"


class Series(NamedTuple):
    """Runs that differ only in their number. Cells that mean the same share one."""

    id: int
    algorithm: Identity
    problem: Identity
    budget_key: str


def admit(db: sqlite3.Connection, design: Design, cells: list[Cell]) -> tuple[int, list[int]]:
    """The folder's seed and each cell's series. A refusal leaves the folder as it was."""
    with db:
        seed = _seed(db, design)
        known = {row[0]: _series(*row) for row in db.execute(_SERIES)}
        _require_same_meaning(db, known, cells)
        by_key: dict[tuple[str, str, str], list[Series]] = defaultdict(list)
        for one in known.values():
            by_key[one.algorithm.key, one.problem.key, one.budget_key].append(one)
        ids = [_series_of(db, by_key, cell) for cell in cells]
        _enter_cells(db, cells, ids)
        _enter_session(db)
    return seed, ids


def _seed(db: sqlite3.Connection, design: Design) -> int:
    stored = db.execute("SELECT seed, fast_forward FROM study").fetchone()
    if stored is None:
        seed = checked_seed(design.seed)
        db.execute("INSERT INTO study VALUES (?, ?, ?)", (seed, design.fast_forward, design.title))
        return seed
    if design.seed not in (None, stored[0]):
        raise InputError(f"its runs have seed {stored[0]}, not {design.seed}. Use another folder")
    if design.fast_forward != stored[1]:
        made = "with" if stored[1] else "without"
        raise InputError(f"its runs were made {made} fast-forward. Use another folder")
    if design.title:
        db.execute("UPDATE study SET title = ?", (design.title,))
    return int(stored[0])


_SERIES = """SELECT id, algorithm_key, algorithm_code, problem_key, problem_code, budget_key
    FROM series"""


def _series(number: int, key: str, code: str, problem: str, its_code: str, budget: str) -> Series:
    return Series(number, Identity(key, _code(code)), Identity(problem, _code(its_code)), budget)


def _code(text: str) -> Fingerprint:
    return Fingerprint(*text.split())


def _require_same_meaning(
    db: sqlite3.Connection, known: dict[int, Series], cells: list[Cell]
) -> None:
    """A cell with no finished run binds nobody: its plugin may have been broken, and mended."""
    db.execute(
        "DELETE FROM cells WHERE NOT EXISTS (SELECT 1 FROM runs WHERE series = cells.series)"
    )
    stored = db.execute("SELECT algorithm, problem, series FROM cells").fetchall()
    pairs = {(algorithm, problem): known[series] for algorithm, problem, series in stored}
    problems = {problem: series for (_, problem), series in pairs.items()}
    algorithms = {algorithm: series for (algorithm, _), series in pairs.items()}
    for cell in cells:
        algorithm, problem = cell.algorithm.label, cell.subject.label
        if old := problems.get(problem):
            _require_match(f"the problem {problem!r}", old.problem, cell.problem_identity)
            if old.budget_key != cell.budget_key:
                budgets = (_budget_text(key) for key in (old.budget_key, cell.budget_key))
                message = "its runs on {!r} have {}, not {}. ".format(problem, *budgets)
                raise InputError(message + _ADVICE)
        what, new = f"the algorithm {algorithm!r}", cell.algorithm_identity
        if old := pairs.get((algorithm, problem)):
            _require_match(what, old.algorithm, new)
        elif old := algorithms.get(algorithm):
            _require_match(what, _on_any_problem(old.algorithm), _on_any_problem(new))


def _on_any_problem(algorithm: Identity) -> Identity:
    """Numbers may come from formulas in n. The name, the counting rules and the code may not."""
    name, _, values = algorithm.key.partition(":")
    rules = [one for one in re.split("[,;[]", values) if one.partition("=")[0] in _COUNTING]
    return algorithm._replace(key=",".join([name, *rules]))


def _budget_text(key: str) -> str:
    return "no budget" if key == str(MOST_EVALUATIONS) else f"a budget of {key.rpartition('=')[2]}"


def _require_match(what: str, old: Identity, new: Identity) -> None:
    if old.key != new.key:
        before, after = (set(one.key.replace(":", ",").split(",")) for one in (old, new))
        was, now = (", ".join(sorted(part))[:200] for part in (before - after, after - before))
        raise InputError(
            f"{what} has other settings or file contents than in its stored runs "
            f"({now or 'nothing'} in place of {was or 'nothing'}). {_ADVICE}"
        )
    if not old.code.matches(new.code):
        raise InputError(f"the code or data of {what} has changed since its stored runs. {_ADVICE}")


def _series_of(
    db: sqlite3.Connection, by_key: dict[tuple[str, str, str], list[Series]], cell: Cell
) -> int:
    algorithm, problem = cell.algorithm_identity, cell.problem_identity
    candidates = by_key[algorithm.key, problem.key, cell.budget_key]
    for one in candidates:
        if one.algorithm.matches(algorithm) and one.problem.matches(problem):
            return one.id
    row = (
        _function_id(db, cell),
        *(algorithm.key, " ".join(algorithm.code), json.dumps(cell.algorithm_settings)),
        *(problem.key, " ".join(problem.code), json.dumps(cell.subject.settings())),
        cell.budget_key,
    )
    number = db.execute("INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    candidates.append(Series(number or 0, algorithm, problem, cell.budget_key))
    return candidates[-1].id


def _function_id(db: sqlite3.Connection, cell: Cell) -> int:
    """ioh's own problems keep their ids. Any other function gets the next free one."""
    function, code = cell.function, cell.problem_identity.code
    for number, stored in db.execute("SELECT id, code FROM functions WHERE key = ?", function[:1]):
        if function.own_id is not None or _code(stored).matches(code):
            return int(number)
    (largest,) = db.execute("SELECT coalesce(max(id), 0) FROM functions").fetchone()
    number = function.own_id or max(largest + 1, FIRST_ID)
    row = number, function.key, " ".join(code), function.name, function.maximise
    db.execute("INSERT INTO functions VALUES (?, ?, ?, ?, ?)", row)
    return int(number)


def _enter_cells(db: sqlite3.Connection, cells: list[Cell], ids: list[int]) -> None:
    """The plan's cells come last, in its order. They replace older labels for the same runs."""
    asked = dict(db.execute("SELECT series, max(runs) FROM cells GROUP BY series"))
    db.execute("DELETE FROM cells WHERE series IN (SELECT value FROM json_each(?))", (str(ids),))
    rows = (
        (
            *(series, cell.algorithm.label, cell.algorithm.spec),
            *(cell.subject.label, cell.subject.spec, max(cell.runs, asked.get(series, 0))),
        )
        for cell, series in zip(cells, ids, strict=True)
    )
    db.executemany("INSERT INTO cells VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)


def _enter_session(db: sqlite3.Connection) -> None:
    packages = {"ioh-lambda", "ioh", "numba", "numpy"} | _plugin_packages()
    versions = {name: importlib.metadata.version(name) for name in sorted(packages)}
    versions["python"] = platform.python_version()
    last = db.execute("SELECT versions FROM sessions ORDER BY rowid DESC").fetchone()
    before = json.loads(last[0]) if last else versions
    for name in ("ioh-lambda", "ioh"):
        if before[name] != versions[name]:
            message = "the stored runs were made with %s %s, and new ones will be with %s"
            logger.warning(message, name, before[name], versions[name])
    started = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    db.execute("INSERT INTO sessions VALUES (?, ?)", (started, json.dumps(versions)))


def _plugin_packages() -> set[str]:
    points = importlib.metadata.entry_points(group=hookspecs.PROJECT)
    return {point.dist.name for point in points if point.dist}

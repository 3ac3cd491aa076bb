"""Cells that differ in one setting."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ioh_lambda.errors import InputError
from ioh_lambda.specs import parse
from ioh_lambda.study.results import StoredCell

# These number things, and measure nothing.
_NAMES = frozenset({"id", "instance"})


class Point(NamedTuple):
    """A cell on a curve. The family whose setting varies is named by its spec without that."""

    panel: str
    line: str
    value: float
    algorithm: str
    problem: str


def points(cells: Iterable[StoredCell], setting: str) -> Iterator[Point]:
    """The cells whose problem, or else whose algorithm, was given this numeric setting."""
    for cell in cells:
        labels = cell.algorithm, cell.problem
        if family := _family(cell.problem_spec, setting):
            value = cell.problem_settings.get(setting)
            is_numbered = "id" in cell.problem_settings
            place = f"{family} {cell.function_name}" if is_numbered else family, cell.algorithm
        elif family := _family(cell.algorithm_spec, setting):
            value = cell.algorithm_settings.get(setting)
            place = cell.problem, family
        else:
            continue
        if isinstance(value, int | float) and not isinstance(value, bool):
            yield Point(*place, value, *labels)


def swept_settings(cells: list[StoredCell]) -> list[str]:
    """The settings along which some curve has several points."""
    specs = dict.fromkeys(spec for c in cells for spec in (c.problem_spec, c.algorithm_spec))
    given = dict.fromkeys(name for spec in specs for name in _parsed(spec)[1])
    return [name for name in given if name not in _NAMES and _varies(points(cells, name))]


def _varies(found: Iterable[Point]) -> bool:
    firsts: dict[tuple[str, str], float] = {}
    return any(firsts.setdefault(point[:2], point.value) != point.value for point in found)


def _family(spec: str, setting: str) -> str | None:
    name, values = _parsed(spec)
    if values.pop(setting, None) is None:
        return None
    rest = ",".join(f"{key}={value}" for key, value in values.items())
    return f"{name}:{rest}" if rest else name


def _parsed(spec: str) -> tuple[str, dict[str, str]]:
    try:
        return parse(spec)
    except InputError:  # An object given in Python may print as anything.
        return spec, {}

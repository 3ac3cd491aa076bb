"""From an entry of a study to the algorithms or problems that it stands for."""

import copy
import itertools
import math
import re
import typing
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ioh

from ioh_lambda import registry
from ioh_lambda.errors import InputError
from ioh_lambda.settings import Configurable, unknown
from ioh_lambda.specs import parse
from ioh_lambda.study.design import Entry
from ioh_lambda.study.records import storable

MOST_CELLS = 100_000


class Choice(NamedTuple):
    """One point of a sweep. `plugin` has unchecked settings, or is a user's ioh problem."""

    label: str
    spec: str
    plugin: Any


def choices(kind: registry.Kind, entry: Entry, folder: Path | None) -> Iterator[Choice]:
    """Relative paths start from `folder`, the place of a study file."""
    if kind == "problem" and is_ioh_problem(entry.spec):
        if entry.sweep:
            raise InputError("an ioh problem has no settings to sweep: give a spec")
        meta = entry.spec.meta_data
        spec = f"{meta.name}:n={meta.n_variables},instance={meta.instance}"
        yield Choice(_label(entry, spec, {}), spec, entry.spec)
        return
    plugin, typed = _configure(kind, entry.spec, folder), registry.label(entry.spec)
    for values in _points(entry.sweep, typed):
        spec = storable(extended(typed, values))
        swept = with_settings(plugin, values, typed)
        yield Choice(_label(entry, spec, values), spec, _located(swept, folder))


def is_ioh_problem(given: object) -> bool:
    return isinstance(given, ioh.problem.IntegerSingleObjective | ioh.problem.RealSingleObjective)


def with_settings(plugin: Configurable, values: Mapping[str, Any], typed: str) -> Configurable:
    twin, declared = copy.copy(plugin), plugin.declared_settings()
    for name, value in values.items():
        if name not in declared:
            raise InputError(f"{typed}: {unknown('setting', name, declared)}")
        if name in vars(plugin):
            raise InputError(f"{typed}: {name} is both given and swept")
        setattr(twin, name, value)
    return twin


def extended(spec: str, values: Mapping[str, Any]) -> str:
    """A spec with more settings, as one would type it."""
    if not values:
        return spec
    items = ",".join(f"{name}={_typed(value)}" for name, value in values.items())
    return spec.rstrip(":, ") + ("," if "=" in spec else ":") + items


def _typed(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}'" if isinstance(value, str) and {",", "="} <= set(value) else str(value)


def _label(entry: Entry, spec: str, values: Mapping[str, Any]) -> str:
    """`{name}` stands for a swept value. Swept values that a label leaves out are added to it."""
    if entry.label is None:
        return spec
    label = re.sub(r"\{(\w+)\}", lambda found: _typed(values.get(found[1], found[0])), entry.label)
    rest = [f"{key}={_typed(values[key])}" for key in values if f"{{{key}}}" not in entry.label]
    return f"{label} ({', '.join(rest)})" if rest else label


def _points(sweep: Sequence[Mapping[str, list[Any]]], typed: str) -> Iterator[dict[str, Any]]:
    grids = [{name: _axis(values) for name, values in grid.items()} for grid in sweep] or [{}]
    if sum(math.prod(map(len, grid.values())) for grid in grids) > MOST_CELLS:
        raise InputError(f"{typed}: a sweep may have at most {MOST_CELLS:,} points")
    for grid in grids:
        for point in itertools.product(*grid.values()):
            yield dict(zip(grid, point, strict=True))


def _axis(values: list[Any]) -> list[Any]:
    spans = (_span(value) if isinstance(value, Mapping) else [value] for value in values)
    return list(itertools.islice(itertools.chain.from_iterable(spans), MOST_CELLS + 1))


def _span(given: Mapping[str, Any]) -> Iterator[float]:
    """`{from = 20, to = 160, step = 20}`, with both ends."""
    span = {"step": 1, **given}
    numbers = all(isinstance(one, int | float) and math.isfinite(one) for one in span.values())
    if span.keys() != {"from", "to", "step"} or not numbers:
        raise InputError(f"a range is {{from = 1, to = 9, step = 2}}, not {dict(given)}")
    if span["step"] <= 0 or span["to"] < span["from"]:
        raise InputError(f"the range {dict(given)} is empty")
    steps = math.floor((span["to"] - span["from"]) / span["step"] + 1e-9)
    values = (span["from"] + index * span["step"] for index in range(steps + 1))
    # 0.1 + 2 * 0.1 should read 0.3 in a label.
    return (float(f"{value:.15g}") if isinstance(value, float) else value for value in values)


def _configure(kind: registry.Kind, given: Any, folder: Path | None) -> Configurable:
    if folder and isinstance(given, str) and ".py:" in parse(given).name:
        file, _, rest = given.strip().partition(".py:")
        given = f"{folder / Path(file).expanduser()}.py:{rest}"
    return registry.configure(kind, given)


def path_settings(plugin: Configurable) -> list[str]:
    """The settings that name a file, and that were given."""
    return [
        name
        for name, declared in plugin.declared_settings().items()
        if Path in (declared.kind, *typing.get_args(declared.kind))
        and isinstance(vars(plugin).get(name), str | Path)
    ]


def _located(plugin: Configurable, folder: Path | None) -> Configurable:
    if folder is not None:
        for name in path_settings(plugin):
            setattr(plugin, name, folder / Path(getattr(plugin, name)).expanduser())
    return plugin

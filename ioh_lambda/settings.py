"""Settings that plugins declare, and their checked values."""

import copy
import difflib
import functools
import inspect
import operator
import sys
import types
import typing
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self, cast

import pydantic

from ioh_lambda.errors import InputError
from ioh_lambda.specs import arithmetic

REQUIRED: Any = ...

Bound = float | str | None

_COMPARISONS = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}


@dataclass(frozen=True)
class Setting:
    """A declared setting. `kind` is its annotation."""

    default: Any
    bounds: tuple[tuple[str, float | str], ...]
    doc: str
    kind: Any = float

    @property
    def is_text(self) -> bool:
        """Whether text is taken as it stands, and not as arithmetic."""
        return any(part in (str, bool, Path, Literal) for part in _parts(self.kind))

    def value(self, given: Any, names: Mapping[str, object]) -> Any:
        """The checked value, with arithmetic done."""
        if isinstance(given, str) and given.lower() == "none" and type(None) in _parts(self.kind):
            return None
        if isinstance(given, str) and not self.is_text:
            given = arithmetic(given, names)
        try:
            value = _adapter(self.kind).validate_python(given)
        except pydantic.ValidationError as error:
            raise InputError(error.errors()[0]["msg"].removeprefix("Input ")) from None
        if isinstance(value, float) and value != value:
            raise InputError("should be a number")
        for relation, bound in self.bounds if value is not None else ():
            limit = arithmetic(bound, names) if isinstance(bound, str) else bound
            if not _COMPARISONS[relation](value, limit):
                shown = f"{bound} = {limit:g}" if isinstance(bound, str) else f"{bound:,}"
                raise InputError(f"should be {relation.replace('_', ' ')} {shown}")
        return value


def setting(
    default: Any = REQUIRED,
    *,
    above: Bound = None,
    at_least: Bound = None,
    below: Bound = None,
    at_most: Bound = None,
    doc: str = "",
) -> Any:
    """Declare a setting. The default and the bounds may be formulas, such as "n/2"."""
    bounds = zip(_COMPARISONS, (above, at_least, below, at_most), strict=True)
    return Setting(default, tuple((key, bound) for key, bound in bounds if bound is not None), doc)


class Configurable:
    """An object with declared settings, given by keyword as values or as text."""

    def __init__(self, **given: Any) -> None:
        self.require_settings(given)
        vars(self).update(given)

    @classmethod
    def require_settings(cls, names: Iterable[str]) -> None:
        declared = cls.declared_settings()
        for name in sorted(set(names) - declared.keys()):
            raise InputError(unknown("setting", name, declared))

    @classmethod
    def declared_settings(cls) -> Mapping[str, Setting]:
        """The settings by name. A plain value in the class changes a default."""
        declared = _declared(cast(type, cls))
        plain = {name: getattr(cls, name) for name in declared}
        return declared | {
            name: replace(declared[name], default=value)
            for name, value in plain.items()
            if not isinstance(value, Setting)
        }

    def replaced(self, **given: Any) -> Self:
        """A copy with some settings given anew."""
        twin = copy.copy(self)
        Configurable.__init__(twin, **given)
        return twin

    def resolved(self, names: Mapping[str, object]) -> Self:
        """A copy whose settings all hold checked values. Formulas may use `names`."""
        twin, known = copy.copy(self), dict(names)
        for name, declared in self.declared_settings().items():
            given = vars(self).get(name, declared.default)
            if isinstance(given, Setting):  # A dataclass has put the declaration there.
                given = declared.default
            if given is REQUIRED:
                raise InputError(f"{name}= is required")
            try:
                value = declared.value(given, known)
            except InputError as error:
                raise InputError(f"{name}={given}: {error}") from None
            setattr(twin, name, value)
            if isinstance(value, int | float):
                known.setdefault(name, value)
        return twin

    def canonical_values(self) -> dict[str, Any]:
        """What tells this resolved object from others of its class: by default, its settings."""
        return {name: getattr(self, name) for name in self.declared_settings()}


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message about a name that does not exist, which suggests the nearest."""
    choices = {choice.lower(): choice for choice in known}
    if nearest := difflib.get_close_matches(name.lower(), choices, n=1):
        return f"unknown {kind} {name!r}; did you mean {choices[nearest[0]]!r}?"
    return f"unknown {kind} {name!r}; choose from {', '.join(choices.values())}"


def annotation(owner: type, name: str) -> Any:
    """The declared type of a field, or None. Only this one annotation is resolved."""
    for base in owner.__mro__:
        if name in (hints := inspect.get_annotations(base)):
            single = type("Field", (), {"__annotations__": {name: hints[name]}})
            module = vars(sys.modules[base.__module__]) if base.__module__ in sys.modules else {}
            try:
                return typing.get_type_hints(single, {**vars(typing), "Path": Path, **module})[name]
            except NameError:
                return None
    return None


@functools.cache
def _declared(cls: type) -> dict[str, Setting]:
    found: dict[str, Setting] = {}
    for owner in reversed(cls.__mro__):
        for name, value in vars(owner).items():
            if isinstance(value, Setting):
                found[name] = replace(value, kind=annotation(owner, name) or _guess(value.default))
    # The optional settings that all plugins of a kind share come last: formulas can use the rest.
    bases = [owner for owner in cls.__mro__ if owner.__module__.startswith("ioh_lambda.")]
    shared = {name for owner in bases for name in vars(owner)}
    return dict(sorted(found.items(), key=lambda item: item[0] in shared and item[0] != "n"))


def _guess(default: object) -> type:
    return bool if isinstance(default, bool) else float


def _parts(kind: Any) -> Iterator[Any]:
    """A type, or each member of a union. Any choice of words is `Literal`."""
    origin = typing.get_origin(kind)
    if origin in (typing.Union, types.UnionType):
        for member in typing.get_args(kind):
            yield from _parts(member)
    else:
        yield origin or kind


@functools.cache
def _adapter(kind: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind, config=pydantic.ConfigDict(arbitrary_types_allowed=True))

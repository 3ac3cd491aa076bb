"""Plugins whose state starts afresh in every run: controllers and algorithms."""

import copy
import functools
import inspect
import typing
from collections.abc import Mapping
from typing import Self

import numpy as np

from ioh_lambda.compiler.layout import read_only
from ioh_lambda.errors import InputError
from ioh_lambda.settings import Configurable, annotation


class Stateful(Configurable):
    """Fields with a value in the class body are state. Other arrays are read-only tables."""

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        for name, value in vars(cls).items():
            is_method = callable(getattr(super(cls, cls), name, None)) and name[0] != "_"
            if is_method and not (callable(value) or hasattr(value, "__get__")):
                raise InputError(f"{cls.__name__}.{name} hides a method; give it another name")

    def prepare(self, n: int) -> None:
        """Build tables, in plain Python. This runs once for a problem size, not once a run."""

    def prepared(self, names: Mapping[str, object]) -> Self:
        """A copy as it stands at the start of a run, for a problem with these settings."""
        ready = self.resolved(names)
        state = state_fields(typing.cast(type, type(self)))
        for name in state:
            setattr(ready, name, copy.deepcopy(getattr(ready, name)))
        ready.prepare(typing.cast(int, names["n"]))
        for name, value in vars(ready).items():
            if isinstance(value, np.ndarray) and name not in state:
                setattr(ready, name, read_only(value))
            elif isinstance(value, int) and annotation(type(self), name) is float:
                setattr(ready, name, float(value))
        return ready

    def fresh(self) -> Self:
        """A copy of a prepared object that shares only its settings and tables."""
        twin, settings = copy.copy(self), self.declared_settings()
        for name, value in vars(self).items():
            is_table = isinstance(value, np.ndarray) and not value.flags.writeable
            if not (is_table or name in settings or isinstance(value, int | float)):
                setattr(twin, name, copy.deepcopy(value))
        return twin


@functools.cache
def state_fields(cls: type[Stateful]) -> tuple[str, ...]:
    """The names that have a value in the class body, other than settings, methods and ClassVars."""
    names: dict[str, None] = {}
    for owner in reversed(cls.__mro__):
        annotated = inspect.get_annotations(owner)
        for name, value in vars(owner).items():
            if name.startswith("__") or name in cls.declared_settings():
                continue
            is_code = callable(value) or hasattr(value, "__get__") or inspect.ismodule(value)
            # Compiled code sees only an object's own fields, so a constant is copied all the same.
            is_constant = isinstance(value, int | float | str | tuple)
            shared = "ClassVar" in str(annotated.get(name)) and not is_constant
            if not (is_code or shared or name.startswith("_abc_")):
                names[name] = None
    return tuple(names)

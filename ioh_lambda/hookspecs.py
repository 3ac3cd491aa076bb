"""The hooks that a plugin can implement. None is called inside a run."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from ioh_lambda import Algorithm, Controller, Problem, Result

PROJECT = "ioh_lambda"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def register_controllers() -> "Mapping[str, type[Controller]]":
    """Return controllers for the one generation loop, by the names that `-a` takes."""
    raise NotImplementedError


@hookspec
def register_algorithms() -> "Mapping[str, type[Algorithm]]":
    """Return algorithms with a loop of their own, by the names that `-a` takes."""
    raise NotImplementedError


@hookspec
def register_problems() -> "Mapping[str, type[Problem]]":
    """Return problems, by the names that `-p` takes."""
    raise NotImplementedError


@hookspec
def observe_run(algorithm: str, problem: str, run: int, result: "Result") -> None:
    """Look at a finished run of a study. This is called in the process that started the study."""

"""What a controller's state consists of, and when two states are the same."""

from collections import deque
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any

import numpy as np

from ioh_lambda.compiler.layout import Struct
from ioh_lambda.control.controller import LOOP_SETTINGS, Controller
from ioh_lambda.errors import NotAnalysable
from ioh_lambda.stateful import state_fields

State = tuple[Any, ...]


def changing_fields(prepared: Controller) -> list[str]:
    """The fields that can change. Any number can, whether or not it is declared as state."""
    declared, names = state_fields(type(prepared)), []  # type: ignore[arg-type]
    for name, value in vars(prepared).items():
        if name in LOOP_SETTINGS or isinstance(value, Struct):
            continue
        if isinstance(value, np.ndarray):
            names += [name] * value.flags.writeable
        elif _is_plain(value):
            names.append(name)
        elif name in declared or name not in prepared.declared_settings():
            raise NotAnalysable(f"its field `{name}` is a {type(value).__name__}, not numbers")
    return names


def _is_plain(value: object) -> bool:
    if isinstance(value, list | deque):
        return all(isinstance(item, int | float) for item in value)
    return value is None or isinstance(value, int | float | str | tuple | Enum | np.generic)


def frozen(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return tuple(value.ravel().tolist())
    return tuple(value) if isinstance(value, list | deque) else value


def within_drift(anchors: Sequence[float]) -> Callable[[State], State]:
    """Identify states whose floats agree to ten digits.

    A rule may compare a float with a round number or with a setting, so a value that has drifted
    to one side of such an anchor is kept apart from it.
    """
    seen: dict[tuple[str, int], float] = {}
    by_digits = {f"{anchor:.10g}": anchor for anchor in anchors}

    def identify(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(identify, value))
        if not isinstance(value, float):
            return value
        digits = f"{value:.10g}"
        anchor = by_digits.get(digits, float(digits))
        near = abs(value - anchor) <= 1e-13 * abs(anchor)
        side = int(value > anchor) - int(value < anchor) if near else 2
        return seen.setdefault((digits, side), value)

    return identify

"""The errors that the package raises on purpose."""

import traceback
from pathlib import Path


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""


class RunError(RuntimeError):
    """A problem or a controller misbehaved in the middle of a run."""


class NotAnalysable(InputError):
    """The exact theory does not cover this case. The message says why."""


def described(error: BaseException) -> str:
    """A plugin's own exception in one line, with the place that raised it."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    is_ours = Path(frame.filename).is_relative_to(Path(__file__).parent)
    place = "" if is_ours else f" ({frame.filename}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"

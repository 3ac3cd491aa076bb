"""The errors that the package raises on purpose."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""


class RunError(RuntimeError):
    """A problem or a controller misbehaved in the middle of a run."""


class NotAnalysable(InputError):
    """The exact theory does not cover this case. The message says why."""

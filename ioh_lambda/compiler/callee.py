"""A plugin's object that compiled code can call, whether or not it could be compiled."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from ioh_lambda.compiler.diagnosis import NotCompilable
from ioh_lambda.compiler.layout import Struct
from ioh_lambda.compiler.primitives import call_entry, call_python

logger = logging.getLogger(__name__)

_reported: set[tuple[str, str]] = set()


@dataclass
class Callee(Struct):
    """A compiled entry with the addresses of its two objects, or else a Python callable's `id`.

    Whoever makes one keeps those objects alive.
    """

    code: int = 0
    first: int = 0
    second: int = 0

    @staticmethod
    def python(function: Callable[[], object]) -> "Callee":
        return Callee(first=id(function))

    def call(self) -> None:
        if self.code:
            call_entry(self.code, self.first, self.second)
        else:
            call_python(self.first)


def report_callback(plugin: object, refusal: NotCompilable) -> None:
    """Say once that a plugin runs as plain Python."""
    key = type(plugin).__name__, str(refusal)
    if key not in _reported:
        _reported.add(key)
        logger.warning("%s runs as plain Python, which is slower: %s", *key)

"""A fitness function in the form that compiled algorithms call."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.callee import Callee, report_callback
from ioh_lambda.compiler.diagnosis import NotCompilable
from ioh_lambda.compiler.entry import compile_entry
from ioh_lambda.compiler.layout import Struct, address, clone, mirror

Bits = NDArray[np.int32]

EVALUATE, SCORE, COMMIT = range(3)


class Kernel:
    """Scores a point, and the same point with some bits flipped.

    Only `evaluate` is required. Hold the instance in `read_only` arrays, which runs share. Other
    arrays and all numbers are working state, of which each run gets its own copy.
    """

    def evaluate(self, x: Bits) -> float:
        """The value of x, which becomes the parent. Set up any state that `score` needs."""
        raise NotImplementedError

    def score(self, x: Bits, flips: Bits) -> float:
        """The value of the parent x with these distinct positions flipped. Leave x as it is."""
        flip(x, flips)
        value = self.evaluate(x)
        flip(x, flips)
        return value

    def commit(self, x: Bits, flips: Bits) -> None:
        """Update the state, just before these positions of the parent x are flipped."""

    def __getstate__(self) -> tuple[dict[str, Any], list[str]]:
        """pickle makes every array writable, so the names of the tables go along."""
        arrays = {name: one for name, one in vars(self).items() if isinstance(one, np.ndarray)}
        return vars(self), [name for name, one in arrays.items() if not one.flags.writeable]

    def __setstate__(self, state: tuple[dict[str, Any], list[str]]) -> None:
        fields, tables = state
        vars(self).update(fields)
        for name in tables:
            fields[name].flags.writeable = False


def flip(x: Bits, positions: Bits) -> None:
    for index in range(len(positions)):
        x[np.uint32(positions[index])] ^= 1


@dataclass
class Port(Struct):
    """A question to a kernel, and its answer. The flips are `positions[start:stop]`."""

    x: Bits
    positions: Bits
    request: int = EVALUATE
    start: int = 0
    stop: int = 0
    value: float = 0.0


def _serve(kernel: Any, port: Port) -> None:
    if port.request == SCORE:
        port.value = kernel.score(port.x, port.positions[port.start : port.stop])
    elif port.request == COMMIT:
        kernel.commit(port.x, port.positions[port.start : port.stop])
    else:
        port.value = kernel.evaluate(port.x)


class Scorer:
    """A private copy of a kernel, connected to a port."""

    def __init__(self, kernel: Kernel, x: Bits, positions: int = 0, compiled: bool = True) -> None:
        self.port = mirror(Port(x, np.zeros(positions, np.int32)))
        self._kernel = clone(kernel)
        self.serve: Any = functools.partial(_serve, self._kernel, self.port)
        self.callee = Callee.python(self.serve)
        self.refusal: NotCompilable | None = None
        if compiled:
            self._compile()

    def _compile(self) -> None:
        self._mirrored = mirror(self._kernel)
        try:
            entry = compile_entry(_serve, self._mirrored, self.port)
        except NotCompilable as refusal:
            self.refusal = refusal
            report_callback(getattr(self._kernel, "plugin", self._kernel), refusal)
        else:
            self.callee = Callee(entry.address, address(self._mirrored), address(self.port))
            self.serve = functools.partial(entry.call, self.callee.first, self.callee.second)

    def evaluate(self, x: Any) -> float:
        self.port.x[:] = x
        self.port.request = EVALUATE
        self.serve()
        return self.port.value

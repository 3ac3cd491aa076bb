"""A problem written as one plain function of a bit string."""

import copy
from typing import Any, ClassVar, cast

from ioh_lambda.compiler.layout import Struct, read_only
from ioh_lambda.compiler.primitives import freeze
from ioh_lambda.compiler.survey import STAND_INS
from ioh_lambda.errors import InputError
from ioh_lambda.problems.definition import SizedProblem
from ioh_lambda.problems.kernel import Bits, Kernel
from ioh_lambda.problems.kernel_problem import KernelProblem
from ioh_lambda.stateful import state_fields


class FunctionProblem(SizedProblem, Struct):
    """A problem that needs only `f`, which is compiled if it can be and else called back.

    `f` must give the same value for the same x: a copy of the parent is not evaluated again.
    """

    maximise: ClassVar[bool] = True

    def f(self, x: Bits) -> float:
        """The value of x, a read-only array of n zeros and ones that is reused after the call."""
        raise NotImplementedError

    def prepare(self, instance: int) -> None:
        """Build the tables that `f` reads, in plain Python. This runs once for an instance."""

    def optimum(self) -> float | None:
        """The best value, if it is known. This is called after `prepare`."""
        return None

    def build(self, instance: int) -> KernelProblem:
        if type(self).f is FunctionProblem.f:
            raise InputError(f"{type(self).__name__} has no `f` method")
        ready = copy.copy(self)
        # Compiled code sees an object's own fields, and not those of its class.
        for name in state_fields(cast(Any, type(self))):
            setattr(ready, name, copy.copy(getattr(ready, name)))
        ready.prepare(instance)
        return KernelProblem(_Function(ready), self.n, instance, ready.maximise, ready.optimum())


class _ReadOnly:
    """`_ReadOnly(x)` is a read-only view of x, in plain and in compiled code."""

    def __new__(cls, x: Bits) -> Any:
        return read_only(x)


def _frozen(x: Bits) -> Any:
    return freeze(x)


STAND_INS[_ReadOnly] = cast(Any, _frozen)


class _Function(Kernel):
    compiled_as = "the problem's function"

    def __init__(self, plugin: FunctionProblem) -> None:
        self.plugin: Any = plugin

    def evaluate(self, x: Bits) -> float:
        return float(self.plugin.f(_ReadOnly(x)))

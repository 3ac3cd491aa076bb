"""Our problems in ioh's own registry."""

import copy
import functools
import threading
from typing import Any

import ioh

from ioh_lambda import registry
from ioh_lambda.errors import InputError
from ioh_lambda.problems.definition import Problem
from ioh_lambda.problems.kernel import Bits
from ioh_lambda.problems.kernel_problem import KernelProblem

_registered: dict[str, str] = {}


def register(spec: registry.Given, name: str | None = None) -> int:
    """Let `ioh.get_problem` and `ioh.Experiment` find a problem, and return its id.

    Its class is `ioh.ProblemClass.INTEGER`. ioh's dimension and instance replace the spec's `n`
    and `instance`. The name defaults to the one in logs, such as "jump_k4".
    """
    origin = Problem.configured(spec)
    first = origin.create(origin.instance_for(1))
    if not isinstance(first, KernelProblem):
        raise InputError(f"{registry.label(spec)} is one of ioh's own, which it finds already")
    name, meta = name or origin.function_name(), first.meta_data
    if _registered.get(name, origin.function_key()) != origin.function_key():
        raise InputError(f"{name!r} is registered with other settings: give another name=")
    family = _Family(spec, origin)
    try:
        wrapped = ioh.wrap_problem(
            family.evaluate,
            name,
            ioh.ProblemClass.INTEGER,
            meta.n_variables,
            meta.instance,
            meta.optimization_type,
            transform_variables=family.select,
            calculate_objective=family.optimum,
        )
    except ValueError as error:
        raise InputError(f"cannot register {name!r}: {error}") from None
    _registered[name] = origin.function_key()
    return int(wrapped.meta_data.problem_id)


class _Family:
    """All sizes and instances of a problem, behind the callbacks that ioh takes."""

    def __init__(self, spec: registry.Given, origin: Problem) -> None:
        self._spec, self._origin = spec, origin
        self._member = functools.lru_cache(maxsize=32)(self._create)
        self._selected = threading.local()

    def _create(self, instance: int, n: int) -> Any:
        origin = self._origin
        if getattr(origin, "n", None) not in (None, n):
            resized = copy.copy(registry.configure("problem", self._spec))
            vars(resized)["n"] = n
            origin = Problem.configured(resized)
        built = origin.create(instance)
        if (size := built.meta_data.n_variables) != n:
            raise InputError(f"{built.meta_data.name} has {size} bits: give that as the dimension")
        return built

    def optimum(self, instance: int, n: int) -> tuple[Any, float]:
        best = self._member(instance, n).optimum
        return best.x, best.y

    def select(self, x: Bits, instance: int) -> Bits:
        """ioh tells the instance only to this transformation, just before each evaluation."""
        self._selected.member = self._member(instance, len(x))
        return x

    def evaluate(self, x: Bits) -> float:
        return float(self._selected.member.evaluate(x))

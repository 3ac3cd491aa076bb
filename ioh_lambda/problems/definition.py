"""The base class of problem plugins: settings, and the ioh problem that they describe."""

import re
from typing import Any, Self, cast

from ioh_lambda import registry
from ioh_lambda.errors import InputError
from ioh_lambda.problems.kernel_problem import KernelProblem
from ioh_lambda.settings import Configurable, setting

LARGEST_N = 10**7

# ioh's own ids are 1-2308 and 10001 upward.
FIRST_ID = 3001

_ids: dict[str, int] = {}

# ioh's own problems take neither attributes nor weak references, so one with a goal is kept here.
_origins: dict[int, tuple[object, "Problem"]] = {}


class Problem(Configurable):
    """A family of problems. Declare its settings with `setting(...)` and write `build`."""

    target: float | None = setting(None, doc="the value that counts as solved")
    stop_at: float | None = setting(None, doc="a parent with this value ends the run unsolved")

    def build(self, instance: int) -> Any:
        """Return one instance, as an ioh problem."""
        raise NotImplementedError

    def instance_for(self, run: int) -> int:
        """The instance that a run meets. Runs count from 1."""
        return 1

    @classmethod
    def configured(cls, given: registry.Given) -> Self:
        """The problem that a spec, a class or an instance stands for, with checked settings."""
        unchecked = cast(Self, registry.configure("problem", given))
        try:
            return unchecked.resolved({})
        except InputError as error:
            raise InputError(f"{registry.label(given)}: {error}") from None

    def create(self, instance: int) -> Any:
        """Build an instance. One of ours gets a name and an id that tell its settings apart."""
        built = self.build(instance)
        if isinstance(built, KernelProblem):
            built.origin = self
            built.set_name(self.function_name())
            built.set_id(_ids.setdefault(self.function_key(), FIRST_ID + len(_ids)))
        return built

    def function_key(self) -> str:
        """What IOHanalyzer may pool as one function: all sizes and instances, and nothing else."""
        return registry.canonical(self, without=("n", "instance"))

    def function_name(self) -> str:
        """The function's name in logs, such as `jump_k4`. It is safe in a file name."""
        declared = self.declared_settings()
        parts = [
            f"{name}{getattr(value, 'name', value)}"
            for name in declared
            if name not in ("n", "instance")
            and (value := getattr(self, name)) != declared[name].default
        ]
        text = "_".join([registry.installed().name_of(type(self)), *parts])
        return re.sub(r"[^A-Za-z0-9_.-]+", "-", text)[:80].rstrip("-.")


class SizedProblem(Problem):
    """A problem whose number of bits is the setting `n`."""

    n: int = setting(at_least=1, at_most=LARGEST_N, doc="the number of bits")


def problem(spec: registry.Given) -> Any:
    """The ioh problem that a spec such as "jump:n=40,k=4" describes."""
    origin = Problem.configured(spec)
    built = origin.create(origin.instance_for(1))
    has_goal = origin.target is not None or origin.stop_at is not None
    if has_goal and not isinstance(built, KernelProblem):
        _origins[id(built)] = built, origin
    return built


def origin_of(built: object) -> Problem | None:
    """The settings that an ioh problem was made from, if we made it."""
    if isinstance(built, KernelProblem):
        return built.origin
    return _origins[id(built)][1] if id(built) in _origins else None

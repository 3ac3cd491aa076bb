"""An ioh problem whose fitness is a kernel."""

import functools
import math
from typing import TYPE_CHECKING, Any, cast

import ioh
import numpy as np
from numpy.typing import ArrayLike

from ioh_lambda.errors import InputError
from ioh_lambda.problems.kernel import Bits, Kernel, Scorer

if TYPE_CHECKING:
    from ioh_lambda.problems.definition import Problem

# ioh enters every subclass in its registry, as a shell that it cannot create again.
_REGISTRY_NAME = "ioh-lambda"


class KernelProblem(ioh.problem.IntegerSingleObjective):  # type: ignore[misc]
    """A problem that anyone's algorithm can call, and that ours score through its kernel.

    `optimum` is the best value, if it is known, and `optimum_x` a point that has it. `target` is
    the value that counts as solved, where that is not the optimum.
    """

    def __init__(
        self,
        kernel: Kernel,
        n: int,
        instance: int = 1,
        maximise: bool = True,
        optimum: float | None = None,
        optimum_x: ArrayLike | None = None,
        target: float | None = None,
    ) -> None:
        unknown = math.inf if maximise else -math.inf
        x = np.zeros(n, np.int32) if optimum_x is None else np.asarray(optimum_x, np.int32)
        solution = ioh.IntegerSolution(x.tolist(), unknown if optimum is None else optimum)
        bounds = ioh.IntegerBounds(n, 0, 1)
        super().__init__(_REGISTRY_NAME, n, instance, not maximise, bounds, [], solution)
        self.set_name(type(kernel).__name__)
        self._arguments = kernel, n, instance, maximise, optimum, optimum_x, target
        self.kernel = kernel
        self.target = optimum if target is None else target
        self.origin: Problem | None = None
        # ioh keeps no reference to a logger, and crashes once that is collected.
        self._logger: object = None
        self._inverted = False
        self._unseen = 0

    def numbered(self, instance: int) -> "KernelProblem":
        """A new problem with the same kernel and another instance number."""
        kernel, n, _, *rest = self._arguments
        return KernelProblem(kernel, n, instance, *cast(Any, rest))

    @functools.cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.kernel, np.zeros(self.meta_data.n_variables, np.int32))

    def evaluate(self, x: Bits) -> float:
        # Kernels index tables by bits without checking them.
        if np.bitwise_or.reduce(x) & ~1:
            raise InputError(f"{self.meta_data.name} takes only zeros and ones")
        return self._scorer.evaluate(x)

    @property
    def needs_every_evaluation(self) -> bool:
        """Whether ioh does more with an evaluation than the kernel does."""
        return self._logger is not None or self._inverted or self.constraints.n() > 0

    def account_for(self, evaluations: int, best: Bits, last: Bits) -> None:
        """Bring `state` up to date after a run that used the kernel."""
        shown = [best] if last is best else [best, last]
        for x in shown:
            self(x)
        self._unseen += evaluations - len(shown)

    @property
    def state(self) -> Any:
        return _State(super().state, self._unseen) if self._unseen else super().state

    def reset(self) -> None:
        self._unseen = 0
        super().reset()

    def attach_logger(self, logger: Any, /) -> None:
        super().attach_logger(logger)
        self._logger = logger

    def detach_logger(self) -> None:
        super().detach_logger()
        self._logger = None

    def invert(self) -> None:
        super().invert()
        self._inverted = not self._inverted
        self.target = None if self.target is None else -self.target

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.meta_data.name, self.meta_data.problem_id, self.origin, self._inverted
        return KernelProblem, self._arguments, state

    def __setstate__(self, state: tuple[str, int, "Problem | None", bool]) -> None:
        name, number, self.origin, inverted = state
        self.set_name(name)
        self.set_id(number)
        if inverted:
            self.invert()


class _State:
    """ioh's state, with the evaluations that did not pass through ioh counted in."""

    def __init__(self, state: ioh.IntegerState, unseen: int) -> None:
        self._state = state
        self.evaluations = state.evaluations + unseen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._state, name)

    def __repr__(self) -> str:
        return repr(self._state).replace(str(self._state.evaluations), str(self.evaluations), 1)

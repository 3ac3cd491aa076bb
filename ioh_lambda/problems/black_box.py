"""Any Python callable on a point, such as an ioh problem, as a kernel."""

from collections.abc import Callable

from ioh_lambda.compiler.primitives import call_objective
from ioh_lambda.problems.kernel import Bits, Kernel


class BlackBox(Kernel):
    """Calls the function on one reused array, which must be the x that the kernel is given."""

    compiled_as = "the call into ioh"

    def __init__(self, function: Callable[[Bits], float], x: Bits) -> None:
        # Calling an object looks this method up and packs the argument in a tuple, every time.
        call = function.__call__  # type: ignore[operator]
        self.alive = [call, x]
        self.function, self.argument = id(call), id(x)

    def evaluate(self, x: Bits) -> float:
        value: float = call_objective(self.function, self.argument)
        return value

"""One parent on the loop: a controller, a task and the route between them."""

import functools
from typing import Any

import numpy as np

from ioh_lambda.compiler.entry import compile_entry
from ioh_lambda.compiler.layout import address, memory, mirror
from ioh_lambda.control.randomness import SEED_BYTES, Random
from ioh_lambda.engine import state
from ioh_lambda.engine.bits import BitsRun
from ioh_lambda.engine.counts import CountsRun
from ioh_lambda.engine.loop import advance
from ioh_lambda.engine.sampling import CountLaw
from ioh_lambda.engine.steering import Steering
from ioh_lambda.engine.tally import Tally
from ioh_lambda.problems.black_box import BlackBox
from ioh_lambda.problems.kernel import Bits, Scorer
from ioh_lambda.problems.task import Task
from ioh_lambda.problems.unitation import Unitation
from ioh_lambda.theory.factorials import log_factorials

# Variation, ties, the controller and fast-forward.
STREAM_BYTES = 4 * SEED_BYTES

_ZERO_FLIPS = {"allow": state.ALLOW, "resample": state.RESAMPLE, "shift": state.SHIFT}


def connect(task: Task, positions: int = 0, compiled: bool = True) -> Scorer:
    """A scorer for the task's kernel, or else for its calls."""
    # Dense mutations flip x a vector at a time, which is slower across two cache lines.
    padded = np.zeros(task.n + 16, np.int32)
    x = padded[-padded.ctypes.data % 64 // 4 :][: task.n]
    return Scorer(task.kernel or BlackBox(task.problem, x), x, positions, compiled)


class Runner:
    """A `Run` with all that it points to. The route is counts wherever that is exact."""

    def __init__(
        self, steering: Steering, task: Task, tally: Tally, index: int, start: Bits | None
    ) -> None:
        rules, n, kernel = steering.prepared, task.n, task.kernel
        # Counts forget which bits are set, which matters only if the start point is special.
        table = kernel.table if type(kernel) is Unitation and start is None else None
        self.steering, self._start, self.on_counts = steering, start, table is not None
        self._scorer = connect(task, 0 if self.on_counts else 4 * n, compiled=not self.on_counts)
        start_ones = state.UNIFORM if rules.start_ones is None else rules.start_ones
        logs = log_factorials(n)
        shared: dict[str, Any] = {
            "n": n,
            "index": index,
            "link": steering.link,
            "controller": steering.callee,
            "port": self._scorer.port,
            "variation": Random(),
            "tie_breaking": Random(),
            "mutation_law": CountLaw(logs),
            "best_x": np.zeros(n, np.int32),
            "zero_flips": _ZERO_FLIPS[rules.zero_flips],
            "charge_copies": rules.charge_copies,
            "mutant_competes": rules.best_mutant == "compete",
            "keep_copies": rules.parent_copies == "keep",
            "start_ones": start_ones if start is None else state.GIVEN_POINT,
        }
        self.run: state.Run = mirror(
            CountsRun(
                **shared,
                table=table,
                handicap=np.array([0, 0 if shared["keep_copies"] else -np.inf]),
                ones_law=CountLaw(logs),
                zeros_law=CountLaw(logs),
            )
            if table is not None
            else BitsRun(
                **shared,
                kernel=self._scorer.callee,
                black_box=kernel is None,
                crossover_law=CountLaw(logs),
                stale=np.zeros(n, np.int32),
                mask=np.zeros(-(-n // 64), np.uint64),
            )
        )
        self.entry = compile_entry(advance, self.run, tally)
        self.advance = functools.partial(self.entry.call, address(self.run), address(tally))
        self._memory = memory(self.run)
        self._blank = bytes(self._memory)
        streams = self.run.variation, self.run.tie_breaking
        self._streams = [memory(stream) for stream in streams]

    def begin(self, entropy: bytes) -> None:
        self._memory[:] = self._blank
        for number, stream in enumerate(self._streams):
            stream[:] = entropy[number * SEED_BYTES : (number + 1) * SEED_BYTES]
        if self._start is not None:
            self.run.port.x[:] = self._start
        self.steering.begin(entropy[2 * SEED_BYTES : 3 * SEED_BYTES])

    def points(self) -> tuple[Bits, Bits]:
        """The best and the last point of a run that is over. The arrays are reused."""
        if self.run.stage != state.FINISH:
            self.run.stage = state.FINISH
            self.advance()
        return self.run.best_x, self.run.port.x

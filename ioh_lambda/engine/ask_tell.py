"""The loop turned inside out, for an objective that is evaluated elsewhere."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from ioh_lambda.compiler.layout import Snapshot
from ioh_lambda.engine.result import Result
from ioh_lambda.engine.search import Search
from ioh_lambda.errors import InputError
from ioh_lambda.problems.kernel import Bits
from ioh_lambda.problems.task import Task

_MOST_BITS_ASKED = 2**24


class AskTell:
    """Hands out points with `ask` and takes their values with `tell`.

    The points of a phase do not depend on each other's values. So `ask` runs the loop ahead with
    placeholder values and takes that back, and `tell` runs the same stretch with the real ones.
    """

    def __init__(
        self,
        begin: Callable[[Task], Search],
        n: int,
        maximise: bool,
        target: float | None,
        batch: int,
    ) -> None:
        self._batch = min(batch, max(_MOST_BITS_ASKED // n, 1))
        self._placeholder = -math.inf if maximise else math.inf
        self._asked: list[Bits] = []
        self._told: Iterator[float] | None = None
        self._search = begin(Task(self._value, "the objective", n, 1, maximise, target))
        self._run, self._tally = self._search.runners[0].run, self._search.ledger.tally
        self._before = Snapshot(self._run, self._tally)

    @property
    def finished(self) -> bool:
        """Whether the target is reached or the budget is spent."""
        return self._tally.evaluations >= self._tally.budget

    def ask(self) -> Bits:
        """The next points, one in each row. Until `tell`, asking again gives the same ones."""
        if self.finished:
            raise InputError("the run is finished; read its result")
        while not self._asked:
            self._before.save()
            self._advance(self._batch, one_phase=True)
            if self._asked:
                self._before.restore()
            else:  # The rest of the phase was free copies.
                self._advance(0, one_phase=False)
        return np.array(self._asked)

    def tell(self, values: ArrayLike) -> None:
        """Give the values of the points that were asked, in their order."""
        if not self._asked:
            raise InputError("there are no points to tell of: call ask first")
        told = np.asarray(values, float).ravel()
        if len(told) != len(self._asked):
            raise InputError(f"expected {len(self._asked)} values, not {len(told)}")
        if np.isnan(told).any():
            raise InputError(f"value {np.isnan(told).argmax()} is NaN")
        self._asked, self._told = [], iter(told.tolist())
        try:
            self._advance(len(told), one_phase=False)
        finally:
            self._told = None

    @property
    def result(self) -> Result:
        """The run so far."""
        if self._tally.evaluations == 0:
            raise InputError("no value has been told yet")
        self._before.save()
        result = self._search.result()
        self._before.restore()
        return result

    def _advance(self, evaluations: int, one_phase: bool) -> None:
        tally = self._tally
        tally.pause_at = min(tally.evaluations + evaluations, tally.budget)
        self._run.pause_after_phase = one_phase
        self._search.advance()

    def _value(self, x: Bits) -> float:
        if self._told is not None:
            return next(self._told)
        self._asked.append(x.copy())
        return self._placeholder

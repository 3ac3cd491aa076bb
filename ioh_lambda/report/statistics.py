"""Statistics of one algorithm's runtimes, of which some may be censored."""

import math

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 2000
_DRAWS_AT_ONCE = 2**21


class Runtimes:
    """An unsolved run is censored: it would have needed more than its evaluations."""

    def __init__(self, evaluations: ArrayLike, solved: ArrayLike) -> None:
        # Doubles, since a sum of counts near 2^62 would overflow.
        self.evaluations, self.solved = np.asarray(evaluations, float), np.asarray(solved, bool)
        self.runs, self.successes = len(self.solved), int(self.solved.sum())

    @property
    def is_censored(self) -> bool:
        return self.successes < self.runs

    @property
    def ert(self) -> float:
        """The expected running time: all evaluations over the number of successes."""
        return float(self.evaluations.sum()) / self.successes if self.successes else math.inf

    @property
    def mean(self) -> float:
        """A lower bound if any run is censored."""
        return float(self.evaluations.mean())

    def standing(self, mean_best: float, maximise: bool) -> tuple[float, float]:
        """What orders algorithms, the best first: the ERT, and then the best value found."""
        return self.ert, -mean_best if maximise else mean_best

    def quantile(self, share: float) -> tuple[float, bool]:
        """A quantile, interpolated as NumPy does, and whether it is only a lower bound.

        It is exact if it would be the same however long the unsolved runs had gone on.
        """
        value = float(np.quantile(self.evaluations, share))
        if not self.is_censored:
            return value, False
        last_used = math.ceil(round(share * (self.runs - 1), 9))
        stopped_at = self.evaluations[~self.solved].min()
        return value, bool((self.evaluations[self.solved] <= stopped_at).sum() <= last_used)

    def ert_interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """The percentile bootstrap interval of the ERT. The same runs give the same interval.

        Its upper end is infinite if enough resamples hold no success.
        """
        if not self.successes:
            return math.inf, math.inf
        if self.runs == 1:
            return math.nan, math.nan
        rng, erts = np.random.default_rng(0), []
        at_once = max(1, _DRAWS_AT_ONCE // self.runs)
        for done in range(0, RESAMPLES, at_once):
            picks = rng.integers(self.runs, size=(min(at_once, RESAMPLES - done), self.runs))
            successes = self.solved[picks].sum(axis=1) if self.is_censored else self.runs
            with np.errstate(divide="ignore"):
                erts.append(self.evaluations[picks].sum(axis=1) / successes)
        tails = (1 - confidence) / 2, (1 + confidence) / 2
        low, high = np.quantile(np.concatenate(erts), tails, method="inverted_cdf")
        return float(low), float(high)

"""How long stagnation detectors wait. In logarithms, because the answers outgrow a double."""

import math


def log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def more_than(log_threshold: float) -> float:
    """The first count above a threshold, as a step's patience."""
    if log_threshold > math.log(2.0**62):
        return math.inf
    return math.floor(math.exp(log_threshold)) + 1.0


def rajabi_witt(n: int, strength: float, R: float) -> float:
    """The patience for the threshold 2 (en/r)^r ln(nR)."""
    return more_than(math.log(2 * math.log(n * R)) + strength * (1 + math.log(n / strength)))

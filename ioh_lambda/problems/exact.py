"""Real weights as whole multiples of one unit, so that a running sum never drifts."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ioh_lambda.errors import InputError

Integers = NDArray[np.int64]

# A double holds every whole number below this.
EXACT_BELOW = 2**53

# Below this, two sums that differ still differ after the division by the scale.
_SCALED_BITS = 52
_MOST_DECIMALS = 22
_SMALLEST_SUM = 1e-280


class FixedPoint(NamedTuple):
    """The numbers `units / scale`."""

    units: Integers
    scale: float


def fixed_point(weights: ArrayLike) -> FixedPoint:
    """Whole numbers and short decimals are kept exactly, so 0.1 + 0.2 ties with 0.3.

    Other weights are rounded once, each by at most 2^-52 of the sum of their magnitudes.
    """
    values = np.asarray(weights, float)
    if not np.isfinite(values).all():
        raise InputError("the weights must be finite numbers")
    largest = float(np.abs(values).max(initial=0))
    total = float(np.abs(values).sum()) if largest < EXACT_BELOW else largest
    require_exact(total)
    for decimals in range(_MOST_DECIMALS + 1):
        scale = 10.0**decimals
        if decimals and total * scale >= 2**_SCALED_BITS:
            break
        # A few weights rule out most scales, without a pass over all of them.
        if _on_grid(values[:16], scale) and _on_grid(values, scale):
            return FixedPoint(np.rint(values * scale).astype(np.int64), scale)
    if total < _SMALLEST_SUM:
        raise InputError(f"the weights add up to less than {_SMALLEST_SUM}: scale them up")
    scale = 2.0 ** (_SCALED_BITS - math.frexp(total)[1])
    return FixedPoint(np.rint(values * scale).astype(np.int64), scale)


def require_exact(largest: float) -> None:
    if largest >= EXACT_BELOW:
        raise InputError("the values reach 2^53, from where a double cannot hold them exactly")


def _on_grid(values: NDArray[np.float64], scale: float) -> bool:
    return bool((np.rint(values * scale) / scale == values).all())

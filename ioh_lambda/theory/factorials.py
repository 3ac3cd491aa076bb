"""The table that exact laws and samplers share."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.layout import read_only


@functools.lru_cache(maxsize=8)
def log_factorials(n: int) -> NDArray[np.float64]:
    """ln(i!) for i in 0..n."""
    table: NDArray[np.float64] = read_only(
        np.fromiter(map(math.lgamma, range(1, n + 2)), float, n + 1)
    )
    return table

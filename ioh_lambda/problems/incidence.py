"""For each bit, the terms that it occurs in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.layout import read_only

# Unsigned, because compiled code tests every signed index for being negative.
Indices = NDArray[np.uint32]


def by_position(n: int, positions: NDArray[Any], items: NDArray[Any]) -> tuple[Indices, Indices]:
    """Group 32-bit items by position: i has `grouped[starts[i] : starts[i + 1]]`."""
    # Sorting numbers is several times faster than `argsort`, and needs no second array.
    keys = positions.astype(np.uint64)
    keys <<= 32
    keys |= items
    keys.sort()
    starts = np.searchsorted(keys, np.arange(n + 1, dtype=np.uint64) << 32)
    return read_only(starts, np.uint32), read_only(keys.astype(np.uint32))

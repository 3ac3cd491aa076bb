"""Large subsets of positions as bit masks, drawn and applied a word at a time. Compiled only."""

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.compiler.entry import out_of_line
from ioh_lambda.compiler.primitives import count_ones, lowest_one
from ioh_lambda.control.randomness import Random
from ioh_lambda.engine.sampling import below
from ioh_lambda.problems.kernel import Bits

Mask = NDArray[np.uint64]

_DIGITS = 6
_ONE = np.uint64(1)


def is_dense(n: int, size: int) -> bool:
    """Whether a mask is cheaper than choosing positions one by one."""
    return size >= 64 and 16 * size >= n


@out_of_line
def draw_mask(rng: Random, mask: Mask, n: int, size: int) -> None:
    """Set a uniform subset of `size` of the first n bits.

    Independent bits give about the right number. Setting or clearing uniform ones until it is
    exact treats all positions alike, so the subset is uniform.
    """
    wanted = min(size, n - size)
    tail = ~np.uint64(0) >> (-n & 63)
    count = _fill(rng, mask, (wanted << _DIGITS) // n, tail)
    surplus = np.uint64(count > wanted)
    missing = abs(count - wanted)
    while missing:
        position = below(rng, n)
        word = mask[np.uint64(position >> 6)]
        changes = (word >> (position & 63) & _ONE) ^ surplus ^ _ONE
        mask[np.uint64(position >> 6)] = word ^ (changes << (position & 63))
        missing -= np.int64(changes)  # type: ignore[assignment]
    if wanted != size:
        for index in range(len(mask)):
            mask[index] = ~mask[index]
        mask[-1] &= tail


def _fill(rng: Random, mask: Mask, numerator: int, tail: np.uint64) -> int:
    """Set each bit with the chance numerator/64, one binary digit at a time. Return how many."""
    count, first = 0, lowest_one(np.uint64(numerator | 1 << _DIGITS))
    for index in range(len(mask)):
        word = np.uint64(0)
        for digit in range(first, _DIGITS):
            word = word | rng.word() if numerator >> digit & 1 else word & rng.word()
        mask[index] = word & tail if index == len(mask) - 1 else word
        count += count_ones(mask[index])
    return count


@out_of_line
def flip_mask(x: Bits, mask: Mask) -> None:
    for index in range(len(mask)):
        word, part = mask[index], x[64 * index : 64 * index + 64]
        for bit in range(len(part)):
            part[bit] ^= np.int32(word >> bit & _ONE)


@out_of_line
def list_mask(mask: Mask, positions: Bits, start: int) -> None:
    """Write the set bits' positions in rising order, which also suits a kernel's caches."""
    for index in range(len(mask)):
        word = mask[index]
        while word:
            positions[np.uint64(start)] = 64 * index + lowest_one(word)
            word &= word - _ONE
            start += 1

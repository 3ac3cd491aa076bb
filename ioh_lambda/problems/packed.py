"""Small formulas and spin glasses with equal weights, scored 256 terms at a time."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ioh_lambda.compiler.layout import read_only
from ioh_lambda.compiler.primitives import LANE_WORDS, count_union, load_lanes, xor_lanes
from ioh_lambda.problems.exact import Integers
from ioh_lambda.problems.kernel import Bits, Kernel

PLANES = 3

_BLOCK_TERMS = 64 * LANE_WORDS
_BLOCK_WORDS = PLANES * LANE_WORDS

# An evaluation takes a step for each block. Beyond this, few flips are faster term by term.
_MOST_TERMS = 8 * _BLOCK_TERMS


def fits_packed(n: int, terms: int) -> bool:
    return 0 < terms <= _MOST_TERMS and n <= _MOST_TERMS


class Packed(Kernel):
    """(offset + unit · the number of true terms) / scale.

    A term is true if one of its three slots is, and a slot is a parity of bits: a literal of a
    clause, or the two ends of an edge. Slot s of term t has the number 3t + s. `at_zeros` holds
    the slots at the all-zeros point, and flipping `positions[i]` toggles `slots[i]`.
    """

    def __init__(
        self,
        n: int,
        at_zeros: NDArray[np.bool_],
        positions: ArrayLike,
        slots: Integers,
        offset: int,
        unit: int,
        scale: float = 1.0,
    ) -> None:
        self.offset, self.unit, self.scale = offset, unit, scale
        self.width = -(-len(at_zeros) // _BLOCK_TERMS) * _BLOCK_WORDS
        rows = np.zeros((n + 1, self.width), np.uint64)
        _toggle_slots(rows, positions, slots)
        _toggle_slots(rows, n, np.flatnonzero(at_zeros))
        self.toggles, self.at_zeros = read_only(rows[:n].ravel()), read_only(rows[n])
        self.slots = np.zeros(self.width, np.uint64)

    def evaluate(self, x: Bits) -> float:
        for word in range(self.width):
            self.slots[word] = self.at_zeros[word]
        for position in range(len(x)):
            if x[position]:
                self.toggle(position)
        return self.score(x, x[:0])

    def score(self, x: Bits, flips: Bits) -> float:
        slots, toggles, true_terms, block = self.slots, self.toggles, 0, 0
        while block < self.width:
            first = load_lanes(slots, block)
            second = load_lanes(slots, block + LANE_WORDS)
            third = load_lanes(slots, block + 2 * LANE_WORDS)
            for index in range(len(flips)):
                at = flips[index] * self.width + block
                first = xor_lanes(first, load_lanes(toggles, at))
                second = xor_lanes(second, load_lanes(toggles, at + LANE_WORDS))
                third = xor_lanes(third, load_lanes(toggles, at + 2 * LANE_WORDS))
            true_terms += count_union(first, second, third)
            block += _BLOCK_WORDS
        return (self.offset + self.unit * true_terms) / self.scale

    def commit(self, x: Bits, flips: Bits) -> None:
        for index in range(len(flips)):
            self.toggle(flips[index])

    def toggle(self, position: int) -> None:
        slots, row = self.slots, self.toggles[position * self.width :]
        for word in range(len(slots)):
            slots[word] ^= row[word]


def _toggle_slots(rows: NDArray[np.uint64], row: ArrayLike, slots: Integers) -> None:
    term, plane = np.divmod(slots, PLANES)
    block, bit = np.divmod(term, _BLOCK_TERMS)
    word = block * _BLOCK_WORDS + plane * LANE_WORDS + bit // 64
    np.bitwise_xor.at(rows, (np.asarray(row), word), 1 << (bit % 64).astype(np.uint64))

"""Expected sums over a Markov chain, by eliminating states without ever subtracting.

This is the method of Grassmann, Taksar and Heyman, in logarithms: an exit with a chance of 1e-3000
is as accurate as any other.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from ioh_lambda.errors import NotAnalysable
from ioh_lambda.theory.offspring import Floats

K = TypeVar("K", bound=Hashable)

_MOST_UPDATES = 5_000_000


@dataclass
class Row(Generic[K]):
    """value = gain + Σ moves[other]·value[other], where `exit` is what the moves leave of 1."""

    gain: Floats
    exit: float = -math.inf
    moves: dict[K, float] = field(default_factory=dict)

    def add_move(self, other: K, log_chance: float) -> None:
        if log_chance > -math.inf:
            self.moves[other] = log_add(self.moves.get(other, -math.inf), log_chance)

    def add_gain(self, gain: Floats) -> None:
        self.gain = np.logaddexp(self.gain, gain)


def log_add(a: float, b: float) -> float:
    low, high = min(a, b), max(a, b)
    return high if low == -math.inf else high + math.log1p(math.exp(low - high))


def solve(rows: Mapping[K, Row[K]]) -> dict[K, Floats]:
    """The logarithm of each state's value. A positive gain without any exit adds up to infinity."""
    sources: dict[K, dict[K, None]] = defaultdict(dict)
    for key, row in rows.items():
        for other in row.moves:
            sources[other][key] = None
    updates = 0
    for key, row in rows.items():
        _leave(key, row)
        for other in row.moves:
            del sources[other][key]
        for source in sources.pop(key, {}):
            if source != key:
                _bypass(rows[source], key, row)
                for other in row.moves:
                    sources[other][source] = None
                updates += len(row.moves)
        if updates > _MOST_UPDATES:
            raise NotAnalysable("its states are too many and too closely connected")
    values: dict[K, Floats] = {}
    for key, row in reversed(list(rows.items())):
        for other, log_chance in row.moves.items():
            row.add_gain(log_chance + values[other])
        values[key] = row.gain
    return values


def _leave(key: K, row: Row[K]) -> None:
    """Condition a row on leaving its own state."""
    row.moves.pop(key, None)
    leaving = row.exit
    for log_chance in row.moves.values():
        leaving = log_add(leaving, log_chance)
    if leaving == -math.inf:
        row.gain, row.exit = np.where(row.gain > -math.inf, math.inf, row.gain), 0.0
        return
    row.gain, row.exit = row.gain - leaving, row.exit - leaving
    for other in row.moves:
        row.moves[other] -= leaving


def _bypass(source: Row[K], key: K, row: Row[K]) -> None:
    through = source.moves.pop(key)
    source.add_gain(through + row.gain)
    source.exit = log_add(source.exit, through + row.exit)
    for other, log_chance in row.moves.items():
        source.add_move(other, through + log_chance)

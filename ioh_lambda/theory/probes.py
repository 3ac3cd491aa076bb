"""Stand-ins for an outcome and for `rng` that show what a controller depends on."""

import math
from typing import Any, NoReturn

from ioh_lambda.control.randomness import Distribution
from ioh_lambda.errors import NotAnalysable


class Unread(BaseException):
    """Not an Exception, so that a controller's own `except` does not swallow it."""

    def __init__(self, name: str) -> None:
        self.name = name


class PartialOutcome:
    """An outcome that reveals which of its other fields a controller reads."""

    def __init__(self, known: dict[str, Any]) -> None:
        vars(self).update(known)

    def __getattr__(self, name: str) -> NoReturn:
        raise Unread(name)


class EveryDraw:
    """Stands in for `rng`, and takes each sequence of finite draws in turn, like an odometer."""

    def __init__(self, most_paths: int) -> None:
        self._most_paths, self._paths = most_paths, 0
        self._choices: list[int] = []
        self._sizes: list[int] = []
        self.chance = 1.0

    def next_path(self) -> bool:
        while self._choices and self._choices[-1] + 1 == self._sizes[len(self._choices) - 1]:
            self._choices.pop()
        if self._choices:
            self._choices[-1] += 1
        elif self._paths:
            return False
        self._paths += 1
        self._sizes, self.chance = [], 1.0
        return True

    def _choose(self, size: int) -> int:
        self._sizes.append(size)
        if max(math.prod(self._sizes), self._paths) > self._most_paths:
            raise NotAnalysable(f"one step's draws have more than {self._most_paths:,} results")
        if len(self._choices) < len(self._sizes):
            self._choices.append(0)
        return self._choices[len(self._sizes) - 1]

    def draw(self, distribution: Distribution) -> Any:
        choice = self._choose(len(distribution.values))
        self.chance *= float(distribution.probabilities[choice])
        return distribution.values[choice].item()

    def integers(self, low: int, high: int) -> int:
        self.chance /= high - low
        return low + self._choose(high - low)

    def __getattr__(self, name: str) -> NoReturn:
        raise NotAnalysable(f"rng.{name} is no draw from a finite table")

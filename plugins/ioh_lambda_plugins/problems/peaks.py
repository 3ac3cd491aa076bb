"""Jansen and Zarges' multimodal functions. Section 8.3 of Hevia Fajardo and Sudholt (2022)."""

from typing import ClassVar

from ioh_lambda import InputError, KernelProblem, SizedProblem, setting
from ioh_lambda.problems import Draws, InstancedProblem, peaks_problem

_MOST_BITS = 10**9


class NearestPeak(InstancedProblem, SizedProblem):
    """The weight a·(n − H(x, p)) + b of the nearest peak p; among equally near ones, the largest.

    Each instance draws the positions of each peak's ones.
    """

    peaks: list[list[float]] = setting(
        doc="[ones, a, b] for each peak, such as [[50,10,0],[40,9,0]]"
    )

    nearest_only: ClassVar[bool] = True

    def build(self, instance: int) -> KernelProblem:
        if not 1 <= len(self.peaks) <= _MOST_BITS // self.n:
            raise InputError(f"n={self.n} takes 1 to {_MOST_BITS // self.n:,} peaks")
        if not all(len(one) == 3 and _is_count(one[0], self.n) for one in self.peaks):
            raise InputError(f"each peak is [ones, a, b], with 0 to n={self.n} ones")
        ones_of_each, slopes, heights = zip(*self.peaks, strict=True)
        counts = list(map(int, ones_of_each))
        draws = Draws("peaks", self.n, *counts, instance)
        points = [draws.point(self.n, ones) for ones in counts]
        return peaks_problem(points, slopes, heights, self.nearest_only, instance)


class WeightedNearestPeak(NearestPeak):
    """The largest weight a·(n − H(x, p)) + b of any peak p.

    Each instance draws the positions of each peak's ones.
    """

    nearest_only = False


def _is_count(number: float, most: int) -> bool:
    return number.is_integer() and 0 <= number <= most

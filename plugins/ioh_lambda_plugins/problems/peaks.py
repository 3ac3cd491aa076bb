"""Jansen and Zarges' multimodal functions. Section 8.3 of Hevia Fajardo and Sudholt (2022)."""

from typing import ClassVar

from ioh_lambda import InputError, KernelProblem, SizedProblem, setting
from ioh_lambda.problems import Draws, InstancedProblem, peaks_problem

_MOST_BITS = 10**9


class NearestPeak(InstancedProblem, SizedProblem):
    """The weight a·(n − H(x, p)) + b of the nearest peak p; among equally near ones, the largest.

    Each instance draws the positions of each peak's ones.
    """

    peaks: list[tuple[int, float, float]] = setting(
        doc="[ones, a, b] for each peak, such as [[50,10,0],[40,9,0]]"
    )

    nearest_only: ClassVar[bool] = True

    def build(self, instance: int) -> KernelProblem:
        if not 1 <= len(self.peaks) <= _MOST_BITS // self.n:
            raise InputError(f"n={self.n} takes 1 to {_MOST_BITS // self.n:,} peaks")
        counts, slopes, heights = zip(*self.peaks, strict=True)
        if not all(0 <= ones <= self.n for ones in counts):
            raise InputError(f"a peak has 0 to n={self.n} ones")
        draws = Draws("peaks", self.n, *counts, instance)
        points = [draws.point(self.n, ones) for ones in counts]
        return peaks_problem(points, slopes, heights, self.nearest_only, instance)


class WeightedNearestPeak(NearestPeak):
    """The largest weight a·(n − H(x, p)) + b of any peak p.

    Each instance draws the positions of each peak's ones.
    """

    nearest_only = False

"""Jansen and Zarges' landscapes of peaks."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ioh_lambda.compiler.layout import read_only
from ioh_lambda.errors import InputError
from ioh_lambda.problems.exact import fixed_point, require_exact
from ioh_lambda.problems.kernel import Bits, Kernel
from ioh_lambda.problems.kernel_problem import KernelProblem

_FAR = 2**62


class Peaks(Kernel):
    """Peak p weighs a·(n − H(x, p)) + b. The heaviest counts: of the nearest, or else of all."""

    def __init__(
        self, points: ArrayLike, slopes: ArrayLike, heights: ArrayLike, nearest_only: bool
    ) -> None:
        self.points = read_only(points, np.int8)
        count, n = self.points.shape
        # The largest value joins in, so that the unit leaves room for it.
        bound = n * np.max(np.abs(slopes))
        units, self.scale = fixed_point(np.concatenate([slopes, heights, [math.ceil(bound)]]))
        self.slopes = read_only(units[:count])
        self.tops = read_only(n * self.slopes + units[count:-1])
        self.nearest_only = int(nearest_only)
        self.distances = np.zeros(count, np.int64)

    def evaluate(self, x: Bits) -> float:
        for peak in range(len(self.distances)):
            distance = 0
            for position in range(len(x)):
                distance += x[position] ^ self.points[peak, position]
            self.distances[peak] = distance
        return self.score(x, x[:0])

    def score(self, x: Bits, flips: Bits) -> float:
        least, best = _FAR, -_FAR
        for peak in range(len(self.distances)):
            distance = self.distance_after(peak, x, flips)
            weight = self.tops[peak] - self.slopes[peak] * distance
            rank = distance * self.nearest_only
            best = weight if (rank < least) | ((rank == least) & (weight > best)) else best
            least = min(least, rank)
        return best / self.scale

    def commit(self, x: Bits, flips: Bits) -> None:
        for peak in range(len(self.distances)):
            self.distances[peak] = self.distance_after(peak, x, flips)

    def distance_after(self, peak: int, x: Bits, flips: Bits) -> int:
        nearer = 0
        for index in range(len(flips)):
            position = np.uint32(flips[index])
            nearer += x[position] ^ self.points[peak, position]
        distance: int = self.distances[peak] + len(flips) - 2 * nearer
        return distance


def peaks_problem(
    points: ArrayLike, slopes: ArrayLike, heights: ArrayLike, nearest_only: bool, instance: int = 1
) -> KernelProblem:
    """NearestPeak or WeightedNearestPeak. No slope is negative, so the highest top is optimal."""
    steepness = np.asarray(slopes, float)
    if not (np.isfinite(steepness).all() and steepness.min() >= 0):
        raise InputError("a peak's slope must be a finite number, and not negative")
    require_exact(steepness.max())
    kernel = Peaks(points, slopes, heights, nearest_only)
    highest = kernel.tops.argmax()
    optimum, x = int(kernel.tops[highest]) / kernel.scale, kernel.points[highest]
    return KernelProblem(kernel, len(x), instance, optimum=optimum, optimum_x=x)

"""What the logs say about one problem: progress against time, and time against progress."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Records = NDArray[np.void]

NO_BUDGET = 2**62

# The ECDF's targets, as shares of the way from the worst start to the goal.
LEVELS = np.linspace(0, 1, 21)[1:]

_POINTS = 60


class Scale(NamedTuple):
    """What all algorithms on a problem are measured by. Values are signed so that larger wins."""

    sign: float
    times: Floats
    targets: Floats
    lows: Mapping[int, float]
    highs: Mapping[int, float]
    longest: float


def times_up_to(evaluations: float) -> Floats:
    return np.unique(np.geomspace(1, evaluations, _POINTS).round())


def scale_of(runs: Records, maximise: bool) -> Scale:
    """On each instance the range is from the worst start to the target, or the best value seen."""
    sign = 1.0 if maximise else -1.0
    first, best = sign * runs["raw_first"], sign * runs["raw_best"]
    goal = np.where(np.isnan(runs["raw_target"]), best, sign * runs["raw_target"])
    instances, index = np.unique(runs["instance"], return_inverse=True)
    lows, highs = np.full(len(instances), np.inf), np.full(len(instances), -np.inf)
    np.fmin.at(lows, index, np.where(np.isfinite(first), first, best))
    np.fmax.at(highs, index, goal)
    longest = float(runs["evaluations"].max())
    return Scale(
        sign,
        times_up_to(longest),
        _targets(np.concatenate([first, best])),
        dict(zip(instances.tolist(), lows.tolist(), strict=True)),
        dict(zip(instances.tolist(), highs.tolist(), strict=True)),
        longest,
    )


def _targets(values: Floats) -> Floats:
    finite = values[np.isfinite(values)]
    if not len(finite):
        return finite
    targets = np.linspace(finite.min(), finite.max(), _POINTS)
    return np.unique(targets.round() if (finite == finite.round()).all() else targets)


@dataclass(frozen=True)
class Curves:
    """One algorithm on one problem. The quartiles have three rows, and a column for each time."""

    mean_best: Floats
    best_quartiles: Floats
    lambda_quartiles: Floats
    target_successes: Floats
    target_ert: Floats
    level_times: Floats
    """For each run and each of LEVELS: when it was reached, or infinity."""
    aocc: float


def curves_of(runs: Records, logs: Iterable[Records], scale: Scale) -> Curves:
    best, lam = np.empty((2, len(runs), len(scale.times)))
    level_times, areas = np.empty((len(runs), len(LEVELS))), np.empty(len(runs))
    successes, spent = np.zeros((2, len(scale.targets)))
    facts = zip(runs["instance"].tolist(), runs["budget"].tolist(), logs, strict=False)
    for index, (instance, budget, log) in enumerate(facts):
        values = np.fmax.accumulate(scale.sign * log["raw_y"])
        # The last time stands for never.
        times = np.empty(len(log) + 1)
        times[:-1], times[-1] = log["evaluations"], math.inf
        best[index] = values[times.searchsorted(scale.times, "right") - 1]
        lam[index] = log["lambda"][values.searchsorted(best[index])]
        hits = times[values.searchsorted(scale.targets)]
        successes += hits < math.inf
        spent += np.minimum(hits, times[-2])
        shares = _shares(values, scale.lows[instance], scale.highs[instance])
        level_times[index] = times[shares.searchsorted(LEVELS - 1e-12)]
        horizon = scale.longest if budget == NO_BUDGET else budget
        times[-1] = horizon + 1
        areas[index] = shares @ (times[1:] - times[:-1]) / horizon
    lam[scale.times > runs["evaluations"][:, None]] = math.nan
    best *= scale.sign
    with np.errstate(divide="ignore", invalid="ignore"):
        ert, mean = spent / successes, best.mean(axis=0)
    aocc = float(areas.mean())
    return Curves(mean, _quartiles(best), _quartiles(lam), successes, ert, level_times, aocc)


def _shares(values: Floats, low: float, high: float) -> Floats:
    """How much of the way from low to high the values have come."""
    if not 0 < high - low < math.inf:
        return (values >= high).astype(float)
    return np.minimum(np.maximum((values - low) / (high - low), 0), 1)


def _quartiles(values: Floats) -> Floats:
    """Of each column, without its NaNs. A sort does this far faster than `np.nanquantile`."""
    ordered, counts = np.sort(values, axis=0), (~np.isnan(values)).sum(axis=0)
    places = np.outer((0.25, 0.5, 0.75), np.maximum(counts - 1, 0))
    below, above = (
        np.take_along_axis(ordered, rounded(places).astype(int), 0)
        for rounded in (np.floor, np.ceil)
    )
    with np.errstate(invalid="ignore"):
        return np.where(below == above, below, below + (above - below) * (places % 1))

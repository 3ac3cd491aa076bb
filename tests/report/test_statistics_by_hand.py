"""Statistics against cases worked out by hand."""

import math

import numpy as np
import pytest
from scipy import stats

from ioh_lambda.report import Runtimes, compare
from ioh_lambda.report.curves import LEVELS, curves_of, scale_of
from ioh_lambda.report.significance import adjusted
from ioh_lambda.study.results import LOG


def test_ert_counts_the_evaluations_of_unsolved_runs():
    times = Runtimes([100, 300, 1000, 1000], [True, True, False, False])
    assert (times.ert, times.mean, times.is_censored) == (1200, 600, True)
    assert Runtimes([5, 5], [False, False]).ert == math.inf
    assert Runtimes([2**62] * 3, [True, False, False]).ert == 3 * 2**62


@pytest.mark.parametrize(
    ("evaluations", "solved", "median"),
    [
        ([10, 20, 40, 80], "yyyy", (30, False)),
        ([10, 20, 99], "yyn", (20, False)),
        ([10, 99, 99], "ynn", (99, True)),
        ([10, 20, 99, 99], "yynn", (59.5, True)),
        ([10, 20, 30, 99], "yyyn", (25, False)),
        # The run that was stopped at 5 would have taken 7, or 700.
        ([5, 20, 30], "nyy", (20, True)),
    ],
)
def test_a_quantile_says_when_censoring_touches_it(evaluations, solved, median):
    assert Runtimes(evaluations, [one == "y" for one in solved]).quantile(0.5) == median


def test_the_interval_of_a_tiny_sample():
    # The resamples are {10, 10}, {10, 30} twice and {30, 30}.
    assert Runtimes([10, 30], [True, True]).ert_interval() == (10, 30)
    assert Runtimes([10, 30], [True, False]).ert_interval() == (10, math.inf)
    assert Runtimes([10, 30], [True, False]).ert_interval(confidence=0.2) == (40, 40)


def test_the_interval_agrees_with_scipys_bootstrap():
    needed = np.random.default_rng(1).exponential(1000, 300)
    spent, solved = np.minimum(needed, 1500), needed < 1500

    def ert(evaluations, successes, axis):
        return evaluations.sum(axis) / successes.sum(axis)

    theirs = stats.bootstrap((spent, solved), ert, paired=True, method="percentile", random_state=2)
    assert Runtimes(spent, solved).ert_interval() == pytest.approx(theirs.confidence_interval, 0.02)


def test_separated_samples_get_the_exact_p_values():
    low, high = np.arange(5), np.arange(10, 15)
    # One of the 252 ways to split ten ranks is this extreme, in each direction.
    (row,) = compare(low, {"slow": high}).itertuples()
    assert (row.p, row.p_one_sided) == pytest.approx((2 / 252, 1 / 252))
    assert (row.effect, row.verdict) == (1, "better")
    assert compare(high, {"fast": low}).verdict.tolist() == ["worse"]
    two = compare(low, {"slow": high, "slower": high + 9})
    assert list(two.p_adjusted) == pytest.approx([4 / 252] * 2)
    assert list(two.verdict) == ["tie", "tie"]


def test_the_effect_counts_ties_and_censored_runs_as_half():
    # Of the nine pairs, 1 wins three, 5 wins one and ties one, and the unsolved one ties one.
    (row,) = compare([1, 5, math.inf], {"other": [2, 5, math.inf]}).itertuples()
    assert row.effect == pytest.approx(5 / 9)
    (row,) = compare([math.inf] * 3, {"other": [math.inf] * 3}).itertuples()
    assert (row.effect, row.p, row.verdict) == (0.5, 1, "tie")


def test_corrections():
    p = [0.04, 0.001, 0.03, 0.6]
    assert adjusted(p, "bonferroni") == pytest.approx([0.16, 0.004, 0.12, 1])
    assert adjusted(p, "holm") == pytest.approx([0.09, 0.004, 0.09, 0.6])


@pytest.mark.parametrize("sign", [1, -1])
def test_curves_of_a_solved_and_a_censored_run(sign):
    # The target is 4 and the budget 10. The second run's last evaluation is no improvement.
    rows = [[(1, 0, 1), (3, 2, 2), (6, 4, 8)], [(1, 1, 1), (5, 3, 4), (10, 0, 6)]]
    logs = [np.array([(at, sign * y, lam, 0, 0) for at, y, lam in run], LOG) for run in rows]
    names = "instance,budget,evaluations,raw_first,raw_best,raw_target"
    facts = [(1, 10, 6, 0.0, sign * 4.0, sign * 4.0), (1, 10, 10, sign, sign * 3.0, sign * 4.0)]
    runs = np.rec.fromrecords(facts, names=names)
    scale = scale_of(runs, maximise=sign == 1)
    curves = curves_of(runs, logs, scale)

    assert list(scale.targets) == [0, 1, 2, 3, 4]
    assert list(curves.target_ert) == [1, (3 + 1) / 2, (3 + 5) / 2, (6 + 5) / 2, (6 + 10) / 1]
    assert list(scale.times) == list(range(1, 11))
    assert list(sign * curves.mean_best) == [0.5, 0.5, 1.5, 1.5, 2.5, 3.5, 3.5, 3.5, 3.5, 3.5]
    assert list(curves.lambda_quartiles[1]) == [1, 1, 1.5, 1.5, 3, 6, 4, 4, 4, 4]
    assert curves.aocc == pytest.approx(((3 * 0.5 + 5 * 1) / 10 + (4 * 0.25 + 6 * 0.75) / 10) / 2)
    assert len(LEVELS) == 20
    assert list(curves.level_times[0]) == [3] * 10 + [6] * 10
    assert list(curves.level_times[1]) == [1] * 5 + [5] * 10 + [math.inf] * 5

"""The test procedure of Hevia Fajardo and Sudholt (2022), Section 8."""

import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from ioh_lambda.errors import InputError

Correction = Literal["bonferroni", "holm"]

ALPHA = 0.01
TEST_COLUMNS = ["rival", "effect", "p", "p_one_sided", "p_adjusted", "verdict"]


class RankTest(NamedTuple):
    """`effect` is Vargha and Delaney's A: the chance to beat the rival, with ties as half."""

    effect: float
    p: float
    p_one_sided: float

    def reversed(self) -> "RankTest":
        return self._replace(effect=1 - self.effect)


def check_procedure(alpha: float, correction: str) -> None:
    if not 0 < alpha < 1:
        raise InputError(f"alpha must be between 0 and 1, not {alpha}")
    if correction not in ("bonferroni", "holm"):
        raise InputError(f"the correction is bonferroni or holm, not {correction!r}")


def rank_test(costs: ArrayLike, rival: ArrayLike, alpha: float) -> RankTest:
    """Mann-Whitney, two-sided. If that finds a difference, one-sided in its direction."""
    pairs = np.size(costs) * np.size(rival)
    both = stats.mannwhitneyu(costs, rival)
    effect = 1 - float(both.statistic) / pairs
    if not both.pvalue <= alpha:
        # Some versions of SciPy give NaN where all values are the same.
        return RankTest(effect, float(np.nan_to_num(both.pvalue, nan=1)), math.nan)
    one = stats.mannwhitneyu(costs, rival, alternative="less" if effect > 0.5 else "greater")
    return RankTest(effect, float(both.pvalue), float(one.pvalue))


def adjusted(p: ArrayLike, correction: Correction) -> NDArray[np.float64]:
    """The p-values of one family of tests, corrected for their number."""
    values = np.asarray(p, float)
    result: NDArray[np.float64] = values * len(values)
    if correction == "holm":
        order = np.argsort(values)
        result[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return result.clip(max=1)


def verdicts(
    tests: Mapping[str, RankTest], alpha: float, correction: Correction
) -> list[tuple[Any, ...]]:
    """Rows of TEST_COLUMNS for one algorithm's tests against its rivals."""
    # The procedure asks that both tests pass, so the larger p decides.
    larger = [np.fmax(test.p, test.p_one_sided) for test in tests.values()]
    return [
        (rival, *test, p, "tie" if p > alpha else "better" if test.effect > 0.5 else "worse")
        for (rival, test), p in zip(tests.items(), adjusted(larger, correction), strict=True)
    ]


def compare(
    costs: ArrayLike,
    rivals: Mapping[str, ArrayLike],
    alpha: float = ALPHA,
    correction: Correction = "bonferroni",
) -> pd.DataFrame:
    """Test one sample against several. Smaller is better; give an unsolved run as infinity.

    The verdict is "better", "worse", or "tie" where no difference is significant.
    """
    check_procedure(alpha, correction)
    tests = {name: rank_test(costs, rival, alpha) for name, rival in rivals.items()}
    return pd.DataFrame(verdicts(tests, alpha, correction), columns=TEST_COLUMNS)

"""Our cells beside the published ones and the exact expectations."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from ioh_lambda.errors import NotAnalysable
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.runs import CELL, Runs
from ioh_lambda.report.significance import ALPHA
from ioh_lambda.study.sweeps import extended
from ioh_lambda.theory.expectation import expect

# Above this n, Jump's exact values start on the local optimum: the climb costs seconds a cell.
WHOLE_RUNS_UP_TO = 40

COUNTING = "As in the paper, the start point is not counted, and the whole last generation is."
JUMP_EXACT = (
    f"Exact values above n = {WHOLE_RUNS_UP_TO} start on the local optimum with λ = 1, so they "
    "leave out the climb to it."
)


def run_as_published(lab: Lab) -> Runs:
    """The runs of one of Figures 2 to 6, which do not count the start point."""
    runs = lab.run()
    return replace(runs, frame=runs.frame.assign(evaluations=runs.frame.evaluations - 1))


def published(figure: str) -> pd.DataFrame:
    """The authors' cells, by algorithm and problem."""
    table = pd.read_csv(Path(__file__).with_name("published.csv"), comment="#", index_col=CELL)
    return table[table.figure == figure].drop(columns="figure")


def exact(algorithm: str, problem: str, **settings: str) -> float:
    """The expected evaluations as Figures 2 to 6 count them, or NaN if there is no exact value."""
    try:
        spec = extended(algorithm, {"stop": "generation", **settings})
        return expect(spec, problem).evaluations - 1
    except NotAnalysable:
        return math.nan


def exact_on_jump(cell: Any) -> float:
    start = {} if cell.n <= WHOLE_RUNS_UP_TO else {"start_ones": "n-k"}
    return exact(cell.algorithm_spec, cell.problem_spec, **start)


def compare_means(runs: Runs, figure: str, expectation: Callable[[Any], float]) -> pd.DataFrame:
    """Student's t-tests of each mean, against the published mean and against the exact one."""
    cells = runs.cells.join(published(figure).add_prefix("their_"), on=CELL)
    ours = cells["mean"], cells.sd, cells.runs
    theirs = cells.their_mean, cells.their_sd, cells.their_runs
    p = stats.ttest_ind_from_stats(*(column.to_numpy(float) for column in (*ours, *theirs))).pvalue
    exact_means = np.array([expectation(cell) for cell in cells.itertuples()])
    p_exact = 2 * stats.t.sf(abs(cells["mean"] - exact_means) / cells.error, cells.runs - 1)
    return cells[["problem", "algorithm", "mean", "error"]].assign(
        published=cells.their_mean,
        p_published=p,
        with_published=verdicts(p),
        exact=exact_means,
        p_exact=p_exact,
        with_exact=verdicts(p_exact),
    )


def median_test(costs: NDArray[np.float64], median: float, of_runs: int) -> float:
    """The two-sided p-value for our runs and a median of other runs having one distribution.

    If they do, the share of the distribution below that median has a beta law, so the number of our
    runs below it is beta-binomial, whatever the distribution. Ties count for agreement.
    """
    below = stats.betabinom(len(costs), (of_runs + 1) / 2, (of_runs + 1) / 2)
    tails = below.cdf(np.sum(costs <= median)), below.sf(np.sum(costs < median) - 1)
    return min(1.0, 2 * float(min(tails)))


def success_test(solved: int, runs: int, their_solved: int, their_runs: int) -> float:
    counts = [[solved, runs - solved], [their_solved, their_runs - their_solved]]
    return float(stats.fisher_exact(counts).pvalue)


def verdicts(p: Any) -> list[str]:
    return ["" if math.isnan(one) else "differs" if one < ALPHA else "agrees" for one in p]


def tally(p: pd.Series, what: str) -> str:
    """How many tests fail, beside what chance gives if they are independent."""
    count, differing = int(p.count()), int((p < ALPHA).sum())
    most = int(stats.binom.ppf(1 - ALPHA, count, ALPHA))
    return (
        f"{differing} of {count} {what} differ at p < {ALPHA}. "
        f"Chance gives {count * ALPHA:.1f} on average, and rarely more than {most}."
    )


def tallies(means: pd.DataFrame) -> list[str]:
    """Notes on what `compare_means` gave."""
    return [
        f"Against the published runs: {tally(means.p_published, 'means')}",
        f"Against the exact values: {tally(means.p_exact, 'means')}",
        COUNTING,
    ]

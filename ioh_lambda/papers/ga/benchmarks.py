"""Figures 5 and 6, and the claims of Sections 8.2 and 8.3 on them."""

import math
from typing import Any

from matplotlib.figure import Figure

from ioh_lambda.papers.claims import Claim, alike, everywhere, slower, within
from ioh_lambda.papers.drawing import draw_lines, panels
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.ga import agreement
from ioh_lambda.papers.ga.boxes import LOOKS, PUBLISHED, add_legend, box_figure
from ioh_lambda.papers.ga.jump import VARIANTS
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.runs import CELL, Runs

_STANDARD_GAS = ["vanilla", *VARIANTS, "heavy-tailed"]
_EXACT_N = 100


def figure_5(lab: Lab) -> Findings:
    runs = agreement.run_as_published(lab)

    def expectation(cell: Any) -> float:
        # A chain has a state for each level and value of λ, and the slow reset has the most values.
        is_costly = cell.algorithm == "slow reset" or (
            lab.size == "quick" and cell.algorithm != "EA"
        )
        if cell.n > _EXACT_N or is_costly:
            return math.nan
        return agreement.exact(cell.algorithm_spec, cell.problem_spec)

    table = agreement.compare_means(runs, lab.name, expectation)
    notes = [
        *agreement.tallies(table),
        "After four failures λ is 1.5, which means 2 offspring. The authors' code has "
        "1.4999999999999993 there and makes 1, so its vanilla, capping and reset are about 1% "
        f"faster. Exact values are computed for n = {_EXACT_N} only.",
    ]
    return Findings(runs.title, _draw_onemax(runs, table), table, _onemax_claims(runs), notes)


def _draw_onemax(runs: Runs, means: Any) -> Figure:
    figure, both = panels(runs.title, 2, inches=(5.2, 4.2))
    n = runs.cells.n
    cells = runs.cells.assign(
        cost=means["mean"] / n, sd=runs.cells.sd / n, theirs=means.published / n
    )
    best = cells[~cells.algorithm.isin(["non-standard", "fast EA"])]
    views = (cells, "Means", None), (best, "The best of them, with standard deviations", "sd")
    for axes, (shown, title, bars) in zip(both, views, strict=True):
        draw_lines(axes, shown, "cost", (title, "evaluations / n"), error=bars, looks=LOOKS)
        axes.plot(shown.n, shown.theirs, **PUBLISHED, zorder=3)
    add_legend(figure, runs.algorithms, "published mean", lines=True)
    return figure


def _onemax_claims(runs: Runs) -> list[Claim]:
    every, per_bit = runs.problems(), runs.grid("mean") / runs.grid("n")
    rise = per_bit.iloc[-1] - per_bit.iloc[0]
    return [
        slower("The non-standard GA is the worst.", runs, ["non-standard"], runs.algorithms, every),
        within(
            "The other GAs' evaluations per bit rise less than the EA's: the ratio is under 1.",
            rise[_STANDARD_GAS] / rise["EA"],
            -math.inf,
            1,
        ),
        alike(
            "Capping at n/2 and resetting change nothing.",
            runs,
            ["vanilla"],
            ["capping n/2", "reset"],
            every,
        ),
    ]


def figure_6(lab: Lab) -> Findings:
    runs, theirs = agreement.run_as_published(lab), agreement.published(lab.name)
    cells = runs.cells.join(theirs.add_prefix("their_"), on=CELL)
    p = [
        agreement.median_test(
            runs.costs(cell.algorithm, cell.problem), cell.their_median, cell.their_runs
        )
        for cell in cells.itertuples()
    ]
    table = cells[["problem", "algorithm", "median"]].assign(
        published=cells.their_median,
        p_published=p,
        with_published=agreement.verdicts(p),
        mean=cells["mean"],
        published_mean=cells.their_mean,
    )
    notes = [
        f"Against the published runs: {agreement.tally(table.p_published, 'medians')}",
        "A few huge runs rule the means, so medians are compared. All algorithms on a problem meet "
        "the same instances, and the published ones also share seeds, so its cells err together. "
        "The published Partition instances happen to be easier than the average.",
        agreement.COUNTING,
    ]
    figure = box_figure(runs, {name: name for name in runs.problems()}, "", theirs, longest=True)
    return Findings(runs.title, figure, table, _outlier_claims(runs), notes)


def _outlier_claims(runs: Runs) -> list[Claim]:
    longest, medians = runs.grid("longest"), runs.grid("median")[_STANDARD_GAS]
    owners = longest.idxmax(axis=1)
    return [
        everywhere("Every run is solved.", (runs.grid("success") == 1).all(axis=1), "problems"),
        Claim(
            "Vanilla has the longest run on five of the six problems.",
            bool((owners == "vanilla").sum() >= 5),
            "; ".join(f"{problem}: {owner}" for problem, owner in owners.items()),
        ),
        within(
            "The GAs with standard parameters have similar medians: within a factor of 1.5.",
            medians.max(axis=1) / medians.min(axis=1),
            1,
            1.5,
        ),
        slower(
            "The non-standard GA loses to every rival, except on NP 6p.",
            runs,
            ["non-standard"],
            runs.algorithms,
            runs.problems("problem != 'NP 6p'"),
        ),
    ]

"""Theorems 4, 5 and 7, and PT: how often a run is trapped. A trapped run is stopped."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

from ioh_lambda.papers.claims import Claim, within
from ioh_lambda.papers.drawing import draw_lines, panels
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.runs import Runs
from ioh_lambda.papers.wegener.measures import flat, successes, table
from ioh_lambda.theory.expectation import expect

_STOPPED = "A run stops in the trap, so a mean is the time until success, the trap or the budget."


def square(lab: Lab) -> Findings:
    runs = lab.run()
    single, several = (runs.cells[runs.cells.algorithm == name] for name in runs.algorithms)
    exact = pd.DataFrame({"algorithm": "EA", "n": lab.sizes(5, 10, 20, 40, 80)})
    exact["ratio"] = [
        expect("ea", f"hard-square:n={n}").evaluations / n**n for n in exact.n.tolist()
    ]
    figure, (shares, means) = panels(runs.title, 2)
    _draw_successes(shares, runs.cells)
    draw_lines(means, exact, "ratio", ("Exact means, run to the end", "evaluations / n^n"))
    claims = [
        flat("The exact mean is Θ(n^n)", exact.ratio),
        within("Yet at least 1/8 of the runs succeed.", single.success, 1 / 8, 1),
        within("They need O(n²) steps: no run takes over 2n².", single.longest / single.n**2, 0, 2),
        within("Ten starts in parallel succeed in 99% of the runs.", several.success, 0.99, 1),
    ]
    notes = [_STOPPED, "The theorem's 1/8 is for every square. Only the hard one is run here."]
    return Findings(runs.title, figure, table(runs.cells, "success"), claims, notes)


def trap_star(lab: Lab) -> Findings:
    runs = lab.run()
    seen = runs.cells[runs.cells.solved > 0]
    figure, (axes,) = panels(runs.title)
    _draw_successes(axes, runs.cells, log=(False, len(seen) > 1))
    text = (
        "The chance of success falls exponentially: its logarithm is linear in n, with r < -0.99."
    )
    if len(seen) > 2:
        fit = stats.linregress(seen.n, np.log2(seen.success))
        decay = Claim(
            text, bool(fit.rvalue < -0.99), f"2^({fit.slope:.2f} n), r = {fit.rvalue:.4f}"
        )
    else:
        decay = Claim(text, None, "too few sizes have a success")
    trapped = (runs.frame.best == 0).sum() / max((~runs.frame.solved).sum(), 1)
    claims = [
        decay,
        Claim(
            "At least 95% of the other runs end at all zeros.",
            bool(trapped >= 0.95),
            f"{trapped:.1%}",
        ),
    ]
    notes = [
        _STOPPED,
        "The time 2^Ω(n log n) is not visible in any run. It follows from the trap: only a flip of "
        "all n bits leaves it, which takes n^n steps on average.",
    ]
    return Findings(runs.title, figure, table(runs.cells, "success"), claims, notes)


def plateaus_and_traps(lab: Lab) -> Findings:
    note = "At n = 64 a trap is as near as the far side of a hole, so the effect needs a larger n."
    return _contrast(lab.run(), "strict EA", "EA", 100, note)


def path_and_trap(lab: Lab) -> Findings:
    note = (
        "At small n the trap lies within reach of the rate 1/n too, so the effect needs a large n."
    )
    return _contrast(lab.run(), "EA", "dynamic EA", 192, note)


def _contrast(runs: Runs, winner: str, loser: str, from_n: int, note: str) -> Findings:
    figure, (axes,) = panels(runs.title)
    _draw_successes(axes, runs.cells)
    large = runs.cells[runs.cells.n >= from_n]
    claims = []
    for name, words, low, high in (
        (winner, "at least 90%", 0.9, 1),
        (loser, "at most 10%", 0, 0.1),
    ):
        cells = large[large.algorithm == name]
        claim = within(
            f"From n = {from_n}, the {name} succeeds in {words} of its runs.",
            cells.success,
            low,
            high,
        )
        claims.append(claim._replace(evidence=successes(cells) or claim.evidence))
    return Findings(runs.title, figure, table(runs.cells, "success"), claims, [_STOPPED, note])


def _draw_successes(
    axes: Axes, cells: pd.DataFrame, log: tuple[bool, bool] = (True, False)
) -> None:
    cells = cells[cells.solved > 0] if log[1] else cells
    cells = cells.assign(error=np.sqrt(cells.success * (1 - cells.success) / cells.runs))
    words = "Shares and standard errors", "share of runs solved"
    draw_lines(axes, cells, "success", words, error="error", log=log)

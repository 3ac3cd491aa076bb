"""Figures 1 and 2: how the runtime on Jump depends on the cap."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ioh_lambda.papers.claims import Claim, everywhere, within
from ioh_lambda.papers.drawing import panels
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.ga import agreement
from ioh_lambda.papers.ga.boxes import PUBLISHED
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.runs import Runs
from ioh_lambda.report.landscapes import draw_landscape
from ioh_lambda.report.style import dress, put_ticks
from ioh_lambda.theory.expectation import landscape

_JUMPS = 3, 4, 5, 6


def figure_1(lab: Lab) -> Findings:
    title, sizes = "Figure 1: the parameter landscape on Jump", lab.sizes(125, 250, 500)
    figure, grid = panels(title, len(_JUMPS), len(sizes), inches=(3.3, 2.5))
    curves = [_curve(n, k, range(1, n + 1)) for n in sizes for k in _JUMPS]
    for axes, curve in zip(grid, curves, strict=True):
        draw_landscape(curve, axes)
        dress(axes, f"n = {curve.n[0]}, k = {curve.k[0]}", "λ", "expected evaluations")
        put_ticks(axes.yaxis, logarithmic=True)
    table = pd.concat(curves)[["n", "k", "lam", "evaluations", "local_minimum"]]
    minima = table[table.local_minimum].drop(columns="local_minimum")
    notes = [
        "The values are exact, for a fixed λ and a start on the local optimum, as in the paper. "
        "It prints none to compare with."
    ]
    return Findings(title, figure, table, _shape_claims(minima), notes, digest=minima)


def _curve(n: int, k: int, lambdas: Iterable[int]) -> pd.DataFrame:
    fixed = "static:start_ones=n-k,stop=generation"
    curve = landscape(fixed, f"jump:n={n},k={k}", "lam", lambdas)
    return curve.assign(n=n, k=k, evaluations=curve.evaluations - 1)


def _shape_claims(minima: pd.DataFrame) -> list[Claim]:
    rows = {
        f"Jump({n}, {k})": (n, k, len(one), one.lam.min(), one.lam.max(), _best(one))
        for (n, k), one in minima.groupby(["n", "k"])
    }
    shapes = pd.DataFrame(rows.values(), rows, ["n", "k", "minima", "first", "last", "best"])
    narrow, wide = shapes[shapes.k == 3], shapes[shapes.k >= 4]
    return [
        everywhere("For k = 3 there is one minimum.", narrow.minima == 1, "landscapes"),
        everywhere("For k ≥ 4 there are two.", wide.minima == 2, "landscapes"),
        within("The first is near k: their ratio is 0.5 to 2.", wide["first"] / wide.k, 0.5, 2),
        within(
            "The second is below (2n)^(k/(k+1)): their ratio is under 1.",
            wide["last"] / (2 * wide.n) ** (wide.k / (wide.k + 1)),
            0,
            1,
        ),
        everywhere(
            "For k = 6 the first is the better one.",
            (wide.best == wide["first"])[wide.k == 6],
            "landscapes",
        ),
    ]


def _best(curve: pd.DataFrame) -> int:
    return int(curve.lam.iloc[curve.evaluations.argmin()])


def figure_2(lab: Lab) -> Findings:
    runs = agreement.run_as_published(lab)
    cells, table = runs.cells, agreement.compare_means(runs, lab.name, agreement.exact_on_jump)
    predicted = _curve(60, 4, cells.lambda_max.astype(int)).evaluations
    claims = [
        within(
            "The means follow the prediction for a fixed λ: their ratio is 0.85 to 1.15.",
            cells["mean"] / predicted,
            0.85,
            1.15,
        ),
        within(
            "The standard deviation is of the order of the mean: their ratio is 0.5 to 2.",
            cells.sd / cells["mean"],
            0.5,
            2,
        ),
        within("The median is below the mean.", cells["median"] / cells["mean"], 0, 1),
    ]
    notes = [*agreement.tallies(table), agreement.JUMP_EXACT]
    return Findings(runs.title, _draw_caps(runs, table), table, claims, notes)


def _draw_caps(runs: Runs, means: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(runs.title, inches=(8.5, 4.5))
    caps, (problem,) = runs.cells.lambda_max, runs.problems()
    costs = [runs.costs(name, problem) for name in runs.algorithms]
    for low, high in (10, 90), (25, 75):
        band = np.percentile(costs, (low, high), axis=1)
        label = f"{low}% to {high}%"
        axes.fill_between(caps, *band, color="#0072B2", alpha=low / 100, lw=0, label=label)
    axes.plot(caps, runs.cells["median"], color="#0072B2", label="median")
    axes.plot(caps, means.exact, color="black", linewidth=1, label="exact mean")
    axes.errorbar(caps, means["mean"], means.error, fmt=".", color="#D55E00", label="mean")
    axes.plot(caps, means.published, **PUBLISHED, label="published mean")
    dress(axes, f"{runs.cells.runs.max():,} runs for each cap", "the cap on λ", "evaluations")
    put_ticks(axes.yaxis, logarithmic=False)
    figure.legend(loc="outside right center", frameon=False, fontsize=9)
    return figure

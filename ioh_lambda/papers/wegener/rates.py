"""Theorems 8 and 9: static against dynamic mutation rates."""

import math

import numpy as np

from ioh_lambda.papers.claims import Claim, faster, listed
from ioh_lambda.papers.drawing import panels
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.wegener.measures import asymptotic, draw_ratios, flat, scaled, table
from ioh_lambda.report.style import styles

_DYNAMIC = "dynamic EA"


def leading_ones(lab: Lab) -> Findings:
    runs = lab.run()
    cells = scaled(runs, runs.cells.n**2)
    static, dynamic = cells[cells.algorithm == "EA"], cells[cells.algorithm == _DYNAMIC]
    figure, (axes,) = panels(runs.title)
    draw_ratios(axes, cells, "n²")
    claims = [
        flat("The static EA takes Θ(n²)", static.ratio),
        flat("The dynamic EA takes Θ(n² log n)", dynamic.ratio / np.log2(dynamic.n)),
        faster("The static EA is faster.", runs, ["EA"], [_DYNAMIC], runs.problems()),
    ]
    return Findings(runs.title, figure, table(cells, "ratio"), claims, ["The ratio is to n²."])


def path_and_jump(lab: Lab) -> Findings:
    runs = lab.run()
    cells = scaled(runs, runs.cells.n**2)
    static, dynamic = cells[cells.algorithm != _DYNAMIC], cells[cells.algorithm == _DYNAMIC]
    flips = [round(cell.algorithm_settings["rate"] * cell.n) for cell in static.itertuples()]
    static = static.assign(line=static.problem, **{"rate × n": flips})
    figure, (axes,) = panels(runs.title)
    draw_ratios(axes, static, "n²", x="rate × n", log=(False, True))
    for ratio, look in zip(dynamic.ratio, styles(dynamic.problem).values(), strict=True):
        axes.axhline(ratio, color=look.color, linestyle="--", linewidth=1)
    axes.set_title("Static rates; the dynamic EA is dashed", loc="left", fontsize=10)
    best = static.loc[static.groupby("n").ratio.idxmin()]
    stated = np.log(best.n) / (4 * math.log(2))
    against_best = dynamic.ratio.to_numpy() / best.ratio.to_numpy()
    claims = [
        Claim(
            "The best static rate is ln n / (4 n ln 2): the best one tried is within 1/n of that.",
            bool((abs(best["rate × n"] - stated) <= 1).all()),
            f"times n, it is {listed(best['rate × n'])} against {listed(stated)}",
        ),
        faster(
            "Where the jump has just grown, the dynamic EA beats the rate 1/n.",
            runs,
            [_DYNAMIC],
            ["EA 1/n"],
            runs.problems("n % 2 == 1"),
        ),
        asymptotic(
            "The dynamic EA beats every static rate.",
            against_best[-1] < 1,
            f"it takes {listed(against_best)} times as long as the best one",
        ),
    ]
    notes = [
        "The ratio is to n². The theorem sets Θ(n² log n) against Θ(n^2.361), which are too close "
        "for three sizes to tell apart, so neither rate is tested."
    ]
    return Findings(runs.title, figure, table(cells, "ratio"), claims, notes)

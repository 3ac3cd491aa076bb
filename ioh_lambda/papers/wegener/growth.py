"""Theorems 1, 2, 3, 6 and 10: how a mean runtime grows."""

import math

import numpy as np

from ioh_lambda.papers.claims import Claim, faster, listed, within
from ioh_lambda.papers.drawing import panels
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.wegener.measures import draw_ratios, flat, scaled, successes, table


def linear(lab: Lab) -> Findings:
    runs = lab.run()
    cells = scaled(runs, math.e * runs.cells.n * np.log(runs.cells.n))
    figure, (axes,) = panels(runs.title)
    draw_ratios(axes, cells, "(e n ln n)")
    claims = [
        flat(f"The EA takes Θ(n log n) on {family}", line.ratio)
        for family, line in cells.groupby("family", sort=False)
    ]
    notes = ["The ratio is to e n ln n. BinVal stays small: doubles hold it only up to n = 53."]
    return Findings(runs.title, figure, table(cells, "ratio"), claims, notes)


def long_paths(lab: Lab) -> Findings:
    runs = lab.run()
    n, is_root = runs.cells.n, runs.cells.family == "root path"
    cells = scaled(runs, np.where(is_root, n**1.5 * 2 ** np.sqrt(n), n**3))
    figure, (means, ratios) = panels(runs.title, 2)
    draw_ratios(means, scaled(runs, 1), "", log=(True, True))
    draw_ratios(ratios, cells, "scale")
    claims = [
        flat("On the path with k = √(n−1), the EA takes Θ(n^1.5 2^√n)", cells.ratio[is_root]),
        flat("On the longer path with k = 2, shortcuts make it Θ(n³)", cells.ratio[~is_root]),
    ]
    notes = ["The scale is n^1.5 2^√n for the root path, and n³ for the 2-path."]
    return Findings(runs.title, figure, table(cells, "ratio"), claims, notes)


def quadratic(lab: Lab) -> Findings:
    runs = lab.run()
    n = runs.cells.n
    weights = np.where(runs.cells.family == "pairs", n / 2, n - 1)
    cells = scaled(runs, math.e * weights * n**2)
    figure, (axes,) = panels(runs.title)
    draw_ratios(axes, cells, "(e N n²)", log=(True, True))
    text = "With N weights, the EA takes at most e N n²: the ratio is under 1."
    claims = [within(text, cells.ratio[cells.algorithm == "EA"], 0, 1)]
    notes = [
        "The theorem is an upper bound, and these functions do not show it to be tight. The strict "
        "EA is there for contrast: it must flip both bits of a pair at once."
    ]
    return Findings(runs.title, figure, table(cells, "ratio"), claims, notes)


def plateau(lab: Lab) -> Findings:
    runs = lab.run()
    cells = scaled(runs, runs.cells.n**3).assign(line=runs.cells.algorithm)
    walking, strict = cells[cells.algorithm == "EA"], cells[cells.algorithm == "strict EA"]
    figure, (axes,) = panels(runs.title)
    draw_ratios(axes, walking, "n³")
    claims = [
        flat("The EA takes O(n³)", walking.ratio),
        Claim(
            "n⁴ steps suffice in at least 99% of its runs.",
            bool(walking.success.min() >= 0.99),
            successes(walking),
        ),
        Claim(
            "The strict EA cannot walk the plateau: at most 5% of its runs succeed in 10n³ steps.",
            bool(strict.success.max() <= 0.05),
            successes(strict),
        ),
    ]
    return Findings(runs.title, figure, table(cells, "ratio"), claims)


def crossover(lab: Lab) -> Findings:
    runs = lab.run()
    n = runs.cells.n
    cells = scaled(runs, n**2 * np.log2(n)).sort_values(["m", "n"], kind="stable")
    constant = cells.query("algorithm == 'GA' and m <= 3")
    constant = constant.assign(line="GA, m = " + constant.m.astype(str))
    figure, (by_m, by_n) = panels(runs.title, 2)
    draw_ratios(by_m, scaled(runs, 1).query("n == 64"), "", x="m", log=(False, True))
    by_m.set_ylabel("evaluations at n = 64")
    draw_ratios(by_n, constant, "(n² log n)")
    claims = [
        *(
            Claim(
                f"For m = {m} the GA takes O(n² log n): the ratio ends no higher than it starts.",
                bool(line.ratio.iloc[-1] <= line.ratio.iloc[0]),
                listed(line.ratio),
            )
            for m, line in constant.groupby("m")
        ),
        faster(
            "From m = 3 and n = 64 the GA beats the EA.",
            runs,
            ["GA"],
            ["EA"],
            runs.problems("m >= 3 and n >= 64"),
        ),
        faster(
            "The gain comes from crossover.",
            runs,
            ["GA"],
            ["GA without crossover"],
            ["JUMP(64, 3)"],
        ),
    ]
    notes = [
        "The ratio is to n² log₂ n. At m = 2 the bound is above the EA's Θ(n²), so it promises no "
        "gain. The bound for m = O(log n) is not tested: five values of m at one n cannot show it."
    ]
    return Findings(runs.title, figure, table(cells, "ratio"), claims, notes)

"""Figures 3 and 4, and the claims of Section 8.1."""

from collections.abc import Callable

import pandas as pd

from ioh_lambda.papers.claims import Claim, everywhere, faster, slower, tests, within
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.ga import agreement
from ioh_lambda.papers.ga.boxes import box_figure
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.runs import Runs

VARIANTS = "capping n/2", "reset", "slow reset"


def figure_3(lab: Lab) -> Findings:
    return _figure(lab, "n", _claims_on_n)


def figure_4(lab: Lab) -> Findings:
    return _figure(lab, "k", _claims_on_k)


def _figure(lab: Lab, axis: str, claims: Callable[[Runs], list[Claim]]) -> Findings:
    runs, theirs = agreement.run_as_published(lab), agreement.published(lab.name)
    table = agreement.compare_means(runs, lab.name, agreement.exact_on_jump)
    drawn = runs.cells[table.published.notna()]
    figure = box_figure(runs, dict(zip(drawn.problem, drawn[axis], strict=True)), axis, theirs)
    notes = agreement.tallies(table)
    if runs.cells.n.max() > agreement.WHOLE_RUNS_UP_TO:
        notes.append(agreement.JUMP_EXACT)
    return Findings(runs.title, figure, table, claims(runs), notes)


def _claims_on_n(runs: Runs) -> list[Claim]:
    every, from_40, from_80 = (runs.problems(f"k == 4 and n >= {n}") for n in (20, 40, 80))
    variants = "Capping at n/2 and both resets"
    return [
        faster(
            "The non-standard GA is the best from n = 40.",
            runs,
            ["non-standard"],
            runs.algorithms,
            from_40,
        ),
        faster(
            "The heavy-tailed GA beats vanilla at every n.",
            runs,
            ["heavy-tailed"],
            ["vanilla"],
            every,
        ),
        faster(
            f"{variants} beat the heavy-tailed GA from n = 80.",
            runs,
            VARIANTS,
            ["heavy-tailed"],
            from_80,
        ),
        slower(
            f"{variants} lose to the fast EA at n = 20.", runs, VARIANTS, ["fast EA"], every[:1]
        ),
        faster(f"{variants} beat the fast EA from n = 80.", runs, VARIANTS, ["fast EA"], from_80),
        slower(f"{variants} lose to the EA with p = k/n.", runs, VARIANTS, ["EA k/n"], every),
        faster(
            "Slow reset beats the EA with p = k/n on Jump(160, 2).",
            runs,
            ["slow reset"],
            ["EA k/n"],
            runs.problems("k == 2"),
        ),
        *_twice(runs.grid("mean").loc[every]),
    ]


def _claims_on_k(runs: Runs) -> list[Claim]:
    means, large = runs.grid("mean"), runs.problems("k >= 5")
    outcomes = tests(runs, ["non-standard"], runs.algorithms, runs.problems())
    return [
        within(
            "For k ≥ 5, capping at n/2 and both resets need at most twice the fast EA's mean.",
            means.loc[large, list(VARIANTS)].div(means["fast EA"][large], axis=0).stack(),
            0,
            2,
        ),
        faster("For k ≥ 5, capping at k beats those three.", runs, ["capping k"], VARIANTS, large),
        everywhere(
            "The non-standard GA does not excel: some rival beats it at each k.",
            (outcomes.verdict == "worse").groupby(outcomes.problem).any(),
            "problems",
        ),
        *_twice(means),
    ]


def _twice(means: pd.DataFrame) -> list[Claim]:
    return [
        within(f"{text} (1.5 to 2.5 times).", means[ga] / means[ea], 1.5, 2.5)
        for text, ga, ea in (
            ("Vanilla needs about twice the EA's mean", "vanilla", "EA"),
            ("Capping at k needs about twice that of the EA with p = k/n", "capping k", "EA k/n"),
        )
    ]

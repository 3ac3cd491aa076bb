"""Figures 7 and 8, by the pseudocode and with the parent's copies that the authors' C++ keeps."""

import glob
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ioh_lambda import registry
from ioh_lambda.errors import InputError
from ioh_lambda.papers.claims import Claim, alike, everywhere, faster
from ioh_lambda.papers.drawing import draw_lines, panels
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.ga import agreement
from ioh_lambda.papers.ga.boxes import BOXES, LOOKS, PUBLISHED, add_legend, draw_boxes
from ioh_lambda.papers.ga.jump import VARIANTS
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.runs import Runs
from ioh_lambda.report.style import dress
from ioh_lambda.study.api import Study

PAPER_BUDGET = 2_100_000_000
# The only smaller budget for which published.csv counts the successes.
DEFAULT_BUDGET = 10**6

_KEEP = ", keep"
_RULES = "pseudocode", "parent_copies=keep"
_FILES = "IsingSpinGlass_pm_{n}_1[0-9][0-9].txt"


def figure_7(lab: Lab) -> Findings:
    source = "the paper's" if lab.ising else "generated, and so not the paper's"
    return _figure(lab, spin_glasses(lab), _ising_claims, f"The instances are {source}.")


def figure_8(lab: Lab) -> Findings:
    note = "The instances are generated, and so not the paper's."
    return _figure(lab, lab.study(), _max3sat_claims, note)


def spin_glasses(lab: Lab) -> Study:
    """Figure 7's study, on the files in `lab.ising` if that is given."""
    study = lab.study()
    if lab.ising is None:
        return study
    folder, (entry,) = lab.ising.expanduser().absolute(), study.design.problems
    files = [_from_files(folder, n, study.design.runs) for n in entry.sweep[0]["n"]]
    return study.replace(problems=files)


def _from_files(folder: Path, n: int, runs: int) -> dict[str, Any]:
    pattern = _FILES.format(n=n)
    if (found := len(list(folder.glob(pattern)))) < runs:
        raise InputError(f"{folder} has {found} files {pattern}, and {runs} are needed")
    files = Path(glob.escape(str(folder)), pattern)
    problem = registry.configure("problem", "ising").replaced(file=files)
    return {"spec": problem, "label": f"Ising({n})"}


def _figure(
    lab: Lab, study: Study, claims: Callable[[Runs], list[Claim]], instances: str
) -> Findings:
    study = study.replace(budget=PAPER_BUDGET) if lab.size == "full" else study
    runs, theirs = lab.run(study, resumable=True), _published(lab.name, study.design.budget)
    views = {rule: _under(runs, rule) for rule in _RULES}
    table = pd.DataFrame(_rows(runs, theirs))
    notes = [
        f"A run has {study.design.budget:,} evaluations; the paper gives it {PAPER_BUDGET:,}. "
        "Successes are compared within our budget, and medians where the published one is below "
        f"it. {instances}",
        *_matches(table),
    ]
    judged = [
        claim._replace(
            text=f"By the {rule}: {claim.text}"
            if rule == _RULES[0]
            else f"With {rule}: {claim.text}"
        )
        for rule, view in views.items()
        for claim in claims(view)
    ]
    return Findings(runs.title, _draw(views, theirs), table, judged, notes)


def _published(figure: str, budget: int) -> pd.DataFrame:
    """What the published cells say of runs that end at this budget."""
    cells = agreement.published(figure)
    solved = {DEFAULT_BUDGET: cells.solved_within_1e6, PAPER_BUDGET: cells.runs - cells.failures}
    median = cells["median"].where(cells["median"] < budget)
    return cells.assign(solved=solved[budget].astype(int), median=median)


def _under(runs: Runs, rule: str) -> Runs:
    """The paper's eight algorithms under one rule. The EAs are the same under both."""
    kept = [name for name in runs.algorithms if name.endswith(_KEEP)]
    dropped = kept if rule == _RULES[0] else [name.removesuffix(_KEEP) for name in kept]

    def chosen(table: pd.DataFrame) -> pd.DataFrame:
        table = table[~table.algorithm.isin(dropped)].reset_index(drop=True)
        return table.assign(algorithm=table.algorithm.str.removesuffix(_KEEP))

    return Runs(runs.title, chosen(runs.frame), chosen(runs.plan))


def _rows(runs: Runs, theirs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for cell in runs.cells.itertuples():
        name, costs = cell.algorithm.removesuffix(_KEEP), runs.costs(cell.algorithm, cell.problem)
        solved, count, median = theirs.loc[(name, cell.problem), ["solved", "runs", "median"]]
        p_solved = agreement.success_test(cell.solved, cell.runs, int(solved), int(count))
        p_median = math.nan if math.isnan(median) else agreement.median_test(costs, median, count)
        # Two tests of one cell, so Bonferroni's correction keeps the chance of a false alarm.
        p = p_solved if math.isnan(p_median) else min(1, 2 * p_solved, 2 * p_median)
        has_choice = name + _KEEP in runs.algorithms
        yield {
            "problem": cell.problem,
            "algorithm": name,
            "rule": _RULES[name != cell.algorithm] if has_choice else "either",
            "success": cell.success,
            "published_success": solved / count,
            "median": cell.median if math.isfinite(cell.median) else math.nan,
            "published_median": median,
            "p_published": p,
            "with_published": agreement.verdicts([p])[0],
        }


def _matches(table: pd.DataFrame) -> Iterator[str]:
    ratios = (table["median"] / table.published_median).groupby(table.rule).median()
    subjects = "The GAs by the pseudocode", "The GAs with parent_copies=keep", "The EAs"
    for rule, subject in zip((*_RULES, "either"), subjects, strict=True):
        yield (
            f"{subject}: {agreement.tally(table.p_published[table.rule == rule], 'cells')} "
            f"In the middle cell, our median is {ratios[rule]:.2f} times the published one."
        )
    differing = (table.with_published == "differs").groupby(table.rule).sum()[list(_RULES)]
    if differing.nunique() > 1:
        yield f"The rule under which fewer cells differ from the published: {differing.idxmin()}."
    else:
        yield "By the number of cells that differ, neither rule matches the published runs better."


def _draw(views: dict[str, Runs], theirs: pd.DataFrame) -> Figure:
    first = views[_RULES[0]]
    figure, grid = panels(first.title, 2, 3, inches=(7, 3.1))
    budget, names = first.cells.budget.max(), {name: name for name in first.algorithms}
    for column, (rule, runs) in enumerate(views.items()):
        boxes, means, failures = grid[column::2]
        cells = runs.cells.assign(failed=100 * (1 - runs.cells.success))
        draw_boxes(boxes, runs, names, dict(zip(cells.problem, cells.n, strict=True)), theirs)
        dress(boxes, f"{rule}. {BOXES}", "n", "evaluations")
        words = f"Means, with an unsolved run as {budget:,}", "evaluations"
        draw_lines(means, cells, "mean", words, log=(False, True), looks=LOOKS)
        words = f"Unsolved within {budget:,} evaluations", "% of runs"
        draw_lines(failures, cells, "failed", words, log=(False, False), looks=LOOKS)
        for name, line in cells.groupby("algorithm"):
            published = theirs.loc[name].loc[line.problem]
            style: dict[str, Any] = PUBLISHED | {"markeredgecolor": LOOKS[name].color}
            failures.plot(line.n, 100 * (1 - published.solved / published.runs), **style)
    for left, right in zip(grid[::2], grid[1::2], strict=True):
        (low, high), (other_low, other_high) = left.get_ylim(), right.get_ylim()
        for axes in left, right:
            axes.set_ylim(min(low, other_low), max(high, other_high))
    add_legend(figure, first.algorithms, "published", lines=True)
    return figure


def _ising_claims(runs: Runs) -> list[Claim]:
    return [
        faster(
            "The EA beats vanilla, capping, reset and the non-standard GA at n = 49, 64 and 81.",
            runs,
            ["EA"],
            ["vanilla", "capping n/2", "reset", "non-standard"],
            runs.problems("n in (49, 64, 81)"),
        ),
        _extreme(runs, "Vanilla has the largest mean at most sizes.", "vanilla", "idxmax"),
        _extreme(
            runs, "The non-standard GA has the least mean at most sizes.", "non-standard", "idxmin"
        ),
    ]


def _max3sat_claims(runs: Runs) -> list[Claim]:
    solved = runs.grid("solved").sum()
    fewer = everywhere(
        "Capping and both resets fail less often than vanilla and the EA.",
        solved[list(VARIANTS)] > solved[["vanilla", "EA"]].max(),
        "algorithms",
    )
    return [
        alike(
            "No two algorithms differ significantly.",
            runs,
            runs.algorithms,
            runs.algorithms,
            runs.problems(),
        ),
        _at_full_budget(runs, fewer),
        _extreme(
            runs, "The non-standard GA has the least mean at most sizes.", "non-standard", "idxmin"
        ),
    ]


def _extreme(runs: Runs, text: str, algorithm: str, which: str) -> Claim:
    wins = runs.grid("mean").agg(which, axis=1) == algorithm
    claim = Claim(text, bool(wins.mean() > 0.5), f"{wins.sum()} of {len(wins)} sizes")
    return _at_full_budget(runs, claim)


def _at_full_budget(runs: Runs, claim: Claim) -> Claim:
    """Means and failures are ruled by the runs that a smaller budget cuts off."""
    if runs.cells.budget.max() == PAPER_BUDGET:
        return claim
    return claim._replace(holds=None, evidence="it needs the paper's budget")

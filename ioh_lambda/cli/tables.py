"""Tables for the terminal."""

import math
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from ioh_lambda.problems.task import MOST_EVALUATIONS
from ioh_lambda.report.formatting import number
from ioh_lambda.report.statistics import Runtimes
from ioh_lambda.study.plan import Cell
from ioh_lambda.study.results import Results


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int) -> None:
    """Aligned text that is never cut or wrapped. The first `left` columns are not numbers."""
    lines = [header, *rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)]
        pairs = enumerate(zip(line, gaps, strict=True))
        print("  ".join(a + gap if at < left else gap + a for at, (a, gap) in pairs).rstrip())


def print_plan(cells: list[Cell]) -> None:
    rows = [
        (
            cell.subject.label,
            cell.algorithm.label,
            f"{cell.n:,}",
            f"{cell.runs:,}",
            "none" if cell.allowed == MOST_EVALUATIONS else f"{cell.allowed:,}",
        )
        for cell in cells
    ]
    print_table(("problem", "algorithm", "n", "runs", "budget"), rows, left=2)
    print(f"\n{sum(cell.runs for cell in cells):,} runs in all")


def print_comparison(results: Results) -> None:
    """Each problem's algorithms, the best first: by ERT, and then by the best value found."""
    problems: dict[str, list[tuple[float, float, list[str]]]] = {}
    for cell in results.cells:
        runs = results.columns(cell, "evaluations", "solved", "raw_best")
        if len(runs):
            times, best = Runtimes(runs["evaluations"], runs["solved"]), runs["raw_best"].mean()
            row = [cell.algorithm, *_runtime_columns(times), number(best, digits=6)]
            order = times.standing(best, cell.maximise)
            problems.setdefault(cell.problem, []).append((*order, row))
    rows = [
        ["" if position else problem, *row]
        for problem, entries in problems.items()
        for position, (*_, row) in enumerate(sorted(entries, key=lambda entry: entry[:2]))
    ]
    if rows:
        header = "problem", "algorithm", "solved", "ERT", "median", "mean", "mean best"
        print_table(header, rows, left=2)
    if any(">" in text for row in rows for text in row[4:6]):
        print("\nA figure after > is a lower bound: it counts unsolved runs as far as they got.")


def _runtime_columns(times: Runtimes) -> list[str]:
    median, is_bound = times.quantile(0.5)
    return [
        f"{times.successes:,}/{times.runs:,}",
        number(times.ert) if math.isfinite(times.ert) else "-",
        number(median, lower_bound=is_bound),
        number(times.mean, lower_bound=times.is_censored),
    ]

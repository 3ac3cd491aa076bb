"""The tables and plots that Wegener's experiments share."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ioh_lambda.papers.claims import Claim, listed
from ioh_lambda.papers.drawing import draw_lines
from ioh_lambda.papers.runs import Runs

_COLUMNS = ["problem", "algorithm", "runs", "solved", "mean", "error"]
# Over the sizes here, a wrong power of n changes a ratio by far more than this factor.
FLAT = 1.5


def scaled(runs: Runs, scale: Any) -> pd.DataFrame:
    """The cells, with their means over a scale, and a name for each line through them."""
    cells = runs.cells
    parts = [cells[name] for name in ("algorithm", "family") if cells[name].nunique() > 1]
    line = (
        cells.algorithm + " on " + cells.family if len(parts) > 1 else (parts or [cells.family])[0]
    )
    return cells.assign(ratio=cells["mean"] / scale, ratio_error=cells.error / scale, line=line)


def table(cells: pd.DataFrame, *more: str) -> pd.DataFrame:
    return cells[[*_COLUMNS, *more]]


def draw_ratios(axes: Axes, cells: pd.DataFrame, scale: str, **options: Any) -> None:
    words = "Means and standard errors", f"evaluations / {scale}" if scale else "evaluations"
    draw_lines(axes, cells, "ratio", words, by="line", error="ratio_error", **options)


def flat(text: str, ratios: Sequence[float] | pd.Series) -> Claim:
    """That a mean grows as its scale does."""
    text = f"{text}: the ratio stays within a factor of {FLAT}."
    return asymptotic(text, max(ratios) < FLAT * min(ratios), listed(ratios))


def asymptotic(text: str, is_visible: bool, evidence: str) -> Claim:
    """Finite sizes can show a claim about large n, but not refute it."""
    if is_visible:
        return Claim(text, True, evidence)
    return Claim(text, None, f"not visible at these sizes: {evidence}")


def successes(cells: pd.DataFrame) -> str:
    counts = (f"{cell.solved:,} of {cell.runs:,} at n = {cell.n}" for cell in cells.itertuples())
    return "; ".join(counts)

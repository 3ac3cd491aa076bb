"""The box plots of Figures 3, 4 and 6 to 8."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ioh_lambda.papers.drawing import panels
from ioh_lambda.papers.runs import Runs
from ioh_lambda.report.style import dress, put_ticks, styles

# There are seven colours, so in this order the last three are dashed variants of the first three.
LOOKS = styles(
    [
        *("capping n/2", "reset", "EA", "vanilla", "fast EA", "heavy-tailed", "non-standard"),
        *("capping k", "slow reset", "EA k/n"),
    ]
)
PUBLISHED: dict[str, Any] = {
    "linestyle": "",
    "marker": "o",
    "markersize": 3.5,
    "markerfacecolor": "white",
    "markeredgecolor": "black",
    "markeredgewidth": 0.8,
}
BOXES = "Boxes are quartiles, and whiskers run from 5% to 95%"

_GROUP_WIDTH = 0.84


def box_figure(
    runs: Runs, ticks: Mapping[str, object], axis: str, theirs: pd.DataFrame, longest: bool = False
) -> Figure:
    figure, (axes,) = panels(runs.title, inches=(11, 5))
    draw_boxes(axes, runs, {name: name for name in runs.algorithms}, ticks, theirs, longest)
    title = f"{BOXES} of {runs.cells.runs.max()} runs{'; dots are the longest' * longest}"
    dress(axes, title, axis, "evaluations")
    add_legend(figure, runs.algorithms, "published median")
    return figure


def draw_boxes(
    axes: Axes,
    runs: Runs,
    algorithms: Mapping[str, str],
    ticks: Mapping[str, object],
    theirs: pd.DataFrame,
    longest: bool = False,
) -> None:
    """A group of boxes for each problem of `ticks`. `algorithms` maps the paper's names to ours.

    An unsolved run stands at its budget.
    """
    width = _GROUP_WIDTH / len(algorithms)
    small: dict[str, Any] = PUBLISHED | {"markersize": 2.6, "markeredgewidth": 0.6}
    evaluations = runs.frame.groupby(["algorithm", "problem"]).evaluations
    quantiles = evaluations.quantile([0.05, 0.25, 0.5, 0.75, 0.95, 1]).unstack()
    for index, (name, ours) in enumerate(algorithms.items()):
        places = np.arange(len(ticks)) + (index + 0.5) * width - _GROUP_WIDTH / 2
        *box, most = quantiles.loc[ours].loc[list(ticks)].to_numpy().T
        _draw_series(axes, places, 0.4 * width, box, name)
        axes.plot(places, theirs.loc[name].loc[list(ticks), "median"], **small)
        if longest:
            axes.plot(places, most, ".", color=LOOKS[name].color)
    put_ticks(axes.yaxis, logarithmic=True)
    axes.set_xticks(range(len(ticks)), map(str, ticks.values()))
    axes.set_xlim(-0.5, len(ticks) - 0.5)
    axes.vlines(
        np.arange(1, len(ticks)) - 0.5, 0, 1, "0.8", lw=0.6, transform=axes.get_xaxis_transform()
    )
    axes.tick_params(axis="x", grid_alpha=0, length=0)


def _draw_series(axes: Axes, x: Any, half: float, quantiles: list[Any], name: str) -> None:
    """One algorithm's boxes as a single path, which keeps an SVG small."""
    low, first, median, third, high = quantiles
    left, right, gap = x - half, x + half, np.full(len(x), math.nan)
    box = [(left, first), (right, first), (right, third), (left, third), (left, first), (gap, gap)]
    strokes = [(x, low), (x, first), (gap, gap), (x, third), (x, high), (gap, gap)]
    strokes += [(left, median), (right, median), (gap, gap)]
    look = LOOKS[name]
    axes.plot(*_path(box + strokes), color=look.color, linewidth=0.9)
    if look.linestyle == "-":
        axes.fill(*_path(box), color=look.color, alpha=0.45, linewidth=0)


def _path(corners: list[tuple[Any, Any]]) -> Any:
    return np.array(corners).transpose(1, 2, 0).reshape(2, -1)


def add_legend(
    figure: Figure, algorithms: Iterable[str], circles: str, lines: bool = False
) -> None:
    names = list(algorithms)
    handles = [LOOKS[name].handle() if lines else _swatch(name) for name in names]
    handles.append(Line2D([], [], **PUBLISHED))
    figure.legend(handles, [*names, circles], loc="outside right center", frameon=False, fontsize=9)


def _swatch(name: str) -> Line2D:
    colour, dashes, _ = LOOKS[name]
    face = (colour, 0.45 if dashes == "-" else 0)
    return Line2D([], [], linestyle="", marker="s", ms=9, mec=colour, markerfacecolor=face)

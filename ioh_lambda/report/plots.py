"""Matplotlib figures. A function draws on `axes` if given, and returns the figure."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ioh_lambda.report.analysis import Analysis
from ioh_lambda.report.contest import QUANTILES
from ioh_lambda.report.style import Style, dress, plain, put_ticks, styles

# More lines than this cannot be told apart, so only the best are drawn.
MOST_LINES = 14
MOST_PANELS = 30

_LEGEND_ROW_INCHES = 0.2
_LINE: dict[str, Any] = {"markersize": 4, "linewidth": 1.3}


def plot_fixed_target(analysis: Analysis, problem: str, axes: Axes | None = None) -> Figure:
    """The ERT to reach each value."""
    contest = analysis.contest(problem)
    targets = contest.scale.sign * contest.scale.targets
    lines = {name: (targets, contest.curves[name].target_ert) for name in _shown(analysis, problem)}
    axes = _lines(analysis, lines, axes, ("Fixed target", "target", "ERT"), log=(False, True))
    axes.xaxis.set_inverted(not contest.maximise)
    return _figure(axes)


def plot_fixed_budget(analysis: Analysis, problem: str, axes: Axes | None = None) -> Figure:
    """The mean best value within each budget."""
    contest = analysis.contest(problem)
    times = contest.scale.times
    lines = {name: (times, contest.curves[name].mean_best) for name in _shown(analysis, problem)}
    words = "Fixed budget", "evaluations", "mean best value"
    return _figure(_lines(analysis, lines, axes, words, log=(True, False)))


def plot_lambda(analysis: Analysis, problem: str, axes: Axes | None = None) -> Figure:
    """The median λ at the latest improvement, over the runs that are still going."""
    contest = analysis.contest(problem)
    lines = {
        name: (contest.scale.times, contest.curves[name].lambda_quartiles[1])
        for name in _shown(analysis, problem)
    }
    words = "λ at the latest improvement", "evaluations", "median λ"
    return _figure(_lines(analysis, lines, axes, words, log=(True, True)))


def plot_ecdf(
    analysis: Analysis, problems: Sequence[str] | None = None, axes: Axes | None = None
) -> Figure:
    """The share of targets reached, over some problems or all that every algorithm ran."""
    curves = analysis.ecdf(problems).groupby("algorithm", sort=False)
    best = curves.share.mean().nlargest(MOST_LINES).index
    lines = {name: (one.evaluations, one.share) for name, one in curves if name in best}
    words = "ECDF", "evaluations", "share of (run, target) pairs reached"
    axes = _lines(analysis, lines, axes, words, log=(True, False))
    axes.set_ylim(-0.02, 1.02)
    return _figure(axes)


def plot_boxes(analysis: Analysis, problem: str, axes: Axes | None = None) -> Figure:
    """Quartiles, with whiskers from 5% to 95%. A hollow box includes unsolved runs."""
    contest, looks = analysis.contest(problem), styles(analysis.algorithms)
    names, is_own = _shown(analysis, problem), axes is None
    axes = axes or Figure((6.4, 4), layout="constrained").subplots()
    for row, name in enumerate(names):
        values = contest.runs[name]["evaluations" if contest.by_runtime else "raw_best"]
        with np.errstate(invalid="ignore"):  # A problem may return infinity, which is not drawn.
            low, q25, median, q75, high = _finite(np.quantile(values, list(QUANTILES.values())))
        colour, marker = looks[name].color, looks[name].marker
        top, bottom = row - 0.3, row + 0.3
        box = [q25, q75, q75, q25, q25], [top, top, bottom, bottom, top]
        if not (contest.by_runtime and contest.times[name].is_censored):
            axes.fill(*box, color=colour, alpha=0.3, linewidth=0)
        whiskers = [low, q25, math.nan, q75, high, math.nan], [row] * 6
        axes.plot(whiskers[0] + box[0], whiskers[1] + box[1], color=colour, linewidth=1)
        axes.plot([median], [row], color=colour, marker=marker, markersize=5)
    measure = "evaluations (hollow: not all solved)" if contest.by_runtime else "best value"
    dress(axes, "Runs, the best first", measure, "")
    put_ticks(axes.xaxis, contest.by_runtime)
    axes.set_yticks(range(len(names) * is_own), map(plain, names) if is_own else ())
    axes.set_ylim(len(names) - 0.4, -0.6)
    return _figure(axes)


def plot_problem(analysis: Analysis, problem: str) -> Figure:
    """Box plots, fixed-target and fixed-budget curves and λ, side by side."""
    looks, shown = styles(analysis.algorithms), _shown(analysis, problem)
    figure, panels = _grid(4, 4, {name: looks[name] for name in shown}, problem)
    for plot, axes in zip(
        (plot_boxes, plot_fixed_target, plot_fixed_budget, plot_lambda), panels, strict=True
    ):
        plot(analysis, problem, axes)
    return figure


def plot_scaling(analysis: Analysis, setting: str, measure: str = "ert") -> Figure:
    """A column of the summary against a setting. A panel with no solved run shows the mean best."""
    table = analysis.scaling(setting)
    table = table[table.groupby(["panel", "line"]).value.transform("nunique") > 1]
    looks = styles([*analysis.algorithms, *table.line])
    if not set(table.line) & set(analysis.algorithms):
        looks = styles(table.line)
    looks = {name: looks[name] for name in table.line.unique()[:MOST_LINES]}
    groups = list(table.groupby("panel", sort=False))[:MOST_PANELS]
    figure, panels = _grid(len(groups), 5 if len(groups) > 12 else 3, looks, "")
    for (title, rows), axes in zip(groups, panels, strict=True):
        column = measure if rows.solved.any() else "mean_best"
        _scaling_panel(axes, rows, column, looks)
        dress(axes, plain(title), setting, {"ert": "ERT"}.get(column, column.replace("_", " ")))
    return figure


def _scaling_panel(axes: Axes, rows: pd.DataFrame, column: str, looks: Mapping[str, Style]) -> None:
    for name, style in looks.items():
        line = rows[rows.line == name].sort_values("value")
        x = line.value.to_numpy()
        axes.plot(x, _finite(line[column]), **_LINE, **style._asdict())
        if column == "ert":
            band = _finite(line.ert_low), _finite(line.ert_high)
            axes.fill_between(x, *band, color=style.color, alpha=0.15, linewidth=0)
    # A value at which no run was solved has no point, but belongs on the axis.
    axes.update_datalim([(value, 0) for value in rows.value], updatey=False)
    put_ticks(axes.xaxis, rows.value.max() >= 20 * rows.value.min())
    put_ticks(axes.yaxis, not column.endswith(("best", "rate")))


def _shown(analysis: Analysis, problem: str) -> list[str]:
    return analysis.contest(problem).order[:MOST_LINES]


def _lines(
    analysis: Analysis,
    lines: Mapping[str, tuple[Any, Any]],
    axes: Axes | None,
    words: tuple[str, str, str],
    log: tuple[bool, bool],
) -> Axes:
    looks, is_own = styles(analysis.algorithms), axes is None
    axes = axes or Figure((8, 4), layout="constrained").subplots()
    for index, (name, (x, y)) in enumerate(lines.items()):
        # Markers are staggered, so that they show on lines that lie on top of each other.
        every = max(len(x) // 4, 1)
        style = _LINE | looks[name]._asdict()
        axes.plot(x, _finite(y), label=plain(name), markevery=(3 * index % every, every), **style)
    dress(axes, *words)
    for axis, logarithmic in zip((axes.xaxis, axes.yaxis), log, strict=True):
        put_ticks(axis, logarithmic)
    if is_own:
        _legend(_figure(axes), {name: looks[name] for name in lines}, loc="outside right upper")
    return axes


def _grid(
    count: int, columns: int, looks: Mapping[str, Style], title: str
) -> tuple[Figure, list[Axes]]:
    """Panels above a legend. Margins are fixed, since working them out doubles the drawing time."""
    columns = max(min(columns, count), 1)
    rows, (wide, high) = math.ceil(count / columns), (3.2, 2.7) if columns > 1 else (6.4, 4.0)
    width = wide * columns
    longest = max((len(plain(name)) for name in looks), default=0)
    legend_columns = max(int(width / (0.7 + 0.07 * longest)), 1)
    below = _LEGEND_ROW_INCHES * math.ceil(len(looks) / legend_columns) + 0.15
    height = high * rows + below + (0.25 if title else 0)
    figure = Figure((width, height))
    panels = []
    for index in range(count):
        row, column = divmod(index, columns)
        left, bottom = column * wide + 0.75, below + (rows - 1 - row) * high + 0.5
        place = left / width, bottom / height, (wide - 0.9) / width, (high - 0.85) / height
        panels.append(figure.add_axes(place))
    if title:
        figure.text(0.75 / width, 1 - 0.2 / height, plain(title, 120), weight="bold", size=10)
    _legend(figure, looks, loc="lower center", ncols=legend_columns)
    return figure, panels


def _legend(figure: Figure, looks: Mapping[str, Style], **placement: Any) -> None:
    handles, labels = [style.handle() for style in looks.values()], map(plain, looks)
    figure.legend(handles, list(labels), frameon=False, fontsize=8, handlelength=3, **placement)


def _finite(values: Any) -> Any:
    return np.where(np.isfinite(values), values, math.nan)


def _figure(axes: Axes) -> Figure:
    return cast(Figure, axes.get_figure(root=True))

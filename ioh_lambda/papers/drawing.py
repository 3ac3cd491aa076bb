"""The plots that several experiments share."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ioh_lambda.report.style import Style, dress, put_ticks, styles

# The ticks that fit a panel.
_MOST_TICKS = 7


def panels(
    title: str, columns: int = 1, rows: int = 1, inches: tuple[float, float] = (5.2, 3.6)
) -> tuple[Figure, list[Axes]]:
    """A figure whose panels each have this size."""
    figure = Figure((inches[0] * columns, inches[1] * rows), layout="constrained")
    figure.suptitle(title, size=11, weight="bold")
    return figure, list(figure.subplots(rows, columns, squeeze=False).flat)


def draw_lines(
    axes: Axes,
    table: pd.DataFrame,
    y: str,
    words: tuple[str, str],
    *,
    x: str = "n",
    by: str = "algorithm",
    error: str | None = None,
    log: tuple[bool, bool] = (True, False),
    looks: Mapping[str, Style] | None = None,
) -> None:
    """A line of `y` for each value of `by`. `words` are the title and the name of the y-axis.

    Lines with their own `looks` are left to the figure's legend.
    """
    chosen = looks or styles(table[by])
    for name, line in table.sort_values(x, kind="stable").groupby(by, sort=False):
        bars = line[error] if error else None
        style = chosen[name]._asdict()
        axes.errorbar(line[x], line[y], bars, label=name, markersize=4, linewidth=1.2, **style)
    dress(axes, words[0], x, words[1])
    put_ticks(axes.xaxis, log[0])
    put_ticks(axes.yaxis, log[1])
    if not log[1]:
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
    if table[x].nunique() <= _MOST_TICKS:
        axes.set_xticks(table[x].unique())
    if looks is None:
        axes.legend(frameon=False, fontsize=8)

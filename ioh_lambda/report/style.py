"""How algorithms and axes look."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D

from ioh_lambda.report.formatting import number

# Okabe and Ito's colours for colour-blind readers, less their yellow, which is faint on white.
_COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
_DASHES = "-", "--", ":", "-."
_MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼", "*": "★"}

_LONGEST_LABEL = 40


class Style(NamedTuple):
    """Pass `**style._asdict()` to Matplotlib's `plot`."""

    color: str
    linestyle: str
    marker: str

    @property
    def symbol(self) -> str:
        return _MARKERS[self.marker]

    def handle(self) -> Line2D:
        return Line2D([], [], markersize=5, **self._asdict())


def styles(algorithms: Iterable[str]) -> dict[str, Style]:
    """A look for each name. Dashes and markers tell apart those that share a colour."""
    return {
        name: Style(
            _COLOURS[index % len(_COLOURS)],
            _DASHES[index // len(_COLOURS) % len(_DASHES)],
            list(_MARKERS)[index % len(_MARKERS)],
        )
        for index, name in enumerate(dict.fromkeys(algorithms))
    }


def plain(label: str, longest: int = _LONGEST_LABEL) -> str:
    """A label on one short line, which Matplotlib does not take for mathematics."""
    text = "".join(filter(str.isprintable, " ".join(label.split())))
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[1 - longest // 2 :]}"
    return text.replace("$", r"\$")


def dress(axes: Axes, title: str, x: str, y: str) -> None:
    # A title at a fixed height spares Matplotlib from measuring everything else to place it.
    axes.set_title(title, loc="left", fontsize=10, y=1.0)
    axes.set_xlabel(x, fontsize=9)
    axes.set_ylabel(y, fontsize=9)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)
    axes.grid(color="0.9", linewidth=0.6)
    axes.set_axisbelow(True)


def put_ticks(axis: Axis, logarithmic: bool) -> None:
    """A few round ticks. Call this after plotting."""
    axes: Any = axis.axes
    low, high = axis.get_data_interval()
    if logarithmic and 0 < low < high < math.inf:
        axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]
    if logarithmic and 0 < 4 * low < high < math.inf:
        steps = (1,) if high > 200 * low else (1, 3) if high > 20 * low else (1, 2, 5)
        axis.set_major_locator(ticker.LogLocator(subs=steps, numticks=6))
    else:
        axis.set_major_locator(ticker.MaxNLocator(5, steps=(1, 2, 2.5, 5, 10)))
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(ticker.FuncFormatter(_tick))


def _tick(value: float, _: object) -> str:
    short = f"{value:.1e}".replace(".0e", "e").replace("e+0", "e").replace("e+", "e")
    return short if abs(value) >= 1e4 and float(short) == value else number(value, digits=6)

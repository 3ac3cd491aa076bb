"""The plot of a parameter landscape."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ioh_lambda.errors import InputError


def draw_landscape(table: pd.DataFrame, axes: Axes) -> None:
    """Draw what `ioh_lambda.landscape` returned, with its local minima marked."""
    setting = table.columns[0]
    # A mean beyond a double's range can be drawn only as its logarithm.
    fits = table["log10_evaluations"].replace(float("inf"), 0).max() < 300
    column = "evaluations" if fits else "log10_evaluations"
    axes.plot(table[setting], table[column], color="#0072B2")
    minima = table[table["local_minimum"]]
    axes.plot(minima[setting], minima[column], "o", color="#D55E00")
    for value, mean in zip(minima[setting], minima[column], strict=True):
        axes.annotate(f"{value}", (value, mean), (0, 7), textcoords="offset points", ha="center")
    axes.set_yscale("log" if fits else "linear")
    axes.set_xlabel(setting, parse_math=False)
    axes.set_ylabel("expected evaluations" if fits else "log10 of the expected evaluations")


def save_landscape(table: pd.DataFrame, title: str, path: Path) -> None:
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    draw_landscape(table, axes)
    axes.set_title(title, parse_math=False)
    try:
        figure.savefig(path)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None

"""The runs of one study, by cell."""

import functools
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

CELL = ["algorithm", "problem"]
# The settings that the experiments vary, besides n.
_VARIED = "k", "m", "lambda_max"


@dataclass(frozen=True)
class Runs:
    """`frame` has a row for each run, and `plan` one for each cell, as `Study` gives them."""

    title: str
    frame: pd.DataFrame
    plan: pd.DataFrame

    @functools.cached_property
    def _costs(self) -> dict[tuple[str, str], NDArray[np.float64]]:
        costs = self.frame.evaluations.where(self.frame.solved, np.inf)
        cells = costs.groupby([self.frame.algorithm, self.frame.problem])
        return {cell: values.to_numpy(float) for cell, values in cells}

    def costs(self, algorithm: str, problem: str) -> NDArray[np.float64]:
        """The evaluations of each run, with infinity for an unsolved one."""
        return self._costs[algorithm, problem]

    @functools.cached_property
    def cells(self) -> pd.DataFrame:
        """The plan with its statistics. An unsolved run enters a mean as far as it got."""
        cells = self.frame.groupby(CELL).agg(
            solved=("solved", "sum"),
            mean=("evaluations", "mean"),
            sd=("evaluations", "std"),
            longest=("evaluations", "max"),
        )
        table = self.plan.join(cells, on=CELL)
        settings = pd.DataFrame(
            row.algorithm_settings | row.problem_settings for row in table.itertuples()
        )
        return table.join(settings.filter(_VARIED)).assign(
            family=table.problem.str.partition("(")[0],
            median=[np.median(self.costs(*cell)) for cell in table[CELL].to_numpy()],
            error=table.sd / np.sqrt(table.runs),
            success=table.solved / table.runs,
        )

    @property
    def algorithms(self) -> list[str]:
        return list(self.plan.algorithm.unique())

    def problems(self, condition: str = "n > 0") -> list[str]:
        """The labels of the problems that meet a condition on `cells`."""
        return list(self.cells.query(condition).problem.unique())

    def grid(self, column: str) -> pd.DataFrame:
        """A column of `cells`, with a row for each problem and a column for each algorithm."""
        table = self.cells.pivot(index="problem", columns="algorithm", values=column)
        return table.loc[self.problems(), self.algorithms]

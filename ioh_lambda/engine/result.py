"""What a run leaves behind."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.problems.kernel import Bits

LOG_ROW = np.dtype(
    [("evaluations", "<i8"), ("raw_y", "<f8"), ("lambda", "<f8"), ("p", "<f8"), ("c", "<f8")]
)


@dataclass(frozen=True, slots=True, eq=False)
class Result:
    """One finished run."""

    evaluations: int
    generations: int
    best: float
    """The best value that any evaluation returned."""
    x: Bits = field(repr=False)
    """The first point that had it."""
    solved: bool
    best_at: int
    """The evaluation that found it."""
    seconds: float
    log: NDArray[np.void] | None = field(default=None, repr=False)
    """If asked for: each improvement and the last evaluation, as rows of LOG_ROW."""

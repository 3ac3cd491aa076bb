"""A run, generation by generation."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ioh_lambda.engine.search import Search
from ioh_lambda.stateful import state_fields

if TYPE_CHECKING:
    import pandas as pd


def follow(search: Search, detail: int) -> "pd.DataFrame":
    """Advance a run that has begun to its end, pausing for each row.

    The gaps are random, because a fixed stride would see the same few steps of a cycle every time.
    """
    import pandas as pd

    (runner,), tally = search.runners, search.ledger.tally
    fields = state_fields(type(search.prepared))  # type: ignore[arg-type]
    gaps, rows = np.random.default_rng(0), []
    while tally.evaluations < tally.budget:
        widest = 2 * tally.generations // detail - 1
        gap = int(gaps.integers(1, widest, endpoint=True)) if widest > 1 else 1
        runner.run.pause_generation = tally.generations + gap
        search.advance()
        row: dict[str, Any] = {
            "generation": tally.generations,
            "evaluations": tally.evaluations,
            "lambda": tally.lam,
            "p": tally.p,
            "c": tally.c,
            "fitness": tally.sign * runner.run.fitness,
            "best": tally.sign * tally.best,
        }
        for name in fields:
            value = getattr(runner.steering.state, name)
            if isinstance(value, int | float | str | np.generic | np.ndarray):
                column = f"controller.{name}" if name in row else name
                row[column] = value.copy() if isinstance(value, np.ndarray) else value
        rows.append(row)
    return pd.DataFrame(rows)

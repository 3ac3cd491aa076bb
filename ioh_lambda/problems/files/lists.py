"""Lists of numbers to partition."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.problems.definition import LARGEST_N
from ioh_lambda.problems.files.source import Source
from ioh_lambda.problems.files.text import Numbers, open_text

ListFormat = Literal["plain", "counted"]


def read_weights(source: Source, format: ListFormat | None = None) -> NDArray[np.float64]:
    """The weights in a file. Where its first number may be their count, the format is required."""
    with open_text(source) as text:
        if format == "counted":
            text.count(text.peek()[0], "the count", 1, LARGEST_N)
        numbers = text.numbers()
    values = numbers.values
    # A count that comes out right settles what the commas mean.
    if format != "counted" or values[0] != len(values) - 1:
        numbers.refuse_doubtful_comma()
    numbers.refuse((values < 0) | np.isinf(values), "a weight is finite and not negative, not {}")
    if format is None and _may_be_counted(numbers):
        raise numbers.error(
            0,
            f"{values[0]:.0f} may be the count or the first weight: "
            "give format=counted or format=plain",
        )
    weights = values[1:] if format == "counted" else values
    if format == "counted" and values[0] != len(weights):
        raise numbers.error(
            0, f"the count is {values[0]:,.0f}, and {len(weights):,} numbers follow"
        )
    if len(weights) > LARGEST_N:
        raise numbers.error(LARGEST_N, f"the limit is {LARGEST_N:,} weights")
    return weights


def _may_be_counted(numbers: Numbers) -> bool:
    """Whether the first number is the count of the rest, or stands alone above fuller lines."""
    first = float(numbers.values[0])
    stands_alone = numbers.counts[0] == 1 and numbers.counts.max() > 1 and first.is_integer()
    return bool(first == len(numbers.values) - 1 or stands_alone)

"""What workers hand to the store."""

from typing import NamedTuple


class Row(NamedTuple):
    """A finished run. The raw values are on the scale of the logs, and `x` is packed bits."""

    series: int
    run: int
    n: int
    instance: int
    budget: int
    evaluations: int
    generations: int
    best: float
    solved: bool
    seconds: float
    raw_first: float | None
    raw_best: float
    raw_target: float | None
    best_at: int
    x: bytes | None
    log: bytes | None


class Failure(NamedTuple):
    """A run that broke off. It is no result, solved or unsolved."""

    series: int
    run: int
    cause: str


def storable(text: str) -> str:
    """A file name that is not UTF-8 reaches Python as text that SQLite refuses."""
    return text.encode(errors="backslashreplace").decode()

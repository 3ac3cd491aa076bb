"""A paper's statements, each with what our data say of it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from ioh_lambda.papers.runs import Runs
from ioh_lambda.report.formatting import number
from ioh_lambda.report.significance import compare

_MOST_EXCEPTIONS = 6
_NOT_RUN = "none of its sizes was run"


class Claim(NamedTuple):
    """`holds` is None where this experiment cannot tell."""

    text: str
    holds: bool | None
    evidence: str

    @property
    def verdict(self) -> str:
        return {True: "holds", False: "does not hold", None: "undecided"}[self.holds]


def faster(
    text: str, runs: Runs, algorithms: Sequence[str], rivals: Iterable[str], problems: Sequence[str]
) -> Claim:
    """That each algorithm is significantly faster than each rival, on each problem."""
    return _tested(text, tests(runs, algorithms, rivals, problems), "better")


def slower(
    text: str, runs: Runs, algorithms: Sequence[str], rivals: Iterable[str], problems: Sequence[str]
) -> Claim:
    return _tested(text, tests(runs, algorithms, rivals, problems), "worse")


def alike(
    text: str, runs: Runs, algorithms: Sequence[str], rivals: Iterable[str], problems: Sequence[str]
) -> Claim:
    """That no test finds a difference."""
    return _tested(text, tests(runs, algorithms, rivals, problems), "tie")


def tests(
    runs: Runs, algorithms: Sequence[str], rivals: Iterable[str], problems: Sequence[str]
) -> pd.DataFrame:
    """The paper's procedure: one algorithm's tests on one problem are corrected together."""
    rivals = list(rivals)
    families = [
        compare(
            runs.costs(algorithm, problem),
            {rival: runs.costs(rival, problem) for rival in rivals if rival != algorithm},
        ).assign(algorithm=algorithm, problem=problem)
        for problem in problems
        for algorithm in algorithms
    ]
    return pd.concat(families, ignore_index=True) if families else pd.DataFrame()


def _tested(text: str, outcomes: pd.DataFrame, verdict: str) -> Claim:
    if outcomes.empty:
        return Claim(text, None, _NOT_RUN)
    pairs = outcomes.assign(pair=list(map(frozenset, outcomes[["algorithm", "rival"]].to_numpy())))
    outcomes = pairs.drop_duplicates(["problem", "pair"])
    words = {"better": "beats", "worse": "loses to", "tie": "ties with"}
    exceptions = [
        f"{test.algorithm} {words[test.verdict]} {test.rival} on {test.problem} "
        f"(p = {test.p_adjusted:.2g})"
        for test in outcomes[outcomes.verdict != verdict].itertuples()
    ]
    return _counted(text, len(outcomes), "tests", exceptions)


def everywhere(text: str, cases: pd.Series, noun: str) -> Claim:
    """That something is true in each case. The index names the cases."""
    if cases.empty:
        return Claim(text, None, _NOT_RUN)
    exceptions = [f"not {name}" for name, is_true in cases.items() if not is_true]
    return _counted(text, len(cases), noun, exceptions)


def _counted(text: str, total: int, noun: str, exceptions: list[str]) -> Claim:
    parts = [f"{total - len(exceptions)} of {total} {noun}", *exceptions[:_MOST_EXCEPTIONS]]
    if len(exceptions) > _MOST_EXCEPTIONS:
        parts.append(f"and {len(exceptions) - _MOST_EXCEPTIONS} more")
    return Claim(text, not exceptions, "; ".join(parts))


def within(text: str, values: pd.Series, low: float, high: float) -> Claim:
    """That every value lies in a range."""
    if values.empty:
        return Claim(text, None, _NOT_RUN)
    holds = bool(values.between(low, high).all())
    # One more digit keeps a near miss from reading as the limit itself.
    return Claim(text, holds, span(values, digits=3 if holds else 4))


def span(values: pd.Series, digits: int = 3) -> str:
    low, high = number(values.min(), digits=digits), number(values.max(), digits=digits)
    return low if low == high else f"{low} to {high}"


def listed(values: Iterable[float]) -> str:
    return ", ".join(map(number, values))

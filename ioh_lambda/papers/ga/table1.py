"""Table 1: each bound beside exact values."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

import pandas as pd

from ioh_lambda.papers.claims import Claim, span, within
from ioh_lambda.papers.drawing import draw_lines, panels
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.lab import Lab
from ioh_lambda.study.sweeps import extended
from ioh_lambda.theory.bounds import Bound, below_cap, growth, reset_bound, vanilla_bound
from ioh_lambda.theory.expectation import expect

F = 1.5
# A ratio that grows by less than this at the last step in n counts as levelling off.
_LEVEL = 1.25
_CLOSE = 0.05


class Family(NamedTuple):
    """Problems of growing n. With several `jumps`, there is a line for each k."""

    label: str
    spec: str
    sizes: tuple[int, ...]
    jumps: tuple[int, ...] = (0,)


class Row(NamedTuple):
    """An `upper` bound has explicit constants, a `rate` has none, and a `limit` is tight."""

    source: str
    algorithm: str
    family: Family
    kind: Literal["upper", "rate", "limit"]
    statement: str
    bound: Callable[[int, int], float]
    measure: str = "evaluations"


def _wait(n: int, k: int, flips: float = 1) -> float:
    """The (1+1) EA's expected wait for one point k bits away, at the rate flips/n."""
    return math.pow(n / flips, k) * math.pow(1 - flips / n, k - n)


def _onemax_chances(n: int) -> list[float]:
    return [zeros / _wait(n, 1) for zeros in range(1, n + 1)]


def _vanilla_levels(n: int) -> Bound:
    return vanilla_bound(_onemax_chances(n), n)


def _reset_levels(n: int) -> Bound:
    # A cycle has a generation at λ = n, which is one of the (1+n) EA.
    return reset_bound([1 - (1 - chance) ** n for chance in _onemax_chances(n)], n)


def _half_cap(n: int) -> Bound:
    below = below_cap(n, n / 2)
    return Bound(below.evaluations + 2 ** (n + 4), below.generations + 2 ** (n + 3) / n)


def _at_the_edge(n: int) -> float:
    return math.pow(2 * n, round(math.log2(n / 2) / 2) - 1)


def _reset_on_jump(n: int, k: int) -> float:
    step = math.pow(F, 1 / 4)
    return min(step * n**k, step ** (k + 2) * (math.e * n / k) ** (k + 1)) / (step - 1)


def _slow_reset_on_jump(n: int, k: int) -> float:
    return min(math.pow(n, k + 1), n * (math.e * n / k) ** (k + 1))


_ONEMAX = Family("OneMax", "onemax:n={n}", (10, 20, 40))
_WIDEST = Family("Jump, k = n − 1", "jump:n={n},k=n-1", (6, 12, 24))
_HALF = Family("Jump, k = n/2", "jump:n={n},k=n/2", (12, 24, 48))
_FIFTH = Family("Jump, k = n/5", "jump:n={n},k=n/5", (20, 40, 80, 160))
_JUMP = Family("Jump, k = {k}", "jump:n={n},k={k}", (40, 80, 160, 320), (2, 3, 4, 5, 6))
_NARROW = _JUMP._replace(sizes=(128, 256, 512), jumps=(2, 3))
# A fixed k leaves Theorem 5.4's second case at n = 2·4^k, and its ratio grows until then. So that
# case is tested where the ratio is largest: just below that n, for k = 2 to 5.
_EDGE = Family("Jump, n = 2·4^k − 2", "jump:n={n},k=round(log2(n/2)/2)", (30, 126, 510, 2046))
_FROM_3, _FROM_4 = (_JUMP._replace(jumps=_JUMP.jumps[skipped:]) for skipped in (1, 2))
_GENERATIONS = "generations"

# fmt: off
ROWS = [
    Row("Theorem 3.1", "vanilla", _ONEMAX, "upper", "O(dn) + 2 Σ 1/s_i",
        lambda n, k: _vanilla_levels(n).evaluations),
    Row("Theorem 3.1", "vanilla", _ONEMAX, "upper", "⌈4 log_F n⌉ + 6d + Σ 1/(n s_i)",
        lambda n, k: _vanilla_levels(n).generations, _GENERATIONS),
    Row("Theorem 3.4a", "vanilla", _WIDEST, "rate", "n^n", lambda n, k: math.pow(n, n)),
    Row("Theorem 3.4b", "vanilla", _ONEMAX, "rate", "dn", lambda n, k: n * n),
    Row("Theorem 3.4c", "vanilla", _FROM_3, "rate", "2n^(k−1) (1−1/n)^(k−n)",
        lambda n, k: 2 * _wait(n, k) / n, _GENERATIONS),
    Row("Theorems 3.4c and 4.1", "vanilla", _FROM_4, "limit", "2n^k (1−1/n)^(k−n)",
        lambda n, k: 2 * _wait(n, k)),
    Row("Theorem 5.1", "capping", _HALF, "upper", "O(dn) + 2^(n+4)",
        lambda n, k: _half_cap(n).evaluations),
    Row("Theorem 5.1", "capping", _HALF, "upper", "O(d + log n) + 2^(n+3)/n",
        lambda n, k: _half_cap(n).generations, _GENERATIONS),
    Row("Theorem 5.3", "capping:lambda_max=k", _JUMP, "upper", "O(k) + 4(n/k)^k (1−k/n)^(k−n)",
        lambda n, k: growth(1, k).evaluations + 4 * _wait(n, k, flips=k)),
    Row("Theorem 5.4, k ≤ log(n/2)/2", "capping", _NARROW, "rate", "(n/2)^k",
        lambda n, k: math.pow(n / 2, k)),
    Row("Theorem 5.4, larger k", "capping", _EDGE, "rate", "(2n)^(k−1)",
        lambda n, k: _at_the_edge(n)),
    Row("Theorem 5.4, larger k", "capping", _FIFTH, "rate", "2^n", lambda n, k: math.pow(2, n)),
    Row("Theorem 7.1", "reset", _ONEMAX, "upper", "O(n) Σ 1/s_i^cycle",
        lambda n, k: _reset_levels(n).evaluations),
    Row("Theorem 7.1", "reset", _ONEMAX, "upper", "O(log n) Σ 1/s_i^cycle",
        lambda n, k: _reset_levels(n).generations, _GENERATIONS),
    Row("Theorem 7.2", "reset", _JUMP, "rate", "min{n^k, F^(k/4) (en/k)^(k+1)}", _reset_on_jump),
    Row("Corollary 7.3", "reset:F=(1+1/n)**4", _JUMP, "rate", "min{n^(k+1), n (en/k)^(k+1)}",
        _slow_reset_on_jump),
]
# fmt: on


def bounds(lab: Lab) -> Findings:
    title, exact = "Table 1: the bounds beside exact values", functools.cache(_exact)
    parts = [pd.DataFrame(_values(row, lab, exact)) for row in ROWS]
    figure, grid = panels(title, 4, math.ceil(len(ROWS) / 4), inches=(3.5, 2.7))
    for row, part, axes in zip(ROWS, parts, grid, strict=False):
        words = f"{row.source}: {row.algorithm}\n{row.statement}", f"{row.measure} / bound"
        draw_lines(axes, part, "ratio", words, by="problem")
        axes.set_ylim(0, 1.6 * part.ratio.max())
        axes.legend(loc="upper left", ncols=2, frameon=False, fontsize=8)
    for axes in grid[len(ROWS) :]:
        axes.remove()
    notes = [
        "Runs on Jump start on the local optimum with λ = 1, and those on OneMax anywhere. The "
        "start point is not counted, and the whole last generation is. Where a bound is tested as "
        "a number, its O-terms have the constants of the paper's proofs."
    ]
    claims = [_claim(row, part) for row, part in zip(ROWS, parts, strict=True)]
    table = pd.concat(parts)
    largest = pd.concat(part[part.n == part.n.max()] for part in parts)
    return Findings(title, figure, table, claims, notes, digest=largest)


def _exact(algorithm: str, problem: str) -> Bound:
    start = {"start_ones": "n-k"} if problem.startswith("jump") else {}
    mean = expect(extended(algorithm, {"stop": "generation", **start}), problem)
    return Bound(mean.evaluations - 1, mean.generations)


def _values(row: Row, lab: Lab, exact: Callable[[str, str], Bound]) -> Iterator[dict[str, Any]]:
    for k in row.family.jumps:
        for n in lab.sizes(*row.family.sizes):
            mean = getattr(exact(row.algorithm, row.family.spec.format(n=n, k=k)), row.measure)
            yield {
                "source": row.source,
                "algorithm": row.algorithm,
                "measure": row.measure,
                "problem": row.family.label.format(k=k),
                "n": n,
                "exact": mean,
                "bound": row.bound(n, k),
                "ratio": mean / row.bound(n, k),
            }


def _claim(row: Row, values: pd.DataFrame) -> Claim:
    subject = f"{row.source}: the {row.measure} of {row.algorithm}"
    if row.kind == "upper":
        return within(f"{subject} are at most {row.statement}.", values.ratio, 0, 1)
    ratios = values.pivot(index="n", columns="problem", values="ratio")
    if row.kind == "limit":
        text = f"{subject} tend to {row.statement}: within {_CLOSE:.0%} at the largest n."
        return within(text, ratios.iloc[-1], 1 - _CLOSE, 1 + _CLOSE)
    last_step = ratios.iloc[-1] / ratios.iloc[-2]
    text = f"{subject} are O({row.statement}): the ratio levels off or falls."
    evidence = f"ratio {span(values.ratio)}; the last step multiplies it by {span(last_step)}"
    return Claim(text, bool(last_step.max() < _LEVEL), evidence)

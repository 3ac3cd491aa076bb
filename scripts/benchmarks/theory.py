"""Fast-forward and exact expectations."""

import functools
import statistics

from timing import cpu_seconds

import ioh_lambda

_JUMP = "jump:n=160,k=4"
_EXACT = "vanilla", "capping", "reset", "heavy-tailed", "ea", "fast-ea"
_FIGURE_3 = (
    *_EXACT,
    "capping:lambda_max=k",
    "reset:F=(1+1/n)**4",
    "ea:rate=k/n",
    "heavy-tailed-jump",
)

# Stalls too short to gain from, and controllers that fast-forward looks at and cannot cover.
_NO_GAIN = [
    ("ea", "onemax:n=8000", 100),
    ("heavy-tailed", "onemax:n=4000", 100),
    ("fast-ea", "onemax:n=3000", 50),
    ("ea", "jump:n=20,k=3", 1000),
    ("reset:F=(1+1/n)**4", "jump:n=160,k=2", 200),
    ("lazy", "jump:n=40,k=3", 300),
    ("rollback", "jump:n=30,k=3", 200),
    ("restart", "jump:n=20,k=4", 200),
    ("heavy-tailed-jump", "jump:n=60,k=4", 100),
]


def _study(algorithm: str, problem: str, runs: int, fast_forward: bool = True) -> tuple[float, int]:
    """CPU seconds and evaluations. Nothing but compiled code carries over from an earlier call."""
    made = []
    options = {"runs": runs, "fast_forward": fast_forward}
    seconds = cpu_seconds(lambda: made.append(ioh_lambda.run([algorithm], [problem], **options)))
    return seconds, int(made[0]["evaluations"].sum())


def fast_forward() -> None:
    found = []
    for algorithm in _FIGURE_3:
        _study(algorithm, "jump:n=30,k=4", 2)
        found.append((*_study(algorithm, _JUMP, 500), algorithm))
    for seconds, evaluations, algorithm in sorted(found, reverse=True):
        print(
            f"{seconds:6.2f} s  500 runs of {algorithm} on {_JUMP}, {evaluations:.2g} evaluations"
        )
    print("Time for an evaluation with fast-forward, as a share of the time without:")
    shares = []
    for case in _NO_GAIN:
        _study(*case[:2], 2)
        pairs = [(_study(*case), _study(*case, fast_forward=False)) for _ in range(5)]
        share = statistics.median(a[0] / a[1] / (b[0] / b[1]) for a, b in pairs)
        shares.append((share, statistics.median(plain[0] for _, plain in pairs), case))
    for share, seconds, (algorithm, problem, runs) in sorted(shares, reverse=True):
        print(f"{share:8.0%} of {seconds:.2f} s  {runs} runs of {algorithm} on {problem}")


def _figure_1() -> None:
    for n in (125, 250, 500):
        for k in (3, 4, 5, 6):
            spec = "static:start_ones=n-k,stop=generation"
            ioh_lambda.landscape(spec, f"jump:n={n},k={k}", "lam", range(1, n + 1))


def expectations() -> None:
    ioh_lambda.landscape("static", "onemax:n=4", "lam", [1])
    times = [(cpu_seconds(functools.partial(ioh_lambda.expect, one, _JUMP)), one) for one in _EXACT]
    for seconds, algorithm in sorted(times, reverse=True):
        print(f"{seconds:6.2f} s  a whole run of {algorithm} on {_JUMP}")
    print(f"{cpu_seconds(_figure_1):6.2f} s  the 3,500 values of Figure 1")

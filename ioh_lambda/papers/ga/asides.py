"""What the paper says in passing: on Trap, on the best mutant and on a large F."""

import pandas as pd

from ioh_lambda.papers.claims import Claim, faster, listed, slower, span
from ioh_lambda.papers.drawing import draw_lines, panels
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.ga import agreement
from ioh_lambda.papers.lab import Lab
from ioh_lambda.papers.runs import CELL

_COLUMNS = ["problem", "algorithm", "mean", "error"]


def trap(lab: Lab) -> Findings:
    title, sizes = "Theorems 3.5 and 5.2: Trap", lab.sizes(8, 16, 32, 64)
    figure, both = panels(title, 2)
    parts, claims = [], []
    cases = (
        ("vanilla", "n", lambda n: n, "O(n)"),
        ("capping", "n·2^n", lambda n: n * 2.0**n, "Ω(n·2^n)"),
    )
    for axes, (name, scale, rate, order) in zip(both, cases, strict=True):
        part = pd.DataFrame({"algorithm": name, "scale": scale, "n": sizes})
        part["exact"] = [agreement.exact(name, f"trap:n={n}") for n in sizes]
        part["ratio"] = part.exact / part.n.map(rate)
        draw_lines(axes, part, "ratio", ("Exact means", f"evaluations over {scale}"))
        step = part.ratio.iloc[-1] / part.ratio.iloc[-2]
        text = f"{name} takes {order}: n's last doubling changes the ratio by under 25%."
        claims.append(Claim(text, bool(abs(step - 1) < 0.25), f"ratios {listed(part.ratio)}"))
        parts.append(part)
    return Findings(title, figure, pd.concat(parts), claims, [agreement.COUNTING])


def best_mutant(lab: Lab) -> Findings:
    runs = lab.run()
    means, claims = runs.grid("mean"), []
    figure, both = panels(runs.title, 2)
    for axes, family, power in zip(both, ("OneMax", "LeadingOnes"), (1, 2), strict=True):
        cells = runs.cells[runs.cells.family == family]
        cells = cells.assign(cost=cells["mean"] / cells.n**power)
        draw_lines(axes, cells, "cost", (family, f"evaluations / n{'²' * (power - 1)}"))
        problems = runs.problems(f"family == '{family}'")
        text = f"Letting the best mutant compete helps on {family} at every size."
        claim = faster(text, runs, ["compete"], ["ignore"], problems)
        ratios = span((means.compete / means.ignore)[problems])
        claims.append(claim._replace(evidence=f"{claim.evidence}; ratio of the means {ratios}"))
    return Findings(runs.title, figure, runs.cells[_COLUMNS], claims)


def large_f(lab: Lab) -> Findings:
    runs = lab.run(largest_lambda=True)
    reached = runs.frame.assign(diverged=runs.frame.largest_lambda == runs.frame.n)
    cells = runs.cells.join(reached.groupby(CELL).diverged.mean(), on=CELL)
    cells = cells.assign(per_bit=cells["mean"] / cells.n)
    figure, (costs, shares) = panels(runs.title, 2)
    draw_lines(costs, cells, "per_bit", ("Means", "evaluations / n"))
    draw_lines(shares, cells, "diverged", ("Runs in which λ reaches n", "share"))
    usual, *_, largest = runs.algorithms
    n = cells.n.max()
    diverged = cells[cells.n == n].set_index("algorithm").diverged
    claims = [
        Claim(
            f"λ can diverge: at n = {n:,} it reaches n with {largest}, but never with {usual}.",
            bool(diverged[largest] > 0 and diverged[usual] == 0),
            "; ".join(f"{name}: {share:.0%} of the runs" for name, share in diverged.items()),
        ),
        slower(f"{largest} is slower than {usual}.", runs, [largest], [usual], runs.problems()),
    ]
    return Findings(runs.title, figure, cells[[*_COLUMNS, "per_bit", "diverged"]], claims)

import json
import math
from collections import deque
from fractions import Fraction

import numpy as np
import pytest
from support import COUNTING, Z, column, errors_from, results, with_settings

from ioh_lambda import (
    CROSSOVER,
    Controller,
    NotAnalysable,
    Step,
    expect,
    landscape,
    one_fifth,
    power_law,
    standard_step,
    unitation_problem,
)
from ioh_lambda.cli import main


def theorem_6_1(n, k, lam):
    """In exact rational arithmetic."""
    p, c, chance = Fraction(lam, n), Fraction(1, lam), 0
    for j in range(k, n + 1):
        good = Fraction(math.comb(n - k, j - k), math.comb(n, j))
        chosen = good**lam if k < j < 2 * k else 1 - (1 - good) ** lam
        repaired = 1 if j == k else 1 - (1 - c**k * (1 - c) ** (j - k)) ** lam
        chance += math.comb(n, j) * p**j * (1 - p) ** (n - j) * chosen * repaired
    return float(2 * lam / chance)


@pytest.mark.parametrize(
    ("n", "k", "lam"), [(20, 2, 1), (20, 4, 2), (60, 4, 4), (60, 4, 23), (40, 6, 39), (30, 3, 30)]
)
def test_theorem_6_1(n, k, lam):
    mean = expect(f"static:lam={lam},stop=generation,start_ones=n-k", f"jump:n={n},k={k}")
    assert mean.evaluations - 1 == pytest.approx(theorem_6_1(n, k, lam), rel=1e-10)


@pytest.mark.parametrize(
    ("algorithm", "problem", "value", "digits"),
    [
        ("ea", "onemax:n=100", 1070.54, 2),
        ("ea", "onemax:n=1000", 16895.69, 2),
        ("ea", "jump:n=20,k=4", 363561.5, 1),
        ("ea:rate=k/n", "jump:n=20,k=4", 22231.3, 1),
    ],
)
def test_known_means_of_the_ea(algorithm, problem, value, digits):
    assert round(expect(algorithm, problem).evaluations, digits) == value


@pytest.mark.parametrize("n", [140, 1000])
def test_means_near_and_beyond_the_range_of_a_double(n):
    mean = expect("ea:start_ones=n", f"trap:n={n}")
    assert mean.log10_evaluations == pytest.approx(n * math.log10(n), abs=1e-9)
    assert mean.evaluations == (pytest.approx(float(n) ** n, rel=1e-9) if n < 143 else math.inf)


def test_a_tiny_chance_of_a_huge_wait_counts():
    # Only a start at all zeros, with chance 2^-200, is trapped, and then for 200^200 steps.
    table = np.append(199.5, np.arange(1, 201))
    mean = expect("ea", unitation_problem(table))
    assert mean.log10_evaluations > 200 * math.log10(100)


def test_an_infinite_mean():
    assert expect("rls", "jump:n=20,k=2").log10_evaluations == math.inf
    assert expect("rls", "jump:n=20,k=2,stop_at=n").evaluations < 100


def test_the_landscape_has_two_minima_from_k_4():
    def minima(k):
        table = landscape("static:start_ones=n-k", f"jump:n=125,k={k}", "lam", range(1, 126))
        return table["lam"][table["local_minimum"]].tolist()

    assert len(minima(3)) == 1
    for k in (4, 5, 6):
        narrow, wide = minima(k)
        assert k <= narrow <= k + 1
        assert 125 / 4 < wide < (2 * 125) ** (k / (k + 1))


class NaiveVanilla(Controller):
    lam: float = 1.0

    def propose(self, n, rng):
        return standard_step(self.lam, n)

    def update(self, n, outcome):
        self.lam = max(self.lam / 1.5, 1) if outcome.improved else min(self.lam * 1.5**0.25, n)


class NaiveReset(NaiveVanilla):
    def update(self, n, outcome):
        if self.lam == n and not outcome.improved:
            self.lam = 1
        else:
            NaiveVanilla.update(self, n, outcome)


def test_float_drift_does_not_multiply_states():
    wanted = expect("vanilla", "jump:n=40,k=3").evaluations
    assert expect(NaiveVanilla, "jump:n=40,k=3").evaluations == pytest.approx(wanted, rel=1e-8)
    wanted = expect("reset", "jump:n=20,k=3").evaluations
    assert expect(NaiveReset, "jump:n=20,k=3").evaluations == pytest.approx(wanted, rel=1e-3)


class ReadsEverything(Controller):
    lam: int = 1
    recent = np.zeros(2, np.int64)

    def propose(self, n, rng):
        return standard_step(self.lam + rng.integers(0, 2), n)

    def update(self, n, outcome):
        self.recent[1], self.recent[0] = self.recent[0], outcome.equal
        far = outcome.distance > 2 and outcome.phase == CROSSOVER
        self.lam = 1 + self.recent[0] + 2 * self.recent[1] + 3 * far + (outcome.fitness > n - 2)


class KeepsAList(Controller):
    recent = deque([0], maxlen=3)  # noqa: RUF012

    def propose(self, n, rng):
        return standard_step(4 - sum(self.recent), n)

    def update(self, n, outcome):
        self.recent.append(outcome.improved)


def test_a_controller_that_is_called_back():
    runs = results(KeepsAList, "onemax:n=12", 1500)
    assert errors_from(column(runs), expect(KeepsAList, "onemax:n=12").evaluations) < Z


COVERED = [
    *("vanilla", "capping", "reset", "heavy-tailed", "ea", "ea:offspring=4", "fast-ea"),
    *("heavy-tailed-jump", "static", "fitness-dependent", "restart", "lazy", "sd-ea", "sd-rls"),
    "dynamic-ea",
]


@pytest.mark.parametrize("algorithm", [*COVERED, "stagnation-detection", ReadsEverything])
@pytest.mark.parametrize("problem", ["jump:n=10,k=3", "onemax:n=12"])
def test_the_loop_has_the_expected_means(algorithm, problem):
    exact, runs = expect(algorithm, problem), results(algorithm, problem, 2000, fast_forward=False)
    assert errors_from(column(runs), exact.evaluations) < Z
    assert errors_from(column(runs, "generations"), exact.generations) < Z


@pytest.mark.parametrize("counting", COUNTING)
@pytest.mark.parametrize("algorithm", ["reset", "static:lam=14,p=0.5,c=0.4", "sd-ea"])
def test_under_each_counting_setting(algorithm, counting):
    spec = with_settings(algorithm, counting)
    for route in ("counts", "kernel"):
        runs = results(spec, "jump:n=24,k=2", 1000, route, fast_forward=False)
        assert errors_from(column(runs), _mean(spec)) < Z


def _mean(spec, known={}):  # noqa: B006
    if spec not in known:
        known[spec] = expect(spec, "jump:n=24,k=2").evaluations
    return known[spec]


class Gaussian(Controller):
    def propose(self, n, rng):
        return Step(rate=min(abs(rng.normal()) / n + 1e-9, 1))


CALLS = []


class Remembers(Controller):
    def propose(self, n, rng):
        CALLS.append(n)
        return Step(mutants=len(CALLS), rate=1 / n)


class Undeclared(Controller):
    def start(self, n, fitness):
        self.lam = 1.0

    def propose(self, n, rng):
        return standard_step(self.lam, n)

    def update(self, n, outcome):
        self.lam = one_fifth(self.lam, outcome, 1.5, n)


class SwapsTables(Controller):
    def prepare(self, n):
        self.now, self.other = power_law(3, 4), power_law(1, 4)

    def propose(self, n, rng):
        return standard_step(rng.draw(self.now), n)

    def update(self, n, outcome):
        self.now, self.other = self.other, self.now


@pytest.mark.parametrize(
    ("algorithm", "problem", "reason"),
    [
        ("rollback", "jump:n=20,k=2", "more than 20,000 states"),
        ("heavy-tailed-jump", "jump:n=160,k=4", "draws have more than"),
        ("vanilla", "onemax:n=5000", "too large"),
        ("ea", "pbo:id=2,n=10", "not a function of the number of ones"),
        ("steady-state-ga", "onemax:n=10", "loop of its own"),
        ("stagnation-detection:charge_copies=false", "onemax:n=10", "outcome.evaluations"),
        (Gaussian, "onemax:n=10", "rng.normal"),
        (Remembers, "onemax:n=10", "something other than its fields"),
        (SwapsTables, "onemax:n=10", "replaces `now`"),
        (Undeclared, "onemax:n=10", "does not declare `lam`"),
    ],
)
def test_what_cannot_be_analysed_says_why(algorithm, problem, reason):
    with pytest.raises(NotAnalysable, match=reason):
        expect(algorithm, problem)


def test_the_command(capsys, tmp_path):
    assert main(["expect", "-a", "ea", "-p", "onemax:n=100", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["evaluations"] == pytest.approx(1070.54, abs=0.01)
    assert main(["expect", "-a", "ea:start_ones=n", "-p", "trap:n=1000"]) == 0
    assert "1e+3000" in capsys.readouterr().out
    sweep = ["expect", "-a", "static:start_ones=n-k", "-p", "jump:n=60,k=5", "--sweep"]
    assert main([*sweep, "lam=1..n", "--plot", str(tmp_path / "landscape.png")]) == 0
    assert capsys.readouterr().out.count("local minimum") == 2
    assert (tmp_path / "landscape.png").read_bytes().startswith(b"\x89PNG")
    assert main([*sweep, "lamda=1..3"]) == 2
    assert "did you mean 'lam'" in capsys.readouterr().err

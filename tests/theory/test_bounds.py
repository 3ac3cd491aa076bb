"""The statements of Hevia Fajardo and Sudholt against exact values."""

import math

import pytest
from scipy import stats
from support import steps_while_failing, task_of

from ioh_lambda import expect, standard_step
from ioh_lambda.control.preparation import prepare
from ioh_lambda.theory import bounds
from ioh_lambda.theory.law import Law, Levels


def improvement_chance(n, k, ones, step):
    law = Law(Levels(task_of(f"jump:n={n},k={k}")), prepare("ea", {"n": n}))
    return law.improvement(ones, step, -math.inf).goal_chance


def cost(steps):
    return sum(step.mutants + step.children for step in steps)


@pytest.mark.parametrize(("n", "k"), [(12, 1), (20, 2), (24, 4)])
def test_theorems_3_1_and_7_1(n, k):
    ea = prepare("ea", {"n": n}).propose(n, None)
    chances = [improvement_chance(n, k, ones, ea) for ones in range(n)]
    at_cap = [1 - (1 - chance) ** n for chance in chances]
    for name, bound in (
        ("vanilla", bounds.vanilla_bound(chances, n)),
        ("reset", bounds.reset_bound(at_cap, n)),
    ):
        exact = expect(f"{name}:stop=generation", f"jump:n={n},k={k}")
        assert exact.evaluations - 1 <= bound.evaluations
        assert exact.generations <= bound.generations
        if (name, k) == ("vanilla", 4):
            assert bound.evaluations < 1.2 * exact.evaluations


@pytest.mark.parametrize("F", [1.05, 1.5, 4])
@pytest.mark.parametrize("to", [2, 37, 1000])
def test_lemma_3_2(F, to):
    steps = [s for s in steps_while_failing(f"vanilla:F={F}", 1000, 600) if s.lam < to]
    assert len(steps) <= bounds.growth(1, to, F).generations
    assert cost(steps) <= bounds.growth(1, to, F).evaluations


def test_lemma_3_3_holds_only_with_every_generation_charged():
    # Reach the cap, then let every fifth generation succeed.
    n = d = 100
    rise = bounds.growth(1, n).generations
    steps = steps_while_failing("vanilla", n, rise + 5 * d, range(rise, rise + 5 * d, 5))
    below = [step for step in steps if step.lam < n]
    assert len(below) <= bounds.below_cap(d, n).generations
    assert cost(below) <= bounds.below_cap(d, n).evaluations
    assert cost(below) > 2.5 * bounds.below_cap(d, n, as_printed=True).evaluations


@pytest.mark.parametrize("lam", [1, 2.4, 2.6, 7, 19.5])
@pytest.mark.parametrize("k", [2, 3, 6])
def test_lemmas_4_2_and_4_3(k, lam):
    n, step = 20, standard_step(lam, 20)
    mutation = improvement_chance(n, k, n - k, step._replace(children=0, shared_flips=True))
    one_mutant = (lam / n) ** k * (1 - lam / n) ** (n - k)
    assert step.mutants / 2 * one_mutant <= mutation <= math.ceil(lam) * one_mutant * (1 + 1e-9)
    only_crossover = improvement_chance(n, k, n - k, step) - mutation
    assert only_crossover <= step.children**2 * n**-k * (1 - 1 / n) ** (n - k)


@pytest.mark.parametrize(("k", "lam", "p", "c"), [(2, 8, 0.2, 0.125), (3, 40, 0.27, 0.27)])
def test_theorem_5_5(k, lam, p, c):
    n = 40
    q = stats.binom.cdf(2 * p * n, n, p) - stats.binom.cdf(math.ceil(p * n) - 1, n, p)
    chance = q * min(1, lam * (p / 2) ** k) * min(1, lam * c**k * (1 - c) ** (2 * p * n - k))
    spec = f"static:lam={lam},p={p},c={c},start_ones=n-k,stop=generation"
    exact = expect(spec, f"jump:n={n},k={k}")
    assert exact.generations <= 4 / chance
    assert exact.evaluations - 1 <= 8 * lam / chance

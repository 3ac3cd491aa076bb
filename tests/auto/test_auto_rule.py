"""`auto`'s rule, stepped by hand, and what it achieves."""

import itertools
import math

import numpy as np
import pytest
from support import Z, column, errors_from, results

import ioh_lambda
from ioh_lambda.control.preparation import prepare
from ioh_lambda_plugins.controllers.auto import jump_step

N = 100
ROUND_NUMBERS = "auto:walk=2,jump=3,growth=2,tolerance=4,persistence=1,learning=0.5,ramp=10"


class Dice:
    """Every `random()` is the same number, and every wide flip has 7 bits."""

    def __init__(self, number=0.999):
        self.random, self.draw = lambda: number, lambda _: 7


def started(spec=ROUND_NUMBERS):
    auto = prepare(spec, {"n": N})
    auto.start(N, None)
    return auto


def tell(auto, evaluations=1, improved=False, distance=1):
    """There is no fitness to read."""
    outcome = ioh_lambda.Outcome(improved, False, not improved, 1, evaluations, None, 0, distance)
    auto.update(N, outcome)


def fail_until_restart(auto):
    """The moves and what each cost, to the hundred: a jump rounds both of its phases up."""
    steps = []
    while not (step := auto.propose(N, Dice())).restart:
        steps.append(step)
        tell(auto, step.mutants + step.children)
    auto.start(N, None)
    moves = itertools.groupby(steps, lambda step: "jump" if step.children else "walk")
    return [(move, round(sum(s.mutants + s.children for s in same), -2)) for move, same in moves]


def is_wide_with_chance(auto, chance):
    return [auto.propose(N, Dice(chance + gap)).flips for gap in (-1e-9, 1e-9)] == [7, 1]


def test_walks_and_jumps_grow_for_longest_in_every_second_and_fourth_attempt():
    auto = started()
    short = [("walk", 200), ("jump", 300)]
    longer = [*short, ("walk", 300)]
    longest = [*short, ("walk", 400), ("jump", 600), ("walk", 100)]
    attempts = [fail_until_restart(auto) for _ in range(6)]
    assert attempts == [short, longer, short, longest, short, longer]


def test_an_improvement_returns_to_the_first_walk_and_earns_a_longer_stall():
    auto = started()
    tell(auto, 200)
    tell(auto, 300)
    tell(auto, 100, improved=True)
    moves = fail_until_restart(auto)
    assert moves[:2] == [("walk", 200), ("jump", 300)]
    assert moves[2:] == [("walk", 400), ("jump", 600), ("walk", 800), ("jump", 1200)]


def test_no_restart_cuts_the_first_walk_short():
    assert fail_until_restart(started("auto:walk=2,tolerance=0.01")) == [("walk", 200)]


def test_wide_flips_follow_their_successes_and_return_in_a_stall():
    auto = started(ROUND_NUMBERS + ",wide_max=0.4")
    assert is_wide_with_chance(auto, 0.4)
    for _ in range(3):
        tell(auto, improved=True, distance=1)
    assert is_wide_with_chance(auto, 0.05)
    tell(auto, 150)
    assert is_wide_with_chance(auto, 0.15)
    tell(auto, improved=True, distance=2)
    assert is_wide_with_chance(auto, 0.4 * (1 / 16 + 1 / 2))


def test_a_jump_aims_as_wide_as_it_can_afford():
    mutants, children = math.comb(40, 4) / math.comb(9, 4), (9 / 4) ** 4 * (9 / 5) ** 5
    cost = mutants + children
    step = jump_step(40, cost / 2 + 1e-6, boldness=2)
    assert (step.flips, step.bias) == (9, 4 / 9)
    assert (step.mutants, step.children) == (math.ceil(mutants / 2), math.ceil(children / 2))
    narrower = jump_step(40, cost / 2 - 1, boldness=2)
    assert (narrower.flips, narrower.bias) == (8, 3 / 8)


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_every_move_is_possible_on_the_shortest_strings(n):
    (run,) = results("auto", f"onemax:n={n},target=n+1", 1, budget=20_000)
    assert (run.best, run.evaluations) == (n, 20_000)


def test_a_million_bits_cost_about_what_local_search_needs():
    n = 10**6
    (run,) = results("auto", f"onemax:n={n}", 1)
    assert run.solved
    assert run.evaluations < 2 * n * math.log(n)


@pytest.mark.parametrize(
    ("problem", "rival", "factor"),
    [("jump:n=30,k=4", "heavy-tailed-jump", 0.6), ("onemax:n=300", "rls", 1.4)],
)
def test_it_keeps_up_with_the_specialists(problem, rival, factor):
    ours, theirs = (column(results(spec, problem, 200)) for spec in ("auto", rival))
    bound, its_error = factor * theirs.mean(), factor * np.std(theirs) / math.sqrt(len(theirs))
    assert ours.mean() < bound
    assert errors_from(ours, bound, its_error) > Z


def test_it_is_the_default():
    runs = ioh_lambda.Study(problems="jump:n=20,k=3", runs=3, seed=1).run(jobs=1).runs
    assert set(runs.algorithm) == {"auto"}
    assert runs.solved.all()

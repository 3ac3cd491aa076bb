"""Each built-in's rule, where a plausible misreading would differ."""

import math

import numpy as np
import pytest
from scipy import stats
from support import P, steps_while_failing

import ioh_lambda


def lams(*arguments):
    return [step.lam for step in steps_while_failing(*arguments)]


def trace(spec, n, generations):
    problem = ioh_lambda.problem(f"onemax:n={n},target=n+1")
    rows = ioh_lambda.algorithm(spec, 1, 20 * generations).trace(problem, detail=10**6)
    return rows.iloc[:-1][:generations]


def assert_power_law(values, beta, upper):
    assert np.allclose(values, np.round(values))
    edges = np.unique(np.minimum([0, 1, 2, 3, 5, 9, upper], upper))
    seen = np.histogram(np.round(values), edges + 0.5)[0]
    expected = np.diff(stats.zipfian.cdf(edges, beta, upper)) * len(values)
    assert seen.sum() == len(values)
    assert stats.chisquare(seen, expected).pvalue > P


def test_vanilla_rounds_only_the_offspring_and_half_up():
    steps = steps_while_failing("vanilla", 20, 40)
    assert [step.mutants for step in steps[:5]] == [1, 1, 1, 1, 2]
    assert (steps[4].rate, steps[4].bias) == pytest.approx((1.5 / 20, 1 / 1.5))
    assert (steps[-1].lam, steps[-1].rate) == (20, 1)
    assert lams("vanilla", 20, 10, [8])[-1] == pytest.approx(1.5)


def test_capping_stays_at_half_of_an_odd_n():
    assert lams("capping", 21, 40)[-3:] == [10.5] * 3


def test_reset_has_one_generation_at_n_and_then_exactly_one():
    cycle = lams("reset", 20, 33)
    assert cycle[29] < 20
    assert cycle[30:] == [20, 1, pytest.approx(1.5**0.25)]
    # After a success at the cap, four failures reach it again, whatever the float drift.
    assert lams("reset", 20, 37, [30])[-2:] == [20, 1]


def test_stagnation_detection_climbs_its_ladder_and_comes_back():
    n = 20
    steps = steps_while_failing("stagnation-detection", n, 46, [44])
    ladder = steps[31:45]
    assert [step.lam for step in ladder] == [*range(1, 11), 10, 10, 10, 10]
    assert [step.accept_ties for step in ladder[:2]] == [True, False]
    for r, step in enumerate(ladder[:4], 1):
        chance = stats.binom.pmf(r, n, r / n) * (1 - (1 - 1 / math.comb(n, r)) ** r)
        assert step.patience == math.floor(math.log(n * n) / chance) + 1
    assert (steps[45].lam, steps[45].patience) == (1, 1)


def test_stagnation_detection_also_counts_evaluations():
    steps = steps_while_failing("stagnation-detection:F=1.001", 20, 400)
    first_rung = next(index for index, step in enumerate(steps) if step.patience > 1)
    assert first_rung == math.ceil(2 * math.e * 20 * math.log(400) / 2)


def test_the_power_laws():
    assert_power_law(trace("heavy-tailed", 21, 4000)["lambda"], 2.5, 11)
    assert_power_law(trace("fast-ea", 20, 4000)["p"] * 20, 1.5, 20)
    rows = trace("heavy-tailed-jump", 20, 4000)
    assert_power_law(rows["lambda"], 2, 25)
    assert_power_law(rows["p"] ** 2 * 20, 1, 20)
    assert (rows["p"] == rows["c"]).all()
    rows = trace("lazy", 30, 4000)
    assert_power_law(rows["lambda"], 2.1, 30)
    for name in ("p", "c"):
        assert_power_law(rows[name] * math.sqrt(30), 1.1, 5)
    assert stats.pearsonr(rows["p"], rows["c"]).pvalue > P


def test_static_and_the_eas():
    (step,) = steps_while_failing("static:lam=2.5", 10, 1)
    assert step[:5] == (3, 3, 0.25, 0, 0.4)
    (step,) = steps_while_failing("ea:offspring=7,strict=true", 10, 1)
    assert (step.mutants, step.children, step.rate, step.accept_ties) == (7, 0, 0.1, False)
    (step,) = steps_while_failing("rls", 10, 1)
    assert (step.flips, step.accept_ties) == (1, True)


def test_only_the_strict_ea_is_held_by_a_plateau():
    for strict in (False, True):
        optimizer = ioh_lambda.algorithm(f"ea:strict={strict},start_ones=0", 1, 50 * 16**3)
        assert optimizer(ioh_lambda.problem("spp:n=16")).solved != strict


def test_fitness_dependent_uses_the_parent_before_the_generation():
    rows = ioh_lambda.algorithm("fitness-dependent", 1).trace(ioh_lambda.problem("onemax:n=200"))
    wanted = np.ceil(np.sqrt(200 / (200 - rows["fitness"][:-1].to_numpy())))
    assert rows["lambda"][1:].tolist() == wanted.tolist()


def test_rollback_returns_to_the_last_success_after_ever_longer_spans():
    exponents = 4 * np.log(lams("rollback", 1000, 32, [8])) / np.log(1.5)
    assert exponents.round(9).tolist() == [*range(9), *range(4, 14), *range(4, 15), 4, 5]


def test_restart_replaces_the_parent_before_any_generation_at_n():
    rows = trace("restart", 20, 400)
    restarts = np.flatnonzero(np.diff(rows["fitness"]) < 0) + 1
    assert len(restarts) > 2
    assert (rows["lambda"][restarts] == 1).all()
    assert (np.diff(rows["evaluations"])[restarts - 1] == 3).all()
    assert 18 < rows["lambda"].max() < 20


def test_sd_ea():
    steps = steps_while_failing("sd-ea", 7, 7, [5])
    assert [step.rate * 7 for step in steps] == pytest.approx([1, 2, 3, 3.5, 3.5, 3.5, 1])
    assert [step.accept_ties for step in steps[:2]] == [True, False]
    assert steps[1].patience == math.floor(2 * (math.e * 7 / 2) ** 2 * math.log(49)) + 1


def test_sd_rls():
    steps = steps_while_failing("sd-rls", 6, 14)
    assert [step.flips for step in steps] == [1, 2, 1, 3, 2, 1, 6, 5, 4, 3, 2, 1, 6, 5]
    assert [step.accept_ties for step in steps[:3]] == [True, False, False]
    assert steps[3].patience == math.floor(20 * math.log(6**5)) + 1


@pytest.mark.parametrize(("n", "cycle"), [(16, [1, 2, 4]), (100, [1, 2, 4, 8, 16, 32])])
def test_the_dynamic_ea_doubles_also_after_a_success(n, cycle):
    steps = steps_while_failing("dynamic-ea", n, 2 * len(cycle), [1])
    assert [step.rate * n for step in steps] == pytest.approx(2 * cycle)

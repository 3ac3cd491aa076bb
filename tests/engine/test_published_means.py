"""Mean runtimes against those that others measured."""

import math

import pytest
from support import Z, column, errors_from, results, with_settings

from ioh_lambda import Controller, standard_step

# The mean and standard deviation of 500 runs, from the data of Mario Hevia Fajardo and Dirk
# Sudholt (mariohevia/Parameter-Control-Mechanisms-Genetic-Algorithm). They count the whole last
# generation and leave out the start point.
PUBLISHED = [
    ("vanilla", "onemax:n=500", 4795.0, 457.2),
    ("capping", "onemax:n=500", 4782.7, 435.7),
    ("reset", "onemax:n=500", 4812.9, 442.1),
    ("heavy-tailed", "onemax:n=500", 7924.4, 1135.7),
    ("ea", "onemax:n=500", 7387.3, 1660.8),
    ("fast-ea", "onemax:n=500", 12648.1, 2962.5),
    ("heavy-tailed-jump", "onemax:n=500", 59405.9, 136777.2),
    ("vanilla", "jump:n=20,k=2", 1432.2, 1830.3),
    ("capping", "jump:n=20,k=2", 612.2, 530.3),
    ("reset", "jump:n=20,k=2", 817.4, 762.4),
    ("heavy-tailed", "jump:n=20,k=2", 1041.8, 963.8),
    ("ea", "jump:n=20,k=2", 1048.7, 1021.1),
    ("fast-ea", "jump:n=20,k=2", 1209.1, 1182.3),
    ("heavy-tailed-jump", "jump:n=20,k=2", 866.6, 763.8),
    ("vanilla", "jump:n=20,k=3", 38475.3, 39764.5),
    ("capping", "jump:n=20,k=3", 7246.3, 7019.9),
    ("reset", "jump:n=20,k=3", 10594.0, 10584.4),
    ("heavy-tailed", "jump:n=20,k=3", 13895.6, 13480.7),
    ("ea", "jump:n=20,k=3", 19785.5, 20328.9),
    ("fast-ea", "jump:n=20,k=3", 11906.0, 11578.3),
    ("heavy-tailed-jump", "jump:n=20,k=3", 5316.2, 5287.7),
    ("vanilla", "jump:n=20,k=4", 754563.1, 757188.5),
    ("capping", "jump:n=20,k=4", 95518.8, 91883.5),
    ("reset", "jump:n=20,k=4", 108964.5, 99830.1),
    ("heavy-tailed", "jump:n=20,k=4", 119566.6, 121702.1),
    ("ea", "jump:n=20,k=4", 373204.5, 367527.0),
    ("fast-ea", "jump:n=20,k=4", 76286.9, 78303.8),
    ("heavy-tailed-jump", "jump:n=20,k=4", 28273.7, 26385.1),
]


def errors_from_published(algorithm, problem, mean, sd):
    runs = results(algorithm, problem, 500)
    return errors_from(column(runs) - 1, mean, sd / math.sqrt(500))


@pytest.mark.parametrize(("algorithm", "problem", "mean", "sd"), PUBLISHED)
def test_hevia_fajardo_and_sudholt(algorithm, problem, mean, sd):
    spec = with_settings(algorithm, "stop=generation")
    assert errors_from_published(spec, problem, mean, sd) < Z


class GrowsByF(Controller):
    lam: float = 1.0

    def propose(self, n, rng):
        return standard_step(self.lam, n)

    def update(self, n, outcome):
        self.lam = max(self.lam / 1.5, 1) if outcome.improved else min(self.lam * 1.5, n)


def test_a_wrong_rule_fails_that_comparison():
    assert errors_from_published(GrowsByF(stop="generation"), *PUBLISHED[0][1:]) > 2 * Z


@pytest.mark.parametrize(
    ("algorithm", "problem", "mean", "error"),
    [
        # An independent simulation of the same rules.
        ("stagnation-detection", "onemax:n=1000", 9811, 48),
        ("stagnation-detection", "jump:n=20,k=4", 51_000, 3000),
        ("stagnation-detection", "jump:n=40,k=3", 86_000, 5000),
        ("vanilla:zero_flips=resample,charge_copies=false", "onemax:n=1000", 6730, 40),
        # Exact values.
        ("ea", "onemax:n=100", 1070.54, 0),
        ("ea:rate=4/n", "jump:n=20,k=4", 22_231.3, 0),
        ("ea", "leading-ones:n=50", 1 + (0.98**-49 - 0.98) / (2 * 0.02**2), 0),
        ("rls", "leading-ones:n=50", 1 + 50**2 / 2, 0),
    ],
)
def test_other_known_means(algorithm, problem, mean, error):
    assert errors_from(column(results(algorithm, problem, 500)), mean, error) < Z


@pytest.mark.parametrize(
    ("algorithm", "onemax", "leading_ones"),
    [
        ("rls", 391, 4953),
        ("ea:zero_flips=resample", 629, 5523),
        ("ea:zero_flips=resample,offspring=10", 851, 5824),
    ],
)
def test_iohprofilers_2019_means_of_11_runs(algorithm, onemax, leading_ones):
    for problem, mean in (("onemax:n=100", onemax), ("leading-ones:n=100", leading_ones)):
        ours = column(results(algorithm, problem, 300))
        assert errors_from(ours, mean, ours.std() / math.sqrt(11)) < Z


@pytest.mark.parametrize(("problem", "per_bit"), [("onemax", (10.0, 10.4)), ("trap", (10.0, 35))])
def test_vanilla_is_linear_up_to_a_million_bits(problem, per_bit):
    (run,) = results("vanilla", f"{problem}:n=1e6", 1)
    assert run.solved
    assert per_bit[0] < run.evaluations / 1e6 < per_bit[1]

"""Every stated optimum against brute force, and values worked out by hand."""

import itertools

import ioh
import naive
import numpy as np
import pytest

import ioh_lambda
from ioh_lambda.problems.optima import known_optimum
from ioh_lambda.problems.torus import ground_state


def best_of(problem):
    values = problem(naive.all_points(problem.meta_data.n_variables))
    return (max if problem.meta_data.optimization_type == ioh.OptimizationType.MAX else min)(values)


@pytest.mark.parametrize(
    "spec",
    [
        "onemax:n=7",
        "leading-ones:n=7",
        "jump:n=8,k=3",
        "trap:n=7",
        "wegener-jump:n=8,m=4",
        "wegener-trap:n=7",
        "hard-square:n=7",
        "binval:n=7",
        "trap-star:n=10",
        "long-path:n=9",
        "long-path:n=10,k=3",
        "spp:n=8",
        "quadratic:n=8,shape=chain,high=100",
        "nearest-peak:n=8,peaks=[[8,1,0],[8,1,3],[5,0,9.5]]",
        *(
            f"{family},instance={instance}"
            for family in (
                "linear:n=8,low=-9,high=9,constant=0.5",
                "squared-linear:n=8,low=-9,high=9,constant=-1",
                "nearest-peak:n=9,peaks=[[9,2,0],[6,3,-5],[4,1,12]]",
                "weighted-nearest-peak:n=9,peaks=[[9,2,0],[6,3,-5],[4,1,14]]",
                "ising:n=4",
                "ising:n=9",
                "max3sat:n=10",
            )
            for instance in (1, 2, 3)
        ),
    ],
)
def test_the_optimum_is_the_best_of_all_points(spec):
    problem = ioh_lambda.problem(spec)
    assert problem.target == problem.optimum.y == best_of(problem) == problem(problem.optimum.x)


@pytest.mark.parametrize("name", ["mpt", "pj", "pt"])
def test_the_large_paths_end_at_3n(name):
    problem = ioh_lambda.problem(f"{name}:n=25")
    assert problem.target == getattr(naive, name)(list(problem.optimum.x)) == 75


def energies(spins, rightward, downward):
    bonds = rightward * np.roll(spins, -1, -1) + downward * np.roll(spins, -1, -2)
    return -(spins * bonds).sum(axis=(-1, -2))


def test_ground_states_equal_brute_force():
    everything = np.array(list(itertools.product((-1, 1), repeat=16)), np.int8).reshape(-1, 4, 4)
    for couplings in np.random.default_rng(1).choice(np.int8([-1, 1]), (12, 2, 4, 4)):
        found = 2 * ground_state(*couplings).reshape(4, 4) - 1
        assert energies(found, *couplings) == energies(everything, *couplings).min()


def test_the_largest_torus_finds_a_hidden_ferromagnet_with_two_wrong_edges():
    spins = np.random.default_rng(1).choice([-1, 1], (11, 11))
    rightward, downward = spins * np.roll(spins, -1, 1), spins * np.roll(spins, -1, 0)
    rightward[3, 10] *= -1
    downward[10, 5] *= -1
    found = 2 * ground_state(rightward, downward).reshape(11, 11) - 1
    assert energies(found, rightward, downward) == -242 + 4


@pytest.mark.parametrize("spec", ["ising:n=144", "quadratic:n=9,shape=chain,low=-9,high=-1"])
def test_an_unknown_optimum_needs_a_budget(spec):
    with pytest.raises(ioh_lambda.InputError, match="no known optimum"):
        ioh_lambda.algorithm("ea")(ioh_lambda.problem(spec))


def test_partition_aims_at_longest_processing_time():
    problem = ioh_lambda.problem("partition:n=30,instance=4")
    weights = ioh_lambda.problems.Draws("partition", 30, 4).reals(30)
    x, sides = [0] * 30, [0.0, 0.0]
    for position in np.argsort(-weights):
        x[position] = int(sides[1] < sides[0])
        sides[x[position]] += weights[position]
    assert problem.target == problem(x) == pytest.approx(max(sides), rel=1e-13)


@pytest.mark.parametrize(
    ("number", "n", "instance"),
    [(22, 10, 2), (22, 9, 51), (23, 4, 1), (23, 9, 1), (23, 9, 3), (24, 11, 60), (1, 6, 7)]
    + [(24, n, 1) for n in (3, 6, 7, 9, 10, 12, 13)],
)
def test_the_optima_of_pbo_are_corrected(number, n, instance):
    problem = ioh.get_problem(number, instance, n, ioh.ProblemClass.PBO)
    assert 0 <= best_of(problem) - known_optimum(problem) < 1e-6


def runs(*lengths):
    """Alternating runs of ones and zeros."""
    return "".join("10"[index % 2] * length for index, length in enumerate(lengths))


def by_ones(*values):
    return {runs(ones, len(values) - 1 - ones): value for ones, value in enumerate(values)}


PATH_OF_5 = "00000 00001 00011 00111 00110 01110 11110 11111 11011 11001 11000"

# fmt: off
BY_HAND = {
    "linear:n=3,weights=[3,-2,5],constant=1": {"101": 9, "010": -1},
    "binval:n=4": {"1011": 11},
    "leading-ones:n=4": {"1101": 2, "0111": 0, "1111": 4},
    "quadratic:n=3,constant=1,terms=[[1,1,2],[2,2,-1],[1,2,3],[2,3,-2]]":
        {"110": 5, "111": 3, "011": -2},
    "hard-square:n=4": by_ones(100, 16, 4, 64, 196),
    "squared-linear:n=4,low=6,high=6,constant=2-3*n": by_ones(100, 16, 4, 64, 196),
    "wegener-trap:n=4": {"0000": 0, "1110": -3, "1111": 1},
    "trap-star:n=6":
        {"111111": 1, "000000": 0, "111100": -9, "110001": -2, "000011": -20, "011111": -3},
    "long-path:n=5": dict(zip(PATH_OF_5.split(), range(26, 37), strict=True)),
    "long-path:n=7,k=3":
        {"0000000": 50, "0011110": 56, "1111111": 59, "1110000": 63, "1000000": 42, "0000010": 48},
    "spp:n=4": {"0000": 4, "1100": 4, "0100": 3, "0111": 1, "1111": 8},
    "mpt:n=25": {
        runs(0, 25): 25, runs(11, 14): 36, runs(12, 13): 0, runs(13, 12): 38, runs(11, 13, 1): 36,
        runs(11, 12, 2): 50, runs(11, 11, 3): 11, runs(25): 75,
    },
    "mpt:n=100": {runs(34, 64, 2): 134, runs(34, 63, 3): 200},
    "pj:n=24": {
        runs(0, 24): 48, runs(5, 19): 43, runs(6, 18): 30, runs(7, 17): 17, runs(0, 18, 6): 24,
        runs(0, 19, 5): 72, runs(0, 4, 5, 15): 5,
    },
    "pt:n=32": {
        runs(0, 32): 32, runs(13, 19): 0, runs(16, 16): 48, runs(32): 96, runs(0, 30, 2): 30,
        runs(16, 15, 1): 15, runs(16, 14, 2): 64, runs(16, 12, 4): 64, runs(16, 11, 5): 11,
    },
    "wegener-jump:n=8,m=3": by_ones(0, 1, 2, 3, 4, 5, 2, 1, 8),
    "jump:n=8,k=3": by_ones(3, 4, 5, 6, 7, 8, 2, 1, 11),
}
# fmt: on


@pytest.mark.parametrize("spec", BY_HAND)
def test_worked_values(spec):
    problem = ioh_lambda.problem(spec)
    assert {x: problem(naive.bits(x)) for x in BY_HAND[spec]} == BY_HAND[spec]


@pytest.mark.parametrize(
    ("largest", "too_large"),
    [
        ("binval:n=53", "binval:n=54"),
        ("long-path:n=103", "long-path:n=105"),
        ("long-path:n=47**2+1,k=47", "long-path:n=48**2+1,k=48"),
        ("linear:n=2,weights=[2**52,2**52-1]", "linear:n=2,weights=[2**52,2**52]"),
        ("squared-linear:n=1,weights=[2**26]", "squared-linear:n=1,weights=[2**27]"),
    ],
)
def test_values_that_a_double_cannot_hold_are_refused(largest, too_large):
    problem = ioh_lambda.problem(largest)
    assert problem(problem.optimum.x) == problem.optimum.y
    with pytest.raises(ioh_lambda.InputError, match="53"):
        ioh_lambda.problem(too_large)

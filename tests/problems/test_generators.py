"""Random instances: their laws, and what they depend on."""

import math

import naive
import numpy as np
import pytest
from scipy import stats

import ioh_lambda
from ioh_lambda import InputError, Problem
from ioh_lambda.problems import Draws, planted_3sat

# The values of instance 1 at 1100 1100 ...: a change would break every stored study.
PINNED = {
    "linear:n=16": 3109,
    "quadratic:n=16,shape=chain,high=100": 172,
    "nearest-peak:n=16,peaks=[[8,100,0],[5,7,0]]": 77,
    "partition:n=16": 3.6686625834629485,
    "ising:n=16": -6,
    "max3sat:n=16": 61,
}


def fingerprint(problem):
    return problem(np.random.default_rng(1).integers(0, 2, (20, 16)).tolist()).tolist()


@pytest.mark.parametrize("spec", PINNED)
def test_an_instance_depends_on_its_settings_and_number_alone(spec):
    origin = Problem.configured(spec)
    first, third = (origin.create(origin.instance_for(run)) for run in (1, 3))
    assert first([1, 1, 0, 0] * 4) == PINNED[spec]
    assert fingerprint(first) != fingerprint(third)
    fixed = Problem.configured(f"{spec},instance=3,target=1,stop_at=2")
    assert fingerprint(fixed.create(fixed.instance_for(8))) == fingerprint(third)


def test_a_function_without_random_weights_has_one_instance():
    for spec in ("linear:n=2,weights=[1,2]", "quadratic:n=4,shape=pairs"):
        assert Problem.configured(spec).instance_for(5) == 1


def test_planted_clauses_follow_goldman_and_punch():
    formula, planted = planted_3sat(n=5, clauses=30_000, instance=1)
    literals = formula.literals.reshape(-1, 3)
    triples, counts = np.unique(abs(literals), axis=0, return_counts=True)
    assert len(triples) == 5 * 4 * 3
    assert all(len(set(triple)) == 3 for triple in triples)
    assert stats.chisquare(counts).pvalue > 1e-3
    true_literals = np.bincount((planted[abs(literals) - 1] == (literals > 0)).sum(axis=1))
    assert true_literals[0] == 0
    assert stats.chisquare(true_literals[1:], [20_000, 5000, 5000]).pvalue > 1e-3


@pytest.mark.parametrize(("n", "clauses"), [(10, 42), (50, 213), (100, 427)])
def test_a_formula_has_4_27_clauses_for_each_variable(n, clauses):
    assert ioh_lambda.problem(f"max3sat:n={n}").target == clauses


def test_draws_are_uniform():
    draws = Draws("test")
    points, counts = np.unique([draws.point(5, 2) for _ in range(2000)], axis=0, return_counts=True)
    assert points.sum(axis=1).tolist() == [2] * math.comb(5, 2)
    assert stats.chisquare(counts).pvalue > 1e-3
    assert stats.kstest(draws.reals(5000), "uniform").pvalue > 1e-3
    assert set(draws.integers(-1, 2, 100)) == {-1, 0, 1, 2}


def test_the_spins_form_a_torus_with_couplings_of_one():
    problem, n = ioh_lambda.problem("ising:n=25"), 25

    def energy(*ones):
        return problem([int(site in ones) for site in range(n)])

    for site in range(n):
        row, column = divmod(site, 5)
        around = {(row + step) % 5 * 5 + column for step in (-1, 1)}
        around |= {row * 5 + (column + step) % 5 for step in (-1, 1)}
        for other in range(site):
            coupling = energy(site, other) - energy(site) - energy(other) + energy()
            assert abs(coupling) == 4 * (other in around)


def test_a_peak_has_the_stated_number_of_ones():
    problem = ioh_lambda.problem("nearest-peak:n=9,peaks=[[4,2,1]]")
    assert sum(max(naive.all_points(9), key=problem)) == 4


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("ising:n=50", "such as 49 or 64"),
        ("ising", "either n= or file="),
        ("partition:n=5,file=weights.txt", "either n= or file="),
        ("ising:n=16,format=rudy", "format= describes a file"),
        ("maxsat", "file= is required"),
        ("max3sat:n=1e7,ratio=100", "ratio=100: should be at most"),
        ("nearest-peak:n=5,peaks=[[6,1,0]]", "0 to n=5 ones"),
        ("nearest-peak:n=5,peaks=[[5,-1,0]]", "not negative"),
        ("nearest-peak:n=5,peaks=[[5,1]]", r"each peak is \[ones, a, b\]"),
        ("nearest-peak:n=5,peaks=[]", "takes 1 to"),
        ("linear:n=3,weights=[1,2]", "as many weights"),
        ("linear:n=1,weights=[inf]", "finite"),
        ("quadratic:n=3", "either shape="),
        ("quadratic:n=3,terms=[[0,1,1]]", "count from 1"),
        ("quadratic:n=3,terms=[[1,2]]", r"each term is \[i, j, w\]"),
        ("trap-star:n=7", "must be even"),
        ("long-path:n=8", "a multiple of k"),
    ],
)
def test_impossible_settings_are_explained(spec, message):
    with pytest.raises(InputError, match=message):
        ioh_lambda.problem(spec)

"""Every compiled kernel equals its definition, along random sequences of flips."""

import random
from fractions import Fraction

import naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ioh_lambda
from ioh_lambda import problems
from ioh_lambda.problems.clauses import Clauses
from ioh_lambda.problems.kernel import COMMIT, SCORE, Scorer
from ioh_lambda.problems.packed import Packed
from ioh_lambda.problems.quadratic import Quadratic

seeded = settings(max_examples=25, deadline=None, derandomize=True, database=None)
sizes = st.integers(1, 12) | st.sampled_from([63, 64, 65, 130])
tenths = st.integers(-50, 50).map(lambda count: Fraction(count, 10))


class Walker:
    """Asks a kernel what the generation loop asks it."""

    def __init__(self, problem):
        self.n = problem.meta_data.n_variables
        self.scorer = Scorer(problem.kernel, np.zeros(self.n, np.int32), self.n)
        assert self.scorer.refusal is None
        self.x = self.scorer.port.x

    def ask(self, request, flips):
        port = self.scorer.port
        port.positions[: len(flips)] = flips
        port.request, port.stop = request, len(flips)
        self.scorer.serve()
        return port.value


def assert_follows(problem, definition, landmarks=(), steps=40):
    """Walk by small and large flips, and by jumps to the landmarks."""
    walker, rng = Walker(problem), random.Random(1)
    n = walker.n
    for _ in range(2):
        x = [rng.randrange(2) for _ in range(n)]
        assert walker.scorer.evaluate(x) == float(definition(x))
        for _ in range(steps):
            size = rng.choice([0, 1, 1, 1, 2, 2, 3, n // 32, rng.randint(0, n), n])
            flips = rng.sample(range(n), min(n, size))
            if landmarks and rng.random() < 0.4:
                goal = rng.choice(landmarks)
                flips = [i for i in rng.sample(range(n), n) if x[i] != goal[i]]
            y = list(x)
            for i in flips:
                y[i] ^= 1
            assert walker.ask(SCORE, flips) == float(definition(y))
            assert walker.x.tolist() == x
            if rng.random() < 0.5:
                walker.ask(COMMIT, flips)
                walker.x[:] = x = y


def graph_of(n, edges):
    pairs = np.array([edge[:2] for edge in edges], np.int64).reshape(-1, 2)
    return problems.Graph(n, pairs, np.array([edge[2] for edge in edges], float))


def formula_of(n, clauses):
    return problems.Formula(
        n,
        np.array([k for _, literals in clauses for k in literals], np.int32),
        np.array([len(literals) for _, literals in clauses], np.int64),
        np.array([problems.HARD if w is None else w for w, _ in clauses], np.int64),
    )


@pytest.mark.parametrize(
    ("spec", "definition"),
    [
        ("onemax:n=65", sum),
        ("jump:n=8,k=3", lambda x: naive.jump(x, 3)),
        ("trap:n=5", lambda x: sum(x) or 6),
        ("wegener-jump:n=8,m=3", lambda x: naive.wegener_jump(x, 3)),
        ("wegener-trap:n=5", lambda x: 6 * all(x) - sum(x)),
        ("hard-square:n=9", lambda x: 36 * (sum(x) - Fraction(9, 2) + Fraction(1, 3)) ** 2),
        ("binval:n=53", lambda x: int("".join(map(str, x)), 2)),
        ("trap-star:n=2", naive.trap_star),
        ("trap-star:n=22", naive.trap_star),
        ("quadratic:n=7,shape=pairs", lambda x: x[0] * x[1] + x[2] * x[3] + x[4] * x[5]),
        ("quadratic:n=4,shape=chain", lambda x: x[0] * x[1] + x[1] * x[2] + x[2] * x[3]),
        ("quadratic:n=9,shape=complete", lambda x: sum(x) * (sum(x) + 1) / 2),
    ],
)
def test_fixed_functions(spec, definition):
    problem = ioh_lambda.problem(spec)
    n = problem.meta_data.n_variables
    assert_follows(problem, definition, [[0] * n, [1] * n])


@pytest.mark.parametrize(
    ("name", "definition", "n"),
    [("leading-ones", naive.leading_ones, n) for n in (1, 9, 65)]
    + [("spp", naive.spp, n) for n in (1, 9, 65)]
    + [("mpt", naive.mpt, n) for n in (25, 100, 256)]
    + [("pj", naive.pj, n) for n in (24, 33, 64)]
    + [("pt", naive.pt, n) for n in (25, 64, 300)],
)
def test_short_paths(name, definition, n):
    rng = random.Random(n)
    landmarks = [naive.prefix(i, n) for i in rng.choices(range(n + 1), k=20)]
    for hole in naive.holes(n):
        landmarks += [naive.prefix(hole + i, n - j) + [1] * j for i in (-1, 0) for j in range(6)]
    for j in {n // 16, n // 16 + 1, n // 8 - 1, n // 8, n // 8 + 1, n // 4, (n - 1).bit_length()}:
        landmarks += [naive.prefix(i, n - j) + [1] * j for i in (0, n // 2) if 0 <= j <= n - i]
    assert_follows(ioh_lambda.problem(f"{name}:n={n}"), definition, landmarks, steps=250)


def test_single_flips_cross_both_edges_of_the_trap():
    walker, x = Walker(ioh_lambda.problem("pt:n=400")), naive.prefix(200, 400)
    walker.scorer.evaluate(x)
    for position in [*range(340, 400)] * 2:
        x[position] ^= 1
        assert walker.ask(SCORE, [position]) == naive.pt(x)
        walker.ask(COMMIT, [position])
        walker.x[:] = x


@pytest.mark.parametrize(("n", "k"), [(3, 2), (11, 2), (13, 3), (17, 4), (141, 70)])
def test_long_paths(n, k):
    problem = ioh_lambda.problem(f"long-path:n={n},k={k}")
    assert_follows(problem, lambda x: naive.long_path(x, k), naive.long_path_points(n, k), 200)


@seeded
@given(st.lists(tenths, min_size=1, max_size=70), tenths)
def test_weighted_sums(weights, constant):
    floats, sizes = np.array(weights, float), [abs(weight) for weight in weights]
    linear = problems.linear_problem(floats, float(constant))
    assert_follows(linear, lambda x: naive.linear(x, weights, constant))
    squared = problems.linear_problem(floats, float(constant), squared=True)
    assert_follows(squared, lambda x: np.square(float(naive.linear(x, weights, constant))))
    assert_follows(problems.partition_problem(abs(floats)), lambda x: naive.heavier_side(x, sizes))


@seeded
@given(st.data(), sizes)
def test_polynomials_of_degree_two(data, n):
    node = st.integers(0, n - 1)
    edges = data.draw(st.lists(st.tuples(node, node, tenths), max_size=40))
    graph = graph_of(n, edges)
    assert_follows(problems.quadratic_problem(graph, 2), lambda x: naive.quadratic(x, edges, 2))
    assert_follows(problems.ising_problem(graph), lambda x: naive.energy(x, edges))
    assert_follows(problems.max_cut_problem(graph), lambda x: naive.cut(x, edges))


@pytest.mark.parametrize(
    ("count", "kernel"), [(1, Packed), (256, Packed), (257, Packed), (1025, Quadratic)]
)
def test_spin_glasses_with_equal_weights(count, kernel):
    rng = random.Random(count)
    edges = [(*rng.sample(range(70), 2), rng.choice([-0.5, 0.5])) for _ in range(count)]
    ising = problems.ising_problem(graph_of(70, edges))
    assert type(ising.kernel) is kernel
    assert_follows(ising, lambda x: naive.energy(x, edges))
    assert_follows(problems.max_cut_problem(graph_of(70, edges)), lambda x: naive.cut(x, edges))


@seeded
@given(st.data(), sizes, st.sampled_from([3, 8]), st.booleans())
def test_formulas_with_empty_hard_and_repetitive_clauses(data, n, longest, weighted):
    literals = st.lists(st.integers(-n, n).filter(bool), max_size=longest)
    weights = st.none() | st.integers(0, 10**9) if weighted else st.just(1)
    clauses = data.draw(st.lists(st.tuples(weights, literals), max_size=30))
    problem = problems.max_sat_problem(formula_of(n, clauses))
    assert_follows(problem, lambda x: naive.max_sat(x, clauses))


@pytest.mark.parametrize(
    ("n", "count", "kernel"), [(50, 256, Packed), (65, 257, Packed), (600, 2049, Clauses)]
)
def test_planted_formulas(n, count, kernel):
    formula, _ = problems.planted_3sat(n, count, instance=1)
    clauses = [(1, literals) for literals in formula.literals.reshape(-1, 3).tolist()]
    problem = problems.max_sat_problem(formula)
    assert type(problem.kernel) is kernel
    assert_follows(problem, lambda x: naive.max_sat(x, clauses))


def test_flips_that_share_clauses_of_every_kind():
    rng, n = random.Random(1), 160

    def literals(length, among):
        return [rng.choice([-1, 1]) * rng.randint(1, among) for _ in range(length)]

    # The first variables have long lists of partners, and some meet themselves in a clause.
    clauses = [(rng.randrange(99), literals(1, 30) + literals(2, n)) for _ in range(500)]
    clauses += [(rng.choice([None, 7]), literals(length, n)) for length in [*range(9)] * 5]
    problem = problems.max_sat_problem(formula_of(n, clauses))
    assert_follows(problem, lambda x: naive.max_sat(x, clauses), steps=500)


@seeded
@given(st.data(), sizes, st.booleans())
def test_peaks(data, n, nearest_only):
    point = st.integers(0, 2**n - 1).map(lambda number: naive.bits(f"{number:0{n}b}"))
    landscape = data.draw(st.lists(st.tuples(point, tenths.map(abs), tenths), min_size=1))
    points, *shape = zip(*landscape, strict=True)
    problem = problems.peaks_problem(points, *np.array(shape, float), nearest_only)
    assert_follows(problem, lambda x: naive.peaks(x, landscape, nearest_only), points)


@pytest.mark.parametrize("family", ["partition", "ising"])
def test_real_valued_sums_do_not_drift(family):
    rng = np.random.default_rng(1)
    weights = rng.lognormal(0, 5, 60)
    problem = {
        "partition": problems.partition_problem(weights),
        "ising": problems.ising_problem(problems.Graph(60, rng.integers(0, 60, (60, 2)), weights)),
    }[family]
    walker = Walker(problem)
    walker.scorer.evaluate(np.zeros(60))
    for position in rng.integers(0, 60, 5000):
        walker.ask(COMMIT, [position])
        walker.x[position] ^= 1
    assert walker.ask(SCORE, []) == problem(walker.x)

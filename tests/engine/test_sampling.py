"""The compiled samplers against SciPy's laws and NumPy's generator."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats
from support import P

from ioh_lambda import Distribution, InputError, Random, power_law
from ioh_lambda.compiler.entry import compile_entry
from ioh_lambda.compiler.layout import Struct, address, memory, mirror
from ioh_lambda.control.randomness import InterpretedRandom
from ioh_lambda.engine.sampling import CountLaw
from ioh_lambda.theory.factorials import log_factorials


@dataclass
class Request(Struct):
    rng: Random
    out: np.ndarray
    total: int
    draws: int
    chance: float = 0.0
    marked: int = 0
    drawn: int = 0
    positive: bool = False


def fill(law, request):
    if request.chance:
        law.set_binomial(request.total, request.chance, request.draws)
    else:
        law.set_hypergeometric(request.total, request.marked, request.drawn, request.draws)
    for i in range(len(request.out)):
        rng = request.rng
        request.out[i] = law.draw_positive(rng) if request.positive else law.draw(rng)


def seeded():
    rng = mirror(Random())
    memory(rng)[:] = np.random.SFC64(1).state["state"]["state"].tobytes()
    return rng


def sample(total, draws, **law):
    request = mirror(Request(seeded(), np.zeros(200_000, np.int64), total, draws, **law))
    mirrored = mirror(CountLaw(log_factorials(10**6)))
    compile_entry(fill, mirrored, request).call(address(mirrored), address(request))
    return request.out


def assert_follows(drawn, law, lowest=0):
    assert (law.pmf(np.unique(drawn)) > 0).all()
    assert drawn.min() >= lowest
    values = np.arange(max(drawn.min(), lowest), drawn.max() + 1)
    expected = law.pmf(values) / law.sf(lowest - 1) * len(drawn)
    common = expected > 10
    seen = np.bincount(drawn - values[0])[common]
    rest = len(drawn) - expected[common].sum()
    statistic = ((seen - expected[common]) ** 2 / expected[common]).sum()
    statistic += (len(drawn) - seen.sum() - rest) ** 2 / max(rest, 5)
    assert stats.chi2.sf(statistic, common.sum()) > P


@pytest.mark.parametrize("draws", [1, 1000])
@pytest.mark.parametrize(
    ("n", "p"),
    [(1, 0.3), (3, 0.5), (100, 0.01), (40, 0.97), (50, 0.2), (25, 0.5), (160, 0.7), (6000, 0.5),
     (10**6, 1e-6), (10**6, 0.001), (10**6, 0.5), (10**6, 0.9992)],
)  # fmt: skip
def test_binomial(n, p, draws):
    assert_follows(sample(n, draws, chance=p), stats.binom(n, p))


@pytest.mark.parametrize(("n", "p"), [(10, 1e-12), (100, 0.01), (100, 0.05), (3, 0.6), (99, 0.3)])
def test_binomial_without_zero(n, p):
    assert_follows(sample(n, 1, chance=p, positive=True), stats.binom(n, p), lowest=1)


@pytest.mark.parametrize("draws", [1, 1000])
@pytest.mark.parametrize(
    ("total", "marked", "drawn"),
    [(10, 3, 5), (160, 156, 80), (160, 4, 150), (100, 70, 90), (60, 30, 30), (50, 0, 20),
     (50, 20, 50), (1000, 100, 80), (10**6, 999_000, 900), (10**5, 40_000, 60_000)],
)  # fmt: skip
def test_hypergeometric(total, marked, drawn, draws):
    drawn_marked = sample(total, draws, marked=marked, drawn=drawn)
    assert_follows(drawn_marked, stats.hypergeom(total, marked, drawn))


def test_the_stream_is_sfc64():
    rng, reference = InterpretedRandom(seeded()), np.random.Generator(np.random.SFC64(1))
    assert [rng.random() for _ in range(50)] == reference.random(50).tolist()


def test_draws_from_tables():
    rng = InterpretedRandom(seeded())
    drawn = np.array([rng.draw(power_law(1.1, 3000)) for _ in range(30_000)])
    assert_follows(drawn, stats.zipfian(1.1, 3000))
    assert {rng.draw(Distribution([0.5, 1.5, 2.5, 3.5], [0, 1, 1, 0])) for _ in range(99)} == {
        1.5,
        2.5,
    }
    assert stats.kstest([rng.normal(3, 2) for _ in range(3000)], "norm", (3, 2)).pvalue > P


@pytest.mark.parametrize("weights", [[1], [0, 0], [1, -1], [1, np.nan]])
def test_a_bad_table(weights):
    with pytest.raises(InputError, match="distribution needs"):
        Distribution([1, 2], weights)

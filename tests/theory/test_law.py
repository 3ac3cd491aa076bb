"""The law of one generation, and the loop itself, against enumeration."""

import math

import brute_force
import numpy as np
import pytest
from support import COUNTING, Z, column, errors_from, results, task_of

from ioh_lambda import MUTATION, Controller, Step, expect, setting, unitation_problem
from ioh_lambda.control.preparation import prepare
from ioh_lambda.specs import parse
from ioh_lambda.theory.law import Law, Levels

# Two pairs of levels tie, so a tie can move the parent and tie-breaking matters.
TABLE = [2, 1, 2, 1, 5]


class Fixed(Controller):
    mutants: int = setting(1)
    children: int = setting(0)
    rate: float = setting(0.0)
    flips: int = setting(0)
    bias: float = setting(0.0)
    shared: int = setting(-1)
    ties: bool = setting(True)
    patience: float = setting(1.0)

    def propose(self, n, rng):
        return Step(
            self.mutants,
            self.children,
            self.rate,
            self.flips,
            self.bias,
            self.shared,
            self.ties,
            patience=self.patience,
        )


STEPS = {
    "GA": "mutants=2,children=2,rate=0.4,bias=0.3",
    "GA with own sizes": "mutants=2,children=1,rate=0.6,bias=0.7,shared=0,patience=3",
    "complement": "mutants=1,children=2,rate=1,bias=0.25,ties=false",
    "copying crossover": "mutants=1,children=1,rate=0.3,bias=1",
    "(1+1) EA": "rate=0.25,patience=inf",
    "(1+3) EA": "mutants=3,rate=0.2,ties=false",
    "exact flips": "mutants=2,children=2,flips=3,bias=0.5",
}
CASES = [(name, counting) for name in STEPS for counting in COUNTING]


def controller(name, counting):
    return Fixed(**parse(f"x:{STEPS[name]},{counting}").values)


@pytest.mark.parametrize(("name", "counting"), CASES)
def test_who_wins_and_the_mean_cost(name, counting):
    rules = prepare(controller(name, counting), {"n": 4})
    step, law = rules.propose(4, None), Law(Levels(task_of(unitation_problem(TABLE))), rules)
    for ones in range(4):
        wanted, cost = brute_force.generation(TABLE, 2**ones - 1, step, rules)
        winners = law.winners(ones, step, -math.inf, by_distance=True)
        found = dict.fromkeys(wanted, 0.0)
        for (row, column_), chance in np.ndenumerate(np.exp(winners.log_chances)):
            key = winners.first + row, column_ // 2, column_ % 2 == MUTATION
            key = "hit" if key[0] == 4 else key
            found[key] = found.get(key, 0.0) + chance
        assert found == pytest.approx({key: wanted[key] for key in found}, abs=1e-12)
        assert winners.mean_cost == pytest.approx(cost, abs=1e-12)


@pytest.mark.parametrize(("name", "counting"), CASES)
def test_expect_and_every_route_have_the_enumerated_mean(name, counting):
    given, problem = controller(name, counting), unitation_problem(TABLE)
    rules = prepare(given, {"n": 4})
    try:
        exact = brute_force.expected_evaluations(TABLE, rules.propose(4, None), rules)
    except np.linalg.LinAlgError:
        exact = math.inf
    if not 0 < exact < 1e9:
        assert expect(given, problem).evaluations == math.inf
        return
    assert expect(given, problem).evaluations == pytest.approx(exact, rel=1e-11)
    for route in ("counts", "kernel"):
        assert errors_from(column(results(given, problem, 3000, route)), exact) < Z


def test_six_bits():
    table = [2, 3, 4, 5, 6, 1, 8]
    rules = prepare("static:lam=1.6", {"n": 6})
    exact = brute_force.expected_evaluations(table, rules.propose(6, None), rules)
    assert expect("static:lam=1.6", "jump:n=6,k=2").evaluations == pytest.approx(exact, rel=1e-11)

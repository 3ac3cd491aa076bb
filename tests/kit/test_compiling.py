"""Users' controllers and kernels are compiled, or called back with a reason, and never stale."""

import math
import os
import random
import signal
import subprocess
import sys
from typing import Literal

import numpy as np
import pytest
from support import results, task_of

import ioh_lambda
from ioh_lambda import Controller, RunError, Step, setting, standard_step
from ioh_lambda.engine.search import Search

ONE_BIT = Step(flips=1)
STRENGTH = 1.0


def refusal(controller):
    task = task_of("onemax:n=30")
    search = Search(controller, task.names)
    search.bind(task)
    return search.refusal and str(search.refusal)


def history(controller, **options):
    runs = results(controller, "jump:n=30,k=2", 3, budget=3000, keep_log=True, **options)
    return [run.log[["evaluations", "raw_y"]].tolist() for run in runs]


def clipped(value, low=1.0, high=8.0):
    return min(max(value, low), high)


class UsesEverything(Controller):
    """A window, a table, a word, a tuple, helpers, a property and two kinds of step."""

    mode: Literal["table", "fixed"] = setting("table")
    recent: np.ndarray = np.zeros(5)
    scales = (1.0, 1.5)
    turn = 0

    def prepare(self, n):
        self.policy = np.linspace(4, 1, 6)

    @property
    def successes(self):
        return int(self.recent.sum())

    @staticmethod
    def twice(value):
        return 2 * value

    def size(self, extra=0.0):
        return clipped(self.policy[self.successes] * self.scales[self.turn % 2] + extra, high=5)

    def propose(self, n, rng):
        if self.mode == "fixed" or rng.random() < 0.2:
            return ONE_BIT
        if rng.integers(0, 9) == 0:
            return ioh_lambda.Step(mutants=self.twice(2), rate=abs(math.tanh(rng.normal())))
        return standard_step(self.size(extra=0.25), n)

    def update(self, n, outcome):
        self.recent[self.turn % 5] = outcome.improved
        self.turn += 1


def test_a_rich_controller_is_compiled_and_runs_as_in_python():
    assert refusal(UsesEverything) is None
    assert history(UsesEverything) == history(UsesEverything, compiled=False)


class HoldsAList(Controller):
    seen = []  # noqa: RUF012

    def propose(self, n, rng):
        self.seen.append(n)
        return standard_step(1 + len(self.seen) % 3, n)


class Truncates(Controller):
    lam = 1

    def propose(self, n, rng):
        self.lam = min(self.lam * 1.2, 4)
        return standard_step(self.lam, n)


class CallsALibrary(Controller):
    def propose(self, n, rng):
        return standard_step(1 + os.getpid() * 0, n)


class Halves(Controller):
    level: int = 0

    def propose(self, n, rng):
        self.level = (self.level + 1) % 3
        return standard_step(4 * 2**-self.level, n)


class DrawsGlobally(Controller):
    def propose(self, n, rng):
        return standard_step(random.randint(1, 3) + np.random.rand(), n)


@pytest.mark.parametrize(
    ("controller", "words"),
    [
        (HoldsAList, ["self.seen.append(n)", "`seen` is a Python list"]),
        (Truncates, ["self.lam * 1.2", "declare `lam: float`"]),
        (CallsALibrary, ["os.getpid()", "cannot use `getpid`"]),
        (Halves, ["2**-self.level", "negative powers"]),
        (DrawsGlobally, ["draw from `rng`"]),
    ],
)
def test_what_cannot_be_compiled_is_called_back_with_the_reason(controller, words):
    reason = refusal(controller)
    assert all(word in reason for word in words), reason
    assert "\n" not in reason
    assert history(controller) == history(controller)
    assert not HoldsAList.seen


class Fails(Controller):
    how: int = setting()
    window = np.zeros(2)

    def propose(self, n, rng):
        if self.how == 0:
            raise ValueError(f"no step for n={n}")
        return standard_step(1 + self.window[self.how] + 1 / (self.how - 1), n)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("how", "error", "message"),
    [
        (0, ValueError, "no step for n=30"),
        (1, ZeroDivisionError, "zero"),
        (2, IndexError, "bounds"),
    ],
)
def test_exceptions_reach_the_user(how, error, message, compiled):
    assert refusal(Fails(how=how)) is None
    with pytest.raises(error, match=message):
        history(Fails(how=how), compiled=compiled)


class Outgrows(Controller):
    how: int = setting()
    r: int = 1

    def update(self, n, outcome):
        self.r += 1

    def propose(self, n, rng):
        large = n
        if self.how == 0:
            large = n**self.r
        elif self.how == 1:
            large *= 1 << self.r
        elif self.how == 2:
            large = math.ceil(math.exp(self.r))
        elif self.how == 3:
            large = int(math.exp(self.r))
        else:
            large = n ** (5 - self.r)
        return Step(flips=1 + (large < 0))


@pytest.mark.parametrize("how", range(5))
def test_a_whole_number_never_silently_overflows(how):
    with pytest.raises(RunError, match=r"use float"):
        history(Outgrows(how=how))


class Misbehaves(Controller):
    spins: bool = setting()

    def propose(self, n, rng):
        while self.spins:
            rng.random()
        return standard_step(max(1.0, math.log(n - 30)), n)


def test_a_domain_error_and_ctrl_c_reach_a_compiled_controller():
    assert refusal(Misbehaves(spins=False)) is None
    with pytest.raises(ValueError, match="math domain"):
        history(Misbehaves(spins=False))
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
    with pytest.raises(KeyboardInterrupt):
        history(Misbehaves(spins=True))
    signal.signal(signal.SIGVTALRM, before)


class HoldsAGenerator(Controller):
    def prepare(self, n):
        self.generator = np.random.default_rng()

    def propose(self, n, rng):
        return standard_step(1 + self.generator.random(), n)


def test_a_generator_in_a_field_is_seeded_for_each_run():
    def lams():
        runs = results(HoldsAGenerator, "onemax:n=30", 3, budget=2, keep_log=True)
        return [run.log["lambda"][-1] for run in runs]

    assert lams() == lams()
    assert len(set(lams())) == 3


RULE = """
import ioh_lambda, lam_for_a_rule
class Rule(ioh_lambda.Controller):
    def propose(self, n, rng):
        return ioh_lambda.standard_step(lam_for_a_rule.LAM, n)
"""


def test_a_file_stays_compiled_under_another_name_and_sees_its_globals(tmp_path):
    (tmp_path / "lam_for_a_rule.py").write_text("LAM = 1.25")
    for comment in ("# one", "# two"):
        (tmp_path / "rule.py").write_text(RULE + comment)
        code = "from ioh_lambda.testing import *; print(abilities('rule.py:Rule'))"
        done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
        assert b"compiled: yes" in done.stdout
    for lam in (1.25, 2.0):
        optimizer = ioh_lambda.algorithm(f"{tmp_path / 'rule.py'}:Rule", budget=2)
        sys.modules["lam_for_a_rule"].LAM = lam
        optimizer(ioh_lambda.problem("onemax:n=30"))
        assert optimizer.lam == lam


class ForgetsToReturn(Controller):
    def propose(self, n, rng):
        standard_step(1, n)


def test_a_missing_return():
    with pytest.raises(RunError, match="must return a Step, not NoneType"):
        history(ForgetsToReturn)


class ReadsAGlobal(Controller):
    def propose(self, n, rng):
        return Step(rate=STRENGTH / n)


def test_a_changed_global_as_in_a_notebook(monkeypatch):
    for strength in (1.0, 3.0):
        monkeypatch.setitem(globals(), "STRENGTH", strength)
        (run,) = results(ReadsAGlobal, "onemax:n=30", 1, budget=5, keep_log=True)
        assert run.log["p"][-1] == strength / 30


SCRIPT = """
import logging, ioh_lambda, helper
logging.basicConfig(level=logging.INFO)

class Rule(ioh_lambda.Controller):
    def propose(self, n, rng):
        return ioh_lambda.Step(mutants=helper.size() + {own}, rate=0.1)

class Constant(ioh_lambda.Kernel):
    def evaluate(self, x):
        return helper.size() * 10.0 + {own}

optimizer = ioh_lambda.algorithm(Rule, budget=9)
best = optimizer(ioh_lambda.KernelProblem(Constant(), 5)).best
print(optimizer.lam, best)
"""


def test_an_edit_never_runs_stale_code_and_no_edit_compiles_nothing(tmp_path):
    def run(own, size):
        for name, text in (
            ("main", SCRIPT.format(own=own)),
            ("helper", f"def size(): return {size}"),
        ):
            (tmp_path / f"{name}.py").write_text(text)
            os.utime(tmp_path / f"{name}.py", (0, 0))
        done = subprocess.run(
            [sys.executable, "-B", tmp_path / "main.py"], capture_output=True, text=True, check=True
        )
        assert "plain Python" not in done.stderr
        return done.stdout.split(), "compiling" in done.stderr

    assert run(1, 2)[0] == ["3.0", "21.0"]
    assert run(1, 4)[0] == ["5.0", "41.0"]
    assert run(2, 4)[0] == ["6.0", "42.0"]
    assert run(1, 2) == (["3.0", "21.0"], False)

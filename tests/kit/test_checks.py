import os
import subprocess
import sys
from typing import ClassVar

import pytest

from ioh_lambda import Controller, registry, standard_step
from ioh_lambda.cli import main
from ioh_lambda.testing import CHECKS, BrokenRule, abilities, parametrize_with_checks

BUILT_INS = [
    name
    for name in registry.installed().names("algorithm")
    if registry.installed().find("algorithm", name).owner.startswith("ioh-lambda ")
]


@parametrize_with_checks(*BUILT_INS)
def test_every_built_in(check):
    check()


@pytest.mark.parametrize("name", BUILT_INS)
def test_every_built_in_is_compiled(name):
    assert abilities(name)[0] == "compiled: yes"


class TooLargeForSmallN(Controller):
    def propose(self, n, rng):
        return standard_step(8, n)


class ReadsTheSystem(Controller):
    def propose(self, n, rng):
        return standard_step(1 + os.urandom(1)[0] % 3, n)


class SharesAList(Controller):
    shared: ClassVar = []

    def start(self, n, fitness):
        self.shared.append(1)

    def propose(self, n, rng):
        return standard_step(1 + len(self.shared) % 3, n)


class Overflows(Controller):
    state: int = 2**62

    def propose(self, n, rng):
        self.state = (self.state + self.state + 1) % (2**63 - 25)
        return standard_step(1 + self.state % 3, n)


@pytest.mark.parametrize(
    ("controller", "check", "message"),
    [
        (TooLargeForSmallN, 0, r"Every step must be possible.*at n=4.*rate=2"),
        (ReadsTheSystem, 1, "must come from `rng`"),
        (SharesAList, 2, "must not depend on the runs before"),
        (Overflows, 3, "must make the same run"),
    ],
)
def test_a_failure_states_the_rule(controller, check, message):
    with pytest.raises(BrokenRule, match=message):
        CHECKS[check](controller)


def test_the_command_blames_a_line_of_a_file(tmp_path, capsys):
    (tmp_path / "rule.py").write_text(
        "import statistics\n"
        "from ioh_lambda import Controller, standard_step\n"
        "class Rule(Controller):\n"
        "    def propose(self, n, rng):\n"
        "        return standard_step(statistics.median([1, 2, 3]), n)\n"
    )
    assert main(["check", f"{tmp_path / 'rule.py'}:Rule"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("ok  ") == len(CHECKS)
    assert "rule.py, line 5 (`return standard_step(statistics.median" in printed
    assert "numba" not in printed
    assert main(["check", "reset:F=0"]) == 2


@pytest.mark.parametrize("name", ["My Rule", "../up", "reset", "json", "step", "taken"])
def test_new_plugin_refuses_a_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").mkdir()
    assert main(["new-plugin", name]) == 2
    assert [path.name for path in tmp_path.rglob("*")] == ["taken"]


def test_a_new_plugin_installs_passes_its_tests_and_runs_in_workers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["new-plugin", "my-rule"]) == 0

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
        done = subprocess.run(
            [sys.executable, *arguments], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    python(
        "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", "site", "./my-rule"
    )
    assert "6 passed" in python("-m", "pytest", "-q", "my-rule")
    command = "-c", "import sys, ioh_lambda.cli as cli; sys.exit(cli.main())"
    assert "compiled: yes" in python(*command, "check", "my-rule")
    run = "run", "-a", "my-rule", "-p", "jump:n=20,k=3", "--runs", "20", "--jobs", "2"
    assert "20/20" in python(*command, *run)

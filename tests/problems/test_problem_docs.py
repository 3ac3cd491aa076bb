"""The examples in docs/problems.md run as they are printed."""

import re
from pathlib import Path

import ioh

import ioh_lambda
from ioh_lambda import registry

PAGE = (Path(__file__).parents[2] / "docs" / "problems.md").read_text(encoding="utf-8")


def test_the_examples_are_compiled_and_solved(caplog):
    names = {"__name__": __name__, "ioh": ioh, "ioh_lambda": ioh_lambda}
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, names)
    assert names["problem"].optimum.y == 64
    for name, optimum in (("RoyalRoad", 4), ("Positions", 120)):
        problem = ioh_lambda.problem(names[name](n=16))
        result = ioh_lambda.algorithm("reset", seed=1, budget=10**5)(problem)
        assert result.solved
        assert result.best == problem(result.x) == optimum
    assert not caplog.records


def test_every_built_in_problem_is_described():
    installed = registry.installed()
    for name in installed.names("problem"):
        if installed.find("problem", name).cls.__module__.startswith("ioh_lambda_plugins."):
            assert f"`{name}:" in PAGE

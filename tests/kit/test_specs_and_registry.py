import dataclasses
import importlib.metadata
import sys
import types

import pytest

import ioh_lambda
from ioh_lambda import Controller, InputError, hookimpl, registry
from ioh_lambda.control.preparation import prepare
from ioh_lambda.specs import arithmetic, parse


@pytest.mark.parametrize(
    ("text", "name", "values"),
    [
        (" reset ", "reset", {}),
        ("ea: rate = max(1,k)/n , strict=true,", "ea", {"rate": "max(1,k)/n", "strict": "true"}),
        ("p:peaks=[[5,1],[4,2]],n=5", "p", {"peaks": "[[5,1],[4,2]]", "n": "5"}),
        (
            "m:algorithm='ea:rate=1,x=2',starts=2",
            "m",
            {"algorithm": "ea:rate=1,x=2", "starts": "2"},
        ),
        (r"C:\my rules\a.py:Rule:F=2", r"C:\my rules\a.py:Rule", {"F": "2"}),
        ("m:algorithm=a.py:Rule", "m", {"algorithm": "a.py:Rule"}),
        ("maxsat:file=o'neil.cnf", "maxsat", {"file": "o'neil.cnf"}),
    ],
)
def test_parsing(text, name, values):
    assert parse(text) == (name, values)


@pytest.mark.parametrize(
    "text", ["__import__('os')", "n.real", "9**9**9", "[1]*10**9", "'a'*9", "lambda: 1", "1<<99"]
)
def test_arithmetic_is_only_arithmetic(text):
    with pytest.raises(InputError):
        arithmetic(text, {"n": 3})


def test_equal_settings_have_one_canonical_spec():
    keys = {
        registry.canonical(prepare(spec, {"n": 20}))
        for spec in ("capping", "capping:lambda_max=10.0,F=3/2", "capping:stop=hit,lambda_max=n/2")
    }
    assert len(keys) == 1
    assert registry.canonical(prepare("capping:lambda_max=9", {"n": 20})) not in keys


@pytest.mark.parametrize(
    ("algorithm", "problem", "message"),
    [
        ("vanila", "onemax:n=9", "did you mean 'vanilla'"),
        ("ea", "jmp:n=9", "did you mean 'jump'"),
        ("reset:f=2", "onemax:n=9", "did you mean 'F'"),
        ("reset:F=1", "onemax:n=9", "F=1: should be above 1"),
        ("reset:F=2,F=3", "onemax:n=9", "given twice"),
        ("reset:F", "onemax:n=9", "expected key=value"),
        ("reset:F=(2", "onemax:n=9", "unbalanced brackets"),
        ("reset:F=2^2", "onemax:n=9", r"write a power as \*\*"),
        ("reset:stop=soon", "onemax:n=9", "'hit' or 'generation'"),
        ("ea:rate=k/n", "onemax:n=9", "k is unknown here"),
        ("ea:offspring=2.5", "onemax:n=9", "integer"),
        ("ea", "jump:n=9,k=10", "k=10: should be at most n = 9"),
        ("ea", "jump:n=9", "k= is required"),
        ("ea", "onemax:n=1e12", "at most 10,000,000"),
        ("ea", "pbo:id=23,n=10", "perfect square"),
        ("missing.py:Rule", "onemax:n=9", "cannot load missing.py"),
        (Controller, "onemax:n=9", "no `propose` method"),
        (dict, "onemax:n=9", "dict is no algorithm"),
    ],
)
def test_bad_input_names_its_cause(algorithm, problem, message):
    with pytest.raises(InputError, match=message):
        ioh_lambda.algorithm(algorithm)(ioh_lambda.problem(problem))


class Theirs(Controller):
    pass


def plugins(monkeypatch, **offers):
    points = list(importlib.metadata.entry_points(group="ioh_lambda"))
    for name, offer in offers.items():
        if offer is not None:
            module = types.ModuleType(name)
            module.register_controllers = hookimpl(offer)
            monkeypatch.setitem(sys.modules, name, module)
        points.append(importlib.metadata.EntryPoint(name, name, "ioh_lambda"))
    return registry.Registry(points)


def test_a_broken_plugin_is_named_and_stops_no_other(monkeypatch, caplog):
    found = plugins(
        monkeypatch,
        unimportable=None,
        raises=lambda: 1 / 0,
        wrong_class=lambda: {"half": Theirs, "bad": dict},
        sound=lambda: {"theirs": Theirs},
    )
    assert found.find("algorithm", "theirs").cls is Theirs
    assert "reset" in found.names("algorithm")
    assert "half" not in found.names("algorithm")
    assert all(name in caplog.text for name in ("unimportable", "raises", "wrong_class"))


def test_a_duplicate_name_names_both_owners(monkeypatch):
    found = plugins(monkeypatch, rival=lambda: {"reset": Theirs})
    with pytest.raises(InputError, match=r"ioh-lambda \(ioh_lambda_plugins.*and rival"):
        found.find("algorithm", "reset")


def test_a_default_can_be_changed_on_the_class():
    @dataclasses.dataclass
    class Declared(Controller):
        F: float = ioh_lambda.setting(1.5, above=1)

        def propose(self, n, rng):
            raise AssertionError

    class Derived(Declared):
        __init__ = Controller.__init__

    assert (prepare(Declared, {"n": 9}).F, prepare(Derived, {"n": 9}).F) == (1.5, 1.5)
    Derived.F = 2
    assert prepare(Derived, {"n": 9}).F == 2


def test_classes_that_do_things_their_own_way():
    class Own(Controller):
        def __init__(self, lam):
            self.lam = lam

        def prepare(self, n):
            self.lam /= 0

        def propose(self, n, rng):
            raise AssertionError

    assert registry.label(Own(2.0)) == "Own:lam=2.0"
    with pytest.raises(InputError, match=r"missing 1 required.*setting"):
        prepare(Own, {"n": 9})
    with pytest.raises(InputError, match=r"ZeroDivisionError.*test_specs_and_registry.py, line"):
        prepare(Own(2.0), {"n": 9})
    with pytest.raises(InputError, match="hides a method"):
        type("Clash", (Controller,), {"fresh": True})

"""From what the user gave to an algorithm as it stands at the start of a run."""

import hashlib
import random
from collections.abc import Mapping
from typing import cast

import numpy as np

from ioh_lambda import registry
from ioh_lambda.compiler.layout import Layout
from ioh_lambda.compiler.survey import Survey
from ioh_lambda.control.controller import Controller
from ioh_lambda.errors import InputError, described
from ioh_lambda.stateful import Stateful


def prepare(given: registry.Given, names: Mapping[str, object]) -> Stateful:
    """Check an algorithm's settings against a problem's, and build its tables."""
    plugin = cast(Stateful, registry.configure("algorithm", given))
    required = "propose" if isinstance(plugin, Controller) else "step"
    try:
        if getattr(plugin, required).__module__.startswith("ioh_lambda."):
            raise InputError(f"it has no `{required}` method")
        return plugin.prepared(names)
    except InputError as error:
        raise InputError(f"{registry.label(given)} at n={names['n']}: {error}") from None
    except Exception as error:
        cause = described(error)
        raise InputError(f"{registry.label(given)} at n={names['n']}: prepare: {cause}") from error


def _mention_every_method(plugin: Controller) -> object:
    return plugin.start, plugin.propose, plugin.update, plugin.step  # type: ignore[attr-defined]


def uses_global_randomness(plugin: Stateful) -> bool:
    """Whether an algorithm's methods draw from `random` or `numpy.random`."""
    if type(plugin).__module__.startswith("ioh_lambda_plugins."):
        return False
    survey = Survey(_mention_every_method, (Layout(type(plugin), ()),))
    owners = (getattr(value, "__self__", None) for value in survey.outside_values)
    return any(isinstance(owner, random.Random | np.random.RandomState) for owner in owners)


def seed_own_generators(plugin: Stateful, entropy: bytes) -> None:
    """Give generators in a plugin's fields new streams, or every run would repeat one."""
    for name, value in vars(plugin).items():
        if isinstance(value, random.Random | np.random.RandomState | np.random.Generator):
            seed = np.frombuffer(hashlib.sha256(entropy + name.encode()).digest(), np.uint32)
            if isinstance(value, np.random.Generator):
                value.bit_generator.state = type(value.bit_generator)(seed).state
            else:
                value.seed(seed.tobytes() if isinstance(value, random.Random) else seed)  # type: ignore[arg-type]


def seed_global_randomness(entropy: bytes) -> None:
    random.seed(entropy)
    np.random.seed(np.frombuffer(entropy, np.uint32))

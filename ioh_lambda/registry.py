"""From names and specs to plugins."""

import functools
import hashlib
import importlib.metadata
import logging
import re
import sys
import types
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import pluggy

from ioh_lambda import hookspecs
from ioh_lambda.errors import InputError
from ioh_lambda.settings import Configurable, Setting, unknown
from ioh_lambda.specs import parse

logger = logging.getLogger(__name__)

Kind = Literal["algorithm", "problem"]
Given = str | Configurable | type[Configurable]

# Each hook's kind of name, and the public class that its plugins derive from.
_HOOKS: dict[str, tuple[Kind, str]] = {
    "register_controllers": ("algorithm", "Controller"),
    "register_algorithms": ("algorithm", "Algorithm"),
    "register_problems": ("problem", "Problem"),
}


class Registration(NamedTuple):
    cls: type[Configurable]
    owner: str


class Registry:
    """The plugins of some entry points. One that fails is reported and left out."""

    def __init__(self, entry_points: importlib.metadata.EntryPoints) -> None:
        self.manager = pluggy.PluginManager(hookspecs.PROJECT)
        self.manager.add_hookspecs(hookspecs)
        self.broken: dict[str, str] = {}
        self._claims: dict[Kind, dict[str, list[Registration]]] = {"algorithm": {}, "problem": {}}
        for point in entry_points:
            owner = f"{point.dist.name if point.dist else point.name} ({point.value})"
            try:
                self._add(point.load(), owner)
            except (Exception, SystemExit) as error:
                if self.manager.has_plugin(owner):
                    self.manager.unregister(name=owner)
                self.broken[owner] = f"{type(error).__name__}: {error}"
                logger.warning("the plugin %s is skipped: %s", owner, self.broken[owner])

    def _add(self, plugin: object, owner: str) -> None:
        self.manager.register(plugin, owner)
        self.manager.check_pending()
        offers = [
            (kind, name, _checked(name, cls, base))
            for hook, (kind, base) in _HOOKS.items()
            for implementation in getattr(self.manager.hook, hook).get_hookimpls()
            if implementation.plugin is plugin
            for name, cls in implementation.function().items()
        ]
        for kind, name, cls in offers:
            self._claims[kind].setdefault(name, []).append(Registration(cls, owner))

    def names(self, kind: Kind) -> list[str]:
        return list(self._claims[kind])

    def find(self, kind: Kind, name: str) -> Registration:
        if name not in self._claims[kind]:
            skipped = "".join(f"; {owner} failed to load" for owner in self.broken)
            raise InputError(unknown(kind, name, self._claims[kind]) + skipped)
        first, *others = self._claims[kind][name]
        if others:
            owners = " and ".join(claim.owner for claim in (first, *others))
            raise InputError(f"the {kind} name {name!r} is claimed by both {owners}")
        return first

    def name_of(self, cls: type) -> str:
        """The name that a class is registered under, or else its own."""
        for claims in self._claims.values():
            for name, (first, *_) in claims.items():
                if first.cls is cls:
                    return name
        return cls.__name__


@functools.cache
def installed() -> Registry:
    return Registry(importlib.metadata.entry_points(group=hookspecs.PROJECT))


def configure(kind: Kind, given: Given) -> Configurable:
    """The plugin that a spec, a class or an instance stands for. Its settings are unchecked."""
    if isinstance(given, str):
        name, values = parse(given)
        cls = _from_file(name) if ".py:" in name else installed().find(kind, name).cls
        _require(kind, cls)
        try:
            cls.require_settings(values)
            return _made(cls, values)
        except InputError as error:
            raise InputError(f"{given}: {error}") from None
    _require(kind, given if isinstance(given, type) else type(given))
    return _made(given, {}) if isinstance(given, type) else given


def _made(cls: type[Configurable], values: Mapping[str, str]) -> Configurable:
    try:
        return cls(**values)
    except TypeError as error:
        raise InputError(f"{error}; declare each parameter with `setting(...)`") from None


def label(given: Given) -> str:
    """A spec as it was typed, or as it would be."""
    if isinstance(given, str):
        return given
    if isinstance(given, type):
        return installed().name_of(given)
    declared = given.declared_settings()
    values = {
        name: value
        for name, value in vars(given).items()
        if not isinstance(value, Setting)
        and (name in declared or (name[0] != "_" and isinstance(value, int | float | str)))
    }
    return _spec_text(installed().name_of(type(given)), values)


def canonical(resolved: Configurable, without: tuple[str, ...] = ()) -> str:
    """A spec with defaults filled, arithmetic done, keys sorted and files given by content."""
    values = sorted(resolved.canonical_values().items())
    kept = {name: _content(value) for name, value in values if name not in without}
    return _spec_text(installed().name_of(type(resolved)), kept)


def _content(value: object) -> object:
    if isinstance(value, Path) and value.is_file():
        with value.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    if hasattr(value, "tobytes") and getattr(value, "shape", None):
        return hashlib.sha256(value.tobytes()).hexdigest()
    return value


def _spec_text(name: str, values: Mapping[str, object]) -> str:
    items = ",".join(f"{key}={value}" for key, value in values.items())
    return f"{name}:{items}" if items else name


def _base(name: str) -> type:
    base: type = getattr(sys.modules[hookspecs.PROJECT], name)
    return base


def _require(kind: Kind, cls: object) -> None:
    bases = [base for own_kind, base in _HOOKS.values() if own_kind == kind]
    if not (isinstance(cls, type) and issubclass(cls, tuple(map(_base, bases)))):
        name = getattr(cls, "__name__", cls)
        raise InputError(f"{name} is no {kind}: give a spec or a subclass of {' or '.join(bases)}")


def _checked(name: str, cls: type[Configurable], base: str) -> type[Configurable]:
    if not re.fullmatch(r"\w[\w+-]*", name):
        raise InputError(f"{name!r} cannot be a name: use letters, digits and hyphens")
    if not (isinstance(cls, type) and issubclass(cls, _base(base))):
        raise InputError(f"{name!r} is not a subclass of {base}")
    return cls


def _from_file(name: str) -> type[Configurable]:
    file, _, class_name = name.rpartition(":")
    path = Path(file).expanduser().resolve()
    try:
        module = _load(path, path.read_bytes())
    except Exception as error:
        raise InputError(f"cannot load {file}: {type(error).__name__}: {error}") from error
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if class_name not in classes:
        raise InputError(f"{file}: {unknown('class', class_name, classes)}")
    return classes[class_name]


@functools.cache
def _load(path: Path, source: bytes) -> types.ModuleType:
    """Run a file as a module. Python's own bytecode cache would miss an edit within one second."""
    module = types.ModuleType(f"ioh_lambda_file_{hashlib.sha256(source).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    finally:
        sys.path.remove(str(path.parent))
    return module

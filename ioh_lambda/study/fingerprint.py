"""A digest of a plugin's code and data, so that results of an edited plugin are told apart.

The compiler's fingerprint would not do: it also changes with the compiler, and covers only what
compiled code reaches. Comments, docstrings, layout and file names do not count here.
"""

import ast
import dis
import functools
import hashlib
import inspect
import sys
from collections.abc import Mapping
from types import CodeType, FunctionType
from typing import NamedTuple

import numpy as np

from ioh_lambda.compiler.survey import references
from ioh_lambda.settings import Configurable, Setting

# These are told apart by their versions.
_LIBRARIES = sys.stdlib_module_names | {"ioh", "ioh_lambda", "numba", "numpy", "scipy"}


class Fingerprint(NamedTuple):
    """Bytecode is what really runs, but only source text compares across versions of Python."""

    python: str
    bytecode: str
    source: str

    def matches(self, other: "Fingerprint") -> bool:
        if self.python == other.python:
            return self.bytecode == other.bytecode
        return self.source == other.source


def fingerprint(*plugins: object) -> Fingerprint:
    """Covers classes, what their methods reach, and attributes other than settings."""
    walk = _Walk({_package(base) for plugin in plugins for base in type(plugin).__mro__})
    for plugin in plugins:
        settings = plugin.declared_settings() if isinstance(plugin, Configurable) else {}
        own = getattr(plugin, "__dict__", {})
        walk.visit(type(plugin))
        walk.visit({name: own[name] for name in sorted(own) if name not in settings})
    digests = (digest.hexdigest()[:20] for digest in (walk.bytecode, walk.source))
    return Fingerprint(sys.implementation.cache_tag, *digests)


class _Walk:
    def __init__(self, packages: set[str]) -> None:
        self.bytecode, self.source = hashlib.sha256(), hashlib.sha256()
        self._packages = packages
        self._seen: dict[int, object] = {}

    def visit(self, value: object) -> None:
        if value is None or isinstance(value, int | float | complex | str | bytes | np.generic):
            self._note(value)
        elif isinstance(value, np.ndarray):
            plain = value.tolist() if value.dtype.hasobject else value.tobytes()
            self.visit((str(value.dtype), value.shape, plain))
        elif isinstance(value, set | frozenset):
            self._note(sorted(map(repr, value)))
        elif isinstance(value, tuple):
            self._note(len(value))
            for item in value:
                self.visit(item)
        elif id(value) not in self._seen:
            self._seen[id(value)] = value
            self._visit_once(value)

    def _visit_once(self, value: object) -> None:
        if isinstance(value, list | Mapping):
            self.visit(tuple(value.items() if isinstance(value, Mapping) else value))
        elif isinstance(value, property | functools.cached_property | functools.partial):
            self.visit(
                [getattr(value, part, None) for part in ("fget", "func", "args", "keywords")]
            )
        elif inspect.ismethod(value):
            self.visit((value.__func__, value.__self__))
        elif callable(value) and hasattr(value, "__wrapped__") and not inspect.isfunction(value):
            self.visit(value.__wrapped__)
        elif isinstance(value, classmethod):
            self.visit(value.__func__)
        elif isinstance(value, type | FunctionType) and not self._is_followed(value):
            self._note(value.__name__)
        elif isinstance(value, type):
            self._visit_class(value)
        elif isinstance(value, FunctionType):
            self._visit_function(value)
        elif _package(type(value)) not in sys.stdlib_module_names - {"types"}:
            self.visit((type(value), getattr(value, "__dict__", None)))

    def _visit_class(self, cls: type) -> None:
        self.visit(cls.__bases__)
        for name, member in sorted(vars(cls).items()):
            is_setting = isinstance(member, Setting)
            if not is_setting and (not name.startswith("__") or inspect.isfunction(member)):
                self.visit((name, member))

    def _visit_function(self, function: FunctionType) -> None:
        bytecode = _instructions(function.__code__)
        self.bytecode.update(bytecode)
        self.source.update(_source(function.__code__) or bytecode)
        self.visit((function.__defaults__, function.__kwdefaults__))
        self.visit(tuple(sorted(references(function).items())))

    def _is_followed(self, value: type | FunctionType) -> bool:
        """A plugin's own package and loose files are followed, other installed packages are not."""
        package = _package(value)
        installed = "-packages" in (getattr(sys.modules.get(package), "__file__", None) or "")
        return package not in _LIBRARIES and (package in self._packages or not installed)

    def _note(self, fact: object) -> None:
        text = fact if isinstance(fact, bytes) else ascii(fact).encode()
        for digest in (self.bytecode, self.source):
            digest.update(text + b"\n")


def _package(value: type | FunctionType) -> str:
    return (value.__module__ or "").partition(".")[0]


@functools.lru_cache(maxsize=4096)
def _instructions(code: CodeType) -> bytes:
    def argument(value: object) -> object:
        if isinstance(value, CodeType):
            return _instructions(value)
        return sorted(map(repr, value)) if isinstance(value, frozenset) else value

    steps = [(step.opname, argument(step.argval)) for step in dis.get_instructions(code)]
    return ascii(steps).encode()


@functools.lru_cache(maxsize=4096)
def _source(code: CodeType) -> bytes:
    try:
        text = inspect.getsource(code)
        # A method's text is indented, which is valid only inside a block.
        tree = ast.parse(f"if True:\n{text}" if text[0].isspace() else text)
    except Exception:  # Typed at a prompt, or its file has changed: inspect fails in many ways.
        return b""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.unparse(tree).encode()

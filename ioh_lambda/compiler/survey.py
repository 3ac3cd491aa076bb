"""Everything that a function reaches, and a fingerprint that changes when any of it does."""

import dis
import enum
import functools
import hashlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ioh_lambda.compiler.layout import Constant, Layout

# numba has its own versions of what these define.
_LIBRARIES = sys.stdlib_module_names | {"numba", "numpy", "scipy"}

# Compiled code uses the function on the right where Python uses the object on the left.
STAND_INS: dict[Any, FunctionType] = {}

DottedName = tuple[str, ...]


class Survey:
    """The functions, methods and constants that an entry can reach on objects of given layouts."""

    def __init__(self, function: Any, layouts: tuple[Layout, ...]) -> None:
        self.functions: dict[FunctionType, None] = {}
        self.attributes: set[str] = set()
        self.outside_values: list[object] = []
        self._digest = hashlib.sha256(_compiler_digest())
        self._visit(function)
        every_layout = [inner for layout in layouts for inner in _nested(layout)]
        known = -1
        while known < len(self.functions):
            known = len(self.functions)
            for layout in every_layout:
                for member in self.members(layout).values():
                    self._visit(member.fget if isinstance(member, property) else member)
        for layout in every_layout:
            self._describe(layout)
        self.fingerprint = self._digest.hexdigest()[:20]

    def members(self, layout: Layout) -> dict[str, object]:
        """The methods and properties of a class that the reached code mentions."""
        found: dict[str, object] = {}
        for owner in reversed(layout.cls.__mro__[:-1]):
            found.update(vars(owner))
        return {
            name: member
            for name, member in found.items()
            if name in self.attributes
            and isinstance(member, FunctionType | staticmethod | property)
        }

    def _describe(self, layout: Layout) -> None:
        for name, member in self.members(layout).items():
            self._note(name, type(member))
            self._visit(member.fget if isinstance(member, property) else member)
        for name, kind in layout.fields:
            if isinstance(kind, Layout):
                self._note(name, "nested")
            elif name in self.attributes or not isinstance(kind, Constant):
                self._note(name, kind)
        self._note("end")

    def _note(self, *facts: object) -> None:
        self._digest.update(repr(facts).encode())

    def _visit(self, value: Any) -> None:
        function = translatable(value)
        if function is not None:
            self._visit_function(function)
        elif isinstance(value, np.ndarray):
            self._note(value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest())
        elif isinstance(value, tuple):
            self._note(type(value).__name__, getattr(value, "_fields", len(value)))
            for item in value:
                self._visit(item)
        elif value is None or isinstance(value, int | float | complex | str | bytes | np.generic):
            self._note(value)
        elif isinstance(value, enum.Enum):
            self._note(value.name, value.value)
        elif isinstance(value, enum.EnumType):
            self._visit(tuple(value))
        else:
            self.outside_values.append(value)
            details = ("__module__", "__name__", "_fields", "_field_defaults")
            self._note(type(value).__name__, *(getattr(value, name, None) for name in details))

    def _visit_function(self, function: FunctionType) -> None:
        if function in self.functions:
            self._note("again", list(self.functions).index(function))
            return
        self.functions[function] = None
        body, names, _ = _read_code(function.__code__)
        self._note(body, getattr(function, "out_of_line", False))
        self.attributes |= names
        self._visit(function.__defaults__)
        self._visit(tuple((function.__kwdefaults__ or {}).values()))
        for name, value in references(function).items():
            self._note(name)
            self._visit(value)


def translatable(value: object) -> FunctionType | None:
    """The Python function to compile in this value's place, if there is one."""
    if isinstance(value, type):
        return STAND_INS.get(value)
    if isinstance(value, staticmethod):
        value = value.__func__
    elif type(value).__module__.startswith("numba."):
        value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType) and not _in_library(value.__module__):
        return value
    return None


def references(function: FunctionType) -> dict[DottedName, object]:
    """The globals and closure variables that a function reads, followed through modules."""
    scope = function.__globals__
    if function.__closure__:
        scope = {**scope, **inspect.getclosurevars(function).nonlocals}
    found = {}
    for root, *attributes in _read_code(function.__code__)[2]:
        if root not in scope:
            continue
        name, value = (root,), scope[root]
        for attribute in attributes:
            if not is_namespace(value) or not hasattr(value, attribute):
                break
            name, value = (*name, attribute), getattr(value, attribute)  # type: ignore[assignment]
        found[name] = value
    return found  # type: ignore[return-value]


def is_namespace(value: object) -> bool:
    """Whether a value is a module or a class, and so only a place to look names up in."""
    if isinstance(value, type):
        return not _in_library(value.__module__) and not issubclass(value, tuple | enum.Enum)
    return isinstance(value, ModuleType)


def _in_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


@functools.cache
def _read_code(code: CodeType) -> tuple[bytes, frozenset[str], tuple[DottedName, ...]]:
    """A digest of the code, the attributes it mentions and the dotted names it loads."""
    digest = hashlib.sha256(code.co_code + code.co_exceptiontable)
    shape = code.co_argcount, code.co_kwonlyargcount, code.co_flags
    digest.update(repr((shape, code.co_names, code.co_varnames, code.co_freevars)).encode())
    attributes: set[str] = set()
    loaded: list[DottedName] = []
    in_name = False
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"):
            attributes.add(instruction.argval)
            if in_name:
                loaded[-1] += (instruction.argval,)
        elif instruction.opname != "EXTENDED_ARG":
            in_name = instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF")
            if in_name:
                loaded.append((instruction.argval,))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner_digest, inner_attributes, inner_loaded = _read_code(constant)
            digest.update(inner_digest)
            attributes |= inner_attributes
            loaded += inner_loaded
        else:
            stable = sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant
            digest.update(repr(stable).encode())
    return digest.digest(), frozenset(attributes), tuple(dict.fromkeys(loaded))


def _nested(layout: Layout) -> Iterator[Layout]:
    yield layout
    for _, kind in layout.fields:
        if isinstance(kind, Layout):
            yield from _nested(kind)


@functools.cache
def _compiler_digest() -> bytes:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()

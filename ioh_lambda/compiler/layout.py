"""An object's fields as one block of memory, shared by Python and compiled code."""

import copy
import ctypes
import functools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

T = TypeVar("T")


class Struct:
    """Base of the objects that compiled code may reach through another object's field."""


@dataclass(frozen=True)
class Scalar:
    dtype: np.dtype[Any]


@dataclass(frozen=True)
class Array:
    """Held as the address of its data, followed by its shape."""

    dtype: np.dtype[Any]
    ndim: int
    writable: bool


@dataclass(frozen=True)
class Constant:
    """A word or None. It takes no memory and is compiled in."""

    value: str | None


@dataclass(frozen=True)
class Opaque:
    """A Python object, which compiled code cannot use."""

    type_name: str


class Layout(NamedTuple):
    """A class and the kinds of its fields. Nested, it is held as an address."""

    cls: type
    fields: tuple[tuple[str, "Kind"], ...]


Kind = Scalar | Array | Constant | Opaque | Layout

_PYTHON_SCALARS: dict[type, Scalar] = {kind: Scalar(np.dtype(kind)) for kind in (bool, int, float)}


class Block(ctypes.Structure):
    """The memory of a mirrored object. Arrays and nested objects are ordinary attributes."""

    __layout__: Layout


def mirror(source: T, skip: Collection[str] = ()) -> T:
    """Copy an object's scalars into a block that points at its arrays and nested objects.

    The result stands in for the object: it has the same fields, and none of the methods.
    """
    if isinstance(source, Block):
        return source
    values = {name: _held(value) for name, value in vars(source).items() if name not in skip}
    fields = tuple((name, _kind(value)) for name, value in values.items())
    block = _block_class(Layout(type(source), fields))()
    for name, kind in fields:
        value = values[name]
        if isinstance(kind, Array):
            setattr(block, slot(name), (value.ctypes.data, *value.shape))
        elif isinstance(kind, Layout):
            setattr(block, slot(name), (address(value),))
        setattr(block, name, value)
    return cast(T, block)


def layout_of(mirrored: object) -> Layout:
    return cast(Block, mirrored).__layout__


def address(mirrored: object) -> int:
    return ctypes.addressof(cast(Block, mirrored))


def memory(mirrored: object) -> memoryview:
    return memoryview(cast(Block, mirrored)).cast("B")


def slot(name: str) -> str:
    """The name under which a block holds the address of an array or a nested object."""
    return f"{name} address"


def offset(layout: Layout, name: str) -> int:
    return int(getattr(_block_class(layout), name).offset)


def read_only(array: np.typing.ArrayLike, dtype: np.typing.DTypeLike | None = None) -> Any:
    """A view that marks an array as a table: shared between runs and never copied."""
    view = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def clone(source: T) -> T:
    """Copy an object and its writable arrays. Tables are shared."""
    twin = copy.copy(source)
    for name, value in vars(source).items():
        if isinstance(value, np.ndarray) and value.flags.writeable:
            setattr(twin, name, value.copy())
    return twin


class Snapshot:
    """The present state of mirrored objects, nested ones included, to go back to later."""

    def __init__(self, *mirrored: object) -> None:
        self._views = [view for one in mirrored for view in _writable_memory(one)]
        self.save()

    def save(self) -> None:
        self._saved = [view.tobytes() for view in self._views]

    def restore(self) -> None:
        for view, content in zip(self._views, self._saved, strict=True):
            view[:] = content


def _writable_memory(mirrored: object) -> Iterator[memoryview]:
    if ctypes.sizeof(cast(Block, mirrored)):
        yield memory(mirrored)
    for name, kind in layout_of(mirrored).fields:
        value = getattr(mirrored, name)
        if isinstance(kind, Layout):
            yield from _writable_memory(value)
        elif isinstance(kind, Array) and kind.writable and value.size:
            yield value.reshape(-1).view(np.uint8).data


def _held(value: object) -> Any:
    if isinstance(value, Struct):
        return mirror(value)
    if isinstance(value, np.ndarray) and not value.flags.c_contiguous:
        return value.copy() if value.flags.writeable else read_only(value)
    if isinstance(value, tuple) and value and all(type(item) in (int, float) for item in value):
        return read_only(value)
    return value


def _kind(value: object) -> Kind:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return Opaque("whole number beyond 64 bits")
    if type(value) in _PYTHON_SCALARS:
        return _PYTHON_SCALARS[type(value)]
    if isinstance(value, Block):
        return value.__layout__
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return Array(value.dtype, value.ndim, value.flags.writeable)
    if isinstance(value, np.generic) and value.dtype.kind in "biuf":
        return Scalar(value.dtype)
    if value is None or isinstance(value, str):
        return Constant(value)
    return Opaque(type(value).__name__)


@functools.cache
def _block_class(layout: Layout) -> type[Block]:
    slots: list[tuple[str, Any]] = []
    for name, kind in layout.fields:
        if isinstance(kind, Scalar):
            slots.append((name, np.ctypeslib.as_ctypes_type(kind.dtype)))
        elif isinstance(kind, Array):
            slots.append((slot(name), ctypes.c_int64 * (1 + kind.ndim)))
        elif isinstance(kind, Layout):
            slots.append((slot(name), ctypes.c_int64 * 1))
    return type(layout.cls.__name__, (Block,), {"_fields_": slots, "__layout__": layout})

"""The numba type of a mirrored object: a pointer with the object's fields and methods."""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, errors
from numba.core import ir as numba_ir
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload_attribute,
    overload_method,
    register_model,
)

from ioh_lambda.compiler.layout import Array, Constant, Layout, Opaque, Scalar, offset, slot

_WORD = ir.IntType(64)
_BYTES = ir.IntType(8).as_pointer()

# Our own explanations start with this, so that they can be found in numba's long messages.
EXPLANATION = "because: "


class ObjectType(types.Type):  # type: ignore[misc]
    """One type for each layout and compiled entry, so that no method outlives an edit."""

    def __init__(self, layout: Layout, tag: str, nested: dict[str, "ObjectType"]) -> None:
        self.object_layout = layout
        self.kinds = dict(layout.fields)
        self.nested = nested
        super().__init__(name=f"{layout.cls.__name__}_{tag}")

    def field_type(self, name: str) -> Any:
        kind = self.kinds.get(name)
        if isinstance(kind, Scalar):
            return from_dtype(kind.dtype)
        if isinstance(kind, Array):
            return types.Array(from_dtype(kind.dtype), kind.ndim, "C", readonly=not kind.writable)
        if isinstance(kind, Constant):
            return types.none if kind.value is None else types.unicode_type
        if isinstance(kind, Opaque):
            raise _refusal(f"`{name}` is a Python {kind.type_name}, not a number or a NumPy array")
        return self.nested.get(name)

    def add_method(self, name: str, function: Callable[..., Any], options: dict[str, Any]) -> None:
        register = overload_method(type(self), name, strict=False, jit_options=options)
        register(_implemented_by(function))

    def add_property(self, name: str, getter: Callable[..., Any], options: dict[str, Any]) -> None:
        register = overload_attribute(type(self), name, strict=False, jit_options=options)
        register(_implemented_by(getter))

    def caster(self) -> Any:
        """A function, for compiled code, from a block's address to the object."""

        def typer(_context: Any, _address: Any) -> Any:
            def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
                return builder.inttoptr(arguments[0], _BYTES)

            return self(types.int64), generate

        return intrinsic(typer)


def _implemented_by(function: Callable[..., Any]) -> Callable[..., Any]:
    # numba reads keywords and defaults from this wrapper's signature.
    return functools.wraps(function)(lambda *_arguments, **_keywords: function)


def _refusal(reason: str) -> Any:
    return errors.TypingError(EXPLANATION + reason)


def new_object_type(layout: Layout, tag: str, nested: dict[str, ObjectType]) -> ObjectType:
    """numba registers methods by a type's class, so each of our types has a class of its own."""
    own_class: type[ObjectType] = type(layout.cls.__name__, (ObjectType,), {})
    register_model(own_class)(models.OpaqueModel)
    return own_class(layout, tag, nested)


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = ObjectType

    def generic_resolve(self, owner: ObjectType, name: str) -> Any:
        return owner.field_type(name)


infer_getattr(_Fields)


def _pointer(builder: Any, owner: ObjectType, block: Any, name: str, held: Any) -> Any:
    at = builder.gep(block, [_WORD(offset(owner.object_layout, name))], inbounds=True)
    return builder.bitcast(at, held.as_pointer())


def _read(context: Any, builder: Any, owner: ObjectType, block: Any, name: str) -> Any:
    kind, result = owner.kinds[name], owner.field_type(name)
    if isinstance(kind, Constant):
        return context.get_constant_generic(builder, result, kind.value)
    if isinstance(kind, Scalar):
        at = _pointer(builder, owner, block, name, context.get_data_type(result))
        return context.unpack_value(builder, result, at)
    if isinstance(kind, Layout):
        return builder.load(_pointer(builder, owner, block, slot(name), _BYTES))
    assert isinstance(kind, Array)
    at = _pointer(builder, owner, block, slot(name), _WORD)
    shape = [builder.load(builder.gep(at, [_WORD(1 + axis)])) for axis in range(kind.ndim)]
    strides = [_WORD(kind.dtype.itemsize)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(result)(context, builder)
    context.populate_array(
        array,
        data=builder.load(builder.bitcast(at, array.data.type.as_pointer())),
        shape=cgutils.pack_array(builder, shape, _WORD),
        strides=cgutils.pack_array(builder, strides, _WORD),
        itemsize=strides[-1],
        meminfo=None,
    )
    return array._getvalue()


def _write(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (owner, given), (block, value) = signature.args, arguments
    held = owner.field_type(name)
    at = _pointer(builder, owner, block, name, context.get_data_type(held))
    context.pack_value(builder, held, context.cast(builder, value, given, held), at)


lower_getattr_generic(ObjectType)(_read)
lower_setattr_generic(ObjectType)(_write)


class _CheckAssignments(Rewrite):  # type: ignore[misc]
    """Refuse an assignment that would store something other than plain Python does."""

    def match(self, _function: Any, block: Any, typemap: Any, _calls: Any) -> bool:
        for statement in block.find_insts(numba_ir.SetAttr):
            owner = typemap[statement.target.name]
            if isinstance(owner, ObjectType):
                reason = _loss(owner, statement.attr, typemap[statement.value.name])
                if reason:
                    raise errors.TypingError(EXPLANATION + reason, loc=statement.loc)
        return False


def _loss(owner: ObjectType, name: str, given: Any) -> str:
    held = owner.field_type(name)
    if not isinstance(owner.kinds[name], Scalar):
        return f"it assigns to `{name}`, and only numbers and an array's items can change"
    if isinstance(given, types.Float) and not isinstance(held, types.Float):
        return f"it stores a float in `{name}`, which is not one; declare `{name}: float`"
    if isinstance(given, types.Integer) and isinstance(held, types.Boolean):
        return f"it stores a whole number in `{name}`, which is a bool; declare `{name}: int`"
    return ""


register_rewrite("after-inference")(_CheckAssignments)

"""The few operations that compiled code needs and Python cannot spell. Compiled code only."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic, models, register_model

Generator = Callable[[Any, Any, Any], Any]


def _primitive(result: Any, *operands: Any) -> Callable[[Generator], Callable[..., Any]]:
    def define(generate: Generator) -> Callable[..., Any]:
        def lower(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return generate(context, builder, arguments)

        typed = result(*operands), lower
        typer = {
            0: lambda _context: typed,
            1: lambda _context, a: typed,
            2: lambda _context, a, b: typed,
            3: lambda _context, a, b, c: typed,
        }[len(operands)]
        typer.__name__ = typer.__qualname__ = generate.__name__
        return cast(Callable[..., Any], intrinsic(typer))

    return define


@_primitive(types.int64, types.uint64, types.int64)
def multiply_high(_context: Any, builder: Any, arguments: Any) -> Any:
    """The upper 64 bits of an unsigned 128-bit product."""
    wide = ir.IntType(128)
    product = builder.mul(*(builder.zext(factor, wide) for factor in arguments))
    return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))


@_primitive(types.int64, types.uint64)
def count_ones(_context: Any, builder: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


@_primitive(types.int64, types.uint64)
def lowest_one(_context: Any, builder: Any, arguments: Any) -> Any:
    """The index of the lowest set bit of a word that has one."""
    return builder.cttz(arguments[0], ir.IntType(1)(1))


@_primitive(types.none, types.int64, types.int64, types.int64)
def call_entry(context: Any, builder: Any, arguments: Any) -> Any:
    """Call the compiled entry at an address on two objects. Its exceptions propagate."""
    code, *objects = arguments
    convention, operands = context.call_conv, (types.int64, types.int64)
    pointer = builder.inttoptr(
        code, convention.get_function_type(types.none, operands).as_pointer()
    )
    status, _ = convention.call_function(builder, pointer, types.none, operands, objects)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return context.get_dummy_value()


def _call_object(context: Any, builder: Any, name: str, identities: Any) -> tuple[Any, Any]:
    python = context.get_python_api(builder)
    prototype = ir.FunctionType(python.pyobj, [python.pyobj] * len(identities))
    function = cgutils.get_or_insert_function(builder.module, prototype, name)
    result = builder.call(function, [builder.inttoptr(one, python.pyobj) for one in identities])
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
        context.call_conv.return_exc(builder)
    return python, result


@_primitive(types.none, types.int64)
def call_python(context: Any, builder: Any, arguments: Any) -> Any:
    """Call the live Python object with this `id`. Its exceptions propagate."""
    python, result = _call_object(context, builder, "PyObject_CallNoArgs", arguments)
    python.decref(result)
    return context.get_dummy_value()


@_primitive(types.none)
def check_signals(context: Any, builder: Any, _arguments: Any) -> Any:
    """Let Python answer a pending Ctrl-C."""
    status = ir.IntType(32)
    prototype = ir.FunctionType(status, [])
    check = cgutils.get_or_insert_function(builder.module, prototype, "PyErr_CheckSignals")
    with cgutils.if_unlikely(builder, builder.icmp_signed("<", builder.call(check, []), status(0))):
        context.call_conv.return_exc(builder)
    return context.get_dummy_value()


@_primitive(types.float64, types.int64, types.int64)
def call_objective(context: Any, builder: Any, arguments: Any) -> Any:
    """Call a Python object on another, both given by `id`, and read the result as a float."""
    python, result = _call_object(context, builder, "PyObject_CallOneArg", arguments)
    value = python.float_as_double(result)
    python.decref(result)
    with cgutils.if_unlikely(builder, builder.fcmp_ordered("==", value, value.type(-1))):  # noqa: SIM117
        with cgutils.if_unlikely(builder, python.c_api_error()):
            context.call_conv.return_exc(builder)
    return value


LANE_WORDS = 4
_VECTOR = ir.VectorType(ir.IntType(64), LANE_WORDS)
_WORDS = types.Array(types.uint64, 1, "C", readonly=True)
_FROZEN_BITS = types.Array(types.int32, 1, "C", readonly=True)


class _Lanes(types.Type):  # type: ignore[misc]
    """256 bits in a vector register. numba makes no vector code from straight-line code."""


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@_primitive(_LANES, _WORDS, types.int64)
def load_lanes(context: Any, builder: Any, arguments: Any) -> Any:
    """The LANE_WORDS words that start at an index, which is not checked."""
    words, index = arguments
    at = builder.gep(context.make_array(_WORDS)(context, builder, words).data, [index])
    return builder.load(builder.bitcast(at, _VECTOR.as_pointer()), align=8)


@_primitive(_LANES, _LANES, _LANES)
def xor_lanes(_context: Any, builder: Any, arguments: Any) -> Any:
    return builder.xor(*arguments)


@_primitive(types.int64, _LANES, _LANES, _LANES)
def count_union(_context: Any, builder: Any, arguments: Any) -> Any:
    """The number of bits that are set in any of the three."""
    union = builder.or_(builder.or_(*arguments[:2]), arguments[2])
    for name, result in (("ctpop", _VECTOR), ("vector.reduce.add", _VECTOR.element)):
        prototype = ir.FunctionType(result, [_VECTOR])
        symbol = f"llvm.{name}.v{LANE_WORDS}i64"
        function = cgutils.get_or_insert_function(builder.module, prototype, symbol)
        union = builder.call(function, [union])
    return union


@_primitive(_FROZEN_BITS, _FROZEN_BITS)
def freeze(context: Any, builder: Any, arguments: Any) -> Any:
    """The same bits, as an array that compiled code cannot write to."""
    return impl_ret_borrowed(context, builder, _FROZEN_BITS, arguments[0])

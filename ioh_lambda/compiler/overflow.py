"""Stops a plugin whose whole numbers outgrow 64 bits, where Python's would simply grow.

A threshold such as n**r gets there soon, and compiled code would carry on with a wrong number.
"""

import math
import operator
from typing import Any

import numba
from numba import types
from numba.core import ir
from numba.core.rewrites import Rewrite, register_rewrite

from ioh_lambda.errors import RunError

_LIMIT = 2.0**63
_TOO_LARGE = "a whole number does not fit in compiled code's 64 bits; use floats, as in float(n)**r"


def _check_product(left: int, right: int) -> None:
    if abs(float(left) * float(right)) >= _LIMIT:
        raise RunError(_TOO_LARGE)


def _check_power(base: int, exponent: int) -> None:
    if exponent < 0:
        raise RunError("compiled code has no negative powers of whole numbers; use float(n)**-r")
    if abs(float(base) ** exponent) >= _LIMIT:
        raise RunError(_TOO_LARGE)


def _check_shift(value: int, bits: int) -> None:
    if abs(value * 2.0**bits) >= _LIMIT:
        raise RunError(_TOO_LARGE)


def _check_rounding(value: float) -> None:
    if not abs(value) < _LIMIT:
        raise RunError(_TOO_LARGE)


_product, _power, _shift, _rounding = (
    numba.njit(check, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
    for check in (_check_product, _check_power, _check_shift, _check_rounding)
)
_OPERATORS = {operator.mul: _product, operator.pow: _power, operator.lshift: _shift}
_ROUNDINGS = int, round, math.floor, math.ceil, math.trunc


class _InsertChecks(Rewrite):  # type: ignore[misc]
    """Put a check before each risky operation, where that was asked for."""

    def __init__(self, state: Any) -> None:
        self._context, self._checked = state.typingctx, set[int]()

    def match(self, function: Any, block: Any, typemap: Any, calls: Any) -> bool:
        if not getattr(function.func_id.func, "checks_overflow", False):
            return False
        self._block, self._typemap, self._calls = block, typemap, calls
        self._due = {
            id(statement): found
            for statement in block.find_insts(ir.Assign)
            if id(statement) not in self._checked and (found := self._risk(statement))
        }
        return bool(self._due)

    def _risk(self, statement: Any) -> tuple[Any, list[Any]] | None:
        expression, typemap = statement.value, self._typemap
        if not isinstance(expression, ir.Expr) or typemap[statement.target.name] != types.int64:
            return None
        if expression.op in ("binop", "inplace_binop"):
            plain = expression.fn if expression.op == "binop" else expression.immutable_fn
            check = _OPERATORS.get(plain)
            return check and (check, [expression.lhs, expression.rhs])
        if expression.op == "call" and len(expression.args) == 1:
            called = getattr(typemap[expression.func.name], "typing_key", None)
            is_float = isinstance(typemap[expression.args[0].name], types.Float)
            if is_float and any(called is one for one in _ROUNDINGS):
                return _rounding, list(expression.args)
        return None

    def apply(self) -> Any:
        body = []
        for statement in self._block.body:
            if id(statement) in self._due:
                self._checked.add(id(statement))
                body += self._call(*self._due[id(statement)], statement.loc)
            body.append(statement)
        self._block.body = body
        return self._block

    def _call(self, check: Any, operands: list[Any], place: Any) -> list[Any]:
        function, result = (self._block.scope.redefine("$check", place) for _ in range(2))
        self._typemap[function.name] = function_type = numba.typeof(check)
        self._typemap[result.name] = types.none
        call = ir.Expr.call(function, operands, (), place)
        given = tuple(types.unliteral(self._typemap[operand.name]) for operand in operands)
        self._calls[call] = function_type.get_call_type(self._context, given, {})
        loaded = ir.Global("check", check, place)
        return [ir.Assign(loaded, function, place), ir.Assign(call, result, place)]


register_rewrite("after-inference")(_InsertChecks)


def check_overflow(function: Any) -> None:
    """Have these checks put in when numba compiles a function."""
    function.checks_overflow = True

"""Checks that keep a compiled plugin from silently doing what Python would not.

Python's whole numbers grow past 64 bits, its `math` functions raise, and Ctrl-C stops its loops.
"""

import math
import operator
from typing import Any

import numba
from numba import types
from numba.core import errors, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.ir_utils import get_definition, guard
from numba.core.rewrites import Rewrite, register_rewrite

from ioh_lambda.compiler.object_type import EXPLANATION
from ioh_lambda.compiler.primitives import check_signals
from ioh_lambda.errors import RunError

_LIMIT = 2.0**63
_TOO_LARGE = (
    "a whole number does not fit in compiled code's 64 bits; use floats, as in float(n)**r, "
    "and round after any cap"
)
_NEGATIVE_POWER = "compiled code has no negative powers of whole numbers; use float(n)**-r"


def _check(function: Any) -> Any:
    return numba.njit(function, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def _product(left: int, right: int) -> None:
    if abs(float(left) * float(right)) >= _LIMIT:
        raise RunError(_TOO_LARGE)


def _power(base: int, exponent: int) -> None:
    if exponent < 0:
        raise RunError(_NEGATIVE_POWER)
    if abs(float(base) ** exponent) >= _LIMIT:
        raise RunError(_TOO_LARGE)


def _shift(value: int, bits: int) -> None:
    if abs(value * 2.0**bits) >= _LIMIT:
        raise RunError(_TOO_LARGE)


def _rounding(value: float) -> None:
    if isinstance(value, float) and not abs(value) < _LIMIT:
        raise RunError(_TOO_LARGE)


def _logarithm(value: float) -> None:
    if value <= 0:
        raise ValueError("math domain error")


def _root(value: float) -> None:
    if value < 0:
        raise ValueError("math domain error")


def _signals() -> None:
    check_signals()


_OPERATORS = {
    operator.mul: _check(_product),
    operator.pow: _check(_power),
    operator.lshift: _check(_shift),
}
_CALLS: dict[Any, Any] = {
    **dict.fromkeys((int, round, math.floor, math.ceil, math.trunc), _check(_rounding)),
    **dict.fromkeys((math.log, math.log2, math.log10), _check(_logarithm)),
    math.sqrt: _check(_root),
}
_SIGNALS = _check(_signals)

Check = tuple[Any, list[Any]]


class _InsertChecks(Rewrite):  # type: ignore[misc]
    """Put a check before each risky statement, where that was asked for."""

    def __init__(self, state: Any) -> None:
        self._context, self._checked = state.typingctx, set[int]()

    def match(self, function: Any, block: Any, typemap: Any, calls: Any) -> bool:
        if not getattr(function.func_id.func, "guarded", False) or id(block) in self._checked:
            return False
        self._checked.add(id(block))
        self._function, self._block, self._typemap, self._calls = function, block, typemap, calls
        return True

    def apply(self) -> Any:
        body = []
        for statement in self._block.body:
            if check := self._check_for(statement):
                body += self._call(*check, statement.loc)
            body.append(statement)
        self._block.body = body
        return self._block

    def _check_for(self, statement: Any) -> Check | None:
        if statement is self._block.terminator:
            return (_SIGNALS, []) if self._heads_a_while_loop() else None
        expression = getattr(statement, "value", None)
        if not (isinstance(statement, ir.Assign) and isinstance(expression, ir.Expr)):
            return None
        if expression.op == "call" and len(expression.args) == 1:
            called = getattr(self._typemap[expression.func.name], "typing_key", None)
            operand = self._typemap[expression.args[0].name]
            is_real = isinstance(operand, types.Float | types.Integer)
            check = next((check for one, check in _CALLS.items() if one is called), None)
            return (check, list(expression.args)) if check and is_real else None
        if expression.op in ("binop", "inplace_binop"):
            plain = expression.fn if expression.op == "binop" else expression.immutable_fn
            if plain in _OPERATORS and self._typemap[statement.target.name] == types.int64:
                if plain is operator.pow and self._is_negated(expression.rhs):
                    raise errors.TypingError(EXPLANATION + _NEGATIVE_POWER, loc=statement.loc)
                return _OPERATORS[plain], [expression.lhs, expression.rhs]
        return None

    def _is_negated(self, variable: Any) -> bool:
        made = guard(get_definition, self._function, variable)
        if isinstance(made, ir.Const):
            return bool(made.value < 0)
        return isinstance(made, ir.Expr) and made.op == "unary" and made.fn is operator.neg

    def _heads_a_while_loop(self) -> bool:
        blocks = self._function.blocks
        headers = (blocks[label] for label in compute_cfg_from_blocks(blocks).loops())
        is_for = any(self._block.find_exprs("iternext"))
        return not is_for and any(header is self._block for header in headers)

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


def add_guards(function: Any) -> None:
    """Have these checks put in when numba compiles a function."""
    function.guarded = True

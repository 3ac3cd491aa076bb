"""The text `name:key=value,...`, and the arithmetic in its values."""

import ast
import functools
import math
import numbers
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, cast

import simpleeval

from ioh_lambda.errors import InputError

LONGEST_VALUE = 1_000_000

_FUNCTIONS = {
    **{name: getattr(math, name) for name in ("ceil", "exp", "floor", "log", "log2", "sqrt")},
    "ln": math.log,
    "abs": abs,
    "max": max,
    "min": min,
    "round": round,
}
_CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf}
_FILE_AND_CLASS = re.compile(r"(.+?\.py:\w+)(?::(.*))?", re.DOTALL)


class Spec(NamedTuple):
    name: str
    values: dict[str, str]


def parse(text: str) -> Spec:
    """Split a spec into its name and the text of each value. `file.py:Class` is a name."""
    found = _FILE_AND_CLASS.fullmatch(text.strip())
    name, rest = found.groups("") if found and "=" not in found[1] else text.partition(":")[::2]
    values: dict[str, str] = {}
    for item in _split(rest, text):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals and value):
            raise InputError(f"{text}: expected key=value, not {item.strip()!r}")
        if key in values:
            raise InputError(f"{text}: {key} is given twice")
        quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
        values[key] = value[1:-1] if quoted else value
    return Spec(name.strip(), values)


def _split(items: str, text: str) -> Iterator[str]:
    """Split at the commas outside brackets and quotes. A quote counts only where a value starts."""
    depth, quote, start, previous = 0, "", 0, ""
    for at, character in enumerate(items + ","):
        if quote:
            quote = "" if character == quote else quote
        elif character in "'\"" and previous == "=":
            quote = character
        elif character in "([":
            depth += 1
        elif character in ")]":
            depth -= 1
        elif character == "," and depth == 0:
            if items[start:at].strip():
                yield items[start:at]
            start = at + 1
        previous = previous if character.isspace() else character
    if quote or depth:
        raise InputError(f"{text}: unbalanced {'quotes' if quote else 'brackets'}")


def _power(base: float, exponent: float) -> float:
    estimate = math.pow(base, exponent)  # Overflows at once where whole numbers would take hours.
    return base**exponent if isinstance(exponent, int) and exponent >= 0 else estimate


def _product(left: float, right: float) -> float:
    if not (isinstance(left, int | float) and isinstance(right, int | float)):
        raise TypeError("only numbers can be multiplied")
    return left * right


_OPERATORS: dict[type, object] = {
    **{
        node: simpleeval.DEFAULT_OPERATORS[node]
        for node in (ast.Add, ast.Sub, ast.Div, ast.FloorDiv, ast.Mod, ast.USub, ast.UAdd)
    },
    ast.Mult: _product,
    ast.Pow: _power,
}


@functools.lru_cache(maxsize=1024)
def _tree(text: str) -> ast.expr:
    return ast.parse(text.strip(), mode="eval").body


def arithmetic(text: str, names: Mapping[str, object]) -> Any:
    """The value of a formula such as `2*log(n+1)`, or of a list of them."""
    if len(text) > LONGEST_VALUE:
        raise InputError(f"a value may have at most {LONGEST_VALUE:,} characters")
    known = {**_CONSTANTS, **names}
    evaluator = simpleeval.SimpleEval(_OPERATORS, _FUNCTIONS, known)
    del evaluator.nodes[ast.Attribute], evaluator.nodes[ast.JoinedStr]

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.List | ast.Tuple):
            return [value(item) for item in node.elts]
        return evaluator.eval(text, previously_parsed=node)

    try:
        return value(_tree(text))
    except simpleeval.NameNotDefined as error:
        raise InputError(f"{error.name} is unknown here; use {', '.join(known)}") from None
    except simpleeval.FunctionNotDefined:
        raise InputError(f"the functions are {', '.join(_FUNCTIONS)}") from None
    except (SyntaxError, simpleeval.InvalidExpression, RecursionError, MemoryError):
        hint = " (write a power as **)" if "^" in text else ""
        raise InputError(f"not a number or a formula{hint}") from None
    except (ArithmeticError, TypeError, ValueError) as error:
        raise InputError(f"cannot be computed: {error}") from None


def whole_number(name: str, given: object, names: Mapping[str, object], largest: int) -> int:
    """A count such as a budget, given as a number or a formula."""
    try:
        value = arithmetic(given, names) if isinstance(given, str) else given
    except InputError as error:
        raise InputError(f"{name} {given}: {error}") from None
    if not isinstance(value, numbers.Real) or not 1 <= float(value) <= largest:
        raise InputError(f"{name} must be a number from 1 to {largest:.3g}, not {given}")
    return min(int(cast(float, value)), largest)

"""A conditional that stays a conditional move. Compiled code only."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _choose(context: Any, _condition: Any, first: Any, second: Any) -> Any:
    result = context.unify_pairs(types.unliteral(first), types.unliteral(second))

    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        selected = builder.select(*arguments)
        selected.set_metadata("unpredictable", builder.module.add_metadata([]))
        return selected

    return result(types.boolean, result, result), generate


choose = intrinsic(_choose)
"""`choose(condition, a, b)` is `a if condition else b`, where no predictor can guess."""

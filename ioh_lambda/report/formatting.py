"""Numbers as people read them."""

import math


def number(value: float, lower_bound: bool = False, digits: int = 3) -> str:
    """All whole digits up to ten million, and otherwise `digits` significant ones."""
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if 10 ** (digits - 1) <= abs(value) < 1e7:
        text = f"{value:,.0f}"
    else:
        mantissa, _, exponent = f"{value:,.{digits}g}".partition("e")
        text = f"{mantissa}e{int(exponent)}" if exponent else mantissa
    return f">{text}" if lower_bound else text

"""Tables for a paper. They need no package."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ioh_lambda.report.formatting import number

_SPECIAL = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    # A row must not begin with these: they would be read as arguments of the \\ before it.
    **{character: f"{{{character}}}" for character in "[*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "∞": r"$\infty$",
    "−": "$-$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
}
_ROWS_A_PAGE = 40
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?!OMICRON)(\w+)")
_CAPITALS_WITH_A_COMMAND = "ΓΔΘΛΞΠΣΥΦΨΩ"


def escaped(text: str) -> str:
    return "".join(_SPECIAL.get(one) or _greek(one) for one in " ".join(text.split()))


def _greek(character: str) -> str:
    found = _GREEK.fullmatch(unicodedata.name(character, ""))
    if not found or (found[1] == "CAPITAL" and character not in _CAPITALS_WITH_A_COMMAND):
        return character
    name = found[2].lower().replace("lamda", "lambda")
    return f"$\\{name if found[1] == 'SMALL' else name.capitalize()}$"


def tabular(header: Sequence[str], rows: Iterable[Sequence[str]], alignment: str) -> str:
    """Cells are LaTeX already. A tabular cannot span pages, so a long table becomes several."""
    head, *body = (" & ".join(row) + r" \\" for row in (header, *rows))
    top = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", head, r"\hline"]
    pages = (body[at : at + _ROWS_A_PAGE] for at in range(0, len(body) or 1, _ROWS_A_PAGE))
    return "\n".join("\n".join([*top, *page, r"\hline", r"\end{tabular}", ""]) for page in pages)


def to_latex(table: pd.DataFrame) -> str:
    """A column `x_is_lower_bound` becomes a > before the figures in column `x`."""
    names = [name for name in table if not name.endswith("_is_lower_bound")]
    rows = (
        [escaped(_text(row[name], row.get(f"{name}_is_lower_bound", False))) for name in names]
        for row in table.to_dict("records")
    )
    alignment = "".join("r" if table[name].dtype.kind in "iuf" else "l" for name in names)
    return tabular([escaped(name.replace("_", " ")) for name in names], rows, alignment)


def _text(value: object, is_lower_bound: bool) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return number(value, is_lower_bound, digits=4)
    return "" if value is None else str(value)

"""numba's refusal to compile something, as one line in plain words."""

import linecache
import re

from ioh_lambda.compiler.object_type import EXPLANATION
from ioh_lambda.compiler.survey import Survey

_REASONS = (
    (re.escape(EXPLANATION) + r"(.*)", r"\1"),
    (r"Untyped global name '(\w+)'", r"compiled code cannot use `\1`"),
    (r"Unknown attribute '(\w+)' (?:of type|for) Module", r"compiled code cannot use `\1`"),
    (r"Unknown attribute '(\w+)'", r"`\1` is not declared, or compiled code cannot use it"),
    (r"Cannot resolve setattr: .*?\)\.(\w+) =", r"the class does not declare `\1` with a value"),
    (r"setitem\(readonly|Cannot modify readonly", r"it writes to a read-only table"),
    (r"Cannot unify .* for '(\w+)", r"`\1` holds values of different types"),
    (r"Can't unify return type", r"it returns values of different types"),
    (r"unsupported opcode \((\w+)\)", r"it uses a statement that compiled code lacks (\1)"),
    (r"Use of unsupported NumPy function '([\w.]+)'", r"compiled code cannot use `\1`"),
    (r">>> (\w+)\(", r"compiled code has no `\1` for these arguments"),
)


class NotCompilable(Exception):
    """Code that has to run as plain Python. The message says where and why."""


def diagnose(error: Exception, survey: Survey) -> NotCompilable:
    """Find the innermost line of the user's code in numba's message, and the reason."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    reason = "it uses something that compiled code lacks"
    for pattern, wording in _REASONS:
        if found := list(re.finditer(pattern, text)):
            reason = found[-1].expand(wording)
            break
    files = {
        one.__code__.co_filename
        for one in survey.functions
        if not str(one.__module__).startswith("ioh_lambda.")
    }
    places = [
        (found.start(), file, int(found[1]))
        for file in files
        for found in re.finditer(
            re.escape(file.rpartition("/")[2]) + r'(?:", line | \()(\d+)', text
        )
    ]
    if places:
        _, file, line = min(places)
        source = linecache.getline(file, line).strip()
        reason = f"{file}, line {line}{f' (`{source}`)' if source else ''}: {reason}"
    refusal = NotCompilable(reason)
    refusal.__cause__ = error
    return refusal

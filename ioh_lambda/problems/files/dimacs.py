"""DIMACS CNF, and WCNF with a header (with or without TOP) or in the headerless form of 2022."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ioh_lambda.problems.definition import LARGEST_N
from ioh_lambda.problems.exact import EXACT_BELOW, Integers
from ioh_lambda.problems.files.source import Source
from ioh_lambda.problems.files.text import Dialect, Numbers, Text, is_fraction, open_text
from ioh_lambda.problems.formulas import HARD, Formula

MOST_CLAUSES = 5 * 10**7

# `h` is an infinite weight. A lone `%` ends SATLIB's files, and any other starts a comment.
_DIMACS = Dialect(
    marks="cC#%/",
    comment=re.compile(r"(?:#|//|%(?![ \t,;]*(?:#|\n|$))|(?<!\S)[cC](?![nN][fF]\b)).*"),
    words=(("h", "inf"), ("%", "nan")),
    lone_numbers=False,
)


class _Header(NamedTuple):
    """`line` is 0 if there is none."""

    line: int = 0
    weighted: bool = True
    variables: int = LARGEST_N
    clauses: int = MOST_CLAUSES
    top: float = math.inf


def read_formula(source: Source) -> Formula:
    with open_text(source, _DIMACS) as text:
        header = _header(text)
        numbers = text.numbers()
    _stop_at_percent(numbers)
    if header.weighted:
        numbers.refuse_doubtful_comma()
    starts, ends = _clause_bounds(numbers, header)
    weights = _weights(numbers, starts, header)
    literals = _literals(numbers, starts, header)
    if header.line and len(ends) != header.clauses:
        cause = f"the header announces {header.clauses:,} clauses, and the file has {len(ends):,}"
        raise text.error(cause, header.line)
    n = header.variables if header.line else int(np.abs(literals).max(initial=0))
    if n == 0:
        raise text.error("the formula has no variables", numbers.first_line)
    return Formula(n, literals, ends - starts - header.weighted, weights)


def _header(text: Text) -> _Header:
    while (words := text.peek()) == ["%"]:
        text.take()
    if not words or words[0].lower() != "p":
        return _Header()
    form = "".join(words[1:2]).lower(), len(words)
    if form not in (("cnf", 4), ("wcnf", 4), ("wcnf", 5)):
        raise text.error("the header should be `p cnf N M`, `p wcnf N M` or `p wcnf N M TOP`")
    if words[2] == "0":
        raise text.error("the formula has no variables")
    variables = text.count(words[2], "the number of variables", 1, LARGEST_N)
    clauses = text.count(words[3], "the number of clauses", 0, MOST_CLAUSES)
    top = text.count(words[4], "the top weight", 1, 2**64) if words[4:] else math.inf
    return _Header(text.take(), form[0] == "wcnf", variables, clauses, float(top))


def _stop_at_percent(numbers: Numbers) -> None:
    marks = np.isnan(numbers.values)
    if marks.any():
        end = int(marks.argmax())
        if (np.abs(numbers.values[end:]) > 0).any():
            raise numbers.error(end, "a lone % ends the formula, but more clauses follow")
        numbers.values = numbers.values[:end]


def _clause_bounds(numbers: Numbers, header: _Header) -> tuple[Integers, Integers]:
    """The index of each clause's first number, and of the 0 that closes it."""
    ends = np.flatnonzero(numbers.values == 0)
    if header.weighted:
        # In a row of zeros, every second one is the weight of the next clause.
        in_row = np.diff(ends, prepend=-1) == 1
        row_start = np.maximum.accumulate(np.where(in_row, -1, ends))
        ends = ends[(ends - row_start) % 2 == 0]
    starts = np.append(0, ends + 1)
    if starts[-1] != len(numbers.values):
        raise numbers.error(int(starts[-1]), "the last clause does not end with 0")
    return starts[:-1], ends


def _weights(numbers: Numbers, starts: Integers, header: _Header) -> Integers:
    if not header.weighted:
        return np.ones(len(starts), np.int64)
    weights = numbers.values[starts]
    hint = "" if header.line else "; a CNF file needs the header `p cnf N M`"
    wrong = (weights < 0) | is_fraction(weights)
    numbers.refuse(wrong, "a weight is a whole number from 0, not {}" + hint, starts.__getitem__)
    weights[weights >= header.top] = HARD
    too_large = "the soft weight {} is 2^53 or more, which a double cannot hold exactly"
    numbers.refuse(weights >= EXACT_BELOW, too_large, starts.__getitem__)
    return weights.astype(np.int64)


def _literals(numbers: Numbers, starts: Integers, header: _Header) -> NDArray[np.int32]:
    values = numbers.values
    if header.weighted:
        values[starts] = 0
    numbers.refuse(np.isinf(values), "only a weighted clause's first word can be h")
    limit = "the header announces" if header.line else "the limit is"
    outside = (values > header.variables) | (values < -header.variables)
    numbers.refuse(
        outside, f"the literal {{}} is out of range: {limit} {header.variables:,} variables"
    )
    whole = values.astype(np.int32)
    numbers.refuse(whole != values, "a literal is a whole number, not {}")
    return np.asarray(whole[whole != 0])

"""The words and numbers of an instance file, however it was saved, and the line of each."""

import contextlib
import math
import re
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray
from xopen import xopen

from ioh_lambda.errors import InputError
from ioh_lambda.problems.files.source import LARGEST_FILE, Source

MOST_NUMBERS = 2 * 10**8
LONGEST_LINE = 2**28

_BLOCK = 2**18
_SEPARATORS = ',;"'
_MINUS_SIGN = "−"

# A comma between two digits, on a line that parts other numbers in another way.
_GLUED_COMMA = re.compile(r"\d,\d")
_OTHER_GAP = re.compile(r'\d,?[\s;"][\s;",]*+[-+]?\d')
_ONE_NUMBER = re.compile(r'[\s;"]*[-+]?(?:\d+,\d+|\d{1,3}(?:[,.]\d{3})+(?:[,.]\d+)?)[\s;"]*')


class Dialect(NamedTuple):
    """A comment runs from its mark to the end of the line. `words` stand for numbers.

    With `lone_numbers`, a line may hold just one number, so a line such as `0,5` is in doubt.
    """

    marks: str
    comment: re.Pattern[str]
    words: tuple[tuple[str, str], ...] = ()
    lone_numbers: bool = True


# A spreadsheet's failed cell, such as #N/A or #REF!, is a missing number and no comment.
PLAIN = Dialect(
    marks="#%/c",
    comment=re.compile(r"(?:#(?!N/A|[A-Z/0]+[!?])|//|(?<!\S)%|^[ \t]*c(?!\S)).*", re.MULTILINE),
)


@dataclass
class Numbers:
    """The numbers of a file's body. `counts` says how many each line has, from `first_line` on."""

    name: str
    values: NDArray[np.float64]
    counts: NDArray[np.uint32]
    first_line: int
    doubtful_comma: int | None

    def error(self, index: int, cause: str) -> InputError:
        """An error on the line of the number with this index."""
        line = np.searchsorted(np.cumsum(self.counts), index, side="right")
        return _error(self.name, self.first_line + int(line), cause)

    def refuse(
        self, wrong: NDArray[np.bool_], cause: str, index_of: Callable[[int], int] = int
    ) -> None:
        """Raise an error at the first wrong item. `{}` in the cause stands for its number."""
        if wrong.any():
            index = int(index_of(int(wrong.argmax())))
            raise self.error(index, cause.format(f"{self.values[index]:.16g}"))

    def refuse_doubtful_comma(self) -> None:
        if self.doubtful_comma is not None:
            raise _error(
                self.name,
                self.doubtful_comma,
                "a comma may part two numbers or be part of one: write decimals with a point, "
                "thousands with no mark, and a space after a comma that parts numbers",
            )


class Text:
    """A file being read: first its header, a line at a time, and then all its numbers."""

    def __init__(self, name: str, file: TextIO, dialect: Dialect) -> None:
        self.name, self._file, self._dialect = name, file, dialect
        self._lines_taken = self._characters = 0
        self._pending = ""

    def peek(self) -> list[str]:
        """The words of the next line that has any, or none at the end of the file."""
        while not (words := self._spaced(self._uncommented(self._pending)).split()):
            self._lines_taken += bool(self._pending)
            self._pending = self._read(0)
            if not self._pending:
                break
        return words

    def take(self) -> int:
        """Pass the line that `peek` showed, and return its number."""
        self._pending = ""
        self._lines_taken += 1
        return self._lines_taken

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error on a line: by default, the one that `peek` showed."""
        return _error(self.name, line or self._lines_taken + 1, cause)

    def count(self, word: str, what: str, least: int, most: int) -> int:
        """A size that the header announces, checked before anything is allocated for it."""
        value = _number(word)
        if not (value.is_integer() and least <= value <= most):
            raise self.error(
                f"{what} should be a whole number from {least} to {most:,}, not {_shown(word)}"
            )
        return int(value)

    def number(self, word: str, line: int) -> float:
        if math.isnan(value := _number(word)):
            raise self.error(f"{_shown(word)} is not a number (a comment starts with #)", line)
        return value

    def numbers(self) -> Numbers:
        """All that is left."""
        values, counts = array("d"), array("I")
        first_line, doubtful_comma = self._lines_taken + 1, None
        while block := self._pending + self._read(_BLOCK):
            block, self._pending = self._uncommented(block).removesuffix("\n"), ""
            if "," in block:
                doubtful_comma = doubtful_comma or self._doubtful_comma(block)
            block = self._spaced(block)
            values.frombytes(self._parsed(block).tobytes())
            counts.extend(map(len, map(str.split, block.split("\n"))))
            if max(len(values), len(counts)) > MOST_NUMBERS:
                raise self.error(f"the limit is {MOST_NUMBERS:,} numbers, and as many lines")
            self._lines_taken = first_line - 1 + len(counts)
        lengths = np.frombuffer(counts, np.uint32)
        return Numbers(self.name, np.frombuffer(values), lengths, first_line, doubtful_comma)

    def _read(self, size: int) -> str:
        """About this many characters, up to the end of a line."""
        try:
            block = self._file.read(size) + self._file.readline(LONGEST_LINE)
        except Exception as error:  # The decompressors' errors have no common base class.
            raise InputError(f"{self.name} is damaged or cut short: {error}") from None
        self._characters += len(block)
        if len(block) >= LONGEST_LINE or self._characters > LARGEST_FILE:
            raise self.error(f"the limit is {LARGEST_FILE:,} characters, {LONGEST_LINE:,} a line")
        if "\0" in block:
            raise InputError(f"{self.name} is not plain text: unpack it, or save it as UTF-8")
        return block

    def _uncommented(self, block: str) -> str:
        if any(mark in block for mark in self._dialect.marks):
            return self._dialect.comment.sub("", block)
        return block

    def _spaced(self, block: str) -> str:
        for separator in _SEPARATORS:
            block = block.replace(separator, " ")
        return block.replace(_MINUS_SIGN, "-")

    def _parsed(self, block: str) -> NDArray[np.float64]:
        spelled = block
        for word, number in self._dialect.words:
            spelled = spelled.replace(word, number)
        # Python would also read inf, nan and 1_0.
        if not any(character in block for character in "nN_"):
            with contextlib.suppress(ValueError):
                return np.array(spelled.split(), float)
        known = {word: float(number) for word, number in self._dialect.words}
        return np.array(
            [
                known[word] if word in known else self.number(word, line)
                for line, content in enumerate(block.split("\n"), self._lines_taken + 1)
                for word in content.split()
            ]
        )

    def _doubtful_comma(self, block: str) -> int | None:
        lines = block.split("\n")
        several = self._dialect.lone_numbers and sum(map(bool, map(str.strip, lines))) > 1
        for line, content in enumerate(lines, self._lines_taken + 1):
            if _GLUED_COMMA.search(content) and (
                _OTHER_GAP.search(content) or (several and _ONE_NUMBER.fullmatch(content))
            ):
                return line
        return None


@contextlib.contextmanager
def open_text(source: Source, dialect: Dialect = PLAIN) -> Iterator[Text]:
    # Comments come in any encoding, and a wrong byte anywhere else is reported with its line.
    with (
        source.open() as raw,
        xopen(raw, "rt", threads=0, encoding="utf-8-sig", errors="replace") as file,
    ):
        text = Text(source.name, file, dialect)
        if not text.peek():
            raise InputError(f"{source.name} has no data")
        yield text


def is_fraction(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    wrong: NDArray[np.bool_] = values != np.rint(values)
    return wrong


def _number(word: str) -> float:
    """The value of a word, or NaN."""
    try:
        return math.nan if set(word) & set("nN_") else float(word)
    except ValueError:
        return math.nan


def _shown(word: str) -> str:
    return repr(word if len(word) <= 30 else f"{word[:30]}…")


def _error(name: str, line: int, cause: str) -> InputError:
    return InputError(f"{name}, line {line}: {cause}")

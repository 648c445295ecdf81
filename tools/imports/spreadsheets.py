"""A spreadsheet as a grid of text, and CSV and TSV files cut into such grids."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...ledger.files.text import long_line

_SEPARATORS = ",;\t|"
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
# The two ways in which a CSV file keeps a spreadsheet from reading text as a number.
_GUARDED = re.compile(r"""="(.*)"|'([-+=@0-9].*)""")
_END = "\0"  # which no text file holds

BLANK = ("", "-", "–", "—", "n/a", "na", "#n/a", "null")  # in lower case

NumberedRow = tuple[int, list[str]]


class Dated(str):
    """A cell that its spreadsheet holds as a date, as it will `3/10` unasked."""

    __slots__ = ()


class Uncalculated(str):
    """A formula that was saved without its value."""

    __slots__ = ()


class Fault(Exception):
    """Why a grid could not be read beyond a line. It matters only if that grid is chosen."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Grid(NamedTuple):
    title: str  # of the worksheet
    rows: list[NumberedRow]  # those that are not blank
    fault: Fault | None = None


def grid_of(title: str, rows: Iterable[NumberedRow]) -> Grid:
    """The rows that are not blank, as far as the limits allow."""
    kept: list[NumberedRow] = []
    count = 0
    try:
        for number, cells in rows:
            if any(cells[limits.COLUMNS :]):
                raise Fault(number, f"There are too many columns: {limits.COLUMNS:,} at most.")
            # Blank rows count too: one space in a workbook's last column makes 16,384 cells.
            if (count := count + len(cells)) > limits.CELLS:
                raise Fault(number, f"There are too many cells: {limits.CELLS:,} at most.")
            if not any(cells):
                continue
            if len(kept) == limits.ROWS:
                raise Fault(number, f"There are too many rows: {limits.ROWS:,} at most.")
            kept.append((number, cells[: limits.COLUMNS]))
    except Fault as fault:
        return Grid(title, kept, fault)
    return Grid(title, kept)


def text_grids(path: Path, text: str) -> list[Grid]:
    """Each way to cut a text file into columns."""
    if number := long_line(text):
        raise BadInput(f"{path}:{number}: A line holds {limits.LINE:,} characters at most.")
    # A spreadsheet may add a million rows of bare separators.
    end = text.find("\n", len(text.rstrip(f"{_SEPARATORS} \n")))
    text = text if end < 0 else text[:end]
    if text.count("\n") >= limits.EXCEL_ROWS:
        raise BadInput(f"{path} has too many lines: {limits.EXCEL_ROWS:,} at most.")
    return [grid_of("", _cut(text, separator)) for separator in _SEPARATORS]


def _cut(text: str, separator: str) -> Iterator[NumberedRow]:
    # A quote left open takes in every later line, and then this one too.
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                break
            if any(row):
                yield number, [each and cell_text(each) for each in row]
            number = reader.line_num + 1
    except csv.Error:
        most = f"{csv.field_size_limit():,} characters at most"
        raise Fault(number, f"A cell is too long: {most}. Is a quote left open?") from None
    raise Fault(number, "A quote is opened and never closed.")


def check_width(cells: list[str], headings: list[str], place: str = "") -> None:
    if any(cells[len(headings) :]):
        raise BadInput(
            f"{place}This row has more cells than there are headings. Head every column, and put "
            "quotes round text that holds the separator."
        )


def cell_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, date | time | timedelta):
        return Dated(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, float):
        return f"{value:.12g}"
    text = _INVISIBLE.sub("", "" if value is None else str(value)).strip()
    guarded = _GUARDED.fullmatch(text)
    return guarded[1] or guarded[2] or "" if guarded else text

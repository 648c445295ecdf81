"""CSV, TSV and xlsx files as grids of text."""

import csv
import io
import re
import warnings
from contextlib import suppress
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from ...domain.core.errors import BadInput
from ...ledger.text_files import decode, read_bytes
from .files import ZIP

_SEPARATORS = ",;\t|"
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_WIDEST = 1000
_END = "\0"  # which no text file holds


class Dated(str):
    """A cell that its spreadsheet holds as a date, as it will `3/10` unasked."""

    __slots__ = ()


class Uncalculated(str):
    """A formula that was saved without its value."""

    __slots__ = ()


class Grid(NamedTuple):
    title: str  # of the worksheet
    rows: list[tuple[int, list[str]]]  # those that are not blank, each with its line number
    open_quote: int = 0  # the line of a quote that is never closed


def grids(path: Path) -> list[Grid]:
    """Each worksheet of a workbook, or each way to cut a text file into columns."""
    data = read_bytes(path)
    if data.startswith(ZIP):
        return _workbook(path, data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{path} has a password or Excel's old format. Save it as plain .xlsx.")
    text = decode(data, str(path))
    return [_cut(text, separator) for separator in _SEPARATORS]


def _cut(text: str, separator: str) -> Grid:
    # A quote left open takes in every later line, and then this one too.
    lines = io.StringIO(f"{text}\n{_END}")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    grid, number = Grid("", []), 1
    with suppress(csv.Error):  # of a cell that has grown beyond all reason
        for row in reader:
            if row == [_END]:
                return grid
            if row and row[-1].endswith(_END):
                break
            if any(cells := [_cell(each) for each in row]):
                grid.rows.append((number, cells))
            number = reader.line_num + 1
    return grid._replace(open_quote=number)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, date | time | timedelta):
        return Dated(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, float):
        return f"{value:.12g}"
    text = _INVISIBLE.sub("", "" if value is None else str(value)).strip()
    # The two ways in which a CSV file keeps a spreadsheet from reading text as a number.
    guarded = re.fullmatch(r"""="(.*)"|'([-+=@0-9].*)""", text)
    return guarded[1] or guarded[2] or "" if guarded else text


def _workbook(path: Path, data: bytes) -> list[Grid]:
    try:
        values, formulas = _cells(data, data_only=True), _cells(data, data_only=False)
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise BadInput(f"{path} is damaged, or is not an .xlsx workbook.") from None
    found = []
    for title, rows in values.items():
        grid = Grid(title, [])
        for number, (row, written) in enumerate(zip(rows, formulas[title], strict=True), 1):
            cells = [
                Uncalculated(source.value)
                if cell.value is None and source.data_type == "f" and cell.data_type != "str"
                else _cell(cell.value)
                for cell, source in zip(row, written, strict=True)
            ]
            if any(cells):
                grid.rows.append((number, cells))
        found.append(grid)
    return found


def _cells(data: bytes, *, data_only: bool) -> dict[str, list[tuple[Any, ...]]]:
    from openpyxl import load_workbook

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of styles and validations, which are not read
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
        sheets: list[Any] = [each for each in book.worksheets if each.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write them wrong
        return {sheet.title: [row[:_WIDEST] for row in sheet.iter_rows()] for sheet in sheets}

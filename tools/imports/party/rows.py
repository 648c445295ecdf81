"""Finding the characters in a spreadsheet, whichever way round it is."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from ....domain.core import limits
from ....domain.core.errors import BadInput
from ....domain.core.names import fold, listed, slug
from ....domain.registry import Registry
from ....ledger.files.text import check_size, decode, read_bytes
from ..context import Remark, digest, letters, line
from ..files import ZIP
from ..spreadsheets import Grid, text_grids
from ..workbooks import workbook_grids
from .columns import COMMON, field_for, fields_of, own_column, plain_number

_BLANK = ("", "-", "–", "—", "n/a", "na", "#n/a", "null")


class Row(NamedTuple):
    line: int
    name: str
    own: dict[str, str]
    cells: dict[str, str]  # the rest, by heading

    @property
    def digest(self) -> str:
        cells = (*self.own.items(), *self.cells.items())
        return digest(sorted(f"{letters(key)}={plain_number(text)}" for key, text in cells))


class Sheet(NamedTuple):
    path: Path
    rows: list[Row]
    remarks: list[Remark]


def read(path: Path, encoding: str, games: Registry) -> Sheet:
    every, notes = _grids(path, encoding)
    headed = [(grid, start) for grid in every if (start := _header_of(grid)) is not None]
    if not headed:
        _check_whole(path, *(grid for grid in every if not grid.rows))
        if not any(grid.rows for grid in every):
            raise BadInput(f"{path} is empty.")
        raise BadInput(
            f'{path} has no column headed "name". A party sheet has a row of headings, as in '
            "name,player,wounds, and then a row for each character. If the characters run across "
            'the top, write "name" in the cell before the first.'
        )
    grid, start = max(headed, key=lambda each: _fit(*each))
    _check_whole(path, grid)
    sheet = Sheet(path, [], [Remark(str(path), 0, note) for note in notes])
    if others := [each.title for each in every if each.rows and each.title != grid.title]:
        passed = f"Read the worksheet {grid.title}, and passed over {listed(others)}."
        sheet.remarks.append(Remark(str(path), 0, passed))
    rows = grid.rows[start:]
    if _is_sideways(rows, games):
        rows = _turned(sheet, grid, start)
    sheet.rows.extend(_rows(sheet, rows))
    if not sheet.rows:
        raise BadInput(f"{path} has no characters below its headings.")
    return sheet


def _grids(path: Path, encoding: str) -> tuple[list[Grid], tuple[str, ...]]:
    """The grids that a file may hold its party in, and any notes on its encoding."""
    data = read_bytes(path, limits.SHEET_BYTES + 1)
    check_size(len(data), limits.SHEET_BYTES, str(path))
    if data.startswith(ZIP):
        return workbook_grids(path, data), ()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{path} has a password or Excel's old format. Save it as plain .xlsx.")
    text = decode(data, str(path), encoding)
    return text_grids(path, text.content), text.notes


def _check_whole(path: Path, *grids: Grid) -> None:
    for grid in grids:
        if grid.fault:
            raise BadInput(f"{path}:{grid.fault.line}: {grid.fault}")


def _header_of(grid: Grid) -> int | None:
    """The first row that heads a name column. One that holds nothing else may be a title."""
    alone = None
    for index, (_, row) in enumerate(grid.rows):
        # Cut at the wrong separator, each whole line is one cell.
        if "name" in (own_column(cell) for cell in row if len(cell) <= limits.NAME):
            if sum(map(bool, row)) > 1:
                return index
            alone = index if alone is None else alone
    return alone


def _fit(grid: Grid, start: int) -> tuple[bool, int]:
    width = sum(map(bool, grid.rows[start][1]))
    return len(grid.rows) > start + 1, min(width, 2) if grid.title else width


def _corner(headings: list[str]) -> int:
    return [own_column(heading) for heading in headings].index("name")


def _is_sideways(rows: list[tuple[int, list[str]]], games: Registry) -> bool:
    """Whether the fields run down from the cell "name", and the characters across from it."""
    (_, top), *body = rows
    corner = _corner(top)
    across = [cell for place, cell in enumerate(top) if cell and place != corner]
    filled = (cells for _, cells in body if cells != top and sum(map(bool, cells)) > 1)
    down = [cell for cells in filled for cell in cells[corner : corner + 1] if cell]
    if not (across and down):
        return False
    fields = {word: word for word in COMMON}
    for game in games:
        fields |= fields_of(game, games.empty_state())
    headings, labels = (
        sum(bool(own_column(cell) or field_for(cell, fields)) for cell in cells)
        for cells in (across, down)
    )
    # One character may well be called Charm, whichever way the names run.
    return labels > headings and 2 * headings <= len(across) and labels >= min(2, len(down))


def _turned(sheet: Sheet, grid: Grid, start: int) -> list[tuple[int, list[str]]]:
    """A sideways sheet's columns as rows, each with the line of its name."""
    number, top = grid.rows[start]
    corner = _corner(top)
    if any(top[:corner]):
        raise BadInput(
            f"{sheet.path}:{number}: The fields seem to run down from {top[corner]}, with a column "
            "for each character. Make that column the first."
        )
    above = [cells for _, cells in grid.rows[:start] if any(cells[corner + 1 :]) and cells[corner]]
    below = [cells for _, cells in grid.rows[start + 1 :] if cells != top]
    if len(top) * (len(above) + len(below)) > limits.CELLS:
        raise BadInput(f"{sheet.path}: There are too many cells: {limits.CELLS:,} at most.")
    columns = [list(each) for each in zip_longest(top, *above, *below, fillvalue="")]
    names = Counter(slug(cell) for cell in top[corner + 1 :] if letters(cell))
    for cell in top[corner + 1 :]:
        if names[slug(cell)] > 1:
            raise BadInput(f"{sheet.path}:{number}: {cell} heads two columns. Keep one.")
    told = "The fields run down the side, so each column is read as a character."
    sheet.remarks.append(Remark(str(sheet.path), number, told))
    # What stands left of the fields, such as a section's title, is nobody's.
    if margin := [cell for column in columns[:corner] for cell in column if cell]:
        passed = f"Passed over, as no character: {line(', '.join(margin), 60)}"
        sheet.remarks.append(Remark(str(sheet.path), number, passed))
    return [(number, column) for column in columns[corner:] if any(column)]


def _rows(sheet: Sheet, rows: list[tuple[int, list[str]]]) -> Iterator[Row]:
    (first, headings), *body = rows
    file, seen = str(sheet.path), dict[str, int]()
    keys = [own_column(heading) or letters(heading) for heading in headings]
    for key, count in Counter(filter(None, keys)).items():
        if count > 1:
            twins = (f'"{each}"' for each, its in zip(headings, keys, strict=True) if its == key)
            raise BadInput(f"{file}:{first}: The columns {listed(twins)} mean the same. Keep one.")
    for number, cells in body:
        if cells == headings:
            continue
        if any(cells[len(headings) :]):
            raise BadInput(
                f"{file}:{number}: This row has more cells than there are headings. Head every "
                "column, and put quotes round text that holds the separator."
            )
        own, rest = dict[str, str](), dict[str, str]()
        for index, (heading, cell) in enumerate(zip(headings, cells, strict=False), 1):
            if fold(cell) not in _BLANK or (
                cell.isalpha() and own_column(heading) in ("name", "player")
            ):
                label = " ".join(heading.split()) if letters(heading) else f"column {index}"
                (own if own_column(heading) else rest)[own_column(heading) or label] = cell
        name = own.get("name", "")
        # A name may be wrapped in its cell. One that took in other rows has their separators too.
        if "\n" in name and re.search("[,;\t|]", name):
            raise BadInput(
                f"{file}:{number}: A name runs over several lines. Is a quote left open?"
            )
        name = re.sub(r"\s*\n\s*", " ", name)
        if letters(name) in ("", "total", "totals", "sum") or name.startswith("#"):
            shown = line(", ".join(filter(None, cells)), 60)
            sheet.remarks.append(Remark(file, number, f"Passed over, as no character: {shown}"))
        elif (earlier := seen.setdefault(slug(name), number)) != number:
            raise BadInput(f"{file}:{number}: {name} is on line {earlier} too. Keep one row.")
        else:
            yield Row(number, name, own, rest)

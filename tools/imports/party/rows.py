"""Finding the characters in a spreadsheet, whichever way round it is."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from ....domain.core import limits
from ....domain.core.errors import BadInput
from ....domain.core.names import fold, listed, slug
from ..context import Remark, digest, letters, line
from ..spreadsheets import BLANK, Grid, check_width
from .columns import field_for, heads_names, own_column, plain_number


class _NpcNames(str):
    """The heading of a column whose characters are all NPCs."""

    __slots__ = ()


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

    def of_npcs(self) -> "Sheet":
        """With every row an NPC, unless it says otherwise."""
        return self._replace(rows=[it._replace(own={"npc": "yes"} | it.own) for it in self.rows])


def read(path: Path, grid: Grid, start: int, fields: dict[str, str]) -> Sheet:
    """The characters under the headings at row `start`. `fields` are those of every game."""
    sheet, rows = Sheet(path, [], []), grid.rows[start:]
    if _is_sideways(rows, fields):
        rows = _turned(sheet, grid, start)
    sheet.rows.extend(_rows(sheet, rows))
    if not sheet.rows:
        raise BadInput(f"{path} has no characters below its headings.")
    return sheet


def header_of(grid: Grid) -> tuple[Grid, int | None]:
    """The row that heads a name column, and the grid with that column plainly headed."""
    plain = _first_with(grid, lambda cell: own_column(cell) == "name")
    # A looser heading counts only where there is no plain one: `Hero` may be a column of points.
    loose = _first_with(grid, heads_names) if plain is None else None
    if loose is None:
        return grid, plain
    _, cells = grid.rows[loose]
    place = next(n for n, cell in enumerate(cells) if heads_names(cell))
    name = _NpcNames("Name") if "npc" in fold(cells[place]) else "Name"
    headings = [*cells[:place], name, *cells[place + 1 :]]
    rows = [(n, headings if row == cells else row) for n, row in grid.rows]
    return grid._replace(rows=rows), loose


def _first_with(grid: Grid, wanted: Callable[[str], bool]) -> int | None:
    """The first row with such a cell. One that holds nothing else may be a title."""
    alone = None
    for index, (_, row) in enumerate(grid.rows):
        # Cut at the wrong separator, each whole line is one cell.
        if any(wanted(cell) for cell in row if len(cell) <= limits.NAME):
            if sum(map(bool, row)) > 1:
                return index
            alone = index if alone is None else alone
    return alone


def _corner(headings: list[str]) -> int:
    return [own_column(heading) for heading in headings].index("name")


def _is_sideways(rows: list[tuple[int, list[str]]], fields: dict[str, str]) -> bool:
    """Whether the fields run down from the cell "name", and the characters across from it."""
    (_, top), *body = rows
    corner = _corner(top)
    across = [cell for place, cell in enumerate(top) if cell and place != corner]
    filled = (cells for _, cells in body if cells != top and sum(map(bool, cells)) > 1)
    down = [cell for cells in filled for cell in cells[corner : corner + 1] if cell]
    if not (across and down):
        return False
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
    npcs = any(isinstance(heading, _NpcNames) for heading in headings)
    for key, count in Counter(filter(None, keys)).items():
        if count > 1:
            twins = (f'"{each}"' for each, its in zip(headings, keys, strict=True) if its == key)
            raise BadInput(f"{file}:{first}: The columns {listed(twins)} mean the same. Keep one.")
    for number, cells in body:
        if cells == headings:
            continue
        check_width(cells, headings, f"{file}:{number}: ")
        own, rest = {"npc": "yes"} if npcs else {}, dict[str, str]()
        for index, (heading, cell) in enumerate(zip(headings, cells, strict=False), 1):
            if fold(cell) not in BLANK or (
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
            raise BadInput(
                f"{file}:{number}: {name} is on line {earlier} too. A party sheet has one row for "
                'each character. A loot sheet has a column headed "item".'
            )
        else:
            yield Row(number, name, own, rest)

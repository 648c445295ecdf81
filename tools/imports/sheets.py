"""A spreadsheet file: whether it holds a party, loot, both, or something that is not read."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...domain.core.names import fold, listed
from ...domain.registry import Registry
from ...ledger.files.text import check_size, decode, read_bytes
from . import loot, party
from .context import Remark, letters
from .files import ZIP, NotRead
from .party.columns import field_for, known_fields
from .spreadsheets import Grid, text_grids
from .workbooks import workbook_grids

_ALSO_OF_ITEMS = ("coin", "gold", "credits", "level", "size", "encumbrance")
_ROLL = re.compile(r"\b(rolls?|rolled|dice|natural)\b")
_WHEN = re.compile(r"\b(episode|session|time|timestamp|date)\b")


class Sheets(NamedTuple):
    party: party.Sheet | None
    loot: list[loot.Loot]


def read(path: Path, encoding: str, games: Registry, *, is_party: bool = False) -> Sheets:
    """With `is_party`, the user has said that there are characters in it."""
    grids, notes = _grids(path, encoding)
    fields = known_fields(games)

    @cache
    def is_stat(heading: str) -> bool:
        return letters(heading) not in _ALSO_OF_ITEMS and bool(field_for(heading[:200], fields))

    party_grids, loot_grids = list[tuple[Grid, int]](), list[tuple[Grid, loot.Header]]()
    for each in grids:
        grid, start = party.header_of(each)
        header = loot.header_of(each, each.title or path.stem, is_stat, start)
        if header:
            loot_grids.append((each, header))
        elif start is not None:
            party_grids.append((grid, start))
    if is_party and not party_grids:
        named = (party.header_of(grid) for grid, _ in loot_grids)
        party_grids = [(grid, start) for grid, start in named if start is not None]
        loot_grids = [] if party_grids else loot_grids
    if loot_grids and not loot_grids[0][0].title:  # the same text, cut at each separator
        loot_grids = [max(loot_grids, key=lambda it: (it[1].fit, _width(it[0], it[1].row)))]
        width = _width(loot_grids[0][0], loot_grids[0][1].row)
        party_grids = [each for each in party_grids if _width(*each) > width]
        loot_grids = [] if party_grids else loot_grids
    party_grids = sorted(party_grids, key=lambda each: _fit(*each), reverse=True)[:1]
    if party_grids:  # a list of things that nobody holds may be the GM's
        loot_grids = [it for it in loot_grids if it[1].holder is not None and not it[0].fault]
    chosen = [grid for grid, _ in (*party_grids, *loot_grids)]
    if not chosen:
        raise _unread(path, grids)
    _check_whole(path, *chosen)
    found = Sheets(
        next((_party(path, grid, start, fields) for grid, start in party_grids), None),
        [loot.read(path, *each, optional=bool(party_grids)) for each in loot_grids],
    )
    titles = [grid.title for grid in chosen]
    if others := [each.title for each in grids if each.rows and each.title not in titles]:
        notes += (f"Read the worksheet {listed(titles)}, and passed over {listed(others)}.",)
    (found.party or found.loot[0]).remarks[:0] = [Remark(str(path), 0, note) for note in notes]
    return found


def _grids(path: Path, encoding: str) -> tuple[list[Grid], tuple[str, ...]]:
    """The grids that a file may hold its table in, and any notes on its encoding."""
    data = read_bytes(path, limits.SHEET_BYTES + 1)
    check_size(len(data), limits.SHEET_BYTES, str(path))
    if data.startswith(ZIP):
        return workbook_grids(path, data), ()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{path} has a password or Excel's old format. Save it as plain .xlsx.")
    text = decode(data, str(path), encoding)
    return text_grids(path, text.content), text.notes


def _width(grid: Grid, start: int) -> int:
    return sum(map(bool, grid.rows[start][1]))


def _fit(grid: Grid, start: int) -> tuple[bool, int]:
    width = _width(grid, start)
    return len(grid.rows) > start + 1, min(width, 2) if grid.title else width


def _check_whole(path: Path, *grids: Grid) -> None:
    for grid in grids:
        if grid.fault:
            raise BadInput(f"{path}:{grid.fault.line}: {grid.fault}")


def _party(path: Path, grid: Grid, start: int, fields: dict[str, str]) -> party.Sheet:
    headings = [fold(cell).replace("_", " ") for cell in grid.rows[start][1]]
    rolls, whens = (sum(bool(it.search(each)) for each in headings) for it in (_ROLL, _WHEN))
    if rolls and rolls + whens > 1 and not any(field_for(each, fields) for each in headings):
        raise NotRead(path, "seems to be a log of rolls")
    return party.read(path, grid, start, fields)


def _unread(path: Path, grids: list[Grid]) -> BadInput:
    _check_whole(path, *(grid for grid in grids if not grid.rows))
    if not any(grid.rows for grid in grids):
        return BadInput(f"{path} is empty.")
    return NotRead(
        path,
        'has no column headed "name" or "item"',
        "A party sheet has headings such as name,player,wounds, and a loot sheet such as "
        'item,quantity,carried by. If the characters run across the top, write "name" in the '
        "cell before the first.",
    )

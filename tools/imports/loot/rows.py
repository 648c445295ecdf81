"""Telling a loot sheet by its headings, and reading its rows."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ....domain.core.errors import BadInput
from ....domain.core.field_text import integer
from ....domain.core.names import fold
from ..context import Remark, letters, line, name
from ..party.columns import own_column, plain_number, ticked
from ..spreadsheets import BLANK, Dated, Grid, Uncalculated, check_width
from .coins import currency

# Headings, by their letters. Within each, the surer come first.
_SURE_ITEM = ("item", "itemname", "nameofitem", "loot", "treasure", "magicitem")
_ITEM = (*_SURE_ITEM, "items", "magicitems", "object", "thing", "gear", "equipment", "weapon")
_COUNT = ("quantity", "qty", "qnty", "quant", "howmany", "count", "amount", "amt", "number", "num")
_CARRIER = (
    *("carriedby", "carrier", "whocarriesit", "whocarries", "whoiscarrying", "whoiscarryingit"),
    *("heldby", "holder", "whohasit", "whohas", "bearer", "claimedby", "takenby", "keptby"),
)
_OWNER = ("owner", "ownedby", "belongsto", "givento", "assignedto", "who", "whose", "with")
_STORE = ("storedin", "keptin", "container", "stash")
_WORTH = ("value", "price", "cost", "worth", "rarity")
_OPEN = (*_WORTH, "note", "description", "weight", "damage", "type", "category", "session", "date")
_LOOT_TITLE = re.compile(r"(?<![a-z])(loot|inventory|treasure|items)(?![a-z])")
_GONE = re.compile(  # as in `Sold to Quill`, but not the ship `Lost Hope`
    r"\W*(?:sold|used|lost|spent|gone|destroyed|consumed)(?:\W*$| *[(:-]| (?:to|in|at|on|for|up)\b)"
)
_NUMBER = "([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9})"
_TIMES = re.compile(rf"{_NUMBER} ?[x×] (\D.*)|(.*\D) \(?[x×] ?{_NUMBER}\)?")
_SUM = re.compile(rf"{_NUMBER} ?(\D+)")
_HEADER_WITHIN = 50  # rows that are not blank


class Header(NamedTuple):
    """The row of headings, and the places of its columns."""

    row: int
    item: int
    amount: int | None
    holder: int | None
    store: int | None

    @property
    def fit(self) -> int:
        return sum(place is not None for place in self[1:])


class Row(NamedTuple):
    line: int
    name: str
    amount: int
    holder: str  # nothing, for the party's stash
    stored: bool  # the holder is a container, whatever it is called
    story: str
    hidden: str  # the columns that nothing says players may read
    secret: bool
    measure: str  # in place of a count
    is_money: bool


class Loot(NamedTuple):
    path: Path
    rows: list[Row]
    remarks: list[Remark]
    errors: list[Remark]
    optional: bool  # it came with a party sheet, which a slip in it must not stop
    unclaimed: bool  # it names no holders


def header_of(
    grid: Grid, title: str, is_stat: Callable[[str], bool], last: int | None
) -> Header | None:
    """The headings of a loot sheet, no lower than the row `last` that could head a party."""
    rows = grid.rows[: _HEADER_WITHIN if last is None else min(last + 1, _HEADER_WITHIN)]
    titled = bool(_LOOT_TITLE.search(fold(title)))
    headers = (_header(n, cells, is_stat, titled=titled) for n, (_, cells) in enumerate(rows))
    # Above a party's headings, one word such as `Gear` is only a title.
    found = [it for it in headers if it and (last is None or it.fit > 1 or it.row == last)]
    return max(found, key=lambda it: (it.fit, sum(map(bool, rows[it.row][1]))), default=None)


def _key(heading: str) -> str:
    """Without a unit, as in `Value (gp)`."""
    return letters(heading[:200].partition("(")[0])


def _header(
    row: int, cells: list[str], is_stat: Callable[[str], bool], *, titled: bool
) -> Header | None:
    keys = list(map(_key, cells))

    def place(*headings: str) -> int | None:
        return next((keys.index(each) for each in headings if each in keys), None)

    own = {own_column(cell): n for n, cell in enumerate(cells) if len(cell) < 200}
    item, amount, store = place(*_ITEM), place(*_COUNT), place(*_STORE)
    holder, named, player = place(*_CARRIER, *_OWNER), own.get("name"), own.get("player")
    if amount is None and "#" in cells[1:]:  # in the first column it numbers the rows
        amount = cells.index("#", 1)
    if named is None:
        item = place("description", "what") if item is None and holder is not None else item
        if item is None or (place(*_SURE_ITEM) is None and any(map(is_stat, cells))):
            return None
        return Header(row, item, amount, player if holder is None else holder, store)
    # A column of names heads characters, unless the other columns say that it does not.
    carried = place(*_CARRIER) is not None
    if not carried and any(map(is_stat, cells)):
        return None
    if place(*_SURE_ITEM) is not None and (player is None or amount is not None):
        assert item is not None
        return Header(row, item, amount, named if holder is None else holder, store)
    if keys[named] == "name" and player is None:
        listed = amount is not None and keys[amount] not in ("number", "num", "")
        if titled or listed or holder is not None or place(*_WORTH) is not None:
            return Header(row, named, amount, holder, store)
    return None


def read(path: Path, grid: Grid, header: Header, *, optional: bool) -> Loot:
    unclaimed = header.holder is None and header.store is None
    loot, file = Loot(path, [], [], [], optional, unclaimed), str(path)
    (_, headings), *body = grid.rows[header.row :]
    for number, cells in body:
        if cells == headings:
            continue
        try:
            check_width(cells, headings)
            row = _row(number, header, headings, cells)
        except BadInput as error:
            loot.errors.append(Remark(file, number, str(error)))
            continue
        if row:
            loot.rows.append(row)
            if row.measure:
                kept = f'"{line(row.measure, 40)}" is no count, so it is kept as text on 1 item.'
                loot.remarks.append(Remark(file, number, kept))
        else:
            shown = line(", ".join(filter(None, cells)), 60)
            loot.remarks.append(Remark(file, number, f"Passed over, as no item in hand: {shown}"))
    if not (loot.rows or loot.errors or optional):
        raise BadInput(f"{path} has no items below its headings.")
    return loot


def _row(number: int, header: Header, headings: list[str], cells: list[str]) -> Row | None:
    filled = {n: cell for n, cell in enumerate(cells) if fold(cell) not in BLANK}
    title, amount, holder, store = (filled.pop(n, "") if n is not None else "" for n in header[1:])
    if any(isinstance(cell, Uncalculated) for cell in (title, amount, holder)):
        raise BadInput("This row has a formula with no value. Open the file and save it.")
    if re.fullmatch("|sum|(grand|sub)?totals?(value|weight)?", letters(title)) or title[0] == "#":
        return None
    if "\n" in title and re.search("[,;\t|]", title):
        raise BadInput("A name runs over several lines. Is a quote left open?")
    title, amount = _with_count_apart(line(title), amount)
    if _GONE.match(fold(holder)) or (count := _count(amount)) == 0:
        return None
    secret, story, hidden = False, list[str](), list[str]()
    if count is None:
        story.append(f"Amount: {amount}")
    if holder and store:
        story.append(f"In: {store}")
    for heading, cell in _others(headings, filled):
        if own_column(heading) == "secret":
            secret = ticked(heading, cell)
        elif _key(heading).removesuffix("s") in ("note", "description"):
            story.insert(0, cell)
        else:
            (story if _key(heading) in _OPEN else hidden).append(f"{heading}: {cell}")
    who, stored = line(holder or store), not holder
    told, kept = "\n".join(story), "\n".join(hidden)
    measure, is_money = "" if count else amount, bool(count and amount and currency(title))
    return Row(number, name(title), count or 1, who, stored, told, kept, secret, measure, is_money)


def _with_count_apart(title: str, amount: str) -> tuple[str, str]:
    """People also write `Torch x3`, `120 sp`, or `Coins` with a quantity of `120 sp`."""
    if currency(title) and (found := _SUM.fullmatch(amount)) and currency(found[2]):
        return found[2], found[1]
    if amount:
        return title, amount
    if (found := _SUM.fullmatch(title)) and currency(found[2]):
        return found[2], found[1]
    if found := _TIMES.fullmatch(title):
        return found[2] or found[3], found[1] or found[4]
    return title, amount


def _others(headings: list[str], cells: dict[int, str]) -> Iterator[tuple[str, str]]:
    for place, cell in cells.items():
        if headings[place] != "#":
            yield " ".join(headings[place].split()) or f"column {place + 1}", cell


def _count(cell: str) -> int | None:
    """None for a measure, such as `50 ft`."""
    if isinstance(cell, Dated):
        raise BadInput(f"The quantity has become a date, {cell}. Format the column as text.")
    text = plain_number(cell.strip("xX× ") or "1")
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+", text):  # a count has no decimals
        text = text.replace(",", "")
    is_error = text.startswith("#") or fold(text) in ("nan", "inf", "infinity")
    if re.search(r"[^\W\d]", text) and not is_error:
        return None
    if (count := integer(text)) < 0:
        raise BadInput(f"The quantity is {count}. List what is held now, not what was spent.")
    return count

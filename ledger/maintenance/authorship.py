"""Who really typed each part of an entry, and who took back what, read off the whole journal.

An entry names one author, but a correction can give it another person's dice, values or waiver.
Each such part belongs to whoever wrote the first version of the entry that has it.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from ...domain.common.characters import SheetEdited
from ...domain.common.notes import RulesWaived
from ...domain.core.dice import Roll
from ...domain.core.events import Event
from ...domain.entries import Entry
from ...domain.game_files.events import TableEdited
from ...projections.narration import iso_time
from ...projections.players import Withheld
from ..history.history import History
from ..journal.rows import Operation, Position
from ..progress import tracked

How = Literal["undone", "struck", "rewound", "replaced", "dropped"]

OnTrust = RulesWaived | SheetEdited | TableEdited  # what no rule has checked


class Author(NamedTuple):
    by: str
    time: int


class Undoing(msgspec.Struct, frozen=True):
    """How something stopped standing, by whom and when."""

    how: How
    by: str
    time: str


def author_of(entry: Entry) -> Author:
    return Author(entry.by, entry.time)


def _writer(operation: Operation, entry: Entry, event: Event | None = None) -> Author:
    """Who wrote a version of an entry. A merge brings in what others wrote in another copy."""
    if operation.kind != "merge":
        return Author(operation.by, operation.time)
    waived_by = entry.waived_by if isinstance(event, RulesWaived) else ""
    return Author(waived_by or entry.amended_by or entry.by, entry.time)


def _dice_keys(entry: Entry) -> Iterator[tuple[Roll, int]]:
    """Each die, with how many like it came before: two dice of one entry may fall the same."""
    seen = Counter[Roll]()
    for roll in entry.dice:
        yield roll, seen[roll]
        seen[roll] += 1


def _event_key(entry: Entry, event: Event) -> Hashable:
    if isinstance(event, RulesWaived):
        return event.reason
    return msgspec.json.encode(replace(entry.command, story="", waive=""))


class Authorship:
    def __init__(self, history: History) -> None:
        self._history = history
        self._first: dict[tuple[int, Hashable], Author] = {}
        self._taken_off: dict[tuple[str, int, Roll], Undoing] = {}
        self.undone: dict[int, Undoing] = {}  # by the row that was undone, and not redone
        rows = range(1, history.heads.rows + 1)
        for row in tracked(rows, "Auditing", rows.__len__):
            self._read(row, history.journal.operation(row))

    def of(self, entry: Entry, event: OnTrust) -> Author:
        """Who typed an entry's waiver, or its `set`."""
        if isinstance(entry.command, Withheld) and isinstance(event, SheetEdited | TableEdited):
            return Author(entry.amended_by or entry.by, entry.time)
        return self._first[entry.number, _event_key(entry, event)]

    def of_dice(self, entry: Entry, wanted: Iterable[Roll]) -> dict[Author, tuple[Roll, ...]]:
        """Some of an entry's dice, by who typed them or had them rolled."""
        left, found = Counter(wanted), dict[Author, tuple[Roll, ...]]()
        for key in _dice_keys(entry):
            if left[key[0]] > 0:
                left[key[0]] -= 1
                author = self._first[entry.number, key]
                found[author] = (*found.get(author, ()), key[0])
        return found

    def taken_off(self, entry: Entry, roll: Roll, branch: str) -> Undoing | None:
        """What took a die off a branch, unless it is there still."""
        return self._taken_off.get((branch, entry.number, roll))

    def _read(self, row: int, operation: Operation) -> None:
        for entry in operation.entries:
            if isinstance(entry, Entry):
                on_trust = (it for it in entry.events if isinstance(it, OnTrust))
                for roll in _dice_keys(entry):
                    self._first.setdefault((entry.number, roll), _writer(operation, entry))
                for event in on_trust:
                    key = entry.number, _event_key(entry, event)
                    self._first.setdefault(key, _writer(operation, entry, event))
        if operation.kind == "undo":
            undoing = Undoing("undone", operation.by, iso_time(operation.time))
            self.undone |= {head.row: undoing for head in operation.left}
        for head in operation.redone:
            self.undone.pop(head.row, None)
        if (operation.left or operation.was) and (moved := operation.moved(row)):
            self._follow_dice(operation, *moved)

    def _follow_dice(self, operation: Operation, old: Position, new: Position) -> None:
        lines = self._history.lines
        shared = lines.shared(old, new)
        before, after = (
            Counter((it.number, roll) for _, it in lines.read(end, shared) for roll in it.dice)
            for end in (old, new)
        )
        for number, roll in after - before:
            self._taken_off.pop((operation.branch, number, roll), None)
        for number, roll in before - after:
            undoing = Undoing(_how(operation, number), operation.by, iso_time(operation.time))
            self._taken_off[operation.branch, number, roll] = undoing


def _how(operation: Operation, number: int) -> How:
    if operation.kind == "rewind":
        return "rewound"
    if operation.left or (operation.seat and number == operation.number):
        return "undone"
    if number not in dict(operation.removed):
        return "replaced"
    return "struck" if operation.kind == "strike" and number in operation.targets else "dropped"

"""What the scrubber and the plots need: for each entry, only what differs from the one before.

A panel is a subject's sheet, or the table's (owner 0). It is a list of lines, and each line
is sent once and then named by its index. campaign.js reads all this back.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from msgspec import msgpack

from ....domain.core.state import State
from ....domain.core.values import Key, Value
from ....projections import sheets
from ....projections.changes import Difference, change, differences
from ....projections.narration import Step, cast
from ....projections.values import values_of
from .world import World

_TABLE = 0
_MOST_REMEMBERED = 5000

Line = tuple[object, ...]  # its first member is its kind


def _stat(line: sheets.SheetLine) -> Line:
    text = f"{line.text}. {line.story}".lstrip(". ") if line.story else line.text
    return "stat", line.section, line.label, text, line.gauge, line.glance


def _sheet(state: State, who: int) -> Iterator[Line]:
    it, subject = sheets.sheet(state, who, paths=False), state.subjects[who]
    kind = "" if subject.is_character else it.kind
    kind = ", ".join(filter(None, (kind, subject.status, subject.due)))
    about = it.description
    yield "head", it.name, it.player, it.npc, it.secret, it.retired, kind, not it.onstage, about
    yield from map(_stat, it.lines)


def _table(state: State) -> Iterator[Line]:
    yield "where", sheets.where(state.story)
    for it in sheets.clocks(state):
        yield "clock", it.name, it.filled, it.size, it.secret or it.veiled
    yield from map(_stat, sheets.table_lines(state, paths=False))


class Frames:
    """With `who`, only that character's sheet is kept, beside the table's."""

    def __init__(self, who: int | None) -> None:
        self._who = who
        self._state, self._count = State(), 0
        self.world = World()
        self._lines: dict[Line, int] = {}
        self._sheets: dict[bytes, list[int]] = {}
        self._series: dict[Key, int] = {}
        self._panels: dict[int, list[int]] = {}
        self._new: dict[str, list[object]] = {"lines": [], "series": [], "frames": []}

    def take(self) -> dict[str, list[object]]:
        """All that was added since the last time."""
        taken, self._new = self._new, {name: [] for name in self._new}
        return taken

    def add(self, step: Step, found: list[Difference]) -> None:
        """`found` is what the entry changed."""
        old, new, entry = self._state, step.after, step.entry
        if old is not step.before:  # a filter has left entries out
            found = list(differences(old, new))
        touched = new.subjects.unshared(old.subjects) if old.rules is new.rules else new.subjects
        if old.rules is not new.rules or old.secret_stories is not new.secret_stories:
            self._sheets.clear()
        panels = [self._panel(_TABLE, self._numbered(_table(new)))]
        panels += [
            self._panel(who, self._sheet(new, who)) for who in touched if self._who in (None, who)
        ]
        highlight = int(any(event.highlight for event in entry.events))
        points = list(self._points(found, old, new))
        frame = entry.number, highlight, cast(entry), list(filter(None, panels)), points
        self._new["frames"].append(frame)
        self.world.add(self._count, new, map(new.subject, touched))
        self._state, self._count = new, self._count + 1

    def _numbered(self, lines: Iterable[Line]) -> list[int]:
        found = []
        for line in lines:
            if (number := self._lines.get(line)) is None:
                number = self._lines[line] = len(self._lines)
                self._new["lines"].append(line)
            found.append(number)
        return found

    def _sheet(self, state: State, who: int) -> list[int]:
        """Wounds come and go, so most sheets have been laid out just so before."""
        subject = state.subjects[who]
        if (key := msgpack.encode(subject)) not in self._sheets:
            lines = self._numbered(_sheet(state, who))
            # These lines also show the round, or the names of others.
            if subject.conditions or any(map(_is_towards, values_of(state, who))):
                return lines
            if len(self._sheets) >= _MOST_REMEMBERED:
                self._sheets.clear()
            self._sheets[key] = lines
        return self._sheets[key]

    def _panel(self, owner: int, new: list[int]) -> list[int]:
        """The owner, the panel's length, then pairs of place and line; nothing if unchanged."""
        old = self._panels.get(owner, [])
        if old == new:
            return []
        self._panels[owner] = new
        moved = ((at, line) for at, line in enumerate(new) if old[at : at + 1] != [line])
        return [owner, len(new), *(number for pair in moved for number in pair)]

    def _points(
        self, found: list[Difference], old: State, new: State
    ) -> Iterator[tuple[int, float | None]]:
        """Each number that changed, by its series. A series is its owner, plot and label."""
        for difference in found:
            key, number = difference[0], _number(difference[2])
            if key not in self._series:
                owner = key[0] if isinstance(key[0], int) else _TABLE
                if number is None or (owner and self._who not in (None, owner)):
                    continue
                # Counters and the last roll's symbols are told in words, and make no plot.
                if not owner and change((key, 0, 1), new, new).minor:
                    continue
                if key[-1] == "days-left":
                    continue
                self._series[key] = len(self._series)
                label = change(difference, old, new).label
                self._new["series"].append((owner, label if owner else key[1], label))
            yield self._series[key], number


def _number(value: Value | None) -> float | None:
    if isinstance(value, Fraction):
        return float(value)
    return value if type(value) is int else None


def _is_towards(key: Key) -> bool:
    return isinstance(key[-1], int)

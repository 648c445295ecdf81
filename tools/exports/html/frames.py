"""What the scrubber and the plots need: for each entry, only what differs from the one before.

A panel is a subject's sheet, or the table's (owner 0). It is a list of lines, and each line
is sent once and then named by its index. campaign.js reads all this back.
"""

from collections.abc import Iterator
from fractions import Fraction

from ....domain.core.state import State
from ....domain.core.values import Key, Value
from ....projections import sheets
from ....projections.changes import change, differences
from ....projections.narration import Step, cast
from .world import World

_TABLE = 0

Line = tuple[object, ...]  # its first member is its kind


def _stat(line: sheets.SheetLine) -> Line:
    text = f"{line.text}. {line.story}".lstrip(". ") if line.story else line.text
    return "stat", line.section, line.label, text, line.gauge, line.glance


def _sheet(state: State, who: int) -> Iterator[Line]:
    it, subject = sheets.sheet(state, who), state.subjects[who]
    kind = "" if subject.is_character else it.kind
    kind = ", ".join(filter(None, (kind, subject.status, subject.due)))
    about = it.description
    yield "head", it.name, it.player, it.npc, it.secret, it.retired, kind, not it.onstage, about
    yield from map(_stat, it.lines)


def _table(state: State) -> Iterator[Line]:
    yield "where", sheets.where(state.story)
    for it in sheets.clocks(state):
        yield "clock", it.name, it.filled, it.size, it.secret or it.veiled
    yield from map(_stat, sheets.table_lines(state))


class Frames:
    """With `who`, only that character's sheet is kept, beside the table's."""

    def __init__(self, who: int | None) -> None:
        self._who = who
        self._state, self._count = State(), 0
        self.world = World()
        self._lines: dict[Line, int] = {}
        self._series: dict[Key, int] = {}
        self._panels: dict[int, list[int]] = {}
        self._new: dict[str, list[object]] = {"lines": [], "series": [], "frames": []}

    def take(self) -> dict[str, list[object]]:
        """All that was added since the last time."""
        taken, self._new = self._new, {name: [] for name in self._new}
        return taken

    def add(self, step: Step) -> None:
        old, new = self._state, step.after
        panels = [self._panel(_TABLE, _table(new))]
        same_rules = old.rules is new.rules
        touched = new.subjects.unshared(old.subjects) if same_rules else new.subjects
        panels += [
            self._panel(who, _sheet(new, who)) for who in touched if self._who in (None, who)
        ]
        entry, points = step.entry, list(self._points(old, new))
        highlight = int(any(event.highlight for event in entry.events))
        frame = entry.number, highlight, cast(entry), list(filter(None, panels)), points
        self._new["frames"].append(frame)
        self.world.add(self._count, new, map(new.subject, touched))
        self._state, self._count = new, self._count + 1

    def _line(self, line: Line) -> int:
        if line not in self._lines:
            self._lines[line] = len(self._lines)
            self._new["lines"].append(line)
        return self._lines[line]

    def _panel(self, owner: int, lines: Iterator[Line]) -> list[int]:
        """The owner, the panel's length, then pairs of place and line; nothing if unchanged."""
        old, new = self._panels.get(owner, []), list(map(self._line, lines))
        if old == new:
            return []
        self._panels[owner] = new
        moved = ((at, line) for at, line in enumerate(new) if old[at : at + 1] != [line])
        return [owner, len(new), *(number for pair in moved for number in pair)]

    def _points(self, old: State, new: State) -> Iterator[tuple[int, float | None]]:
        """Each number that changed, by its series. A series is its owner, plot and label."""
        for difference in differences(old, new):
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

"""Two copies' lines from where they differ, and the line that they came from, in our numbers."""

from collections.abc import Iterator

from ....domain.core.ids import renumbered
from ....domain.entries import Entry
from ...journal.rows import Position
from .copies import Copies, Copy, Crossing, Meeting
from .three_way import Base, three_way, unchanged


class Tails:
    """Each line is given from `start` on. Before that, they are all the same."""

    def __init__(self, copies: Copies) -> None:
        self._copies = copies
        ours, theirs = (Meeting(copy, copy.rows) for copy in (copies.ours, copies.theirs))
        lines = copies.ours.history.lines
        met = list(_meetings(copies.base))
        undone = [each for it in met for pair in self._undone_merges(it) for each in pair]
        ends = [self._shared_part(it) for it in (ours, theirs, *met, *undone)]
        self.start = min(lines.shared(ends[0], end) for end in ends)
        self._shared = self._stored(Meeting(copies.ours, copies.shared.rows))
        self._renumbered: dict[int, tuple[Entry, Entry]] = {}
        self.numbers: dict[int, int] = {}  # ours for theirs, where that is not a shared one
        self.origins: dict[int, str] = {}  # of the numbers that this merge gives out
        self._give_numbers(list(self._stored(theirs)))
        self.ours, self.theirs = self._line(ours), self._line(theirs)

    def _shared_part(self, meeting: Meeting) -> Position:
        """The start of a line that the shared rows made."""
        spans = meeting.copy.history.lines.spans(meeting.head)
        ends = (Position(row, stop) for row, _, stop in spans if row <= self._copies.shared.rows)
        return next(ends, Position(1, 0))

    def _give_numbers(self, their_line: list[int]) -> None:
        """The entries on their line come first: the others get numbers only to be compared by."""
        ours, theirs = self._copies.ours, self._copies.theirs
        known = {origin: number for number, origin in ours.origins.items()}
        last, standing = ours.history.heads.last_number, set(their_line)
        for number in dict.fromkeys([*their_line, *theirs.origins]):
            if origin := theirs.origins.get(number):
                if origin not in known:
                    known[origin] = last = last + 1
                    if number in standing:
                        self.origins[last] = origin
                self.numbers[number] = known[origin]

    def our_number(self, theirs: int) -> int:
        return self.numbers.get(theirs, theirs)

    def _in_our_numbers(self, entry: Entry) -> Entry:
        # Renumbering is slow, and most entries are shared, or are on several of their lines.
        if entry == self._shared.get(entry.number):
            return entry
        known = self._renumbered.get(entry.number)
        if not known or known[0] != entry:
            known = self._renumbered[entry.number] = entry, renumbered(entry, self.our_number)
        return known[1]

    def _stored(self, meeting: Meeting) -> dict[int, Entry]:
        placed = meeting.copy.history.lines.read(meeting.head, self.start)
        return {entry.number: entry for _, entry in placed}

    def _line(self, meeting: Meeting) -> dict[int, Entry]:
        stored = self._stored(meeting)
        if meeting.copy is self._copies.ours:
            return stored
        return {entry.number: entry for entry in map(self._in_our_numbers, stored.values())}

    def base(self) -> Base:
        """What both copies last had in common."""
        return {**self._base(self._copies.base), **dict(self._through_a_third_copy())}

    def _base(self, base: Meeting | Crossing) -> Base:
        if isinstance(base, Meeting):
            return self._known(base)
        first, second = self._known(base.first), self._known(base.second)
        line, disputes = three_way(self._base(base.earlier), first, second, lambda _: "")
        return {**line, **{it.number: None for it in disputes if not it.of_order}}

    def _known(self, meeting: Meeting) -> dict[int, Entry]:
        """A line that both knew, less the merges that were undone since.

        To undo a merge is not to strike what it brought from the copy where that was played.
        """
        line = self._line(meeting)
        for before, after in self._undone_merges(meeting):
            line, _ = three_way(self._line(after), line, self._line(before), lambda _: "theirs")
        return line

    def _undone_merges(self, meeting: Meeting) -> Iterator[tuple[Meeting, Meeting]]:
        """A copy's line before and after each merge of the other that it has since undone."""
        copy, copies = meeting.copy, self._copies
        other = copies.theirs if copy is copies.ours else copies.ours
        for row in copy.merges_undone_after(meeting.row, other):
            yield Meeting(copy, row - 1), Meeting(copy, row)

    def _through_a_third_copy(self) -> Iterator[tuple[int, Entry | None]]:
        """Entries that both have had, though neither got them from the other, as both had them."""
        ours, theirs = self._copies.ours, self._copies.theirs
        rows: dict[Copy, int] = {}
        for meeting in _meetings(self._copies.base):
            rows[meeting.copy] = max(meeting.row, rows.get(meeting.copy, 0))
        for their_number, number in self.numbers.items():
            if not (here := ours.versions(number)) or not (there := theirs.versions(their_number)):
                continue
            made = {ours: ours.numbered_at[number], theirs: theirs.numbered_at[their_number]}
            if any(made[copy] <= row for copy, row in rows.items()):
                continue
            there = [entry and self._in_our_numbers(entry) for entry in there]
            if not (here[0] and there[0]):  # a merge dropped it, whichever version it was
                yield number, here[0] or there[0]
                continue
            firsts = (here[0], there), (there[0], here)
            both = (it for it, others in firsts if any(unchanged(each, it) for each in others))
            yield number, next(both, None)


def _meetings(base: Meeting | Crossing) -> Iterator[Meeting]:
    while isinstance(base, Crossing):
        yield from (base.first, base.second)
        base = base.earlier
    yield base

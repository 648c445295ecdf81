"""Reading a line of entries out of the rows that made it.

A row adds to an earlier line, and a correction keeps slices of one by reference:

    row 7  entry   base (6, 4)   e5               line 7 = e1 e2 e3 e4  e5
    row 8  amend   base (3, 1)   e2' Kept(7, 2, 5)
                                                  line 8 = e1 | e2' | e3 e4 e5

So a line is found by walking back along the bases, and read by going forward again.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from ...domain.entries import Entry
from ..journal.journal import Journal
from ..journal.rows import CORRECTIONS, Kept, Position
from ..progress import tracked
from ..storage.row_format import Damaged
from .heads import Run

Span = tuple[int, int, int]  # a row, and the part `start:stop` of its line that it added itself
Placed = tuple[Position, Entry]  # an entry, and the position just after it


class Lines:
    def __init__(self, journal: Journal, runs: Callable[[], list[Run]]) -> None:
        self._journal = journal
        self._runs = runs
        self._offsets: dict[int, list[int]] = {}
        self._ends: dict[Kept, list[tuple[int, int]]] = {}

    def forget(self, after: int) -> None:
        """Drop what is known of rows that were staged and not committed."""
        self._offsets = {row: found for row, found in self._offsets.items() if row <= after}
        self._ends = {kept: found for kept, found in self._ends.items() if kept.row <= after}

    def spans(self, end: Position, start: int = 0) -> Iterator[Span]:
        """What each row added to `line[start:]`, latest first."""
        for (row, _, base, length), stop in self._runs_of(end, start):
            for each in range(stop, max(start, length), -1):
                yield row + each - length, each - 1, each
            if min(stop, length) > max(start, base):
                yield row, max(start, base), min(stop, length)

    def _runs_of(self, end: Position, start: int) -> Iterator[tuple[Run, int]]:
        """The runs that added to `line[start:]`, latest first, and how far each took it."""
        runs, row, stop = self._runs(), end.row, end.length
        while stop > start:
            run = first, row, base, _ = runs[bisect_left(runs, (row + 1,)) - 1]
            if not 0 <= row < first:
                raise self._no_line(first)
            if base < stop:
                yield run, stop
                stop = base

    def _base(self, row: int) -> Position:
        base = self._journal.operation(row).base
        if base is None or base.row >= row:
            raise self._no_line(row)
        return base

    def _no_line(self, row: int) -> Damaged:
        return Damaged(self._journal.store.name, row, "is not part of a line")

    def shortened(self, end: Position, length: int) -> Position:
        """The line's first `length` entries, named by the row that added the last of them."""
        for row, _, stop in self.spans(Position(end.row, length)):
            return Position(row, stop)
        return Position(1, 0)

    def shared(self, first: Position, second: Position) -> int:
        """How many entries two lines have in common, from the start up to where they part."""
        ones, others = self._runs_of(first, 0), self._runs_of(second, 0)
        one, other = next(ones, None), next(others, None)
        while one and other:
            if one[0] == other[0]:
                return min(one[1], other[1])
            if one[0] > other[0]:
                one = next(ones, None)
            else:
                other = next(others, None)
        return 0

    def read(self, end: Position, start: int = 0, doing: str = "Replaying") -> Iterator[Placed]:
        """The entries of `line[start:]`, in order."""
        return self.read_spans(list(self.spans(end, start)), doing)

    def read_spans(self, spans: list[Span], doing: str = "Replaying") -> Iterator[Placed]:
        return tracked(self._placed(spans), doing, lambda: spans[0][2] - spans[-1][1])

    def _placed(self, spans: list[Span]) -> Iterator[Placed]:
        for row, start, stop in reversed(spans):
            pieces = self._journal.operation(row).entries
            if len(pieces) == 1 and isinstance(pieces[0], Entry):
                yield Position(row, stop), pieces[0]
            else:
                for length, entry in enumerate(self._expand((row, start, stop)), start + 1):
                    yield Position(row, length), entry

    def _expand(self, span: Span) -> Iterator[Entry]:
        # A stack, not recursion: each correction of the same entries nests one level deeper.
        waiting, corrections = [span], dict[int, tuple[Entry | Kept, ...]]()
        while waiting:
            row, start, stop = waiting.pop()
            pieces = corrections.get(row) or self._journal.operation(row).entries
            if len(pieces) == 1 and isinstance(pieces[0], Entry):
                yield pieces[0]
                continue
            corrections[row], offsets = pieces, self.offsets(row)
            if not offsets[0] <= start < offsets[-1]:
                raise self._no_line(row)
            index = bisect_right(offsets, start) - 1
            piece, first, last = pieces[index], offsets[index], offsets[index + 1]
            if last < stop:
                waiting.append((row, last, stop))
            if isinstance(piece, Kept):
                end = self._inside(piece, piece.start + min(last, stop) - first)
                waiting += self.spans(end, piece.start + start - first)
            else:
                yield piece

    def _inside(self, kept: Kept, length: int) -> Position:
        """A position in a kept slice, found without walking back from its end each time."""
        if length == kept.stop:
            return Position(kept.row, length)
        if kept not in self._ends:
            runs = self._runs_of(Position(kept.row, kept.stop), kept.start)
            self._ends[kept] = [(base, row) for (row, _, base, _), _ in runs][::-1]
        ends = self._ends[kept]
        return Position(ends[bisect_left(ends, (length,)) - 1][1], length)

    def offsets(self, row: int) -> list[int]:
        """Where each of a row's pieces starts on its line, and then where the last ends."""
        if row not in self._offsets:
            pieces = self._journal.operation(row).entries
            sizes = (each.stop - each.start if isinstance(each, Kept) else 1 for each in pieces)
            self._offsets[row] = list(accumulate(sizes, initial=self._base(row).length))
        return self._offsets[row]

    def backwards(self, end: Position) -> Iterator[Placed]:
        """The line's entries, latest first, read only as far as they are wanted."""
        return tracked(self._backwards(end), "Looking back", lambda: end.length)

    def _backwards(self, end: Position) -> Iterator[Placed]:
        for row, start, stop in self.spans(end, 0):
            size = 32  # most callers want only the last few
            while stop > start:
                part = row, max(start, stop - size), stop
                yield from reversed(list(self._placed([part])))
                stop, size = part[1], min(size * 4, 2048)

    def struck(self, head: Position) -> dict[int, int]:
        """The entries that the corrections behind a head took out, each with the one before it."""
        found: dict[int, int] = {}
        row = head.row
        while row:
            operation = self._journal.operation(row)
            for number, before in operation.removed:
                found.setdefault(number, before)
            corrected = operation.was if operation.kind in CORRECTIONS else None
            row = (corrected or self._base(row)).row
        return found

    def head_before(self, head: Position) -> Position | None:
        """The head that undoing its own operation leads to, if any."""
        operation = self._journal.operation(head.row)
        if operation.kind in ("init", "branch"):
            return Position(head.row, head.length - 1) if head.length else None
        return operation.was or operation.base

    def last_number(self, end: Position) -> int:
        """The number of the line's last entry, or 0 if it has none."""
        return next((entry.number for _, entry in self.read(end, max(0, end.length - 1))), 0)

"""Two copies of a campaign: the rows that they share, and what each has done since.

An entry has a number of its own in each copy. Its origin is the same in all: the stamp of the row
that first made it, and its number there. A merge stores the origin of each number that it gives.
"""

from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from ....domain.core.errors import Refusal, StorageError
from ....domain.entries import Entry
from ...history.heads import Heads
from ...history.history import History
from ...journal.rows import Merged, Operation, Position
from ...storage import Store
from ...storage.row_format import Damaged


class Copy:
    """One copy's journal, read on from the last row that both have."""

    def __init__(self, history: History, shared: Heads, published: list[Position]) -> None:
        self.history = history
        self.published = list(published)  # the published head after each row, from row 0
        self.origins: dict[int, str] = {}  # by number
        self.numbered_at: dict[int, int] = {}  # the row that gave each of those numbers
        self.merges: dict[int, Merged] = {}  # by row, unless it was undone
        self.stamps: dict[str, int] = {}  # the first row of each
        self._undone: dict[int, tuple[Merged, int]] = {}  # by row, with the row of the undo
        self._unmerged: list[Operation] = []  # the undos of rows that a merge had copied
        self._stored: dict[int, list[tuple[int, Entry | None]]] = defaultdict(list)
        heads = shared.copy()
        for row in range(shared.rows + 1, history.heads.rows + 1):
            operation = history.journal.operation(row)
            self._note_entries(row, operation, heads)
            self._note_merges(row, operation)
            self.stamps.setdefault(operation.stamp, row)
            heads.fold(operation, "")
            self.published.append(heads.branches[heads.published])

    def _note_entries(self, row: int, operation: Operation, before: Heads) -> None:
        entries = {it.number: it for it in operation.entries if isinstance(it, Entry)}
        made = {n: f"{operation.stamp}:{n}" for n in entries if n > before.last_number}
        if operation.merged:
            made = dict(operation.merged.origins)
        self.origins |= made
        self.numbered_at |= dict.fromkeys(made, row)
        if operation.branch == before.published:
            for number in {*entries, *(operation.numbers if operation.merged else ())}:
                self._stored[number].append((row, entries.get(number)))

    def _note_merges(self, row: int, operation: Operation) -> None:
        if operation.merged:
            self.merges[row] = operation.merged
        if operation.since:
            self._unmerged.append(operation)
        for head in operation.left if operation.kind == "undo" else ():
            if head.row in self.merges:
                self._undone[head.row] = self.merges.pop(head.row), row
        for head in operation.redone:
            if head.row in self._undone:
                self.merges[head.row], _ = self._undone.pop(head.row)
            self._unmerged = [it for it in self._unmerged if not _is_merge_of(it, head)]

    @property
    def rows(self) -> int:
        return self.history.heads.rows

    @property
    def unmerged_since(self) -> list[int]:
        """For each undo of rows that a merge had copied, the row before those."""
        return [operation.since for operation in self._unmerged]

    def versions(self, number: int) -> list[Entry | None]:
        """What an entry has been on the published branch. None if a merge dropped it."""
        return [entry for row, entry in self._stored.get(number, ()) if row not in self._undone]

    def merges_undone_after(self, row: int, source: "Copy") -> list[int]:
        """The rows that merged `source`, and stood at `row` but were undone since. Latest first."""
        undone = sorted(self._undone.items(), reverse=True)
        return [at for at, (it, undo) in undone if at <= row < undo and source.has(it)]

    def has(self, merged: Merged) -> bool:
        """Whether it was this copy, as it then was, that a merge read."""
        return 0 < merged.rows <= self.rows and self.history.seal_at(merged.rows) == merged.seal


def _is_merge_of(undo: Operation, head: Position) -> bool:
    return head in undo.left and (head.row > undo.since or head == undo.left[0])


class Meeting(NamedTuple):
    """The last thing that both copies knew: one copy's line after a row."""

    copy: Copy
    row: int

    @property
    def head(self) -> Position:
        return self.copy.published[self.row]


class Crossing(NamedTuple):
    """Each copy merged the other at the same time, so both knew two lines."""

    earlier: "Meeting | Crossing"
    first: Meeting
    second: Meeting


class Copies:
    def __init__(self, name: str, shared: Heads, ours: Copy, theirs: Copy) -> None:
        self.name = name  # of the other copy
        self.shared = shared  # the heads after the last row that both have
        self.ours, self.theirs = ours, theirs
        # Rows that were merged and then taken back are in both journals, but are not common ground.
        self._parted = min([shared.rows, *ours.unmerged_since, *theirs.unmerged_since])
        self.base = self._base(ours.rows, theirs.rows)

    def _has_seen_all_of(self, copy: Copy) -> bool:
        base = self.base
        if not isinstance(base, Meeting) or base.row != copy.rows:
            return False
        return base.copy is copy or base.row <= self.shared.rows

    @property
    def nothing_new(self) -> bool:
        return self._has_seen_all_of(self.theirs)

    @property
    def only_behind(self) -> bool:
        behind = self.shared.rows == self.ours.rows < self.theirs.rows
        return behind and self._has_seen_all_of(self.ours)

    def _last_merge(self, into: Copy, upto: int, source: Copy, rows: int) -> tuple[int, int] | None:
        """The latest row of `source` that a merge read, and the row of that merge."""
        merges = into.merges.items()
        found = [
            (it.rows, row) for row, it in merges if row <= upto and self._parted < it.rows <= rows
        ]
        return next(
            (it for it in sorted(found, reverse=True) if source.has(into.merges[it[1]])), None
        )

    def _base(self, our_row: int, their_row: int) -> Meeting | Crossing:
        we_took = self._last_merge(self.ours, our_row, self.theirs, their_row)
        they_took = self._last_merge(self.theirs, their_row, self.ours, our_row)
        if we_took and (not they_took or we_took[0] >= they_took[1]):
            return Meeting(self.theirs, we_took[0])
        if they_took and (not we_took or they_took[0] >= we_took[1]):
            return Meeting(self.ours, they_took[0])
        if not (we_took and they_took):
            return Meeting(self.ours, self._parted)
        both = Meeting(self.ours, they_took[0]), Meeting(self.theirs, we_took[0])
        # Both copies must put the two in the same order, or they would swap orders for ever.
        first, second = sorted(both, key=lambda it: it.copy.history.seal_at(it.row))
        return Crossing(self._base(they_took[0], we_took[0]), first, second)


def compare(ours: History, store: Store) -> Copies:
    """Read all of another copy, trusting nothing, and find where it parted from ours."""
    theirs = History(store, ours.games, checkpoints=False)
    try:
        shared, published = _read(theirs, _shared_rows(ours, theirs))
        store.check_whole()
    except Damaged as damage:
        raise StorageError(
            f"{store.name} is damaged or was tampered with: row {damage.row} {damage.problem}. "
            "Nothing was merged."
        ) from None
    if not shared.rows and ours.journal.operation(1).stamp != theirs.journal.operation(1).stamp:
        raise Refusal(
            "history.unrelated",
            f"{store.name} is another campaign ({theirs.heads.title}), and not a copy of this one: "
            "they did not start as the same file. Nothing was merged.",
        )
    our_copy, their_copy = (Copy(it, shared, published) for it in (ours, theirs))
    if row := _rewritten(our_copy, their_copy):
        raise Refusal(
            "history.rewritten",
            f"Row {row} of {store.name} is not as this copy knows it, so one of the two was "
            "tampered with. Nothing was merged. To see which, check a seal that the table has "
            "kept: campaign verify --seal SEAL",
        )
    return Copies(store.path.name if store.path else store.name, shared, our_copy, their_copy)


def _shared_rows(ours: History, theirs: History) -> int:
    """Rows are chained, so the copies agree up to one row and in none after it."""

    def differs(row: int) -> bool:
        return [it.hash for it in theirs.journal.rows(row - 1, row)] != [ours.seal_at(row)]

    return bisect_left(range(1, ours.heads.rows + 1), True, key=differs)


def _read(history: History, shared_rows: int) -> tuple[Heads, list[Position]]:
    """Fold a journal. Give the heads after the shared rows, and the published head after each."""
    heads, shared, published = history.heads, Heads(), [Position(0, 0)]
    for row, seal in history.journal.chained(0, ""):
        history.fold(row, seal)
        if heads.rows <= shared_rows:
            published.append(heads.branches[heads.published])
        if heads.rows == shared_rows:
            shared = heads.copy()
    if not heads.rows:
        raise Damaged(history.store.name, 1, "is missing")
    history.settle()
    history.check_games()
    return shared, published


def _rewritten(ours: Copy, theirs: Copy) -> int:
    """A row of theirs that we know with other bytes, which a rebuilt chain does not hide; or 0."""
    rows = [row for stamp, row in theirs.stamps.items() if stamp in ours.stamps]
    for merged in ours.merges.values():
        if merged.stamp in theirs.stamps and not theirs.has(merged):
            rows.append(theirs.stamps[merged.stamp])
    return min(rows, default=0)

"""Answering a repeated request as it was answered the first time.

No receipt is stored. The request is carried out again on the history as it then was, with the dice
that it then rolled, and nothing is kept. If that makes the very same rows, its answer is the first.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from ...domain.core.dice import Roll
from ...domain.core.errors import LedgerError
from ...domain.entries import Entry
from ..history.history import History
from ..queries.reader import reader_for
from .receipts import Receipt, receipt
from .writer import Roller, Writer, WriteResult

T = TypeVar("T")


@dataclass(kw_only=True, eq=False, repr=False)
class _Repeater(Writer):
    """Takes from the recorded rows what a writer takes from the dice and the clock."""

    original: History

    def _recorded(self, number: int) -> Entry | None:
        row = min(self.history.heads.rows + 1, self.original.heads.rows)
        pieces = self.original.journal.operation(row).entries
        return next((it for it in pieces if isinstance(it, Entry) and it.number == number), None)

    def roller_for(self, number: int, recorded: Sequence[Roll] = ()) -> Roller:
        entry, reused, faces = self._recorded(number), Counter(recorded), []
        for roll in entry.dice if entry else ():
            if reused[roll]:
                reused[roll] -= 1
            elif not roll.typed:
                faces.append(roll.face)
        left = iter(faces)
        return lambda sides: min(next(left, 1), sides)

    def utc_offset(self, number: int) -> int | None:
        entry = self._recorded(number)
        return entry.utc_offset if entry else None


def rows_of(history: History, first: int) -> range:
    """The rows of the request that begins at a row."""
    request, last = history.journal.operation(first).request, first
    while last < history.heads.rows and history.journal.operation(last + 1).request == request:
        last += 1
    return range(first, last + 1)


def first_answer(writer: Writer, rows: range, work: Callable[[Writer], T]) -> T | None:
    """What `work` answered when it made `rows`. None if it was other work that made them."""
    history = writer.history
    first, then = history.journal.operation(rows[0]), history.as_of(rows[0] - 1)
    repeater = _Repeater(
        then,
        writer.access._replace(by=first.by),
        writer.request,
        writer.roller,
        writer.branch,
        folder=writer.folder,
        now=first.time,
        original=history,
    )
    [seal] = (row.hash for row in history.journal.rows(rows[-1] - 1, rows[-1]))

    def again() -> T | None:
        answer = work(repeater)
        return answer if then.heads.seal == seal else None

    try:
        return then.transact(again, keep=False)
    except LedgerError:  # what a merge read may be gone by now
        return None


def first_receipt(
    writer: Writer, row: int, work: Callable[[Writer], WriteResult] | None
) -> Receipt:
    """The receipt of the request that made a row. `work` is what its repeat asks for."""
    operation = writer.history.journal.operation(row)

    def answer(again: Writer) -> Receipt | None:
        # An entry holds its command, so its repeat may have any line, or none.
        if operation.kind == "entry" and isinstance(entry := operation.entries[0], Entry):
            done = again.enter(entry.command, recorded=entry.dice)
        elif work:
            done = work(again)
        else:
            return None
        return receipt(again.history, again.reader(), done)

    first = first_answer(writer, range(row, row + 1), answer)
    if first is None:
        then = writer.history.as_of(row)
        branch = writer.branch if writer.branch in then.heads.branches else None
        first = receipt(then, reader_for(then, writer.access, branch), WriteResult(row))
    return replace(first, repeated=True)

"""What others record while the prompt is open."""

from collections.abc import Iterator
from functools import cache, partial

from ...domain.core.blocks import Line
from ...domain.core.commands import Command
from ...domain.core.names import counted, listed
from ...domain.core.state import State
from ...domain.entries import Entry
from ...ledger import Ledger
from ...ledger.queries.reader import GmReader, Placed, Position, Reader
from ...projections.narration import narrate
from ...projections.prose import entry_lines
from ...projections.sheets import where
from ..terminal.screen import Screen

_MOST_SHOWN = 20


class Feed:
    """`look` gathers the news, from any thread, and `show` prints it."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.waiting: list[Line] = []
        self.own: list[range] = []  # rows written from here, whose answers were shown already
        ledger.on_commit(self.own.append)
        with ledger.reading() as reader:
            self._keep(reader)
        self.shown = self._reader.token  # the last head that the user has been told of

    def _keep(self, reader: Reader) -> None:
        self._reader, self._rows = reader, reader.rows
        scope = reader.scope()
        scope.point = None  # completion must not wait for the store
        scope.command_at = cache(partial(self._command_at, reader))  # but for this, once a point
        self.scope = scope
        branch = f"on {reader.branch}" if len(reader.branches) > 1 else ""
        self.status = " · ".join(filter(None, [reader.title, branch, where(scope.state.story)]))

    def _command_at(self, reader: Reader, point: str) -> tuple[Command, State]:
        with self._ledger.lock:
            return reader.command_at(point)

    def look(self) -> None:
        with self._ledger.reading() as reader:
            if reader.seal != self._reader.seal:
                self.waiting += (
                    self._for_gm(reader)
                    if isinstance(reader, GmReader)
                    else self._for_players(reader)
                )
                self._keep(reader)
                self.own.clear()
            if not self.waiting:
                self.shown = reader.token

    def show(self, screen: Screen) -> None:
        with self._ledger.lock:
            screen.draw(self.waiting)
            self.waiting, self.shown = [], self._reader.token

    def _is_own(self, row: int) -> bool:
        return any(row in rows for rows in self.own)

    def _others(self, reader: Reader) -> list[int]:
        rows = range(self._rows + 1, reader.rows + 1)
        return [row for row in rows if not self._is_own(row)]

    def _for_gm(self, reader: GmReader) -> Iterator[Line]:
        rows = self._others(reader)
        if (more := len(rows) - _MOST_SHOWN) > 0:
            yield Line("notice", f"{counted(more, 'operation')} came before these: see operations")
        for row in rows[-_MOST_SHOWN:]:
            operation = reader.operation(row)
            elsewhere = operation.base is not None and operation.branch != reader.branch
            source = f"{operation.by}, on {operation.branch}" if elsewhere else operation.by
            yield Line("notice", f"From {source}:")
            yield from self._ledger.receipt_of(reader, row, recorded=False).lines(notice=False)

    def _for_players(self, reader: Reader) -> Iterator[Line]:
        """How the players' own log has changed. A secret leaves no sign, not even its undoing."""
        if not self._others(reader):
            return
        old, new = _since_parting(reader, self._reader.head)
        was = {entry.number: _content(entry) for _, entry in old}
        if gone := sorted(was.keys() - {entry.number for _, entry in new}):
            names = listed(f"#{number}" for number in gone)
            if len(gone) > _MOST_SHOWN:
                names = counted(len(gone), "entry", "entries")
            yield Line("head", f"Taken back: {names}.")
        fresh = [
            (at, entry)
            for at, entry in reversed(new)
            if was.get(entry.number) != _content(entry) and not self._is_own(at.row)
        ]
        if (more := len(fresh) - _MOST_SHOWN) > 0:
            yield Line("notice", f"{counted(more, 'entry', 'entries')} came before these: see log")
        for at, entry in fresh[-_MOST_SHOWN:]:
            yield Line("notice", "Corrected:" if entry.number in was else f"From {entry.by}:")
            yield from entry_lines(narrate(reader.step(at)))


def _content(entry: Entry) -> object:
    return entry.events, entry.command.story


def _since_parting(reader: Reader, earlier: Position) -> tuple[list[Placed], list[Placed]]:
    """The entries of an earlier line and of the present one that they do not share, last first."""
    old, new = list[Placed](), list[Placed]()
    olds, news = reader.backwards(earlier), reader.backwards()
    then, now = next(olds, None), next(news, None)
    while (then or now) and not (then and now and then[0] == now[0]):
        if then and (not now or then[0].length > now[0].length):
            old.append(then)
            then = next(olds, None)
        elif now:
            new.append(now)
            now = next(news, None)
    return old, new

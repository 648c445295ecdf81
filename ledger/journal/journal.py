"""The rows of one campaign: read in pages, and appended a batch at a time."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from typing import cast

import msgspec
from eventsourcing.persistence import EventStore, IntegrityError, StoredEvent

from ...domain.registry import Registry
from ..progress import tracked
from ..storage import Store
from ..storage.row_format import TOPIC, Damaged
from .rows import Operation, Row, RowMapper

PAGE = 1000
_NEAR = 250  # rows fetched around one that is asked for
_REMEMBERED = 1200  # enough for the rows between checkpoints; more slows a long replay


class Conflict(Exception):
    """Someone else appended first."""


class _Request(msgspec.Struct):
    request: str


class Journal:
    """Rows are numbered from 1. Staged rows read like the rest, until `commit` or `discard`."""

    def __init__(self, store: Store, games: Registry | None = None) -> None:
        """Without `games`, only each row's envelope is decoded."""
        self.store = store
        self._mapper = RowMapper(store.name, games)
        self._events = EventStore(self._mapper, store.journal)
        self._staged: list[StoredEvent] = []
        self._recent = OrderedDict[int, Operation]()
        self._requests: dict[str, int] = {}
        self._requests_read = 0

    def rows(self, after: int = 0, upto: int | None = None) -> Iterator[Row]:
        """The committed rows in order, each checked for damage."""
        while True:
            with self.store.guarded():
                page = self._events.get(self.store.stream, gt=after, lte=upto, limit=PAGE)
            start = after
            for row in cast("Iterator[Row]", page):
                after += 1
                if row.originator_version != after:
                    raise Damaged(self.store.name, after, "is missing")
                yield row
            if after - start < PAGE:
                return

    def chained(self, after: int, seal: str, upto: int | None = None) -> Iterator[tuple[Row, str]]:
        """The rows after the one whose hash is `seal`, with their hashes, checking each link."""
        for row in tracked(self.rows(after, upto), "Replaying", lambda: self._last() - after):
            if row.operation.previous != seal:
                problem = "does not follow the row before it: one was rewritten, or they were moved"
                raise Damaged(self.store.name, row.originator_version, problem)
            seal = row.hash
            yield row, seal

    def stored(self, after: int = 0, upto: int | None = None) -> Iterator[StoredEvent]:
        """The committed rows as they lie, neither decoded nor checked."""
        found = self._stored(after, upto)
        return tracked(found, "Reading", lambda: (upto or self._last()) - after)

    def _last(self) -> int:
        with self.store.guarded():
            found = self.store.journal.select_events(self.store.stream, desc=True, limit=1)
        return found[0].originator_version if found else 0

    def _stored(self, after: int, upto: int | None) -> Iterator[StoredEvent]:
        while page := self._select(after, upto):
            yield from page
            after = page[-1].originator_version

    def _select(self, after: int, upto: int | None) -> Sequence[StoredEvent]:
        with self.store.guarded():
            return self.store.journal.select_events(
                self.store.stream, gt=after, lte=upto, limit=PAGE
            )

    def operation(self, number: int) -> Operation:
        if (known := self._recent.get(number)) is not None:
            return known
        first = self._staged[0].originator_version if self._staged else number + 1
        if number >= first:
            row = cast("Row", self._events.mapper.to_domain_event(self._staged[number - first]))
            self.remember(row)
            return row.operation
        start = (number - 1) // _NEAR * _NEAR
        page = list(self.rows(start, start + _NEAR))
        if self._staged:  # another writer's rows must not pass for ours
            del page[first - 1 - start :]
        if number - start > len(page):
            raise Damaged(self.store.name, number, "is missing")
        for row in page:
            self.remember(row)
        return page[number - start - 1].operation

    def remember(self, row: Row) -> None:
        self._recent[row.originator_version] = row.operation
        if len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)

    def first_row_of(self, request: str, upto: int) -> int:
        """Where a request was recorded, or 0. The first call reads the whole journal."""
        decode = msgspec.json.Decoder(_Request).decode
        for stored in self.stored(self._requests_read, upto):
            number = stored.originator_version
            try:
                self._requests.setdefault(decode(stored.state).request, number)
            except (msgspec.DecodeError, TypeError, UnicodeDecodeError):
                raise Damaged(self.store.name, number, "is not readable") from None
            self._requests_read = number
        return self._requests.get(request, 0)

    def stage(self, number: int, operation: Operation) -> Row:
        row = self._mapper.new_row(self.store.stream, number, operation)
        self._staged.append(self._events.mapper.to_stored_event(row))
        return row

    def stage_copy(self, number: int, data: bytes) -> Row:
        """Stage another journal's row, byte for byte."""
        self._staged.append(StoredEvent(self.store.stream, number, TOPIC, data))
        return cast("Row", self._mapper.to_domain_event(self._staged[-1]))

    def commit(self) -> bool:
        """Append the staged rows, all or none. Says whether there were any."""
        if not self._staged:
            return False
        try:
            with self.store.guarded():
                self.store.journal.insert_events(self._staged)
        except IntegrityError:
            raise Conflict from None
        self._staged = []
        return True

    def discard(self) -> bool:
        """Forget the staged rows. Says whether there were any."""
        staged, self._staged = self._staged, []
        for stored in staged:
            self._recent.pop(stored.originator_version, None)
        return bool(staged)

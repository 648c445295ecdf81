"""The rows of one campaign: read in pages, and appended a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256

import msgspec
from eventsourcing.persistence import IntegrityError, StoredEvent

from ...domain.registry import Registry
from ..progress import tracked
from ..storage import Store
from ..storage.row_format import TOPIC, Damaged
from .rows import Operation, Row, RowMapper

PAGE = 1000
_NEAR = 250  # rows fetched around one that is asked for, and decoded if they are asked for too
_REMEMBERED = 600  # and up to twice that: enough for the rows between checkpoints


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
        self._staged: list[StoredEvent] = []
        self._recent: dict[int, Operation] = {}
        self._older: dict[int, Operation] = {}
        self._near: dict[int, StoredEvent] = {}
        self._requests: dict[str, int] = {}
        self._requests_read = 0

    def rows(self, after: int = 0, upto: int | None = None) -> Iterator[Row]:
        """The committed rows in order, each checked for damage."""
        read = self._mapper.to_domain_event
        while True:
            page = self._select(after, upto)
            for number, stored in enumerate(page, after + 1):
                if stored.originator_version != number:
                    raise Damaged(self.store.name, number, "is missing")
                yield read(stored)
            if len(page) < PAGE:
                return
            after += PAGE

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

    def seal_at(self, number: int) -> str:
        """The hash of a committed row; empty if there is no such row."""
        found = [it.state for it in self._select(number - 1, number)]
        return sha256(found[0]).hexdigest() if found and type(found[0]) is bytes else ""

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

    @property
    def staged(self) -> int:
        """How many rows wait for `commit`."""
        return len(self._staged)

    def is_behind(self) -> bool:
        """Whether someone has appended since the first row was staged."""
        return self._last() >= self._staged[0].originator_version

    def operation(self, number: int) -> Operation:
        if (known := self._recent.get(number) or self._older.get(number)) is not None:
            return known
        row = self._mapper.to_domain_event(self._stored_row(number))
        self.remember(row)
        return row.operation

    def _stored_row(self, number: int) -> StoredEvent:
        if self._staged and number >= (first := self._staged[0].originator_version):
            return self._staged[number - first]
        if number not in self._near:
            start = (number - 1) // _NEAR * _NEAR
            # The last page stays, since a correction often keeps entries from the page before.
            self._near = dict(list(self._near.items())[-_NEAR:])
            self._near |= {it.originator_version: it for it in self._select(start, start + _NEAR)}
            if number not in self._near:
                raise Damaged(self.store.name, number, "is missing")
        return self._near[number]

    def remember(self, row: Row) -> None:
        if len(self._recent) >= _REMEMBERED:
            self._older, self._recent = self._recent, {}
        self._recent[row.originator_version] = row.operation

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
        row = self._mapper.new_row(number, operation)
        self._staged.append(StoredEvent(self.store.stream, number, TOPIC, row.data))
        return row

    def stage_copy(self, number: int, data: bytes) -> Row:
        """Stage another journal's row, byte for byte."""
        self._staged.append(StoredEvent(self.store.stream, number, TOPIC, data))
        return self._mapper.to_domain_event(self._staged[-1])

    def commit(self, unless: Callable[[], bool] = lambda: False) -> None:
        """Append the staged rows, all or none."""
        try:
            with self.store.guarded():
                self.store.append(self._staged, unless)
        except IntegrityError:
            raise Conflict from None
        self._staged = []

    def discard(self) -> bool:
        """Forget the staged rows. Says whether there were any."""
        staged, self._staged = self._staged, []
        for stored in staged:
            for cache in (self._recent, self._older):
                cache.pop(stored.originator_version, None)
        return bool(staged)

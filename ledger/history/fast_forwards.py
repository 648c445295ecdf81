"""Which rows a merge copied byte for byte, so that one undo can take them all back.

The journal cannot say so, because it must end with the other copy's seal. These notes lie beside
the checkpoints, outside the chain. Without them, `undo` takes back one of those rows at a time.
"""

from collections.abc import Iterator
from contextlib import suppress

import msgspec
from eventsourcing.persistence import IntegrityError, StoredEvent

from ...domain.core.errors import StorageError
from ..journal.journal import Journal
from ..journal.rows import Position


class FastForward(msgspec.Struct, frozen=True):
    """The rows after `since`, up to the one with this seal, moved a branch's head."""

    since: int
    rows: int
    seal: str
    branch: str
    before: Position
    after: Position


class FastForwards:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._store = journal, journal.store
        self.staged: list[FastForward] = []

    def all(self, upto: int) -> list[FastForward]:
        return [it for it in self._stored() if it.rows <= upto] + self.staged

    def is_true(self, note: FastForward) -> bool:
        """Whether a note is of this journal, and not of one that was here before a restore."""
        rows = self._journal.rows(note.rows - 1, note.rows)
        return note in self.staged or [row.hash for row in rows] == [note.seal]

    def _stored(self) -> Iterator[FastForward]:
        with suppress(StorageError), self._store.guarded():
            for stored in self._store.checkpoints.select_events(self._store.merges_stream):
                with suppress(msgspec.DecodeError, TypeError, UnicodeDecodeError):
                    yield msgspec.json.decode(stored.state, type=FastForward)

    def save(self) -> None:
        """The rows are committed already, whatever happens to their note."""
        staged, self.staged = self.staged, []
        for note in staged:
            stream, data = self._store.merges_stream, msgspec.json.encode(note)
            with suppress(StorageError, IntegrityError), self._store.guarded():
                self._store.checkpoints.insert_events(
                    [StoredEvent(stream, note.rows, "merge", data)], patient=True
                )
